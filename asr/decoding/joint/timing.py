"""Finding where words were spoken, and in which of their readings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.alignment.viterbi import CtcGraph, best_arcs
from asr.decoding.joint.vocabulary import Saying

WORST_UNIT = 20.0  # no unit scores further than this below its step's best
# The same in a foreign word, which our units can only imitate. Two cost what a syllable earns.
FOREIGN_UNIT = 5.0


class Timed(NamedTuple):
    saying: Saying
    spikes: tuple[tuple[int, int], ...]  # the first and last step of each syllable
    acoustic: float  # from its first step up to the next word's


class Timer:
    """For one stretch. `lexicon` is the weight of a reading's own score."""

    def __init__(self, log_probs: NDArray[np.float32], lexicon: float) -> None:
        self._units, self._lexicon = log_probs.shape[1], lexicon
        # The second half of the columns is for foreign words, whose units may match any spike.
        strict = np.maximum(log_probs, log_probs.max(axis=1, keepdims=True) - WORST_UNIT)
        loose = np.maximum(strict, strict[:, 1:].max(axis=1, keepdims=True) - FOREIGN_UNIT)
        self._scores = np.hstack([strict, loose])
        self.silence = float(strict[:, 0].sum())  # the score of no words at all

    def __call__(self, words: Sequence[Sequence[Saying]]) -> list[Timed] | None:
        """Each word is given as all its sayings. None if there are more units than steps."""
        steps = np.arange(len(self._scores))
        if sum(min(sum(map(len, one.units)) for one in sayings) for sayings in words) > len(steps):
            return None
        if not words:
            return []
        graph, owners = self._graph(words)
        path = best_arcs(self._scores, graph)
        scores = self._scores[steps, np.where(path >= 0, graph.emits[path], 0)]

        chosen: dict[int, Saying] = {}
        spikes: list[dict[int, tuple[int, int]]] = [{} for _ in words]
        for step in np.flatnonzero(path >= 0).tolist():
            place, saying, syllable = owners[path[step]]
            first, _ = spikes[place].get(syllable, (step, step))
            chosen[place], spikes[place][syllable] = saying, (first, step)
        starts = [0, *(word[0][0] for word in spikes[1:])]
        acoustic = np.add.reduceat(scores, starts, dtype=np.float64).tolist()
        return [Timed(chosen[n], tuple(spikes[n].values()), acoustic[n]) for n in range(len(words))]

    def _graph(
        self, words: Sequence[Sequence[Saying]]
    ) -> tuple[CtcGraph, list[tuple[int, Saying, int]]]:
        """Node n lies before word n, and each saying is a chain of arcs from there to n + 1.

        Also gives each arc's word, saying and syllable.
        """
        arcs: list[tuple[int, int, int]] = []
        tolls, owners = [], []
        nodes = len(words) + 1
        for place, sayings in enumerate(words):
            for saying in sayings:
                shift = self._units if saying.word.text.isascii() else 0
                units = [unit + shift for syllable in saying.units for unit in syllable]
                inner = range(nodes, nodes + len(units) - 1)
                nodes += len(inner)
                arcs += zip([place, *inner], [*inner, place + 1], units, strict=True)
                tolls += [-self._lexicon * saying.lexicon] + [0.0] * len(inner)
                owners += [(place, saying, n) for n, own in enumerate(saying.units) for _ in own]
        source, target, emits = np.array(arcs, np.int32).T.copy()
        blanks, last = np.zeros(nodes, np.int32), np.array([len(words)], np.int32)
        return CtcGraph(source, target, emits, np.array(tolls), blanks, last), owners
