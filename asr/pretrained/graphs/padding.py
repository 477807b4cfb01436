"""Whisper's 30-second window, without the cost of encoding all its silence.

Whisper learned on clips padded to 30 seconds, and it works in the padding: without that its decoder
misspells, loops and fails to stop. But most steps of the padding are much like many others. So a
window of silence is encoded once, and its steps are clustered. After a clip comes one step from
each cluster, and attention counts that step once for each of its cluster's members.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from asr.pretrained.config import WINDOW_FRAMES
from asr.pretrained.graphs.builder import Builder, Value

STAND_INS = 128  # steps of padding that are encoded
POSITIONS, LOG_COUNTS = "padding.positions", "padding.log_counts"  # tables of (lengths, stand-ins)

_WINDOW = WINDOW_FRAMES // 2  # steps
_STRIDE = 25  # the tables have a row for each clip length that is a multiple of this many steps
_ROUNDS = 4  # of k-medoids
_NEVER = -1e4  # the log of no members

Tables = dict[Value, NDArray[Any]]


def size(graph: Builder) -> Value:
    """How many steps of padding follow a clip."""
    return graph.op("Shape", LOG_COUNTS, start=1)


def positions(graph: Builder, steps: Value) -> Value:
    """Of each step of a clip that is `steps` long, and of its padding."""
    own = graph.op("Range", np.array(0), graph.op("Squeeze", steps), np.array(1))
    return graph.op("Concat", own, _row(graph, POSITIONS, steps), axis=0)


def bias(graph: Builder, steps: Value) -> Value:
    """What to add to the attention scores of those steps."""
    margins = graph.op("Concat", steps, [0], axis=0)
    return graph.op("Pad", _row(graph, LOG_COUNTS, steps), margins)


def _row(graph: Builder, table: Value, steps: Value) -> Value:
    row = graph.op("Div", graph.op("Add", steps, [_STRIDE - 1]), [_STRIDE])
    return graph.op("Gather", table, graph.op("Squeeze", row))


def whole_window() -> Tables:
    """Tables that pad a clip of one step with all the rest."""
    every = np.tile(np.arange(1, _WINDOW), (2, 1))
    return {POSITIONS: every, LOG_COUNTS: np.zeros(every.shape, np.float32)}


def stand_ins(silence: NDArray[np.float32]) -> Tables:
    """The tables, from the (steps, width) states of a whole window of silence."""
    states = (silence - silence.mean(axis=1, keepdims=True)) / silence.std(axis=1, keepdims=True)
    distances = 2 * (states.shape[1] - states @ states.T)
    starts = range(0, _WINDOW + 1, _STRIDE)
    places = np.zeros((len(starts), STAND_INS), np.int64)
    log_counts = np.full(places.shape, _NEVER, np.float32)
    for row, start in enumerate(starts[:-1]):
        medoids, counts = _medoids(distances[start:, start:])
        places[row, : len(medoids)] = start + medoids
        log_counts[row, : len(medoids)] = np.log(counts)
    return {POSITIONS: places, LOG_COUNTS: log_counts}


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
