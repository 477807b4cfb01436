"""Lhotse manifests in JSON or JSON lines: cuts, or supervisions with their recordings."""

import logging
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from asr.corpora.clips import Clip, Dropped, locate, split_named
from asr.corpora.json_objects import read_objects
from asr.corpora.prepared import CorpusError

logger = logging.getLogger(__name__)

_NOT_TRAINING = {"eval", "invalidated", "other"}


def manifests(folder: Path) -> list[Path]:
    """Supervisions if there are any, since cuts are usually made from them; else cuts."""
    return sorted(folder.glob("*supervisions*.json*")) or sorted(folder.glob("*cuts*.json*"))


def read_lhotse(path: Path, encoding: str | None = None) -> Iterator[Clip | Dropped]:
    if not path.is_dir():
        paths = [path.with_name(path.name.replace("recordings", "supervisions"))]
    elif not (paths := manifests(path)):
        raise CorpusError(f"{path}: no supervisions or cuts manifest")
    has_splits = any(map(_split_of, paths))
    for manifest in paths:
        doubtful = not _split_of(manifest) and (has_splits or _NOT_TRAINING & set(_words(manifest)))
        if doubtful and path.is_dir():
            logger.warning("%s: left out, as not train, dev or test. Name it to use it", manifest)
        else:
            yield from _read_manifest(manifest, encoding)


def _words(manifest: Path) -> list[str]:
    return re.split(r"[-_.]", manifest.name.lower())


def _split_of(manifest: Path) -> str:
    return next(filter(None, map(split_named, reversed(_words(manifest)))), "")


def _read_manifest(path: Path, encoding: str | None) -> Iterator[Clip | Dropped]:
    recordings = {}
    if "supervisions" in path.name:
        partner = path.with_name(path.name.replace("supervisions", "recordings"))
        recordings = {str(item.get("id")): item for _, item in read_objects(partner, encoding)}
    split = _split_of(path)
    roots = [Path(), *list(path.resolve().parents)[:4]]
    for where, item in read_objects(path, encoding):
        try:
            yield from _clips(where, item, recordings, roots, split)
        except KeyError as error:
            yield Dropped(where, f"not a lhotse cut or supervision: it has no {error}")
        except (TypeError, ValueError, AttributeError) as error:
            yield Dropped(where, str(error))


def _clips(
    where: str, item: Any, recordings: Mapping[str, Any], roots: list[Path], split: str
) -> Iterator[Clip]:
    if "recording_id" in item:
        supervisions, offset = [item], 0.0
        if (recording := recordings.get(str(item["recording_id"]))) is None:
            raise ValueError(f'recording "{item["recording_id"]}" is in no recordings manifest')
    elif "tracks" in item:
        raise ValueError("a mixed cut has no file of its own")
    else:  # a cut's supervisions are timed from its start
        supervisions, offset, recording = item["supervisions"], item["start"], item["recording"]
        if not supervisions:
            raise ValueError("the cut has no supervision")
    if recording.get("transforms"):
        raise ValueError("a perturbed or resampled copy: list the original recording")
    for supervision in supervisions:
        audio = locate(_file(recording, supervision.get("channel", 0)), roots)
        start = float(offset + supervision["start"])
        end = start + supervision["duration"]
        text, speaker = (str(supervision.get(key) or "") for key in ("text", "speaker"))
        yield Clip(str(supervision["id"]), audio, text, where, speaker, split, start, end)


def _file(recording: Any, channel: int | list[int]) -> str:
    first = min(channel) if isinstance(channel, list) else channel
    for source in recording["sources"]:
        if first in source["channels"]:
            if source["type"] != "file":
                raise ValueError(f'audio of type "{source["type"]}" is never run or fetched')
            return str(source["source"])
    raise ValueError(f"the recording has no channel {channel}")
