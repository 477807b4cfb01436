"""Kaldi data directories: `wav.scp`, `text`, and optionally `segments` and `utt2spk`."""

import re
from collections.abc import Iterator
from pathlib import Path

from asr.corpora.clips import Clip, Dropped, locate, parse_span, split_folders, split_named
from asr.corpora.prepared import CorpusError
from lexicons.support.textfile import read_lines

ARCHIVE = re.compile(r".*\.ark:\d+")


def keyed_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[str, str, str]]:
    """The place, first field and rest of each line that isn't blank."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if fields := line.split(maxsplit=1):
            yield f"{path}:{number}", fields[0], "".join(fields[1:]).strip()


def read_kaldi(path: Path, encoding: str | None = None) -> Iterator[Clip | Dropped]:
    """One data directory, or a folder with train, dev and test directories."""
    folders = [path] if (path / "wav.scp").exists() else list(split_folders(path))
    if not folders:
        raise CorpusError(f"{path}: no wav.scp here or in a train, dev or test folder")
    for folder in folders:
        yield from _read_directory(folder, encoding)


def _read_directory(folder: Path, encoding: str | None) -> Iterator[Clip | Dropped]:
    def table(name: str) -> dict[str, str]:
        values: dict[str, str] = {}
        for where, key, value in keyed_lines(folder / name, encoding):
            if values.setdefault(key, value) != value:
                raise CorpusError(f'{where}: "{key}" is already listed, with another value')
        return values

    recordings = table("wav.scp")
    speakers = table("utt2spk") if (folder / "utt2spk").exists() else {}
    listing = "segments" if (folder / "segments").exists() else "wav.scp"
    spans = table(listing) if listing == "segments" else {key: f"{key} 0 -1" for key in recordings}
    # Kaldi's paths are relative to the recipe's folder, usually two above the data directory.
    roots = [Path(), folder, *list(folder.resolve().parents)[:3]]
    split, unused = split_named(folder.resolve().name), dict.fromkeys(spans)
    for where, key, text in keyed_lines(folder / "text", encoding):
        unused.pop(key, None)
        try:
            if key not in spans:
                raise ValueError(f'"{key}" is not in {listing}')
            source, start, end = _span(spans[key], recordings)
        except ValueError as error:
            yield Dropped(where, str(error))
            continue
        speaker = speakers.get(key, key)  # Kaldi writes an unknown speaker as the utterance itself
        speaker = "" if speaker == key else speaker
        yield Clip(key, locate(source, roots), text, where, speaker, split, start, end)
    for key in unused:
        yield Dropped(str(folder / listing), f'"{key}" has no line in text')


def _span(segment: str, recordings: dict[str, str]) -> tuple[str, float, float | None]:
    if len(fields := segment.split()) < 3:
        raise ValueError(f'its segment "{segment}" is not a recording, a start and an end')
    recording, start, end = fields[:3]
    if (source := recordings.get(recording)) is None:
        raise ValueError(f'recording "{recording}" is not in wav.scp')
    if source.endswith("|"):
        raise ValueError(f'wav.scp gives "{recording}" a command, which is never run: name a file')
    if ARCHIVE.fullmatch(source):
        raise ValueError(f'wav.scp puts "{recording}" inside an archive: name a file')
    return source, *parse_span(start, end)
