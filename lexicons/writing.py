"""How a language's transcripts are written for people to read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from lexicons.errors import ToneasrError
from lexicons.language import Language
from lexicons.words import Word

# Rewrites a sentence's words, one for one. An empty word has been merged into the one before.
Style = Callable[[Sequence[str]], list[str]]


class Toned(Protocol):
    """A syllable of a text, or one that was recognised."""

    @property
    def text(self) -> str: ...
    @property
    def base(self) -> str: ...
    @property
    def citation(self) -> str: ...
    @property
    def expected(self) -> str: ...


def _labelled(base: str, tone: str) -> str:
    return base + tone if tone.isdigit() else f"{base}:{tone}"


def _romanised(text: str, syllables: Sequence[Toned]) -> str:
    return " ".join(_labelled(one.base, one.expected) for one in syllables)


def _outlined(words: Sequence[Word]) -> str:
    return " ".join(unit(word.syllables) if word.syllables else word.text for word in words)


def unit(syllables: Sequence[Toned]) -> str:
    """Syllables that belong together, and then their expected tones: `ni-hao[23]`."""
    bases, tones = (one.base for one in syllables), (one.expected for one in syllables)
    return f"{'-'.join(bases)}[{''.join(tones)}]"


@dataclass(frozen=True, slots=True)
class Writing:
    """A language may offer one as its `writing` attribute. Marks include any space after them."""

    comma: str = ", "
    stop: str = ". "
    question: str = "? "
    question_words: tuple[str, ...] = ()  # a sentence that ends in one of these is a question
    line_syllables: int = 14  # the most on one subtitle line
    styles: Mapping[str, Style] = field(default_factory=dict)
    with_tone: Callable[[str, str], str] = _labelled  # a base and a tone as one syllable: nǐ
    romanised: Callable[[str, Sequence[Toned]], str] = _romanised  # a word, from its syllables
    outline: Callable[[Sequence[Word]], str] = _outlined  # a sentence's units and their tones


def writing_of(language: Language) -> Writing:
    return getattr(language, "writing", Writing())


def style_of(language: Language, name: str) -> Style:
    if name not in (styles := writing_of(language).styles):
        raise ToneasrError(f'the language "{language.code}" has no "{name}" option')
    return styles[name]
