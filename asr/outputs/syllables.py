"""Views of a result's syllables that several outputs share."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from asr.result import Result, SpokenSyllable
from asr.spoken import pause_between

_LEAST_RANGE = 2 ** (10 / 12)  # of a drawing, so that a level tone looks level


class InContext(NamedTuple):
    """A syllable, with its neighbours unless a pause or a skipped word comes between."""

    before: SpokenSyllable | None
    syllable: SpokenSyllable
    after: SpokenSyllable | None


def syllables_of(result: Result) -> list[SpokenSyllable]:
    return [syllable for word in result.words for syllable in word.syllables]


def spoken_only(result: Result) -> Result:
    """The result without the words and syllables of its text that have no time."""
    if result.fit is None:
        return result
    words = (
        replace(word, syllables=tuple(syllable for syllable in word.syllables if syllable.heard))
        for word in result.words
        if word.end > word.start
    )
    return replace(result, words=tuple(words))


def in_context(result: Result) -> Iterator[InContext]:
    syllables = syllables_of(result)
    joined = [a.heard and b.heard and not pause_between(a, b) for a, b in pairwise(syllables)]
    for place, syllable in enumerate(syllables):
        before = syllables[place - 1] if place and joined[place - 1] else None
        after = syllables[place + 1] if place < len(joined) and joined[place] else None
        yield InContext(before, syllable, after)


def semitones(syllable: SpokenSyllable, result: Result) -> list[float | None]:
    """The syllable's contour, from its speaker's median."""
    voice = result.pitch_range
    return [
        12 * math.log2(hertz / voice.median) if hertz and voice else None
        for hertz in syllable.contour
    ]


def drawing_range(syllables: Iterable[SpokenSyllable]) -> tuple[float, float]:
    """Hertz that hold all but stray values of F0, and span at least ten semitones."""
    voiced = sorted(hertz for syllable in syllables for hertz in syllable.f0 if hertz) or [180.0]
    low, high = voiced[len(voiced) // 50], voiced[-1 - len(voiced) // 50]
    widening = math.sqrt(max(_LEAST_RANGE * low / high, 1))
    return low / widening, high * widening
