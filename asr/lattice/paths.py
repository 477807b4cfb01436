"""Ranking the paths of a lattice: the best, the n best, and how sure each word is."""

import heapq
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asr.lattice import NO_WORD, Hypothesis, Lattice, Weights
from tone.kernels import kernel

Nodes = NDArray[np.int32]
Scores = NDArray[np.float64]


def best_path(lattice: Lattice, weights: Weights) -> Hypothesis:
    return _best(lattice, lattice.scores(weights))


def best_path_through(lattice: Lattice, weights: Weights, arcs: NDArray[np.intp]) -> Hypothesis:
    """The best path that takes at least one of these arcs."""
    scores, losses = lattice.scores(weights), best_ways(lattice, weights)[0]
    arc = arcs[losses[arcs].argmin()]
    bribe = losses[arc] + 1
    scores[arc] += bribe
    path = _best(lattice, scores)
    return Hypothesis(lattice, path.arcs, float(path.score - bribe))


def best_ways(
    lattice: Lattice, weights: Weights
) -> tuple[Scores, NDArray[np.intp], NDArray[np.intp]]:
    """What taking each arc loses, and each node's best arc in and best arc out, or -1."""
    source, target, scores = lattice.arcs["source"], lattice.arcs["target"], lattice.scores(weights)
    before, inward = _sweep(source, target, scores, 0)
    after, outward = _sweep_back(source, target, scores)
    return after[0] - (before[source] + scores + after[target]), inward, outward


def _best(lattice: Lattice, scores: Scores) -> Hypothesis:
    target = lattice.arcs["target"]
    onward, choices = _sweep_back(lattice.arcs["source"], target, scores)
    path, node = [], 0
    while choices[node] >= 0:
        path.append(choices[node])
        node = target[path[-1]]
    return Hypothesis(lattice, np.array(path, np.intp), float(onward[0]))


def nbest(
    lattice: Lattice, weights: Weights, count: int, join: Callable[[Sequence[str]], str] = "".join
) -> list[Hypothesis]:
    """The best path of each of the `count` best texts. `join` writes words as a text.

    It is an A* search with exact estimates, in which paths that reach a node with the same text
    are merged, so other timings, tone patterns and word breaks never fill the list.
    """
    source, target, scores = lattice.arcs["source"], lattice.arcs["target"], lattice.scores(weights)
    onward = _sweep_back(source, target, scores)[0]
    losses = onward[source] - scores - onward[target]  # 0 on each node's best way on
    order = np.lexsort((losses, source))
    firsts = np.searchsorted(source, np.arange(lattice.nodes + 1)).tolist()
    loss, targets, words = (a[order].tolist() for a in (losses, target, lattice.arcs["word"]))

    found: list[Hypothesis] = []
    seen: set[tuple[int, str]] = set()
    # An item is an arc to try, after a path and its words. Ties go to the longer path.
    queue: list[tuple[float, int, tuple[int, ...], tuple[str, ...]]] = [(0.0, 0, (), ())]
    while queue and len(found) < count:
        lost, rank, path, texts = heapq.heappop(queue)
        arc = -rank
        if arc + 1 < firsts[source[arc] + 1]:
            heapq.heappush(queue, (lost - loss[arc] + loss[arc + 1], -arc - 1, path, texts))
        path = (*path, arc)
        if words[arc] != NO_WORD:
            texts = (*texts, lattice.words.text(words[arc]))
        key = targets[arc], join(texts)
        if key in seen:
            continue
        seen.add(key)
        if words[arc] == NO_WORD:
            found.append(Hypothesis(lattice, order[list(path)], float(onward[0] - lost)))
        else:
            heapq.heappush(queue, (lost, -firsts[targets[arc]], path, texts))
    return found


def posteriors(lattice: Lattice, weights: Weights) -> Scores:
    """The probability that the path takes each arc."""
    scores = weights.sharpness * lattice.scores(weights)
    return np.exp(-_losses(lattice.arcs["source"], lattice.arcs["target"], scores, summed=True))


def confidences(hypothesis: Hypothesis, weights: Weights) -> list[float]:
    """For each word, the probability of its least certain syllable.

    A syllable's probability is summed over every arc that writes the same thing at that time,
    wherever that arc's word starts and ends.
    """
    lattice, own = hypothesis.lattice, hypothesis.syllables
    if not len(own):
        return []
    every = lattice.syllables_of(np.arange(len(lattice.arcs)))
    mass = posteriors(lattice, weights).repeat(lattice.arcs["length"])
    # Each rival syllable votes for the one of ours that is nearest in time.
    centres = (own["first"] + own["last"]) / 2
    nearest = np.searchsorted(centres[1:] + centres[:-1], every["first"] + every["last"])
    support = np.bincount(nearest, mass * (every["text"] == own["text"][nearest]), len(own))
    lengths = lattice.arcs["length"][hypothesis.arcs[:-1]]
    return list(np.minimum.reduceat(support, lengths.cumsum() - lengths).clip(0, 1).tolist())


def renumbered(arcs: NDArray[np.void]) -> NDArray[np.void]:
    """Close the gaps between the arcs' node numbers, in place."""
    used = np.zeros(arcs["target"].max() + 1, np.int32)
    used[arcs["target"]] = 1
    numbers = used.cumsum()
    arcs["source"], arcs["target"] = numbers[arcs["source"]], numbers[arcs["target"]]
    return arcs


def within_beam(
    source: Nodes, target: Nodes, scores: NDArray[np.floating], beam: float, most: int | None = None
) -> NDArray[np.intp]:
    """The arcs on paths within `beam` of the best, or within less if that keeps over `most`."""
    losses = _losses(source, target, scores.astype(np.float64), summed=False)
    if most is not None and np.count_nonzero(losses < beam) > most:
        beam = np.partition(losses, most)[most]
    return np.flatnonzero(losses <= beam + 1e-7)


def _losses(source: Nodes, target: Nodes, scores: Scores, summed: bool) -> Scores:
    """How far the paths through each arc are below all paths: by the best of them, or summed."""
    before = _sweep(source, target, scores, 0, summed)[0]
    after = _sweep_back(source, target, scores, summed)[0]
    return after[0] - (before[source] + scores + after[target])


def _sweep_back(
    source: Nodes, target: Nodes, scores: Scores, summed: bool = False
) -> tuple[Scores, NDArray[np.intp]]:
    """Each node's score to the end, and its best arc out."""
    totals, choices = _sweep(target[::-1], source[::-1], scores[::-1], target[-1], summed)
    return totals, np.where(choices < 0, -1, len(scores) - 1 - choices)


def _sweep(
    source: Nodes, target: Nodes, scores: Scores, start: Any, summed: bool = False
) -> tuple[Scores, NDArray[np.intp]]:
    """Each node's score from `start`, and its best arc in. No arc may precede one into it."""
    size = max(source[0], target[-1]) + 1
    totals, choices = np.full(size, -np.inf), np.full(size, -1, np.intp)
    totals[start] = 0
    # Copies are contiguous, so the kernel is compiled for one layout.
    _relax(source.copy(), target.copy(), scores.copy(), summed, totals, choices)
    return totals, choices


@kernel
def _relax(
    source: Nodes,
    target: Nodes,
    scores: Scores,
    summed: bool,
    totals: Scores,
    choices: NDArray[np.intp],
) -> None:
    for arc in range(len(scores)):
        node = target[arc]
        new, old = totals[source[arc]] + scores[arc], totals[node]
        if new > old:
            totals[node], choices[node] = new, arc
        if summed and new > -np.inf:
            totals[node] += np.log1p(np.exp(-abs(new - old)))
