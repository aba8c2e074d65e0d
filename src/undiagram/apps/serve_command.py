"""``undiagram serve``."""

import argparse

from undiagram.apps import options


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to 65535, not {text!r}")
    return int(text)


def _serve(arguments: argparse.Namespace) -> None:
    from undiagram.apps.web.server import serve

    serve(arguments.host, arguments.port, arguments.weights)


def add_arguments(serve: argparse.ArgumentParser) -> None:
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    serve.add_argument("--port", type=_port, default=8642, help="0 takes any free one (default: %(default)s)")
    options.add_weights(serve)
    serve.set_defaults(run=options.guarded(_serve, "the review page", "web"))
