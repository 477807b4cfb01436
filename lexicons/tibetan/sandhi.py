"""Constructions whose two syllables reach the decoder as separate words."""

import math
from collections.abc import Sequence
from dataclasses import replace

from lexicons.tibetan.grammar import AFFIXING, joins, raises, sandhi_sides, tags_of
from lexicons.tibetan.rules import settings
from lexicons.tibetan.sounds import pair_tones, register_of
from lexicons.tibetan.units import FIRST, SECOND, opening_contour
from lexicons.words import Syllable, Variant, Word

# Constructions that the language model's text had are words already, so these are the rare ones.
_ACROSS_WORDS = math.log(0.1)


def variants(word: Word) -> list[Variant]:
    own = tuple(syllable.contour for syllable in word.syllables)
    others: set[str] = set()
    if len(own) == 1:
        (syllable,) = word.syllables
        for side, rule in sandhi_sides(tags_of(syllable.base, word.pos)):
            if rule["name"] in AFFIXING:
                continue
            if side == "left":
                borrowed = "raising_onsets" in rule
            else:
                borrowed = not raises(rule, syllable.phones[0])
            for register in ("high", "low") if borrowed else (register_of(syllable.citation),):
                first, second = tuple(pair_tones(register, _rime_class(syllable)))
                others.add(opening_contour(first) if side == "left" else second)
    return [Variant(own)] + [Variant((c,), None, _ACROSS_WORDS) for c in sorted(others - {*own})]


def across_words(words: Sequence[Word]) -> list[Word]:
    """The same words, with an se2 listed under the word that it begins in."""
    done = list(words[:1])
    for right in words[1:]:
        done[-1:] = _joined(done[-1], right)
    return done


def _joined(left: Word, right: Word) -> tuple[Word, Word]:
    if left.pause or not left.se or len(right.syllables) != 1 or not right.se:
        return left, right
    end, start = left.syllables[-1], right.syllables[0]
    rules = joins(tags_of(end.base, left.pos), tags_of(start.base, right.pos))
    for rule in rules if end.role == "se1" else ():
        if rule["makes"] == "se0":
            toneless = replace(start, expected="0", contour="0", role="se0")
            return left, replace(right, syllables=(toneless,), se=("se0",))
        if rule["makes"] == "se2" and f"{end.base} {start.base}" not in rule.get("never", ()):
            giver = start if raises(rule, start.phones[0]) else end
            first, second = tuple(pair_tones(register_of(giver.citation), _rime_class(start)))
            end = replace(end, expected=first, contour=opening_contour(first), role=FIRST)
            start = replace(start, expected=second, contour=second, role=SECOND)
            return (
                replace(left, syllables=(*left.syllables[:-1], end), se=(*left.se[:-1], "se2")),
                replace(right, syllables=(start,), se=()),
            )
    return left, right


def _rime_class(syllable: Syllable) -> str:
    """From the Wylie alone, so that decoding need not convert any script."""
    rules = settings("sounds")
    final = max((f for f in rules["finals"] if syllable.base.endswith(f)), key=len)
    found: str = rules["exceptions"].get(syllable.base, {}).get("class", "")
    return found or rules["finals"][final]["class"]
