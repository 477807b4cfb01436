"""Running a model folder's acoustic network with ONNX Runtime."""

from dataclasses import fields, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.features import FeatureConfig, Features
from asr.frames import STEP_FRAMES, Acoustics
from asr.runtime.sessions import open_session
from lexicons.errors import ModelError
from tone.pitch import pitch_stream

GRAPH_FILE = "acoustic.onnx"
OUTPUTS = [field.name for field in fields(Acoustics) if field.name != "hidden"]


def network_inputs(features: Features) -> dict[str, NDArray[np.float32]]:
    """The streams by name, with the last frame repeated to fill a whole step."""
    frames = len(features.mfcc)
    whole_steps = np.minimum(np.arange(frames + -frames % STEP_FRAMES), frames - 1)
    streams = {"mfcc": features.mfcc, "pitch": pitch_stream(features.pitch)}
    if features.encoder_rows is not None:
        streams["rows"] = features.encoder_rows
    return {name: stream[whole_steps] for name, stream in streams.items()}


class AcousticModel:
    """Safe to call from several threads. `threads` is how many each call may use."""

    def __init__(self, folder: Path, config: FeatureConfig, threads: int = 1) -> None:
        path = folder / GRAPH_FILE
        self._session = open_session(path, threads)
        self._shapes = {output.name: output.shape[1:] for output in self._session.get_outputs()}
        self._inputs = {given.name: given.shape[-1] for given in self._session.get_inputs()}
        if list(self._shapes) != OUTPUTS or self._inputs.get("mfcc") != config.cepstra:
            raise ModelError(f"{path}: the acoustic network doesn't match model.json")
        self.units: int = self._shapes["log_probs"][0]
        self._encoder = None
        if config.encoder is not None:
            from asr.pretrained.runtime import OnnxEncoder

            self._encoder = OnnxEncoder(config.encoder, threads)

    def __call__(self, features: Features) -> Acoustics:
        frames = len(features.mfcc)
        if not frames:
            empty = {name: np.zeros((0, *self._shapes[name]), np.float32) for name in OUTPUTS}
            return Acoustics(**empty, hidden=None)
        given = network_inputs(features)
        hidden = None
        if self._encoder is not None:
            given["encoded"], hidden = self._encoder.encode(given.pop("rows"))
        acoustics = Acoustics(**dict(zip(OUTPUTS, self._session.run(OUTPUTS, given), strict=True)))
        onset, speech = acoustics.onset[:frames], acoustics.speech[:frames]
        return replace(acoustics, onset=onset, speech=speech, hidden=hidden)
