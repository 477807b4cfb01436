"""English spelling to ARPAbet phones: from CMUdict, from two of its words, or by letter rules."""

import re
from functools import cache

from lexicons.mandarin.dictionary import read_data, read_table

_SHORTEST_PART = 3  # of a compound such as "github"
_LONGEST_COMPOUND = 24


def listed(word: str) -> list[str]:
    """CMUdict's pronunciations of a word in small letters, such as `AE1 P` for "app"."""
    phones = _block(word[:2]).get(word)
    return phones.split("|") if phones else []


def guessed(word: str) -> list[str]:
    """Pronunciations of a word that CMUdict lacks."""
    cuts = range(_SHORTEST_PART, min(len(word), _LONGEST_COMPOUND) - _SHORTEST_PART + 1)
    for cut in sorted(cuts, key=lambda cut: abs(len(word) - 2 * cut)):
        if (head := listed(word[:cut])) and (tail := listed(word[cut:])):
            return [f"{head[0]} {tail[0]}", by_rule(word)]
    return [by_rule(word)]


def by_rule(word: str) -> str:
    """The first vowel takes the stress."""
    pattern, phones = _rules()
    said = " ".join(phones[(match.lastindex or 0) - 1] for match in pattern.finditer(word))
    return " ".join(said.replace("0", "1", 1).split())


@cache
def _rules() -> tuple[re.Pattern[str], list[str]]:
    rows = read_table("letters.tsv")
    letters = "|".join(f"({pattern})" for pattern, _ in rows)
    letters = letters.replace("V", "[aeiouy]").replace("C", "[bcdfghjklmnpqrstvwxz]")
    return re.compile(letters), [phones.strip("-") for _, phones in rows]


@cache
def _blocks() -> dict[str, str]:
    """The file has a block for each pair of first letters."""
    return {block[:2]: block for block in read_data("english.txt.gz").split("\n\n")}


@cache
def _block(start: str) -> dict[str, str]:
    return dict(line.split("\t") for line in _blocks().get(start, "").splitlines())
