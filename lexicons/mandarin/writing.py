"""Mandarin transcripts as people write them: punctuation, digits and traditional characters."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from lexicons.mandarin.numbers.writing import in_digits
from lexicons.mandarin.pinyin import is_toned, with_mark
from lexicons.mandarin.script import ALL_HAN, HAN, fold, fold_forms
from lexicons.mandarin.traditional import to_traditional
from lexicons.writing import Toned, Writing


def digits(words: Sequence[str]) -> list[str]:
    """Numbers in digits. One that spans several words goes to the first, with the rest of them."""
    text = "".join(words)
    edges = [0, *accumulate(map(len, words))]
    letters = list(text)
    inside: set[int] = set()  # offsets in the middle of a number
    for start, end, written in in_digits(fold(text)):
        letters[start:end] = [written] + [""] * (end - start - 1)
        inside.update(range(start + 1, end))
    rewritten = [""] * len(words)
    head = 0
    for place, (start, end) in enumerate(pairwise(edges)):
        head = head if start in inside else place
        rewritten[head] += "".join(letters[start:end])
    return rewritten


def traditional(words: Sequence[str]) -> list[str]:
    """Taiwan's forms. The sentence is converted whole, since 发 and 后 need their neighbours."""
    text = to_traditional("".join(words))
    return [text[start:end] for start, end in pairwise([0, *accumulate(map(len, words))])]


def romanised(text: str, syllables: Sequence[Toned]) -> str:
    """Pinyin as textbooks print it: 一 and 不 as they are said, and third tones unchanged.

    A foreign word keeps its letters.
    """
    marked = [with_mark(one.base, "3" if _is_raised(one) else one.expected) for one in syllables]
    if not re.search("[A-Za-z]", plain := fold_forms(text)) or (
        is_toned(text) and not re.fullmatch("[A-Z][0-9]", plain)
    ):
        return " ".join(marked)
    of_character = {one.text: pinyin for one, pinyin in zip(syllables, marked, strict=True)}
    parts = re.findall(f"[{HAN}]|[^{HAN}]+", text)
    return " ".join(of_character.get(one, one) if ALL_HAN.match(one) else one for one in parts)


def _is_raised(one: Toned) -> bool:
    return (one.citation, one.expected) == ("3", "2")


WRITING = Writing(
    comma="，",
    stop="。",
    question="？",
    question_words=("吗", "什么", "怎么样", "怎么办", "哪里", "哪儿", "多少", "是谁"),
    line_syllables=18,
    styles={"digits": digits, "traditional": traditional},
    with_tone=with_mark,
    romanised=romanised,
)
