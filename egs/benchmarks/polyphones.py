"""Polyphones on CPP's dev set, cross-validated, since the bundled model trains on it.

With --test FILE, the bundled model on another file in CPP's form.
"""

import argparse
from pathlib import Path

from egs.mandarin import examples, train_polyphones
from egs.mandarin.examples import Example
from lexicons.mandarin.loglinear import Model
from lexicons.mandarin.reader import Reader

FOLDS = 5


def ours(reader: Reader, example: Example) -> str:
    """The citation reading of the marked character."""
    text, place, _ = example
    start = 0
    for word in reader.read(text).words:
        start = text.index(word.text, start)
        if place < start + len(word.text):
            owners = [one for one in word.syllables for _ in one.text]
            found = owners[place - start : place - start + 1]
            return "".join(one.base + one.citation for one in found)
        start += len(word.text)
    return ""


def peer(example: Example) -> str:
    from pypinyin import Style, lazy_pinyin

    said = lazy_pinyin(example.text, Style.TONE3, errors=list, neutral_tone_with_five=True)
    return said[example.place]


def cross_validated(cpp: list[Example], extra: list[train_polyphones.Case]) -> list[str]:
    own = [list(train_polyphones.cases(cpp[fold::FOLDS], 1.0)) for fold in range(FOLDS)]
    answers = [""] * len(cpp)
    for fold in range(FOLDS):
        others = [case for cases in own[:fold] + own[fold + 1 :] for case in cases]
        reader = Reader(model=Model(train_polyphones.fit(others + extra)))
        answers[fold::FOLDS] = [ours(reader, example) for example in cpp[fold::FOLDS]]
    return answers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--work", type=Path, default=Path("exp/mandarin"))
    parser.add_argument("--test", type=Path)
    given = parser.parse_args()
    cpp = examples.marked(given.test or given.data / "zh" / "reference" / "cpp-dev.tsv.xz")
    if given.test:
        systems = {"toneasr": [ours(Reader(), example) for example in cpp]}
    else:
        extra = train_polyphones.extra_cases(given.data / "zh", given.work, cpp)
        systems = {
            "toneasr": cross_validated(cpp, extra),
            "toneasr, trained on CPP alone": cross_validated(cpp, []),
        }
    for name, answers in (systems | {"pypinyin": list(map(peer, cpp))}).items():
        right = sum(answer == one.sound for answer, one in zip(answers, cpp, strict=True))
        print(f"{name:32}{100 * right / len(cpp):6.2f}% of {len(cpp):,}")


if __name__ == "__main__":
    main()
