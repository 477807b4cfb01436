"""Why a word was or was not recognised."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from asr.frames import FRAME_SECONDS, STEP_FRAMES
from asr.lattice import Hypothesis, Lattice, Weights
from asr.lattice.paths import best_path, best_path_through
from asr.search.graph import Graph
from asr.search.native import NativeSearch
from asr.search.native.beams import Beams

_WIDE = Beams().scaled(1.5)
_PUSHES = (10.0, 20.0, 35.0, 50.0)  # a greater push could put the word in several places


class Outcome(IntEnum):
    UNHEARD = 0  # no stretch sounds enough like it to be scored
    PRUNED = 1  # it missed the lattice, and its scores come from a wider search
    LOST = 2  # it reached the lattice
    RECOGNISED = 3


@dataclass(frozen=True, slots=True)
class Explanation:
    outcome: Outcome
    seconds: float = 0.0  # where the word fits best
    chosen: str = ""  # the transcript of that stretch
    rival: str = ""  # the best one that has the word
    # The rival's scores, less the chosen's.
    gains: Mapping[str, float] = field(default_factory=dict)

    @property
    def loss(self) -> float:
        return -sum(self.gains.values())


def explain(
    text: str,
    graph: Graph,
    weights: Weights,
    log_probs: NDArray[np.float32],
    rescore: Callable[[Lattice], Lattice],
    start: float = 0.0,
) -> Explanation:
    """What became of the word `text` in one stretch of speech."""
    join, numbers = graph.language.join, graph.numbers(text)
    lattice = rescore(NativeSearch(graph)([log_probs], weights)[0])
    best = best_path(lattice, weights)
    chosen = join(best.texts)
    if (place := _place(text, best, join)) is not None:
        return Explanation(Outcome.RECOGNISED, start + _seconds(best, place), chosen, chosen)
    outcome, arcs = Outcome.LOST, np.flatnonzero(np.isin(lattice.arcs["word"], numbers))
    pushing = replace(weights, boost=max(weights.boost, 1e-3))
    for push in _PUSHES if numbers else ():
        if len(arcs):
            break
        boost, outcome = push / pushing.boost, Outcome.PRUNED
        search = NativeSearch(graph.with_copies(numbers, boost), _WIDE)
        lattice = rescore(search([log_probs], pushing)[0])
        arcs = np.flatnonzero(lattice.arcs["word"] >= len(graph.forest))
        lattice.arcs["boost"][arcs] -= boost
    if not len(arcs):
        return Explanation(Outcome.UNHEARD)
    rival = best_path_through(lattice, weights, arcs)
    ours, theirs = rival.parts(weights), best.parts(weights)
    gains = {name: ours[name] - theirs[name] for name in ours}
    seconds = start + _seconds(rival, rival.texts.index(text))
    return Explanation(outcome, seconds, chosen, join(rival.texts), gains)


def closest(explanations: Iterable[Explanation]) -> Explanation:
    """Of the stretches of one recording, the one where the word came nearest to winning."""
    nowhere = Explanation(Outcome.UNHEARD)
    return max(explanations, key=lambda found: (found.outcome, -found.loss), default=nowhere)


def _place(text: str, path: Hypothesis, join: Callable[[list[str]], str]) -> int | None:
    """The word of the path in which `text` starts, even if other words spell it."""
    texts = path.texts
    return max((at for at in range(len(texts)) if text in join(texts[at:])), default=None)


def _seconds(path: Hypothesis, place: int) -> float:
    step = path.lattice.syllables["first"][path.lattice.arcs["offset"][path.arcs[place]]]
    return float(step * STEP_FRAMES * FRAME_SECONDS)
