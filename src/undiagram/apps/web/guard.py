"""Decides which requests reach the application, and lets work through one request at a time."""

import asyncio
import ipaddress
import re

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from undiagram.errors import one_line

MOST_BYTES = 32_000_000
MOST_WAITING = 8
UPLOAD_SECONDS = 60
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")
_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


def refusal(status: int, cause: str, **more: object) -> JSONResponse:
    # A cause may quote the request, whose JSON can hold lone surrogates.
    detail = one_line(cause).encode(errors="replace").decode()[:500]
    return JSONResponse({"detail": detail, **more}, status, {"retry-after": "1"} if status == 503 else None)


def failure(error: Exception) -> str:
    return f"undiagram failed on this input ({type(error).__name__}); the server's log has the details"


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise HTTPException(413, f"the upload is larger than the limit of {MOST_BYTES // 1_000_000} MB")


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body))
    except (TimeoutError, ClientDisconnect) as error:
        raise HTTPException(408, f"the upload did not finish within {UPLOAD_SECONDS} seconds") from error
    return bytes(body)


class Guard:
    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._names = app, {"localhost", host.lower()}
        self._waiting, self._turn = 0, asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = Request(scope, receive)
        try:
            self._check_sender(request)
            if request.method == "POST":
                await self._work(request, send_with_headers)
            else:
                await self._app(scope, receive, send_with_headers)
        except HTTPException as error:
            await refusal(error.status_code, error.detail)(scope, receive, send_with_headers)

    def _check_sender(self, request: Request) -> None:
        """Another site can point a name of its own at this machine, but it cannot own an address."""
        host = request.headers.get("host", "").lower()
        name = (match[1] or match[2]) if (match := _HOST.fullmatch(host)) else ""
        if name not in self._names and not _is_address(name):
            raise HTTPException(403, "the Host header must be localhost, an IP address, or the name given to --host")
        if request.headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "requests from pages of another Origin are refused")

    async def _work(self, request: Request, send: Send) -> None:
        _check_size(int(request.headers.get("content-length", 0)))
        if self._waiting >= MOST_WAITING:
            raise HTTPException(503, f"the server is busy with its limit of {MOST_WAITING} requests; try again")
        self._waiting += 1
        try:
            unread: list[Message] = [{"type": "http.request", "body": await _body(request)}]

            async def replay() -> Message:
                return unread.pop() if unread else await request.receive()

            await self._in_turn(request.scope, replay, send)
        finally:
            self._waiting -= 1

    async def _in_turn(self, scope: Scope, receive: Receive, send: Send) -> None:
        """One parse fills the cores, and several could fill the memory. Others go between the parts of a long reply."""
        has_turn: bool = await self._turn.acquire()

        async def send_and_give_way(message: Message) -> None:
            nonlocal has_turn
            if not message.get("more_body"):
                return await send(message)
            self._turn.release()
            has_turn = False
            await send(message)
            has_turn = await self._turn.acquire()

        try:
            await self._app(scope, receive, send_and_give_way)
        finally:
            if has_turn:
                self._turn.release()
