"""``undiagram mcp``."""

import argparse
import signal
from pathlib import Path

from undiagram.apps import options


def _folder(text: str) -> Path:
    if not text or not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text!r}: no such folder")
    return Path(text)


def _serve(arguments: argparse.Namespace) -> None:
    from undiagram.apps.mcp_server.tools import server

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the SDK would wait for the end of its input first
    server(arguments.folder, arguments.weights).run()


def add_arguments(mcp: argparse.ArgumentParser) -> None:
    mcp.add_argument(
        "--folder", type=_folder, default=".", metavar="DIR", help="read only files below it (default: the current one)"
    )
    options.add_weights(mcp)
    mcp.set_defaults(run=options.guarded(_serve, "the MCP server", "mcp"))
