"""A tiny tone language, and an exhaustive search to compare the real one with."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from asr.lm import NgramModel
from asr.lm.lexicon import Lexicon
from asr.search.graph import Graph
from asr.search.native.beams import Beams
from asr.units import BLANK, TonedUnits
from lexicons.errors import ReadingError
from lexicons.words import Entry, Syllable, Variant, Word

WIDE = Beams(1e3, 1e3, 1e3, 1e3, 1e3, 1e3, 64, 64, 2048, 512, 4096, 10_000)


class Tiny:
    """Syllables are written as spoken, like `ba1`. Tone 2 becomes 1 before another 2."""

    code, tones, neutral = "tiny", ("1", "2"), ""
    contours = {"1": "1", "2": "2"}
    roles, onsets, rimes, codas = ("first", "later"), ("b", "d"), ("a", "i"), ()

    def pronounce(self, text, pronunciation=""):
        if not all(sound in SOUNDS for sound in (pronunciation or text).split("-")):
            raise ReadingError(text)
        return [word(text, pronunciation or text)]

    def join(self, words):
        return "".join(words)

    def tokens(self, text):
        return list(text)

    def variants(self, word):
        contours = tuple(syllable.contour for syllable in word.syllables)
        if contours[-1] == "1":
            return [Variant(contours)]
        return [Variant(contours), Variant((*contours[:-1], "1"), frozenset("2"), -0.25)]


class WholeSyllables:
    """One unit a syllable, so that equal units meet across a boundary."""

    def __init__(self):
        self.symbols = [BLANK, *SOUNDS]

    def spell(self, phones, contour):
        return (self.symbols.index("".join(phones) + contour),)


TINY = Tiny()
SOUNDS = ["".join(parts) for parts in product(TINY.onsets, TINY.rimes, TINY.tones)]
TONED = TonedUnits.learn(TINY, [], 0)


def word(text, reading):
    sounds = reading.split("-")
    texts = text if len(text) == len(sounds) else sounds
    return Word(
        text,
        tuple(
            Syllable(written, s[:2], (s[0], s[1]), s[2], s[2], s[2], TINY.roles[i > 0])
            for i, (written, s) in enumerate(zip(texts, sounds, strict=True))
        ),
    )


def entry(text, reading, weight=1.0):
    return Entry(word(text, reading), weight)


def graph_of(entries, sentences, units=TONED, order=3):
    lm = NgramModel.build(sentences, order, [entry.word.text for entry in entries])
    return Graph.build(Lexicon.compile(entries, TINY), lm, units, TINY)


def speech(reading, units=TONED, doubt=8.0):
    """Log-probabilities with a spike for each unit. A rival such as `ba1/ba2` comes second."""
    rows = [[0]]
    for syllable in reading.split():
        spellings = [units.spell(s[:2], s[2]) for s in syllable.split("/")]
        rows += [*zip(*spellings, strict=True), [0], [0]]
    logits = np.full((len(rows), len(units.symbols)), -30.0)
    for step, rivals in enumerate(rows):
        for place, unit in reversed(list(enumerate(rivals))):
            logits[step, unit] = -doubt * place
    return normalised(logits)


def normalised(logits):
    return (logits - np.logaddexp.reduce(logits, 1, keepdims=True)).astype(np.float32)


@dataclass
class Case:
    entries: list
    graph: Graph
    log_probs: np.ndarray


def random_case(seed, units):
    rng = np.random.default_rng(seed)
    entries = [
        entry(chr(65 + rng.integers(6)), "-".join(rng.choice(SOUNDS, length)), rng.uniform(0.2, 1))
        for length in [1, 1, 1, 1, 2, 2, 3]
    ]
    texts = [entry.word.text for entry in entries]
    sentences = [rng.choice(texts, rng.integers(1, 5)).tolist() for _ in range(12)]
    graph = graph_of(entries, sentences, units, order=int(rng.integers(1, 4)))
    steps = rng.integers(0, 9 if units is TONED else 5)
    return Case(entries, graph, normalised(rng.normal(0, 3, (steps, len(units.symbols)))))


def viterbi(log_probs, labels):
    states = np.zeros(2 * len(labels) + 1, int)
    states[1::2] = labels
    may_skip = np.append([False, False], states[2:] != states[:-2])[: len(states)]
    scores = np.full(len(states), -np.inf)
    scores[0] = 0
    for row in log_probs:
        padded = np.append([-np.inf, -np.inf], scores)
        skips = np.where(may_skip, padded[:-2], -np.inf)
        scores = np.maximum.reduce([scores, padded[1:-1], skips]) + row[states]
    return scores[-2:].max()


def exhaustive(case, weights):
    """The best score of every word sequence that fits in the steps."""
    units, best = case.graph.spellings.units, {}

    def visit(texts, labels, score, before):
        if before is None:
            total = (
                score + viterbi(case.log_probs, labels) + weights.lm * case.graph.lm.score(texts)
            )
            best[texts] = max(best.get(texts, -np.inf), total)
        for entry in case.entries:
            syllables = entry.word.syllables
            if before is not None and syllables[0].citation not in before:
                continue
            for variant in TINY.variants(entry.word):
                longer = labels + [
                    unit
                    for syllable, contour in zip(syllables, variant.contours, strict=True)
                    for unit in units.spell(syllable.phones, contour)
                ]
                own = weights.lexicon * (math.log(entry.weight) + variant.log_prob)
                own += weights.word + weights.syllable * len(syllables)
                if len(longer) <= len(case.log_probs):
                    visit((*texts, entry.word.text), longer, score + own, variant.before)

    visit((), [], 0.0, None)
    return best
