"""OpenAI's transcription API, as its official client calls it."""

import json
import re
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, File, Response, UploadFile
from fastapi.responses import StreamingResponse
from pydantic import Field

from asr.decoding.joining import running_text
from asr.recognizer import Recognizer
from asr.result import Result
from asr.server.errors import Refusal, described
from asr.server.inputs import Style, Words, check_length, recording_of
from asr.server.replies import Format, caption, reply
from asr.server.service import Service, TheService
from lexicons.errors import ToneasrError
from lexicons.language import Language

router = APIRouter()


class Transcription(Words, Style):
    file: UploadFile = Field(description="Audio or video, in any common format.")
    model: str = Field("", description="A name that the server lacks means its own model.")
    language: str = Field("", description="An ISO 639-1 code. It must be the model's.")
    response_format: Format = Field("json", description="toneasr_json has syllables and tones.")
    stream: bool = Field(False, description="Send server-sent events as the text is made.")
    granularities: list[Literal["word", "segment"]] = Field(
        [], alias="timestamp_granularities[]", description="verbose_json always has both."
    )


@router.post("/v1/audio/transcriptions", summary="Transcribe a recording")
async def transcribe(form: Annotated[Transcription, File()], service: TheService) -> Response:
    """OpenAI's other fields, such as `temperature`, are accepted and change nothing."""
    recognizer = service.recognizer(form.model)
    _check_language(form.language, recognizer.language)
    parts = service.pool.steps(_parts(form, recognizer, service))
    first = await anext(parts)  # a bad file is refused before any stream has begun
    if form.stream:
        events = _events(first, parts, recognizer.language)
        return StreamingResponse(events, media_type="text/event-stream")
    made = [first, *[part async for part in parts]]
    return await service.pool.run(reply, made, form.response_format, recognizer.language)


@router.get("/v1/models", summary="List the models")
async def models(service: TheService) -> dict[str, Any]:
    """The server's own comes first."""
    return {"object": "list", "data": [_model(name) for name in service.recognizers]}


@router.get("/v1/models/{model:path}", summary="Find which model a name means")
async def model(model: str, service: TheService) -> dict[str, Any]:
    return _model(model if model in service.recognizers else service.name)


def _model(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "toneasr"}


def _check_language(asked: str, language: Language) -> None:
    """zh-CN means zh. Names such as "auto" and "Chinese" are no codes, and say nothing."""
    wanted, own = (re.split("[-_]", code.lower())[0] for code in (asked, language.code))
    if len(wanted) == 2 and wanted != own:
        message = f'this model transcribes "{own}", not "{wanted}"'
        raise Refusal(400, "unsupported_language", message, "language")


def _parts(form: Transcription, recognizer: Recognizer, service: Service) -> Iterator[Result]:
    limits, defaults = service.limits, service.options
    if form.response_format in ("srt", "vtt"):
        defaults = replace(defaults, punctuate=True)
    recording = recording_of(form.file, limits.minutes)
    twin = recognizer.with_lexicon(form.entries(recognizer.language, limits) or None)
    for part in next(twin.stream_many([recording], form.options(defaults))):
        check_length(recording.name, part.duration, limits.minutes)
        yield part


async def _events(
    first: Result, rest: AsyncIterator[Result], language: Language
) -> AsyncIterator[str]:
    """OpenAI's events. Each delta also carries its part of the result, with times and tones."""
    part: Result | None = first
    deltas, before = [], first.words[:0]
    try:
        while part is not None:
            # A delta starts with whatever the language puts between two words.
            written = running_text(before, language)
            deltas.append(running_text(before + part.words, language).removeprefix(written))
            yield _event("transcript.text.delta", delta=deltas[-1], result=caption(part, language))
            before, part = part.words[-1:] or before, await anext(rest, None)
        yield _event("transcript.text.done", text="".join(deltas))
    except (ToneasrError, Refusal) as error:
        yield _event("error", **described(error).model_dump())


def _event(kind: str, **fields: Any) -> str:
    return f"data: {json.dumps({'type': kind, **fields}, ensure_ascii=False)}\n\n"
