"""Whisper's 30-second window, without the cost of encoding all its silence.

Whisper learned on clips padded to 30 seconds, and it works in the padding: without that its decoder
misspells, loops and fails to stop. But most steps of the padding are much like many others. So a
window of silence is encoded once, and its steps are clustered. After a clip comes one step from
each cluster, and attention counts that step once for each of its cluster's members.
"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from asr.pretrained.config import WINDOW_FRAMES
from asr.runtime.formats import loading

STAND_INS = 128  # steps of padding that are encoded

_WINDOW = WINDOW_FRAMES // 2  # steps
_STRIDE = 25  # the tables have a row for each clip length that is a multiple of this many steps
_ROUNDS = 4  # of k-medoids
_NEVER = -1e4  # the log of no members


@dataclass(frozen=True, slots=True)
class Padding:
    positions: NDArray[np.int64]  # (clip lengths, stand-ins)
    log_counts: NDArray[np.float32]  # the same

    def after(self, steps: int) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """The stand-ins that follow a clip of this length."""
        row = -(-steps // _STRIDE)
        return self.positions[row], self.log_counts[row]

    @classmethod
    def whole_window(cls) -> Self:
        """It pads a clip of one step with all the rest."""
        every = np.tile(np.arange(1, _WINDOW), (2, 1))
        return cls(every, np.zeros(every.shape, np.float32))

    @classmethod
    def clustered(cls, silence: NDArray[np.float32]) -> Self:
        """From the (steps, width) states of a whole window of silence."""
        states = silence - silence.mean(axis=1, keepdims=True)
        states /= states.std(axis=1, keepdims=True)
        distances = 2 * (states.shape[1] - states @ states.T)
        starts = range(0, _WINDOW + 1, _STRIDE)
        places = np.zeros((len(starts), STAND_INS), np.int64)
        log_counts = np.full(places.shape, _NEVER, np.float32)
        for row, start in enumerate(starts[:-1]):
            medoids, counts = _medoids(distances[start:, start:])
            places[row, : len(medoids)] = start + medoids
            log_counts[row, : len(medoids)] = np.log(counts)
        return cls(places, log_counts)

    def save(self, path: Path) -> None:
        np.savez(path, **asdict(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        with loading(path), np.load(path) as stored:
            return cls(**stored)


def _medoids(distances: NDArray[np.floating]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The most central member of each cluster, in order, and how many members each has."""
    # Starting from the furthest steps leaves a cluster to each of the few that are like no other.
    chosen = [distances.sum(axis=1).argmin()]
    nearest = distances[chosen[0]]
    while len(chosen) < min(STAND_INS, len(distances)):
        chosen.append(nearest.argmax())
        nearest = np.minimum(nearest, distances[chosen[-1]])
    for _ in range(_ROUNDS):
        owners = distances[chosen].argmin(axis=0)
        clusters = [np.flatnonzero(owners == owner) for owner in np.unique(owners)]
        chosen = [one[distances[np.ix_(one, one)].sum(axis=1).argmin()] for one in clusters]
    order = np.argsort(chosen)
    return np.array(chosen)[order], np.array([len(one) for one in clusters])[order]
