"""Tones: a text's expected ones, a recording's verdicts, and a class's report."""

import io
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

import soundfile
from fastapi import APIRouter, File, Form, Response, UploadFile
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import Field

from asr.audio import AudioError, Recording
from asr.frames import SAMPLE_RATE
from asr.outputs.json_lines import as_json
from asr.outputs.report import Report
from asr.recognizer import Recognizer
from asr.result import Result
from asr.server.errors import Refusal
from asr.server.inputs import Lexicon, check_length, check_text, measured
from asr.server.service import Service, TheService
from asr.tones.correction import corrected
from lexicons.words import Entry
from lexicons.writing import writing_of

router = APIRouter()


class Text(Lexicon):
    text: str = Field(description="In the language's script or its romanisation.")
    language: str = Field("", description="zh or bo. Without it, the text's script decides.")

    def reader(self, service: Service) -> tuple[Recognizer, list[Entry]]:
        check_text(self.text, service.limits)
        recognizer = service.tone_recognizer(self.language, self.text)
        return recognizer, self.entries(recognizer.language, service.limits)


class Tones(Text):
    file: UploadFile = Field(description="Audio or video, in any common format.")
    text: str = Field("", description="What was said. Without it there are no verdicts.")
    session: str = Field(
        "", max_length=100, description="Any random name. Requests that share it are one voice."
    )
    response_format: Literal["json", "corrected"] = Field(
        "json", description="corrected is a wav of the same voice, with the wrong tones mended."
    )


class Class(Text):
    files: list[UploadFile] = Field(description="One for each speaker, and named after them.")
    title: str = Field("Tone report", max_length=200, description="The report's heading.")


@router.post("/v1/readings", summary="Read a text: its syllables and their expected tones")
async def reading(form: Annotated[Text, Form()], service: TheService) -> Response:
    return await service.pool.run(_reading, form, service)


@router.post("/v1/tones", summary="Hear and judge a recording's tones")
async def tones(form: Annotated[Tones, File()], service: TheService) -> Response:
    """The JSON is that of `toneasr tones --format json`."""
    return await service.pool.run(_tones, form, service)


@router.post("/v1/reports", summary="Make a class's report", response_class=HTMLResponse)
async def report(form: Annotated[Class, File()], service: TheService) -> Response:
    """One HTML file, with the recordings inside it. A file that can't be read is listed there."""
    if len(form.files) > (most := service.limits.class_recordings):
        raise Refusal(413, "too_large", f"a report can have at most {most} recordings", "files")
    async for made in service.pool.steps(_growing_report(form, service)):
        report = made
    return HTMLResponse(await service.pool.run(report.html))


def _reading(form: Text, service: Service) -> Response:
    recognizer, entries = form.reader(service)
    language = recognizer.language
    reading = language.read(form.text, [*recognizer.entries, *entries])
    with_tone = writing_of(language).with_tone
    words: list[dict[str, Any]] = [
        {
            "text": word.text,
            "syllables": [
                {name: getattr(one, name) for name in ("text", "base", "citation", "expected")}
                | {"roman": with_tone(one.base, one.expected)}
                for one in word.syllables
            ],
        }
        for word in reading.words
    ]
    fields = {"language": language.code, "words": words, "unreadable": reading.unreadable}
    return JSONResponse(fields)


def _tones(form: Tones, service: Service) -> Response:
    recognizer, entries = form.reader(service)
    recording = measured(form.file, service.limits.tones_minutes)
    hearer = service.tone_session(recognizer, form.session) if form.session else recognizer
    result = hearer.tones(recording, text=form.text or None, lexicon=entries or None)
    if form.response_format == "json":
        return JSONResponse(as_json(result))
    samples = corrected(recording.read(), SAMPLE_RATE, result).clip(-1, 1)
    soundfile.write(wav := io.BytesIO(), samples, SAMPLE_RATE, format="WAV")
    return Response(wav.getvalue(), media_type="audio/wav")


def _growing_report(form: Class, service: Service) -> Iterator[Report]:
    """The report after each step of the work."""
    recognizer, entries = form.reader(service)
    report = Report(recognizer.language, form.title)
    limits, recordings = service.limits, list[Recording]()
    for upload in form.files:
        try:
            recordings.append(measured(upload, limits.tones_minutes))
        except (AudioError, Refusal) as error:
            report.failed(upload.filename or "", str(error))
        check_length("the class", sum(one.seconds for one in recordings), limits.class_minutes)
        yield report
    jobs = [(one, form.text, PurePosixPath(one.name).stem) for one in recordings]
    outcomes = recognizer.tones_many(jobs, entries or None)
    for recording, outcome in zip(recordings, outcomes, strict=True):
        if isinstance(outcome, Result):
            report.add(outcome, recording)
        else:
            report.failed(recording.name, str(outcome))
        yield report
