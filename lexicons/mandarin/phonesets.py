"""Readings in other tools' phones: AISHELL and THCHS-30 (`ii i1`), MFA (`zh o1 ng`), and ours."""

import re

from lexicons.mandarin.syllables import ERHUA, LOAN_PHONES, ONSETS, ZERO_ONSET

_PLACEHOLDERS = frozenset({"aa", "ee", "oo", "ii", "uu", "vv", ZERO_ONSET})
_ALIASES = {"iou": "iu", "uei": "ui", "uen": "un", "iy": "i", "ix": "i", "iz": "i", "ii": "i"}
_BASES = {phones: base for base, phones in LOAN_PHONES.items()} | {("w", "ueng"): "weng"}
_TONES = {"0": "5", "6": "3"}  # some lists write 6 for a third tone that sandhi has raised
_ONSET = "|".join([*ONSETS, *_PLACEHOLDERS])
_SYLLABLE = re.compile(
    rf"(?:({_ONSET}) )?([a-zê]+)([0-6]) (?:(ng|n(?! \S+\d)) )?({ERHUA} |r (?!\S+\d))?"
)


def as_pinyin(phones: str) -> str | None:
    """None unless all of `phones` is syllables in one of the phone sets."""
    spaced = " ".join(phones.split()) + " "
    sounds, start = [], 0
    while start < len(spaced):
        match = _SYLLABLE.match(spaced, start)
        if not match or not (base := _base(match[1] or "", match[2] + (match[4] or ""))):
            return None
        sounds.append(f"{base}{'r' if match[5] else ''}{_TONES.get(match[3], match[3])}")
        start = match.end()
    return " ".join(sounds)


def _base(onset: str, final: str) -> str | None:
    rime = _ALIASES.get(final, final)
    onsets = (ZERO_ONSET, "y", "w") if not onset or onset in _PLACEHOLDERS else (onset,)
    found = next((_BASES[one, rime] for one in onsets if (one, rime) in _BASES), None)
    return found or (onset + rime if onset and onset + rime in LOAN_PHONES else None)
