"""The second pass of the native search: from syllable segments to word arcs.

A token is part of a word, from one boundary to another. It has no history, so the tree is walked
once for all of them. Only where a token ends a word is it joined to each history at its first
boundary, and the language model asked.

Say that the first pass found ni3 from row 0 to row 3, hao3 and hao4 from 3 to 6, and no more.

    boundary 0   One history, the start of a sentence. A token is put at the tree's root.
    boundary 3   `_extend` moves that token over ni3. `_end_words` finds 你 and 拟 at its node,
                 and scores each after the history at 0. Each gives an arc, and a history at 3.
                 The token stays, since longer words start so, and a new one is put at the root.
    boundary 6   The old token moves over hao3 and ends 你好, after the history at 0. The new one
                 moves over hao3 and over hao4, and ends 好 and 号, each after both histories at 3.

Arcs that leave the language model in the same state share a history, which is a lattice node.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.lattice import NO_WORD, Weights
from asr.lm import END, LmArrays, advance
from asr.search.graph import Graph
from asr.search.graph.word_tree import ALL_TONES, PAUSE, WordTree
from asr.search.native.beams import BINS, Beams, Records, rank
from asr.search.native.segments import NEVER, Segments
from tone.kernels import kernel

TOKEN = np.dtype(
    [
        ("score", "f4"),  # after the best history, with the look-ahead
        ("acoustic", "f4"),
        ("tree", "i4"),  # 0 for the large one, and 1 for the small
        ("node", "i4"),
        ("origin", "i4"),  # the row at which the word starts
        ("previous", "i4"),  # the token that is a syllable shorter
        ("first", "i4"),  # rows of the last syllable's spikes
        ("last", "i4"),
        ("head", "i4"),  # the word's first unit; 0 at a root
        ("tail", "i4"),
    ]
)
FOUND = np.dtype(
    [
        ("score", "f4"),  # of the best path that ends with this arc
        ("gain", "f4"),  # the arc's own weighted score
        ("acoustic", "f4"),
        ("lm", "f4"),
        ("source", "i4"),
        ("target", "i4"),
        ("word", "i4"),
        ("token", "i4"),
        ("before", "i4"),  # the likeliest word before it
        ("context", "i4"),  # the language model's state before the word
        ("state", "i4"),  # and after
        ("follows", "i4"),
        ("tail", "i4"),
    ]
)
_HISTORY = np.dtype(
    [
        ("score", "f4"),
        ("waited", "f4"),  # the acoustic score of the blanks since its lattice node
        ("node", "i4"),
        ("word", "i4"),  # on the best arc into that node
        ("state", "i4"),
        ("follows", "i4"),
        ("tail", "i4"),
    ]
)
_ANSWER = np.dtype([("question", "i8"), ("log_prob", "f4"), ("state", "i4")])
_SLOTS = 16384  # in the tables of repeated candidates and look-ups. A clash only costs time


class _Scales(NamedTuple):
    lm: float
    lexicon: float
    boost: float
    word: float
    syllable: float


class _Words(NamedTuple):
    trees: tuple[WordTree, WordTree]
    muted: NDArray[np.bool_]
    lm: LmArrays


class _State(NamedTuple):
    tokens: Records
    token_ends: NDArray[np.int32]  # row r has tokens[token_ends[r] : token_ends[r + 1]]
    histories: Records  # (rows + 1, beams.histories), best first
    history_counts: NDArray[np.int32]
    arcs: Records
    new_tokens: Records
    new_arcs: Records
    seen: NDArray[np.int32]
    answers: Records  # of the language model
    spelled: NDArray[np.int32]  # for each spelling, its segment in the group at hand, or -1
    twins: NDArray[np.int32]  # for each segment of that group, another of its spelling, or -1
    bins: NDArray[np.int32]


def find_words(
    blanks: NDArray[np.float32],
    segments: Segments,
    graph: Graph,
    weights: Weights,
    beams: Beams,
) -> tuple[NDArray[np.void], NDArray[np.void]]:
    """Arcs in an order that a forward pass can follow, dead ends included, and their tokens."""
    rows, forest = len(blanks) + 1, graph.forest
    words = _Words((forest.large, forest.small), forest.muted, graph.lm.arrays)
    roots = len(forest.large.roots) + len(forest.small.roots)
    state = _State(
        np.empty(rows * (beams.tokens + roots), TOKEN),
        np.zeros(rows + 1, np.int32),
        np.zeros((rows, beams.histories), _HISTORY),
        np.zeros(rows, np.int32),
        np.empty(rows * beams.arcs + beams.histories, FOUND),
        np.empty(16 * beams.tokens, TOKEN),
        np.empty(16 * beams.arcs, FOUND),
        np.zeros(_SLOTS, np.int32),
        np.zeros(_SLOTS, _ANSWER),
        np.full(segments.spellings, -1, np.int32),
        np.empty(beams.syllables, np.int32),
        np.empty(BINS + 1, np.int32),
    )
    scales = _Scales._make(float(getattr(weights, name)) for name in _Scales._fields)
    count = _search(blanks, segments, words, scales, beams, state)
    return state.arcs[:count], state.tokens


@kernel
def _extend(
    end: int,
    width: float,
    segments: Segments,
    words: _Words,
    scales: _Scales,
    beams: Beams,
    state: _State,
) -> int:
    """Lengthen earlier tokens by each segment that ends here. Returns how many are kept."""
    items: Records = segments.items
    reaches, likeliest, best = min(beams.span, end), 0, NEVER
    for reach in range(reaches):
        start = end - reach - 1
        if segments.counts[start, reach] and state.history_counts[start]:
            score = state.histories[start, 0].score + items[segments.begins[start, reach]].score
            if score > best:
                likeliest, best = reach, score
    count, best = 0, NEVER
    for turn in range(reaches):
        reach = (turn + likeliest) % reaches  # it goes first, and tightens the beam for the rest
        start = end - reach - 1
        begin, size = segments.begins[start, reach], segments.counts[start, reach]
        if not size or not state.history_counts[start]:
            continue
        for i in range(begin, begin + size):
            state.twins[i - begin] = state.spelled[items[i].spelling]
            state.spelled[items[i].spelling] = i
        ceiling = items[begin].score
        for number in range(state.token_ends[start], state.token_ends[start + 1]):
            token = state.tokens[number]
            if token.score + scales.syllable + ceiling < best - width:
                continue
            tree = words.trees[1] if token.tree else words.trees[0]
            nodes: Records = tree.nodes
            edges: Records = tree.edges
            node = nodes[token.node]
            boost = scales.boost * node.boost
            behind = token.score + scales.syllable - scales.lm * node.prior - boost
            for e in range(node.edge_begin, node.edge_end):
                ahead = behind + scales.lm * edges[e].prior
                if ahead + boost + ceiling < best - width:
                    break
                i = state.spelled[edges[e].spelling]
                while i >= 0:
                    segment, i = items[i], state.twins[i - begin]
                    plain, child = ahead + segment.score, edges[e].child
                    if plain + boost < best - width or token.tail == segment.head:
                        continue
                    best = max(best, plain)  # a boost keeps its own word alive, and prunes no other
                    slot = (child * 31 + token.origin * 1021) & _SLOTS - 1
                    new = state.new_tokens[state.seen[slot] if state.seen[slot] < count else 0]
                    score = plain + (scales.boost * nodes[child].boost if boost else 0.0)
                    same = new.node == child and new.origin == token.origin
                    if count and same and new.tree == token.tree and new.tail == segment.tail:
                        if score <= new.score:
                            continue
                    elif count < len(state.new_tokens):
                        new, state.seen[slot] = state.new_tokens[count], count
                        count += 1
                    else:
                        continue
                    new.score, new.acoustic = score, token.acoustic + segment.score
                    new.node, new.origin, new.previous = child, token.origin, number
                    new.first, new.last, new.tail = start, segment.last, segment.tail
                    new.tree = token.tree
                    new.head = token.head if token.head else segment.head
        for i in range(begin, begin + size):
            state.spelled[items[i].spelling] = -1
    top = best
    for i in range(count):
        top = max(top, state.new_tokens[i].score)
    kept = state.tokens[state.token_ends[end] : state.token_ends[end] + beams.tokens]
    return rank(state.new_tokens, count, top, top - best + width, kept, state.bins)


@kernel
def _end_words(
    end: int,
    best: float,
    width: float,
    words: _Words,
    scales: _Scales,
    beams: Beams,
    state: _State,
) -> tuple[int, float]:
    """Fill `new_arcs` with the words that end here. Returns how many, and the best score."""
    lm, count, last = words.lm, 0, end == len(state.histories) - 1
    for number in range(state.token_ends[end], state.token_ends[end + 1]):
        token = state.tokens[number]
        tree = words.trees[1] if token.tree else words.trees[0]
        variants: Records = tree.variants
        node, histories = tree.nodes[token.node], state.histories[token.origin]
        for place in range(node.variant_begin, node.variant_end):
            variant, word = variants[place], place + token.tree * len(words.trees[0].variants)
            if words.muted[word] or (last and not variant.follows & PAUSE):
                continue
            spoken = token.acoustic + scales.syllable * variant.length + scales.word
            hope = spoken + scales.lm * (variant.prior + beams.margin)
            if histories[0].score + hope + scales.boost * node.boost < best - width:
                break
            hope += scales.boost * variant.boost
            own = spoken + scales.lexicon * variant.lexicon + scales.boost * variant.boost
            for h in range(state.history_counts[token.origin]):
                history = histories[h]
                if history.score + hope < best - width:
                    break
                if history.tail == token.head:
                    continue
                if history.follows != ALL_TONES and not history.follows & variant.starts:
                    continue
                slot = (variant.lm_word * 31 + history.state * 1021) & _SLOTS - 1
                answer = state.answers[slot]
                if answer.question != np.int64(history.state + 1) << 32 | variant.lm_word:
                    answer.question = np.int64(history.state + 1) << 32 | variant.lm_word
                    answer.log_prob, answer.state = advance(lm, history.state, variant.lm_word)
                log_prob, following = answer.log_prob + variant.lm_offset, answer.state
                score = history.score + own + scales.lm * log_prob
                if score < best - width:
                    continue
                # The same word after the same history, with another boundary between the two.
                slot = (slot + word * 7 + history.word) & _SLOTS - 1
                new = state.new_arcs[state.seen[slot] if state.seen[slot] < count else 0]
                same = new.word == word and new.context == history.state and new.tail == token.tail
                if count and same and new.before == history.word:
                    if score <= new.score:
                        continue
                elif count < len(state.new_arcs):
                    new, state.seen[slot] = state.new_arcs[count], count
                    count += 1
                else:
                    continue
                new.score, new.lm = score, log_prob
                new.gain = own + scales.lm * new.lm + history.waited
                best = max(best, new.score)
                new.acoustic, new.source = token.acoustic + history.waited, history.node
                new.word, new.token = word, number
                new.before, new.context = history.word, history.state
                new.state, new.follows, new.tail = following, variant.follows, token.tail
    return count, best


@kernel
def _rival(
    histories: Records, count: np.int64, state: int, follows: int, tail: int | np.int64
) -> int:
    """The place of the history with this future, or `count`."""
    for h in range(count):
        history = histories[h]
        if history.state == state and history.follows == follows and history.tail == tail:
            return h
    return int(count)


@kernel
def _make_room(histories: Records, count: np.int64, score: float) -> int:
    """Move worse histories down, the last off the end if need be. Returns the free place, or -1."""
    place = min(int(count), len(histories) - 1)
    if place < count and score <= histories[place].score:
        return -1
    while place and histories[place - 1].score < score:
        histories[place] = histories[place - 1]
        place -= 1
    return place


@kernel
def _search(
    blanks: NDArray[np.float32],
    segments: Segments,
    words: _Words,
    scales: _Scales,
    beams: Beams,
    state: _State,
) -> int:
    """Returns the number of arcs."""
    lm, total, arcs, node_count = words.lm, len(blanks), state.arcs, 1
    opener = state.histories[0, 0]
    opener.state, opener.follows, opener.word = lm.start, ALL_TONES, NO_WORD
    state.history_counts[0] = 1
    used, previous, waited = np.int64(0), 0, 0.0
    for end in range(total + 1):
        state.token_ends[end + 1] = state.token_ends[end]
        histories, slack = state.histories[end], max(segments.slack[end], 0.0)
        if end:
            waited += blanks[end - 1]
            if slack >= beams.token:
                continue
            share = 1 - slack / beams.token
            size = _extend(end, beams.token * share, segments, words, scales, beams, state)
            state.token_ends[end + 1] += size
            width = beams.history * share
            earlier = state.histories[previous]
            best = earlier[0].score + waited
            found, best = _end_words(end, best, width, words, scales, beams, state)
            kept = arcs[used : used + beams.arcs]
            count = np.int64(0)
            for i in range(rank(state.new_arcs, found, best, width, kept, state.bins)):
                arc = kept[i]
                h = _rival(histories, count, arc.state, arc.follows, arc.tail)
                if h == len(histories):
                    continue
                history = histories[h]
                if h == count:
                    history.state, history.follows, history.tail = arc.state, arc.follows, arc.tail
                    history.score, history.node, history.word = arc.score, node_count, arc.word
                    count, node_count = count + 1, node_count + 1
                history.score, arc.target = max(history.score, arc.score), history.node
                arcs[used] = arc
                used += 1
            # Waiting through blanks covers the opening silence, and sounds that fit no word.
            for i in range(state.history_counts[previous]):
                old = earlier[i]
                score = old.score + waited
                h = _rival(histories, count, old.state, old.follows, np.int64(0))
                covered = h < count and old.node and histories[h].score > score - 1e-3
                if covered or score < best - width:
                    continue
                h = _make_room(histories, count, score)
                if h >= 0:
                    histories[h] = old
                    count += count < len(histories)
                    histories[h].score, histories[h].tail = score, 0
                    histories[h].waited += waited
            state.history_counts[end], previous, waited = count, end, 0.0
        for number, tree in enumerate(words.trees):
            for root in tree.roots:
                token, node = state.tokens[state.token_ends[end + 1]], tree.nodes[root]
                ahead = scales.lm * node.prior + scales.boost * node.boost
                token.score, token.origin = histories[0].score + ahead, end
                token.tree, token.node = number, root
                token.acoustic, token.head, token.tail = 0, 0, 0
                state.token_ends[end + 1] += 1

    histories, count = state.histories[total], state.history_counts[total]
    whole = False  # if no history may stand before a pause, the clip was cut and any will do
    for h in range(count):
        whole |= histories[h].follows & PAUSE != 0
    for h in range(count):
        history = histories[h]
        if history.follows & PAUSE or not whole:
            arc = arcs[used]
            arc.source, arc.target, arc.word, arc.token = history.node, node_count, NO_WORD, 0
            arc.acoustic = history.waited
            arc.lm = advance(lm, history.state, int(np.int32(END)))[0]
            arc.gain = arc.acoustic + scales.lm * arc.lm
            used += 1
    return int(used)
