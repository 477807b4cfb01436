"""Mandarin transcripts as people write them: punctuation, digits and traditional characters."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from lexicons.mandarin.pinyin import is_toned, with_mark
from lexicons.mandarin.script import ALL_HAN, HAN, fold_forms, to_traditional
from lexicons.writing import Toned, Writing

_DIGITS = "零〇一二三四五六七八九"
_TO_DIGITS = str.maketrans(_DIGITS + "幺两", "0012345678912")
_PLACES = {"十": 10, "百": 100, "千": 1000}
_MYRIADS = {"万": 10**4, "亿": 10**8}
_RUN = f"[{_DIGITS}幺两十百千万亿]+"
_NUMBER = re.compile(
    f"(?P<percent>百分之)?(?P<whole>{_RUN})"
    f"(?:点(?P<fraction>[{_DIGITS}]+)(?![{_DIGITS}十刻]|分(?!钟))(?P<scale>[万亿]*))?"
)
# Up to 9999, well formed: 三四十 (thirty or forty) and 千百 are no numbers.
_SMALL = re.compile("(?:[D两]千)?零?(?:[D两]百)?零?(?:[D]?十)?[D]?".replace("D", _DIGITS[2:]))
_DAY = re.compile(f"份|[{_DIGITS}十]+[日号]")
_UNIT = re.compile("[年月日号个世分公]")


def digits(words: Sequence[str]) -> list[str]:
    """Years, dates, percentages, decimals and numbers above ten, in digits."""
    text = "".join(words)
    edges = [0, *accumulate(map(len, words))]
    letters = list(text)
    inside: set[int] = set()  # offsets in the middle of a number
    for match in _NUMBER.finditer(text):
        start, end = match.span()
        # A numeral inside a four-character word is part of an idiom: 十万火急, 三十而立.
        first, last = bisect_right(edges, start) - 1, bisect_left(edges, end) - 1
        if (
            first == last
            and len(words[first]) == 4
            and end - start == 2
            and not _UNIT.match(text, end)
        ):
            continue
        if written := _written(match, text[max(0, start - 3) : start], text[end : end + 5]):
            letters[start:end] = [written] + [""] * (end - start - 1)
            inside.update(range(start + 1, end))
    rewritten = [""] * len(words)
    head = 0
    for place, (start, end) in enumerate(pairwise(edges)):
        head = head if start in inside else place
        rewritten[head] += "".join(letters[start:end])
    return rewritten


def _written(match: re.Match[str], before: str, after: str) -> str | None:
    whole = match["whole"]
    if before.endswith(("几", "数", "星期", "周", "礼拜", "分之")) or after.startswith(
        ("几", "分之")
    ):
        return None
    spelled = whole.translate(_TO_DIGITS)
    if match["percent"] or match["fraction"]:
        value = 100 if whole == "百" else _value(whole)
        if value is None or (whole == "一" and match["fraction"] == "一" and after[:1] == "滴"):
            return None
        fraction = f".{match['fraction'].translate(_TO_DIGITS)}" if match["fraction"] else ""
        return f"{value}{fraction}{match['scale'] or ''}{'%' if match['percent'] else ''}"
    if spelled.isascii() and len(whole) > 1:  # digit by digit, unless it is 三四个, "three or four"
        year = after.startswith("年") and int(spelled[1]) - int(spelled[0]) != 1
        return spelled if "两" not in whole and (len(whole) > 2 or year) else None
    if (value := _value(whole)) is None:
        return None
    if value <= 10:
        month = after.startswith("月") and (before.endswith("年") or _DAY.match(after, 1))
        day = before.endswith("月") and after.startswith(("日", "号"))
        return str(value) if month or day else None
    if whole[-1] in _MYRIADS:  # 三十万 is written 30万, and 三万 stays
        count = _value(whole[:-1])
        if count is not None and count < _MYRIADS[whole[-1]]:
            return f"{count}{whole[-1]}" if count > 10 else None
    return str(value)


def _value(numeral: str) -> int | None:
    """The value of a well-formed numeral."""
    for mark, size in reversed(_MYRIADS.items()):
        high, found, low = numeral.partition(mark)
        if found:
            count, rest = _value(high), _value(low) if low else 0
            if not count or rest is None or rest >= size:
                return None
            return count * size + (rest * size // 10 if len(low) == 1 and rest < 10 else rest)
    if numeral in ("零", "〇", "两"):
        return int(numeral.translate(_TO_DIGITS))
    if not numeral or not _SMALL.fullmatch(numeral):
        return None
    total, digit, place = 0, 0, 10
    for letter in numeral:
        if letter in _PLACES:
            place = _PLACES[letter]
            total, digit = total + (digit or 1) * place, 0
        else:
            digit = int(letter.translate(_TO_DIGITS))
            place = place if digit else 10
    return total + digit * place // 10  # 三百五 is 350, and 三百零五 is 305


def traditional(words: Sequence[str]) -> list[str]:
    """Taiwan's standard forms. The sentence is converted whole, since 发 and 后 need context."""
    text = to_traditional("".join(words))
    edges = [0, *accumulate(map(len, words))]
    if len(text) != edges[-1]:
        return [to_traditional(word) for word in words]
    return [text[start:end] for start, end in pairwise(edges)]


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
