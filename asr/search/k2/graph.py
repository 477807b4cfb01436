"""The lexicon and language model as one acceptor over units: LG, ready for the CTC topology.

Each history of the language model has a prefix tree of the words that follow it, with their scores
pushed towards its root. There are no epsilons: a word's last arc is copied for each history that it
can back off to. Sandhi is in the graph too: what may follow a word is part of the state after it.

Take the words 妈 (m a:1) and 马 (m a:3), scoring -1 and -3 after the history 我. They share their
first arc, which pays the better score at once so that the beam sees it early:

    [我] --m, -1--> ( ) --a:1, 0---> [妈]
                     `---a:3, -2--> [马]

The last arc pays what is left, and is tagged with its word. If the history 妈 backs off to the
empty history at a cost of -0.5, that arc has a copy, `--a:1, -0.5--> []`, in place of an epsilon.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.lattice import Weights, ranges
from asr.lm import END, LmArrays
from asr.lm.bulk import advance_all
from asr.lm.lexicon import starts
from asr.lm.ngrams import Indices
from asr.lm.packing import arc_table, state_table
from asr.search.graph import Graph
from asr.search.graph.word_tree import ALL_TONES, PAUSE

# An arc's tag is these flags, plus WORD times one more than the variant that it ends.
OPENS_SYLLABLE, OPENS_WORD, WORD = 1, 2, 4

Scores = NDArray[np.floating]


class Acceptor(NamedTuple):
    arcs: NDArray[np.int32]  # rows of (source, target, unit), as `backend` takes them
    scores: NDArray[np.float32]
    tags: NDArray[np.int32]


class _Arcs(NamedTuple):
    source: Indices
    target: Indices
    unit: Indices
    score: Scores
    tag: Indices

    def take(self, rows: Indices) -> "_Arcs":
        return _Arcs._make(column[rows] for column in self)

    @classmethod
    def joined(cls, parts: Sequence["_Arcs"]) -> "_Arcs":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def own_scores(variants: NDArray[np.void], weights: Weights) -> Scores:
    """Each variant's weighted score, apart from the acoustics and its n-gram."""
    scores = weights.lm * variants["lm_offset"] + weights.lexicon * variants["lexicon"]
    scores += weights.boost * variants["boost"] + weights.syllable * variants["length"]
    return scores + weights.word


def lexicon_and_grammar(graph: Graph, lm: LmArrays, weights: Weights) -> Acceptor:
    """`lm` stands for the graph's language model, and may be a part of it."""
    variants = graph.tree.variants
    first_arcs, shorter, backoff_codes = state_table(lm)
    backoffs = weights.lm * lm.backoffs[backoff_codes]
    history, word = np.repeat(np.arange(lm.state_count), np.diff(first_arcs)), arc_table(lm)[0]
    live = np.flatnonzero(variants["prior"] > -np.inf)
    ngram, variant = _matches(word, variants["lm_word"][live])
    history, variant = history[ngram], live[variant]
    log_prob, following = advance_all(lm, history, word[ngram])
    # Syllables earn their bonus one by one. Pushed to the root, a long word's would fill the beam.
    score = weights.lm * log_prob + own_scores(variants, replace(weights, syllable=0.0))[variant]

    # A boundary between words is a history and a set of tones that may follow. Words that the
    # same sets allow are of one kind, and each history has a root for each kind.
    sets, follows = np.unique(np.append(variants["follows"], ALL_TONES), return_inverse=True)
    allowed, kind = np.unique(variants["starts"][:, None] & sets != 0, return_inverse=True, axis=0)
    roots = lm.state_count * len(allowed)
    root = history * len(allowed) + kind[variant]
    inner, last, nodes = _trees(root, roots, score, *_spelled(graph, variant))
    last = last._replace(tag=last.tag + WORD * (variant + 1))

    def boundaries(states: Indices, set_numbers: Indices) -> Indices:
        return nodes + states * len(sets) + set_numbers

    ends = [
        last.take(rows)._replace(
            target=boundaries(states, follows[variant[rows]]), score=last.score[rows] + cost
        )
        for rows, states, cost in _backing_off(following, shorter, backoffs)
    ]
    arcs = _Arcs.joined([*inner, *ends])
    arcs = arcs._replace(score=arcs.score + weights.syllable * (arcs.tag & OPENS_SYLLABLE))

    # The start, which is state 0, stands for the first history and all that it backs off to.
    reached = np.unique(arcs.target[arcs.target >= nodes])
    state, set_number = np.divmod(reached - nodes, len(sets))
    _, opening, cost = map(
        np.concatenate, zip(*_backing_off(np.array([lm.start]), shorter, backoffs), strict=True)
    )
    source = np.append(np.full(len(opening), -1), reached)
    state, cost = np.append(opening, state), np.append(cost, np.zeros(len(reached)))
    set_number = np.append(np.full(len(opening), follows[-1]), set_number)

    entry, kinds = np.nonzero(allowed.T[set_number])
    leaving = arcs.take(np.flatnonzero(arcs.source < roots))
    pair, rows = _matches(state[entry] * len(allowed) + kinds, leaving.source)
    first = leaving.take(rows)
    first = first._replace(source=source[entry[pair]], score=first.score + cost[entry[pair]])

    may_end = np.flatnonzero(
        (sets[set_number] & PAUSE != 0) & ((source >= 0) | (state == lm.start))
    )
    ending = weights.lm * advance_all(lm, state[may_end], np.full(len(may_end), END))[0]
    ones = np.ones(len(may_end), np.int64)
    final = _Arcs(source[may_end], ones * (reached.max() + 1), -ones, ending, 0 * ones)
    return _numbered(_Arcs.joined([first, arcs.take(np.flatnonzero(arcs.source >= roots)), final]))


