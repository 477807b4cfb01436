"""Reading and writing ARPA files, as made by KenLM, SRILM, IRSTLM and Kaldi."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, repeat, takewhile
from pathlib import Path
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from asr.lm.config import MAX_ORDER
from asr.lm.lookup import END, RESERVED, START, UNKNOWN
from asr.lm.ngrams import NEVER, Indices, Level, Ngrams, key_of, single
from lexicons.errors import ToneasrError
from lexicons.support.atomic import replacing
from lexicons.support.textfile import OPENERS, read_lines

MAX_NGRAMS = 100_000_000  # reading takes about 110 bytes of memory for each
_BATCH = 50_000  # lines
_COUNT = re.compile(r"ngram\s+(\d{1,4})\s*=\s*(\d{1,18})")


@dataclass(frozen=True, slots=True)
class _Rows:
    """N-grams of one order as the file lists them."""

    grams: Indices  # (n-grams, order)
    values: NDArray[np.float32]  # (n-grams, 2): log-probability, NaN if not listed, and back-off

    @classmethod
    def joined(cls, parts: Sequence["_Rows"], order: int) -> "_Rows":
        return cls(
            np.concatenate([np.empty((0, order), np.int64), *(part.grams for part in parts)]),
            np.concatenate([np.empty((0, 2), np.float32), *(part.values for part in parts)]),
        )


def read_arpa(path: Path, encoding: str | None = None) -> Ngrams:
    return _Parser(path, read_lines(path, encoding)).parse()


def write_arpa(path: Path, ngrams: Ngrams) -> None:
    """The name may end in .gz, .xz or .bz2."""
    words = np.array(ngrams.words, object)
    opener = OPENERS.get(path.suffix, open)
    with replacing(path) as draft, opener(draft, "wt", encoding="utf-8", newline="\n") as file:
        file.write("\\data\\\n")
        file.writelines(f"ngram {n}={len(level)}\n" for n, level in enumerate(ngrams.levels, 1))
        for order, level in enumerate(ngrams.levels, 1):
            file.write(f"\n\\{order}-grams:\n")
            for begin in range(0, len(level), _BATCH):
                rows = slice(begin, begin + _BATCH)
                grams = map(" ".join, words[ngrams.spell(order, rows)].tolist())
                columns = [_base_ten(level.log_prob[rows]), grams]
                if order < len(ngrams.levels):
                    columns.append(_base_ten(level.backoff[rows]))
                file.write("\n".join(map("\t".join, zip(*columns, strict=True))) + "\n")
        file.write("\n\\end\\\n")


def _base_ten(logs: NDArray[np.float32]) -> Iterator[str]:
    values, codes = np.unique(logs, return_inverse=True)
    texts = [f"{value / math.log(10):.7g}" for value in values.tolist()]
    return map(texts.__getitem__, codes.tolist())


class _Parser:
    def __init__(self, path: Path, lines: Iterator[str]) -> None:
        self._path = path
        self._lines = lines
        self._line = 0  # the number of the last line read
        self._heading = ""  # the last line that began with a backslash; empty at the file's end
        self._numbers = {word.encode(): number for number, word in enumerate(RESERVED)}

    def parse(self) -> Ngrams:
        sections = []
        for order, count in enumerate(self._counts(), 1):
            if count == 0 and self._heading != f"\\{order}-grams:":
                sections.append(_Rows.joined([], order))
                continue
            self._expect(f"\\{order}-grams:")
            parts = [self._rows(first, lines, order) for first, lines in self._batches()]
            sections.append(_Rows.joined(parts, order))
            if (found := len(sections[-1].grams)) != count:
                cut = "" if self._heading else ", so the file may be cut short"
                self._fail(f"the header promises {count} {order}-grams but there are {found}{cut}")
        self._expect("\\end\\")
        if not len(sections[0].grams):
            self._fail("the model has no words")
        return self._assemble(sections)

    def _fail(self, cause: str, line: int = 0) -> NoReturn:
        raise ToneasrError(f"{self._path}{f':{line}' if line else ''}: {cause}")

    def _expect(self, heading: str) -> None:
        if not self._heading:
            self._fail(f'the file ends before "{heading}", so it may be cut short')
        if self._heading != heading:
            self._fail(f'expected "{heading}" but found "{self._heading[:40]}"', self._line)

    def _batches(self) -> Iterator[tuple[int, list[str]]]:
        """The lines up to the next heading, each batch with its first line's number."""

        def is_body(line: str) -> bool:
            if "\\" in line and line.lstrip().startswith("\\"):
                self._heading = line.strip()
                return False
            return True

        self._heading = ""
        body = takewhile(is_body, self._lines)
        while lines := list(islice(body, _BATCH)):
            yield self._line + 1, lines
            self._line += len(lines)
        self._line += 1

    def _counts(self) -> list[int]:
        for line in islice(self._lines, 1000):  # some tools write a preamble
            self._line += 1
            if line.strip() == "\\data\\":
                break
        else:
            self._fail('not an ARPA language model: no "\\data\\" line near its start')
        counts: list[int] = []
        for first, lines in self._batches():
            for number, line in enumerate(map(str.strip, lines), first):
                if (match := _COUNT.fullmatch(line)) and int(match[1]) == len(counts) + 1:
                    counts.append(int(match[2]))
                elif line:
                    self._fail(f'expected "ngram {len(counts) + 1}=COUNT"', number)
        if not 1 <= len(counts) <= MAX_ORDER:
            self._fail(f"the header lists {len(counts)} orders, and 1 to {MAX_ORDER} are supported")
        if sum(counts) > MAX_NGRAMS:
            self._fail(f"{sum(counts):,} n-grams is over the limit of {MAX_NGRAMS:,}: prune it")
        return counts

    def _rows(self, first: int, lines: list[str], order: int) -> _Rows:
        # As bytes, so that only ASCII spaces part the fields: a word may be U+3000 or U+00A0.
        text = "\n".join(lines).encode(errors="replace") + b"\n"
        fields = np.array(text.split(), object)
        codes = np.frombuffer(text, np.uint8)
        is_space = (codes == 32) | (codes >= 9) & (codes <= 13)
        ends = np.flatnonzero(is_space[1:] & ~is_space[:-1])
        sizes = np.diff(np.searchsorted(ends, np.flatnonzero(codes == 10)), prepend=0)
        numbers, sizes = first + np.flatnonzero(sizes), sizes[sizes > 0]
        starts = np.cumsum(sizes) - sizes

        def refuse(is_bad: NDArray[np.bool_], cause: str) -> None:
            if is_bad.any():
                number = int(numbers[is_bad.argmax()])
                self._fail(f'{cause}: "{lines[number - first].strip()[:60]}"', number)

        refuse(
            (sizes <= order) | (sizes > order + 2),
            f"expected a log-probability, a {order}-gram and perhaps a back-off weight",
        )
        values = np.zeros((len(starts), 2))
        values[:, 0] = _floats(fields[starts])
        values[sizes > order + 1, 1] = _floats(fields[starts[sizes > order + 1] + order + 1])
        refuse(~(values[:, 0] < 1e-3), "the log-probability must be a number, 0 or less")
        refuse(~(values[:, 1] < 100), "the back-off weight must be a number under 100")
        words = fields[starts[:, None] + np.arange(1, order + 1)].ravel().tolist()
        if order == 1:
            for word in words:
                self._numbers.setdefault(word, len(self._numbers))
        grams = np.fromiter(map(self._numbers.get, words, repeat(-1)), np.int64).reshape(-1, order)
        refuse(grams.min(axis=1, initial=0) < 0, "a word is not among the 1-grams")
        return _Rows(grams, single(np.maximum(values, -99) * np.log(10)))

    def _assemble(self, sections: list[_Rows]) -> Ngrams:
        words = [word.decode() for word in self._numbers]
        sections[0] = _with_reserved(sections[0], words)
        sections[-1].values[:, 1] = 0
        levels: list[Level] = []
        while len(levels) < len(sections):
            order = len(levels) + 1
            grams, values = sections[order - 1].grams, sections[order - 1].values
            lower = Ngrams(words, levels)
            prefix = lower.locate(grams[:, :-1]) if levels else np.zeros(len(grams), np.int64)
            if (prefix < 0).any():  # pruning removed a history: put it back, and redo its level
                absent = np.unique(grams[prefix < 0, :-1], axis=0)
                added = _Rows(absent, np.full((len(absent), 2), [np.nan, 0], np.float32))
                sections[order - 2] = _Rows.joined([sections[order - 2], added], order - 1)
                levels.pop()
                continue
            keys = key_of(prefix, grams[:, -1])
            rows = np.argsort(keys)
            if len(repeats := rows[1:][np.diff(keys[rows]) == 0]):
                self._fail(f'"{" ".join(words[i] for i in grams[repeats[0]])}" is listed twice')
            log_prob = values[:, 0].copy()
            if (unlisted := np.isnan(log_prob)).any():
                history = levels[-1].backoff[prefix[unlisted]]
                log_prob[unlisted] = history + lower.log_probs(grams[unlisted, 1:])
            levels.append(Level(prefix[rows], grams[rows, -1], log_prob[rows], values[rows, 1]))
        return Ngrams(words, levels)


def _floats(fields: NDArray[np.object_]) -> NDArray[np.float64]:
    """The fields as numbers, with NaN from the first that is none."""
    numbers: list[float] = []
    try:
        numbers.extend(map(float, fields.tolist()))
    except ValueError:
        numbers += [math.nan] * (len(fields) - len(numbers))
    return np.array(numbers)


def _with_reserved(unigrams: _Rows, words: Sequence[str]) -> _Rows:
    """Supply the reserved words that a file lacks. An unknown word is as rare as the rarest."""
    log_probs = unigrams.values[:, 0]
    rarest = log_probs[log_probs > NEVER + 1].min(initial=-np.log(len(words)))
    defaults = {UNKNOWN: rarest, START: NEVER, END: 0.0}
    absent = np.setdiff1d(list(defaults), unigrams.grams)
    values = np.array([[defaults[word], 0] for word in absent], np.float32).reshape(-1, 2)
    return _Rows.joined([unigrams, _Rows(absent[:, None], values)], 1)
