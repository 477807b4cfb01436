"""Text files as sentences of numbered words."""

import logging
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

import numpy as np

from asr.lm.counting import Text
from asr.lm.lookup import END, RESERVED, START
from lexicons.errors import ToneasrError
from lexicons.language import Language
from lexicons.support.textfile import read_lines

log = logging.getLogger(__name__)

MAX_WORDS = 100_000_000  # building takes about 150 bytes of memory for each
_SENTENCE_END = re.compile(r"[。｡！？!?།༎]+|\.\s")
_REPORT_WORDS = 5_000_000


@dataclass(frozen=True, slots=True)
class Source:
    """Files of one kind of text."""

    paths: Sequence[Path]
    weight: float | None = None  # its share of a mixture, if that isn't to be tuned


@dataclass(frozen=True, slots=True)
class Texts:
    """Texts that share one numbering of words. Any may be empty."""

    words: Sequence[str]  # `RESERVED` first
    general: Sequence[Text]  # one a source
    own: Text  # of the kind that will be spoken


def read_texts(
    general: Sequence[Source], own: Sequence[Path], language: Language, encoding: str | None = None
) -> Texts:
    """Clauses run on within a sentence, as they do in speech."""
    groups = [*(source.paths for source in general), own]
    files = list(chain.from_iterable(groups))
    for path in files:  # so that a wrong name isn't found after minutes of work
        next(read_lines(path, encoding), None)
    numbers = defaultdict(count(len(RESERVED)).__next__, zip(RESERVED, count()))
    texts, total = [array("i") for _ in groups], 0
    for text, paths in zip(texts, groups, strict=True):
        for path in paths:
            before = total
            for words in sentences(read_lines(path, encoding), language):
                text.extend([START, *map(numbers.__getitem__, words), END])
                total += len(words)
                if total > MAX_WORDS:
                    raise ToneasrError(f"{path}: the texts pass the limit of {MAX_WORDS:,} words")
                if total % _REPORT_WORDS < len(words):
                    log.info("%s: %d million words so far", path.name, total // 10**6)
            if total == before and len(files) > 1:
                log.warning('%s: no text that can be read as "%s"', path, language.code)
    if not total:
        names = ", ".join(map(str, files))
        raise ToneasrError(f'{names}: no text that can be read as "{language.code}"')
    arrays = [np.frombuffer(text, np.int32) for text in texts]
    return Texts(list(numbers), arrays[:-1], arrays[-1])


def sentences(lines: Iterable[str], language: Language) -> Iterator[list[str]]:
    for sentence in filter(None, chain.from_iterable(map(_SENTENCE_END.split, lines))):
        if words := list(chain.from_iterable(language.segment([sentence]))):
            yield words
