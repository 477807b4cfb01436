"""The ways to say a word in Latin letters: as English, letter by letter, or as pinyin.

A word is cut at its capitals, digits and signs, so "ChatGPT-4" is Chat, GPT and 4.
"""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import islice
from string import ascii_uppercase

from lexicons.errors import ReadingError
from lexicons.mandarin.choices import Ways, in_a_row, merged, ranked
from lexicons.mandarin.dictionary import read_table
from lexicons.mandarin.latin import english
from lexicons.mandarin.latin.accent import accented
from lexicons.mandarin.numbers.numerals import digit_by_digit, quantity, sounds_of
from lexicons.mandarin.pinyin import parse
from lexicons.mandarin.syllables import SYLLABIC_NASALS, base_of, is_erhua

MOST_WAYS = 8
LONGEST_WORD = 64
_LONGEST_ABBREVIATION = 5

_NAMES = (
    "ei1|ai1,bi4,xi1|sei1|sui1,di4,yi4,ai2 fu5,ji4|zhei4,ei1 chi5|ai2 qu5,ai4,zhei4|jie4,kei4|kai4,"
    "ai2 le5|ai2 er5|er2,ai2 mu5|en1,en1,ou1,pi4,kiu4|kou4,a4 er5|a4|er4,ai2 si5,ti4,you1,wei1,"
    "da2 bu5 liu5,ai2 ke5 si5|cha1,wai4,zei4|zi4"
)
_LETTERS = dict(zip(ascii_uppercase, (one.split("|") for one in _NAMES.split(",")), strict=True))
LETTER_NAMES = {letter: names[0] for letter, names in _LETTERS.items()}
_SIGNS = {
    "+": ("jia1", "pu5 la1 si5"),
    "#": ("xia4 pu5", "jing3"),
    "&": ("an1 de5", "en1", ""),
    "@": ("ai4 te5",),
    ".": ("dian3", ""),
}
_ENGLISH_DIGITS = "zero one two three four five six seven eight nine"
_PART = re.compile(r"[A-Z]{2,}(?=s\b)|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[+#&@]|\.(?=\w)")
_SAYABLE = re.compile("[^AEIOU]?(?:[AEIOU]([^AEIOU])\\1?)+[AEIOU]?")  # as OPPO and COVID are
_UNDECOMPOSED = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "'": "", "’": ""}
    | {"Æ": "Ae", "Œ": "Oe", "Ø": "O", "Ł": "L", "Đ": "D", "ð": "th", "þ": "th", "Þ": "Th"}
    | {"α": "Alpha", "β": "Beta", "γ": "Gamma", "δ": "Delta", "μ": "Mu", "π": "Pi", "Ω": "Omega"}
)
_OTHER_NAME = 0.4  # the cost of a letter's next name
_RIVAL = 0.7  # the cost of the less likely kind of reading


@cache
def common() -> dict[str, tuple[str, list[str]]]:
    """The bundled words by `_key`, commonest first: how each is written, and any set readings."""
    rows = [(word, rest) for words, *rest in read_table("latin.tsv") for word in words.split()]
    return {_key(word): (word, readings) for word, readings in rows}


def is_known(word: str) -> bool:
    """Whether `word` is more likely a real word or abbreviation than a slip in typing pinyin."""
    has_capitals = word[1:] != word[1:].lower()
    return has_capitals or _key(word) in common() or bool(english.listed(_key(word)))


def pieces(word: str) -> list[str]:
    """`word` in the vocabulary's words, as "iphone" is iPhone and "IDC" is I, D, C; else none."""
    if _key(word) in common():
        return [common()[_key(word)][0]]
    is_spelled = len(word) <= _LONGEST_ABBREVIATION and _LETTERS.keys() >= set(word)
    return list(word) if is_spelled and not _is_said_whole(word) else []


