"""Finding an encoder's files, in a folder, in the cache of converted encoders or on the hub."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

from asr.pretrained.config import EncoderConfig
from asr.runtime.cache import cache_folder
from asr.runtime.formats import check_format
from lexicons.errors import ModelError

FORMAT = 1
GRAPH = "encoder.onnx"
MANIFEST = "encoder.json"
WEIGHTS = ("model.safetensors", "model-*.safetensors")  # whole, or in shards
FAMILIES = ("whisper", "wav2vec2", "hubert")
NEEDS_EXTRA = "a pretrained encoder needs more packages: pip install '.[pretrained]' in the clone"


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
        return read_manifest(converted, config.layers)
    found = checkpoint_architecture(config.name, config.revision)
    if max(config.layers) > found.depth:
        raise ModelError(
            f"{config.name} has layers 0 to {found.depth}, and no layer {max(config.layers)}"
        )
    return found


def checkpoint_architecture(name: str, revision: str = "main") -> Architecture:
    path = _fetch(name, revision, "config.json")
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


def checkpoint_folder(config: EncoderConfig) -> Path:
    """The folder with the encoder's settings and weights, downloaded if need be."""
    folder = _fetch(config.name, config.revision)
    if not weight_files(folder):
        raise ModelError(
            f"{config.name} has no model.safetensors. Other formats can run code when loaded: if "
            "you trust the model, load it in transformers and call save_pretrained on a folder"
        )
    return folder


def weight_files(folder: Path) -> list[Path]:
    return sorted(path for pattern in WEIGHTS for path in folder.glob(pattern))


def converted_folder(config: EncoderConfig) -> Path:
    """Where the int8 graph is, or will be once converted."""
    folder = Path(config.name).expanduser()
    if (folder / MANIFEST).is_file():
        return folder
    source: object = config.name, config.revision
    if folder.is_dir():  # weights in a folder can be saved again under the same name
        stamps = [(path.stat().st_size, path.stat().st_mtime_ns) for path in weight_files(folder)]
        source = str(folder.resolve()), stamps
    digest = hashlib.sha256(repr((FORMAT, source, config.layers)).encode()).hexdigest()[:16]
    return cache_folder() / "encoders" / f"{folder.name}-{digest}"


def write_manifest(folder: Path, shape: Architecture, layers: tuple[int, ...]) -> None:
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
        raise ModelError(f"can't read the encoder's {path}: {error.strerror}") from error
    except (ValueError, TypeError) as error:
        raise ModelError(f"{path} is damaged: {error}") from error


def _fetch(name: str, revision: str, file: str = "") -> Path:
    """One small file, or by default the folder with all that is needed."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder / file
    try:
        from huggingface_hub import errors, hf_hub_download, snapshot_download
    except ImportError as error:
        raise ModelError(NEEDS_EXTRA) from error
    try:
        if file:
            return Path(hf_hub_download(name, file, revision=revision))
        patterns = ["config.json", "preprocessor_config.json", *WEIGHTS]
        return Path(snapshot_download(name, revision=revision, allow_patterns=patterns))
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise ModelError(f'encoder "{name}" is neither a folder nor a repo open to you') from error
    except Exception as error:  # the hub passes on its HTTP client's own exceptions
        cause = str(error).partition("\n")[0]
        raise ModelError(
            f'can\'t download the encoder "{name}". Its first use needs a connection to the '
            f"Hugging Face hub; later ones work offline. ({cause})"
        ) from error
