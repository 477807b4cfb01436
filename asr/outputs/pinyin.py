"""Text in its language's romanisation: for Mandarin, pinyin with tone marks."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from asr.outputs.text import one_field
from asr.result import Result
from lexicons.language import Language
from lexicons.words import Reading
from lexicons.writing import writing_of

_LATIN_MARKS = str.maketrans("。、「」『』《》", ".,“”‘’“”")


class PinyinWriter:
    """A line for each part of a recording. In a shared stream, `name<TAB>` and one line in all."""

    suffix = ".pinyin.txt"
    shareable = True

    def __init__(self, language: Language, shared: bool = False) -> None:
        self._romanised, self._shared = writing_of(language).romanised, shared

    def __call__(self, parts: Iterable[Result]) -> Iterator[str]:
        separator = ""
        for number, part in enumerate(parts):
            if self._shared and not number:
                yield one_field(part.audio) + "\t"
            if part.words:
                pairs = ((self._romanised(w.text, w.syllables), w.punctuation) for w in part.words)
                yield separator + _spaced(piece for pair in pairs for piece in pair)
                separator = " " if self._shared else "\n"
        yield "\n"


def romanised_text(text: str, reading: Reading, language: Language) -> str:
    """`text` with each word that can be read in its romanisation, and all else in its place."""
    romanised = writing_of(language).romanised
    pieces, done = [], 0
    for word in reading.words:
        if (start := text.find(word.text, done)) >= 0:
            pieces.append(text[done:start])
            done = start + len(word.text)
        pieces.append(romanised(word.text, word.syllables) if word.syllables else word.text)
    return _spaced([*pieces, text[done:]])


def _spaced(pieces: Iterable[str]) -> str:
    """Words and punctuation, written and spaced as in English."""
    text = " ".join(pieces).translate(_LATIN_MARKS)
    text = re.sub("[\uff01-\uff5e]+", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    return re.sub(r" (?=[,.!?;:)”’])|(?<=[(“‘]) ", "", " ".join(text.split()))
