"""Running text as runs of one kind: characters, a number, letters, a pause."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from lexicons.mandarin.dictionary import Record
from lexicons.mandarin.numbers.reading import number_at, read_out
from lexicons.mandarin.script import HAN


class Kind(Enum):
    HAN = "han"
    NUMBER = "number"
    LETTERS = "letters"  # pinyin or a foreign word
    PAUSE = "pause"
    FOREIGN = "foreign"  # other scripts and symbols


class Run(NamedTuple):
    kind: Kind
    start: int
    end: int
    spoken: str  # folded, with a number read out


class Token(NamedTuple):
    kind: Kind
    written: str
    record: Record  # with no readings unless the dictionary has it
    start: int


_LATIN = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u0261\u1e00-\u1eff"
LETTERS = re.compile(
    rf"""[{_LATIN}] (?: [{_LATIN}\u0300-\u036f] | ['’](?=[{_LATIN}]) | (?<=[uU]):(?=e?[0-5])
      | [0-9](?!\.?[0-9])  # a tone, or the 3 of MP3. A longer number is a word of its own
      | (?<=[A-Za-z]) (?: &(?=[A-Z]) | -(?=[A-Z]|[0-9](?!\.?[0-9])|mail|fi\b)  # AT&T, Wi-Fi, GPT-4
                        | \.(?=(?:com|cn|net|org|js|io)(?![a-z])) )
    )* (?:(?<=[A-Z])(?:\+\+|\#))?""",
    re.VERBOSE,
)
SILENT = re.compile(
    r"[ \t\xa0\u2000-\u200f\u202f\u2060\u3000\ufe00-\ufe0f\ufeff\"'“”‘’「」『』《》〈〉]+"
)
_RUN = re.compile(
    rf"(?P<han>[{HAN}]+)|(?P<letters>(?x:{LETTERS.pattern}))|(?P<silent>{SILENT.pattern})"
    rf"|(?P<foreign>[^\W{HAN}{_LATIN}0-9_]+)|.",
    re.DOTALL,
)
_SPOKEN_SIGNS = frozenset("%&@#‰")


def runs(folded: str, start: int = 0, end: int | None = None) -> Iterator[Run]:
    """Spaces and quotation marks separate words, and are otherwise left out."""
    end = len(folded) if end is None else end
    while match := _RUN.match(folded, start, end):
        group = match.lastgroup
        if group == "han":
            yield Run(Kind.HAN, start, match.end(), match[0])
        elif group != "silent" and (number := number_at(folded, start, end)):
            match = number
            yield Run(Kind.NUMBER, start, match.end(), read_out(number))
        elif group != "silent":
            kind = Kind(group) if group else _kind_of_sign(match[0])
            yield Run(kind, start, match.end(), match[0])
        start = match.end()


def _kind_of_sign(sign: str) -> Kind:
    is_pause = unicodedata.category(sign)[0] in "PCZ" or sign in "~|<>`─⋯"
    return Kind.PAUSE if is_pause and sign not in _SPOKEN_SIGNS else Kind.FOREIGN
