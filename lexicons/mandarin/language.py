"""Mandarin behind the `Language` interface."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from lexicons.errors import ReadingError
from lexicons.mandarin import syllables
from lexicons.mandarin.dictionary import bundled
from lexicons.mandarin.entries import (
    plain_word,
    typed_sounds,
    typed_word,
    with_free_tones,
    with_our_tones,
)
from lexicons.mandarin.guessing import dictionary_entries, guess, latin_entries
from lexicons.mandarin.pinyin import has_tone
from lexicons.mandarin.reader import Reader
from lexicons.mandarin.sandhi import sandhi
from lexicons.mandarin.segmenting import plain, segment, tokens
from lexicons.mandarin.variants import variants
from lexicons.mandarin.writing import WRITING
from lexicons.words import Entry, Reading, Syllable, Variant, Word

_BETWEEN_CAPITALS = re.compile(r"(?<=^[A-Z])\n(?=[A-Z]$)", re.MULTILINE)
_BETWEEN_LETTERS = re.compile(r"(?<=[0-9A-Za-z])\n(?=[0-9A-Za-z])")


class Mandarin:
    code = "zh"
    tones: tuple[str, ...] = syllables.TONES
    neutral = syllables.NEUTRAL
    contours: Mapping[str, str] = {tone: tone for tone in syllables.TONES}
    roles: tuple[str, ...] = ("",)
    onsets: tuple[str, ...] = syllables.ONSETS
    rimes: tuple[str, ...] = syllables.RIMES
    codas: tuple[str, ...] = (syllables.ERHUA,)
    writing = WRITING
    # In Chao's digits, in running speech. The first of each is the target that a learner is shown.
    shapes = {"1": ("55",), "2": ("32235",), "3": ("3111",), "4": ("541",), "5": ("32",)}
    # Spoken alone. Taiwan's second tone dips, and its third, like a half third, only falls.
    lone_shapes = {
        "1": ("55", "44"),
        "2": ("35", "335", "3235", "324", "323"),
        "3": ("214", "2113", "3113", "3111", "21", "31", "211"),
        "4": ("51", "551", "52", "5521", "5311"),
    }
    tone_advice = {
        "1": "a first tone stays level near the top of your range",
        "2": "a second tone rises from the middle of your range",
        "3": "a third tone sinks to the bottom of your range",
        "4": "a fourth tone falls from the top of your range",
        "5": "a neutral tone is short and light",
    }

    def __init__(self) -> None:
        self._last_reader: Reader | None = None  # callers read many lines with one lexicon

    def read(self, text: str, lexicon: Sequence[Entry] = ()) -> Reading:
        reader = self._last_reader
        if reader is None or reader.lexicon != tuple(lexicon):
            reader = self._last_reader = Reader(lexicon)
        return reader.read(text)

    def pronounce(self, text: str, pronunciation: str = "") -> list[Word]:
        if not pronunciation.strip():
            return guess(text)
        if not text.strip():
            raise ReadingError("the word is missing")
        if word := plain_word(text, pronunciation):
            return [word]
        sounds = typed_sounds(text, pronunciation)
        if all(map(has_tone, sounds)):
            return [typed_word(text, sounds)]
        ours = [one for word in Reader().words(text) for one in word.syllables]
        word = typed_word(text, with_our_tones(text, sounds, ours))
        return [word if any(map(has_tone, sounds)) else with_free_tones(word)]

    def variants(self, word: Word) -> list[Variant]:
        return variants(word)

    def sandhi(self, words: Sequence[Word]) -> list[Word]:
        return sandhi(words)

    def syllabary(self) -> list[Syllable]:
        sounds = [base + tone for base in syllables.PHONES for tone in self.tones]
        return list(map(syllables.syllable, sounds, sounds))

    def vocabulary(self) -> Iterable[Entry]:
        return chain(dictionary_entries(bundled()), latin_entries())

    def sounding_like(self, words: Iterable[Word]) -> Iterable[Entry]:
        wanted = {" ".join(one.base for one in word.syllables) for word in words}
        return dictionary_entries(bundled().with_bases(wanted))

    def segment(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return chain.from_iterable(map(segment, lines))

    def tokens(self, text: str) -> list[str]:
        return tokens(text)

    def plain(self, text: str) -> str:
        return plain(text)

    def join(self, words: Sequence[str]) -> str:
        """No spaces, except between two words in letters. Lone capitals make one abbreviation."""
        lines = _BETWEEN_CAPITALS.sub("", "\n".join(words))
        return _BETWEEN_LETTERS.sub(" ", lines).replace("\n", "")
