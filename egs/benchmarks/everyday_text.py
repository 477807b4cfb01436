"""Everyday sentences that are hard to read or write: polyphones, surnames, numbers and scripts.

python -m egs.benchmarks.everyday_text [TABLE]

The bundled table is model-labelled, and was written after the rules. A row has a task, a sentence
and the right answer. For `citation` and `expected`, that may be only the syllables in question.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lexicons.language import get_language
from lexicons.support.textfile import read_lines
from lexicons.writing import style_of


def answer(task: str, text: str) -> str:
    language = get_language("zh")
    if task in ("digits", "traditional"):
        return "".join(style_of(language, task)([text]))
    syllables = [one for word in language.read(text).words for one in word.syllables]
    if task == "spoken":
        return "".join(one.text for one in syllables)
    return " ".join(one.base + getattr(one, task) for one in syllables)


def outcomes(table: Path) -> Iterator[tuple[str, str, str, bool]]:
    """Each row's task, its sentence, our answer, and whether that is right."""
    _, *rows = (line.split("\t") for line in read_lines(table))
    for task, text, right, *_ in rows:
        ours = answer(task, text)
        yield task, text, ours, f" {right} " in f" {ours} "


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, nargs="?", default=Path(__file__).with_suffix(".tsv"))
    counts, passed = Counter(), Counter()
    for task, text, ours, is_right in outcomes(parser.parse_args().table):
        counts[task] += 1
        passed[task] += is_right
        if not is_right:
            print(task, text, ours, sep="\t")
    print(*(f"{task} {passed[task]}/{count}" for task, count in counts.items()), sep=", ")
    print(f"{passed.total() / counts.total():.0%} of {counts.total()}")


if __name__ == "__main__":
    main()
