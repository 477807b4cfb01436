"""Finding a model folder, and reading and writing its `model.json`."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from asr.runtime.formats import check_format, loading
from asr.units import UNITS, Units
from lexicons.errors import ModelError
from lexicons.language import Language, get_language
from lexicons.support.atomic import write_text

FORMAT = 1
INFO = "model.json"
DEFAULT_MODEL = "zh-small"
BUNDLED = Path(__file__).parents[1] / "models"

_HUB_ID = re.compile(r"(\w[\w.-]*)/\w[\w.-]*(@[\w./-]+)?", re.ASCII)
_KEYS = {"language": str, "features": dict, "units": dict}
_OPTIONAL_KEYS = {"weights": dict, "weights_no_rescore": dict, "shares": str, "rescorer": str}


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
    from huggingface_hub import hf_hub_download, snapshot_download

    repo, _, revision = name.partition("@")
    try:
        hf_hub_download(repo, INFO, revision=revision or None)  # before any large file
        return Path(snapshot_download(repo, revision=revision or None))
    except Exception as error:  # the hub client raises its HTTP library's errors as well as its own
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise ModelError(
            f"{name}: no such folder, and Hugging Face gave no toneasr model of that name: {cause}"
        ) from error


def read_info(folder: Path) -> dict[str, Any]:
    """`model.json`, checked for its format version."""
    path = folder / INFO
    with loading(path):
        info = json.loads(path.read_text(encoding="utf-8-sig"))
        check_format(path, info["format"], FORMAT)
        return dict(info)


def update_info(folder: Path, **keys: Any) -> None:
    """Set keys of `model.json`, creating it if need be."""
    info = read_info(folder) if (folder / INFO).exists() else {"format": FORMAT}
    write_text(folder / INFO, json.dumps(info | keys, ensure_ascii=False, indent=1) + "\n")


@dataclass(frozen=True, slots=True)
class ModelFolder:
    """A model's files and settings. Nothing large is loaded."""

    path: Path
    info: Mapping[str, Any]

    @classmethod
    def open(cls, name: str | os.PathLike[str] = DEFAULT_MODEL) -> "ModelFolder":
        path = find_model(name)
        info = read_info(path)
        with loading(path / INFO):
            present = {key: kind for key, kind in _OPTIONAL_KEYS.items() if key in info}
            for key, kind in (_KEYS | present).items():
                if not isinstance(info[key], kind):
                    raise ValueError(f'"{key}" is not a {kind.__name__}')
        return cls(path, info)

    def part(self, name: str) -> Path:
        """Where `lexicon`, `lm` or another part is: here, or in the bundled model it shares."""
        shared = self.info.get("shares")
        if shared is None or (self.path / name).exists():
            return self.path / name
        if shared not in bundled_models():
            raise ModelError(f'{self.path}: it needs the bundled model "{shared}", which is absent')
        return BUNDLED / shared / name

    @property
    def language(self) -> Language:
        return get_language(self.info["language"])

    def units(self) -> Units:
        with loading(self.path / INFO):
            return UNITS[self.info["units"]["kind"]](tuple(self.info["units"]["symbols"]))
