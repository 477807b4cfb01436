"""Running a recipe's stages in order, and skipping those that are up to date."""

import logging
import os
import time
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path

from asr.corpora import load_info
from asr.recipe.config import Recipe
from asr.recipe.stages import STAGES, check_names, check_splits
from asr.recipe.workspace import Workspace
from asr.training.data.stamps import revision, stamp_of
from lexicons.errors import ToneasrError

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.5
TRAIN_EXTRA = ("torch", "onnx", "onnxscript", "scipy", "threadpoolctl")


def run_recipe(
    recipe: Recipe,
    folder: Path,
    stages: Collection[str] = (),
    *,
    prepared: Path | None = None,
    force: bool = False,
) -> list[str]:
    """Run `stages`, or all, into `folder`, and return the names of those that had work to do.

    Under torchrun every process calls this, and all but the first take part only in `acoustic`.
    """
    if unknown := sorted(set(stages) - STAGES.keys()):
        raise ToneasrError(f'unknown stage "{unknown[0]}": choose from {", ".join(STAGES)}')
    work = Workspace(folder, prepared)
    chosen = [name for name in STAGES if name in (stages or STAGES)]
    if prepared is not None:
        load_info(prepared)
        chosen = [name for name in chosen if name != "prepare"]
    # By itself and with full caches, that stage runs on a machine that has little besides torch.
    for module in TRAIN_EXTRA if "acoustic" in chosen and len(chosen) > 1 else ():
        if not find_spec(module):
            raise _lacking(module)
    check_names(recipe, chosen)
    if force and "prepare" in chosen and int(os.environ.get("WORLD_SIZE", 1)) > 1:
        raise ToneasrError("under torchrun, --force can't redo prepare: run that stage by itself")
    if int(os.environ.get("RANK", 0)):
        return _assist(recipe, work, chosen, force)
    ran = []
    for name in chosen:
        if name != "prepare":
            _check_ready(recipe, work, name, chosen)
        stamp = _stamp(recipe, work, name)
        if not force and _is_current(work, name, stamp):
            logger.info("%s: up to date", name)
            continue
        logger.info("%s: starting", name)
        began = time.monotonic()
        work.record(name, "")  # half-replaced outputs must not pass for the old ones
        _run(recipe, work, name)
        work.record(name, stamp)
        logger.info("%s: done in %.0f s", name, time.monotonic() - began)
        ran.append(name)
    return ran


def _run(recipe: Recipe, work: Workspace, name: str) -> None:
    try:
        STAGES[name].run(recipe, work)
    except ModuleNotFoundError as error:
        raise _lacking(error.name) from None


def _lacking(module: str | None) -> ToneasrError:
    return ToneasrError(f'training needs {module}: pip install ".[train]" in the clone')


def _assist(recipe: Recipe, work: Workspace, chosen: list[str], force: bool) -> list[str]:
    """If the first process fails while this one waits for the corpus, torchrun ends this one."""
    if "acoustic" not in chosen:
        return []
    if "prepare" in chosen:
        stamp = _stamp(recipe, work, "prepare")
        while not _is_current(work, "prepare", stamp):
            time.sleep(POLL_SECONDS)
    if not force and _is_current(work, "acoustic", _stamp(recipe, work, "acoustic")):
        return []
    _run(recipe, work, "acoustic")
    return ["acoustic"]


def _stamp(recipe: Recipe, work: Workspace, name: str) -> str:
    stage = STAGES[name]
    contents = revision(work.root, name, stage.files(recipe, work)) if stage.files else []
    return stamp_of([*stage.inputs(recipe, work), *contents])


def _is_current(work: Workspace, name: str, stamp: str) -> bool:
    return work.stamp(name) == stamp and STAGES[name].done(work)


def _check_ready(recipe: Recipe, work: Workspace, name: str, chosen: list[str]) -> None:
    for need in STAGES[name].needs:
        if not STAGES[need].done(work):
            raise ToneasrError(f"{work.root}: the {name} stage needs the {need} stage to run first")
    if (language := load_info(work.corpus).language) != recipe.language:
        raise ToneasrError(f'{work.corpus}: prepared for "{language}", not "{recipe.language}"')
    check_splits(work, chosen)
    for fitted in ("tones", "tune", "breaks", "score"):  # each depends on the model as it was then
        if fitted == name or name in ("acoustic", "language"):
            break
        if fitted not in chosen and work.stamp(fitted) not in ("", _stamp(recipe, work, fitted)):
            logger.warning("%s: the %s stage is out of date, and was not chosen", name, fitted)
