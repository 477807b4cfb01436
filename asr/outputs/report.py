"""One HTML file for a class: scores, common mistakes, and every recording with its sound."""

import base64
import html
import io
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from string import Template
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from asr.audio import Audio, Recording
from asr.frames import SAMPLE_RATE
from asr.outputs import mistakes, web
from asr.outputs.json_lines import as_json
from asr.outputs.syllables import syllables_of
from asr.outputs.totals import totals
from asr.result import Result
from asr.tones.correction import corrected
from asr.tones.verdicts import WRONG
from lexicons.errors import ToneasrError
from lexicons.language import Language

LONGEST_HOURS = 3  # of all the recordings; a browser is slow to open more

_LONGEST_CORRECTED = 120.0  # seconds. A longer recording has no corrected copy
_PEAK = 0.9  # so that quiet and loud recordings play alike


@dataclass(frozen=True, slots=True)
class _Entry:
    result: Result
    audio: str | None  # MP3, in Base64
    corrected: str | None


class Report:
    """`add` each result of `tones`, then take `html()`."""

    def __init__(self, language: Language, title: str = "Tone report") -> None:
        self._tones, self._title = language.tones, title
        self._students: dict[str, list[_Entry]] = defaultdict(list)
        self._failures: list[str] = []
        self._seconds = 0.0

    def add(self, result: Result, audio: "Audio | None" = None) -> None:
        """With the `audio`, syllables can be played. A result with no speaker stands by itself."""
        check_length(self._seconds + result.duration)
        self._seconds += result.duration
        said = mended = None
        if audio is not None and len(samples := Recording(audio).read()):
            said = _mp3(samples)
            mendable = any(s.verdict == WRONG and s.target for s in syllables_of(result))
            if mendable and result.duration <= _LONGEST_CORRECTED:
                mended = _mp3(corrected(samples, SAMPLE_RATE, result))
        self._students[result.speaker or result.audio].append(_Entry(result, said, mended))

    def failed(self, name: str, message: str) -> None:
        """List a recording that gave no result."""
        self._failures.append(message if message.startswith(name) else f"{name}: {message}")

    def html(self) -> str:
        results = [entry.result for entries in self._students.values() for entry in entries]
        data = {
            "tones": self._tones,
            "everyone": self._scores(results),
            "confusions": [one._asdict() for one in mistakes.confusions(results)],
            "pairs": [one._asdict() for one in mistakes.tone_pairs(results)],
            "sounds": [one._asdict() for one in mistakes.sounds(results)],
            "failures": self._failures,
            "students": [self._student(*student) for student in self._students.items()],
        }
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        return Template(_read("report.html")).substitute(
            title=html.escape(self._title),
            style=_read("tones.css") + _read("report.css"),
            data=text.replace("<", r"\u003c"),  # only a "<" could end the script element
            script=_read("tones.js") + _read("report.js"),
        )

    def _student(self, name: str, entries: Sequence[_Entry]) -> dict[str, Any]:
        recordings = [
            {"result": _drawn(entry.result), "audio": entry.audio, "corrected": entry.corrected}
            for entry in entries
        ]
        scores = self._scores([entry.result for entry in entries])
        return {"name": name, **scores, "recordings": recordings}

    def _scores(self, results: Sequence[Result]) -> dict[str, Any]:
        syllables = [syllable for result in results for syllable in syllables_of(result)]
        counts = totals(syllables)
        by_tone = [totals(s for s in syllables if s.expected == tone).score for tone in self._tones]
        return {"totals": counts._asdict(), "score": counts.score, "tones": by_tone}


def check_length(seconds: float) -> None:
    if seconds > LONGEST_HOURS * 3600:
        raise ToneasrError(
            f"a report holds at most {LONGEST_HOURS} hours of sound: make one for each part"
        )


def _read(name: str) -> str:
    return (web.FOLDER / name).read_text(encoding="utf-8")


def _drawn(result: Result) -> dict[str, Any]:
    """The JSON, less the F0 track, which is most of it and which the page doesn't draw."""
    fields = as_json(result)
    for word in fields["words"]:
        for syllable in word["syllables"]:
            syllable.pop("f0", None)
    return fields


def _mp3(samples: NDArray[np.float32]) -> str:
    """The one compressed format that every browser plays."""
    file = io.BytesIO()
    level = _PEAK / max(float(np.abs(samples).max()), 0.01)
    with soundfile.SoundFile(file, "w", SAMPLE_RATE, 1, format="MP3") as sound:
        for first in range(0, len(samples), SAMPLE_RATE):
            sound.write(level * samples[first : first + SAMPLE_RATE])
    return base64.b64encode(file.getvalue()).decode()
