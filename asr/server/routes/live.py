"""`/v1/live`: a WebSocket that takes PCM and gives partial and final results."""

import asyncio
import json
from contextlib import suppress
from typing import Literal

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import Field, ValidationError

from asr.decoding.live import LiveSession
from asr.frames import SAMPLE_RATE
from asr.server.errors import Refusal, described
from asr.server.inputs import Style, Words
from asr.server.replies import caption
from asr.server.service import Service, TheService
from lexicons.errors import ToneasrError

router = APIRouter()

STEP_SECONDS = 2  # the most audio in one turn. A stream with more waiting is a file, not a voice
BACKLOG_SECONDS = 10  # past this we stop reading, which slows the sender down
POLICY_VIOLATION = 1008


class Settings(Words, Style):
    """In the URL's query, or in a first message, which is better for a long list of words."""

    type: Literal["start", "finish"] = "start"
    rate: int = Field(SAMPLE_RATE, gt=0, le=10**6)
    model: str = ""


@router.websocket("/v1/live")
async def live(socket: WebSocket, service: TheService) -> None:
    await socket.accept("toneasr" if "toneasr" in socket.scope["subprotocols"] else None)
    with suppress(WebSocketDisconnect):
        try:
            await _Stream(socket, service).run()
        except (ToneasrError, Refusal, ValidationError) as error:
            await socket.send_json(described(error).model_dump())
            await socket.close(POLICY_VIOLATION)
        else:
            await socket.close()


class _Stream:
    """One task reads while another decodes, so all that has piled up is taken in one go."""

    def __init__(self, socket: WebSocket, service: Service) -> None:
        self._socket, self._service = socket, service
        self._waiting = bytearray()
        self._ended = False
        self._changed = asyncio.Condition()

    async def run(self) -> None:
        query = dict(self._socket.query_params)
        _settings(query, "{}")  # a fault in the URL is reported before anything is sent
        first = await self._receive()
        settings = _settings(query, first if isinstance(first, str) else "{}")
        self._second = 2 * settings.rate  # in bytes
        self._language = self._service.recognizer(settings.model).language
        session = await self._service.pool.run(self._open, settings)
        if isinstance(first, bytes) or settings.type == "finish":
            self._take(first)
        try:
            async with asyncio.TaskGroup() as tasks:
                reading = tasks.create_task(self._read())
                await self._decode(session)
                reading.cancel()
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

    def _open(self, settings: Settings) -> LiveSession:
        service, recognizer = self._service, self._service.recognizer(settings.model)
        twin = recognizer.with_lexicon(settings.entries(self._language, service.limits) or None)
        options = settings.options(service.options)
        return LiveSession(twin.analyse_excerpt, twin.transcriber, options, settings.rate)

    async def _receive(self) -> bytes | str:
        seconds = self._service.limits.idle_seconds
        try:
            async with asyncio.timeout(None if self._ended else seconds):
                message = await self._socket.receive()
        except TimeoutError:
            raise Refusal(408, "timeout", f"no audio came for {seconds:g} s") from None
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(message["code"])
        return message["bytes"] if message.get("text") is None else message["text"]

    def _take(self, message: bytes | str) -> None:
        if isinstance(message, bytes) and not self._ended:
            self._waiting += message
        elif isinstance(message, str) and _settings({}, message).type == "finish":
            self._ended = True
        else:
            raise ToneasrError('after the start, send audio and then {"type": "finish"}')

    async def _read(self) -> None:
        """It goes on after the end of the audio, to notice a client that leaves."""
        while True:
            self._take(await self._receive())
            async with self._changed:
                self._changed.notify_all()
                await self._changed.wait_for(
                    lambda: len(self._waiting) < BACKLOG_SECONDS * self._second
                )

    async def _decode(self, session: LiveSession) -> None:
        last = False
        while not last:
            async with self._changed:
                await self._changed.wait_for(lambda: self._waiting or self._ended)
                audio = bytes(self._waiting[: STEP_SECONDS * self._second])
                del self._waiting[: len(audio)]
                self._changed.notify_all()
            last = self._ended and not self._waiting
            pool, urgent = self._service.pool, not self._waiting
            for message in await pool.run(self._step, session, audio, last, urgent=urgent):
                await self._socket.send_text(message)

    def _step(self, session: LiveSession, audio: bytes, last: bool) -> list[str]:
        results = session.feed(audio) + (session.finish() if last else [])
        return [json.dumps(caption(one, self._language), ensure_ascii=False) for one in results]


def _settings(query: dict[str, str], message: str) -> Settings:
    given = Settings.model_validate_json(message).model_dump(exclude_unset=True)
    return Settings.model_validate(query | given)
