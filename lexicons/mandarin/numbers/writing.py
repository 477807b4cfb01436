"""Spoken numbers written in digits: years, dates, percentages, decimals and numbers above ten.

A wrong number is far worse than one left in characters, so anything in doubt stays as it is. The
words of the sentence decide: the 一 of 八点一起 belongs to 一起, and 十万八千里 is an idiom.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from lexicons.mandarin.dictionary import bundled
from lexicons.mandarin.numbers import cues
from lexicons.mandarin.numbers.contexts import MEASURE, Place
from lexicons.mandarin.numbers.numerals import DIGITS, MYRIADS, as_digits, value_of
from lexicons.mandarin.script import HAN

_NUMBER = re.compile(
    f"(?P<percent>百分之)?(?P<whole>[{DIGITS}幺两十百千万亿]+)"
    f"(?:点(?P<fraction>[{DIGITS}]+)(?![{DIGITS}十百刻])(?P<scale>万?亿?))?"
)
_CLAUSE = re.compile(f"《[^《》]{{1,30}}》|(?P<characters>[{HAN}]+)")  # a title stays as it is
_LONGEST_NUMBER = 40
_NUMBER_TAGS = ("m", "mq", "t", "q")


class Change(NamedTuple):
    start: int
    end: int
    written: str


class _Half(NamedTuple):
    """The word at some place in the text, cut in two there."""

    head: str  # empty if the word starts there
    tail: str
    pos: str


class _Clause:
    def __init__(self, match: re.Match[str]) -> None:
        self._words = [*bundled().costs.cut(match[0]), ""]
        self._edges = list(accumulate(map(len, self._words[:-1]), initial=match.start()))

    def at(self, place: int) -> _Half:
        index = bisect_right(self._edges, place) - 1
        word, cut = self._words[index], place - self._edges[index]
        is_a_count = re.fullmatch(f"[{DIGITS}十百千万]+[人个名元年]", word)  # whatever its tag says
        return _Half(word[:cut], word[cut:], "m" if is_a_count else _tag(word))


def _tag(word: str) -> str:
    record = bundled().get(word) if word else None
    return record.pos if record else ""


def in_digits(folded: str) -> Iterator[Change]:
    """What to replace in a text, in order."""
    for run in _CLAUSE.finditer(folded):
        if run["characters"] and (numbers := list(_NUMBER.finditer(folded, *run.span()))):
            clause = _Clause(run)
            yield from filter(None, (_change(match, clause) for match in numbers))


def _change(match: re.Match[str], clause: _Clause) -> Change | None:
    text, start = match.string, match.start()
    first = clause.at(start)
    if len(match[0]) > _LONGEST_NUMBER or first.pos == "i":
        return None
    if first.head and (first.pos not in _NUMBER_TAGS or first.head[-1] in "数上成好"):
        return None  # 唯一, 数十
    is_decimal = match["fraction"] and not _is_a_time(match, clause)
    whole = match["whole"] if is_decimal else _without_the_next_word(match)
    end = match.end("fraction") if is_decimal else match.start("whole") + len(whole)
    place = Place.around(text, start, end)
    if place.has(cues.VAGUE) or (text[end - 1] == "一" and place.has(cues.WORD_WITH_YI)):
        return None
    sign = "%" if match["percent"] or place.has(cues.AFTER_A_PERCENTAGE) else ""
    if is_decimal:
        written = _decimal(match, place)
    elif _runs_into_a_word(whole, end, place, clause):
        written = None
    elif sign:
        value = 100 if whole == "百" else value_of(whole)
        written = None if value is None or place.has("_[多点]") else str(value)
    else:
        written = _spelled(whole, place) or _counted(whole, place, clause.at(end))
    if written and written[-1] in MYRIADS:  # the 万 of 30万 stays as it was written
        return Change(start, end - 1, written[:-1])
    return Change(start, end, written + sign) if written else None


def _is_a_time(match: re.Match[str], clause: _Clause) -> bool:
    """Whether 点 is "o'clock", or else ends a count as in 有两点一直不懂."""
    hour = value_of(match["whole"])
    if hour is None or hour > 24 or match["percent"] or match["scale"]:
        return False
    head, tail, pos = clause.at(match.end())
    place = Place.around(match.string, *match.span())
    is_in_a_word = head and pos not in _NUMBER_TAGS and not Place("", tail).has(cues.MEASURED + "$")
    if is_in_a_word or (match["fraction"] == "一" and place.has(cues.WORD_WITH_YI)):
        return True  # 八点一起
    return place.has(cues.TIME_OF_DAY) or (match["fraction"][0] == "零" and place.has("_分"))


def _decimal(match: re.Match[str], place: Place) -> str | None:
    value, fraction = value_of(match["whole"]), as_digits(match["fraction"])
    if value is None or place.has("_点"):
        return None
    is_no_time = match["percent"] or match["scale"] or len(fraction) > 1 or not 0 < value <= 24
    return f"{value}.{fraction}" if is_no_time or place.has(cues.MEASURED, cues.RATING) else None


def _without_the_next_word(match: re.Match[str]) -> str:
    """A last 一 may start the next word, as in 三百一晚, and a last 两 may be the weight."""
    whole, place = match["whole"], Place.around(match.string, *match.span("whole"))
    if re.search("[十百千万]两$", whole) and not place.has(MEASURE):
        return whole[:-1]
    if whole[2:].endswith("一") and place.has("_(?![的吧吗呢啊了左到至])[一-鿿]"):
        is_cut_short = whole[-2] in "百千万" or value_of(whole) is None
        return whole[:-1] if is_cut_short and value_of(whole[:-1]) else whole
    return whole


def _runs_into_a_word(whole: str, end: int, place: Place, clause: _Clause) -> bool:
    """Whether a numeral is, or may be, part of a name, an idiom or the next word."""
    if clause.at(end - 1).pos == "i":
        return True
    head, tail, pos = clause.at(end)
    if head:
        counts = pos in _NUMBER_TAGS and (_tag(tail) or pos)[0] in "mqnf"
        is_unit = counts or Place("", tail).has(cues.UNIT + "$")
        if not is_unit or (len(whole) <= 2 and pos.startswith(("nr", "ns", "nt", "l"))):
            return True
    if whole.endswith("十一") and place.has(cues.PRICE_EACH):  # 50 a pound, or 51 pounds
        return True
    may_be_very = len(whole) == 2 and whole[1] == "十" and place.has("_分[^钟]")  # 张三十分生气
    return may_be_very and clause.at(end + 1).pos[:1] in ("a", "v", "n")


def _spelled(whole: str, place: Place) -> str | None:
    """A year or a code, digit by digit. 三四个 is "three or four", and 一二三 is counting."""
    digits = as_digits(whole)
    if not digits.isascii() or "两" in whole:
        return None
    if len(digits) == 1:
        return digits if place.has(cues.IN_A_MODEL_NAME) else None
    if len(digits) == 2:
        is_estimate = 0 < int(digits[1]) - int(digits[0]) <= 2 and digits[0] != "0"
        is_year = place.has("_年") or (digits[1] in "05" and place.has("_后"))
        return digits if is_year and not is_estimate else None
    is_year = len(digits) == 4 and (place.has("_年") or digits[:2] in ("19", "20"))
    is_counting = digits in "0123456789" or digits in "9876543210"
    is_long = len(digits) > 4 or "幺" in whole or "0" in digits
    return digits if is_year or place.has(cues.CODE) or (is_long and not is_counting) else None


def _counted(whole: str, place: Place, following: _Half) -> str | None:
    """A quantity above ten, or the month or day of a date."""
    value = value_of(whole)
    if value is None or whole[0] in "零〇" or (value < 100 and place.has(cues.CUSTOMARY)):
        return None
    if value <= 10:
        return str(value) if place.has(cues.MONTH, cues.DAY) else None
    if whole[0] != "十" and place.has(cues.OPEN_RANGE):
        return None
    if whole[-1] in MYRIADS:  # 三十万 is written 30万, and 三万 stays
        count = value_of(whole[:-1])
        if count is not None and count < MYRIADS[whole[-1]]:
            return f"{count}{whole[-1]}" if count > 10 else None
    # Straight before a noun, a small number is likely part of a name, such as 十八潭.
    is_named = value < 100 and not following.head and following.pos[:1] in ("n", "z", "g", "a")
    return None if is_named and not place.has(cues.UNIT, MEASURE) else str(value)
