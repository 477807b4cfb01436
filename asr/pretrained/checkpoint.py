"""Reading a checkpoint's weights one at a time, with NumPy alone."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import ml_dtypes  # noqa: F401  it teaches NumPy bfloat16, which some checkpoints are saved in
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from asr.pretrained.source import weight_files
from lexicons.errors import ModelError

Weights = Mapping[str, NDArray[np.float32]]

# Older checkpoints name the parts of layer and weight normalisation otherwise.
_RENAMED = {
    "gamma": "weight",
    "beta": "bias",
    "weight_g": "parametrizations.weight.original0",
    "weight_v": "parametrizations.weight.original1",
}


class Checkpoint(Mapping[str, NDArray[np.float32]]):
    """The weights whose names start with one of `prefixes`, by the rest of their names."""

    def __init__(self, folder: Path, *prefixes: str) -> None:
        self._places: dict[str, tuple[Path, str]] = {}
        for path in weight_files(folder):
            try:
                with safe_open(path, "numpy") as stored:
                    names = stored.keys()
            except (SafetensorError, OSError) as error:
                raise ModelError(f"{path} is damaged: {error}") from error
            for name in names:
                if (prefix := next(filter(name.startswith, prefixes), None)) is not None:
                    layer, dot, part = name.removeprefix(prefix).rpartition(".")
                    self._places[layer + dot + _RENAMED.get(part, part)] = path, name

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        path, stored_name = self._places[name]
        with safe_open(path, "numpy") as stored:  # each time, so that read pages don't pile up
            return np.asarray(stored.get_tensor(stored_name), np.float32)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
