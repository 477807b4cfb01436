"""Tone sandhi: third tones, 一 and 不, and syllables that their neighbours make neutral.

A syllable that has lost its tone keeps it as its citation, where the rules read it: 哪里 is cited
3 3 and said 2 5. A syllable that is cited as neutral changes nothing: 姐姐 is 3 5.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lexicons.mandarin.syllables import NEUTRAL, syllable, with_syllables, with_tone
from lexicons.words import Syllable, Word

_SILENCE = syllable("", "a5")
_DIGITS = frozenset("〇零一二三四五六七八九十")
_POWERS = frozenset("百千万萬亿億")
_KEEPS_YI = frozenset("第初十统統唯惟")
_NUMBERED = frozenset("月号號楼樓审審")
_POINTS = frozenset("这這那哪每某另同任又再")  # 一 after these counts what follows
_COUNTS = _DIGITS | _POINTS | frozenset("两兩几幾半多百千万萬")
GE = frozenset("个個")
CHANGEABLE = GE | {"一", "不"}  # whatever their tones; other characters change only as thirds
# Where 一 is a figure and counts nothing: a row of digits, a sum, a score, a fraction or a rank.
_YI_AS_A_FIGURE = re.compile(
    """一(?=(?:[加减減乘除比平][上去以]?|[等大小][于於])[D两兩十百几幾]|[D]{2}|年[级級]|等[奖獎])
    | (?: (?<=[D十][加减減乘比]) | (?<=[D十][乘除]以) | (?<=[D十]等[于於])
        | (?<=分之) | (?<=[D]{2}) | (?<=[〇零])
      ) 一(?![百千万萬亿億个個起直定样樣共般些下])
    """.replace("D", "〇零一二三四五六七八九"),
    re.VERBOSE,
)
_DECIMAL = re.compile("[零一二三四五六七八九十][点點][零一二三四五六七八九](?![点點滴])")


def spoken_alone(syllables: tuple[Syllable, ...]) -> tuple[Syllable, ...]:
    """One word's syllables with the sandhi that happens inside it."""
    said = list(syllables)
    for index, (this, after) in enumerate(pairwise(syllables)):
        if this.expected == "3" and after.citation == "3":
            said[index] = with_tone(this, "2")
        elif this.text in ("一", "不") and this.expected == this.citation:
            before = syllables[index - 1] if index else _SILENCE
            if len(syllables) == 3 and _repeats(before, after):
                said[index] = with_tone(this, NEUTRAL)
            elif not _at_decimal_point(syllables, index):
                said[index] = with_tone(this, _yi_or_bu(before, this, after))
    if len(said) > 1 and said[-1].text in GE and said[-2].text in _COUNTS:
        said[-1] = with_tone(said[-1], NEUTRAL)
    return tuple(said)


def _repeats(before: Syllable, after: Syllable) -> bool:
    return before.text == after.text != "" and before.text not in _DIGITS


def _at_decimal_point(syllables: Sequence[Syllable], index: int) -> bool:
    """Whether a digit stands next to the point of a number such as 一点五 or 三点一."""
    starts = (start for start in (index - 2, index) if start >= 0)
    spans = ("".join(one.text for one in syllables[start : start + 4]) for start in starts)
    return any(map(_DECIMAL.match, spans))


def changed_tone(after: Syllable) -> str:
    """The tone that 一 and 不 take before this syllable."""
    return "2" if after.citation == "4" or after.base == "ge" and after.citation == NEUTRAL else "4"


def _yi_or_bu(before: Syllable, this: Syllable, after: Syllable) -> str:
    changed = changed_tone(after)
    if this.text == "不" and this.citation == "4":
        return changed
    if this.text != "一" or this.citation != "1":
        return this.expected
    is_ordinal = before.text in _KEEPS_YI or after.text in _NUMBERED
    is_day = before.text == "月" and after.text == "日"
    is_digit = before.text in _DIGITS or after.text in _DIGITS
    if is_ordinal or is_day or (is_digit and after.text not in _POWERS):
        return "1"
    return changed


def sandhi(words: Sequence[Word]) -> list[Word]:
    """Words as spoken alone, with the tones that they have in this sequence."""
    said: list[Word] = []
    start = 0
    for end, word in enumerate(words, 1):
        if word.pause or not word.syllables or end == len(words):
            said += _phrase(words[start:end])
            start = end
    return said


def _phrase(words: Sequence[Word]) -> list[Word]:
    rows = [list(word.syllables) for word in words if word.syllables]
    for index, row in enumerate(rows):
        if row[0].text not in CHANGEABLE and row[-1].text not in CHANGEABLE:
            continue
        before = rows[index - 1][-1] if index else _SILENCE
        after = rows[index + 1][0] if index + 1 < len(rows) else _SILENCE
        _meet_neighbours(before, row, after, words[index - 1].pos if index else "")
    for row, index, _ in each_yi(_YI_AS_A_FIGURE, rows):
        row[index] = with_tone(row[index], "1")
    _third_tones(rows)
    return [*map(with_syllables, words, rows), *words[len(rows) :]]


def each_yi(
    pattern: re.Pattern[str], rows: Sequence[list[Syllable]]
) -> Iterator[tuple[list[Syllable], int, Syllable]]:
    """Each 一 that matches in the words' text: its word, its place there, and the next syllable."""
    text = "".join([one.text[0] for row in rows for one in row])
    if "一" in text and (matches := list(pattern.finditer(text))):
        places = [(row, index) for row in rows for index in range(len(row))]
        for match in matches:
            for (row, index), (following, at) in pairwise(places[match.start() : match.end() + 1]):
                yield row, index, following[at]


def _meet_neighbours(before: Syllable, row: list[Syllable], after: Syllable, pos: str) -> None:
    """Settle 一, 不 and 个 at either end of a word. `pos` is that of the word before."""
    first, last = row[0], row[-1]
    if first.text in GE and len(row) == 1 and (before.text in _COUNTS or pos.startswith("v")):
        row[0] = with_tone(first, NEUTRAL)
    if first.text in ("一", "不"):
        following = row[1] if len(row) > 1 else after
        if _repeats(before, following) and (first.text == "不" or pos.startswith("v")):
            row[0] = with_tone(first, NEUTRAL)
        elif following is not _SILENCE and (len(row) == 1 or first.expected != first.citation):
            continues = before.text in ("第", "月") or (pos == "m" and first.text == "一")
            row[0] = with_tone(
                first, _yi_or_bu(before if continues else _SILENCE, first, following)
            )
    if len(row) > 1 and after is not _SILENCE and (leans_forward(row) or after.text in _POWERS):
        row[-1] = with_tone(last, _yi_or_bu(row[-2], last, after))


def leans_forward(syllables: Sequence[Syllable]) -> bool:
    """Whether a word ends in a 一 or 不 whose tone depends on the next word."""
    last = syllables[-1]
    if (last.text, last.citation) == ("一", "1"):
        return len(syllables) == 1 or syllables[-2].text in _POINTS
    return (last.text, last.citation) == ("不", "4")


def _third_tones(rows: list[list[Syllable]]) -> None:
    """Join words from the tightest juncture to the loosest, raising a third before a third."""
    junctures = [
        (left, right)
        for left, right in pairwise(rows)
        if left[-1].expected == "3" and right[0].citation == "3"
    ]
    for left, right in sorted(junctures, key=lambda pair: len(pair[0]) + len(pair[1])):
        if right[0].expected != "2":
            left[-1] = with_tone(left[-1], "2")
