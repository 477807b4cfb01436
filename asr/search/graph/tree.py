"""Prefix trees as arrays, built a level at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Tree(NamedTuple):
    """Node 0 is the root. Nodes are in level order, and siblings are sorted by label."""

    labels: NDArray[np.int32]  # (nodes,) on the edge from the parent
    children: NDArray[np.int32]  # (nodes + 1,) node n has children[n] up to children[n + 1]
    ends: NDArray[np.int32]  # (sequences,) the node at which each sequence ends
    parents: NDArray[np.int32]  # (nodes,)
    levels: list[int]  # the first node of each level, then the number of nodes

    def best_below(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """For each node, the greatest value of a sequence that ends at it or under it."""
        best = np.full(len(self.labels), -np.inf, np.float32)
        np.maximum.at(best, self.ends, values)
        for level in range(len(self.levels) - 2, 0, -1):
            nodes = slice(self.levels[level], self.levels[level + 1])
            np.maximum.at(best, self.parents[nodes], best[nodes].copy())
        return best


def build_tree(
    labels: NDArray[np.integer], offsets: NDArray[np.integer], lengths: NDArray[np.integer]
) -> Tree:
    """The tree of the sequences `labels[offset : offset + length]`."""
    ends = np.zeros(len(lengths), np.int32)
    edges, levels = [np.zeros(1, np.int64)], [0, 1]  # an edge is its parent, then its label
    going = np.flatnonzero(lengths)
    while len(going):
        depth = len(edges) - 1
        keys = ends[going].astype(np.int64) << 32 | labels[offsets[going] + depth]
        distinct, places = np.unique(keys, return_inverse=True)
        ends[going] = levels[-1] + places
        edges.append(distinct)
        levels.append(levels[-1] + len(distinct))
        going = going[lengths[going] > depth + 1]
    every = np.concatenate(edges)
    parents = (every >> 32).astype(np.int32)
    children = 1 + boundaries(parents[1:], len(every))
    return Tree((every & 0x7FFFFFFF).astype(np.int32), children, ends, parents, levels)


def boundaries(keys: NDArray[np.integer], size: int) -> NDArray[np.int32]:
    """Once sorted, the items with key k lie from `result[k]` up to `result[k + 1]`."""
    return np.bincount(keys + 1, minlength=size + 1).cumsum(dtype=np.int32)
