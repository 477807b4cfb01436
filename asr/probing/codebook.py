"""The quantiser that a wav2vec2 checkpoint keeps from pretraining."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from asr.pretrained.config import EncoderConfig
from asr.pretrained.encoder import Encoder, read_weights
from asr.pretrained.fronts import WaveformFront
from asr.pretrained.source import checkpoint_folder, read_json

_WEIGHTS = ("codevectors", "weight_proj.weight", "weight_proj.bias")


@dataclass(frozen=True, slots=True)
class Quantiser:
    front: WaveformFront
    codebooks: NDArray[np.float32]  # (codebooks, entries, width)
    weight: Tensor
    bias: Tensor

    def codes(self, rows: Tensor) -> NDArray[np.int64]:
        """(frames, 160) to (ceil(frames / 2), codebooks): the entry chosen in each."""
        count = len(rows)
        rows = torch.nn.functional.pad(rows, (0, 0, 0, count % 2))
        convolved = self.front.convolve(rows[None], torch.arange(len(rows))[None] < count)[0]
        logits = self.front.projection.get_submodule("layer_norm")(convolved) @ self.weight.T
        return (logits + self.bias).unflatten(1, self.codebooks.shape[:2]).argmax(2).numpy()


def load_quantiser(config: EncoderConfig, encoder: Encoder) -> Quantiser | None:
    """None for Whisper, HuBERT and checkpoints tuned for recognition, which have none."""
    if not isinstance(encoder.front, WaveformFront):
        return None
    folder = checkpoint_folder(config)
    weights = read_weights(folder, {f"quantizer.{name}": name for name in _WEIGHTS})
    if len(weights) < len(_WEIGHTS):
        return None
    vectors, weight, bias = (weights[name] for name in _WEIGHTS)
    groups = read_json(folder / "config.json").get("num_codevector_groups", 2)
    return Quantiser(encoder.front, vectors[0].unflatten(0, (groups, -1)).numpy(), weight, bias)
