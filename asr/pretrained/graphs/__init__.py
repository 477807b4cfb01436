"""Writing a pretrained model's int8 ONNX graphs straight from its weights, with no torch."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asr.frames import FRAME_SAMPLES
from asr.pretrained.checkpoint import Checkpoint, Weights
from asr.pretrained.config import EncoderConfig
from asr.pretrained.graphs import waveform, whisper
from asr.pretrained.graphs.builder import pack, unpacked_weights
from asr.pretrained.source import (
    GRAPH,
    SETTINGS,
    TOKENIZER,
    Architecture,
    architecture,
    checkpoint_folder,
    read_settings,
    write_manifest,
)
from asr.runtime.formats import loading
from asr.runtime.sessions import open_session
from lexicons.errors import ModelError


def convert(config: EncoderConfig, folder: Path) -> None:
    """Fill `folder` with the graphs of a checkpoint, which is downloaded if need be."""
    shape, source = architecture(config), checkpoint_folder(config)
    settings = read_settings(source)
    prefixes = ("model.encoder.", "encoder.") if shape.mel_bins else (f"{shape.family}.", "")
    weights = Checkpoint(source, *prefixes)
    try:
        if config.decoder:
            shutil.copyfile(source / TOKENIZER, folder / TOKENIZER)
            decoder = Checkpoint(source, "model.decoder.", "decoder.")
            whisper.write_whole(folder, weights, decoder, settings, config.layers)
        else:
            _write_encoder(folder, weights, settings, shape, config.layers)
        rows = np.zeros((1, 4, shape.mel_bins or FRAME_SAMPLES), np.float32)
        open_session(folder / GRAPH, 1).run(None, {"rows": rows})
    except KeyError as error:
        raise ModelError(f"{config.name} lacks {error}") from error
    except (ModelError, OSError):
        raise
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise ModelError(f"the weights in {source} don't fit its config.json: {error}") from error
    write_manifest(folder, shape, config.layers)


def write_tuned(
    folder: Path,
    weights: Weights,
    settings: dict[str, Any],
    shape: Architecture,
    layers: Sequence[int],
) -> None:
    """Fill `folder` with one encoder's graph, and the settings that training it again needs."""
    _write_encoder(folder, weights, settings, shape, layers)
    pack(folder / GRAPH)
    (folder / SETTINGS).write_text(json.dumps(settings), encoding="utf-8")
    write_manifest(folder, shape, layers)


def stored_weights(folder: Path) -> dict[str, NDArray[np.float32]]:
    """The weights that `write_tuned` was given, as nearly as int8 keeps them."""
    with loading(folder / GRAPH):
        return unpacked_weights(folder / GRAPH)


def _write_encoder(
    folder: Path,
    weights: Weights,
    settings: dict[str, Any],
    shape: Architecture,
    layers: Sequence[int],
) -> None:
    family = whisper if shape.family == "whisper" else waveform
    family.write_encoder(folder, weights, settings, layers)
