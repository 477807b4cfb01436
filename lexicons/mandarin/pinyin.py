"""Pinyin as people type it, brought to one form: `lv4`, or `lv` where no tone was given."""

import re
import unicodedata
from collections.abc import Container, Iterator

from lexicons.errors import ReadingError
from lexicons.mandarin.syllables import (
    LOAN_PHONES,
    NEUTRAL,
    PHONES,
    SYLLABIC_NASALS,
    TONES,
    base_of,
    characters_covered,
    is_erhua,
)

LONGEST_READING = 400  # letters, digits and marks

# The breve is a common stand-in for the caron.
_MARKS = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0306": "3", "\u0300": "4"}
_MARK = f"[{''.join(_MARKS)}]"
_SEPARATORS = re.compile(r"[\s'’‘`\-·・,]+")
_LETTER = re.compile(f"([a-zê])({_MARK}?)")
_PIECE = re.compile(rf"((?:[a-zê]{_MARK}?)+)([0-5]?)")
_LONGEST_SYLLABLE = max(map(len, PHONES))
CANONICAL = frozenset(base + tone for base in PHONES for tone in TONES)


def parse(typed: str, characters: int | None = None, *, loan: bool = False) -> list[str]:
    """The syllables of `typed`, spaced or not, with tone numbers, tone marks or neither.

    An unspaced run is cut so that the whole covers `characters` where that is possible.
    `loan` admits any onset with any rime. Among tone marks, an unmarked syllable is neutral.
    """
    sounds = typed.split()
    if sounds and CANONICAL.issuperset(sounds):
        return sounds
    if len(typed) > LONGEST_READING:
        raise ReadingError(f"a reading can have at most {LONGEST_READING} letters")
    plain = _decompose(typed)
    cuts: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}  # by the characters covered
    for chunk in filter(None, _SEPARATORS.split(plain)):
        if _PIECE.sub("", chunk):
            raise _not_pinyin(chunk)
        for letters, number in _PIECE.findall(chunk):
            cuts = _extend(cuts, letters, number, LOAN_PHONES if loan else PHONES)
            if not cuts:
                raise _not_pinyin(letters + number)
    _, sounds = cuts[characters] if characters in cuts else min(cuts.values())
    if not sounds:
        raise _not_pinyin(typed)
    if re.search(_MARK, plain):
        return [sound if has_tone(sound) else sound + NEUTRAL for sound in sounds]
    return sounds


def with_mark(base: str, tone: str) -> str:
    """Pinyin as it is printed: `lv` in tone 4 is lǜ. A neutral tone has no mark."""
    spelled = base.replace("v", "ü")
    carrier = re.search("[aeêo]|[iuü](?![iuüaeo])|[mn](?=g?$)", spelled)
    end = carrier.end() if carrier else len(spelled)
    mark = next((mark for mark, number in _MARKS.items() if number == tone), "")
    return unicodedata.normalize("NFC", spelled[:end] + mark + spelled[end:])


def is_toned(typed: str) -> bool:
    """Whether `typed` is pinyin with tone marks or numbers."""
    try:
        return any(map(has_tone, parse(typed)))
    except ReadingError:
        return False


def has_tone(sound: str) -> bool:
    return sound[-1] in TONES


def _not_pinyin(typed: str) -> ReadingError:
    return ReadingError(f'"{unicodedata.normalize("NFC", typed)}" is not pinyin')


def _decompose(typed: str) -> str:
    plain = unicodedata.normalize("NFKD", typed).lower().replace("ɑ", "a").replace("ɡ", "g")
    plain = re.sub(f"u({_MARK}?)[\u0308:]", r"v\1", plain).replace("e\u0302", "ê")
    plain = re.sub("(?<=[jqxy])v", "u", plain)
    return re.sub("(?<=[ln])ue", "ve", plain)


def _extend(
    cuts: dict[int, tuple[float, list[str]]], marked: str, number: str, bases: Container[str]
) -> dict[int, tuple[float, list[str]]]:
    """Add a run of letters to each cut so far, keeping the cheapest cut of each length."""
    if marked == "r" and number in ("", "0", NEUTRAL):  # erhua written apart, as in "na3 r5"
        return {
            covered + 1: (cost, [*sounds[:-1], curled])
            for covered, (cost, sounds) in cuts.items()
            if sounds and (curled := re.sub(r"(\d?)$", r"r\1", sounds[-1], count=1))
            if base_of(curled) in bases
        }
    letters = _LETTER.findall(marked)
    reached = [cuts, *({} for _ in letters)]
    for start in range(len(letters)):
        for end, sound, price in _syllables_at(letters, start, number, bases):
            for covered, (cost, sounds) in reached[start].items():
                key, cut = covered + characters_covered([sound]), (cost + price, [*sounds, sound])
                reached[end][key] = min(cut, reached[end].get(key, cut))
    return reached[-1]


def _syllables_at(
    letters: list[tuple[str, str]], start: int, number: str, bases: Container[str]
) -> Iterator[tuple[int, str, float]]:
    for end in range(start + 1, min(start + _LONGEST_SYLLABLE, len(letters)) + 1):
        base = "".join(letter for letter, _ in letters[start:end])
        tones = [_MARKS[mark] for _, mark in letters[start:end] if mark]
        if end == len(letters) and number and tones != [number]:
            tones.append(number.replace("0", NEUTRAL))
        if base not in bases or len(tones) > 1:
            continue
        if base in SYLLABIC_NASALS and end - start < len(letters):
            continue
        # Standard spelling puts an apostrophe before a vowel that starts a syllable.
        price = 1 + 0.5 * (start > 0 and base[0] in "aeoê") + 0.25 * is_erhua(base)
        yield end, base + "".join(tones), price
