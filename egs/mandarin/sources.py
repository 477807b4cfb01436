"""Readings from CC-CEDICT and pypinyin, and word frequencies from jieba."""

import re
from collections import defaultdict
from importlib.resources import files
from pathlib import Path

from lexicons.errors import ReadingError
from lexicons.mandarin.pinyin import has_tone, parse
from lexicons.mandarin.script import ALL_HAN
from lexicons.mandarin.syllables import characters_covered
from lexicons.support.textfile import read_lines

Sounds = tuple[str, ...]
LONGEST_WORD = 7
CEDICT_LINE = re.compile(r"\S+ (\S+) \[(.*?)\] /(.*)/")  # the simplified word, pinyin and senses


def is_word(text):
    return len(text) <= LONGEST_WORD and ALL_HAN.fullmatch(text)


def citation_sounds(word: str, pinyin: str) -> Sounds:
    """Empty if the reading doesn't fit the word. Sandhi that a source wrote in is taken out."""
    try:
        sounds = [one if has_tone(one) else f"{one}5" for one in parse(pinyin, len(word))]
    except ReadingError:
        return ()
    if characters_covered(sounds) != len(word):
        return ()
    plain = {"一yi2": "yi1", "一yi4": "yi1", "不bu2": "bu4"}
    starts = (characters_covered(sounds[:index]) for index in range(len(sounds)))
    return tuple(plain.get(word[at] + one, one) for at, one in zip(starts, sounds, strict=True))


def cedict(path: Path) -> tuple[dict[str, list[Sounds]], set[str]]:
    """Each word's readings, the one with the most senses first, and the words that are names."""
    senses, common = defaultdict(lambda: defaultdict(float)), set()
    for line in read_lines(path):
        match = CEDICT_LINE.match(line)
        if match and is_word(match[1]) and (sounds := citation_sounds(match[1], match[2].lower())):
            minor = match[2][0].isupper() or re.match(r"(old )?variant of|see |used in", match[3])
            senses[match[1]][sounds] += 0.5 if minor else 1 + match[3].count("/")
            common.update([] if match[2][0].isupper() else [match[1]])
    readings = {word: sorted(found, key=found.get, reverse=True) for word, found in senses.items()}
    return readings, senses.keys() - common


def phrases(table: dict[str, list[list[str]]], wanted=is_word) -> dict[str, Sounds]:
    """A table in pypinyin's form."""
    found = {
        word: citation_sounds(word, " ".join(options[0] for options in pinyin))
        for word, pinyin in table.items()
        if wanted(word)
    }
    return {word: sounds for word, sounds in found.items() if sounds}


def characters(table: dict[int, str]) -> dict[str, list[Sounds]]:
    found = {
        chr(code): [s for one in listed.split(",") if (s := citation_sounds(chr(code), one))]
        for code, listed in table.items()
        if is_word(chr(code))
    }
    return {character: readings for character, readings in found.items() if readings}


def jieba() -> dict[str, tuple[int, str]]:
    """Each word's count and part of speech."""
    rows = map(str.split, (files("jieba") / "dict.txt").read_text("utf-8").splitlines())
    return {word: (int(count), pos) for word, count, pos in rows if is_word(word)}


def corrections() -> dict[str, list[Sounds]]:
    lines = read_lines(Path(__file__).with_name("corrections.tsv"))
    rows = (line.split("\t") for line in lines if line[0] != "#")
    return {word: [tuple(one.split()) for one in listed.split("|")] for word, listed in rows}