def _matches(left: NDArray[np.integer], right: NDArray[np.integer]) -> tuple[Indices, Indices]:
    """Every pair of places at which the two arrays are equal."""
    order = np.argsort(right, kind="stable")
    begin, end = (np.searchsorted(right[order], left, side) for side in ("left", "right"))
    return np.repeat(np.arange(len(left)), end - begin), order[ranges(begin, end - begin)]


def _spelled(graph: Graph, variant: Indices) -> tuple[Indices, Indices, Indices]:
    """Units as `unit * WORD + flags`, and where each variant's begin and end among them."""
    sequences = graph.spellings.sequences
    sizes = np.array([len(sequence) for sequence in sequences])
    codes = np.array([unit * WORD for sequence in sequences for unit in sequence])
    codes[starts(sizes)] += OPENS_SYLLABLE
    spelling = graph.tree.syllables["spelling"]
    edges = np.append(0, np.cumsum(sizes[spelling]))
    offset, length = (graph.tree.variants[name][variant] for name in ("offset", "length"))
    codes = codes[ranges(starts(sizes)[spelling], sizes[spelling])]
    codes[edges[offset]] |= OPENS_WORD
    return codes, edges[offset], edges[offset + length]


def _trees(
    root: Indices, nodes: int, score: Scores, codes: Indices, begin: Indices, end: Indices
) -> tuple[list[_Arcs], _Arcs, int]:
    """The arcs that words share, each word's last arc with no target yet, and the node count."""
    node, place, paid = root.copy(), begin.copy(), np.zeros(len(root))
    shared, width = [], int(codes.max()) + 1
    while len(going := np.flatnonzero(place < end - 1)):
        keys, firsts, child = np.unique(
            node[going] * width + codes[place[going]], return_index=True, return_inverse=True
        )
        best = np.full(len(keys), -np.inf)
        np.maximum.at(best, child, score[going])
        unit, flags = np.divmod(keys % width, WORD)
        targets = nodes + np.arange(len(keys))
        shared.append(_Arcs(keys // width, targets, unit, best - paid[going[firsts]], flags))
        node[going], paid[going] = targets[child], best[child]
        place[going] += 1
        nodes += len(keys)
    unit, flags = np.divmod(codes[place], WORD)
    return shared, _Arcs(node, node, unit, score - paid, flags), nodes


def _backing_off(
    states: Indices, shorter: Indices, backoffs: Scores
) -> Iterator[tuple[Indices, Indices, Scores]]:
    """For no back-off, one, two and so on: who can go so far, to which state, and at what cost."""
    rows, cost = np.arange(len(states)), np.zeros(len(states))
    while len(rows):
        yield rows, states, cost
        longer = states > 0
        rows, cost = rows[longer], (cost + backoffs[states])[longer]
        states = shorter[states[longer]]


def _numbered(arcs: _Arcs) -> Acceptor:
    """With no gaps between the states' numbers, and sorted by source."""
    arcs = arcs.take(np.argsort(arcs.source, kind="stable"))
    states = np.unique(np.append(arcs.source, arcs.target), return_inverse=True)[1].reshape(2, -1)
    table = np.column_stack([*states, arcs.unit]).astype(np.int32)
    return Acceptor(table, arcs.score.astype(np.float32), arcs.tag.astype(np.int32))
