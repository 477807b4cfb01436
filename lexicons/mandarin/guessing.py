"""The readings of a lexicon's word when none is given, and those of the bundled vocabulary."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import exp

from lexicons.errors import ReadingError
from lexicons.mandarin import latin, polyphones, script
from lexicons.mandarin.choices import in_a_row
from lexicons.mandarin.dictionary import Record, bundled
from lexicons.mandarin.entries import (
    LATIN_TAG,
    dictionary_word,
    latin_word,
)
from lexicons.mandarin.reader import Reader
from lexicons.mandarin.text import LETTERS
from lexicons.mandarin.variants import SHORT_COSTS
from lexicons.words import Entry, Syllable, Word


def dictionary_entries(records: Iterable[Record]) -> Iterator[Entry]:
    for record in sorted(records, key=lambda record: record.cost):
        for sounds, share in polyphones.alone(record).items():
            yield Entry(dictionary_word(record.word, sounds.split(), record.pos), share)


def latin_entries() -> Iterator[Entry]:
    """A word's ways sound much alike, so they don't split its probability between them.

    The language model keeps these words in their place, so their weights undo `SHORT_COSTS`.
    """
    for text in [*(text for text, _ in latin.common().values()), *latin.LETTER_NAMES]:
        ways = latin.ways_to_say(text)
        for way, cost in ways.items():
            lift = SHORT_COSTS.get(len(way), 0.0) if len(way) > 1 and len(text) > 1 else 0.0
            yield Entry(latin_word(text, way), exp(lift + min(ways.values()) - cost))


def guess(text: str) -> list[Word]:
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
