"""The best CTC path through a graph whose arcs each emit one class."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

_WAITED = -1  # a node was reached by a blank. From 0 up: by that arc. From -2 down: by a jump


class CtcGraph(NamedTuple):
    """Paths start at node 0. They may wait at a node, and stay on an arc, for any time."""

    source: NDArray[np.int32]  # (arcs,)
    target: NDArray[np.int32]
    emits: NDArray[np.int32]  # a column of the scores
    waits: NDArray[np.int32]  # (nodes,), the column that scores a blank here
    stops: NDArray[np.int32]  # rising nodes where a path may end, and jump from one to a later one


def best_arcs(
    scores: NDArray[np.float32],
    graph: CtcGraph,
    *,
    jump: tuple[float, float] = (np.inf, 0.0),
    finish: bool = False,
) -> NDArray[np.int32]:
    """The arc that each step is on, or -1 at a blank.

    A jump takes no time. It costs `jump[0]`, and `jump[1]` for each stop passed. With `finish`
    the path ends at the last stop.
    """
    opening, passing = map(float, jump)
    return _best_arcs(np.ascontiguousarray(scores, np.float32), graph, opening, passing, finish)


@njit(cache=True, nogil=True)
def _best_arcs(
    scores: NDArray[np.float32], graph: CtcGraph, opening: float, passing: float, finish: bool
) -> NDArray[np.int32]:
    source, target, emits, waits, stops = graph
    steps, arcs, nodes = len(scores), len(source), len(waits)
    stayed = np.empty((steps + 1, arcs), np.bool_)
    came = np.empty((steps + 1, nodes), np.int32)  # row n is after n steps
    on_arc, ready, before = np.empty(arcs), np.empty(nodes), np.empty(nodes)
    for arc in range(arcs):
        on_arc[arc] = -np.inf
    for node in range(nodes):
        ready[node], came[0, node] = -np.inf if node else 0.0, _WAITED
    _jump(ready, came[0], stops, opening, passing)
    for step in range(1, steps + 1):
        before, ready, row = ready, before, scores[step - 1]
        for node in range(nodes):
            ready[node], came[step, node] = before[node] + row[waits[node]], _WAITED
        for arc in range(arcs):
            stayed[step, arc] = on_arc[arc] >= before[source[arc]]
            on_arc[arc] = max(on_arc[arc], before[source[arc]]) + row[emits[arc]]
            if on_arc[arc] > ready[target[arc]]:
                ready[target[arc]], came[step, target[arc]] = on_arc[arc], arc
        _jump(ready, came[step], stops, opening, passing)

    node = stops[-1]
    for stop in stops:
        if not finish and ready[stop] > ready[node]:
            node = stop
    path = np.empty(steps, np.int32)
    arc = _WAITED
    for step in range(steps, 0, -1):
        if arc == _WAITED:
            arc = came[step, node]
            if arc < _WAITED:
                node = _WAITED - 1 - arc
                arc = came[step, node]
        path[step - 1] = arc
        if arc != _WAITED and not stayed[step, arc]:
            node, arc = source[arc], _WAITED
    return path


@njit(cache=True, nogil=True, inline="always")
def _jump(
    ready: NDArray[np.float64],
    came: NDArray[np.int32],
    stops: NDArray[np.int32],
    opening: float,
    passing: float,
) -> None:
    origin, flying = 0, -np.inf
    for stop in stops:
        flying -= passing
        if flying > ready[stop]:
            ready[stop], came[stop] = flying, _WAITED - 1 - origin
        elif ready[stop] - opening > flying:
            origin, flying = stop, ready[stop] - opening