@lru_cache(maxsize=4096)
def ways_to_say(word: str) -> Ways:
    """Pinyin in the commonest tones, likeliest first. Empty if `word` has nothing to say."""
    letters = unicodedata.normalize("NFKD", re.sub("[™®©]", "", word).translate(_UNDECOMPOSED))
    if len(word) > LONGEST_WORD or any(one.isalpha() and one > "\u02ff" for one in letters):
        return {}
    plain = letters.encode("ascii", "ignore").decode()
    _, readings = common().get(_key(plain), ("", []))
    parts = [_key(plain)] if readings and not plain.isupper() else _PART.findall(plain)
    ways = in_a_row(map(_part, parts), 2 * MOST_WAYS)
    if len(parts) > 1 and plain.isalpha() and (whole := english.listed(plain.lower())):
        ways = merged((_english(plain.lower(), whole), 0), (ways, 0))  # McDonald
    distinct: dict[tuple[str, ...], tuple[str, ...]] = {}  # tone is free, so it tells none apart
    for way in filter(None, ways):
        distinct.setdefault(tuple(map(base_of, way)), way)
    return {way: ways[way] for way in islice(distinct.values(), MOST_WAYS)}


def _key(word: str) -> str:
    return word.lower().replace("-", "")


def _part(part: str) -> Ways:
    if part in _SIGNS:
        return ranked(_SIGNS[part], _RIVAL)
    if part.isdigit():
        return _number(part)
    names = (ranked(_LETTERS[one], _OTHER_NAME) for one in part.upper())
    spelled = in_a_row(names, MOST_WAYS)
    _, readings = common().get(part.lower(), ("", []))
    if not readings and (len(part) == 1 or not re.search("[aeiouy]", part, re.IGNORECASE)):
        return spelled
    if readings or _is_said_whole(part):
        whole = ranked(readings, _RIVAL) if readings else _whole(part.lower())
        return merged((whole, 0), (spelled, _RIVAL / 2)) if part.isupper() else whole
    whole = {way: cost for way, cost in _whole(part.lower()).items() if len(way) > 1}
    return merged((spelled, 0), (whole, _RIVAL)) if len(part) > 2 else spelled


def _is_said_whole(part: str) -> bool:
    """NASA and "bug" are said as words; IDC and "ipo" letter by letter."""
    if len(part) > (_LONGEST_ABBREVIATION if part.isupper() else 3):
        return True
    if part.isupper():
        return len(part) > 3 and bool(english.listed(part.lower()) or _SAYABLE.fullmatch(part))
    return bool(english.listed(part.lower()) or _as_pinyin(part.lower()))


def _whole(word: str) -> Ways:
    pinyin = _as_pinyin(word)
    if not (listed := english.listed(word)):
        return merged((pinyin, 0), (_english(word, english.guessed(word)), _RIVAL * bool(pinyin)))
    looks_chinese = re.search("^x|q(?!u)|zh|ao|iu|[iu]ang|jing", word)
    return merged((pinyin, -_RIVAL if looks_chinese else _RIVAL), (_english(word, listed), 0))


def _english(word: str, pronunciations: list[str]) -> Ways:
    said = (accented(word, phones, MOST_WAYS) for phones in pronunciations)
    return merged(*((ways, rank * _RIVAL) for rank, ways in enumerate(said)))


def _as_pinyin(word: str) -> Ways:
    """A name such as Xiaomi."""
    try:
        bases = parse(word)
    except ReadingError:
        return {}
    is_forced = any(base[0] in "aeo" for base in bases[1:]) or any(map(is_erhua, bases))
    if is_forced or not SYLLABIC_NASALS.isdisjoint(bases):
        return {}
    return {tuple(f"{base}1" for base in bases): 0.0}


def _number(digits: str) -> Ways:
    """iPhone 15 is 十五, and RTX 4090 四零九零. The 2 of B2B is English."""
    spoken = [digit_by_digit(digits), digit_by_digit(digits).replace("一", "幺")]
    if digits[0] != "0" and len(digits) <= 4:
        spoken.insert(0 if len(digits) <= 2 or digits.endswith("00") else 1, quantity(digits))
    ways = ranked((" ".join(sounds_of(one)) for one in spoken), _RIVAL)
    if len(digits) > 1:
        return ways
    name = _ENGLISH_DIGITS.split()[int(digits)]
    return merged((ways, 0), (accented(name, english.listed(name)[0], 1), _RIVAL))
