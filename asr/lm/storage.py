"""The `lm/` folder of a model: packed arrays that are mapped into memory, and the word list."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from asr.lm.lookup import RESERVED, LmArrays
from asr.lm.packing import record_length
from asr.runtime.formats import check_format, loading
from lexicons.errors import ModelError, ToneasrError
from lexicons.support.atomic import replacing

FORMAT = 1
_ARRAYS = {"arcs": "<u4", "states": "<u4", "marks": "<u4", "log_probs": "<f4", "backoffs": "<f4"}


def write_folder(folder: Path, lm: LmArrays, words: Sequence[str]) -> None:
    check_target(folder)
    text = "\n".join(words).encode()
    layout = {name: value for name, value in lm._asdict().items() if name not in _ARRAYS}
    header = {"format": FORMAT, "layout": layout, "checksum": _checksum(lm, text)}
    with replacing(folder) as draft:
        draft.mkdir()
        (draft / "lm.json").write_text(json.dumps(header, indent=2) + "\n", encoding="utf-8")
        (draft / "words.txt").write_bytes(text)
        for name in _ARRAYS:
            np.save(draft / f"{name}.npy", getattr(lm, name))


def check_target(folder: Path) -> None:
    """Refuse to put a model in the place of anything but another, or an empty folder."""
    own = {"lm.json", "words.txt", *(f"{name}.npy" for name in _ARRAYS)}
    if folder.is_dir():
        names = {path.name for path in folder.iterdir()}
        if not names or ("lm.json" in names and names <= own):
            return
    if folder.exists():
        raise ToneasrError(f"{folder}: already holds something else, so choose a new name")


def read_folder(folder: Path) -> tuple[LmArrays, list[str]]:
    if not (folder / "lm.json").is_file():
        raise ModelError(f"{folder}: not a language model, since it has no lm.json")
    with loading(folder):
        header = json.loads((folder / "lm.json").read_bytes())
        check_format(folder, header["format"], FORMAT)
        arrays: dict[str, Any] = {
            name: np.asarray(np.lib.format.open_memmap(folder / f"{name}.npy", "r"))
            for name in _ARRAYS
        }
        lm = LmArrays(**arrays, **header["layout"])
        text = (folder / "words.txt").read_bytes().replace(b"\r\n", b"\n")  # as git may save it
        words = text.decode().split("\n")
        if not _is_safe(lm, words) or _checksum(lm, text) != header["checksum"]:
            raise ValueError("its files don't match lm.json")
    return lm, words


def _checksum(lm: LmArrays, text: bytes) -> int:
    checksum = zlib.crc32(text + repr(lm[len(_ARRAYS) :]).encode())
    for name in _ARRAYS:
        checksum = zlib.crc32(getattr(lm, name), checksum)
    return checksum


def _is_safe(lm: LmArrays, words: Sequence[str]) -> bool:
    """Whether the arrays are as long as `advance` takes them to be. It clamps their contents."""
    widths = lm.word_bits, lm.prob_bits, lm.arc_bits, lm.state_bits, lm.backoff_bits
    return (
        all(type(number) is int for number in lm[len(_ARRAYS) :])
        and all(getattr(lm, name).dtype == kind for name, kind in _ARRAYS.items())
        and all(0 <= width <= 32 for width in widths)
        and tuple(words[: len(RESERVED)]) == RESERVED
        and len(words) == lm.word_count <= lm.arc_count
        and 0 <= lm.start < lm.state_count
        and lm.arcs.shape == (record_length(lm.arc_count, sum(widths[:2])),)
        and lm.states.shape == (record_length(lm.state_count + 1, sum(widths[2:])),)
        and lm.marks.shape == (lm.marks.size // 2 * 2,)
        and lm.log_probs.shape == (1 << lm.prob_bits,)
        and lm.backoffs.shape == (1 << lm.backoff_bits,)
        and bool(np.isfinite(lm.log_probs).all() and np.isfinite(lm.backoffs).all())
    )
