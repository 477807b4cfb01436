"""Counting verdicts: a recording's or a speaker's score, and what a class finds hard."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from asr.result import Result, SpokenSyllable

RIGHT, WRONG, UNSURE, MISSING = "right", "wrong", "unsure", "missing"

_PAUSE_SECONDS = 0.25  # syllables this far apart are not neighbours


class Totals(NamedTuple):
    right: int
    wrong: int
    unsure: int
    missing: int

    @property
    def score(self) -> float | None:
        """The share that is right. A skipped syllable counts against it; an unsure one doesn't."""
        settled = self.right + self.wrong + self.missing
        return self.right / settled if settled else None


class InContext(NamedTuple):
    """A syllable, with its neighbours unless a pause or a skipped word comes between."""

    before: SpokenSyllable | None
    syllable: SpokenSyllable
    after: SpokenSyllable | None


def syllables_of(*results: Result) -> list[SpokenSyllable]:
    return [syllable for result in results for word in result.words for syllable in word.syllables]


def was_spoken(syllable: SpokenSyllable) -> bool:
    return syllable.verdict != MISSING


def totals(syllables: Iterable[SpokenSyllable]) -> Totals:
    counts = Counter(syllable.verdict for syllable in syllables)
    return Totals(counts[RIGHT], counts[WRONG], counts[UNSURE], counts[MISSING])


def in_context(result: Result) -> Iterator[InContext]:
    syllables = syllables_of(result)
    joins = [
        was_spoken(first) and was_spoken(second) and second.start - first.end < _PAUSE_SECONDS
        for first, second in pairwise(syllables)
    ]
    for place, syllable in enumerate(syllables):
        before = syllables[place - 1] if place and joins[place - 1] else None
        after = syllables[place + 1] if place < len(joins) and joins[place] else None
        yield InContext(before, syllable, after)
