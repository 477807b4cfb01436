"""Searches: from unit log-probabilities to word lattices."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from asr.lattice import Lattice, Weights
from lexicons.support.plugins import Registry

if TYPE_CHECKING:
    from asr.search.graph import Graph


class Search(Protocol):
    """Threads may share one search."""

    def __call__(self, batch: Sequence[NDArray[np.float32]], weights: Weights) -> list[Lattice]:
        """A lattice for each array of log-probabilities, shaped (steps, units)."""


SEARCHES: Registry[Callable[["Graph"], Search]] = Registry(
    "search", {"native": "asr.search.native:NativeSearch", "k2": "asr.search.k2:K2Search"}
)
