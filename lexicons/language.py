"""Everything that differs by language, behind one interface."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Protocol

from lexicons.support.plugins import Registry
from lexicons.words import Entry, Reading, Syllable, Variant, Word


class Language(Protocol):
    """Cheap to construct: dictionaries load when a method first needs them.

    Three more members are optional: `writing` (see `lexicons.writing`); `sounding_like(words)`,
    a part of `vocabulary()` that is quicker to list and holds the words' homophones; and
    `lone_shapes`, from a contour to its pitch shapes in a syllable spoken alone (see `tone.lone`).
    """

    code: str
    tones: tuple[str, ...]  # the labels that users see
    neutral: str  # the label of a toneless syllable
    contours: Mapping[str, str]  # each acoustic class, to its label
    roles: tuple[str, ...]  # values of `Syllable.role`
    onsets: tuple[str, ...]  # these three lists share no symbol, and no symbol has a space
    rimes: tuple[str, ...]
    codas: tuple[str, ...]

    def read(self, text: str, lexicon: Sequence[Entry] = ()) -> Reading:
        """Words, syllables and tones of text in the script or its romanisation."""

    def pronounce(self, text: str, pronunciation: str = "") -> list[Word]:
        """A lexicon word as spoken alone, likeliest reading first. Raises `ReadingError`."""

    def variants(self, word: Word) -> list[Variant]:
        """The tone patterns that sandhi can give `word`, across its boundaries too."""

    def sandhi(self, words: Sequence[Word]) -> list[Word]:
        """Dictionary words with the tones expected in this sequence. Needs no dictionary."""

    def syllabary(self) -> list[Syllable]:
        """Every distinct spoken syllable in every contour, with its romanisation as text."""

    def vocabulary(self) -> Iterable[Entry]:
        """Candidate words for a decoding lexicon, every single syllable's spelling included."""

    def segment(self, lines: Iterable[str]) -> Iterator[list[str]]:
        """Normalised sentences as lists of vocabulary words, for language models."""

    def tokens(self, text: str) -> list[str]:
        """The normalised characters or syllables that error rates count."""

    def join(self, words: Sequence[str]) -> str:
        """Words written as running text."""


LANGUAGES: Registry[Callable[[], Language]] = Registry(
    "language",
    {
        "zh": "lexicons.mandarin:Mandarin",
        "bo": "lexicons.tibetan:Tibetan",
        "bo-citation": "lexicons.tibetan:CitationTibetan",
    },
)


@cache
def get_language(code: str) -> Language:
    return LANGUAGES[code]()
