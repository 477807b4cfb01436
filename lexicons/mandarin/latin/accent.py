"""English phones as the syllables that Mandarin speakers say.

Each vowel makes a syllable with the consonant before it, and with a nasal after it. Any other
consonant gets a weak vowel of its own, or is swallowed: "bug", B AH1 G, is `ba4 ge5` or `ba4`.
"""

import re
from collections.abc import Iterator

from lexicons.mandarin.choices import Ways, in_a_row, merged, ranked
from lexicons.mandarin.syllables import LOAN_PHONES, PHONES


def _table(text: str) -> dict[str, list[str]]:
    rows = (row.split(":") for row in text.split())
    return {phone: options.split(",") for phone, options in rows}


# The likeliest come first. AX is the vowel of an unstressed AH.
_OPEN = _table(
    "AA:a,ao AE:ai,a AH:a,e AX:e,ou,i AO:ao,o,ou AW:ao AY:ai EH:ai,ei,ie ER:e,ou EY:ei IH:i,ei "
    "IY:i,ei OW:ou,o OY:ui,ao UH:u,ou UW:u,iu"
)
_BEFORE_N = _table(
    "AA:ang,an AE:an,ang AH:ang,an AX:en,eng AO:ang,ong AW:ang,an AY:an,ai EH:en,an ER:en,eng "
    "EY:en,ei IH:in,ing IY:in,ing OW:ong,eng OY:un UH:un,ong UW:un,ong"
)
_BEFORE_NG = _BEFORE_N | _table("AE:ang,an EH:eng IH:ing,in IY:ing")
_BEFORE_L = _OPEN | _table("AA:ao AE:ao,ai AH:ao AX:ou,o EH:ao,ai,iao IH:iu,i IY:iu,i EY:ei,iao")
_ONSETS = _table(
    "B:b CH:ch D:d DH:z DR:zh DZ:z F:f G:g HH:h JH:zh K:k L:l M:m N:n NG:n P:p R:r,l S:s SH:sh "
    "T:t TH:s TR:ch TS:c V:w W:w Y:y Z:z,s ZH:r"
)
# An empty option swallows the consonant.
_ALONE = _table(
    "B:bu, CH:qi,chi D:de, DH:si, DR:zhu DZ:zi,si F:fu, G:ge, HH: JH:ji,zhi K:ke, L:,ou M:mu, "
    "N:,en NG: P:pu, R:,er S:si, SH:shi,xu T:te, TH:si, TR:chu TS:ci,si V:fu, W: Y: Z:si,zi, ZH:ri"
)
_SWALLOWED = frozenset(["B", "D", "F", "G", "K", "M", "P", "T", "V"])  # by a fluent speaker
_SPELLED = {("AA", "o"): "AO", ("AX", "a"): "AH", ("AX", "i"): "IH"}
_UNASPIRATED = {"P": "B", "T": "D", "K": "G"}
_PALATAL = {"z": "j", "c": "q", "s": "x", "zh": "j", "ch": "q", "sh": "x"}
# How pinyin spells, or comes nearest to, pairs that the syllable table lacks.
_NEAREST = _table(
    "i:yi in:yin ing:ying iu:you ie:ye iao:yao u:wu ui:wei un:wen ong:weng yei:ye yen:yan "
    "yeng:ying yiu:you yie:ye yiao:yao yui:yue wi:wei win:wen wing:wen wiu:wei wie:wei wiao:wo "
    "wao:wo we:wo wou:wo wui:wei wun:wen wong:weng ri:rui rin:ren ring:ren riu:rou rie:rui riao:rao"
)
_VOWEL = re.compile(r"([A-Z]{2})([012])")
_STEP = 0.5  # the cost of each less likely option
_FLUENT = 0.25  # the cost of a fluent speaker's way, beside a careful one's
_FOREIGN = 0.3  # the cost of a syllable that Mandarin lacks


