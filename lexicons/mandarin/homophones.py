"""Whether `yi1` and `bu4` in pinyin are 一 and 不, which change their tones.

`bu4 yao4` can only be 不要, and `yi1 yuan4` is nearly always 医院, but `bu4 dui4` is 不对 or 部队.
The dictionary's frequencies tell these apart, by the syllable after and by the one before.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from math import exp
from typing import NamedTuple

from lexicons.mandarin.dictionary import bundled
from lexicons.mandarin.sandhi import changed_tone
from lexicons.mandarin.syllables import NEUTRAL, allowing, spell_out, with_tone
from lexicons.words import Syllable, Word

_CHARACTERS = {"yi1": "一", "bu4": "不"}
_DIGITS = frozenset({"ling2", "yi1", "er4", "san1", "si4", "wu3", "liu4", "qi1", "ba1", "jiu3"})
_SURE = 0.9
_COMMON = 14.0  # dearer words are too rare to matter
_UNSEEN = 1e-5
_EDGE = ""  # of a word


def with_yi_and_bu(words: Sequence[Word]) -> list[Word]:
    """Words with the sandhi of each 一 and 不 that is written in pinyin."""
    said = list(words)
    for place, word in enumerate(words):
        if word.text[0] < "\u2e80" and any(map(_may_change, word.syllables)):
            before = words[place - 1].syllables[-1:] if place and not words[place - 1].pause else ()
            after = [one for w in words[place + 1 : place + 2] for one in w.syllables[:1]]
            row = [*(before or [None]), *word.syllables, *([] if word.pause else after), None]
            said[place] = replace(
                word, syllables=tuple(map(_settled, row, word.syllables, row[2:]))
            )
    return said


def _may_change(one: Syllable) -> bool:
    return _sound(one) in _CHARACTERS and one.text[0] < "\u2e80" and not one.also


def _settled(before: Syllable | None, one: Syllable, after: Syllable | None) -> Syllable:
    if after is None or not _may_change(one):
        return one
    left, right = _sound(before) if before else _EDGE, _sound(after)
    either = one.citation + changed_tone(after)
    if left == right and left not in _DIGITS:
        return allowing(with_tone(one, NEUTRAL), either)  # hao3 bu4 hao3
    chance = _chance(left, _sound(one), right)
    if one.base == "yi" and not _DIGITS.isdisjoint((left, right)):
        chance = min(chance, 0.4)  # perhaps a row of digits
    settled = with_tone(one, changed_tone(after)) if chance >= 0.5 else one
    return settled if max(chance, 1 - chance) >= _SURE else allowing(settled, either)


def _sound(one: Syllable) -> str:
    return "ge4" if one.base + one.citation == "ge5" else one.base + one.citation


def _chance(left: str, sound: str, right: str) -> float:
    """How often `sound`, between these two, is a 一 or 不 that may change.

    Each neighbour is in the same word, or else it is at the edge of a word of its own.
    """
    within, starts, ends = _frequencies()
    lefts = {_EDGE: ends[left] + _UNSEEN} | {left: 1.0}
    rights = {_EDGE: starts[right] + _UNSEEN, right: 1.0}
    changes, stays = (
        sum(
            within[before, sound, after, may_change] * lefts[before] * rights[after]
            for before, after in product(lefts, rights)
        )
        for may_change in (True, False)
    )
    return changes / (changes + stays)


class _Frequencies(NamedTuple):
    within: dict[tuple[str, str, str, bool], float]  # of three sounds, and whether it is 一 or 不
    starts: dict[str, float]  # of words that start with a sound
    ends: dict[str, float]


@cache
def _frequencies() -> _Frequencies:
    seen = _Frequencies(defaultdict(float), defaultdict(float), defaultdict(float))
    for record in bundled().commoner_than(_COMMON):
        syllables = spell_out(record.word, next(iter(record.readings)).split())
        sounds, frequency = [_EDGE, *map(_sound, syllables), _EDGE], exp(-record.cost)
        seen.starts[sounds[1]] += frequency
        seen.ends[sounds[-2]] += frequency
        for left, one, right in zip(sounds, syllables, sounds[2:], strict=False):
            if character := _CHARACTERS.get(_sound(one)):
                stays = one.text != character or (one.expected == "1" and len(syllables) > 1)
                seen.within[left, _sound(one), right, not stays] += frequency
    return seen
