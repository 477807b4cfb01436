"""Expected tones against people's pinyin for Baker, beside pypinyin with its own sandhi.

Rules were developed on the odd rows of text-only.tsv. The even rows and dev.tsv were held out.
"""

import argparse
import csv
from pathlib import Path

from asr.scoring.edits import align
from lexicons.language import get_language
from lexicons.mandarin.pinyin import parse
from lexicons.mandarin.syllables import base_of


def ours(text: str) -> list[str]:
    words = get_language("zh").read(text).words
    return [one.base + one.expected for word in words for one in word.syllables]


def accepted(text: str) -> list[str]:
    """Each syllable with every tone that a verdict accepts, the expected one last."""
    words = get_language("zh").read(text).words
    return [one.base + "".join(one.also) + one.expected for word in words for one in word.syllables]


def peer(text: str) -> list[str]:
    from pypinyin import Style, lazy_pinyin

    return lazy_pinyin(
        text, Style.TONE3, errors="ignore", neutral_tone_with_five=True, tone_sandhi=True
    )


def pairs(reference: list[str], guess: list[str]) -> list[tuple[str, str]]:
    """Each reference syllable with the guess for it, or "-" where there is none."""
    aligned = align(list(map(base_of, reference)), list(map(base_of, guess)))
    return [(reference[i], "-" if j is None else guess[j]) for i, j in aligned if i is not None]


def rows(path: Path) -> list[tuple[str, list[str]]]:
    with path.open(encoding="utf-8") as file:
        table = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(row["text"], parse(row["pinyin"], loan=True)) for row in table]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    baker = parser.parse_args().data / "zh" / "baker"
    text_only = rows(baker / "text-only.tsv")
    sets = {
        "text-only, odd rows": text_only[::2],
        "text-only, even rows": text_only[1::2],
        "dev": rows(baker / "dev.tsv"),
    }
    print(f"{'set':22}{'system':10}{'syllables':>10}{'tone %':>8}{'base and tone %':>17}")
    for name, sentences in sets.items():
        for system, read in (("toneasr", ours), ("pypinyin", peer)):
            found = [pair for text, said in sentences for pair in pairs(said, read(text))]
            tone = 100 * sum(a[-1] == b[-1] for a, b in found) / len(found)
            both = 100 * sum(a == b for a, b in found) / len(found)
            print(f"{name:22}{system:10}{len(found):10}{tone:8.2f}{both:17.2f}")
        found = [pair for text, said in sentences for pair in pairs(said, accepted(text))]
        covered = 100 * sum(a[-1] in b for a, b in found) / len(found)
        print(f"{name:22}{'with also':10}{len(found):10}{covered:8.2f}")


if __name__ == "__main__":
    main()
