"""Finding a pretrained model's files: in a folder, in the cache of graphs or on the hub."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

from asr.pretrained.config import EncoderConfig, ProofreaderConfig
from asr.runtime.formats import check_format
from asr.runtime.hub import hub_folder
from lexicons.errors import ModelError
from lexicons.support.cache import cache_folder

FORMAT = 2  # which gave Whisper's graph a `Layout`'s inputs, where it had only the rows
GRAPH, BRIDGE, DECODER = "encoder.onnx", "bridge.onnx", "decoder.onnx"
MANIFEST, PADDING = "encoder.json", "padding.npz"
SETTINGS, PREPROCESSOR, TOKENIZER = "config.json", "preprocessor_config.json", "tokenizer.json"
PROOFREADER, VOCABULARY = "proofreader.onnx", "vocab.txt"
SHARD_LIST = "model.safetensors.index.json"
WEIGHTS = ("model.safetensors", "model-*.safetensors")  # whole, or in shards
FAMILIES = ("whisper", "wav2vec2", "hubert")
NEEDS_EXTRA = "training or probing an encoder needs torch: pip install '.[pretrained]' in the clone"


@dataclass(frozen=True, slots=True)
class Architecture:
    family: str
    mel_bins: int  # 0 where the encoder reads the waveform
    width: int
    depth: int


def architecture(config: EncoderConfig) -> Architecture:
    """The encoder's shape. Needs no weights, and no network once the encoder is converted."""
    return _architecture(config, converted_folder(config))


@cache
def _architecture(config: EncoderConfig, converted: Path) -> Architecture:
    if (converted / MANIFEST).is_file():
        if config.decoder and not (converted / DECODER).is_file():
            raise ModelError(f"{converted} holds an encoder alone, and no decoder")
        return read_manifest(converted, config.layers)
    found = checkpoint_architecture(config.name, config.revision)
    if config.decoder and found.family != "whisper":
        raise ModelError(f"{config.name} has no decoder: only Whisper has one")
    if max(config.layers) > found.depth:
        raise ModelError(
            f"{config.name} has layers 0 to {found.depth}, and no layer {max(config.layers)}"
        )
    return found


def checkpoint_architecture(name: str, revision: str = "main") -> Architecture:
    path = (
        _fetch(name, revision, [SETTINGS], lambda folder: (folder / SETTINGS).exists()) / SETTINGS
    )
    settings = read_json(path)
    family = settings.get("model_type")
    if family not in FAMILIES:
        raise ModelError(f'{name} is a "{family}" model: choose one of {", ".join(FAMILIES)}')
    try:
        if family == "whisper":
            shape = settings["num_mel_bins"], settings["d_model"], settings["encoder_layers"]
        else:
            shape = 0, settings["hidden_size"], settings["num_hidden_layers"]
    except KeyError as error:
        raise ModelError(f"{path} lacks the setting {error}") from error
    return Architecture(family, *shape)


def checkpoint_folder(config: EncoderConfig | ProofreaderConfig) -> Path:
    """The folder with the model's settings and weights, downloaded if need be."""
    small = [SETTINGS]
    if isinstance(config, ProofreaderConfig):
        small.append(VOCABULARY)
    elif config.decoder:
        small.append(TOKENIZER)

    def whole(folder: Path) -> bool:
        shards = read_json(folder / SHARD_LIST) if (folder / SHARD_LIST).exists() else {}
        names = set(shards.get("weight_map", {"": WEIGHTS[0]}).values())
        return all((folder / name).exists() for name in [*small, *names])

    patterns = [*small, PREPROCESSOR, SHARD_LIST, *WEIGHTS]
    folder = _fetch(config.name, config.revision, patterns, whole)
    if not weight_files(folder):
        raise ModelError(
            f"{config.name} has no model.safetensors. Other formats can run code when loaded: if "
            "you trust the model, load it in transformers and call save_pretrained on a folder"
        )
    return folder


def read_settings(folder: Path) -> dict[str, Any]:
    """A checkpoint's config.json, and whether its preprocessor normalises the waveform."""
    settings = read_json(folder / SETTINGS)
    if (folder / PREPROCESSOR).is_file():
        settings["do_normalize"] = read_json(folder / PREPROCESSOR).get("do_normalize", True)
    return settings


def weight_files(folder: Path) -> list[Path]:
    return sorted(path for pattern in WEIGHTS for path in folder.glob(pattern))


def converted_folder(config: EncoderConfig | ProofreaderConfig) -> Path:
    """Where the int8 graphs are, or will be once converted."""
    folder = Path(config.name).expanduser()
    if (folder / MANIFEST).is_file():
        return folder
    source: object = config.name, config.revision
    if folder.is_dir():  # weights in a folder can be saved again under the same name
        stamps = [(path.stat().st_size, path.stat().st_mtime_ns) for path in weight_files(folder)]
        source = str(folder.resolve()), stamps
    layers = config.layers if isinstance(config, EncoderConfig) else ()
    if isinstance(config, EncoderConfig) and config.decoder:
        source = source, "with a decoder"
    # The 1 stays through later formats, so that an offline machine still finds its graphs.
    digest = hashlib.sha256(repr((1, source, layers)).encode()).hexdigest()[:16]
    return cache_folder() / "encoders" / f"{folder.name}-{digest}"


def write_manifest(folder: Path, shape: Architecture, layers: Sequence[int]) -> None:
    manifest = {"format": FORMAT, "layers": layers, "architecture": asdict(shape)}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2), encoding="utf-8")


def read_manifest(folder: Path, layers: tuple[int, ...]) -> Architecture:
    manifest = read_json(folder / MANIFEST)
    try:
        check_format(folder / MANIFEST, manifest["format"], FORMAT)
        if manifest["layers"] != list(layers):
            raise ModelError(f"{folder} gives layers {manifest['layers']}, not {list(layers)}")
        return Architecture(**manifest["architecture"])
    except (KeyError, TypeError) as error:
        raise ModelError(f"{folder / MANIFEST} is damaged: {error}") from error


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise ModelError(f"can't read {path}: {error.strerror}") from error
    except (ValueError, TypeError) as error:
        raise ModelError(f"{path} is damaged: {error}") from error


def _fetch(
    name: str, revision: str, patterns: Sequence[str], whole: Callable[[Path], bool]
) -> Path:
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    from huggingface_hub import errors

    try:
        return hub_folder(name, revision, whole, patterns)
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise ModelError(f'"{name}" is neither a folder nor a repo open to you') from error
    except Exception as error:  # the hub passes on its HTTP client's own exceptions
        cause = str(error).partition("\n")[0]
        raise ModelError(
            f'can\'t download "{name}". Its first use needs a connection to the '
            f"Hugging Face hub; later ones work offline. ({cause})"
        ) from error
