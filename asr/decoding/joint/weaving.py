"""One lattice from a transcript and its rivals, each of which differs from it in one place.

                  ┌─ 番石榴 ─┐         ┌─ 防止 ─┐
    ── 分享 ──────┴─ 番 石柳 ┴─ 虫害 ──┴─ 防治 ─┴── 方法 ──

A rival is a branch that gains or loses just what the whole rival does. So the best path takes
every good change that overlaps no better one, though no rival had them all.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from asr.decoding.joint.reading import Reading, Said
from asr.decoding.joint.vocabulary import Saying
from asr.lattice import ARC, NO_WORD, SYLLABLE, Lattice
from lexicons.words import Word


@dataclass(frozen=True, slots=True)
class _Words:
    sayings: list[Saying]

    def text(self, number: int) -> str:
        return self.word(number).text

    def word(self, number: int) -> Word:
        return self.sayings[number].word


def weave(base: Reading, rivals: Sequence[tuple[Reading, float]]) -> Lattice:
    """Each rival comes with how much likelier the decoder finds it than `base`, as a log."""
    said = list(base.words)
    parts = [_arcs(said)]
    # A node is named by the place in `base` that it comes after, and then by a number of its own.
    ends = [((place, 0), (place + 1, 0)) for place in range(len(said))]
    for rival, gain in rivals:
        start, stop, words = _branch(base.words, rival.words)
        arcs = _arcs(words)
        for name in "acoustic", "lm":  # an n-gram's effects reach past the branch
            whole = _total(rival.words, name) - _total(base.words, name)
            own = _total(words, name) - _total(base.words[start:stop], name)
            arcs[name][0] += whole - own
        arcs["decoder"][0] = gain
        inner = [(start, len(said) + place) for place in range(1, len(words))]
        ends += zip([(start, 0), *inner], [*inner, (stop, 0)], strict=True)
        said += words
        parts.append(arcs)

    arcs = np.concatenate(parts)
    nodes = {node: number for number, node in enumerate(sorted(set().union(*ends)))}
    arcs["source"], arcs["target"] = np.array([(nodes[a], nodes[b]) for a, b in ends]).T
    arcs["offset"] = arcs["length"].cumsum() - arcs["length"]
    sayings = [word.saying for word in said if word.saying]
    arcs["word"][arcs["length"] > 0] = np.arange(len(sayings))
    syllables = np.concatenate([np.zeros(0, SYLLABLE), *(one.syllables for one in sayings)])
    spikes = np.array([pair for word in said for pair in word.spikes]).reshape(-1, 2)
    syllables["first"], syllables["last"] = spikes.T
    return Lattice(arcs.take(arcs["source"].argsort(kind="stable")), syllables, _Words(sayings))


def _branch(base: Sequence[Said], rival: Sequence[Said]) -> tuple[int, int, list[Said]]:
    """The rival's words that stand in place of `base[start:stop]`. Neither side is empty."""
    most = min(len(base), len(rival)) - 1
    start = min(most, _shared(base, rival))
    after = min(most - start, _shared(base[::-1], rival[::-1]))
    # Two branches that meet must not overlap in time. So one that passes the middle of the gap
    # beside it takes in the word beyond.
    steps = [step for word in rival[start : len(rival) - after] for x in word.spikes for step in x]
    if steps and start and steps[0] <= _middle(base, start):
        start -= 1
    if steps and after and steps[-1] > _middle(base, len(base) - after):
        after -= 1
    return start, len(base) - after, list(rival[start : len(rival) - after])


def _middle(words: Sequence[Said], place: int) -> float:
    """The step halfway between a word and the one before it."""
    before, after = words[place - 1].spikes, words[place].spikes
    return (before[-1][1] + after[0][0]) // 2 if after else math.inf


def _shared(some: Sequence[Said], others: Sequence[Said]) -> int:
    """How many words at their start are the same, and at the same steps."""
    same = (a[:2] == b[:2] for a, b in zip(some, others, strict=False))
    return sum(takewhile(bool, same))


def _total(words: Sequence[Said], score: str) -> float:
    return float(sum(getattr(word, score) for word in words))


def _arcs(words: Sequence[Said]) -> NDArray[np.void]:
    arcs = np.zeros(len(words), ARC)
    arcs["word"] = NO_WORD
    for arc, (saying, spikes, acoustic, lm) in zip(arcs, words, strict=True):
        arc["length"], arc["acoustic"], arc["lm"] = len(spikes), acoustic, lm
        if saying:
            arc["lexicon"], arc["boost"] = saying.lexicon, saying.boost
    return arcs
