"""Where the Mandarin build scripts read and write."""

import argparse
import gzip
from pathlib import Path

from lexicons.support.atomic import replacing

BUNDLED = Path(__file__).parents[2] / "lexicons" / "mandarin" / "data"


def arguments(description: str) -> tuple[Path, Path]:
    """The folder of Mandarin data, and one for results that are slow to make."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--work", type=Path, default=Path("exp/mandarin"))
    given = parser.parse_args()
    return given.data / "zh", given.work


def write_data(name: str, text: str) -> None:
    with replacing(BUNDLED / name) as draft:
        draft.write_bytes(gzip.compress(text.encode(), mtime=0))
