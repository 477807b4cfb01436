"""Running a frozen network over a split once, and caching its states beside the features."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

from asr.features import FeatureConfig
from asr.frames import STEP_FRAMES
from asr.model.folder import ModelFolder
from asr.model.network import GRAPH_FILE, network_inputs
from asr.pretrained.config import EncoderConfig
from asr.pretrained.encoder import Encoder, load_encoder
from asr.runtime.progress import progress
from asr.training.data.batches import Layer
from asr.training.data.stamps import revision, stamp_of
from asr.training.data.store import unpack
from asr.training.data.tables import Table
from asr.training.devices import Place
from asr.training.network import dct
from asr.training.network.export import load_network
from asr.training.sources import own_files

_BATCH_FRAMES = 24_000
_SORTED_CLIPS = 1_000  # are batched by length at a time, and their states wait in memory
_PADDING = 128  # frames; few shapes keep cuDNN from planning for each batch
Forward = Callable[[dict[str, Tensor], Tensor], Tensor]  # from padded inputs and their lengths


def pretrained_encoder(config: EncoderConfig | None) -> Encoder | None:
    return None if config is None else load_encoder(config)


def cache_encoded(
    frames: Table, encoder: Encoder, config: EncoderConfig, folder: Path, place: Place
) -> Layer:
    """A pretrained encoder's output."""
    encoder.to(place.device)
    rows = _states(frames, lambda given, lengths: encoder(given["rows"], lengths), 2, place)
    contents = revision(folder.parent, folder.name, own_files(config))
    stamp = stamp_of([frames.info["stamp"], config, *contents])
    return Layer(Table.cached(folder, stamp, rows), 2)


def cache_teacher(frames: Table, teacher: ModelFolder, folder: Path, place: Place) -> Layer:
    """A trained model's top states. `frames` holds the features that it takes."""

    def rows() -> Iterator[NDArray[np.float16]]:
        network = load_network(teacher).to(place.device)
        config = teacher.info.features
        encoder = pretrained_encoder(config.encoder)
        encoder = encoder and encoder.in_precision(place.dtype).to(place.device)
        inverse = dct(config.cepstra).to(place.device)

        def forward(given: dict[str, Tensor], lengths: Tensor) -> Tensor:
            with torch.autocast(place.device.type, enabled=False):
                mels = given["mfcc"] @ inverse
            real = torch.arange(mels.shape[1], device=place.device) < lengths[:, None]
            encoded = encoder(given["rows"], lengths) if encoder else None
            return network(mels, given["pitch"], encoded, real).states

        yield from _states(frames, forward, STEP_FRAMES, place)

    contents = revision(folder.parent, "encoder", own_files(teacher.info.features.encoder))
    stamp = stamp_of([frames.info["stamp"], (teacher.path / GRAPH_FILE).read_bytes(), *contents])
    return Layer(Table.cached(folder, stamp, rows()), STEP_FRAMES)


def _states(
    frames: Table, forward: Forward, stride: int, place: Place
) -> Iterator[NDArray[np.float16]]:
    """Each clip's states, in the order of the split."""
    batches = list(_batches(frames.lengths))
    loader: DataLoader[Any] = DataLoader(
        batches,  # type: ignore[arg-type]
        batch_size=None,
        collate_fn=partial(_padded, frames),
        num_workers=place.loaders(-1),
    )
    half = place.dtype != torch.float32
    computed = zip(batches, progress(loader, "caching states", len(batches)), strict=True)
    empty: list[int] = np.flatnonzero(frames.lengths == 0).tolist()
    ready = {number: np.zeros((0, 1), np.float16) for number in empty}
    for number in range(len(frames)):
        while number not in ready:
            clips, (given, lengths) = next(computed)
            given = {name: values.to(place.device) for name, values in given.items()}
            with (
                torch.no_grad(),
                torch.autocast(place.device.type, place.dtype, enabled=half),
                # These batches have many shapes, and trying each algorithm on each is slow.
                torch.backends.cudnn.flags(enabled=True, benchmark=False),
            ):
                states = forward(given, lengths.to(place.device)).half().cpu().numpy()
            for clip, length, values in zip(clips, lengths.tolist(), states, strict=True):
                ready[clip] = values[: length // stride]
        yield ready.pop(number)
    next(computed, None)  # ends the progress bar and the workers


def _batches(lengths: NDArray[np.int64]) -> Iterator[list[int]]:
    """Numbers of clips that pad to one length, so that little time goes on padding."""
    padded = lengths + -lengths % _PADDING
    for first in range(0, len(lengths), _SORTED_CLIPS):
        part = padded[first : first + _SORTED_CLIPS]
        for length in np.unique(part[part > 0]):
            clips = (first + np.flatnonzero(part == length)).tolist()
            size = max(_BATCH_FRAMES // length, 1)
            yield from (clips[start : start + size] for start in range(0, len(clips), size))


def _padded(frames: Table, clips: list[int]) -> tuple[dict[str, Tensor], Tensor]:
    config = FeatureConfig.from_json(frames.info["features"])
    inputs = [network_inputs(unpack(frames.read(clip), config)) for clip in clips]
    padded = {}
    for name in inputs[0]:
        values = pad_sequence([torch.from_numpy(given[name]) for given in inputs], True)
        padded[name] = nn.functional.pad(values, (0, 0, 0, -values.shape[1] % _PADDING))
    return padded, torch.tensor([len(given["mfcc"]) for given in inputs])
