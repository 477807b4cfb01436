"""From any number of corpora to one prepared corpus."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from asr.corpora.clips import READERS, Clip, Dropped, split_named
from asr.corpora.config import CorpusConfig, Source
from asr.corpora.durations import audio_seconds
from asr.corpora.layouts import guess_format
from asr.corpora.prepared import SPLITS, CorpusError, CorpusInfo, SplitSize, Utterance, to_line
from asr.corpora.splitting import UNKNOWN_SPEAKERS, set_aside
from asr.corpora.validation import measure, unfit_for_training
from lexicons.errors import ToneasrError
from lexicons.language import Language, get_language
from lexicons.support.atomic import replacing, write_text
from lexicons.words import Entry

logger = logging.getLogger(__name__)

T = TypeVar("T")

EVALUATION = ("dev", "test")
CAUSES_SHOWN = 20
REPORT_EVERY = 20_000  # clips


@dataclass(slots=True)
class _Item:
    clip: Clip
    source: Source
    seconds: float
    split: str

    @property
    def sound(self) -> tuple[Path, float]:
        return self.clip.audio, self.clip.start


def prepare(config: CorpusConfig, language: str, folder: Path) -> CorpusInfo:
    """Validate, split and pronounce the sources. `dropped.txt` lists what was left out, and why.

    The split depends on the audio and speakers only, so better readings don't move a clip.
    """
    speech = get_language(language)
    if not config.sources:
        raise CorpusError("no corpus was given")
    _check_target(folder)
    lexicon = _read_lexicons(config, speech)
    dropped: list[Dropped] = []
    sources = (replace(s, encoding=s.encoding or config.encoding) for s in config.sources)
    items = [item for source in _named(sources) for item in _read(source, dropped)]
    items = list(_distinct(items, dropped))
    _split(items, config)
    _warn_of_shared_speakers(items)
    utterances = _pronounce(items, speech, lexicon, config.max_seconds, dropped)
    return _write(folder, language, utterances, dropped)


def _check_target(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise CorpusError(f"{folder}: is a file, not a folder")
    if not (folder / "corpus.json").exists():
        for path in folder / "dropped.txt", *(folder / f"{split}.jsonl" for split in SPLITS):
            if path.exists():
                raise CorpusError(f"{path}: exists and is not ours: choose another output folder")


def _read_lexicons(config: CorpusConfig, language: Language) -> tuple[Entry, ...]:
    if not config.lexicons:
        return ()
    from lexicons.files import as_entries

    return tuple(as_entries(config.lexicons, language, encoding=config.encoding or None))


def _named(sources: Iterable[Source]) -> Iterator[Source]:
    """`words/train.tsv` and `words/test.tsv` are both `words`; another `words` is `words-2`."""
    homes: dict[str, list[Path]] = defaultdict(list)
    for source in sources:
        if not source.path.exists():
            raise CorpusError(f"{source.path}: no such file or folder")
        home = source.path.resolve()
        home = home.parent if split_named(home.name) else home
        name = home.name if home.is_dir() else home.name.partition(".")[0]
        if home not in homes[name]:
            homes[name].append(home)
        number = homes[name].index(home) + 1
        yield replace(source, name=source.name or (name if number == 1 else f"{name}-{number}"))


def _read(source: Source, dropped: list[Dropped]) -> list[_Item]:
    layout = source.format or guess_format(source.path)
    logger.info("reading %s (%s)", source.path, layout)
    found = list(READERS[layout](source.path, source.encoding or None))
    dropped += (item for item in found if isinstance(item, Dropped))
    clips = [item for item in found if isinstance(item, Clip)]
    if not found:
        raise CorpusError(f'{source.path}: holds no clips, read as "{layout}"')
    if source.split and len({clip.split for clip in clips}) > 1:
        clips = [clip for clip in clips if (clip.split or "train") == source.split]
        if not clips:
            raise CorpusError(f"{source.path}: has splits, but no {source.split} split")
    length = lru_cache(maxsize=None)(audio_seconds)  # a long recording has many segments
    items = []
    for clip in _reporting(clips, "checked"):
        try:
            seconds, end = measure(clip, length)
        except ToneasrError as error:
            dropped.append(Dropped(clip.where, str(error)))
            continue
        name = f"{source.name}/{clip.name}"
        clip = replace(clip, name=name, audio=clip.audio.resolve(), end=end)
        items.append(_Item(clip, source, seconds, source.split or clip.split or "train"))
    return items


def _reporting(clips: Sequence[T], verb: str) -> Iterator[T]:
    for number, clip in enumerate(clips, 1):
        yield clip
        if number % REPORT_EVERY == 0:
            logger.info("%s %s of %s clips", verb, f"{number:,}", f"{len(clips):,}")


def _distinct(items: list[_Item], dropped: list[Dropped]) -> Iterator[_Item]:
    """Where audio is listed twice, test wins over dev and dev over train."""
    sounds: dict[tuple[Path, float], _Item] = {}
    names: dict[str, _Item] = {}
    for item in sorted(items, key=lambda item: -SPLITS.index(item.split)):
        if sounds.setdefault(item.sound, item) is item:
            names.setdefault(item.clip.name, item)
    for item in items:
        if (first := sounds[item.sound]) is not item:
            dropped.append(Dropped(item.clip.where, f"the same audio as {first.clip.where}"))
        elif (first := names[item.clip.name]) is not item:
            dropped.append(Dropped(item.clip.where, f"the same id as {first.clip.where}"))
        else:
            yield item


def _split(items: list[_Item], config: CorpusConfig) -> None:
    given = {item.split for item in items}
    wanted = {"test": config.test, "dev": config.dev}
    missing = {split: share for split, share in wanted.items() if share and split not in given}
    pools = defaultdict(list)
    for item in items:
        if item.split == "train":
            pools[item.source].append(item)
    # Sources marked for training give up dev and test speech only if no other source can.
    open_pools = [source for source in pools if not source.split] or list(pools)
    for source, pool in pools.items():
        shares = {**(missing if source in open_pools else {}), "heldout": source.heldout}
        clips, seconds = [item.clip for item in pool], [item.seconds for item in pool]
        for item, split in zip(pool, set_aside(clips, seconds, shares, source.name), strict=True):
            item.split = split


def _warn_of_shared_speakers(items: list[_Item]) -> None:
    """Two corpora may use one name for different people, but tables in one folder don't."""
    paths = {item.source.path for item in items}
    homes = {p: p.parent if p.is_file() or split_named(p.name) else p for p in paths}
    speakers = defaultdict(set)
    for item in items:
        if item.clip.speaker not in UNKNOWN_SPEAKERS:
            speakers[item.split].add((homes[item.source.path], item.clip.speaker))
    for split in EVALUATION:
        if shared := speakers[split] & speakers["train"]:
            logger.warning(
                "%d of %d %s speakers are also in train, so that score is speaker-dependent",
                len(shared), len(speakers[split]), split,
            )  # fmt: skip


