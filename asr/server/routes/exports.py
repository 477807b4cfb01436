"""`/v1/exports`: results that a client already has, as text, subtitles or a TextGrid."""

from dataclasses import replace
from itertools import pairwise
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from asr.result import Result
from asr.server.errors import Refusal
from asr.server.replies import reply
from asr.server.service import Service, TheService

router = APIRouter()

LARGEST = 30_000_000  # bytes of JSON: four hours of speech take about 20 million
MOST_WORDS = 300  # in one result; a stretch of 20 s has under a hundred
LATEST = 1e7  # seconds


class Export(BaseModel):
    results: list[Result] = Field(min_length=1)
    format: Literal["text", "srt", "vtt", "textgrid"]
    model: str = ""


@router.post("/v1/exports", summary="Write results in another format")
async def export(request: Request, service: TheService) -> Response:
    """Send JSON: `results`, the final results of `/v1/live` or of a streamed transcription, and
    `format`, one of text, srt, vtt and textgrid. Nothing is recognised again."""
    if len(body := await request.body()) > LARGEST:
        raise Refusal(413, "too_large", f"an export can be at most {LARGEST // 10**6} MB")
    return await service.pool.run(_written, body, service)


def _written(body: bytes, service: Service) -> Response:
    export = Export.model_validate_json(body)
    if not _in_order(export.results):
        message = "results must be as the server gave them, in order of time"
        raise Refusal(400, "invalid_value", message, "results")
    results = [replace(result, fit=None) for result in export.results]  # they are no scripts
    return reply(results, export.format, service.recognizer(export.model).language)


def _in_order(results: list[Result]) -> bool:
    words = [word for result in results for word in result.words]
    for spans in words, [syllable for word in words for syllable in word.syllables]:
        times = [0.0, *(time for span in spans for time in (span.start, span.end)), LATEST]
        if not all(early <= late for early, late in pairwise(times)):
            return False
    return all(0 <= one.duration <= LATEST and len(one.words) <= MOST_WORDS for one in results)
