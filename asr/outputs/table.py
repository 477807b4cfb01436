"""A table for the terminal: one row a syllable, with its verdict and the reason, then the score."""

import math
from collections.abc import Iterable, Iterator

from asr.decoding.joining import joined
from asr.outputs.syllables import drawing_range, syllables_of
from asr.outputs.totals import Totals, totals
from asr.result import Result, SpokenSyllable
from asr.tones.verdicts import MISSING, RIGHT, UNSURE, WRONG
from lexicons.language import Language
from lexicons.support.columns import aligned

MARKS = {RIGHT: "✓", WRONG: "✗", UNSURE: "?", MISSING: "–"}

_HEADER = ("start", "end", "text", "syllable", "citation", "expected", "heard", "p", "F0", "Hz")
_BARS = "▁▂▃▄▅▆▇█"
_SKETCH = 5  # bars that draw one syllable's F0


class TableWriter:
    suffix = ".txt"
    shareable = True
    shows_missing = True

    def __init__(self, language: Language, shared: bool = False) -> None:
        self._language, self._shared = language, shared

    def __call__(self, parts: Iterable[Result]) -> Iterator[str]:
        result = joined(parts, self._language)
        syllables = syllables_of(result)
        counts, scale = totals(syllables), drawing_range(syllables)
        lines = [result.audio] if self._shared else []
        if syllables:
            header = (*_HEADER, "verdict" if any(counts) else "")
            lines += aligned([header, *(_row(one, scale) for one in syllables)], right=(0, 1))
        else:
            lines.append("no syllables were found")
        if result.fit is not None:
            lines.append(f"{_summary(counts)}; fit {result.fit:.2f}")
        yield "\n".join(lines) + ("\n\n" if self._shared else "\n")


def _summary(counts: Totals) -> str:
    if counts.score is None:
        return "no score: there is nothing to compare"
    others = [
        f"{count} {name}" for name, count in counts._asdict().items() if count and name != RIGHT
    ]
    detail = f" ({', '.join(others)})" if others else ""
    return f"{counts.right} of {sum(counts)} tones as expected{detail}; score {counts.score:.0%}"


def _row(syllable: SpokenSyllable, scale: tuple[float, float]) -> tuple[str, ...]:
    written = syllable.text, syllable.base, syllable.citation, syllable.expected
    verdict = syllable.verdict and f"{MARKS[syllable.verdict]} {syllable.verdict}"
    if syllable.reason:
        verdict += f": {syllable.reason}"
    if not syllable.heard:
        return "", "", *written, "", "", "", "", verdict
    times = f"{syllable.start:.2f}", f"{syllable.end:.2f}"
    heard = syllable.heard, f"{syllable.probabilities[syllable.heard]:.2f}"
    return *times, *written, *heard, *_pitch(syllable, *scale), verdict


def _pitch(syllable: SpokenSyllable, low: float, high: float) -> tuple[str, str]:
    """A sketch of the rime's F0, and the hertz at its ends."""
    voiced = [hertz for hertz in syllable.contour if hertz]
    if not voiced:
        return "", ""
    points = [voiced[step * (len(voiced) - 1) // (_SKETCH - 1)] for step in range(_SKETCH)]
    heights = (len(_BARS) * math.log(hertz / low, high / low) for hertz in points)
    sketch = "".join(_BARS[min(max(int(height), 0), len(_BARS) - 1)] for height in heights)
    return sketch, f"{points[0]:.0f}-{points[-1]:.0f}"
