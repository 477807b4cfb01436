"""SE units: their tones, their written patterns and their spoken syllables."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from lexicons.errors import ReadingError
from lexicons.tibetan.rules import settings
from lexicons.tibetan.sounds import citation_tone, linked_rime, pair_tones, register_of, sound
from lexicons.tibetan.spelling import Spelling
from lexicons.words import Syllable, Word
from lexicons.writing import unit as written_unit

TONELESS = "0"
LOW_LEVEL = "Ll"  # the L that opens an se2; a citation L rises and falls
CONTOURS = {"H": "H", "R": "R", "L": "L", "F": "F", LOW_LEVEL: "L", TONELESS: TONELESS}
FIRST, SECOND = "se2-first", "se2-second"
ROLES = ("se1", "se0", FIRST, SECOND)
WIDTHS = {"se0": 1, "se1": 1, "se2": 2}


class Unit(NamedTuple):
    kind: str  # se0, se1 or se2
    spellings: tuple[Spelling, ...]
    tones: str  # a letter a syllable


def unit(kind: str, spellings: Sequence[Spelling], register: str = "") -> Unit:
    """A unit with the tones that the rules give it, in its first syllable's register by default."""
    if kind == "se0":
        return Unit(kind, tuple(spellings), TONELESS)
    tones = pair_tones if kind == "se2" else citation_tone
    register = register or sound(spellings[0]).register
    return Unit(kind, tuple(spellings), tones(register, sound(spellings[-1]).rime_class))


def with_ending(stem: Unit, last: Spelling) -> Unit:
    """`stem` with a case ending on its last syllable, which can change the tone: nga R, ngas L."""
    return unit(stem.kind, (*stem.spellings[:-1], last), register_of(stem.tones[0]))


def structured(spellings: Sequence[Spelling], kinds: Sequence[str]) -> tuple[Unit, ...]:
    units, start = [], 0
    for kind in kinds:
        units.append(unit(kind, spellings[start : start + WIDTHS[kind]]))
        start += WIDTHS[kind]
    return tuple(units)


def patterned(spellings: Sequence[Spelling], tones: str, se: str) -> tuple[Unit, ...]:
    """Units from written tones such as HH+L, a structure such as se2+se1, or both."""
    letters = tones.replace("+", "")
    if letters and len(letters) != len(spellings):
        raise ReadingError(f'has {_syllables(spellings)} but "{tones}" has {len(letters)} tones')
    kinds = se.split("+") if se else [_kind(part) for part in _tone_groups(tones)]
    if (width := sum(WIDTHS[kind] for kind in kinds)) != len(spellings):
        raise ReadingError(f'has {_syllables(spellings)} but "{se}" has {width}')
    units = structured(spellings, kinds)
    if not letters:
        return units
    given, start = [], 0
    for kind, own, _ in units:
        part, start = letters[start : start + len(own)], start + len(own)
        if _kind(part) != kind or (kind == "se2" and part not in _pair_patterns()):
            choices = {"se0": TONELESS, "se1": "H, R, L or F", "se2": ", ".join(_pair_patterns())}
            raise ReadingError(f'has the tones "{part}" on an {kind}, which takes {choices[kind]}')
        given.append(Unit(kind, own, part))
    return tuple(given)


def _tone_groups(tones: str) -> list[str]:
    return re.findall("|".join([*_pair_patterns(), "[^+]"]), tones)


def _pair_patterns() -> list[str]:
    rows = settings("sounds")["tones"]["pair"].values()
    return list(dict.fromkeys(pattern for row in rows for pattern in row.values()))


def _kind(tones: str) -> str:
    return "se2" if len(tones) == 2 else "se0" if tones == TONELESS else "se1"


def _syllables(spellings: Sequence[Spelling]) -> str:
    return f"{len(spellings)} syllable{'s' * (len(spellings) != 1)}"


def opening_contour(tone: str) -> str:
    return LOW_LEVEL if tone == "L" else tone


def spoken(units: Sequence[Unit], texts: Sequence[str], weak: bool) -> tuple[Syllable, ...]:
    """The syllables of `units`, each written as in `texts`. A `weak` word may lose its tones."""
    found: list[Syllable] = []
    also = TONELESS * weak
    for kind, spellings, tones in units:
        if kind == "se2":
            either = "HL" * (weak and _negates_high_verb(*spellings))
            text, rime = texts[len(found)], linked_rime(*spellings)
            found.append(_syllable(text, spellings[0], tones[0], FIRST, also + either, rime))
        role = SECOND if kind == "se2" else kind
        found.append(_syllable(texts[len(found)], spellings[-1], tones[-1], role, also))
    return tuple(found)


def _negates_high_verb(first: Spelling, second: Spelling) -> bool:
    """Speakers differ on the negator's register here."""
    negators = settings("grammar")["classes"]["negator"]
    return first.wylie in negators and sound(second).register == "high"


def outline(words: Sequence[Word]) -> str:
    """Words with their SE units and tones: `ma-thub[HF]+pa[0] red[L]`."""
    parts = []
    for word in words:
        syllables = iter(word.syllables)
        units = [written_unit(list(islice(syllables, WIDTHS[kind]))) for kind in word.se]
        parts.append("+".join(units) or word.text)
    return " ".join(parts)


@lru_cache(maxsize=1 << 16)
def _syllable(
    text: str, spelling: Spelling, tone: str, role: str, also: str, rime: str = ""
) -> Syllable:
    own = sound(spelling)
    phones = (own.onset if role in ("se1", FIRST) else own.weak_onset, rime or own.rime)
    citation = own.citation if role in (FIRST, SECOND) else tone
    contour = opening_contour(tone) if role == FIRST else tone
    also = settings("sounds")["also"][role].get(tone, "") + also
    others = dict.fromkeys(also.replace(tone, ""))
    return Syllable(text, spelling.wylie, phones, citation, tone, contour, role, tuple(others))
