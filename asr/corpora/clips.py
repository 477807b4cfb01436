"""What a corpus reader yields, and the help that readers share."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol
from unicodedata import normalize

from lexicons.support.plugins import Registry

SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "val", "valid", "validation"), "dev"),
    **dict.fromkeys(("test", "testing"), "test"),
}


@dataclass(frozen=True, slots=True)
class Clip:
    name: str  # unique within its corpus
    audio: Path
    text: str
    where: str  # the file and line that named it, for messages
    speaker: str = ""  # empty where unknown
    split: str = ""  # train, dev or test; empty where the corpus doesn't say
    start: float = 0.0
    end: float | None = None


@dataclass(frozen=True, slots=True)
class Dropped:
    where: str
    cause: str

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}"


class CorpusReader(Protocol):
    def __call__(self, path: Path, encoding: str | None) -> Iterable[Clip | Dropped]:
        """Every item at `path`. The caller checks that the audio exists and the text reads."""


READERS: Registry[CorpusReader] = Registry(
    "corpus_reader",
    {
        "table": "asr.corpora.table:read_tables",
        "folder": "asr.corpora.folder:read_folder",
        "kaldi": "asr.corpora.kaldi:read_kaldi",
        "lhotse": "asr.corpora.lhotse:read_lhotse",
        "commonvoice": "asr.corpora.published:read_commonvoice",
        "aishell1": "asr.corpora.published:read_aishell1",
        "aishell3": "asr.corpora.published:read_aishell3",
        "thchs30": "asr.corpora.published:read_thchs30",
        "nict_tib1": "asr.corpora.published:read_nict_tib1",
        "xbmu_amdo31": "asr.corpora.published:read_xbmu_amdo31",
    },
)


def split_named(name: str) -> str:
    """The split that a file or folder called `name` holds, or an empty string."""
    return SPLIT_NAMES.get(name.partition(".")[0].strip().lower(), "")


def split_folders(folder: Path) -> Iterator[Path]:
    return (path for path in sorted(folder.iterdir()) if path.is_dir() and split_named(path.name))


def locate(name: str, roots: Sequence[Path]) -> Path:
    """The audio that a manifest calls `name`: under the first root that has it."""
    spellings = dict.fromkeys((name, name.replace("\\", "/")))
    paths = [root / spelling for spelling in spellings for root in roots]
    return next(filter(os.path.isfile, paths), paths[0])  # which, unlike Path, takes any name


def parse_span(start: str, end: str) -> tuple[float, float | None]:
    """Raises `ValueError`. An empty end, or Kaldi's -1, is the end of the file."""
    try:
        first, last = (float(normalize("NFKC", time)) for time in (start or "0", end or "-1"))
    except ValueError:
        raise ValueError(f'times "{start}" and "{end}" are not seconds, such as 1.5') from None
    return first, None if last == -1 else last
