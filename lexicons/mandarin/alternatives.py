"""The tones that native speakers use beside the expected one, which a verdict should accept."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise

from lexicons.mandarin.dictionary import bundled, read_data
from lexicons.mandarin.sandhi import CHANGEABLE, GE, changed_tone, each_yi
from lexicons.mandarin.script import fold
from lexicons.mandarin.syllables import (
    NEUTRAL,
    allowing,
    base_of,
    is_erhua,
    is_free,
    spell_out,
    with_syllables,
)
from lexicons.words import Syllable, Word

_ALWAYS_NEUTRAL = frozenset("的地得了着么吗呢吧啊呀啦嘛子")
_KIN = frozenset("爸妈爷奶哥姐弟妹姑舅婶姥")
_LIGHT_AFTER_A_WORD = frozenset("来來去上下里裡裏边邊面过過")  # directions and places
_OBJECTS = frozenset("我你他她它")
# 一 may name or count: 一层 is "the first floor" or "one layer". And 第一次 is often 4 2 4.
_UNCLEAR_YI = re.compile(
    "一(?=[层層楼樓级級期班路线線号號月组組队隊区區类類等审審季到至]|[点點](?:[半钟鐘整多零一二三四五十]|$))"
    "|(?<=[第十百千万萬零〇之])一"
)


def with_alternatives(words: Sequence[Word]) -> list[Word]:
    """Words that have their expected tones, with `Syllable.also` filled in."""
    alone = list(map(_on_its_own, words))
    rows = [list(word.syllables) for word in alone]
    for place, (left, right) in enumerate(pairwise(rows)):
        if not left or not right:
            continue
        may_change = left[-1].citation == "3" or left[-1].text in CHANGEABLE
        if may_change and (tones := _before_a_word(words, place)):
            left[-1] = allowing(left[-1], tones)
        if len(right) == 1 and _may_be_light(words[place], right[0]):
            right[0] = allowing(right[0], NEUTRAL)
    for row, index, after in each_yi(_UNCLEAR_YI, rows):
        row[index] = allowing(row[index], "1" + changed_tone(after))
    return list(map(with_syllables, alone, rows))


def _before_a_word(words: Sequence[Word], place: int) -> str:
    """The tones that a word's last syllable may have before the next word."""
    left, right = words[place], words[place + 1]
    last, first = left.syllables[-1], right.syllables[0]
    stands_apart = left.pause or len(left.syllables) > 1
    if last.citation == first.citation == "3" and last.expected != NEUTRAL:
        # Only two thirds that lean on each other, as in 很好, leave no choice.
        earlier = [one for word in words[max(place - 1, 0) : place + 1] for one in word.syllables]
        later = [one for word in words[place + 1 : place + 3] for one in word.syllables]
        is_run = any(one.citation == "3" for one in earlier[-2:-1] + later[1:2])
        return "23" if is_run or stands_apart or left.pos.startswith("n") else ""
    if last.text in ("一", "不"):
        return "124" if is_free(first) else last.citation * stands_apart
    return "2" if last.expected == "3" and is_free(first) else ""


def _may_be_light(before: Word, one: Syllable) -> bool:
    """Whether a one-syllable word may lose its tone: 拿来, 桌上, 打他, 练练."""
    is_object = one.text in _OBJECTS and before.pos.startswith("v")
    return not before.pause and (
        is_object or one.text in _LIGHT_AFTER_A_WORD or one.text == before.text
    )


@lru_cache(maxsize=1 << 15)
def _on_its_own(word: Word) -> Word:
    """`word` with the alternatives that it has whatever its neighbours."""
    syllables = word.syllables
    folded = fold(word.text)
    is_one_each = len(folded) == len(syllables) and word.pos != "m"
    characters = folded if is_one_each else fold("".join(one.text[0] for one in syllables))
    extra = [_of_a_syllable(characters, syllables, index) for index in range(len(syllables))]
    for sounds in _other_readings(folded, syllables):
        extra = [tones + sound[-1] for tones, sound in zip(extra, sounds, strict=True)]
    for index, one in enumerate(syllables[:-1]):
        if one.citation == "3" and one.expected != NEUTRAL:
            extra[index] += _of_a_third(syllables, index, extra[index + 1])
    return with_syllables(word, map(allowing, syllables, extra)) if any(extra) else word


def _of_a_syllable(characters: str, syllables: Sequence[Syllable], index: int) -> str:
    """Taiwan's tone, the neutral tone of a weak syllable, and the full tone of a neutral one."""
    character, one = characters[index], syllables[index]
    base = one.base[:-1] if is_erhua(one.base) else one.base
    repeats = characters[index - 1 : index] == character
    if one.expected != NEUTRAL:
        ends = index == len(syllables) - 1
        is_weak = character in (_LIGHT_AFTER_A_WORD if ends else "十不") and index > 0
        light = NEUTRAL if is_weak or repeats or character in GE else ""
        return light + _regional().get(character + base + one.citation, "")
    if character in "一不":
        return "24"
    if character in _ALWAYS_NEUTRAL or (repeats and character in _KIN):
        return ""
    tone = one.citation if one.citation != NEUTRAL else _full_tone(character, base)
    return tone + _regional().get(character + base + tone, "")


def _full_tone(character: str, base: str) -> str:
    record = bundled().get(character)
    full = (sound for sound in (record.readings if record else ()) if sound[-1] != NEUTRAL)
    return next((sound[-1] for sound in full if sound[:-1] == base), "2" * (character == "们"))


def _of_a_third(syllables: Sequence[Syllable], index: int, next_tones: str) -> str:
    """Inside a word: 小老虎 is 3 2 3 or 2 2 3, and 老虎 is 2 3, but 3 5 if 虎 may be neutral."""
    if syllables[index + 1].citation != "3":
        return "2" if "3" in next_tones else ""
    is_run = any(one.citation == "3" for one in syllables[index + 2 : index + 3])
    is_between_halves = index > 0 and len(syllables) > 3
    return "23" if next_tones.strip("23") or is_run or is_between_halves else ""


def _other_readings(word: str, syllables: Sequence[Syllable]) -> Iterator[list[str]]:
    """A word's readings in Taiwan, and those in the dictionary that differ only in tone."""
    for sounds in map(str.split, _regional().get(word, "").split("|")):
        if len(sounds) == len(syllables):
            yield sounds
    record = bundled().get(word) if len(word) > 1 else None
    for sounds in map(str.split, record.readings if record and len(record.readings) > 1 else ()):
        if list(map(base_of, sounds)) == [one.base for one in syllables]:
            pairs = zip(spell_out(word, sounds), syllables, strict=True)
            yield [(ours if ours.citation == one.citation else one).expected for one, ours in pairs]


@cache
def _regional() -> dict[str, str]:
    """From a character and its sound, `期qi1`, to other tones; from a word to other readings."""
    return dict(line.split("\t") for line in read_data("regional.txt.gz").splitlines())
