"""Running a frozen network over a split once, and caching its states beside the features."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from asr.features import FeatureConfig
from asr.frames import STEP_FRAMES
from asr.model.folder import ModelFolder
from asr.model.network import GRAPH_FILE, network_inputs
from asr.pretrained.config import EncoderConfig
from asr.pretrained.encoder import Encoder, load_encoder
from asr.runtime.progress import progress
from asr.training.data.batches import Layer
from asr.training.data.store import unpack
from asr.training.data.tables import Table, stamp_of
from asr.training.devices import Place
from asr.training.network import dct
from asr.training.network.export import load_network

_BATCH = 32
_PADDING = 128  # frames; few shapes keep cuDNN from planning for each batch
Forward = Callable[[dict[str, Tensor], Tensor], Tensor]  # from padded inputs and their lengths


def pretrained_encoder(config: EncoderConfig | None) -> Encoder | None:
    return None if config is None else load_encoder(config)


def cache_encoded(
    frames: Table, encoder: nn.Module, config: EncoderConfig, folder: Path, place: Place
) -> Layer:
    """A pretrained encoder's output."""
    encoder.to(place.device)
    rows = _states(frames, lambda given, lengths: encoder(given["rows"], lengths), 2, place)
    return Layer(Table.cached(folder, stamp_of([frames.info["stamp"], config]), rows), 2)


def cache_teacher(frames: Table, teacher: ModelFolder, folder: Path, place: Place) -> Layer:
    """A trained model's top states. `frames` holds the features that it takes."""

    def rows() -> Iterator[NDArray[np.float16]]:
        network = load_network(teacher).to(place.device)
        config = teacher.info.features
        encoder = pretrained_encoder(config.encoder)
        encoder = encoder and encoder.to(place.device)
        inverse = dct(config.cepstra).to(place.device)

        def forward(given: dict[str, Tensor], lengths: Tensor) -> Tensor:
            with torch.autocast(place.device.type, enabled=False):
                mels = given["mfcc"] @ inverse
            real = torch.arange(mels.shape[1], device=place.device) < lengths[:, None]
            encoded = encoder(given["rows"], lengths) if encoder else None
            return network(mels, given["pitch"], encoded, real).states

        yield from _states(frames, forward, STEP_FRAMES, place)

    stamp = stamp_of([frames.info["stamp"], (teacher.path / GRAPH_FILE).read_bytes()])
    return Layer(Table.cached(folder, stamp, rows()), STEP_FRAMES)


def _states(
    frames: Table, forward: Forward, stride: int, place: Place
) -> Iterator[NDArray[np.float16]]:
    config = FeatureConfig.from_json(frames.info["features"])
    numbers = iter(progress(np.flatnonzero(frames.lengths).tolist(), "caching states", len(frames)))
    done = 0
    while group := list(islice(numbers, _BATCH)):
        inputs = [network_inputs(unpack(frames.read(number), config)) for number in group]
        lengths = torch.tensor([len(given["mfcc"]) for given in inputs])
        padded = {}
        for name in inputs[0]:
            values = pad_sequence([torch.from_numpy(given[name]) for given in inputs], True)
            extra = -values.shape[1] % _PADDING
            padded[name] = nn.functional.pad(values, (0, 0, 0, extra)).to(place.device)
        half = place.dtype != torch.float32
        with torch.no_grad(), torch.autocast(place.device.type, place.dtype, enabled=half):
            states = forward(padded, lengths.to(place.device)).half().cpu().numpy()
        for number, length, values in zip(group, lengths, states, strict=True):
            yield from [values[:0]] * (number - done)  # for the clips with no frames
            yield values[: length // stride]
            done = number + 1
    yield from [np.zeros((0, 1), np.float16)] * (len(frames) - done)
