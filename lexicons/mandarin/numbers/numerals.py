"""Whole numbers as characters, and the values of numerals."""

import re
from functools import lru_cache

from lexicons.mandarin.dictionary import bundled

DIGITS = "零〇一二三四五六七八九"
MYRIADS = {"万": 10**4, "亿": 10**8}
_PLACES = {"十": 10, "百": 100, "千": 1000}
_TO_CHARACTERS = str.maketrans("0123456789.", "零一二三四五六七八九点")
_TO_DIGITS = str.maketrans(DIGITS + "幺两", "0012345678912")
# Up to 9999, well formed: 三四十 (thirty or forty) and 千百 are no numbers.
_SMALL = re.compile("零?(?:[D两]千)?零?(?:[D两]百)?零?(?:[D]?十)?[D]?".replace("D", DIGITS[2:]))


def digit_by_digit(digits: str) -> str:
    return digits.translate(_TO_CHARACTERS)


def as_digits(characters: str) -> str:
    return characters.translate(_TO_DIGITS)


@lru_cache(maxsize=4096)
def quantity(digits: str) -> str:
    """12000 is 一万两千, and 105 is 一百零五."""
    return re.sub("^一(?=十)", "", re.sub("^二(?=[万亿])|二(?=千)", "两", _in_full(int(digits))))


def _in_full(number: int) -> str:
    for mark, size in reversed((_PLACES | MYRIADS).items()):
        if number >= size:
            count, rest = divmod(number, size)
            gap = "零" if rest < size // 10 else ""
            return _in_full(count) + mark + (gap + _in_full(rest) if rest else "")
    return digit_by_digit(str(number))


def sounds_of(spoken: str) -> list[str]:
    """The citation sounds of a number that has been read out."""
    records = (bundled().get(character) for character in spoken)
    return [next(iter(record.readings)) for record in records if record]


def value_of(numeral: str) -> int | None:
    """The value of a well-formed numeral."""
    for mark, size in reversed(MYRIADS.items()):
        high, found, low = numeral.partition(mark)
        if found:
            count, rest = value_of(high), value_of(low) if low else 0
            if not count or rest is None or rest >= size:
                return None
            return count * size + (rest * size // 10 if len(low) == 1 and rest < 10 else rest)
    if numeral in ("零", "〇", "两"):
        return int(as_digits(numeral))
    if not numeral or not _SMALL.fullmatch(numeral):
        return None
    total, digit, place = 0, 0, 10
    for letter in numeral:
        if letter in _PLACES:
            place = _PLACES[letter]
            total, digit = total + (digit or 1) * place, 0
        else:
            digit = int(as_digits(letter))
            place = place if digit else 10
    return total + digit * place // 10  # 三百五 is 350, and 三百零五 is 305
