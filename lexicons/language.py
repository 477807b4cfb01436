"""Everything that differs by language, behind one interface."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Protocol

from lexicons.support.plugins import Registry
from lexicons.words import Entry, Reading, Syllable, Variant, Word


class Language(Protocol):
    """Cheap to construct: dictionaries load when a method first needs them.

    These members are optional:

    - `writing`: see `lexicons.writing`.
    - `sounding_like(words)`: a part of `vocabulary()` that is quicker to list, and holds the
      words' homophones.
    - `plain(text)`: the text as a transcript would have it, with its punctuation and spaces.
    - `shapes` and `lone_shapes`: from a contour to its pitch shapes in Chao's digits, in running
      speech and in a syllable spoken alone. See `tone.shapes`.
    - `tone_advice`: from a tone's label to a phrase that tells a learner how to say it.
    - `nearest`: the nearest sounds of a language whose network this one may borrow. See
      `lexicons.nearest`.
    - `tone_step`: the usual rise in log F0 from one of Chao's levels to the next.
    - `role_shapes`: from a role and a contour to the target shape, where it differs from `shapes`.
    - `unit_shapes`: tone patterns that span several syllables. See `tone.patterns`.
    - `se_widths`: the syllables in each kind of SE unit.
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


# The letters and digits of each built-in language's own script.
_SCRIPTS = {
    "zh": re.compile("[\u3400-\u9fff\U00020000-\U000323af]"),
    "bo": re.compile("[\u0f00\u0f20-\u0f33\u0f40-\u0fbc]"),
}


def code_by_script(text: str) -> str | None:
    """The language whose script `text` is mostly in. None for pinyin, Wylie and the like."""
    counts = {code: script.subn("", text)[1] for code, script in _SCRIPTS.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


@cache
def get_language(code: str) -> Language:
    return LANGUAGES[code]()
