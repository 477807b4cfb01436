"""Looking words up by their text, in the lexicons and language model that the search walks."""

import zlib
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from asr.lattice import SYLLABLE
from asr.lm import UNKNOWN
from asr.search.graph import UNLISTED_LOG_PROB, Graph
from lexicons.errors import ReadingError
from lexicons.words import Word

FOREIGN_LOG_PROB = -12.0  # of a word in Latin letters that the lexicon lacks


@dataclass(frozen=True, slots=True, eq=False)
class Saying:
    """One reading of a word, in one tone pattern. Its scores are a lattice's."""

    word: Word
    units: list[tuple[int, ...]]  # of each syllable
    syllables: NDArray[np.void]  # of SYLLABLE, with no steps yet
    lm_word: int
    lm_offset: float
    lexicon: float = 0.0
    boost: float = 0.0


class Vocabulary:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        texts = chain.from_iterable(lexicon.texts for lexicon in graph.lexicons)
        live = np.flatnonzero(~graph.forest.muted)
        # Sorted hashes take a tenth of the time and memory that a dictionary would.
        hashes = np.fromiter(map(hash, texts), np.int64)[graph.forest.variants(live)["entry"]]
        order = hashes.argsort()
        self._hashes, self._numbers = hashes[order], live[order]

    def listed(self, text: str) -> list[Saying]:
        first, stop = (self._hashes.searchsorted(hash(text), side) for side in ("left", "right"))
        numbers = sorted(self._numbers[first:stop].tolist())
        return [self.saying(number) for number in numbers if self.graph.text(number) == text]

    def saying(self, number: int) -> Saying:
        """A variant of the graph, by the number that lattices give it."""
        graph = self.graph
        variants = graph.forest.variants(np.array([number]))
        written = graph.forest.syllables(variants)
        syllables = np.zeros(len(written), SYLLABLE)
        for name in "text", "contour", "role":
            syllables[name] = written[name]
        units = [graph.spellings.sequences[spelling] for spelling in written["spelling"]]
        scores = variants[["lm_word", "lm_offset", "lexicon", "boost"]].item()
        return Saying(graph.word(number), units, syllables, *scores)

    def guessed(self, text: str) -> list[Saying]:
        """A word that no lexicon has, as the language would read it. Empty if it can't."""
        try:
            words = self.graph.language.pronounce(text)
        except ReadingError:
            return []
        log_prob = FOREIGN_LOG_PROB if text.isascii() else UNLISTED_LOG_PROB
        offset = log_prob - float(self.graph.lm.unigrams[UNKNOWN])
        return [
            self._unlisted(replace(word, text=text), offset) for word in words if word.syllables
        ]

    def _unlisted(self, word: Word, lm_offset: float) -> Saying:
        spell, contours = self.graph.spellings.units.spell, list(self.graph.language.contours)
        units = [spell(syllable.phones, syllable.contour) for syllable in word.syllables]
        rows = [
            (0, 0, zlib.crc32(syllable.text.encode()), contours.index(syllable.contour), -1)
            for syllable in word.syllables
        ]
        return Saying(word, units, np.array(rows, SYLLABLE), UNKNOWN, lm_offset)
