"""A monophone GMM-HMM, trained from a flat start, that finds where each phone lies.

CTC spikes are not spans. These alignments teach the network real syllable boundaries.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from asr.runtime.progress import progress
from asr.training.data.extraction import on_all_cores
from tone.kernels import kernel, kernel_with

STATES = 3  # a phone, left to right
SILENCE = 0  # the phone that may come between words
CEPSTRA = 13
_SCHEDULE = (1, 1, 1, 1, 1, 2, 2, 2, 4, 4, 4, 8, 8, 8)  # Gaussians a state, at each pass
_PRIOR_FRAMES = 4.0  # pull a rare Gaussian towards its state's
_CHUNK = 128  # clips a job
_PAUSE_COST = 12.0  # keeps a stop's closure from passing for a pause


@dataclass(frozen=True, slots=True)
class Observation:
    vectors: NDArray[np.float32]  # (frames, 3 x CEPSTRA)
    loud: NDArray[np.bool_]  # (frames,), a first guess at speech
    phones: NDArray[np.int64]  # with a SILENCE before and after every word

    @classmethod
    def of(
        cls, mfcc: NDArray[np.floating], energy: NDArray[np.floating], phones: Sequence[int]
    ) -> "Observation":
        loud = energy > max(-6.0, min(float(np.quantile(energy, 0.1)) + 2, -3.0))
        static = mfcc[:, :CEPSTRA].astype(np.float32) / 8
        static[:, 1:] -= static[loud, 1:].sum(axis=0) / (loud.sum() + 100)
        static[:, 0] = np.maximum(static[:, 0] - static[loud, 0].mean(), -10)
        delta = _differences(static)
        return cls(np.hstack([static, delta, _differences(delta)]), loud, np.array(phones))

    @property
    def states(self) -> NDArray[np.int64]:
        return (self.phones[:, None] * STATES + np.arange(STATES)).ravel()

    @property
    def fits(self) -> bool:
        return len(self.vectors) >= STATES * int(np.count_nonzero(self.phones)) > 0


def _differences(values: NDArray[np.floating]) -> NDArray[np.floating]:
    padded = values[np.clip(np.arange(-2, len(values) + 2), 0, len(values) - 1)]
    return (2 * (padded[4:] - padded[:-4]) + padded[3:-1] - padded[1:-3]) / 5


class Monophones:
    def __init__(self, phones: int, clips: Sequence[Observation]) -> None:
        """Viterbi training on clips that fit. Phones are numbered from 1."""
        rng = np.random.default_rng(0)
        self._set(np.zeros((1, phones * STATES + STATES, 1 + 6 * CEPSTRA)))
        for number, size in enumerate(progress(_SCHEDULE, "aligner", len(_SCHEDULE))):
            if size > len(self._sums):
                self._split(rng)
            count = partial(self._counted, clips, self._path if number else _even_path)
            self._set(sum(on_all_cores(count, len(clips), _CHUNK), np.zeros_like(self._sums)))

    def align(self, clip: Observation) -> NDArray[np.int64]:
        """The first frame of each of `clip.phones`, then the end. A skipped silence is empty."""
        return np.searchsorted(self._path(clip) // STATES, np.arange(len(clip.phones) + 1))

    def _counted(
        self,
        clips: Sequence[Observation],
        path: Callable[[Observation], NDArray[np.int64]],
        numbers: range,
    ) -> NDArray[np.float64]:
        sums = np.zeros_like(self._sums)
        for clip in (clips[number] for number in numbers):
            _accumulate(self._weights, _expanded(clip), clip.states[path(clip)], sums)
        return sums

    def _path(self, clip: Observation) -> NDArray[np.int64]:
        distinct, columns = np.unique(clip.states, return_inverse=True)
        scores = (self._weights[:, distinct] @ _expanded(clip).T).max(axis=0)
        return _viterbi(np.ascontiguousarray(scores.T), columns, clip.phones == SILENCE)

    def _set(self, sums: NDArray[np.float64]) -> None:
        """Estimate from (Gaussians, states, [count, sum, sum of squares])."""
        self._sums = sums
        whole = sums.sum(axis=(0, 1)) + np.repeat([1, 0, 1], [1, 3 * CEPSTRA, 3 * CEPSTRA])
        state = sums.sum(axis=0) + whole / whole[0]
        smoothed = sums + _PRIOR_FRAMES * state / state[:, :1]
        mean, square = np.split(smoothed[..., 1:] / smoothed[..., :1], 2, axis=-1)
        variance = np.maximum(square - mean**2, 0.01 * whole[-3 * CEPSTRA :] / whole[0])
        share = smoothed[..., :1] / smoothed[..., :1].sum(axis=0)
        offset = np.log(share) - 0.5 * (mean**2 / variance + np.log(variance)).sum(-1)[..., None]
        # A diagonal Gaussian's log density is linear in [1, x, x squared].
        self._weights = np.concatenate([offset, mean / variance, -0.5 / variance], -1).astype("f")

    def _split(self, rng: np.random.Generator) -> None:
        count = self._sums[..., :1]
        total, squares = np.split(self._sums[..., 1:], 2, axis=-1)
        shift = 0.2 * np.sqrt(np.abs(count * squares - total**2)) * rng.normal(size=total.shape)
        halves = []
        for moved in (total + shift, total - shift):
            moved_squares = squares + (moved**2 - total**2) / np.maximum(count, 1)
            halves.append(np.concatenate([count, moved, moved_squares], axis=-1) / 2)
        self._set(np.concatenate(halves))


def _expanded(clip: Observation) -> NDArray[np.float32]:
    return np.hstack([np.ones((len(clip.vectors), 1), np.float32), clip.vectors, clip.vectors**2])


def _even_path(clip: Observation) -> NDArray[np.int64]:
    """Loud frames shared evenly among the phones, and the others given to silence."""
    spoken = np.flatnonzero(clip.states >= STATES)
    share = (np.cumsum(clip.loud) - 1) * len(spoken) // clip.loud.sum()
    return np.where(clip.loud, spoken[share], np.arange(len(share)) % STATES)


@kernel_with(fastmath=True)
def _accumulate(
    weights: NDArray[np.float32],
    vectors: NDArray[np.float32],
    states: NDArray[np.int64],
    sums: NDArray[np.float64],
) -> None:
    for frame, state in enumerate(states):
        best, best_score = 0, np.float32(-1e30)
        for gaussian in range(len(weights)):
            score = np.float32(0)
            for i in range(vectors.shape[1]):
                score += weights[gaussian, state, i] * vectors[frame, i]
            if score > best_score:
                best, best_score = gaussian, score
        for i in range(vectors.shape[1]):
            sums[best, state, i] += vectors[frame, i]


@kernel
def _viterbi(
    scores: NDArray[np.float32], columns: NDArray[np.int64], optional: NDArray[np.bool_]
) -> NDArray[np.int64]:
    """Each frame's place in the chain of states. `optional` marks phones that may be skipped."""
    frames, places = len(scores), len(columns)
    moves = np.zeros((frames, places), np.int8)
    total = np.full(places, -np.inf)
    total[0], total[STATES] = scores[0, columns[0]], scores[0, columns[STATES]]
    for frame in range(1, frames):
        for place in range(places - 1, -1, -1):
            best, move = total[place], 0
            if place:
                phone, enters = place // STATES, place % STATES == 0
                pause = enters and optional[phone] and place < places - STATES
                step = total[place - 1] - (_PAUSE_COST if pause else 0.0)
                if step > best:
                    best, move = step, 1
                if (
                    enters
                    and phone > 1
                    and optional[phone - 1]
                    and total[place - STATES - 1] > best
                ):
                    best, move = total[place - STATES - 1], STATES + 1
            total[place] = best + scores[frame, columns[place]]
            moves[frame, place] = move
    place = places - 1 if total[-1] > total[-1 - STATES] else places - 1 - STATES
    path = np.zeros(frames, np.int64)
    for frame in range(frames - 1, -1, -1):
        path[frame] = place
        place -= moves[frame, place]
    return path
