"""From k2's lattice of steps to a lattice of words, scored by the whole language model.

HLG holds only the likeliest n-grams, and lets a path back off where the model would not. So its
lattice supplies the words and their times, and they are joined up again under the exact model.
Scores here are relative to the blank's, so waiting between words is free.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.lattice import NO_WORD, Lattice, Weights, ranges
from asr.lattice.paths import within_beam
from asr.lm import END
from asr.lm.bulk import advance_all
from asr.search.graph import Graph
from asr.search.graph.word_tree import ALL_TONES, PAUSE
from asr.search.k2.graph import OPENS_SYLLABLE, OPENS_WORD, WORD, own_scores
from tone.kernels import kernel

SOURCE, TARGET, UNIT, STEP, TAG = range(5)  # columns of k2's lattice
StepLattice = tuple[NDArray[np.int32], NDArray[np.float32]]  # those rows, and their scores
_HOLD_BEAM = 15.0  # a word's last unit is followed until it is this far below its best ending

_SPAN = np.dtype(  # one word from its first spike to its last
    [
        ("word", "i8"),
        ("start", "i8"),
        ("end", "i8"),
        ("head", "i8"),  # its first unit
        ("tail", "i8"),
        ("spikes", "i8"),  # where its syllables start in the list of spikes
        ("acoustic", "f8"),
    ]
)
_LINK = np.dtype(  # a span after one history
    [
        ("source", "i4"),
        ("target", "i4"),
        ("word", "i4"),
        ("acoustic", "f8"),
        ("lm", "f8"),
        ("gain", "f8"),  # its own weighted score
        ("score", "f8"),  # of the best path that ends with it
        ("span", "i8"),
        ("state", "i8"),  # of the language model, afterwards
        ("follows", "i8"),
        ("tail", "i8"),
        ("end", "i8"),
    ]
)


class K2Beams(NamedTuple):
    """Widths are in natural logs below the best rival."""

    search: float = 18.0
    lattice: float = 10.0  # k2's, and then the exact model's
    states: int = 5_000  # of HLG, at one step
    histories: int = 48  # of the exact model, at one step


def word_lattice(
    found: StepLattice,
    skipped: tuple[NDArray[np.float32], NDArray[np.intp], float],
    graph: Graph,
    weights: Weights,
    beams: K2Beams,
) -> Lattice:
    """`skipped` is from `skip_blanks`, and `found` is k2's lattice of its rows."""
    (arcs, scores), (rows, steps, removed) = found, skipped
    if len(arcs):  # k2 prunes a window at a time, and leaves many arcs on no good path
        arcs = arcs[within_beam(arcs[:, SOURCE], arcs[:, TARGET], scores, beams.lattice)]
    spans, spikes = _spans(arcs, rows.astype(np.float64) - rows[:, :1])
    links, node_ends = _linked(spans, graph, weights, beams)
    links = links[within_beam(links["source"], links["target"], links["gain"], beams.lattice)]
    blanks = np.append(0, np.cumsum(rows[:, 0], dtype=np.float64))
    ending = links["word"] == NO_WORD
    links["end"][ending] = len(rows) - 1
    links["acoustic"] += blanks[links["end"] + 1] - blanks[node_ends[links["source"]] + 1]
    links["acoustic"][ending] += removed

    spoken = spans[links["span"][~ending]]
    lengths = graph.tree.variants["length"][spoken["word"]]
    first, last = spikes[ranges(spoken["spikes"], lengths)].T
    last[lengths.cumsum() - 1] = spoken["end"]
    return graph.lattice(links, steps[first], steps[last])


def _spans(
    arcs: NDArray[np.int32], gains: NDArray[np.float64]
) -> tuple[NDArray[np.void], NDArray[np.int64]]:
    """The best of each word between each two steps, and rows of (first, last) spikes."""
    fields, scores, spikes = _trace(np.ascontiguousarray(arcs[arcs[:, UNIT] >= 0]), gains)
    table = np.array(fields, np.int64).reshape(-1, 6)
    spans = np.rec.fromarrays([*table.T, np.array(scores)], _SPAN).view(np.ndarray)
    spans = spans[np.lexsort([-spans["acoustic"], spans["word"], spans["end"], spans["start"]])]
    return spans[_is_new(spans, "start", "end", "word")], np.array(spikes, np.int64).reshape(-1, 2)


