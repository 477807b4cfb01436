"""The packed n-gram model, and the look-up that searches compile into their own loops.

An arc is an n-gram and a state is a history. Arcs are sorted by state, then by word, and state 0
is the empty history, whose arcs are the unigrams. Every number read from the arrays is clamped
before it is used as an index, so no content can make a look-up leave its arrays or loop for ever.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tone.kernels import kernel

RESERVED = ("<unk>", "<s>", "</s>")  # the first words of every model
UNKNOWN, START, END = range(3)


class LmArrays(NamedTuple):
    """Records are fields of the widths below, end to end with no padding. Logs are natural."""

    arcs: NDArray[np.uint32]  # records of (word, index into log_probs)
    states: NDArray[np.uint32]  # records of (first arc, shorter state, index into backoffs)
    marks: NDArray[np.uint32]  # for each 32 arcs: a bit for each that is a state; states so far
    log_probs: NDArray[np.float32]  # (2 ** prob_bits,)
    backoffs: NDArray[np.float32]  # (2 ** backoff_bits,)
    word_count: int
    arc_count: int
    state_count: int
    word_bits: int
    prob_bits: int
    arc_bits: int
    state_bits: int
    backoff_bits: int
    start: int  # the state at the start of a sentence


@kernel
def _field(records: NDArray[np.uint32], position: int, width: int) -> int:
    at = np.uint64(position >> 5)  # unsigned, which spares Numba's test for a negative index
    pair = np.int64(records[at]) | np.int64(records[at + np.uint64(1)]) << 32
    return pair >> (position & 31) & (1 << width) - 1  # type: ignore[return-value]


@kernel
def _count_bits(bits: int) -> int:
    bits -= bits >> 1 & 0x55555555
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
    return ((bits + (bits >> 4) & 0x0F0F0F0F) * 0x01010101 >> 24) & 0xFF


@kernel
def advance(lm: LmArrays, state: int, word: int) -> tuple[float, int]:
    """Log P(word | state) and the next state. Equal states have equal futures."""
    arc_width = lm.word_bits + lm.prob_bits
    state_width = lm.arc_bits + lm.state_bits + lm.backoff_bits
    wanted = word if 0 <= word < lm.word_count else UNKNOWN
    history = state if 0 <= state < lm.state_count else 0
    log_prob, scored = 0.0, False
    while True:
        record = history * state_width
        arc, found = wanted, True
        if history:
            arc = _field(lm.states, record, lm.arc_bits)
            size = min(_field(lm.states, record + state_width, lm.arc_bits), lm.arc_count) - arc
            while size > 1:
                half = size >> 1
                if _field(lm.arcs, (arc + half) * arc_width, lm.word_bits) <= wanted:
                    arc += half
                size -= half
            found = size > 0 and _field(lm.arcs, arc * arc_width, lm.word_bits) == wanted
        if found:
            if not scored:
                code = _field(lm.arcs, arc * arc_width + lm.word_bits, lm.prob_bits)
                log_prob, scored = log_prob + lm.log_probs[code], True
            block, bit = (arc >> 5) * 2, 1 << (arc & 31)
            if block < len(lm.marks) and lm.marks[block] & bit:
                following = lm.marks[block + 1] + _count_bits(lm.marks[block] & bit - 1)
                return log_prob, min(following, lm.state_count - 1)
            if history == 0:
                return log_prob, 0
        elif not scored:
            code = _field(lm.states, record + lm.arc_bits + lm.state_bits, lm.backoff_bits)
            log_prob += lm.backoffs[code]
        history = min(_field(lm.states, record + lm.arc_bits, lm.state_bits), history - 1)


@kernel
def score_words(lm: LmArrays, words: NDArray[np.int64]) -> NDArray[np.float64]:
    """The log-probability of each word of a text whose sentences each close with `END`."""
    log_probs = np.empty(len(words))
    state = lm.start
    for i, word in enumerate(words):
        log_probs[i], state = advance(lm, state, word)
        if word == END:
            state = lm.start
    return log_probs
