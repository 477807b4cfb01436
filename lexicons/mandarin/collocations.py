"""Tables that settle something about a character from the words around it.

A pattern is a regular expression with `_` in the character's place: `_[高低]` for 调 fits 调高 and
调低. It must match whole words, the character's own among them, so it doesn't fit 强调高效.

    _   the character                       N   a numeral
    !   the same, as a word of its own      P   a personal pronoun
    ~   the same, inside a longer word      。  punctuation, or an end of the text

A later `_` is the character again, as in `_一_` for 数一数.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, product

from lexicons.mandarin.dictionary import Record, read_table

_REACH = 4  # words on each side
_CLASSES = {"N": "0-9一二两三四五六七八九十百千几半", "P": "我你您他她它咱谁"}
_PLACE = re.compile(r"_|(?<!\(\?)!|~")


class Collocations:
    """A row has characters, an answer for each, and patterns. The first row that fits wins."""

    def __init__(self, name: str) -> None:
        self._rows: dict[str, list[tuple[str, str]]] = {}
        for characters, answers, patterns in read_table(name):
            for character, answer in zip(characters, answers.split(), strict=True):
                self._rows.setdefault(character, []).append((answer, patterns))
        self.characters = frozenset(self._rows)
        self._compiled = cache(self._compile)

    def answer(self, sentence: Sequence[Record], index: int, offset: int) -> str | None:
        """For the character at `offset` in the word at `index`."""
        word = sentence[index].word
        if word[offset] not in self.characters:
            return None
        before = _texts(sentence[max(index - _REACH, 0) : index][::-1])
        after = _texts(sentence[index + 1 : index + 1 + _REACH])
        middle = word[:offset] + ("!" if len(word) == 1 else "~") + word[offset + 1 :]
        around = "".join(before[::-1]) + middle + "".join(after)
        for answer, pattern in self._compiled(word[offset]):
            if pattern.search(around):
                lefts = accumulate(before, lambda later, earlier: earlier + later, initial=middle)
                spans = product(lefts, accumulate(after, initial=""))
                if any(pattern.fullmatch(left + right) for left, right in spans):
                    return answer
        return None

    def _compile(self, character: str) -> list[tuple[str, re.Pattern[str]]]:
        return [
            (answer, re.compile("|".join(_expanded(one, character) for one in patterns.split())))
            for answer, patterns in self._rows[character]
        ]


def _texts(words: Sequence[Record]) -> list[str]:
    """The words up to the nearest punctuation, which is written as a full stop."""
    texts: list[str] = []
    for record in words:
        if record.pos == "w":
            return [*texts, "。"]
        texts.append(record.word)
    return texts if len(texts) == _REACH else [*texts, "。"]


def _expanded(pattern: str, character: str) -> str:
    before, after = _PLACE.split(pattern, maxsplit=1)
    place = pattern[len(before)].replace("_", "[!~]")
    plain = before + place + after.replace("_", character)
    return re.sub(r"\[[^]]*\]|[NP]", _with_classes, plain)


def _with_classes(match: re.Match[str]) -> str:
    if match[0] in _CLASSES:
        return f"(?:[{_CLASSES[match[0]]}]{'们?' * (match[0] == 'P')})"
    return match[0].replace("N", _CLASSES["N"]).replace("P", _CLASSES["P"] + "们")
