"""Cutting training examples of a wanted length out of aligned utterances."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.training.data.store import ENDS_WORD, RIME, START, STOP, FeatureStore
from lexicons.errors import ToneasrError

_FAIR_SHARE = 10  # times the median speaker's speech; past it a speaker's weight grows as its root
_MARGIN = 60  # the most frames of a pause kept beside a run of words
_RUN_WORDS = 4  # the mean length of a spliced run


class Cut(NamedTuple):
    utterance: int
    start: int
    stop: int
    syllables: NDArray[np.int32]  # rows of the store, with frames counted from `start`


class Cutter:
    """Every speaker can fill an example of any length, so batches have next to no padding."""

    def __init__(self, store: FeatureStore) -> None:
        self._store = store
        self._frames, counts = store.frames.lengths, store.syllables.lengths
        if not counts.any():
            raise ToneasrError("no training clip could be aligned with its text")
        totals = np.bincount(store.speakers, counts)
        fair = _FAIR_SHARE * np.median(totals[totals > 0])
        weights = counts * np.sqrt(fair / np.maximum(totals, fair))[store.speakers]
        # Sorted by speaker, so that one speaker's utterances are one range of `_cumulative`.
        self._order = np.argsort(store.speakers, kind="stable")
        self._cumulative = np.cumsum(weights[self._order])
        self._ranges = np.concatenate([[0], np.cumsum(np.bincount(store.speakers, weights))])
        self._lone = np.flatnonzero(counts == 1)

    def running(self, rng: np.random.Generator, frames: int, spliced: bool) -> list[Cut]:
        """One speaker's speech, up to `frames` long: whole clips, or short runs of words."""
        cuts: list[Cut] = []
        utterance = self._draw(rng, 0, self._ranges[-1])
        speaker = self._store.speakers[utterance]
        while frames > 8:
            syllables = self._store.syllables.read(utterance)
            ends = np.flatnonzero(syllables[:, ENDS_WORD]) + 1
            first, last = 0, len(syllables)
            if spliced or syllables[-1, STOP] - syllables[0, START] > frames:
                words = rng.geometric(1 / _RUN_WORDS) if spliced else len(ends) // 2 + 1
                word = rng.integers(1 - words, len(ends))  # so that every word is as likely
                first = ends[word - 1] if word > 0 else 0
                last = ends[min(int(word + words), len(ends)) - 1]
            cut = self._cut(rng, utterance, syllables, first, last, frames, _MARGIN)
            if cut is None:
                break
            cuts.append(cut)
            frames -= cut.stop - cut.start
            utterance = self._draw(rng, *self._ranges[speaker : speaker + 2])
        return cuts

    def lone(self, rng: np.random.Generator, frames: int) -> list[Cut]:
        """One syllable, spoken alone or at the end of a clip, and often cut too tightly."""
        alone = len(self._lone) > 0 and rng.random() < 0.6
        utterance = rng.choice(self._lone) if alone else self._draw(rng, 0, self._ranges[-1])
        syllables = self._store.syllables.read(utterance)
        margin, count = (4 if rng.random() < 0.6 else 25), len(syllables)
        cut = self._cut(rng, utterance, syllables, count - 1, count, frames, margin)
        if cut is not None and alone and rng.random() < 0.4:
            syllable = cut.syllables[0]
            syllable[STOP] -= int(rng.uniform(0, 0.45) * (syllable[STOP] - syllable[RIME]))
            cut = cut._replace(stop=cut.start + syllable[STOP])
        return [] if cut is None else [cut]

    def whole(self, utterance: int) -> list[Cut]:
        return [Cut(utterance, 0, self._frames[utterance], self._store.syllables.read(utterance))]

    def _draw(self, rng: np.random.Generator, low: float, high: float) -> int:
        point = low + (high - low) * rng.uniform(1e-6, 1 - 1e-6)
        return int(self._order[self._cumulative.searchsorted(point)])

    def _cut(
        self,
        rng: np.random.Generator,
        utterance: int,
        syllables: NDArray[np.int32],
        first: int,
        last: int,
        frames: int,
        margin: int,
    ) -> Cut | None:
        """As many of the syllables from `first` to `last` as fit, and some pause each side."""
        start = int(syllables[first, START])
        last = min(last, int(syllables[:, STOP].searchsorted(start + frames, "right")))
        if last <= first:
            return None
        stop = int(syllables[last - 1, STOP])
        earliest = syllables[first - 1, STOP] if first else 0
        latest = syllables[last, START] if last < len(syllables) else self._frames[utterance]
        before, after = (margin * rng.random(2) ** 2).astype(int).tolist()
        start = max(start - before, earliest, stop - frames)
        stop = min(stop + after, latest, start + frames)
        kept = syllables[first:last].copy()
        kept[:, START : STOP + 1] -= start
        return Cut(utterance, int(start), int(stop), kept)
