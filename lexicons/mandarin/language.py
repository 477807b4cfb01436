"""Mandarin behind the `Language` interface."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from lexicons.errors import ReadingError
from lexicons.mandarin import polyphones, script, syllables
from lexicons.mandarin.dictionary import Record, bundled
from lexicons.mandarin.entries import (
    LETTER_NAMES,
    dictionary_word,
    plain_word,
    typed_sounds,
    typed_word,
    with_our_tones,
)
from lexicons.mandarin.pinyin import has_tone
from lexicons.mandarin.reader import Reader
from lexicons.mandarin.sandhi import sandhi, variants
from lexicons.mandarin.text import Kind, clauses, runs
from lexicons.mandarin.writing import WRITING
from lexicons.words import Entry, Reading, Syllable, Variant, Word

_LONGEST_ABBREVIATION = 5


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
    # In Chao's digits. Taiwan's second tone dips, and its third, like a half third, only falls.
    lone_shapes = {
        "1": ("55", "44"),
        "2": ("35", "335", "324", "323"),
        "3": ("214", "313", "21", "31", "211"),
        "4": ("51", "551", "52"),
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
            return _guess(text)
        if not text.strip():
            raise ReadingError("the word is missing")
        if word := plain_word(text, pronunciation):
            return [word]
        sounds = typed_sounds(text, pronunciation)
        if not all(map(has_tone, sounds)):
            ours = [one for word in Reader().read(text).words for one in word.syllables]
            sounds = with_our_tones(text, sounds, ours)
        return [typed_word(text, sounds)]

    def variants(self, word: Word) -> list[Variant]:
        return variants(word)

    def sandhi(self, words: Sequence[Word]) -> list[Word]:
        return sandhi(words)

    def syllabary(self) -> list[Syllable]:
        sounds = [base + tone for base in syllables.PHONES for tone in self.tones]
        return list(map(syllables.syllable, sounds, sounds))

    def vocabulary(self) -> Iterable[Entry]:
        return _entries(bundled())

    def sounding_like(self, words: Iterable[Word]) -> Iterable[Entry]:
        wanted = {" ".join(one.base for one in word.syllables) for word in words}
        return _entries(bundled().with_bases(wanted))

    def segment(self, lines: Iterable[str]) -> Iterator[list[str]]:
        cut = bundled().costs.cut
        known = bundled().characters
        for line in lines:
            for clause in clauses(script.fold(line)):
                if known.issuperset(clause):
                    yield cut(clause)
                else:
                    kept = "".join(one if one in known else " " for one in clause)
                    yield from map(cut, kept.split())

    def tokens(self, text: str) -> list[str]:
        found: list[str] = []
        for kind, _, _, spoken in runs(script.fold(text)):
            if kind is Kind.HAN or kind is Kind.NUMBER:
                found += spoken.replace("〇", "零")
            elif kind is Kind.LETTERS:
                found.append(spoken.lower())
        return found

    def join(self, words: Sequence[str]) -> str:
        """No spaces, except between two words in letters."""
        return re.sub(r"(?<=[0-9A-Za-z])\n(?=[0-9A-Za-z])", " ", "\n".join(words)).replace("\n", "")


def _entries(records: Iterable[Record]) -> Iterator[Entry]:
    for record in sorted(records, key=lambda record: record.cost):
        for sounds, share in polyphones.alone(record).items():
            yield Entry(dictionary_word(record.word, sounds.split(), record.pos), share)


def _guess(text: str) -> list[Word]:
    if text and (record := bundled().get(text) or bundled().get(script.fold(text))):
        return [
            dictionary_word(text, sounds.split(), record.pos) for sounds in polyphones.alone(record)
        ]
    words = Reader().read(text).words
    if not words:
        raise ReadingError(f'"{text}" has nothing to read')
    said = tuple(one for word in words for one in word.syllables or _spelled(word.text).syllables)
    return [replace(words[-1], text=text, syllables=said, pause=False)]


def _spelled(text: str) -> Word:
    """An abbreviation such as KTV, letter by letter."""
    letters = script.fold_forms(text)
    if len(letters) > _LONGEST_ABBREVIATION or not LETTER_NAMES.keys() >= set(letters):
        raise ReadingError(f'no reading is known for "{text}": give one in pinyin')
    return typed_word(text, " ".join(LETTER_NAMES[one] for one in letters).split())
