"""Running an encoder in int8 with ONNX Runtime. Only its first use needs the hub."""

import logging
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.pretrained.config import WINDOW_FRAMES, EncoderConfig
from asr.pretrained.source import GRAPH, MANIFEST, architecture, converted_folder
from asr.runtime.sessions import open_session
from lexicons.errors import ModelError
from lexicons.support.atomic import replacing

log = logging.getLogger(__name__)

Floats = NDArray[np.float32]


class OnnxEncoder:
    """Safe to call from several threads."""

    def __init__(self, config: EncoderConfig, threads: int = 1) -> None:
        self.config = config
        self.width = architecture(config).width
        self._session = open_session(graphs_folder(config) / GRAPH, threads)

    def __call__(self, rows: Floats) -> Floats:
        """(frames, columns) to (ceil(frames / 2), layers x width)."""
        return self.encode(rows)[0]

    def encode(self, rows: Floats) -> tuple[Floats, Floats | None]:
        """The same, and for a decoder the states that it goes on from, padding included."""
        states = [np.zeros((0, len(self.config.layers) * self.width), np.float32)]
        hidden = []
        for start in range(0, len(rows), WINDOW_FRAMES):
            window = np.asarray(rows[None, start : start + WINDOW_FRAMES], np.float32)
            taken, *deepest = self._session.run(None, {"rows": window})
            states.append(taken[0])
            hidden += deepest
        return np.concatenate(states), np.concatenate(hidden) if hidden else None


def graphs_folder(config: EncoderConfig) -> Path:
    """The folder of an encoder's graphs, which are made on first use."""
    folder = converted_folder(config)
    if (folder / MANIFEST).is_file():
        return folder
    from filelock import FileLock

    from asr.pretrained.graphs import convert

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not (folder / MANIFEST).is_file():  # else another process has just made it
                log.info("first use of %s: converting it to int8 in %s", config.name, folder)
                with replacing(folder) as draft:
                    draft.mkdir()
                    convert(config, draft)
    except OSError as error:
        raise ModelError(
            f"can't keep the converted {config.name} in {folder.parent}: {error.strerror}. "
            "Set TONEASR_CACHE to a folder with room"
        ) from error
    return folder
