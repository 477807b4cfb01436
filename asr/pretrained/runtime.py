"""Running an encoder in int8 with ONNX Runtime. Only its first use needs the hub."""

import logging
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.frames import Hidden
from asr.pretrained.config import WINDOW_FRAMES, EncoderConfig, ProofreaderConfig
from asr.pretrained.layout import lay_out
from asr.pretrained.padding import Padding
from asr.pretrained.source import (
    GRAPH,
    MANIFEST,
    PADDING,
    PROOFREADER,
    architecture,
    converted_folder,
)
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
        folder = graphs_folder(config)
        self._session = open_session(folder / GRAPH, threads)
        self._padding = Padding.load(folder / PADDING) if config.decoder else None

    def __call__(self, rows: Floats) -> Floats:
        """(frames, columns) to (ceil(frames / 2), layers x width)."""
        return self.encode(rows)[0]

    def encode(self, rows: Floats) -> tuple[Floats, Hidden | None]:
        """The same, and what a decoder goes on from, if there is one and one window will do."""
        states = [np.zeros((0, len(self.config.layers) * self.width), np.float32)]
        hidden = None
        for start in range(0, len(rows), WINDOW_FRAMES):
            taken, hidden = self._window(np.asarray(rows[start:][:WINDOW_FRAMES], np.float32))
            states.append(taken)
        return np.concatenate(states), hidden if len(rows) <= WINDOW_FRAMES else None

    def _window(self, rows: Floats) -> tuple[Floats, Hidden | None]:
        if len(self._session.get_inputs()) == 1:  # a waveform encoder, or a graph of format 1
            return self._session.run(None, {"rows": rows[None]})[0][0], None
        layout = lay_out(rows, self._padding)
        taken, deepest = self._session.run(None, layout.inputs)
        return taken[0, layout.owners], Hidden(deepest, layout.bias) if self._padding else None


def graphs_folder(config: EncoderConfig | ProofreaderConfig) -> Path:
    """The folder of a model's graphs, which are made on first use."""
    folder = converted_folder(config)
    made = folder / (MANIFEST if isinstance(config, EncoderConfig) else PROOFREADER)
    if made.is_file():
        return folder
    from filelock import FileLock

    from asr.pretrained.graphs import convert

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not made.is_file():  # else another process has just made it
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
