"""The lexicon formats by name, with the parsers of other tools' dictionaries."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from lexicons.errors import ToneasrError
from lexicons.files.rows import Row
from lexicons.files.table import scored_word, table_rows, unspaced

_CEDICT = re.compile(r"(\S+)\s+(\S+)\s+\[+([^\]]*)\]+\s*/.*")
_PROBABILITY = r"\d*\.?\d+(?:[eE]-?\d+)?"
_KALDI = re.compile(rf"(\S+)(?:\s+{_PROBABILITY}(?!\S))*(.*)")
_NOISES = frozenset({"sil", "spn", "nsn", "sp"})
_NOISE_LINE = re.compile(r"(<\S+>|\[\S+\]|!?SIL)\s+([\d.]+\s+)*(sil|spn|nsn)", re.IGNORECASE)
_LEXICONP = re.compile(r"\S+\s+(?:(?:0?\.\d+|1\.0+|1)\s+)+(?:[^\W\d]+\s+)?[^\W\d]+[1-5].*")
_JIEBA = re.compile(r"(.+?)(?:\s+\d+)?(?:\s+([a-z]+))?")
_SNIFFED = 200  # lines


def _filled(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    stripped = enumerate(map(str.strip, lines), 1)
    return ((number, line) for number, line in stripped if line and line[0] != "#")


def kaldi_rows(lines: Sequence[str], name: str) -> Iterator[Row]:
    """Also lexiconp.txt and MFA. Probabilities aren't weights, and noises aren't words."""
    for number, line in _filled(lines):
        match = _KALDI.fullmatch(line)
        if not match or not (phones := match[2].strip()):
            yield Row(number, line, fault="expected a word and its phones")
        elif phones.lower() not in _NOISES:
            yield Row(number, match[1], phones)


def cedict_rows(lines: Sequence[str], name: str) -> Iterator[Row]:
    """The simplified headwords."""
    for number, line in _filled(lines):
        if match := _CEDICT.fullmatch(line):
            yield Row(number, match[2], match[3])
        else:
            yield Row(number, line, fault="expected traditional simplified [pinyin] /senses/")


def jieba_rows(lines: Sequence[str], name: str) -> Iterator[Row]:
    """A word, an optional count, which is no weight, and an optional part of speech."""
    for number, line in _filled(lines):
        match = _JIEBA.fullmatch(line)
        yield Row(number, match[1], pos=match[2] or "") if match else Row(number, line)


def hotword_rows(lines: Sequence[str], name: str) -> Iterator[Row]:
    """A phrase a line. Other decoders' scores are on their own scales, so they are left out."""
    for number, line in _filled(lines):
        scored = scored_word(line)
        yield Row(number, scored[0] if scored else unspaced(re.sub(r"\s-?[\d.]+$", "", line)))


@dataclass(frozen=True, slots=True)
class Format:
    rows: Callable[[Sequence[str], str], Iterator[Row]]
    # A published dictionary has entries that we can't say, and the user didn't write them.
    skips_bad_lines: bool = False


FORMATS = {
    "tsv": Format(table_rows),
    "csv": Format(partial(table_rows, separator=",")),
    "hotwords": Format(hotword_rows),
    "kaldi": Format(kaldi_rows, skips_bad_lines=True),
    "lexiconp": Format(kaldi_rows, skips_bad_lines=True),
    "mfa": Format(kaldi_rows, skips_bad_lines=True),
    "cedict": Format(cedict_rows, skips_bad_lines=True),
    "jieba": Format(jieba_rows, skips_bad_lines=True),
}
_ALIASES = {"cc-cedict": "cedict", "kaldip": "lexiconp", "k2": "kaldi", "plain": "hotwords"}


def choose_format(name: str | None, lines: Sequence[str]) -> Format:
    """The named format, else one that the lines can't be mistaken about, else our own."""
    if name and name != "auto":
        if (known := _ALIASES.get(name.lower(), name.lower())) not in FORMATS:
            raise ToneasrError(f'unknown lexicon format "{name}": choose from {", ".join(FORMATS)}')
        return FORMATS[known]
    top = [line for _, line in islice(_filled(lines), _SNIFFED)]
    if sum(bool(_CEDICT.fullmatch(line)) for line in top) > len(top) / 2:
        return FORMATS["cedict"]
    has_noises = any(_NOISE_LINE.fullmatch(line) and "<eps>" not in line for line in top)
    if has_noises or (top and all(map(_LEXICONP.fullmatch, top))):
        return FORMATS["kaldi"]
    return FORMATS["tsv"]
