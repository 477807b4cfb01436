"""Rebuild nanhai.txt.xz, the text that the Tibetan recipe's language model learns from.

python -m egs.tibetan.build_text [--data ../shared/data]
"""

import argparse
import lzma
from collections.abc import Iterator
from pathlib import Path

from asr.scoring.transcripts import read_transcripts
from egs.tibetan.nanhai import documents, running_text
from lexicons.support.atomic import replacing
from lexicons.tibetan.scanning import clauses

TEXT = Path(__file__).with_name("nanhai.txt.xz")
TELLING = 5  # a shorter clause may stand inside a longer one by chance


def syllables(text: str) -> Iterator[tuple[str, ...]]:
    """Each clause's normalised syllables."""
    for tokens, _ in clauses(text):
        yield tuple(token.key for token in tokens)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    held = {
        clause
        for split in ("dev", "test")
        for clip in read_transcripts(data / f"bo/textbook/{split}.tsv")
        for clause in syllables(clip.text)
    }
    by_opening: dict[tuple[str, ...], list[tuple[str, ...]]] = {}
    for clause in held:
        if len(clause) >= TELLING:
            by_opening.setdefault(clause[:TELLING], []).append(clause)

    def is_held(own: tuple[str, ...]) -> bool:
        return own in held or any(
            own[start : start + len(clause)] == clause
            for start in range(len(own))
            for clause in by_opening.get(own[start : start + TELLING], ())
        )

    text = "།".join(map(running_text, documents(data, "train")))
    lines = [line.strip("་ ") for line in text.split("།")]
    kept = [line for line in lines if line and not any(map(is_held, syllables(line)))]
    with replacing(TEXT) as draft:
        draft.write_bytes(lzma.compress("".join(f"{line}\n" for line in kept).encode(), preset=9))
    print(f"{len(kept):,} clauses in {TEXT}, which has none of the textbook's dev or test")


if __name__ == "__main__":
    main()
