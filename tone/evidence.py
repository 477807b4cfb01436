"""The groups of features that a tone classifier may use, for the syllables of one stretch."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tone.features import Context, context_columns, measure, pool
from tone.maxent import MaxEnt, log_softmax

MEASURED, CONTEXT, VOTES = "measures", "context", "votes"
RIME_VOTES = "rime votes"
_VOTE_FLOOR, _RIME_VOTE_FLOOR = 1e-3, 1e-5


@dataclass(frozen=True)
class Evidence:
    """Each group is worked out only when a classifier asks for it.

    The groups are `measures`, `context`, `votes`, `rime votes`, and the mean of each stream over
    the syllable.
    """

    spans: NDArray[np.int64]  # (syllables, 3, 2), from `find_spans`
    pitch: NDArray[np.float32]  # the pitch stream
    energy: NDArray[np.float32]  # (frames,)
    streams: Mapping[str, NDArray[np.float32]]  # each (steps, width)
    step_frames: int
    contours: int
    roles: int = 0
    context: Context | None = None
    rime_votes: NDArray[np.float32] | None = None  # (syllables, contours), if the rimes are known

    def features(self, group: str) -> NDArray[np.float32]:
        """(syllables, the group's size)."""
        if group == MEASURED:
            return self._measures
        if group == CONTEXT:
            size = 4 + 2 * (self.contours + 1) + self.roles + 1
            return np.eye(size, dtype=np.float32)[self._columns].sum(axis=1)
        if group == RIME_VOTES:
            if self.rime_votes is None:
                raise ValueError("a lattice's syllables have no rime votes")
            return _log_shares(self.rime_votes, _RIME_VOTE_FLOOR)
        means = pool(self.streams[group], self._steps)
        return _log_shares(means, _VOTE_FLOOR) if group == VOTES else means

    def log_probs(self, model: MaxEnt) -> NDArray[np.floating]:
        """(syllables, contours). Wide streams are projected first, as a lattice has many spans."""
        logits = np.tile(model.bias, (len(self.spans), 1))
        projected = []
        for group, weights in model.weights.items():
            if group == CONTEXT:
                for column in self._columns.T:
                    logits += weights.take(column, axis=0)
            elif group in (MEASURED, VOTES, RIME_VOTES):
                logits += self.features(group) @ weights
            else:
                projected.append(self.streams[group] @ weights)
        if projected:
            logits += pool(np.sum(projected, axis=0), self._steps)
        return log_softmax(logits)

    @cached_property
    def _measures(self) -> NDArray[np.float32]:
        return measure(self.spans, self.pitch, self.energy)

    @cached_property
    def _columns(self) -> NDArray[np.intp]:
        if self.context is None:
            raise ValueError("a label-free classifier can't use context")
        return context_columns(self.context, self.spans, self.contours)

    @property
    def _steps(self) -> NDArray[np.floating]:
        return self.spans[:, 1] / self.step_frames


def _log_shares(votes: NDArray[np.float32], floor: float) -> NDArray[np.float32]:
    shares = votes / np.maximum(votes.sum(axis=1, keepdims=True), 1e-12)
    return np.log(np.maximum(shares, 0) + np.float32(floor))
