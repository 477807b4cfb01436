"""Writing an encoder as an int8 ONNX graph."""

import copy
import warnings
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from asr.frames import SAMPLE_RATE
from asr.pretrained.encoder import Encoder
from asr.pretrained.quantise import quantise
from asr.pretrained.rows import input_rows
from asr.pretrained.source import GRAPH, write_manifest
from lexicons.support.atomic import replacing


def export_encoder(encoder: Encoder, folder: Path) -> None:
    """Makes a folder that `OnnxEncoder` takes as `EncoderConfig.name`. `encoder` is unchanged."""
    encoder = copy.deepcopy(encoder).cpu().float().requires_grad_(False).eval()
    rows = torch.from_numpy(input_rows(_babble(), encoder.architecture.mel_bins))[None]
    quantise(encoder, lambda: encoder(rows))
    with replacing(folder) as draft, warnings.catch_warnings():
        # The tracer warns of every branch on a shape; none depends on a window's length.
        warnings.simplefilter("ignore")
        draft.mkdir()
        torch.onnx.export(
            _Window(encoder).eval(),
            (rows[:, :21],),
            draft / GRAPH,
            input_names=["rows"],
            output_names=["states"],
            dynamic_axes={"rows": {1: "frames"}, "states": {1: "steps"}},
            opset_version=20,
            custom_opsets={"com.microsoft": 1},
            dynamo=False,
        )
        write_manifest(draft, encoder.architecture, encoder.layers)


class _Window(torch.nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return self.encoder.window(rows)


def _babble() -> NDArray[np.float32]:
    """Five seconds of hisses and vowels. They excite the same outlier channels as speech does."""
    random = np.random.default_rng(0)
    harmonics = np.arange(1, 30)[:, None]
    parts = [np.zeros(6000)]
    for _ in range(16):
        count = random.integers(2000, 4500)
        hertz = harmonics * np.geomspace(random.uniform(100, 260), random.uniform(100, 260), count)
        formants = random.uniform([300, 900, 2300], [800, 2200, 3200])[:, None, None]
        gains = (1 / (1 + ((hertz - formants) / 100) ** 2)).sum(0) / harmonics
        vowel = (gains * np.sin(2 * np.pi * hertz.cumsum(1) / SAMPLE_RATE)).sum(0)
        parts.append(random.normal(0, random.uniform(0, 0.03), random.integers(300, 1800)))
        parts.append(vowel * np.sqrt(np.hanning(count)) / 2)
    samples = np.concatenate([*parts, np.zeros(8000)])
    return (samples + random.normal(0, 3e-4, len(samples))).astype(np.float32)
