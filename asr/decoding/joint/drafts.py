"""Transcripts as text, and the small edits that turn one into another."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from lexicons.language import Language
from lexicons.writing import Style, writing_of

# A word in Latin letters, then the marks and spaces that part words.
_PARTS = re.compile(r"([A-Za-z][A-Za-z0-9]*(?:['’][A-Za-z]+)*)|([\s,.?!:;，。？！：；、…]+)")
_NEAR = 2  # edits with no more tokens than this between them are also tried as one


class Token(NamedTuple):
    text: str  # a character or syllable, or a word in Latin letters
    marks: str = ""  # what the decoder wrote after it. It expects them, but we don't keep them


Draft = tuple[Token, ...]


class Edit(NamedTuple):
    """Put `tokens` in place of `draft[start:stop]`."""

    start: int
    stop: int
    tokens: Draft

    def applied(self, draft: Draft) -> Draft:
        """The marks stay where they were, as far as they can."""
        old, after = draft[self.start : self.stop], draft[self.stop :]
        head = [*draft[: self.start], *(Token(token.text) for token in self.tokens)]
        if len(self.tokens) == len(old):
            for place, token in enumerate(old, self.start):
                head[place] = head[place]._replace(marks=token.marks)
        elif head and old and old[-1].marks:
            head[-1] = head[-1]._replace(marks=old[-1].marks)
        elif self.start == len(draft) > 0:  # the last mark moves to the new end
            head[self.start - 1] = Token(draft[-1].text)
            head[-1] = head[-1]._replace(marks=draft[-1].marks)
        return (*head, *after)


def read_draft(text: str, language: Language) -> Draft:
    """The text as it is spoken: in the lexicon's script, and with its numbers read out."""
    plain = getattr(language, "plain", str)
    tokens: list[Token] = []
    for place, part in enumerate(_PARTS.split(plain(text))):
        if not part:
            continue
        if place % 3 == 0:
            tokens += map(Token, language.tokens(part))
        elif place % 3 == 1:
            tokens.append(Token(part))
        elif tokens:
            tokens[-1] = Token(tokens[-1].text, tokens[-1].marks + part)
    return tuple(tokens)


def written(draft: Draft, language: Language) -> str:
    text, start = "", 0
    for stop, token in enumerate(draft, 1):
        if token.marks or stop == len(draft):
            text += language.join([one.text for one in draft[start:stop]]) + token.marks
            start = stop
    return text


def in_each_script(draft: Draft, language: Language) -> list[str]:
    """As it is, and in each style that changes it a character for a character."""
    text = written(draft, language)
    styled = (style([text])[0] for style in writing_of(language).styles.values())
    return [text, *(other for other in styled if len(other) == len(text))]


def writer_like(text: str, language: Language) -> Callable[[Draft], str]:
    """Writes drafts in the styles that `text` has, such as digits or another script.

    The decoder chooses its styles, and scores text in any other as unlikely.
    """

    def write(draft: Draft, styles: Iterable[Style]) -> str:
        words = [written(draft, language)]
        for style in styles:
            words = style(words)
        return words[0]

    def strange(styles: Iterable[Style]) -> int:
        return len(set(write(own, styles)) - set(text))

    own = read_draft(text, language)
    chosen: list[Style] = []
    for style in writing_of(language).styles.values():
        if (count := strange(chosen)) and strange([*chosen, style]) < count:
            chosen.append(style)
    return partial(write, styles=chosen)


def keys(draft: Draft) -> tuple[str, ...]:
    """What two drafts share if they say the same."""
    return tuple(token.text.lower() for token in draft)


def differences(draft: Draft, other: Draft) -> list[Edit]:
    """The edits that together turn `draft` into `other`."""
    changes = SequenceMatcher(None, keys(draft), keys(other), autojunk=False).get_opcodes()
    return [Edit(a, b, other[c:d]) for kind, a, b, c, d in changes if kind != "equal"]


def near(draft: Draft, others: Iterable[Draft]) -> list[Draft]:
    """Each way to change one place of `draft` into what one of the others has there."""
    found: dict[tuple[str, ...], Draft] = {}
    for other in others:
        for edit in _edits_towards(draft, other):
            changed = edit.applied(draft)
            found.setdefault(keys(changed), changed)
    return list(found.values())


def _edits_towards(draft: Draft, other: Draft) -> Iterator[Edit]:
    """Each difference alone, and each pair of close ones together."""
    edits = differences(draft, other)
    yield from edits
    for first, second in pairwise(edits):
        if second.start - first.stop <= _NEAR:
            between = draft[first.stop : second.start]
            yield Edit(first.start, second.stop, (*first.tokens, *between, *second.tokens))


def with_edits(draft: Draft, edits: Sequence[Edit]) -> Draft:
    """`edits` are in order and don't overlap."""
    for edit in reversed(edits):
        draft = edit.applied(draft)
    return draft
