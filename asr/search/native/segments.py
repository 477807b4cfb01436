"""The first pass of the native search: which syllables could lie between which steps.

A segment runs from a syllable's first spike up to the next syllable's, so it owns the blanks after
it. This pass knows no words, and its work is shared by every word and history of the second.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.search.graph.spellings import UnitTree
from asr.search.native.beams import BINS, Beams, Records, rank
from tone.kernels import kernel

NEVER = -1e30

SEGMENT = np.dtype(
    [
        ("score", "f4"),
        ("spelling", "i4"),
        ("last", "i4"),  # the row of its last spike
        ("head", "i4"),  # its first unit
        ("tail", "i4"),  # a unit that can't come next, since no blank would part the two; or 0
    ]
)
_PREFIX = np.dtype(  # the best alignments of a node's units that end on its unit, and on a blank
    [("node", "i4"), ("head", "i4"), ("unit", "f4"), ("blank", "f4"), ("last", "i4")]
)


class Segments(NamedTuple):
    """The group [start, length - 1] holds the segments from row `start` to `start + length`."""

    items: NDArray[np.void]  # of SEGMENT; each group is best first
    begins: NDArray[np.int32]  # (rows, span)
    counts: NDArray[np.int32]  # (rows, span)
    slack: NDArray[np.float32]  # (rows + 1,) what starting a syllable here costs a whole path
    spellings: int  # how many there are


class _Scratch(NamedTuple):
    prefixes: Records
    places: NDArray[np.int32]  # of each tree node in `prefixes`, or -1
    candidates: Records
    bins: NDArray[np.int32]
    forward: NDArray[np.float32]
    backward: NDArray[np.float32]


def find_segments(rows: NDArray[np.float32], tree: UnitTree, beams: Beams) -> Segments:
    """`rows` are log-probabilities, less each row's greatest."""
    count, nodes = len(rows), len(tree.units)
    # What a boundary at each row costs at least, on its right and on its left.
    opening = np.append(rows[:, tree.opens].max(1, initial=NEVER), np.float32(0))
    closing = np.append(np.float32(0), rows[:, tree.closes].max(1, initial=NEVER))
    np.maximum(closing[1:], rows[:, 0], out=closing[1:])
    closing = closing.clip(-beams.syllable / 2)  # a stray spike mustn't bar the next syllable
    segments = Segments(
        np.empty((count + 8) * 8 * beams.syllables, SEGMENT),
        np.zeros((count, beams.span), np.int32),
        np.zeros((count, beams.span), np.int32),
        np.empty(count + 1, np.float32),
        int(tree.spellings.max()) + 1,
    )
    scratch = _Scratch(
        np.empty(nodes, _PREFIX),
        np.full(nodes, -1, np.int32),
        np.empty(2 * nodes, SEGMENT),
        np.empty(BINS + 1, np.int32),
        np.full(count + 1, NEVER, np.float32),
        np.zeros(count + 1, np.float32),
    )
    _find(rows, tree, opening, closing, beams, segments, scratch)
    return segments


@kernel
def _step(
    row: NDArray[np.float32], at: int, tree: UnitTree, floor: float, count: int, scratch: _Scratch
) -> int:
    """Move the prefixes over one row, in place. Returns how many there are now."""
    prefixes, places = scratch.prefixes, scratch.places
    # Children lie after their parents, so in reverse each is moved before it is entered afresh.
    for i in range(count - 1, -1, -1):
        prefix = prefixes[i]
        node, unit = prefix.node, tree.units[prefix.node]
        on_unit, on_blank = prefix.unit, prefix.blank
        either = max(on_unit, on_blank)
        if either < floor:
            prefix.unit = prefix.blank = NEVER
            continue
        if on_unit > on_blank:
            prefix.last = at - 1
        prefix.unit = on_unit + row[unit]
        prefix.blank = either + row[0] if node else NEVER
        for child in range(tree.children[node], tree.children[node + 1]):
            label = tree.units[child]
            score = (on_blank if label == unit else either) + row[label]
            if score < floor:
                continue
            if places[child] < 0:
                places[child] = count
                new = prefixes[count]
                new.node, new.head = child, prefix.head if node else label
                new.unit, new.blank, new.last = score, NEVER, at
                count += 1
            elif score > prefixes[places[child]].unit:
                prefixes[places[child]].unit = score
    return count


@kernel
def _find(
    rows: NDArray[np.float32],
    tree: UnitTree,
    opening: NDArray[np.float32],
    closing: NDArray[np.float32],
    beams: Beams,
    segments: Segments,
    scratch: _Scratch,
) -> None:
    items: Records = segments.items
    prefixes, candidates, forward = scratch.prefixes, scratch.candidates, scratch.forward
    total, used = len(rows), 0
    forward[0] = 0
    for start in range(total):
        forward[start + 1] = max(forward[start + 1], forward[start] + rows[start, 0])
        floor = -beams.syllable - closing[start]
        if opening[start] < floor:
            continue
        # Every later start keeps its share of the room, however flat these rows are.
        room = len(items) - (total - start - 1) * 8 * beams.syllables
        root, count = prefixes[0], 1
        root.node, root.unit, root.blank = 0, NEVER, 0
        for end in range(start + 1, min(start + beams.span, total) + 1):
            count = _step(rows[end - 1], end - 1, tree, floor, count, scratch)
            found, best, alive = 0, NEVER, False
            for i in range(1, count):
                prefix = prefixes[i]
                either = max(prefix.unit, prefix.blank)
                alive |= either >= floor
                if either + opening[end] < floor or tree.spellings[prefix.node] < 0:
                    continue
                best = max(best, either)
                unit = tree.units[prefix.node]
                bare = prefix.unit > prefix.blank
                while True:  # twice if the bare ending bars a follower that a blank would allow
                    new = candidates[found]
                    new.spelling, new.head = tree.spellings[prefix.node], prefix.head
                    new.score = prefix.unit if bare else prefix.blank
                    new.last = end - 1 if bare else prefix.last
                    new.tail = unit if bare and tree.opens[unit] and end < total else 0
                    found += 1
                    if new.tail == 0 or prefix.blank < floor:
                        break
                    bare = False
            if found:
                kept = items[used : min(used + beams.syllables, room)]
                size = rank(candidates, found, best, best - floor + 1e-3, kept, scratch.bins)
                segments.begins[start, end - start - 1] = used
                segments.counts[start, end - start - 1] = size
                used += size
                if size:
                    forward[end] = max(forward[end], forward[start] + items[used - size].score)
            if not alive:
                break
        for i in range(1, count):
            scratch.places[prefixes[i].node] = -1

    backward = scratch.backward
    segments.slack[total] = 0
    for start in range(total - 1, -1, -1):
        onward = NEVER
        for reach in range(beams.span):
            if segments.counts[start, reach]:
                score = items[segments.begins[start, reach]].score
                onward = max(onward, score + backward[start + reach + 1])
        backward[start] = max(onward, backward[start + 1] + rows[start, 0])
        segments.slack[start] = forward[total] - forward[start] - onward
