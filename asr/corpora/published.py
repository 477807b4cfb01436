"""Published corpora, in the layouts that their archives unpack to."""

from collections.abc import Iterator
from pathlib import Path

from asr.audio.finding import visible_files
from asr.corpora.clips import Clip, Dropped, split_folders, split_named
from asr.corpora.kaldi import keyed_lines
from asr.corpora.prepared import CorpusError
from asr.corpora.table import read_table, table_files
from lexicons.support.textfile import read_lines

Items = Iterator[Clip | Dropped]

# Paths that together mark a corpus's top folder.
MARKERS = {
    "commonvoice": ("clips", "*.tsv"),
    "aishell1": ("transcript/aishell_transcript*.txt", "wav"),
    "aishell3": ("t*/content.txt", "t*/wav"),
    "thchs30": ("data/*.wav.trn",),
    "nict_tib1": ("label.txt", "data"),
    "xbmu_amdo31": ("data/transcript/transcript_clean.txt", "data/wav"),
}
ARCHIVE_FOLDERS = {
    "aishell1": "data_aishell",
    "aishell3": "data_aishell3",  # the usual name; the archive itself has no top folder
    "thchs30": "data_thchs30",
    "nict_tib1": "Tibetan",
    "xbmu_amdo31": "xbmu_amdo31",
}


def corpus_root(path: Path, corpus: str) -> Path | None:
    """`path` if the corpus is there, or the folder that unpacking it in `path` made."""
    for folder in (path, path / ARCHIVE_FOLDERS.get(corpus, "")):
        if all(any(folder.glob(marker)) for marker in MARKERS[corpus]):
            return folder
    return None


def _root(path: Path, corpus: str) -> Path:
    if root := corpus_root(path, corpus):
        return root
    raise CorpusError(f"{path}: not the {corpus} layout, which has {' and '.join(MARKERS[corpus])}")


def read_commonvoice(path: Path, encoding: str | None = None) -> Items:
    """One language's folder. A delta release has only `validated.tsv`, with no splits."""
    root = _root(path, "commonvoice")
    for table in table_files(root) or [root / "validated.tsv"]:
        yield from read_table(table, encoding)


def read_aishell1(path: Path, encoding: str | None = None) -> Items:
    root = _root(path, "aishell1")
    transcript = max(root.glob(MARKERS["aishell1"][0]))
    yield from _match(transcript, _unpacked(root / "wav"), encoding, space="")


def read_xbmu_amdo31(path: Path, encoding: str | None = None) -> Items:
    """Its transcripts have a space for each tsheg."""
    root = _root(path, "xbmu_amdo31")
    transcript = root / MARKERS["xbmu_amdo31"][0]
    yield from _match(transcript, _unpacked(root / "data/wav"), encoding, space="་")


def read_nict_tib1(path: Path, encoding: str | None = None) -> Items:
    """Recordings are in `data/<speaker>/<session>`, wherever `wav.scp` says that `data` is."""
    root = _root(path, "nict_tib1")
    listed = keyed_lines(root / "wav.scp", encoding) if (root / "wav.scp").exists() else ()
    keys = {Path(source).parts[-3:]: key for _, key, source in listed}
    recordings = [
        (keys.get(wav.parts[-3:], wav.stem), wav, wav.relative_to(root / "data").parts[0], "")
        for wav in _wavs(root / "data")
    ]
    yield from _match(root / "label.txt", recordings, encoding)


def read_aishell3(path: Path, encoding: str | None = None) -> Items:
    """In `content.txt` each character is followed by its pinyin. The speaker starts the name."""
    for folder in split_folders(_root(path, "aishell3")):
        for where, name, text in keyed_lines(folder / "content.txt", encoding):
            speaker, characters = name[:7], "".join(text.split()[::2])
            audio = folder / "wav" / speaker / name
            yield Clip(audio.stem, audio, characters, where, speaker, split_named(folder.name))


def read_thchs30(path: Path, encoding: str | None = None) -> Items:
    """The splits hold links into `data`, where a transcript's first line is its words."""
    root = _root(path, "thchs30")
    for folder in split_folders(root):
        for link in _wavs(folder):
            audio, transcript = root / "data" / link.name, root / "data" / f"{link.name}.trn"
            if not transcript.is_file():
                yield Dropped(str(link), f"no transcript {transcript}")
                continue
            text = "".join(next(read_lines(transcript, encoding), "").split())
            text = text.replace("l=", "")  # a stray mark in sentence 374
            speaker, split = link.stem.partition("_")[0], split_named(folder.name)
            yield Clip(link.stem, audio, text, str(transcript), speaker, split)


def _wavs(folder: Path) -> Iterator[Path]:
    return (file for file in visible_files(folder) if file.suffix.lower() == ".wav")


def _unpacked(folder: Path) -> list[tuple[str, Path, str, str]]:
    """The name, file, speaker and split of each `<split>/<speaker>/<name>.wav`."""
    found = [
        (wav.stem, wav, wav.parent.name, split_named(split.name))
        for split in split_folders(folder)
        for wav in _wavs(split)
    ]
    if not found:
        raise CorpusError(f"{folder}: no recordings: unpack the .tar.gz files in this folder")
    return found


def _match(
    transcript: Path,
    recordings: list[tuple[str, Path, str, str]],
    encoding: str | None,
    space: str = " ",  # what each space in the text stands for
) -> Items:
    """Join recordings to the lines of one transcript, whose keys may lack `<speaker>-`."""
    lines = {key: (where, text) for where, key, text in keyed_lines(transcript, encoding)}
    unused = dict.fromkeys(lines)
    for name, wav, speaker, split in recordings:
        key = name if name in lines else name.partition("-")[2]
        if key not in lines:
            yield Dropped(str(wav), f"not in {transcript.name}")
            continue
        unused.pop(key, None)
        where, text = lines[key]
        yield Clip(name, wav, space.join(text.split()), where, speaker, split)
    for key in unused:
        yield Dropped(lines[key][0], f'no recording called "{key}"')
