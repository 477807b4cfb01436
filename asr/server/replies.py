"""Results in the formats that clients ask for."""

import math
import zlib
from collections.abc import Sequence
from statistics import fmean
from typing import Any, Literal

from fastapi import Response
from fastapi.responses import JSONResponse, PlainTextResponse

from asr.decoding.joining import joined
from asr.outputs import WRITERS
from asr.outputs.cues import Cue, cues
from asr.outputs.json_lines import as_json
from asr.result import Result
from lexicons.language import Language
from lexicons.writing import writing_of

Format = Literal["json", "text", "srt", "vtt", "verbose_json", "toneasr_json", "textgrid"]


def reply(parts: Sequence[Result], format: Format, language: Language) -> Response:
    """OpenAI's formats, and two of our own."""
    if format in ("srt", "vtt", "textgrid"):
        text = "".join(WRITERS[format](language)(parts))
        return Response(text, media_type="text/vtt" if format == "vtt" else "text/plain")
    whole = joined(parts, language)
    if format == "text":
        return PlainTextResponse(whole.text + "\n")
    if format == "toneasr_json":
        return JSONResponse(as_json(whole))
    fields: dict[str, Any] = {
        "text": whole.text,
        "usage": {"type": "duration", "seconds": math.ceil(whole.duration)},
    }
    if format == "verbose_json":
        segments = [(cue, part) for part in parts for cue in cues([part], language, None)]
        fields |= {
            "task": "transcribe",
            "language": language.code,
            "duration": round(whole.duration, 3),
            "segments": [_segment(number, *found) for number, found in enumerate(segments)],
            "words": [{"word": w.text, "start": w.start, "end": w.end} for w in whole.words],
        }
    return JSONResponse(fields | ({"warnings": whole.warnings} if whole.warnings else {}))


def caption(result: Result, language: Language) -> dict[str, Any]:
    """A result to show as it comes: our JSON, with each syllable also as learners write it."""
    fields, with_tone = as_json(result), writing_of(language).with_tone
    for word in fields["words"]:
        for syllable in word["syllables"]:
            syllable["roman"] = with_tone(syllable["base"], syllable["expected"])
    return fields | {"final": result.final}


def _segment(number: int, cue: Cue, part: Result) -> dict[str, Any]:
    """Programs filter on Whisper's scores, so those that we have no match for are harmless."""
    text = cue.text.replace("\n", "")
    words = [word for word in part.words if cue.start <= word.start <= word.end <= cue.end]
    return {
        "id": number,
        "seek": 0,
        "start": cue.start,
        "end": round(cue.end, 3),
        "text": text,
        "tokens": [],
        "temperature": 0.0,
        "avg_logprob": round(fmean(math.log(max(word.confidence, 1e-4)) for word in words), 4),
        "compression_ratio": round(len(text.encode()) / len(zlib.compress(text.encode())), 4),
        "no_speech_prob": 0.0,
    }
