"""The tone patterns that a decoder allows a word."""

from dataclasses import replace
from functools import lru_cache
from math import log

from lexicons.mandarin.choices import in_a_row, ranked
from lexicons.mandarin.sandhi import GE, leans_forward
from lexicons.mandarin.syllables import NEUTRAL, is_free
from lexicons.words import Variant, Word

MOST_PATTERNS = 125  # every pattern of three syllables
_BEFORE_THIRD = frozenset("3")
_RARE = log(0.1)
# For each usual tone of a foreign syllable, the others from the likeliest down.
_OTHERS = {"1": "2435", "2": "1435", "3": "4215", "4": "1532", "5": "3412"}
_OTHER_TONE = 0.25  # the cost of each step down
# With no tone to tell them apart, short words would pass for too many others.
SHORT_COSTS = {1: 5.0, 2: 2.0, 3: 0.5}  # by syllables; see egs/benchmarks/latin_words.py


def variants(word: Word) -> list[Variant]:
    """The tone patterns of a word as spoken alone, and those that its neighbours can give it."""
    syllables = word.syllables
    if not syllables:
        return []
    alone = tuple([one.contour for one in syllables])
    found = [Variant(alone)]
    if alone[-1] == "3" and not is_free(syllables[-1]):
        found.append(Variant((*alone[:-1], "2"), _BEFORE_THIRD))
    elif syllables[-1].text in ("一", "不") and leans_forward(syllables):
        found.append(Variant((*alone[:-1], "2"), frozenset("45")))
        if syllables[-1].text == "一":
            found.append(Variant((*alone[:-1], "4"), frozenset("1235")))
    first = syllables[0]
    if first.text in ("一", "不") or (first.text in GE and len(syllables) == 1):
        cost = 0.0 if first.text in GE else _RARE
        found += [
            Variant((tone, *old.contours[1:]), old.before, cost)
            for tone in sorted({first.citation, NEUTRAL} - {alone[0]})
            for old in found
            if old.contours[0] == alone[0]
        ]
    if any(free := tuple(map(is_free, syllables))):
        cost = SHORT_COSTS.get(len(free), 0.0) if all(free) and len(word.text) > 1 else 0.0
        fixed = (replace(old, log_prob=old.log_prob - cost) for old in found)
        return [pattern for old in fixed for pattern in _freed(old, free)]
    return found


@lru_cache(maxsize=4096)
def _freed(old: Variant, free: tuple[bool, ...]) -> list[Variant]:
    """`old` with any tones where they are free. A long word keeps only its likeliest patterns."""
    choices = (
        ranked(tone + (_OTHERS[tone] if is_open else ""), _OTHER_TONE)
        for tone, is_open in zip(old.contours, free, strict=True)
    )
    patterns = in_a_row(choices, MOST_PATTERNS).items()
    return [Variant(tones, old.before, old.log_prob - cost) for tones, cost in patterns]
