"""A lattice seen as its best path, and detours that each leave that path once and come back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asr.lattice import Hypothesis, Lattice, Weights
from asr.lattice.paths import best_ways


@dataclass(frozen=True, slots=True)
class Detour:
    start: int  # it takes the place of the best path's arcs[start:stop]
    stop: int
    arcs: NDArray[np.intp]
    loss: float


def detours(best: Hypothesis, weights: Weights, beam: float) -> Iterator[Detour]:
    """The best one through each arc that loses less than `beam`, from the least loss up."""
    lattice = best.lattice
    losses, inward, outward = best_ways(lattice, weights)
    source, target = lattice.arcs["source"], lattice.arcs["target"]
    places = {node: place for place, node in enumerate([0, *target[best.arcs].tolist()])}
    taken = set(best.arcs.tolist())
    for arc in losses.argsort(kind="stable")[: np.count_nonzero(losses < beam)].tolist():
        if arc in taken:
            continue
        arcs = [arc]
        while source[arcs[0]] not in places:
            arcs.insert(0, int(inward[source[arcs[0]]]))
        while target[arcs[-1]] not in places:
            arcs.append(int(outward[target[arcs[-1]]]))
        taken.update(arcs)
        yield Detour(places[source[arcs[0]]], places[target[arcs[-1]]], np.array(arcs), losses[arc])


def rescored(
    best: Hypothesis, score: str, gains: Sequence[tuple[Detour, float]], otherwise: float
) -> Lattice:
    """The lattice in which these detours gain this much in `score`, and all others `otherwise`.

    Detours share arcs, so each of the given ones is added again with arcs of its own.
    """
    lattice, arcs = best.lattice, best.lattice.arcs.copy()
    arcs[score] = otherwise * np.isin(arcs["source"], arcs["source"][best.arcs])
    arcs[score][best.arcs] = 0
    # Spreading the nodes' numbers makes room after each for the new ones that it leads to.
    room, used = 1 + sum(len(detour.arcs) for detour, _ in gains), 0
    arcs["source"] *= room
    arcs["target"] *= room
    parts = [arcs]
    for detour, gain in gains:
        own = arcs.take(detour.arcs)
        own[score] = 0
        own[score][0] = gain
        own["source"][1:] = own["target"][:-1] = own["source"][0] + used + np.arange(1, len(own))
        used += len(own)
        parts.append(own)
    arcs = np.concatenate(parts)
    nodes = np.unique([arcs["source"], arcs["target"]])
    for end in "source", "target":
        arcs[end] = nodes.searchsorted(arcs[end])
    order = arcs["source"].argsort(kind="stable")
    return Lattice(arcs.take(order), lattice.syllables, lattice.words)
