"""Finding a model folder, and reading and writing its `model.json`."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from asr.features import FeatureConfig
from asr.lattice import Weights
from asr.model import DEFAULT_MODEL
from asr.pretrained.config import ProofreaderConfig
from asr.runtime.formats import check_format, loading
from asr.runtime.hub import hub_folder
from asr.units import UNITS, Units
from lexicons.errors import ModelError
from lexicons.language import Language, get_language
from lexicons.support.atomic import write_text

T = TypeVar("T")

FORMAT = 2  # which added settings that the readers of format 1 refuse
INFO = "model.json"
BUNDLED = Path(__file__).parents[1] / "models"

_HUB_ID = re.compile(r"(\w[\w.-]*)/\w[\w.-]*(@[\w./-]+)?", re.ASCII)


def bundled_models() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{INFO}"))


def find_model(name: str | os.PathLike[str]) -> Path:
    """The folder for a path, a bundled name, or a Hugging Face `owner/repo[@revision]`."""
    folder = Path(name).expanduser()
    if folder.name == INFO:
        folder = folder.parent
    if (folder / INFO).is_file():
        return folder
    if isinstance(name, str) and name in bundled_models():
        return BUNDLED / name
    if folder.exists():
        raise ModelError(f"{name}: not a model folder, since it has no {INFO}")
    # A mistyped path such as exp/modle also looks like a repo id; its parent tells them apart.
    if isinstance(name, str) and (hub := _HUB_ID.fullmatch(name)) and not Path(hub[1]).is_dir():
        return _download(name)
    raise ModelError(
        f"{name}: no such model. Give a folder, a Hugging Face repo id, "
        f"or a bundled name ({', '.join(bundled_models())})"
    )


def _download(name: str) -> Path:
    repo, _, revision = name.partition("@")
    try:
        # The settings come first, so that a repo of something else costs no large download.
        if not _has_info(hub_folder(repo, revision or None, _has_info, [INFO])):
            raise FileNotFoundError(f"it has no {INFO}")
        return hub_folder(repo, revision or None, _is_whole)
    except Exception as error:  # the hub client raises its HTTP library's errors as well as its own
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise ModelError(
            f"{name}: no such folder, and Hugging Face gave no toneasr model of that name: {cause}"
        ) from error


def _has_info(folder: Path) -> bool:
    return (folder / INFO).is_file()


def _is_whole(folder: Path) -> bool:
    """Whether a download left all the parts that its `model.json` calls for."""
    if not _has_info(folder):
        return False
    info = ModelInfo.read(folder)
    parts = ["acoustic.onnx"]
    if not info.shares:
        parts += ["lexicon/tables.npz", "lm/arcs.npy", "lm/states.npy", "lm/words.txt"]
    if info.features.encoder and Path(info.features.encoder.name).is_relative_to(folder):
        parts.append("encoder/encoder.onnx")
    return all((folder / part).is_file() for part in parts)


def read_info(folder: Path) -> dict[str, Any]:
    """`model.json`, checked for its format version."""
    path = folder / INFO
    with loading(path):
        info = json.loads(path.read_text(encoding="utf-8-sig"))
        check_format(path, info["format"], FORMAT)
        return dict(info)


def update_info(folder: Path, **keys: Any) -> None:
    """Set keys of `model.json`, creating it if need be."""
    info = (read_info(folder) if (folder / INFO).exists() else {}) | {"format": FORMAT}
    write_text(folder / INFO, json.dumps(info | keys, ensure_ascii=False, indent=1) + "\n")


@dataclass(frozen=True, slots=True)
class ModelInfo:
    """What `model.json` says."""

    language: str
    features: FeatureConfig
    unit_kind: str
    symbols: tuple[str, ...]
    network: Mapping[str, Any]  # the design, which only training reads
    shares: str  # the bundled model that has the parts that this one lacks, if any
    rescorer: str
    weights: Weights
    weights_no_rescore: Weights
    weights_joint: Weights | None  # if joint decoding has been tuned
    proofreader: ProofreaderConfig | None  # a model of text that joint decoding also asks
    larger: str  # a model that makes fewer errors, which warnings suggest

    @classmethod
    def read(cls, folder: Path) -> "ModelInfo":
        stored = read_info(folder)

        def get(key: str, kind: type[T], required: bool = False) -> T:
            value = stored[key] if required else stored.get(key, kind())
            if not isinstance(value, kind):
                raise ValueError(f'"{key}" is not a {kind.__name__}')
            return value

        with loading(folder / INFO):
            units = get("units", dict, required=True)
            joint, proofreader = get("weights_joint", dict), get("proofreader", dict)
            return cls(
                language=get("language", str, required=True),
                features=FeatureConfig.from_json(get("features", dict, required=True), folder),
                unit_kind=units["kind"],
                symbols=tuple(units["symbols"]),
                network=get("network", dict),
                shares=get("shares", str),
                rescorer=get("rescorer", str) or "maxent",
                weights=Weights.from_json(get("weights", dict)),
                weights_no_rescore=Weights.from_json(get("weights_no_rescore", dict)),
                weights_joint=Weights.from_json(joint) if joint else None,
                proofreader=ProofreaderConfig(**proofreader) if proofreader else None,
                larger=get("larger", str),
            )


@dataclass(frozen=True, slots=True)
class ModelFolder:
    """A model's files and settings. Nothing large is loaded."""

    path: Path
    info: ModelInfo

    @classmethod
    def open(cls, name: str | os.PathLike[str] = DEFAULT_MODEL) -> "ModelFolder":
        path = find_model(name)
        return cls(path, ModelInfo.read(path))

    def part(self, name: str) -> Path:
        """Where `lexicon`, `lm` or another part is: here, or in the bundled model it shares."""
        shared = self.info.shares
        if not shared or (self.path / name).exists():
            return self.path / name
        if shared not in bundled_models():
            raise ModelError(f'{self.path}: it needs the bundled model "{shared}", which is absent')
        return BUNDLED / shared / name

    @property
    def language(self) -> Language:
        return get_language(self.info.language)

    def units(self) -> Units:
        with loading(self.path / INFO):
            return UNITS[self.info.unit_kind](self.info.symbols)
