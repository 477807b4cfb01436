"""CPU time to read lexicons of random names, and to read and segment Mandarin text."""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from lexicons.files import read_lexicon
from lexicons.language import get_language
from lexicons.support.textfile import read_lines


def write_names(path: Path, count: int, syllables: list[tuple[str, str]], readings: bool) -> None:
    chooser = random.Random(count)
    with path.open("w", encoding="utf-8") as file:
        for _ in range(count):
            characters, sounds = zip(*chooser.sample(syllables, chooser.randint(2, 4)), strict=True)
            print("".join(characters), " ".join(sounds) * readings, sep="\t", file=file)


def report(task: str, work: Callable[..., object], *arguments: object) -> None:
    start = time.process_time()
    work(*arguments)
    print(f"{task:48}{time.process_time() - start:6.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data / "zh"
    language = get_language("zh")
    rows = (line.split("\t") for line in read_lines(data / "reference" / "thchs30-sentences.tsv"))
    pairs = {pair for text, said in rows for pair in zip(text, said.split(), strict=False)}
    syllables = sorted((text, sound) for text, sound in pairs if sound[-1].isdigit())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "names.tsv")
        for count, readings in ((10_000, True), (200_000, True), (10_000, False)):
            write_names(path, count, syllables, readings)
            task = f"{count:,} entries {'with' if readings else 'without'} readings"
            report(task, read_lexicon, path, language)
    lines = list(islice(read_lines(data / "text" / "wikipedia.txt.xz"), 10_000))
    for name, work, some in (
        ("segment", lambda some: sum(1 for _ in language.segment(some)), lines),
        ("read", lambda some: [language.read(line) and None for line in some], lines[:1000]),
    ):
        report(f"{name} {sum(map(len, some)):,} characters", work, some)


if __name__ == "__main__":
    main()
