"""Words from sounds: the dictionary's, and those whose reading a user gives."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import cast

from lexicons.errors import ReadingError
from lexicons.mandarin.dictionary import bundled
from lexicons.mandarin.latin import LETTER_NAMES
from lexicons.mandarin.phonesets import as_pinyin
from lexicons.mandarin.pinyin import CANONICAL, has_tone, parse
from lexicons.mandarin.sandhi import CHANGEABLE, spoken_alone
from lexicons.mandarin.script import ALL_HAN, fold, fold_forms
from lexicons.mandarin.syllables import (
    ERHUA_CHARACTERS,
    base_of,
    characters_covered,
    freed,
    is_erhua,
    spell_out,
    syllable,
)
from lexicons.words import Syllable, Word

# First letters of the ICTCLAS tags for prepositions, conjunctions, particles, modal particles,
# interjections, adverbs, pronouns, localisers, classifiers and suffixes.
_FUNCTION_TAGS = frozenset("pcuyedrfqk")
LATIN_TAG = "eng"  # as in jieba


def dictionary_word(text: str, sounds: Sequence[str], pos: str) -> Word:
    return Word(text, spell_out(text, sounds), pos, pos[:1] in _FUNCTION_TAGS)


def plain_word(text: str, pronunciation: str) -> Word | None:
    """The quick way for most of a big lexicon: one numbered syllable for each character."""
    sounds = pronunciation.split()
    if len(sounds) != len(text) or not all(syllables := tuple(map(_plain, text, sounds))):
        return None
    has_sandhi = pronunciation.count("3") > 1 or not CHANGEABLE.isdisjoint(text)
    said = cast(tuple[Syllable, ...], syllables)
    return Word(text, spoken_alone(said) if has_sandhi else said)


@lru_cache(maxsize=1 << 16)
def _plain(character: str, sound: str) -> Syllable | None:
    if sound in CANONICAL and ALL_HAN.match(character):
        return syllable(character, _without_sandhi(character, sound))
    return None


def typed_sounds(text: str, pronunciation: str) -> list[str]:
    """A user's reading of `text`, checked against its characters. Tones may be missing."""
    pinyin = as_pinyin(pronunciation) or pronunciation
    written = re.sub(r"[\s·・•,，、]", "", fold_forms(text))
    if not ALL_HAN.fullmatch(written):
        names = (LETTER_NAMES.get(one, one) if one in written else one for one in pinyin.split())
        return parse(" ".join(names), loan=True)
    sounds = parse(pinyin, len(written))
    if len(written) not in (len(sounds), characters_covered(sounds)):
        raise ReadingError(
            f'"{text}" has {_count(len(written), "character")} but its reading '
            f'"{pronunciation}" has {_count(len(sounds), "syllable")}'
        )
    return sounds


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def typed_word(text: str, sounds: Sequence[str]) -> Word:
    """`text` said with these toned sounds."""
    texts = _texts(text, sounds)
    return Word(
        text, spoken_alone(tuple(map(syllable, texts, map(_without_sandhi, texts, sounds))))
    )


def with_free_tones(word: Word) -> Word:
    """`word` with any tone allowed, except on its characters."""
    said = (one if ALL_HAN.match(one.text) else freed(one) for one in word.syllables)
    return replace(word, syllables=tuple(said))


def latin_word(text: str, sounds: Sequence[str]) -> Word:
    """A word in letters. Its syllables go by their pinyin, unless each is one letter's name."""
    letters = re.findall(r"[^\W_]", text)
    texts = letters if len(letters) == len(sounds) else map(base_of, sounds)
    return Word(text, tuple(map(freed, map(syllable, texts, sounds))), LATIN_TAG)


def _without_sandhi(character: str, sound: str) -> str:
    """People write 一 and 不 as they say them. The citation tone is the same either way."""
    return {"一yi2": "yi12", "一yi4": "yi14", "不bu2": "bu42"}.get(character + sound, sound)


def _texts(text: str, sounds: Sequence[str]) -> list[str]:
    """What each sound is written as. The syllables of a foreign word go by their pinyin."""
    written = "".join(re.findall(r"[^\W_]|[\u2e80-\u2fdf]", text))
    bases = list(map(base_of, sounds))
    if len(written) == len(sounds):
        return list(written)
    if ALL_HAN.fullmatch(fold_forms(written)) and len(written) == characters_covered(sounds):
        texts = [one.text for one in spell_out(written, [f"{base}1" for base in bases])]
        if any(len(one) == 2 and one[1] not in ERHUA_CHARACTERS for one in texts):
            curled = next(filter(is_erhua, bases))
            raise ReadingError(f'"{curled}" ends in erhua, but "{text}" has no 儿 there')
        return texts
    # Characters before and after the foreign part still have a syllable each.
    head = re.match(f"(?:{ALL_HAN.pattern})?", written)
    tail = re.match(f"(?:{ALL_HAN.pattern})?", written[::-1])
    assert head and tail
    if head.end() + tail.end() >= len(sounds):
        return bases
    return [*head[0], *bases[head.end() : len(bases) - tail.end()], *tail[0][::-1]]


def with_our_tones(text: str, sounds: Sequence[str], ours: Sequence[Syllable]) -> list[str]:
    """Fill in missing tones: from our reading of the word, else of the character, else tone 1."""
    if not any(map(has_tone, sounds)) and "".join(sounds) == "".join(one.base for one in ours):
        sounds = [one.base for one in ours]  # settles "fangan" as fang'an or fan'gan
    filled = []
    for place, (written, sound) in enumerate(zip(_texts(text, sounds), sounds, strict=True)):
        if has_tone(sound):
            filled.append(sound)
        elif len(ours) == len(sounds) and ours[place].base == sound:
            filled.append(sound + ours[place].citation)
        else:
            filled.append(sound + _usual_tone(written, sound))
    return filled


def _usual_tone(written: str, base: str) -> str:
    record = bundled().get(fold(written[0]))
    known = list(record.readings) if record else []
    plain = base[:-1] if is_erhua(base) else base
    return next((sound for sound in known if sound[:-1] == plain), known[0] if known else "1")[-1]
