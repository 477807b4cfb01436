"""Counting verdicts, for the score of a recording or of a speaker."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from asr.result import SpokenSyllable
from asr.tones.verdicts import MISSING, RIGHT, UNSURE, WRONG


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


def is_free(syllable: SpokenSyllable) -> bool:
    """It was spoken, and any tone would have done, as in an English word. That earns no mark."""
    return len(syllable.accepted) == len(syllable.probabilities) > 0


def totals(syllables: Iterable[SpokenSyllable]) -> Totals:
    counts = Counter(syllable.verdict for syllable in syllables if not is_free(syllable))
    return Totals(counts[RIGHT], counts[WRONG], counts[UNSURE], counts[MISSING])
