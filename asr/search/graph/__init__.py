"""What a search walks: lexicons bound to a model's units and a language model."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.lattice import ARC, NO_WORD, SYLLABLE, Lattice, Weights
from asr.lattice.paths import renumbered
from asr.lm import RESERVED, UNKNOWN, NgramModel
from asr.lm.lexicon import Lexicon, starts
from asr.search.graph.favour import favoured
from asr.search.graph.forest import Forest
from asr.search.graph.rarity import unit_rarities
from asr.search.graph.spellings import Spellings
from asr.search.graph.word_tree import EntryScores, WordTree, build_word_tree, tree_of
from asr.units import Units
from lexicons.errors import ReadingError, ToneasrError
from lexicons.language import Language
from lexicons.words import Entry, Word

log = logging.getLogger(__name__)

UNLISTED_LOG_PROB = -20.0  # of a lexicon's word that the language model lacks


class Pronunciation(NamedTuple):
    """One variant, for searches that compile a graph of their own."""

    number: int  # the `word` of its lattice arcs
    lm_word: int
    lm_offset: float  # to add to the language model's score
    spellings: list[tuple[int, ...]]  # the units of each syllable
    lexicon: float
    boost: float
    starts: int  # word b may follow word a if `a.follows & b.starts`
    follows: int  # it may end the utterance if `follows & PAUSE`


@dataclass(frozen=True, eq=False)
class Graph:
    """Immutable, so threads can share it. Adding words makes a new one."""

    language: Language
    lm: NgramModel
    spellings: Spellings
    lexicons: tuple[Lexicon, ...]
    forest: Forest
    rarities: NDArray[np.float32]  # of each unit in the model's own words

    @classmethod
    def build(cls, lexicon: Lexicon, lm: NgramModel, units: Units, language: Language) -> "Graph":
        """Words are matched to the language model by their text, so any model will do."""
        tree, spellings = build_word_tree(lexicon, _scores(lexicon, lm), Spellings(units), language)
        rarities = unit_rarities(tree, spellings)
        graph = cls(language, lm, spellings, (lexicon,), Forest.of(tree), rarities)
        unread = np.ones(len(lm.words), np.bool_)
        unread[tree.variants["lm_word"]] = unread[: len(RESERVED)] = False
        if not unread.any():
            return graph
        texts = [lm.words[number] for number in np.flatnonzero(unread).tolist()]
        guessed = Lexicon.compile(_guess_readings(texts, language), language)
        if len(texts) == len(lm.words) - len(RESERVED) and not len(guessed):
            raise ToneasrError(f'no word of the language model can be read as "{language.code}"')
        return graph._adding(guessed, _scores(guessed, lm))

    def with_entries(self, entries: Iterable[Entry], closed: bool = False) -> "Graph":
        """This graph with a user's words favoured, or, if `closed`, with those words alone.

        A user's readings of a word replace all earlier ones.
        """
        lexicon = Lexicon.compile(entries, self.language)
        if not len(lexicon):
            if closed:
                raise ToneasrError("a closed vocabulary needs a lexicon with at least one word")
            return self
        scores = favoured(lexicon, _scores(lexicon, self.lm), closed)
        if closed:
            # All spellings stay, so that other speech still has syllable boundaries.
            tree, spellings = build_word_tree(lexicon, scores, self.spellings, self.language)
            return replace(self, spellings=spellings, lexicons=(lexicon,), forest=Forest.of(tree))
        graph = self._adding(lexicon, scores)
        listed, suspects = set(lexicon.texts), self.forest.having(scores.lm_word)
        graph.forest.muted[[number for number in suspects if self.text(number) in listed]] = True
        return graph

    def with_copies(self, numbers: Sequence[int], boost: float) -> "Graph":
        """This graph and copies of some variants, numbered last, with that much more boost."""
        copies = self.forest.variants(np.array(numbers, np.intp))
        syllables = self.forest.syllables(copies)
        copies["boost"] += boost
        copies["offset"] = starts(copies["length"])
        return replace(self, forest=self.forest.adding(tree_of(copies, syllables)))

    @cached_property
    def tree(self) -> WordTree:
        """A copy of all the words as one tree, for searches that compile a graph of their own."""
        return self.forest.whole()

    def likelihoods(self, log_probs: NDArray[np.float32], weights: Weights) -> NDArray[np.float32]:
        """A network's scores, less some of its liking for common units.

        The language model has that liking too, and it should not count twice.
        """
        return log_probs + np.float32(weights.rarity) * self.rarities

    def text(self, number: int) -> str:
        lexicon, entry = self._entry(number)
        return lexicon.texts[entry]

    def word(self, number: int) -> Word:
        lexicon, entry = self._entry(number)
        return lexicon.word(entry)

    def numbers(self, text: str) -> list[int]:
        """The variants of a word that a search can find."""
        alike = self.forest.having(np.array([self.lm.numbers.get(text, UNKNOWN)]))
        return [number for number in alike if self.text(number) == text]

    def pronunciations(self) -> Iterator[Pronunciation]:
        spelled = [self.spellings.sequences[n] for n in self.tree.syllables["spelling"].tolist()]
        for number, variant in enumerate(self.tree.variants.tolist()):
            word, lm_offset, lexicon, boost, prior, opens, follows, _, offset, length = variant
            if prior > -math.inf:
                units = spelled[offset : offset + length]
                yield Pronunciation(number, word, lm_offset, units, lexicon, boost, opens, follows)

    def lattice(
        self, found: NDArray[np.void], first: NDArray[np.integer], last: NDArray[np.integer]
    ) -> Lattice:
        """A lattice from a search's arcs, with all that the lexicon knows filled in.

        `found` has the fields source, target, word, acoustic and lm, in any order of arcs. Every
        arc is on a whole path from node 0 and leads to a greater node, and the arcs whose word is
        `NO_WORD` share the greatest. `first` and `last` hold the steps of all the arcs' syllables,
        end to end.
        """
        arcs = np.zeros(len(found), ARC)
        for name in "source", "target", "word", "acoustic", "lm":
            arcs[name] = found[name]
        renumbered(arcs)
        spoken = np.flatnonzero(found["word"] != NO_WORD)
        variants = self.forest.variants(found["word"][spoken])
        for name in "length", "lexicon", "boost":
            arcs[name][spoken] = variants[name]
        arcs["offset"] = starts(arcs["length"])
        written = self.forest.syllables(variants)
        syllables = np.empty(len(written), SYLLABLE)
        syllables["first"], syllables["last"] = first, last
        for name in "text", "contour", "role":
            syllables[name] = written[name]
        return Lattice(arcs.take(np.argsort(arcs["source"], kind="stable")), syllables, self)

    def _adding(self, lexicon: Lexicon, scores: EntryScores) -> "Graph":
        tree, spellings = build_word_tree(lexicon, scores, self.spellings, self.language)
        tree.variants["entry"] += sum(map(len, self.lexicons))
        forest = self.forest.adding(tree)
        return replace(self, spellings=spellings, lexicons=(*self.lexicons, lexicon), forest=forest)

    def _entry(self, number: int) -> tuple[Lexicon, int]:
        entry = self.forest.entry(number)
        for lexicon in self.lexicons:
            if entry < len(lexicon):
                break
            entry -= len(lexicon)
        return lexicon, entry


def _scores(lexicon: Lexicon, lm: NgramModel) -> EntryScores:
    """A word that the language model lacks borrows the contexts of `<unk>`."""
    words = _lm_words(lexicon.texts, lm)
    unigrams = lm.unigrams[words]
    offsets = np.where(words == UNKNOWN, UNLISTED_LOG_PROB - unigrams, np.float32(0))
    shares = np.log(lexicon.tables.weights.clip(1e-30))
    return EntryScores(words, offsets, unigrams, shares, np.zeros_like(shares))


def _lm_words(texts: Sequence[str], lm: NgramModel) -> NDArray[np.int32]:
    column, changes = np.array(texts, object), np.ones(len(texts), np.bool_)
    changes[1:] = column[1:] != column[:-1]
    # A model's own two parts list their words alike, which spares start-up a large dictionary.
    if column[changes].tolist() == lm.words[len(RESERVED) :]:
        return changes.cumsum(dtype=np.int32) + np.int32(len(RESERVED) - 1)
    words = np.fromiter(map(lm.numbers.get, texts, repeat(UNKNOWN)), np.int32)
    return np.where(words < len(RESERVED), np.int32(UNKNOWN), words)


def _guess_readings(texts: Sequence[str], language: Language) -> list[Entry]:
    entries, unreadable = [], []
    for text in texts:
        try:
            entries += [Entry(replace(word, text=text)) for word in language.pronounce(text)[:1]]
        except ReadingError:
            unreadable.append(text)
    if unreadable:
        log.warning(
            "%d of the language model's words have no reading and can't be recognised: %s",
            len(unreadable),
            " ".join(unreadable[:5]) + (" ..." if len(unreadable) > 5 else ""),
        )
    return entries
