"""Per-utterance arrays on disk, read a slice at a time so memory doesn't grow with a corpus."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicons.errors import ToneasrError
from lexicons.support.atomic import replacing

FORMAT = 1


class Table:
    """A folder of `rows.bin`, the row at which each utterance starts, and `table.json`."""

    def __init__(self, folder: Path) -> None:
        try:
            self.info: dict[str, Any] = json.loads((folder / "table.json").read_bytes())
            self.offsets: NDArray[np.int64] = np.load(folder / "offsets.npy")
        except (OSError, ValueError) as error:
            raise ToneasrError(
                f"{folder}: missing or damaged: delete it and train again"
            ) from error
        self._path = folder / "rows.bin"
        self._row = np.dtype((self.info["dtype"], (self.info["columns"],)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def read(self, utterance: int, start: int = 0, stop: int | None = None) -> NDArray[Any]:
        first, end = self.offsets[utterance : utterance + 2].tolist()
        count = (end if stop is None else min(first + stop, end)) - first - start
        offset = (first + start) * self._row.itemsize
        with self._path.open("rb", buffering=0) as rows:
            rows.seek(offset)
            return np.frombuffer(rows.read(count * self._row.itemsize), self._row)

    @classmethod
    def cached(
        cls,
        folder: Path,
        stamp: str,
        arrays: Iterable[NDArray[Any]],
        info: Mapping[str, Any] | None = None,
    ) -> "Table":
        """The table in `folder`, written from `arrays` (a generator) unless it has this stamp."""
        if (folder / "table.json").exists():
            table = cls(folder)
            if (table.info["format"], table.info["stamp"]) == (FORMAT, stamp):
                return table
        with replacing(folder) as draft:
            draft.mkdir()
            offsets, shape = [0], {"dtype": "float16", "columns": 1}
            with (draft / "rows.bin").open("wb") as rows:
                for array in arrays:
                    rows.write(array.tobytes())
                    offsets.append(offsets[-1] + len(array))
                    if len(array):
                        shape = {"dtype": array.dtype.name, "columns": array.shape[1]}
            np.save(draft / "offsets.npy", np.array(offsets, np.int64))
            fields = {"format": FORMAT, "stamp": stamp, **shape, **(info or {})}
            (draft / "table.json").write_text(json.dumps(fields), encoding="utf-8")
        return cls(folder)