@kernel
def _trace(
    arcs: NDArray[np.int32], gains: NDArray[np.float64]
) -> tuple[list[int], list[float], list[int]]:
    """A Viterbi pass from each step at which words open, as far as their last units."""
    fields, scores, spikes = [0][:0], [0.0][:0], [0][:0]  # empty, with their types known
    size = arcs[:, TARGET].max() + 1 if len(arcs) else 0
    origins, came_by, best = np.full(size, -1), np.zeros(size, np.int64), np.zeros(size)
    for begin in range(len(arcs)):
        origin = reach = arcs[begin, STEP]
        if begin and arcs[begin - 1, STEP] == origin:
            continue
        for arc in range(begin, len(arcs)):
            source, target, unit, step, tag = arcs[arc]
            if step > reach:
                break
            if not (tag & OPENS_WORD if step == origin else origins[source] == origin):
                continue
            score = gains[step, unit] + (best[source] if step > origin else 0.0)
            if tag < WORD:
                if origins[target] != origin or score > best[target]:
                    origins[target], came_by[target], best[target] = origin, arc, score
                reach = step + 1
                continue
            offset, back, last = len(spikes), arc, -1
            while True:
                if last < 0 and arcs[back, UNIT]:
                    last = arcs[back, STEP]
                if arcs[back, TAG] & OPENS_SYLLABLE:
                    spikes.insert(offset, last)
                    spikes.insert(offset, arcs[back, STEP])
                    last = -1
                if arcs[back, STEP] == origin:
                    break
                back = came_by[arcs[back, SOURCE]]
            top = -np.inf
            for end in range(step, len(gains)):  # the last unit may be held
                score += gains[end, unit] if end > step else 0.0
                if score < top - _HOLD_BEAM:
                    break
                if score > top:
                    top = score
                    head = arcs[back, UNIT]
                    fields += [tag // WORD - 1, origin, end, head, unit, offset // 2]
                    scores.append(score)
    return fields, scores, spikes


def _linked(
    spans: NDArray[np.void], graph: Graph, weights: Weights, beams: K2Beams
) -> tuple[NDArray[np.void], NDArray[np.int64]]:
    """Links in an order that a forward pass can follow, and the step at which each node ends."""
    lm, variants = graph.lm.arrays, graph.tree.variants
    start = np.zeros(1, _LINK)  # a history is the best link into its node
    start["state"], start["follows"], start["end"] = lm.start, ALL_TONES, -1
    histories, node_ends, links = start, [-1], []
    waiting: dict[int, list[NDArray[np.void]]] = defaultdict(list)
    for step in range(spans["end"].max(initial=-1) + 1):
        begin, stop = spans["start"].searchsorted([step, step + 1])
        span, words = spans[begin:stop], variants[spans["word"][begin:stop]]
        fits = histories["follows"][:, None] & words["starts"] != 0
        fits &= (
            np.where(histories["end"] == step - 1, histories["tail"], 0)[:, None] != span["head"]
        )
        before, chosen = np.nonzero(fits)
        new = _extended(histories[before], words["lm_word"][chosen], graph)
        for name in "word", "acoustic", "tail", "end":
            new[name] = span[name][chosen]
        new["span"], new["follows"] = begin + chosen, words["follows"][chosen]
        new["gain"] = new["acoustic"] + weights.lm * new["lm"] + own_scores(words, weights)[chosen]
        new["lm"] += words["lm_offset"][chosen]
        new["score"] += new["gain"]
        for end in np.unique(new["end"]).tolist():
            waiting[end].append(new[new["end"] == end])
        if step not in waiting:
            continue
        ended = np.concatenate(waiting.pop(step))
        floor = max(ended["score"].max(), histories["score"].max()) - beams.search
        ended = ended[ended["score"] > floor]
        ended = ended[
            np.lexsort([-ended["score"], ended["tail"], ended["follows"], ended["state"]])
        ]
        is_best = _is_new(ended, "state", "follows", "tail")
        ended["target"] = len(node_ends) + np.cumsum(is_best) - 1
        node_ends += [step] * int(is_best.sum())
        histories = np.append(histories[histories["score"] > floor], ended[is_best])
        histories = histories[np.argsort(-histories["score"], kind="stable")[: beams.histories]]
        links.append(ended[np.isin(ended["target"], histories["target"])])
    may_end = histories["follows"] & PAUSE != 0
    histories = histories[may_end] if may_end.any() else histories  # the clip was cut short
    final = _extended(histories, np.full(len(histories), END), graph)
    final["target"], final["word"], final["gain"] = (
        len(node_ends),
        NO_WORD,
        weights.lm * final["lm"],
    )
    return np.concatenate([*links, final]), np.array(node_ends)


def _extended(
    histories: NDArray[np.void], words: NDArray[np.integer], graph: Graph
) -> NDArray[np.void]:
    links = np.zeros(len(histories), _LINK)
    links["source"], links["score"] = histories["target"], histories["score"]
    links["lm"], links["state"] = advance_all(
        graph.lm.arrays, histories["state"].copy(), words.astype(np.int64)
    )
    return links


def _is_new(records: NDArray[np.void], *names: str) -> NDArray[np.bool_]:
    """Where sorted records differ from the one before in any of these fields."""
    is_new = np.arange(len(records)) == 0
    for name in names:
        is_new[1:] |= records[name][1:] != records[name][:-1]
    return is_new
