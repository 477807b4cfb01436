"""The CTC loss over a graph of each word's readings, so that the audio chooses among them.

A transcript's own reading may be wrong: a polyphone, a sandhi that the speaker didn't make, or a
homograph with another structure. The other readings stay possible, at a cost.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, zip_longest
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from asr.corpora import load_split
from asr.search.k2.loading import load_backend
from asr.training.data.stamps import stamp_of
from asr.training.data.store import FeatureStore
from asr.training.data.tables import Table
from asr.training.objective import charge_strays
from asr.units import Units
from lexicons.errors import ReadingError
from lexicons.language import Language
from lexicons.words import Variant, Word

OTHER_READINGS = 0.1  # the probability that a word is said in one of its other readings
_MOST_READINGS = 6

Sound = tuple[tuple[str, ...], str]  # a syllable's phones and contour
Choice = tuple[tuple[Sound, ...], ...]  # a word's readings, all as long; the transcript's first


class GraphLoss:
    """Numbers the syllables of each distinct choice in turn, from 1. Batches carry the numbers."""

    def __init__(self, language: Language, units: Units) -> None:
        self._backend = load_backend()
        self._language, self._units = language, units
        self._variants = cache(self._dictionary_variants)
        self._numbers: dict[Choice, int] = {}
        # By number: the syllable's place in its word, and its units in each reading.
        self._syllables: list[tuple[int, list[tuple[int, ...]]]] = [(0, [])]

    def cache(self, corpus: Path, split: str, work: Path, store: FeatureStore) -> Table:
        """The store's syllable table with one more column, for these numbers."""

        def rows() -> Iterator[NDArray[np.int32]]:
            for place, utterance in enumerate(load_split(corpus, split)):
                syllables, numbers = store.syllables.read(place), self.number(utterance.words)
                yield np.column_stack([syllables, numbers[: len(syllables)]]).astype(np.int32)

        stamp = stamp_of(row.tobytes() for row in rows())  # which also numbers every choice
        return Table.cached(work / "readings" / split, stamp, rows())

    def number(self, words: Sequence[Word]) -> list[int]:
        """One number for each syllable of a transcript."""
        numbers: list[int] = []
        spoken = [word for word in words if word.syllables]
        for word, following in zip_longest(spoken, spoken[1:]):
            choice = self._choice(word, following)
            if choice not in self._numbers:
                self._numbers[choice] = len(self._syllables)
                for place, sounds in enumerate(zip(*choice, strict=True)):
                    self._syllables.append((place, [self._units.spell(*one) for one in sounds]))
            numbers += range(self._numbers[choice], self._numbers[choice] + len(word.syllables))
        return numbers

    def __call__(
        self, log_probs: Tensor, choices: Tensor, windows: Tensor, steps: Tensor
    ) -> Tensor:
        """The summed loss. `choices` (batch, units) has a syllable's number at its first unit."""
        graphs, allowed = [], []
        for row, spans in zip(choices.tolist(), windows.tolist(), strict=True):
            arcs, scores, owners = self._graph([number for number in row if number])
            spans = [span for number, span in zip(row, spans, strict=True) if number]
            graphs.append((arcs, scores))
            found = [(arc[2], *spans[owner]) for arc, owner in zip(arcs, owners, strict=False)]
            allowed.append(torch.tensor([(0, 0, 0), *found]))
        table = torch.nn.utils.rnn.pad_sequence(allowed, batch_first=True).to(log_probs.device)
        charged = charge_strays(log_probs, table[..., 0], table[..., 1:])
        loss, gradient = self._backend.ctc_loss(charged, steps.tolist(), graphs)
        return loss + ((charged - charged.detach()) * gradient).sum()

    def _graph(
        self, numbers: list[int]
    ) -> tuple[NDArray[np.int32], NDArray[np.float32], list[int]]:
        """Arcs as `k2_backend` takes them, their scores, and each one's syllable but the last's."""
        # An example may start or stop inside a word.
        opens = [
            i
            for i, number in enumerate(numbers)
            if not i or not self._syllables[number][0] or numbers[i - 1] != number - 1
        ]
        arcs: list[tuple[int, int, int, float, int]] = []
        state = 0
        for begin, end in pairwise([*opens, len(numbers)]):
            readings = zip(*(self._syllables[n][1] for n in numbers[begin:end]), strict=True)
            paths = [
                [(unit, begin + i) for i, units in enumerate(reading) for unit in units]
                for reading in dict.fromkeys(readings)  # toneless units make some the same
            ]
            first, after = state, state + sum(len(path) - 1 for path in paths) + 1
            for rank, path in enumerate(paths):
                states = [first, *range(state + 1, state + len(path)), after]
                for (source, target), (unit, owner) in zip(pairwise(states), path, strict=True):
                    score = _log_share(rank, len(paths)) if source == first else 0.0
                    arcs.append((source, target, unit, score, owner))
                state += len(path) - 1
            state = after
        arcs.sort()
        table = np.array([*arcs, (state, state + 1, -1, 0.0, 0)])
        return table[:, :3].astype(np.int32), table[:, 3].astype(np.float32), [a[4] for a in arcs]

    def _choice(self, word: Word, following: Word | None) -> Choice:
        tone = following.syllables[0].citation if following else None
        readings = [tuple((one.phones, one.contour) for one in word.syllables)]
        for reading, variant in self._variants(word.text):
            fits = variant.before is None or tone in variant.before
            if fits and len(reading.syllables) == len(word.syllables):
                phones = (one.phones for one in reading.syllables)
                readings.append(tuple(zip(phones, variant.contours, strict=True)))
        return tuple(dict.fromkeys(readings))[:_MOST_READINGS]

    def _dictionary_variants(self, text: str) -> list[tuple[Word, Variant]]:
        try:
            words = self._language.pronounce(text)
        except ReadingError:  # the corpus gave its own reading
            return []
        return [(word, variant) for word in words for variant in self._language.variants(word)]


def _log_share(rank: int, readings: int) -> float:
    if readings == 1:
        return 0.0
    return math.log(OTHER_READINGS / (readings - 1) if rank else 1 - OTHER_READINGS)
