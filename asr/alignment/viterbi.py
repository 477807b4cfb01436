"""The best CTC path through a graph whose arcs each emit one class."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tone.kernels import kernel, kernel_with

_WAITED = -1  # a node was reached by a blank. From 0 up: by that arc. From -2 down: by a jump


class CtcGraph(NamedTuple):
    """Paths go from node 0 to the last stop. They may stay at a node or on an arc for any time."""

    source: NDArray[np.int32]  # (arcs,)
    target: NDArray[np.int32]
    emits: NDArray[np.int32]  # a column of the scores
    tolls: NDArray[np.float64]  # the cost of entering the arc
    waits: NDArray[np.int32]  # (nodes,), the column that scores a blank here
    stops: NDArray[np.int32]  # rising nodes, which jumps join


class Jumps(NamedTuple):
    """Ways to go from one stop to a later one, in no time."""

    ends: NDArray[np.float64]  # (kinds, stops), the cost of leaving from a stop or landing on it
    passing: NDArray[np.float64]  # (kinds,), the cost for each stop that it goes forward


_NO_JUMPS = Jumps(np.zeros((0, 0)), np.zeros(0))


def best_arcs(
    scores: NDArray[np.float32], graph: CtcGraph, jumps: Jumps = _NO_JUMPS
) -> NDArray[np.int32]:
    """The arc that each step is on, or -1 at a blank."""
    return _best_arcs(np.ascontiguousarray(scores, np.float32), graph, jumps)


@kernel
def _best_arcs(scores: NDArray[np.float32], graph: CtcGraph, jumps: Jumps) -> NDArray[np.int32]:
    source, target, emits, tolls, waits, stops = graph
    steps, arcs, nodes = len(scores), len(source), len(waits)
    stayed = np.empty((steps + 1, arcs), np.bool_)
    came = np.empty((steps + 1, nodes), np.int32)  # row n is after n steps
    on_arc, ready, before = np.empty(arcs), np.empty(nodes), np.empty(nodes)
    for arc in range(arcs):
        on_arc[arc] = -np.inf
    for node in range(nodes):
        ready[node], came[0, node] = -np.inf if node else 0.0, _WAITED
    _jump(ready, came[0], stops, jumps)
    for step in range(1, steps + 1):
        before, ready, row = ready, before, scores[step - 1]
        for node in range(nodes):
            ready[node], came[step, node] = before[node] + row[waits[node]], _WAITED
        for arc in range(arcs):
            entering = before[source[arc]] - tolls[arc]
            stayed[step, arc] = on_arc[arc] >= entering
            on_arc[arc] = max(on_arc[arc], entering) + row[emits[arc]]
            if on_arc[arc] > ready[target[arc]]:
                ready[target[arc]], came[step, target[arc]] = on_arc[arc], arc
        _jump(ready, came[step], stops, jumps)

    node = stops[-1]
    path = np.empty(steps, np.int32)
    arc = _WAITED
    for step in range(steps, 0, -1):
        if arc == _WAITED:
            arc = came[step, node]
            while arc < _WAITED:
                node = _WAITED - 1 - arc
                arc = came[step, node]
        path[step - 1] = arc
        if arc != _WAITED and not stayed[step, arc]:
            node, arc = source[arc], _WAITED
    return path


@kernel_with(inline="always")
def _jump(
    ready: NDArray[np.float64],
    came: NDArray[np.int32],
    stops: NDArray[np.int32],
    jumps: Jumps,
) -> None:
    for kind in range(len(jumps.passing)):
        origin, flying = 0, -np.inf
        for number, stop in enumerate(stops):
            flying -= jumps.passing[kind]
            toll = jumps.ends[kind, number]
            if flying - toll > ready[stop]:
                ready[stop], came[stop] = flying - toll, _WAITED - 1 - origin
            elif ready[stop] - toll > flying:
                origin, flying = stop, ready[stop] - toll
