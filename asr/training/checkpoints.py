"""Checkpoints: the latest whole state, and the last few sets of weights for averaging."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from lexicons.errors import ToneasrError
from lexicons.support.atomic import replacing

FORMAT = 1


class Checkpoints:
    """`stamp` names the settings and data. Runs with other stamps keep folders of their own."""

    def __init__(self, work: Path, stamp: str) -> None:
        self.folder = work / "checkpoints" / stamp[:12]
        self._latest = self.folder / "latest.pt"

    def latest(self) -> dict[str, Any] | None:
        return _load(self._latest) if self._latest.exists() else None

    def save(self, state: dict[str, Any], for_averaging: bool) -> None:
        """`state` has at least "step" and "weights"."""
        if for_averaging:  # first, so that no resumed run lacks it
            _save(self.folder / f"weights-{state['step']}.pt", {"weights": state["weights"]})
        _save(self._latest, state)
        for draft in self.folder.glob(".*.pt"):  # left by a run that was killed as it saved
            draft.unlink()

    def average(self, steps: list[int]) -> dict[str, Tensor]:
        mean: dict[str, Tensor] = {}
        for step in steps:
            for name, values in _load(self.folder / f"weights-{step}.pt")["weights"].items():
                mean[name] = mean.get(name, 0) + values / len(steps)
        return mean


def _save(path: Path, state: dict[str, Any]) -> None:
    with replacing(path) as draft:
        torch.save({"format": FORMAT, **state}, draft)


def _load(path: Path) -> dict[str, Any]:
    try:
        state: dict[str, Any] = torch.load(path, "cpu", weights_only=True)  # runs no code
        version = state["format"]
    except Exception as error:  # torch raises whatever its unpickler and zip reader do
        raise ToneasrError(
            f"{path}: missing or damaged: delete its folder to start over"
        ) from error
    if version > FORMAT:
        raise ToneasrError(f"{path}: format {version} is newer than {FORMAT}: upgrade toneasr")
    return state
