"""A table for the terminal: one row a syllable, with a mark where the tone wasn't as expected."""

import math
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

from asr.decoding.joining import joined
from asr.result import Result, SpokenSyllable
from lexicons.language import Language

_HEADER = ("start", "end", "text", "syllable", "citation", "expected", "heard", "p", "F0", "Hz", "")
_NUMERIC = ("start", "end")
_BARS = "▁▂▃▄▅▆▇█"
_SKETCH = 5  # bars that draw one syllable's F0
_LEAST_RANGE = 2 ** (10 / 12)  # of the bars, so that a level tone looks level
_UNLIKELY = 0.2  # a mismatch is plain once the expected tone's probability is below this


class TableWriter:
    suffix = ".txt"
    shareable = True

    def __init__(self, language: Language, shared: bool = False) -> None:
        self._language, self._shared = language, shared

    def __call__(self, parts: Iterable[Result]) -> Iterator[str]:
        result = joined(parts, self._language)
        syllables = [syllable for word in result.words for syllable in word.syllables]
        lines = [result.audio] if self._shared else []
        if syllables:
            scale = pitch_range(syllables)
            lines += _aligned([_HEADER, *(_row(syllable, scale) for syllable in syllables)])
        if not syllables:
            lines.append("no syllables were found")
        elif result.fit is not None:
            same = sum(syllable.heard == syllable.expected for syllable in syllables)
            lines.append(f"{same} of {len(syllables)} tones as expected; fit {result.fit:.2f}")
        yield "\n".join(lines) + ("\n\n" if self._shared else "\n")


def pitch_range(syllables: Iterable[SpokenSyllable]) -> tuple[float, float]:
    """Hertz that hold all but stray values, and span at least ten semitones."""
    voiced = sorted(hertz for syllable in syllables for hertz in syllable.f0 if hertz) or [180.0]
    low, high = voiced[len(voiced) // 50], voiced[-1 - len(voiced) // 50]
    widening = math.sqrt(max(_LEAST_RANGE * low / high, 1))
    return low / widening, high * widening


def _row(syllable: SpokenSyllable, scale: tuple[float, float]) -> tuple[str, ...]:
    voiced = [hertz for hertz in syllable.f0 if hertz]
    sketch = ends = mark = ""
    if voiced:
        points = [voiced[(2 * i + 1) * len(voiced) // (2 * _SKETCH)] for i in range(_SKETCH)]
        low, high = scale
        heights = (len(_BARS) * math.log(hertz / low, high / low) for hertz in points)
        sketch = "".join(_BARS[min(max(int(height), 0), len(_BARS) - 1)] for height in heights)
        ends = f"{points[0]:.0f}-{points[-1]:.0f}"
    if syllable.heard != syllable.expected:
        plain = syllable.probabilities.get(syllable.expected, 0) < _UNLIKELY
        mark = "✗ mismatch" if plain else "? mismatch"
    return (
        f"{syllable.start:.2f}",
        f"{syllable.end:.2f}",
        syllable.text,
        syllable.base,
        syllable.citation,
        syllable.expected,
        syllable.heard,
        f"{syllable.probabilities[syllable.heard]:.2f}",
        sketch,
        ends,
        mark,
    )


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Padded by terminal cells, since Han characters take two and Tibetan vowel signs none."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = []
        for name, cell, width in zip(_HEADER, row, widths, strict=True):
            padding = " " * (width - cell_len(cell))
            cells.append(padding + cell if name in _NUMERIC else cell + padding)
        yield "  ".join(cells).rstrip()
