"""`--traditional` beside OpenCC, on real traditional text that was simplified first.

The text is a clone of github.com/audreyt/transcript. Nothing was trained or tuned on `test`.
"""

import argparse
from collections import Counter
from pathlib import Path

from egs.mandarin import transcripts
from lexicons.mandarin.script import ALL_HAN, by_opencc
from lexicons.mandarin.traditional import to_traditional

# Taiwan writes each of these both ways, so the second figure counts neither as an error.
EITHER = {
    frozenset(pair) for pair in ("台臺", "畫劃", "布佈", "污汙", "占佔", "了瞭", "周週", "念唸")
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    given = parser.parse_args()
    pairs = list(transcripts.pairs(given.transcripts, given.split))
    print(f"{sum(len(run) for text, _ in pairs for run in ALL_HAN.findall(text)):,} characters")
    for name, convert in (("toneasr", to_traditional), ("OpenCC s2tw", by_opencc)):
        errors = Counter(
            right + ours
            for simple, written in pairs
            for right, ours in zip(written, convert(simple), strict=True)
            if right != ours
        )
        sure = sum(count for pair, count in errors.items() if frozenset(pair) not in EITHER)
        commonest = " ".join(f"{pair}:{count}" for pair, count in errors.most_common(12))
        print(f"{name:12}{errors.total():6} errors,{sure:5} without free variants  {commonest}")


if __name__ == "__main__":
    main()
