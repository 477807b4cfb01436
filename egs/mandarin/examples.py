"""Labelled polyphones: CPP's by people, and Wikipedia's by the g2pM model."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexicons.support.atomic import write_text
from lexicons.support.textfile import read_lines

MARK = "▁"
PER_CHARACTER = 200
WINDOW = 16  # characters on each side


class Example(NamedTuple):
    text: str
    place: int
    sound: str


def marked(path: Path) -> list[Example]:
    """A file in CPP's form: a sentence with one character between marks, a tab and its pinyin."""
    rows = (line.split("\t") for line in read_lines(path))
    return [
        Example(text.replace(MARK, ""), text.index(MARK), pinyin.replace("u:", "v"))
        for text, pinyin in rows
    ]


def model_labelled(texts: Path, cpp: list[Example], cache: Path) -> list[Example]:
    """Passages around CPP's characters, none of which is in CPP's own sentences."""
    if not cache.exists():
        passages = list(_passages(read_lines(texts), cpp))
        lines = (
            f"{text[:place]}{MARK}{text[place]}{MARK}{text[place + 1 :]}\t{sound}\n"
            for (text, place), sound in zip(passages, _ask_g2pm(passages), strict=True)
        )
        write_text(cache, "".join(lines))
    return marked(cache)


def _passages(lines: Iterable[str], cpp: list[Example]) -> Iterator[tuple[str, int]]:
    """Every character's first places, with no pair of neighbours taken more than five times."""
    known = {text[max(place - 4, 0) : place + 5] for text, place, _ in cpp}
    wanted = {text[place] for text, place, _ in cpp}
    counts, finder = Counter(), None
    for number, line in enumerate(lines):
        if number % 1000 == 0:
            finder = re.compile(f"[{''.join(c for c in wanted if counts[c] < PER_CHARACTER)}\0]")
        for sentence in re.findall(f"[^。\t{MARK}]+。?", line) if finder.search(line) else ():
            for at in (match.start() for match in finder.finditer(sentence)):
                near = sentence[max(at - 1, 0) : at + 2] + "?"
                if counts[sentence[at]] >= PER_CHARACTER or counts[near] >= 5:
                    continue
                if sentence[max(at - 4, 0) : at + 5] not in known:
                    counts.update([sentence[at], near])
                    start = max(at - WINDOW, 0)
                    yield sentence[start : at + WINDOW + 1], at - start


def _ask_g2pm(passages: list[tuple[str, int]], batch: int = 1000) -> Iterator[str]:
    from g2pM import G2pM
    from g2pM.g2pM import BOS_TOKEN, EOS_TOKEN, UNK_TOKEN

    teacher = G2pM()
    numbers = teacher.char2idx
    for start in range(0, len(passages), batch):
        texts, places = zip(*passages[start : start + batch], strict=True)
        inputs = np.zeros((len(texts), max(map(len, texts)) + 2), np.int32)
        for row, text in zip(inputs, texts, strict=True):
            symbols = [BOS_TOKEN, *text, EOS_TOKEN]
            row[: len(symbols)] = [numbers.get(one, numbers[UNK_TOKEN]) for one in symbols]
        for label in teacher.predict(inputs, [place + 1 for place in places]):
            yield teacher.idx2class[label]
