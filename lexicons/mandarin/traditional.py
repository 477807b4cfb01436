"""Simplified characters to Taiwan's traditional forms, a word at a time.

OpenCC converts each word. Where a character has several forms, as 发 has 發 and 髮, the first of
these to speak decides: a surname, its sound, a collocation, or a model of real traditional text.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache

from lexicons.mandarin import polyphones
from lexicons.mandarin.collocations import Collocations
from lexicons.mandarin.dictionary import Record, read_data
from lexicons.mandarin.loglinear import Model, Question
from lexicons.mandarin.names import NAME_TAG
from lexicons.mandarin.reader import Reader
from lexicons.mandarin.script import by_opencc
from lexicons.mandarin.text import Kind, Token

_AS_SURNAMES = {one: one for one in "范余于姜沈朴岳涂游郁谷曲卜占蒙干后丑向"} | {"钟": "鍾"}
_BY_SOUND = {"干gan1": "乾", "发fa4": "髮", "只zhi1": "隻", "系ji4": "繫", "卷juan3": "捲"}
_BY_SOUND |= {"脏zang1": "髒", "划hua2": "划", "扎za1": "紮"}
_SOUNDED = frozenset(key[0] for key in _BY_SOUND)


def to_traditional(text: str, model: Model | None = None) -> str:
    """One character for each of `text`'s. Those that are traditional already stay."""
    model = model or _bundled_model()
    letters = list(text)
    for place, form, question in forms(text, model.answers):
        letters[place] = model.answer(question) if question else form
    return "".join(letters)


def forms(
    text: str, options: Callable[[str], Sequence[str]]
) -> Iterator[tuple[int, str, Question | None]]:
    """Each simplified character's place, its form, and a question if that form is in doubt."""
    tokens = list(_reader().tokens(text))
    sentence = [token.record for token in tokens]
    in_context = by_opencc(text)
    for index, (kind, written, record, start) in enumerate(tokens):
        if kind is Kind.NUMBER:  # it may hold 万 or a unit
            yield from ((at, form, None) for at, form in enumerate(_alone(written), start))
        elif kind is Kind.HAN:
            for offset, (character, form) in enumerate(
                zip(written, _alone(record.word), strict=True)
            ):
                if character != record.word[offset]:
                    continue
                if settled := _settled(sentence, index, offset):
                    yield start + offset, settled, None
                elif len(known := options(character)) > 1:
                    votes = form, in_context[start + offset]
                    yield start + offset, form, _question(tokens, index, offset, votes, known)
                else:
                    yield start + offset, form, None


def _settled(sentence: Sequence[Record], index: int, offset: int) -> str | None:
    record = sentence[index]
    character = record.word[offset]
    if record.pos == NAME_TAG and not offset:
        return _AS_SURNAMES.get(character)
    if character in _SOUNDED and record.readings:
        sound = polyphones.settled(sentence, index).get(offset, "")
        if character + sound in _BY_SOUND:
            return _BY_SOUND[character + sound]
    return _collocations().answer(sentence, index, offset)


def _question(
    tokens: Sequence[Token], index: int, offset: int, votes: tuple[str, str], known: Sequence[str]
) -> Question:
    edge = Record("。", 0.0, "w", {})
    record = tokens[index].record
    before = tokens[index - 1].record if index else edge
    after = tokens[index + 1].record if index + 1 < len(tokens) else edge
    left = ("。" if before.pos == "w" else before.word[-4:]) + record.word[:offset]
    right = record.word[offset + 1 :] + ("。" if after.pos == "w" else after.word[:4])
    size = min(len(record.word), 3)
    context = [f"{size}{votes[0]}{votes[1]}", f"<{left[-1]}", f">{right[0]}"]
    if size == 1:
        context += f"w<{left}", f"w>{right}", f"p<{before.pos}", f"p>{after.pos}"
    else:
        context += f"w={record.word}", f"p={record.pos}"
    shared = [(f"word{size}", votes[0]), (f"text{size}", votes[1])]
    return Question(record.word[offset], tuple(dict.fromkeys([*votes, *known])), shared, context)


_alone = lru_cache(maxsize=1 << 16)(by_opencc)
_reader = cache(Reader)


@cache
def _collocations() -> Collocations:
    return Collocations("forms.tsv")


@cache
def _bundled_model() -> Model:
    return Model(read_data("traditional.txt.gz"))
