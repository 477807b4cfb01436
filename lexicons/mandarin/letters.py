"""Telling pinyin from English among the runs of letters in a text."""

import re
from collections.abc import Sequence

from lexicons.errors import ReadingError
from lexicons.mandarin import latin
from lexicons.mandarin.entries import latin_word
from lexicons.mandarin.pinyin import has_tone, parse
from lexicons.mandarin.sandhi import spoken_alone
from lexicons.mandarin.syllables import NEUTRAL, syllable
from lexicons.mandarin.text import Kind, Token
from lexicons.words import Word

_SLIP = re.compile("(?=.*[aeiouv])[a-z]+[0-5]")  # looks like numbered pinyin, but is none


def words_in_letters(tokens: Sequence[Token]) -> dict[int, Word]:
    """The runs of letters that can be read, by their places.

    Among characters, letters are pinyin only if they have tones, so "an" and "A4" are foreign. In
    a text of pinyin, a syllable with no tone is neutral, and a word is foreign only if it is a
    known one. So a slip of the finger, or pinyin with no tones at all, gets no reading.
    """
    runs = {at: one.record.word for at, one in enumerate(tokens) if one.kind is Kind.LETTERS}
    if not runs:
        return {}
    mixed = any(token.kind is Kind.HAN for token in tokens)
    parsed = {
        at: sounds for at, run in runs.items() if (sounds := _pinyin(run, mixed or len(runs) == 1))
    }
    toned = {at for at in parsed if parsed[at][0][-1] in "1234" or runs[at][-1].isdigit()}
    in_pinyin = not mixed and (bool(toned) or 2 * len(parsed) > len(runs))
    words = {}
    for at, run in runs.items():
        if at in toned or (toned and in_pinyin and len(parsed.get(at, ())) == 1):
            words[at] = _pinyin_word(tokens[at].written, parsed[at])
        elif _is_foreign(run, in_pinyin, at in parsed) and (ways := latin.ways_to_say(run)):
            words[at] = latin_word(tokens[at].written, next(iter(ways)))
    return words


def _pinyin(run: str, may_be_a_code: bool) -> list[str]:
    if may_be_a_code and re.fullmatch("[A-Z][0-9]", run):
        return []
    try:
        return parse(run)
    except ReadingError:
        return []


def _is_foreign(run: str, in_pinyin: bool, could_be_pinyin: bool) -> bool:
    if not in_pinyin:
        return not _SLIP.fullmatch(run)
    return bool(latin.pieces(run)) if could_be_pinyin else latin.is_known(run)


def _pinyin_word(written: str, sounds: Sequence[str]) -> Word:
    sounds = [sound if has_tone(sound) else sound + NEUTRAL for sound in sounds]
    texts = [written] if len(sounds) == 1 else sounds
    return Word(written, spoken_alone(tuple(map(syllable, texts, sounds))))
