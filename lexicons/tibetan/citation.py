"""Tibetan as an ordinary dictionary reads it: the baseline that the SE lexicon is compared with."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from lexicons.tibetan.grammar import Analysis
from lexicons.tibetan.language import Tibetan
from lexicons.tibetan.sounds import sound
from lexicons.tibetan.spelling import parse_wylie
from lexicons.words import Entry, Reading, Syllable, Variant, Word


class CitationTibetan(Tibetan):
    """The same words and phones, with each syllable in its citation tone. There is no sandhi."""

    code = "bo-citation"
    contours: Mapping[str, str] = {tone: tone for tone in "HRLF"}
    tones = tuple(contours)
    roles = ("se1",)

    def __init__(self) -> None:
        super().__init__()
        self.unit_shapes = {(tone,): self.unit_shapes[tone,] for tone in self.contours}

    def read(self, text: str, lexicon: Sequence[Entry] = ()) -> Reading:
        reading = super().read(text, lexicon)
        return Reading(tuple(map(_cited, reading.words)), reading.unreadable)

    def variants(self, word: Word) -> list[Variant]:
        return [Variant(tuple(syllable.contour for syllable in word.syllables))]

    def sandhi(self, words: Sequence[Word]) -> list[Word]:
        return list(words)

    def syllabary(self) -> list[Syllable]:
        return [syllable for syllable in super().syllabary() if syllable.contour in self.contours]

    def _entries(self, readings: Sequence[Analysis], text: str, texts: list[str]) -> list[Entry]:
        return _merged(super()._entries(readings, text, texts))


def _merged(entries: Iterable[Entry]) -> list[Entry]:
    merged: dict[tuple[Syllable, ...], Entry] = {}
    for entry in entries:
        word = _cited(entry.word)
        known = merged.get(word.syllables, Entry(word, 0.0))
        merged[word.syllables] = Entry(known.word, known.weight + entry.weight)
    return list(merged.values())


@lru_cache(maxsize=1 << 16)
def _cited(word: Word) -> Word:
    syllables = []
    for syllable in word.syllables:
        spelling = parse_wylie(syllable.base) if syllable.role == "se0" else None
        tone = sound(spelling).citation if spelling else syllable.citation
        syllables.append(
            Syllable(syllable.text, syllable.base, syllable.phones, tone, tone, tone, "se1")
        )
    return replace(word, syllables=tuple(syllables), se=("se1",) * len(syllables))
