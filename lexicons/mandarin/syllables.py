"""The syllable table, and how a pinyin syllable splits into phones."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from lexicons.words import Syllable, Word

TONES = ("1", "2", "3", "4", "5")
NEUTRAL = "5"
ZERO_ONSET = "ʔ"
ERHUA = "-r"
ERHUA_CHARACTERS = "儿兒"

# What follows each initial in pinyin's own spelling. Dialect and slang syllables that
# dictionaries list (biang, duang, fiao) are included.
_FINALS = {
    "": "a ai an ang ao e ei en eng er o ou ê m n ng",
    "y": "a ai an ang ao e i in ing o ong ou u uan ue un",
    "w": "a ai an ang ei en eng o u",
    "b": "a ai an ang ao ei en eng i ian iang iao ie in ing iu o u",
    "p": "a ai an ang ao ei en eng i ia ian iao ie in ing o ou u",
    "m": "a ai an ang ao e ei en eng i ian iao ie in ing iu o ou u",
    "f": "a an ang e ei en eng iao o ou u",
    "d": "a ai an ang ao e ei en eng i ia ian iao ie in ing iu ong ou u uan uang ui un uo",
    "t": "a ai an ang ao e ei eng i ian iao ie ing ong ou u uan ui un uo",
    "n": "a ai an ang ao e ei en eng i ia ian iang iao ie in ing iu ong ou u uan un uo v ve",
    "l": "a ai an ang ao e ei eng i ia ian iang iao ie in ing iu o ong ou u uan un uo v ve",
    "g": "a ai an ang ao e ei en eng ong ou u ua uai uan uang ui un uo",
    "k": "a ai an ang ao e ei en eng ong ou u ua uai uan uang ui un uo",
    "h": "a ai an ang ao e ei en eng m ng ong ou u ua uai uan uang ui un uo",
    "j": "i ia ian iang iao ie in ing iong iu u uan ue un",
    "q": "i ia ian iang iao ie in ing iong iu u uan ue un",
    "x": "i ia ian iang iao ie in ing iong iu u uan ue un",
    "zh": "a ai an ang ao e ei en eng i ong ou u ua uai uan uang ui un uo",
    "ch": "a ai an ang ao e en eng i ong ou u ua uai uan uang ui un uo",
    "sh": "a ai an ang ao e ei en eng i ou u ua uai uan uang ui un uo",
    "r": "an ang ao e en eng i ong ou u ua uan ui un uo",
    "z": "a ai an ang ao e ei en eng i ong ou u uan ui un uo",
    "c": "a ai an ang ao e ei en eng i ong ou u uan ui un uo",
    "s": "a ai an ang ao e ei en eng i ong ou u uan ui un uo",
}
_SYLLABIC = {"m": "mm", "n": "nn", "ng": "ng"}


def _rime(initial: str, final: str) -> str:
    """Undo pinyin's spelling shortcuts, so that one symbol is one sound."""
    if final in _SYLLABIC:
        return _SYLLABIC[final]
    if initial in ("j", "q", "x", "y") and final[0] == "u":
        return f"v{final[1:]}"
    if initial == "y" and final[0] != "i" and final not in ("o", "ai"):
        return "iu" if final == "ou" else f"i{final}"
    if initial == "w" and final not in ("u", "eng"):
        return {"ei": "ui", "en": "un"}.get(final, f"u{final}")
    if final == "i" and initial in ("z", "c", "s"):
        return "iz"
    if final == "i" and initial in ("zh", "ch", "sh", "r"):
        return "ir"
    return final


def _with_erhua(plain: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    curled = {
        f"{base}r": (*phones, ERHUA)
        for base, phones in plain.items()
        if base not in ("e", "er", "ê") and base not in SYLLABIC_NASALS
    }
    return plain | curled


SYLLABIC_NASALS = frozenset({"m", "n", "ng", "hm", "hng"})
PHONES = _with_erhua(
    {
        initial + final: (initial or ZERO_ONSET, _rime(initial, final))
        for initial, finals in _FINALS.items()
        for final in finals.split()
    }
)
ONSETS = tuple(initial or ZERO_ONSET for initial in _FINALS)
RIMES = tuple(sorted({phones[1] for phones in PHONES.values()}))

# Foreign words are said with pairs that Mandarin lacks, such as the "fai" of WiFi.
LOAN_PHONES = {
    initial + final: (initial, _rime(initial, final))
    for initial in _FINALS
    if initial not in ("", "y", "w", "j", "q", "x")
    for final in f"{_FINALS['l']} {_FINALS['g']}".split()
} | PHONES


def base_of(sound: str) -> str:
    return sound.rstrip("12345")


def sound_of(one: Syllable) -> str:
    """The inverse of `syllable`."""
    return one.base + one.citation + (one.expected if one.expected != one.citation else "")


def is_erhua(base: str) -> bool:
    return base[-1] == "r" and base != "er"


@lru_cache(maxsize=1 << 17)
def syllable(text: str, sound: str) -> Syllable:
    """`sound` is a base and its citation tone, then the expected tone if it differs: `ni32`."""
    base = base_of(sound)
    return Syllable(text, base, LOAN_PHONES[base], sound[len(base)], sound[-1], sound[-1])


@lru_cache(maxsize=1 << 14)
def freed(old: Syllable) -> Syllable:
    """A syllable of a foreign word, which may be said in any tone."""
    return replace(old, also=TONES)


@lru_cache(maxsize=1 << 14)
def allowing(old: Syllable, tones: str) -> Syllable:
    """`old` with these tones among its alternatives."""
    also = tuple(sorted({*old.also, *tones} - {old.expected}))
    return old if is_free(old) or also == old.also else replace(old, also=also)


def is_free(one: Syllable) -> bool:
    return one.also == TONES


def with_tone(old: Syllable, expected: str) -> Syllable:
    if old.expected == expected or is_free(old):
        return old
    return syllable(old.text, f"{old.base}{old.citation}{expected}")


def with_syllables(word: Word, syllables: Iterable[Syllable]) -> Word:
    """Much quicker than `dataclasses.replace`, and the same word if nothing changed."""
    if (said := tuple(syllables)) == word.syllables:
        return word
    return Word(word.text, said, word.pos, word.function, word.se, word.pause)


def characters_covered(sounds: Sequence[str]) -> int:
    return sum(2 if is_erhua(base_of(sound)) else 1 for sound in sounds)


def spell_out(characters: str, sounds: Sequence[str]) -> tuple[Syllable, ...]:
    """Give each sound its character, and an erhua sound its two."""
    if len(characters) == len(sounds):
        return tuple(map(syllable, characters, sounds))
    syllables, start = [], 0
    for sound in sounds:
        end = start + characters_covered([sound])
        syllables.append(syllable(characters[start:end], sound))
        start = end
    return tuple(syllables)
