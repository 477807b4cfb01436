"""Rescorers, which give each arc of a lattice a tone score."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from asr.lattice import Lattice
from asr.lattice.expansion import expand
from asr.spoken import Listener, Stretch
from lexicons.support.plugins import Registry
from tone.classifier import CONTEXTUAL, PLAIN, PRIOR
from tone.features import Context

_LIMIT = 6.0  # nats that one syllable may gain or lose; pitch trackers fail now and then


class Rescorer(Protocol):
    def __call__(self, lattice: Lattice, stretch: Stretch) -> Lattice:
        """The same paths, with `arcs["tone"]` filled in."""


class MaxEntRescorer:
    """log(posterior / prior) of each syllable's tone, given the tones around it on its path.

    The prior is given the same context, so what the language model knows isn't counted twice.
    """

    head = CONTEXTUAL

    def __init__(self, listener: Listener) -> None:
        self._listener = listener

    def __call__(self, lattice: Lattice, stretch: Stretch) -> Lattice:
        if self.head not in self._listener.heads or not lattice.arcs["length"].any():
            return lattice
        expansion = expand(lattice)
        previous, current, following = expansion.previous, expansion.current, expansion.following
        spikes = np.column_stack(
            [side[end] for side in (previous, current, following) for end in ("first", "last")]
        ).reshape(-1, 3, 2)
        context = Context(
            previous["contour"],
            following["contour"],
            expansion.position,
            expansion.length,
            current["role"],
        )
        evidence = self._listener.evidence(stretch, spikes, context)
        classify = self._listener.classify
        ratios = classify(evidence, self.head) - classify(evidence, PRIOR)
        scores = ratios[np.arange(len(current)), current["contour"]]
        return expansion.scored(np.clip(scores, -_LIMIT, _LIMIT))


class PlainRescorer(MaxEntRescorer):
    """The same with the 35 features alone."""

    head = PLAIN


RESCORERS: Registry[Callable[[Listener], Rescorer]] = Registry(
    "rescorer", {"maxent": "asr.rescoring:MaxEntRescorer", "plain": "asr.rescoring:PlainRescorer"}
)
