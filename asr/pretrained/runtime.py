"""Running an encoder in int8 with ONNX Runtime. Only its first use needs torch and the hub."""

import logging

import numpy as np
from numpy.typing import NDArray

from asr.pretrained.config import WINDOW_FRAMES, EncoderConfig
from asr.pretrained.source import GRAPH, MANIFEST, NEEDS_EXTRA, architecture, converted_folder
from asr.runtime.sessions import open_session
from lexicons.errors import ModelError

log = logging.getLogger(__name__)


class OnnxEncoder:
    """Safe to call from several threads."""

    def __init__(self, config: EncoderConfig, threads: int = 1) -> None:
        folder = converted_folder(config)
        if not (folder / MANIFEST).is_file():
            _convert(config)
        self.config = config
        self.width = architecture(config).width
        self._session = open_session(folder / GRAPH, threads)

    def __call__(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        """(frames, columns) to (ceil(frames / 2), layers x width)."""
        outputs = [np.zeros((0, len(self.config.layers) * self.width), np.float32)]
        for start in range(0, len(rows), WINDOW_FRAMES):
            window = np.asarray(rows[None, start : start + WINDOW_FRAMES], np.float32)
            outputs.append(self._session.run(None, {"rows": window})[0][0])
        return np.concatenate(outputs)


def _convert(config: EncoderConfig) -> None:
    try:
        import onnx  # noqa: F401  torch's exporter needs it, but says so only at the end

        from asr.pretrained.encoder import load_encoder
        from asr.pretrained.export import export_encoder
    except ImportError as error:
        raise ModelError(NEEDS_EXTRA) from error
    folder = converted_folder(config)
    log.info("first use of the encoder %s: converting it to int8 in %s", config.name, folder)
    encoder = load_encoder(config)
    if not (folder / MANIFEST).is_file():  # another process may have finished meanwhile
        export_encoder(encoder, folder)
