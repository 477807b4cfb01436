"""Aligned Tibetan speech as a list of syllables, each with its labels and its measured F0."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asr.alignment.mismatch import DOUBTFUL_FIT
from asr.result import Result
from asr.spoken import pause_between
from lexicons.language import get_language
from lexicons.tibetan.grammar import Tags, tags_of
from lexicons.words import Syllable, Word

SHORTEST_SENTENCE = 5  # syllables; fewer don't show where the voice's middle is


@dataclass(frozen=True, slots=True, eq=False)
class Measured:
    clip: int
    word: Word
    syllable: Syllable
    cited: str  # its tone in an ordinary dictionary
    semitones: NDArray[np.float64]  # ten through the rime, from the clip's median; NaN if unvoiced
    progress: float  # through the clip, from 0 to 1
    final: bool  # before a pause
    before: "Measured | None"

    @property
    def tags(self) -> Tags:
        return tags_of(self.syllable.base, self.word.pos)

    @property
    def high(self) -> bool:
        return self.syllable.expected in "HF"

    @property
    def height(self) -> float:
        return _mean(self.semitones[2:8])

    @property
    def step(self) -> float:
        """Up from the syllable before."""
        return self.height - self.before.height if self.before else np.nan

    @property
    def slope(self) -> float:
        """Up from the rime's start to its end."""
        return _mean(self.semitones[6:9]) - _mean(self.semitones[1:4])


def measured(results: Iterable[Result]) -> Iterator[Measured]:
    """The syllables of those results of `tones` that are whole sentences and fit their text."""
    se, citation = get_language("bo"), get_language("bo-citation")
    for clip, result in enumerate(results):
        said = [one for word in result.words for one in word.syllables]
        whole = len(said) >= SHORTEST_SENTENCE and all(one.heard for one in said)
        if not whole or (result.fit or 0) < DOUBTFUL_FIT:
            continue
        semitones = 12 * np.log2(np.array([one.contour for one in said], float))
        semitones -= np.nanmedian(semitones)
        written = [(word, one) for word in se.read(result.text).words for one in word.syllables]
        cited = [s.expected for word in citation.read(result.text).words for s in word.syllables]
        last = None
        for place, (word, syllable) in enumerate(written):
            final = place + 1 == len(said) or pause_between(said[place], said[place + 1])
            progress = place / (len(said) - 1)
            last = Measured(
                clip, word, syllable, cited[place], semitones[place], progress, final, last
            )
            yield last


def _mean(values: NDArray[np.float64]) -> float:
    known = values[np.isfinite(values)]
    return float(known.mean()) if len(known) else np.nan
