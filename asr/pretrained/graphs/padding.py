"""Whisper's 30-second window, without the cost of encoding its silence.

Whisper learned on clips padded to 30 seconds. It parks much of its attention on the padding, and
without that its decoder errs, loops and fails to stop. But the padding's keys and values hardly
depend on the clip. So they are computed once, from silence, and stored in the graph. Each head's
1,500 keys are merged into a few clusters, and a cluster counts once for each of its members that
lies after the end of the clip.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.pretrained.config import WINDOW_FRAMES
from asr.pretrained.graphs.builder import Builder, Value
from asr.pretrained.graphs.transformer import Attention, Memory
from asr.runtime.parallel import available_cores
from asr.runtime.sessions import open_session

CLUSTERS = 64
_STRIDE = 10  # members are counted from every tenth step
_ROUNDS = 3  # of k-means
_NEVER = np.float32(-1e4)  # the log of no members

Floats = NDArray[np.float32]


class _Layer(NamedTuple):
    attention: Attention
    keys: Value  # the clip's own
    values: Value
    late: list[Value]  # the padding's keys, values and counts, which `save` fills in


class Padding:
    """Pass each layer's keys and values through `extend`, then `save` the graph."""

    def __init__(self, graph: Builder, states: Value) -> None:
        self._graph = graph
        self._layers: list[_Layer] = []
        steps = graph.op("Shape", states, start=0, end=1)
        self._row = graph.op("Div", graph.op("Add", steps, [_STRIDE - 1]), [_STRIDE])
        self._margins = graph.op("Concat", [0, 0], steps, [0, 0, 0], axis=0)

    def extend(self, attention: Attention, keys: Value, values: Value) -> Memory:
        op = self._graph.op
        late = [f"padding{len(self._layers)}.{part}" for part in ("keys", "values", "counts")]
        self._layers.append(_Layer(attention, keys, values, late))
        return (
            op("Concat", keys, late[0], axis=1),
            op("Concat", values, late[1], axis=1),
            op("Pad", op("Gather", late[2], self._row, axis=1), self._margins),
        )

    def save(self, outputs: dict[str, Value], silence: dict[str, Floats]) -> dict[str, Floats]:
        """Run the graph on a window of silence, and save it with what that gave as its padding.

        Returns that run's outputs.
        """
        late: dict[Value, Floats] = {}
        watched = dict(outputs)
        for attention, keys, values, names in self._layers:
            # For this run, the padding is one cluster with no members.
            nothing = np.zeros((attention.heads, 1, attention.size), np.float32)
            counts = np.full((attention.heads, WINDOW_FRAMES // _STRIDE, 1), _NEVER)
            late.update(zip(names, (nothing, nothing, counts), strict=True))
            watched |= {f"{keys}.seen": keys, f"{values}.seen": values}
        self._graph.save(watched, late)
        arrays = open_session(self._graph.path, available_cores()).run(list(watched), silence)
        found = dict(zip(watched, arrays, strict=True))
        for _, keys, values, names in self._layers:
            clusters = _clustered(found[f"{keys}.seen"], found[f"{values}.seen"])
            late.update(zip(names, clusters, strict=True))
        self._graph.save(outputs, late)
        return {name: found[name] for name in outputs}


def _clustered(keys: Floats, values: Floats) -> tuple[Floats, Floats, Floats]:
    """Each head's mean keys and values, and the log of each cluster's members from each row on."""
    heads, squares = np.arange(len(keys)), np.square(keys).sum(axis=2, keepdims=True)

    def distances(centres: Floats) -> Floats:
        lengths = np.square(centres).sum(axis=2)[:, None]
        return np.asarray(squares - 2 * keys @ centres.swapaxes(1, 2) + lengths)

    # Starting from the furthest keys leaves a cluster to each of the few that draw most attention.
    chosen, nearest = [], distances(keys.mean(axis=1, keepdims=True))
    for _ in range(CLUSTERS):
        chosen.append(keys[heads, nearest[..., 0].argmax(axis=1)][:, None])
        nearest = np.minimum(nearest, distances(chosen[-1]))
    centres = np.concatenate(chosen, axis=1)
    for _ in range(_ROUNDS):
        members = np.eye(CLUSTERS, dtype=np.float32)[distances(centres).argmin(axis=2)]
        shares = (members / members.sum(axis=1, keepdims=True).clip(1)).swapaxes(1, 2)
        centres = shares @ keys
    later = np.pad(members, ((0, 0), (0, 1), (0, 0)))[:, ::-1].cumsum(axis=1)[:, ::-1]
    counts = later[:, ::_STRIDE]
    return centres, shares @ values, np.where(counts, np.log(counts.clip(1)), _NEVER)