def _pronounce(
    items: list[_Item],
    language: Language,
    lexicon: Sequence[Entry],
    max_seconds: float,
    dropped: list[Dropped],
) -> Iterator[tuple[str, Utterance]]:
    for item in _reporting(items, "pronounced"):
        clip = item.clip
        try:
            reading = language.read(clip.text, lexicon)
        except ToneasrError as error:
            dropped.append(Dropped(clip.where, str(error)))
            continue
        words = tuple(word for word in reading.words if word.syllables)
        utterance = Utterance(
            clip.name, clip.audio, clip.start, clip.end, clip.speaker, clip.text, words,
            item.source.name, item.seconds, reading.unreadable,
        )  # fmt: skip
        if item.split not in EVALUATION and (cause := unfit_for_training(utterance, max_seconds)):
            dropped.append(Dropped(clip.where, cause))
        else:
            yield item.split, utterance


def _write(
    folder: Path, language: str, utterances: Iterable[tuple[str, Utterance]], dropped: list[Dropped]
) -> CorpusInfo:
    """`dropped` grows as `utterances` is consumed."""
    digest = hashlib.sha256()
    durations: dict[str, list[float]] = {split: [] for split in SPLITS}
    speakers: dict[str, set[tuple[str, str]]] = {split: set() for split in SPLITS}
    with ExitStack() as stack:
        drafts = {s: stack.enter_context(replacing(folder / f"{s}.jsonl")) for s in SPLITS}
        files = {split: stack.enter_context(draft.open("wb")) for split, draft in drafts.items()}
        for split, utterance in utterances:
            line = to_line(utterance).encode(errors="backslashreplace")
            files[split].write(line)
            digest.update(split.encode() + line)
            durations[split].append(utterance.duration)
            speakers[split].add((utterance.source, utterance.speaker))
        listing = "".join(f"{item}\n" for item in dropped)
        if not any(durations.values()):
            first = "\n".join(map(str, dropped[:CAUSES_SHOWN]))
            raise CorpusError(f"every clip was dropped: {first}")
        write_text(folder / "dropped.txt", listing.encode(errors="backslashreplace").decode())
    sizes = {
        split: SplitSize(len(seconds), round(sum(seconds), 2), len(speakers[split]))
        for split, seconds in durations.items()
    }
    info = CorpusInfo(language, sizes, len(dropped), digest.hexdigest()[:16])
    write_text(folder / "corpus.json", info.to_json())
    return info
