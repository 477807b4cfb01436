"""A recording's transcript in a file of its own, and its speaker as the folder that it is in."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from asr.corpora.clips import split_named
from lexicons.errors import ToneasrError
from lexicons.support.textfile import read_lines

SUFFIXES = (".lab", ".txt", ".textgrid")  # where a recording has several, the first wins

_TEXT_TIER = re.compile(r"(.* - )?(text|sentence|utterance|transcript(ion)?|word)s?", re.IGNORECASE)
_CUE_MARKUP = re.compile(r"</?(?:[ibuv]|c|font|lang|ruby|rt|[\d:.]+)\b[^<>]*>|\{\\[^{}]*\}|\u2060")


def sidecars(files: Iterable[Path]) -> dict[Path, Path]:
    """The transcripts among `files`, by their paths without the suffix."""
    found = [file for file in files if file.suffix.lower() in SUFFIXES]
    found.sort(key=lambda file: SUFFIXES.index(file.suffix.lower()), reverse=True)
    return {file.with_suffix(""): file for file in found}


def sidecar_of(audio: Path, found: Mapping[Path, Path]) -> Path | None:
    """`a.wav` may have `a.txt` or `a.wav.txt`."""
    return found.get(audio.with_suffix("")) or found.get(audio)


def speaker_of(below: Path) -> str:
    """The top folder of a recording's path in a corpus, after any called train, dev or test."""
    return next((folder for folder in below.parent.parts if not split_named(folder)), "")


def read_transcript(path: Path, encoding: str | None = None) -> str:
    """What is said, in its lines: from plain text, a TextGrid, or SRT or WebVTT subtitles."""
    suffix = path.suffix.lower()
    if suffix == ".textgrid":
        return _textgrid(path)
    lines = list(read_lines(path, encoding))
    if lines and "ooTextFile" in lines[0]:
        return _textgrid(path)
    return "\n".join(_cue_lines(lines) if suffix in (".srt", ".vtt") else lines)


def _cue_lines(lines: Iterable[str]) -> Iterator[str]:
    """In each block of lines, those after the times."""
    for _, block in groupby(lines, lambda line: bool(line.strip())):
        timed = False
        for line in block:
            if timed:
                yield html.unescape(_CUE_MARKUP.sub("", line))
            timed |= "-->" in line


def _textgrid(path: Path) -> str:
    """The labels of the text tiers in order of time, with a new line after each silence."""
    from praatio import textgrid
    from praatio.utilities.errors import PraatioException

    try:
        grid = textgrid.openTextgrid(str(path), False, "silence", duplicateNamesMode="rename")
    except OSError as error:
        raise ToneasrError(f"{path}: {error.strerror}") from None
    except (PraatioException, ValueError, LookupError) as error:
        raise ToneasrError(
            f"{path}: not a TextGrid in one of Praat's text formats, in UTF-8 or UTF-16"
        ) from error
    tiers = [tier for tier in grid.tiers if isinstance(tier, textgrid.IntervalTier)]
    tiers.sort(key=lambda tier: not _TEXT_TIER.fullmatch(tier.name))
    taken: list[Any] = []
    for tier in tiers:
        # A tier that is mostly silent while these speak is another speaker's, not their phones.
        merged = sorted([*taken, *tier.entries])
        overlaps = sum(after.start < one.end for one, after in pairwise(merged))
        if 2 * overlaps < min(len(taken), len(tier.entries)) or not taken:
            taken = merged
    gaps = [" " if after.start <= one.end else "\n" for one, after in pairwise(taken)]
    return "".join(one.label + gap for one, gap in zip(taken, [*gaps, ""], strict=False))
