"""What every connection passes first: access, room, size, and a watch on whether it is there."""

import asyncio
import threading
from collections import Counter

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from asr.server.access import Access
from asr.server.errors import Refusal, error_response
from asr.server.limits import Limits
from asr.server.pool import CLIENT_GONE


class Gate:
    """ASGI middleware. It refuses before any of a body is read."""

    def __init__(self, app: ASGIApp, access: Access, limits: Limits) -> None:
        self._app, self._access, self._limits = app, access, limits
        self._room = {"requests": limits.requests, "streams": limits.streams}
        self._busy: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        is_socket = scope["type"] == "websocket"
        # Reading the page or /health takes no room, so a full server can still say that it is up.
        kind = "streams" if is_socket else "requests" if scope["method"] == "POST" else None
        try:
            self._admit(HTTPConnection(scope), kind)
        except Refusal as refusal:
            return await error_response(refusal)(scope, receive, send)
        if kind is None:
            return await self._app(scope, receive, send)
        CLIENT_GONE.set(gone := threading.Event())
        self._busy[kind] += 1
        run = self._app if is_socket else self._while_wanted
        try:
            await run(scope, receive, self._timed(send))
        except TimeoutError:
            pass  # the client has stopped reading
        finally:
            gone.set()
            self._busy[kind] -= 1
        return None

    def _admit(self, connection: HTTPConnection, kind: str | None) -> None:
        self._access.check(connection)
        self._check_size(int(connection.headers.get("content-length", 0)))
        if kind and self._busy[kind] >= self._room[kind]:
            message = f"the server is full, with {self._room[kind]} {kind}; try again shortly"
            raise Refusal(429, "server_busy", message)

    def _check_size(self, size: int) -> None:
        if size > self._limits.upload_megabytes * 1e6:
            message = f"a request can be at most {self._limits.upload_megabytes:g} MB"
            raise Refusal(413, "too_large", message, "file")

    def _timed(self, send: Send) -> Send:
        async def timed(message: Message) -> None:
            async with asyncio.timeout(self._limits.idle_seconds):
                await send(message)

        return timed

    async def _while_wanted(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Run the app, counting the body as it is read, and cancel it if the client leaves."""
        size, body_read = 0, asyncio.Event()

        async def counted() -> Message:
            nonlocal size
            if body_read.is_set():
                await asyncio.Future()  # all that can come now is the leaving, which `watch` takes
            try:
                message = await asyncio.wait_for(receive(), self._limits.idle_seconds)
            except TimeoutError:
                raise Refusal(408, "timeout", "the rest of the request never came") from None
            self._check_size(size := size + len(message.get("body", b"")))
            if not message.get("more_body"):
                body_read.set()
            return message

        async def watch() -> None:
            await body_read.wait()
            await receive()
            work.cancel()

        work = asyncio.ensure_future(self._app(scope, counted, send))
        watcher = asyncio.create_task(watch())
        try:
            await work
        except asyncio.CancelledError:
            if not watcher.done():
                raise  # the server is stopping
        finally:
            watcher.cancel()
