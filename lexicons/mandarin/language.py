"""Mandarin behind the `Language` interface."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from math import exp

from lexicons.errors import ReadingError
from lexicons.mandarin import latin, polyphones, script, syllables
from lexicons.mandarin.choices import in_a_row
from lexicons.mandarin.dictionary import Record, bundled
from lexicons.mandarin.entries import (
    LATIN_TAG,
    dictionary_word,
    latin_word,
    plain_word,
    typed_sounds,
    typed_word,
    with_free_tones,
    with_our_tones,
)
from lexicons.mandarin.pinyin import has_tone
from lexicons.mandarin.reader import Reader
from lexicons.mandarin.sandhi import sandhi
from lexicons.mandarin.segmenting import plain, segment, tokens
from lexicons.mandarin.text import LETTERS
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
    shapes = {"1": ("55",), "2": ("335",), "3": ("211",), "4": ("551",), "5": ("32",)}
    # Spoken alone. Taiwan's second tone dips, and its third, like a half third, only falls.
    lone_shapes = {
        "1": ("55", "44"),
        "2": ("35", "335", "324", "323"),
        "3": ("214", "313", "21", "31", "211"),
        "4": ("51", "551", "52"),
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
            return _guess(text)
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
        return chain(_entries(bundled()), _latin_entries())

    def sounding_like(self, words: Iterable[Word]) -> Iterable[Entry]:
        wanted = {" ".join(one.base for one in word.syllables) for word in words}
        return _entries(bundled().with_bases(wanted))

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


def _entries(records: Iterable[Record]) -> Iterator[Entry]:
    for record in sorted(records, key=lambda record: record.cost):
        for sounds, share in polyphones.alone(record).items():
            yield Entry(dictionary_word(record.word, sounds.split(), record.pos), share)


def _latin_entries() -> Iterator[Entry]:
    for text in [*(text for text, _ in latin.common().values()), *latin.LETTER_NAMES]:
        ways = latin.ways_to_say(text)
        total = sum(exp(-cost) for cost in ways.values())
        yield from (Entry(latin_word(text, way), exp(-cost) / total) for way, cost in ways.items())


def _guess(text: str) -> list[Word]:
    if text and (record := bundled().get(text) or bundled().get(script.fold(text))):
        return [
            dictionary_word(text, sounds.split(), record.pos) for sounds in polyphones.alone(record)
        ]
    words = Reader().words(text)
    if LETTERS.search(script.fold_forms(text)) and not _is_pinyin(words):
        return _with_letters(text)
    if not words:
        raise ReadingError(f'"{text}" has nothing to read')
    return [replace(words[-1], text=text, syllables=_syllables(words), pause=False)]


def _is_pinyin(words: Sequence[Word]) -> bool:
    return all(word.syllables and word.pos != LATIN_TAG for word in words)


def _syllables(words: Sequence[Word]) -> tuple[Syllable, ...]:
    if unread := [word.text for word in words if not word.syllables]:
        raise ReadingError(f'no reading is known for "{unread[0]}": give one in pinyin')
    return tuple(one for word in words for one in word.syllables)


def _with_letters(text: str) -> list[Word]:
    """A word such as "Apple Pay" or "3D打印", in each way that its letters and digits are said."""
    choices = []
    for part in re.findall(rf"[{script.HAN}]+|[^{script.HAN}]+", script.fold_forms(text)):
        if script.ALL_HAN.match(part):
            choices.append({_syllables(Reader().words(part)): 0.0})
        elif ways := latin.ways_to_say(part):
            choices.append({latin_word(part, way).syllables: cost for way, cost in ways.items()})
        elif any(map(str.isalnum, part)):
            raise ReadingError(f'no reading is known for "{part}": give one in pinyin')
    return [Word(text, said, LATIN_TAG) for said in in_a_row(choices, latin.MOST_WAYS)]