def accented(word: str, phones: str, most: int) -> Ways:
    """Up to `most` ways to say a word's ARPAbet phones, as pinyin in the commonest tones."""
    joined = re.sub(r"\b([TD]) R\b", r"\1R", phones)
    joined = re.sub(r"\bT S$", "TS", re.sub(r"\bD Z$", "DZ", joined))
    careful = in_a_row(_choices(_as_spelled(word, joined), fluent=False), most)
    fluent = in_a_row(_choices(joined.replace("AH0", "AX0").split(), fluent=True), most)
    ways = merged((careful, 0), (fluent, _FLUENT))
    return dict([(way, cost) for way, cost in ways.items() if way][:most])


def _as_spelled(word: str, phones: str) -> list[str]:
    """Learners follow the spelling: the o of "Docker" is round, and the a of "Tesla" is open."""
    said = phones.replace("AH0", "AX0").split()
    places = [place for place, phone in enumerate(said) if _VOWEL.fullmatch(phone)]
    for spelling in (word, re.sub("e(?=s?$)", "", word)):
        if len(letters := re.findall("[aeiouy]+", spelling)) == len(places):
            for place, letter in zip(places, letters, strict=True):
                vowel, stress = said[place][:2], said[place][2]
                said[place] = _SPELLED.get((vowel, letter), vowel) + stress
            break
    return said


def _choices(phones: list[str], fluent: bool) -> Iterator[Ways]:
    vowels = [place for place, phone in enumerate(phones) if _VOWEL.fullmatch(phone)]
    done = 0  # the first phone that no syllable has taken
    for place, following in zip(vowels, [*vowels[1:], None], strict=True) if vowels else ():
        *strays, onset = phones[done:place] or [""]
        glide = ""
        if onset in ("W", "Y") and strays:
            glide, onset = onset, strays.pop()
        if strays[-1:] == ["S"]:
            onset = _UNASPIRATED.get(onset, onset)
        yield from (_alone(one, fluent) for one in strays)

        vowel, stress = phones[place][:2], phones[place][2]
        after = phones[place + 1 : following - 1 if following else None]
        coda = after[0] if after else ""
        finals = {"N": _BEFORE_N, "M": _BEFORE_N, "NG": _BEFORE_NG, "L": _BEFORE_L}.get(coda, _OPEN)
        # The voice is high up to the stress, and falls on the last vowel.
        tone = "1" if following and (stress != "0" or place == vowels[0]) else "4"
        options = ["a", "ai"] if fluent and finals[vowel] == _OPEN["AE"] else finals[vowel]
        ways = _syllables(onset, glide, options, tone)
        if onset in _UNASPIRATED and stress == "0" and place != vowels[0]:  # the t of "meeting"
            ways = merged((ways, 0), (_syllables(_UNASPIRATED[onset], glide, options, tone), _STEP))
        yield ways
        is_inside = coda == "NG" or (coda in ("N", "M") and bool(following or after[1:]))
        done = place + 1 + is_inside
    yield from (_alone(one, fluent) for one in phones[done:])


def _alone(consonant: str, fluent: bool) -> Ways:
    bases = ["", *_ALONE[consonant]] if fluent and consonant in _SWALLOWED else _ALONE[consonant]
    return ranked((base and f"{base}5" for base in bases), _STEP)


def _syllables(onset: str, glide: str, finals: list[str], tone: str) -> Ways:
    glide = glide or ("W" if onset in ("TR", "DR") else "")
    ways: Ways = {}
    for first, initial in enumerate(_ONSETS.get(onset, [""])):
        for second, final in enumerate(finals):
            base = _spelled(initial, glide, final)
            cost = _STEP * (first + second) + _FOREIGN * (base not in PHONES)
            ways.setdefault((base + tone,), cost)
    return ways


def _spelled(initial: str, glide: str, final: str) -> str:
    """The nearest pinyin. A glide that can't be spelled is dropped."""
    if glide == "W":
        glided = {"ei": "ui", "i": "ui", "en": "un", "in": "un", "e": "uo"}.get(final, f"u{final}")
    else:
        glided = f"i{final}" if glide else final
    spellings = []
    for rest in (glided, final):
        start = _PALATAL.get(initial, initial) if rest[0] == "i" else initial
        spellings += _NEAREST.get(start + rest, [start + rest])
    return next((base for base in spellings if base in LOAN_PHONES), f"{initial}e")
