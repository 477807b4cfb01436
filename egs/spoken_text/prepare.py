"""Turn clones of open repositories into text for a language model of everyday Mandarin.

    python -m egs.spoken_text.prepare CLONES DATA OUTPUT

README.md lists the repositories. Each becomes one file in OUTPUT, with a sentence on each line.
"""

import argparse
import json
import random
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from lexicons.mandarin.script import HAN, fold
from lexicons.support.atomic import write_text
from lexicons.support.textfile import read_lines

SHARED_RUN = 10  # characters in a row that mark a sentence as a copy of an evaluation sentence
SHORTEST_COPY = 5  # a shorter sentence, such as 谢谢你, belongs to nobody
MOST_REPEATS = 3  # of one long sentence, in one source
# People stop, and recordings are cut, where a transcript has only a comma.
BREAK_CHANCE = 0.3

_SENTENCE_END = re.compile(r"[。！？!?；;…\n]+")
_NOT_HAN = re.compile(f"[^{HAN}]+")
_ASIDE = re.compile(r"（[^（）]*）|\([^()]*\)|<[^<>]*>|https?://\S+")
_CODE = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)


def interviews(clones: Path) -> Iterator[str]:
    """A heading names each speaker, and a quotation describes the occasion."""
    for path in sorted((clones / "transcript").glob("*.md")):
        yield from (line for line in read_lines(path) if not line.startswith(("#", ">")))


def counselling(clones: Path) -> Iterator[str]:
    """Counsellors say much the same each time, so every eighth dialogue gives enough of them."""
    for number, path in enumerate(sorted((clones / "smile" / "data").glob("*.json"))):
        for turn in json.loads(path.read_bytes()):
            if turn["role"] == "client" or number % 8 == 0:
                yield turn["content"]


def meetings(clones: Path) -> Iterator[str]:
    for path in sorted((clones / "AISHELL-4" / "eval" / "stm").iterdir()):
        yield from ("".join(line.split()[5:]) for line in read_lines(path))
    for split in "dev", "test":
        for line in read_lines(clones / "VCSum" / "vcsum_data" / f"short_{split}.txt"):
            yield from (sentence for turn in json.loads(line)["context"] for sentence in turn)


def technical(clones: Path) -> Iterator[str]:
    for path in sorted((clones / "JavaGuide" / "docs").rglob("*.md")):
        for line in _CODE.sub("", "\n".join(read_lines(path))).splitlines():
            if "。" in line and "`" not in line:
                yield re.sub(r"[*\[\]]", "", line)


SOURCES: dict[str, Callable[[Path], Iterator[str]]] = {
    source.__name__: source for source in (interviews, counselling, meetings, technical)
}


def simplified(text: str) -> str:
    """As the mainland writes it."""
    return fold(text).replace("妳", "你").replace("甚么", "什么")


def table_sentences(path: Path) -> list[str]:
    header, *rows = (line.rstrip("\n").split("\t") for line in read_lines(path))
    column = header.index("sentence" if "sentence" in header else "text")
    return [row[column] for row in rows if len(row) > column]


class Evaluation:
    """The sentences that models are tuned and tested on."""

    def __init__(self, texts: Iterable[str]) -> None:
        folded = [simplified(text) for text in texts]
        parts = (part for text in folded for part in (text, *_SENTENCE_END.split(text)))
        self._whole = {han for part in parts if len(han := _NOT_HAN.sub("", part)) >= SHORTEST_COPY}
        self._runs = {run for han in self._whole for run in _runs(han)}

    def overlaps(self, han: str) -> bool:
        return han in self._whole or not self._runs.isdisjoint(_runs(han))


def _runs(han: str) -> list[str]:
    return [han[at : at + SHARED_RUN] for at in range(len(han) - SHARED_RUN + 1)]


def sentences(passages: Iterable[str], evaluation: Evaluation) -> Iterator[str]:
    """Simplified sentences that are mostly Chinese, and that no evaluation set has."""
    repeats: dict[str, int] = {}
    for passage in passages:
        for sentence in _SENTENCE_END.split(simplified(_ASIDE.sub("", passage))):
            han = _NOT_HAN.sub("", sentence)
            if 2 * len(han) <= len(sentence):
                continue
            repeats[han] = repeats.get(han, 0) + (len(han) >= SHARED_RUN)
            if repeats[han] <= MOST_REPEATS and not evaluation.overlaps(han):
                yield sentence.strip()


def as_spoken(sentence: str, rng: random.Random) -> str:
    return re.sub("，", lambda comma: "\n" if rng.random() < BREAK_CHANCE else comma[0], sentence)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="the folder that holds the repositories")
    parser.add_argument("data", type=Path, help="corpora, as NAME/{train,dev,test}.tsv")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    tables = [path for split in ("dev", "test") for path in arguments.data.glob(f"*/{split}.tsv")]
    evaluation = Evaluation(text for path in tables for text in table_sentences(path))
    arguments.output.mkdir(parents=True, exist_ok=True)

    def write(name: str, lines: Iterable[str]) -> None:
        text = "".join(f"{line}\n" for line in lines)
        write_text(arguments.output / f"{name}.txt", text)
        print(f"{name}: {len(text):,} characters", flush=True)

    for name, source in SOURCES.items():
        rng = random.Random(0)
        write(
            name, (as_spoken(one, rng) for one in sentences(source(arguments.clones), evaluation))
        )
    write("tatoeba", sentences(read_lines(arguments.data / "text" / "tatoeba.txt.xz"), evaluation))
    prompts = dict.fromkeys(table_sentences(arguments.data / "common-voice" / "train.tsv"))
    write("prompts", sentences(prompts, evaluation))


if __name__ == "__main__":
    main()
