"""A prepared corpus on disk: `corpus.json`, and one JSON line an utterance in `<split>.jsonl`.

Reading one needs only the standard library, so training runs where no g2p is installed.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from asr.runtime.formats import check_format
from lexicons.errors import ToneasrError
from lexicons.words import Syllable, Word

FORMAT = 2  # a syllable may end with its other accepted tones, which format 1 lacks
SPLITS = ("train", "heldout", "dev", "test")  # the tone classifier is fitted on `heldout`


class CorpusError(ToneasrError):
    """A corpus is missing, damaged or in an unknown layout."""


@dataclass(frozen=True, slots=True)
class Utterance:
    id: str  # "<source>/<its own name for the clip>", the same each time it is prepared
    audio: Path  # absolute
    start: float
    end: float | None  # None is the end of the file
    speaker: str
    text: str  # as the corpus has it
    words: tuple[Word, ...]  # with expected tones; every one has syllables
    source: str = ""
    duration: float = 0.0
    unreadable: tuple[str, ...] = ()  # text that `words` leaves out; only in dev and test

    @property
    def syllables(self) -> list[Syllable]:
        return [syllable for word in self.words for syllable in word.syllables]


@dataclass(frozen=True, slots=True)
class SplitSize:
    utterances: int = 0
    seconds: float = 0.0
    speakers: int = 0


@dataclass(frozen=True, slots=True)
class CorpusInfo:
    language: str
    splits: Mapping[str, SplitSize]
    dropped: int
    fingerprint: str  # changes whenever any utterance does

    def summary(self) -> str:
        rows = (
            f"{name:<8}{size.utterances:>10,}{size.seconds / 3600:>10.2f}{size.speakers:>10,}"
            for name, size in self.splits.items()
        )
        return "\n".join([f"{'split':<8}{'clips':>10}{'hours':>10}{'speakers':>10}", *rows])

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=2) + "\n"


def load_info(folder: Path | str) -> CorpusInfo:
    path = Path(folder) / "corpus.json"
    try:
        fields = json.loads(path.read_text(encoding="utf-8"))
        check_format(path, fields["format"], FORMAT)
        splits = {name: SplitSize(**size) for name, size in fields["splits"].items()}
        return CorpusInfo(fields["language"], splits, fields["dropped"], fields["fingerprint"])
    except OSError:
        raise CorpusError(f"{folder}: not a prepared corpus: run `toneasr prepare`") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise CorpusError(f"{path}: damaged: prepare the corpus again") from None


def load_split(folder: Path | str, name: str) -> Iterator[Utterance]:
    """Stream one split's utterances in corpus order. Call it again for a second pass."""
    if name not in load_info(folder).splits:
        raise CorpusError(f'unknown split "{name}": choose from {", ".join(SPLITS)}')
    return _stream(Path(folder) / f"{name}.jsonl")


def _stream(path: Path) -> Iterator[Utterance]:
    try:
        with path.open(encoding="utf-8", newline="\n") as lines:
            yield from map(from_line, lines)
    except (OSError, ValueError, KeyError, TypeError):
        raise CorpusError(f"{path}: missing or damaged: prepare the corpus again") from None


def to_line(utterance: Utterance) -> str:
    fields = {name: getattr(utterance, name) for name in Utterance.__match_args__}
    fields |= {"audio": str(utterance.audio), "words": [_pack(word) for word in utterance.words]}
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":")) + "\n"


def from_line(line: str) -> Utterance:
    fields = json.loads(line)
    fields["audio"] = Path(fields["audio"])
    fields["words"] = tuple(_unpack(*word) for word in fields["words"])
    fields["unreadable"] = tuple(fields["unreadable"])
    return Utterance(**fields)


def _pack(word: Word) -> list[Any]:
    syllables = [
        [s.text, s.base, " ".join(s.phones), s.citation, s.expected, s.contour, s.role, *s.also]
        for s in word.syllables
    ]
    return [word.text, syllables, word.pos, word.function, word.se, word.pause]


def _unpack(
    text: str, syllables: list[list[str]], pos: str, function: bool, se: list[str], pause: bool
) -> Word:
    return Word(text, tuple(_syllable(*s) for s in syllables), pos, function, tuple(se), pause)


@lru_cache(maxsize=1 << 15)
def _syllable(text: str, base: str, phones: str, *rest: str) -> Syllable:
    citation, expected, contour, role, *also = rest
    return Syllable(
        text, base, tuple(phones.split()), citation, expected, contour, role, tuple(also)
    )
