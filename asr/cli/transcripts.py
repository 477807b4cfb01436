"""Finding each recording's text and speaker: in a table, beside it, or in its folder's name."""

import logging
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple, TypeVar

from asr.audio.finding import visible_files
from asr.cli.inputs import audio_files
from asr.corpora.clips import Clip, Dropped
from asr.corpora.sidecars import read_transcript, sidecar_of, sidecars, speaker_of
from asr.corpora.table import read_table
from lexicons.errors import ToneasrError

T = TypeVar("T")

logger = logging.getLogger(__name__)


class Job(NamedTuple):
    audio: str
    text: str | None = None
    speaker: str = ""


@dataclass(slots=True)
class Prompts:
    jobs: list[Job]
    complete: bool = True  # every transcript could be read
    sources: list[Path] = field(default_factory=list)  # files that no output may replace


def find_prompts(
    arguments: Sequence[str],
    text: str | None,
    text_file: Path | None,
    table: Path | None,
    encoding: str | None,
) -> Prompts:
    if table is not None:
        return pair_transcripts(table, _recordings(arguments), encoding)
    if text_file is not None:
        text = read_transcript(text_file, encoding)
        return Prompts(_recordings(arguments, text), sources=[text_file])
    if text is not None:
        return Prompts(_recordings(arguments, text))
    return _with_sidecars(arguments, encoding)


def _recordings(arguments: Sequence[str], text: str | None = None) -> list[Job]:
    """A folder in a folder is a speaker. So is each folder named, if several are."""
    tops = set(map(Path, _folders(arguments)))

    def speaker(audio: Path) -> str:
        if (top := next((parent for parent in audio.parents if parent in tops), None)) is None:
            return ""
        return speaker_of(audio.relative_to(top)) or (top.resolve().name if len(tops) > 1 else "")

    return [Job(name, text, speaker(Path(name))) for name in audio_files(arguments)]


def _with_sidecars(arguments: Sequence[str], encoding: str | None) -> Prompts:
    """Recordings that were found in a folder take the text that is beside them."""
    # A folder that can't be listed fails later, in its turn among the recordings.
    walks = (visible_files(Path(name), lambda _: None) for name in _folders(arguments))
    found = sidecars(file for walk in walks for file in walk)
    prompts = Prompts([])
    for job in _recordings(arguments):
        path = sidecar_of(Path(job.audio), found) if found and Path(job.audio).name else None
        if path is None:
            prompts.jobs.append(job)
            continue
        prompts.sources.append(path)
        try:
            prompts.jobs.append(job._replace(text=read_transcript(path, encoding)))
        except ToneasrError as error:
            logger.error("%s", error)
            prompts.complete = False
    if prompts.sources and (bare := [job.audio for job in prompts.jobs if job.text is None]):
        logger.warning(
            "%d of the recordings have no text beside them, and are recognised freely. "
            "The first is %s",
            len(bare),
            bare[0],
        )
    return prompts


def _folders(arguments: Sequence[str]) -> list[str]:
    return list(filter(os.path.isdir, arguments))


def pair_transcripts(table: Path, named: Sequence[Job], encoding: str | None) -> Prompts:
    """With none `named`, every row in turn. Otherwise each one, with its rows or with no text."""
    rows = list(read_table(table, encoding))
    for row in rows:
        if isinstance(row, Dropped):
            logger.error("%s", row)
    clips = _segments_joined([row for row in rows if isinstance(row, Clip)])
    if not clips:
        raise ToneasrError(f"{table}: it has no transcripts")
    complete = not any(isinstance(row, Dropped) for row in rows)
    sources = [table, *(clip.audio for clip in clips)]
    if not named:
        return Prompts([Job(str(c.audio), c.text, c.speaker) for c in clips], complete, sources)

    by_path = _index(clips, lambda clip: os.path.realpath(clip.audio))
    # A table made elsewhere names files that aren't at that path here, so their names must do.
    lost = [clip for clip in clips if not os.path.exists(clip.audio)]  # noqa: PTH110 - any name
    by_name = _index(lost, lambda clip: PureWindowsPath(clip.audio).name)
    sharing = _index([job.audio for job in named], lambda name: Path(name).name)
    jobs: list[Job] = []
    used = set()
    for job in named:
        name = job.audio
        found = by_path.get(os.path.realpath(name), [])
        if not found and len(set(sharing[Path(name).name])) == 1:
            found = by_name.get(Path(name).name, [])
            found = found if len({clip.audio for clip in found}) == 1 else []
        if not found and os.path.exists(name):  # noqa: PTH110
            logger.warning("%s: not in %s, so its syllables are recognised freely", name, table)
        used.update(found)
        jobs += [Job(name, clip.text, clip.speaker or job.speaker) for clip in found] or [job]
    if unused := [clip for clip in clips if clip not in used]:
        logger.warning(
            "%d of the transcripts are for recordings that weren't given, the first at %s",
            len(unused),
            unused[0].where,
        )
    return Prompts(jobs, complete, sources)


def _segments_joined(clips: Sequence[Clip]) -> list[Clip]:
    """Rows with times become one transcript of their recording, which is aligned as a whole."""
    timed = _index([c for c in clips if c.start or c.end is not None], lambda c: str(c.audio))
    joined = []
    for clip in clips:
        if not clip.start and clip.end is None:
            joined.append(clip)
        elif segments := timed.pop(str(clip.audio), None):
            texts = (segment.text for segment in sorted(segments, key=lambda c: c.start))
            alone = all(segment.speaker == clip.speaker for segment in segments)
            joined.append(
                replace(clip, text="\n".join(texts), speaker=clip.speaker if alone else "")
            )
    return joined


def _index(items: Sequence[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
