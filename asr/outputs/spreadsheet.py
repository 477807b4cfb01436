"""CSV with a row for each syllable, for a spreadsheet or for R."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from asr.outputs.syllables import InContext, in_context, semitones
from asr.result import Result
from lexicons.language import Language
from tone.contours import POINTS

_STEPS = range(1, POINTS + 1)
# A reader that doesn't expect the byte-order mark spoils the first name, so that one matters least.
_COLUMNS = (
    *("number", "audio", "speaker", "word", "text", "base", "onset", "rime"),
    *("citation", "expected", "heard", "probability", "verdict", "reason"),
    *("previous_expected", "next_expected", "previous_heard", "next_heard"),
    *("start", "rime_start", "end", "duration", "rime_duration", "median_f0"),
    *(f"f0_{step}" for step in _STEPS),
    *(f"st_{step}" for step in _STEPS),
)
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel doesn't read UTF-8
_FORMULA = re.compile(r"\s*[=+\-@].", re.DOTALL)


class CsvWriter:
    """Recordings that share a stream make one table, under one header."""

    suffix = ".csv"
    shareable = True
    shows_missing = True

    def __init__(self, language: Language, shared: bool = False) -> None:
        self._shared, self._begun = shared, False

    def __call__(self, parts: Iterable[Result]) -> Iterator[str]:
        number, self._begun = 0, self._begun and self._shared
        for part in parts:
            text = io.StringIO()
            table = csv.DictWriter(text, _COLUMNS, lineterminator="\n")
            if not self._begun:
                text.write(_BYTE_ORDER_MARK)
                table.writeheader()
                self._begun = True
            words = (word.text for word in part.words for _ in word.syllables)
            for word, context in zip(words, in_context(part), strict=True):
                number += 1
                row = {"number": number, "word": word, **_row(part, context)}
                table.writerow({name: _inert(cell) for name, cell in row.items()})
            yield text.getvalue()


def _row(result: Result, context: InContext) -> dict[str, object]:
    before, syllable, after = context
    row: dict[str, object] = {
        "audio": result.audio,
        "speaker": result.speaker,
        "text": syllable.text,
        "base": syllable.base,
        "onset": syllable.onset,
        "rime": syllable.rime,
        "citation": syllable.citation,
        "expected": syllable.expected,
        "heard": syllable.heard,
        "probability": _rounded(syllable.probabilities.get(syllable.heard), 4),
        "verdict": syllable.verdict,
        "reason": syllable.reason,
        "previous_expected": before and before.expected,
        "next_expected": after and after.expected,
        "previous_heard": before and before.heard,
        "next_heard": after and after.heard,
        "start": round(syllable.start, 3),
        "end": round(syllable.end, 3),
        "duration": round(syllable.end - syllable.start, 3),
        "median_f0": result.pitch_range and round(result.pitch_range.median, 1),
        **_numbered("f0", syllable.contour, 1),
        **_numbered("st", semitones(syllable, result), 2),
    }
    if syllable.rime_start is not None:
        row["rime_start"] = round(syllable.rime_start, 3)
        row["rime_duration"] = round(syllable.end - syllable.rime_start, 3)
    return row


def _numbered(name: str, values: Sequence[float | None], places: int) -> dict[str, float | None]:
    return {f"{name}_{step}": _rounded(value, places) for step, value in enumerate(values, 1)}


def _rounded(value: float | None, places: int) -> float | None:
    return None if value is None else round(value, places)


def _inert(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
