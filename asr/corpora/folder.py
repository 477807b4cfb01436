"""A folder of recordings, each with its transcript in a `.lab` or `.txt` file beside it."""

from collections.abc import Iterator
from pathlib import Path

from asr.audio.finding import AUDIO_SUFFIXES, visible_files
from asr.corpora.clips import Clip, Dropped, split_named
from asr.corpora.sidecars import read_transcript, sidecar_of, sidecars, speaker_of
from lexicons.errors import ToneasrError


def read_folder(path: Path, encoding: str | None = None) -> Iterator[Clip | Dropped]:
    files = list(visible_files(path))
    transcripts = sidecars(files)
    unused = set(transcripts.values())
    for audio in (file for file in files if file.suffix.lower() in AUDIO_SUFFIXES):
        if (transcript := sidecar_of(audio, transcripts)) is None:
            yield Dropped(str(audio), "no .lab or .txt file beside it")
            continue
        unused.discard(transcript)
        try:
            text = " ".join(read_transcript(transcript, encoding).split())
        except ToneasrError as error:
            yield Dropped(str(audio), str(error))
            continue
        name = audio.relative_to(path)
        folders = [path.resolve().name, *name.parent.parts]
        split = next(filter(None, map(split_named, folders[:2])), "")
        yield Clip(name.as_posix(), audio, text, str(transcript), speaker_of(name), split)
    for transcript in sorted(unused):
        yield Dropped(str(transcript), "no recording beside it")
