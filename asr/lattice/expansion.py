"""Splitting a lattice until each syllable has one neighbour on each side, as tone models need.

Say that 你 (ni3) and 泥 (ni2) both arrive at a node, and 好 (hao3) and 号 (hao4) both leave it.
The tone score of 好 depends on which came before, so one arc can't hold it. The node becomes a
grid of four, with one cell for each pair of sounds:

                      hao3 leaves    hao4 leaves
    ni3 arrives          你 好          你 号
    ni2 arrives          泥 好          泥 号

你 is copied to each cell of its row, and 好 from each cell of its column. The four paths are as
they were, and now every arc knows the sound before it and the sound after it. 拟 (ni3) at the same
steps would share the first row, since it sounds the same.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asr.lattice import SYLLABLE, Lattice, ranges

_NOBODY = np.array([(-1, -1, 0, -1, -1)], SYLLABLE)


@dataclass(frozen=True, slots=True)
class Expansion:
    """The same paths, and their distinct syllable contexts.

    Contexts differ by steps, contours and place in the word, but not by text, so homophones are
    scored once. A missing neighbour's fields are -1. A neighbour's role is not told apart.
    """

    lattice: Lattice
    previous: NDArray[np.void]  # (contexts,) of SYLLABLE
    current: NDArray[np.void]
    following: NDArray[np.void]
    position: NDArray[np.intp]  # (contexts,) in the word, from 0
    length: NDArray[np.int32]  # (contexts,) of the word
    contexts: NDArray[np.intp]  # of every arc's syllables, end to end

    def scored(self, scores: NDArray[np.floating]) -> Lattice:
        """The lattice with each arc's tone score set to the sum over its contexts."""
        lengths = self.lattice.arcs["length"]
        owners = np.arange(len(lengths)).repeat(lengths)
        return self.lattice.with_tone(np.bincount(owners, scores[self.contexts], len(lengths)))


def expand(lattice: Lattice) -> Expansion:
    arcs, syllables = lattice.arcs, np.append(lattice.syllables, _NOBODY)
    # A sound is a syllable as its neighbours see it. Sound 0 is the lack of one.
    examples, sounds = _distinct(syllables["first"], syllables["last"], syllables["contour"])
    spoken = arcs["length"] > 0
    heads = sounds[arcs["offset"]] * spoken
    tails = sounds[arcs["offset"] + arcs["length"] - 1] * spoken

    # A node splits into a grid: the sounds that arrive, by the sounds that leave.
    lefts = _Sides(np.append(arcs["target"], 0), np.append(tails, 0))
    rights = _Sides(np.append(arcs["source"], lattice.nodes - 1), np.append(heads, 0))
    cells = lefts.counts * rights.counts
    corners = cells.cumsum() - cells
    copies = lefts.counts[arcs["source"]] * rights.counts[arcs["target"]]
    original = np.arange(len(arcs)).repeat(copies)
    split = arcs.take(original)
    source, target = split["source"].copy(), split["target"].copy()
    left, right = np.divmod(ranges(np.zeros_like(copies), copies), rights.counts[target])
    before = lefts.sounds[lefts.starts[source] + left]
    after = rights.sounds[rights.starts[target] + right]
    leaving = corners[source] + left * rights.counts[source] + rights.places[original]
    arriving = corners[target] + lefts.places[original] * rights.counts[target] + right
    split["source"] = (leaving - cells[0] + 1).clip(0)  # the start stays whole
    split["target"] = arriving - cells[0] + 1
    order = np.argsort(split["source"], kind="stable")
    split, before, after = split.take(order), before[order], after[order]

    lengths = split["length"]
    rows = ranges(split["offset"], lengths)
    position, length = rows - split["offset"].repeat(lengths), lengths.repeat(lengths)
    previous = np.where(position == 0, before.repeat(lengths), sounds[rows - 1])
    following = np.where(position == length - 1, after.repeat(lengths), sounds[rows + 1])
    chosen, contexts = _distinct(
        previous, sounds[rows], following, syllables["role"][rows], position, length
    )
    return Expansion(
        Lattice(split, lattice.syllables, lattice.words),
        syllables.take(examples[previous[chosen]]),
        syllables.take(rows[chosen]),
        syllables.take(examples[following[chosen]]),
        position[chosen],
        length[chosen],
        contexts,
    )


class _Sides:
    """The distinct sounds on one side of each node."""

    def __init__(self, nodes: NDArray[np.integer], sounds: NDArray[np.integer]) -> None:
        examples, numbers = _distinct(nodes, sounds)
        self.sounds = sounds[examples]  # node by node
        self.counts = np.bincount(nodes[examples])
        self.starts = self.counts.cumsum() - self.counts
        self.places = numbers - self.starts[nodes]  # of each given sound, among its node's


def _distinct(*columns: NDArray[np.integer]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """An example of each distinct row, in sorted order, and each row's place among them.

    No value is below -1.
    """
    keys, bound = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        size = int(column.max(initial=0)) + 2
        if bound * size >= 2**63:
            keys, bound = np.unique(keys, return_inverse=True)[1], len(keys)
        keys, bound = keys * size + column + 1, bound * size
    distinct, places = np.unique(keys, return_inverse=True)
    examples = np.empty(len(distinct), np.intp)
    examples[places] = np.arange(len(keys))
    return examples, places
