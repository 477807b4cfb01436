"""Rebuild lm/, the general language model that the Tibetan recipe adapts to a user's transcripts.

python -m egs.tibetan.build_lm [--data ../shared/data]
"""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from asr.lm.building import build_language
from asr.lm.config import LmConfig
from asr.lm.texts import Source
from asr.scoring.transcripts import read_transcripts
from egs.tibetan.nanhai import documents, running_text
from lexicons.language import get_language
from lexicons.support.atomic import replacing, write_text
from lexicons.tibetan.scanning import clauses

LM = Path(__file__).with_name("lm")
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
    with tempfile.TemporaryDirectory() as name, replacing(LM) as draft:
        write_text(path := Path(name, "nanhai.txt"), "".join(f"{line}\n" for line in kept))
        config = LmConfig(order=3, megabytes=8)
        build_language([Source([path], None)], get_language("bo"), Path(name), config)
        shutil.copytree(Path(name, "lm"), draft)
    print(f"{LM} is from {len(kept):,} clauses, none of them in the textbook's dev or test")


if __name__ == "__main__":
    main()
