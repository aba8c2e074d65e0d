"""Puts the page, the API and their guard together, and listens."""

import ipaddress
import signal
import socket
import sys
from types import FrameType

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response

from undiagram.apps.web import page_routes, routes
from undiagram.apps.web.guard import Guard, failure, refusal
from undiagram.choice import SeveralDiagramsError
from undiagram.errors import InputError
from undiagram.runtime.isolation.parent import interrupt
from undiagram.weight_folders import Weights


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, SeveralDiagramsError):
        return refusal(400, str(error), choices=error.choices)
    if isinstance(error, InputError):
        return refusal(400, str(error))
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        if first["type"] == "json_invalid" or len(first["loc"]) == 1:
            return refusal(400, "expected a JSON object, sent as application/json")
        return refusal(400, f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg']}")
    return refusal(500, failure(error))


def application(host: str, weights: Weights) -> Guard:
    # FastAPI's own documentation pages load scripts from the network.
    app = FastAPI(
        title="undiagram", version="1", openapi_url=f"{routes.PREFIX}/openapi.json", docs_url=None, redoc_url=None
    )
    app.include_router(routes.router(weights))
    app.include_router(page_routes.router(weights))
    for kind in (InputError, RequestValidationError, Exception):
        app.add_exception_handler(kind, _explain)
    return Guard(app, host)


def _listen(host: str, port: int) -> socket.socket:
    if not host:  # which would mean every address
        raise InputError("the host is empty")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # TypeError is for a name that cannot be encoded
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0].lower()
        raise InputError(f"cannot listen on {host!r}, port {port}: {cause}") from error


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if sig == signal.SIGINT:  # uvicorn waits for the request in hand
            interrupt()
        super().handle_exit(sig, frame)


def serve(host: str, port: int, weights: Weights) -> None:
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        if not ipaddress.ip_address(address).is_loopback:
            print("undiagram: there is no password, so anyone who can reach this port can use it", file=sys.stderr)
        print(f"http://{f'[{host}]' if ':' in host else host}:{port}/", flush=True)
        config = uvicorn.Config(application(host, weights), log_level="warning", lifespan="off", ws="none")
        _Server(config).run([listener])
