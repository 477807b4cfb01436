"""A folder of recordings, each with its transcript in a `.lab` or `.txt` file beside it."""

from collections.abc import Iterator
from pathlib import Path

from asr.audio.finding import AUDIO_SUFFIXES, visible_files
from asr.corpora.clips import Clip, Dropped, split_named
from lexicons.errors import ToneasrError
from lexicons.support.textfile import read_lines

TRANSCRIPT_SUFFIXES = (".lab", ".txt")


def read_folder(path: Path, encoding: str | None = None) -> Iterator[Clip | Dropped]:
    """A recording's speaker is its top folder, after any called train, dev or test."""
    files = list(visible_files(path))
    transcripts = {
        file.with_suffix(""): file
        for suffix in reversed(TRANSCRIPT_SUFFIXES)
        for file in files
        if file.suffix.lower() == suffix
    }
    unused = set(transcripts.values())
    for audio in (file for file in files if file.suffix.lower() in AUDIO_SUFFIXES):
        transcript = transcripts.get(audio.with_suffix("")) or transcripts.get(audio)
        if transcript is None:
            yield Dropped(str(audio), "no .lab or .txt file beside it")
            continue
        unused.discard(transcript)
        try:
            text = " ".join(" ".join(read_lines(transcript, encoding)).split())
        except ToneasrError as error:
            yield Dropped(str(audio), str(error))
            continue
        name = audio.relative_to(path)
        folders = [path.resolve().name, *name.parent.parts]
        split = next(filter(None, map(split_named, folders[:2])), "")
        speaker = next((folder for folder in folders[1:] if not split_named(folder)), "")
        yield Clip(name.as_posix(), audio, text, str(transcript), speaker, split)
    for transcript in sorted(unused):
        yield Dropped(str(transcript), "no recording beside it")
