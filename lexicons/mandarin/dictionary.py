"""The bundled dictionary, and cutting characters into its words.

The file has one block for each first character, and a block is parsed when it is first needed.
A line is `word, cost, part of speech, origins, readings`, with tabs between. The cost is a negative
log frequency. Readings are `sounds:share`, likeliest first, with `|` between.
"""

import gzip
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import NamedTuple

# Where a character's reading in a word comes from.
SURE = "."  # it has one reading, or the dictionaries agree
LISTED = "l"  # one dictionary, or they differ
HINTED = "h"  # a noisier list of phrases
GUESSED = "g"  # its usual reading in compounds

_WORD_AND_COST = re.compile(r"([^\t]+)\t([^\t]+)\t.*\n?")
_UNKNOWN_COST = 30.0
_PREFIX = 1e9  # the cost of a string that only starts longer words


class Record(NamedTuple):
    word: str
    cost: float
    pos: str
    readings: dict[str, float]  # sounds with spaces between, to that reading's share
    origins: str = ""  # one for each character, without the last sure ones


class Costs(dict[str, dict[str, float]]):
    """For each first character, the costs of the words and prefixes that start with it."""

    def __init__(self, blocks: Mapping[str, str], extra: Mapping[str, float]) -> None:
        self._blocks = blocks
        self._extra: dict[str, dict[str, float]] = {}
        for word, cost in extra.items():
            self._extra.setdefault(word[0], {})[word] = cost

    def __missing__(self, first: str) -> dict[str, float]:
        rows = _WORD_AND_COST.findall(self._blocks.get(first, ""))
        costs = {first: _UNKNOWN_COST} | {word: float(cost) for word, cost in rows}
        for word, cost in self._extra.get(first, {}).items():
            costs[word] = min(cost, costs.get(word, cost))
        longer = [word for word in costs if len(word) > 2]
        starts = [word[:2] for word in longer]
        starts += [word[:n] for word in longer if len(word) > 3 for n in range(3, len(word))]
        self[first] = dict.fromkeys(starts, _PREFIX) | costs
        return self[first]

    def cut(self, run: str) -> list[str]:
        """The likeliest words of an unbroken run of characters."""
        size = len(run)
        totals = [0.0] * (size + 1)  # the least cost from each place to the end
        firsts = list(run)
        for start in range(size - 1, -1, -1):
            first = run[start]
            costs = self[first]
            best = costs[first] + totals[start + 1]
            end = start + 2
            while end <= size and (word := run[start:end]) in costs:
                if (total := costs[word] + totals[end]) < best:
                    best, firsts[start] = total, word
                end += 1
            totals[start] = best
        words, start = [], 0
        while start < size:
            words.append(firsts[start])
            start += len(firsts[start])
        return words


class Dictionary:
    def __init__(self, text: str) -> None:
        self._blocks = {block[0]: block for block in text.split("\n\n")}
        self.costs = self.costs_with({})
        self.get = lru_cache(maxsize=1 << 16)(self._get)

    def costs_with(self, extra: Mapping[str, float]) -> Costs:
        return Costs(self._blocks, extra)

    def _get(self, word: str) -> Record | None:
        block = self._blocks.get(word[0], "")
        start = block.find(f"\n{word}\t") + 1
        if not start and not block.startswith(f"{word}\t"):
            return None
        end = block.find("\n", start)
        return _record(block[start : end if end > 0 else None])

    @cached_property
    def characters(self) -> frozenset[str]:
        return frozenset(self._blocks)

    def with_bases(self, wanted: Set[str]) -> Iterator[Record]:
        """The words that have one of these toneless readings, such as `ni hao`."""
        lines = "\n".join(self._blocks.values())
        toneless = lines.encode().translate(None, b"0123456789:.").decode()
        for line, plain in zip(lines.split("\n"), toneless.split("\n"), strict=True):
            if not wanted.isdisjoint(plain.rpartition("\t")[2].split("|")):
                yield _record(line)

    def starting_with(self, character: str) -> Iterator[Record]:
        return map(_record, self._blocks.get(character, "").splitlines())

    def commoner_than(self, cost: float) -> Iterator[Record]:
        lines = (line for block in self._blocks.values() for line in block.splitlines())
        return (_record(line) for line in lines if float(line.split("\t", 2)[1]) < cost)

    def __iter__(self) -> Iterator[Record]:
        return (_record(line) for block in self._blocks.values() for line in block.splitlines())


def _record(line: str) -> Record:
    word, cost, pos, origins, listed = line.split("\t")
    if "|" not in listed:
        return Record(word, float(cost), pos, {listed: 1.0}, origins)
    readings = (reading.partition(":") for reading in listed.split("|"))
    shares = {sounds: float(share) for sounds, _, share in readings}
    return Record(word, float(cost), pos, shares, origins)


def serialise(records: Iterable[Record]) -> str:
    blocks: dict[str, list[str]] = {}
    for word, cost, pos, readings, origins in sorted(records, key=lambda record: record.word):
        shares = (f"{sounds}:{share:.2g}" for sounds, share in readings.items())
        listed = "|".join(shares if len(readings) > 1 else readings)
        blocks.setdefault(word[0], []).append(f"{word}\t{cost:.1f}\t{pos}\t{origins}\t{listed}")
    return "\n\n".join("\n".join(lines) for lines in blocks.values())


def read_data(name: str) -> str:
    return gzip.decompress((files(__package__) / "data" / name).read_bytes()).decode()


def read_table(name: str) -> list[list[str]]:
    """The rows of a bundled TSV file, without its comments."""
    lines = (files(__package__) / "data" / name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


@cache
def bundled() -> Dictionary:
    return Dictionary(read_data("words.txt.gz"))
