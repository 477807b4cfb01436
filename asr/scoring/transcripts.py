"""Reading references and hypotheses, and pairing them by recording."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from asr.audio import AUDIO_SUFFIXES
from asr.corpora import load_split
from asr.corpora.clips import READERS, Clip, Dropped
from asr.corpora.json_objects import read_objects
from asr.corpora.layouts import guess_format
from asr.corpora.table import read_table
from lexicons.errors import ToneasrError
from lexicons.support.textfile import read_lines

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Transcript:
    name: str  # a path or an utterance id
    text: str
    audio: Path
    start: float = 0.0
    end: float | None = None


def read_transcripts(
    path: Path, encoding: str | None = None, split: str = "test"
) -> list[Transcript]:
    """JSON, a table, Kaldi's `id text` lines or a corpus. `split` chooses if it has several."""
    if (path / "corpus.json").is_file():
        found = [Transcript(u.id, u.text, u.audio, u.start, u.end) for u in load_split(path, split)]
    elif path.is_dir():
        found = _from_clips(READERS[guess_format(path)](path, encoding), split, strict=False)
    elif _is_json(path, encoding):
        found = [_from_json(where, item) for where, item in read_objects(path, encoding)]
    else:
        found = _from_clips(read_table(path, encoding, ids=True), split, strict=True)
    if not found:
        raise ToneasrError(f"{path}: holds no transcripts")
    return found


def _from_clips(items: Iterable[Clip | Dropped], split: str, strict: bool) -> list[Transcript]:
    clips = []
    for item in items:
        if isinstance(item, Clip):
            clips.append(item)
        elif strict:
            raise ToneasrError(str(item))
        else:
            logger.warning("not scored: %s", item)
    if len({clip.split for clip in clips}) > 1:
        clips = [clip for clip in clips if clip.split == split]
    return [Transcript(clip.name, clip.text, clip.audio, clip.start, clip.end) for clip in clips]


def _is_json(path: Path, encoding: str | None) -> bool:
    first = next(filter(str.strip, read_lines(path, encoding)), "")
    return path.suffix in (".json", ".jsonl") or bool(re.match(r'\s*(\{\s*"|\[\s*(\{|$))', first))


def _from_json(where: str, item: dict[str, Any]) -> Transcript:
    name, text = item.get("id", item.get("audio")), item.get("text")
    start, end = item.get("start") or 0.0, item.get("end")
    if name is None or not isinstance(text, str):
        raise ToneasrError(f'{where}: needs "text", and "audio" or "id"')
    if not isinstance(start, int | float) or not isinstance(end, int | float | None):
        raise ToneasrError(f'{where}: "start" and "end" must be seconds')
    return Transcript(str(name), text, Path(str(item.get("audio", name))), start, end)


def pair(references: Sequence[Transcript], hypotheses: Sequence[Transcript]) -> list[str]:
    """A hypothesis for each reference. One that is missing is empty, so it counts as deleted.

    Names match by their longest common ending, since the two files may start from other folders.
    """
    endings: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for index, reference in enumerate(references):
        whole_file = not reference.start and reference.end is None
        for name in [reference.name, *([str(reference.audio)] if whole_file else [])]:
            for ending in _endings(name):
                endings[ending].add(index)
    matches: dict[int, tuple[int, str]] = {}
    for hypothesis in hypotheses:
        if not (ending := next((e for e in _endings(hypothesis.name) if e in endings), ())):
            continue
        index, *others = endings[ending]
        if others:
            raise ToneasrError(f'"{hypothesis.name}" matches {len(others) + 1} references')
        length, text = matches.get(index, (0, ""))
        if length == len(ending) and text != hypothesis.text:
            raise ToneasrError(f'"{references[index].name}" has two different hypotheses')
        if length < len(ending):
            matches[index] = len(ending), hypothesis.text
    _warn_of_unpaired(references, len(hypotheses), matches.keys())
    return [matches.get(index, (0, ""))[1] for index in range(len(references))]


def _endings(name: str) -> list[tuple[str, ...]]:
    """Longest first, with no audio suffix."""
    path = PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))
    parts = (path.with_suffix("") if path.suffix.lower() in AUDIO_SUFFIXES else path).parts
    return [parts[first:] for first in range(len(parts))]


def _warn_of_unpaired(
    references: Sequence[Transcript], hypotheses: int, paired: Iterable[int]
) -> None:
    missing = sorted(set(range(len(references))).difference(paired))
    if len(missing) == len(references):
        raise ToneasrError(
            f'no hypothesis is named like any reference, such as "{references[0].name}"'
        )
    if missing:
        logger.warning(
            '%d of %d references have no hypothesis and count as deleted, starting with "%s"',
            len(missing), len(references), references[missing[0]].name,
        )  # fmt: skip
    if extra := hypotheses - (len(references) - len(missing)):
        logger.warning("%d of %d hypotheses have no reference of their own", extra, hypotheses)
