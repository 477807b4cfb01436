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
from asr.pretrained.config import EncoderConfig, ProofreaderConfig
from asr.pretrained.graphs import waveform, whisper
from asr.pretrained.graphs.bert import write_bert
from asr.pretrained.graphs.builder import pack, unpacked_weights
from asr.pretrained.layout import lay_out
from asr.pretrained.source import (
    GRAPH,
    PROOFREADER,
    SETTINGS,
    TOKENIZER,
    VOCABULARY,
    Architecture,
    architecture,
    checkpoint_folder,
    read_settings,
    write_manifest,
)
from asr.runtime.formats import loading
from asr.runtime.sessions import open_session
from lexicons.errors import ModelError


def convert(config: EncoderConfig | ProofreaderConfig, folder: Path) -> None:
    """Fill `folder` with the graphs of a checkpoint, which is downloaded if need be."""
    try:
        if isinstance(config, EncoderConfig):
            _convert_encoder(config, folder)
        else:
            _convert_proofreader(config, folder)
    except KeyError as error:
        raise ModelError(f"{config.name} lacks {error}") from error
    except (ModelError, OSError):
        raise
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise ModelError(
            f"the weights of {config.name} don't fit its config.json: {error}"
        ) from error


def _convert_encoder(config: EncoderConfig, folder: Path) -> None:
    shape, source = architecture(config), checkpoint_folder(config)
    settings = read_settings(source)
    prefixes = ("model.encoder.", "encoder.") if shape.mel_bins else (f"{shape.family}.", "")
    weights = Checkpoint(source, *prefixes)
    if config.decoder:
        shutil.copyfile(source / TOKENIZER, folder / TOKENIZER)
        decoder = Checkpoint(source, "model.decoder.", "decoder.")
        whisper.write_whole(folder, weights, decoder, settings, config.layers)
    else:
        _write_encoder(folder, weights, settings, shape, config.layers)
    rows = np.zeros((4, shape.mel_bins or FRAME_SAMPLES), np.float32)
    inputs = lay_out(rows, None).inputs if shape.mel_bins else {"rows": rows[None]}
    open_session(folder / GRAPH, 1).run(None, inputs)
    write_manifest(folder, shape, config.layers)


def _convert_proofreader(config: ProofreaderConfig, folder: Path) -> None:
    source = checkpoint_folder(config)
    settings = read_settings(source)
    if (family := settings.get("model_type")) != "bert":
        raise ModelError(f'{config.name} is a "{family}" model, and a proofreader must be a "bert"')
    if not (source / VOCABULARY).is_file():
        raise ModelError(f"{config.name} has no {VOCABULARY}")
    shutil.copyfile(source / VOCABULARY, folder / VOCABULARY)
    write_bert(folder / PROOFREADER, Checkpoint(source, "bert.", "cls."), settings)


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
