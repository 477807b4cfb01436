"""A last look at the closest choices, by a model of text that reads both sides of each.

    这座 [防止 | 防治 | 仿制] 中心位于北京

The n-gram model sees two words back, and the decoder sees nothing ahead. Most errors that they
leave are homophones, which only the rest of the sentence can settle.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np
from numpy.typing import NDArray

from asr.lattice import NO_WORD, Hypothesis, Lattice, Weights
from asr.lattice.detours import Detour, detours, rescored
from asr.lattice.paths import best_path
from asr.pretrained.proofreader import Filling, Proofreader
from lexicons.language import Language
from lexicons.writing import writing_of

BEAM = 16.0  # a detour that loses more than this is not worth reading
MOST = 0.4  # changes that are read, for each syllable
CONTEXT = 12  # tokens on each side
LONGEST = 6  # tokens in one change
UNREAD = -10.0  # what the proofreader is taken to think of the other detours, as a log
_PAUSE = 12  # steps between two words' spikes, which the proofreader sees as a comma
_LISTED = 0.25  # more boost than its rival has, which marks a word from a user's list

Tokens = tuple[str, ...]
Change = tuple[Filling, Filling]  # what the best path has in a gap, and what a detour has


@dataclass(frozen=True, slots=True)
class Proofreading:
    proofreader: Proofreader
    language: Language

    def __call__(self, lattice: Lattice, weights: Weights) -> Lattice:
        """The same texts, with `arcs["proofreader"]` filled in."""
        best = best_path(lattice, weights)
        gains: list[tuple[Detour, float]] = []
        read: dict[Change, list[Detour]] = {}
        for detour, (old, new) in self._changes(best, weights):
            if old == new or not all(map(self.proofreader.knows, old.tokens + new.tokens)):
                gains.append((detour, 0.0))
            elif (old, new) in read or len(read) < 1 + MOST * len(best.syllables):
                read.setdefault((old, new), []).append(detour)
        scores = self.proofreader.log_probs([filling for change in read for filling in change])
        for alike, gain in zip(read.values(), np.subtract(scores[1::2], scores[::2]), strict=True):
            gains += ((detour, _sparing_lists(best, detour, gain)) for detour in alike)
        return rescored(best, "proofreader", gains, UNREAD)

    def _changes(self, best: Hypothesis, weights: Weights) -> Iterator[tuple[Detour, Change]]:
        words = [self._tokens(best.lattice, arc) for arc in best.arcs[:, None]]
        marks = self._marks(best)
        marked = [word + mark for word, mark in zip(words, marks, strict=True)]
        for detour in detours(best, weights, BEAM):
            start, stop = detour.start, detour.stop
            old, new = sum(words[start:stop], ()), self._tokens(best.lattice, detour.arcs)
            change = _narrowed(
                sum(marked[:start], ()), old, new, sum(marked[stop:], marks[stop - 1])
            )
            if max(len(filling.tokens) for filling in change) <= LONGEST:
                yield detour, change

    def _tokens(self, lattice: Lattice, arcs: NDArray[np.intp]) -> Tokens:
        numbers = lattice.arcs["word"][arcs].tolist()
        texts = (lattice.words.text(number) for number in numbers if number != NO_WORD)
        return tuple(token for text in texts for token in self.language.tokens(text))

    def _marks(self, best: Hypothesis) -> list[Tokens]:
        """What follows each arc: a comma at a pause, and a full stop after the ending."""
        writing, syllables = writing_of(self.language), best.syllables
        gaps = syllables["first"][1:] - syllables["last"][:-1]
        ends = best.lattice.arcs["length"][best.arcs[:-2]].cumsum()
        marks: list[Tokens] = [(writing.comma,) if gap >= _PAUSE else () for gap in gaps[ends - 1]]
        return [*marks, (), (writing.stop,)][-len(best.arcs) :]


def _narrowed(before: Tokens, old: Tokens, new: Tokens, after: Tokens) -> Change:
    """The two fillings of the least gap in which they differ. Neither is empty, if it can be so."""
    most = max(0, min(len(old), len(new)) - 1)
    head = min(most, len(commonprefix([old, new])))
    tail = min(most - head, len(commonprefix([old[::-1], new[::-1]])))
    before, after = (before + old[:head])[-CONTEXT:], (old[len(old) - tail :] + after)[:CONTEXT]
    first, second = (Filling(before, one[head : len(one) - tail], after) for one in (old, new))
    return first, second


def _sparing_lists(best: Hypothesis, detour: Detour, gain: float) -> float:
    """The proofreader has never met a user's names, so it may speak for them but not against."""
    boosts = best.lattice.arcs["boost"]
    more = boosts[detour.arcs].sum() - boosts[best.arcs[detour.start : detour.stop]].sum()
    return 0.0 if abs(more) > _LISTED and more * gain < 0 else gain
