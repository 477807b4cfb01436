"""The stages of a recipe. Each imports what it needs when it runs, so one can run alone."""

import json
import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from asr.corpora import load_info, load_split
from asr.model.folder import bundled_models, update_info
from asr.recipe import language
from asr.recipe.config import Recipe
from asr.recipe.workspace import Workspace
from asr.training.sources import source_files
from lexicons.errors import ToneasrError
from lexicons.support.atomic import write_text
from lexicons.support.textfile import EncodingError, read_lines

logger = logging.getLogger(__name__)

SCORED_PARTS = ("acoustic.onnx", *language.PARTS, "tones.*")


@dataclass(frozen=True, slots=True)
class Stage:
    run: Callable[[Recipe, Workspace], None]
    inputs: Callable[[Recipe, Workspace], Iterable[object]]  # it is redone when these change
    done: Callable[[Workspace], bool]  # whether what it makes is there
    needs: tuple[str, ...] = ()  # earlier stages
    split: str = ""  # the part of the corpus that it can't do without
    # It is also redone when what these hold changes.
    files: Callable[[Recipe, Workspace], Iterable[Path]] | None = None


def _prepare(recipe: Recipe, work: Workspace) -> None:
    from asr.corpora.preparation import prepare

    info = prepare(recipe.corpus, recipe.language, work.corpus)
    logger.info("%s", info.summary())
    if info.dropped:
        logger.warning("%d clips were dropped: see %s", info.dropped, work.corpus / "dropped.txt")


def _prepare_inputs(recipe: Recipe, work: Workspace) -> Iterator[object]:
    sources = [replace(source, credit="") for source in recipe.corpus.sources]
    yield recipe.language, replace(recipe.corpus, sources=tuple(sources))
    for path in (*(source.path for source in sources), *recipe.corpus.lexicons):
        yield from work.file_states(path)


def _acoustic(recipe: Recipe, work: Workspace) -> None:
    from asr.training.pipeline import train_acoustic

    train_acoustic(work.corpus, work.root / "acoustic", work.model, recipe.acoustic)


def _acoustic_inputs(recipe: Recipe, work: Workspace) -> Iterator[object]:
    yield work.fingerprint(), *recipe.acoustic.stamped()
    if (encoder := recipe.acoustic.features.encoder) and encoder.decoder:
        yield "decoder"  # which changes `model.json`, but no weight
    if recipe.acoustic.encoder_change != (1, 1):
        yield recipe.acoustic.encoder_change  # which changes the export, but no checkpoint


def _acoustic_files(recipe: Recipe, work: Workspace) -> Iterator[Path]:
    yield from source_files(recipe.acoustic)
    yield from _audio(work, "train")


def _prepare_files(recipe: Recipe, work: Workspace) -> Iterator[Path]:
    for path in (*(source.path for source in recipe.corpus.sources), *recipe.corpus.lexicons):
        yield from work.inputs_at(path)


def _audio(work: Workspace, split: str) -> Iterator[Path]:
    return (utterance.audio for utterance in load_split(work.corpus, split))


def _tones(recipe: Recipe, work: Workspace) -> None:
    from asr.training.fitting.tones import fit_tones

    figures = fit_tones(work.model, load_split(work.corpus, "heldout"), recipe.tones)
    write_text(work.score / "tones.json", json.dumps(figures, indent=1) + "\n")


def _tune(recipe: Recipe, work: Workspace) -> None:
    from asr.training.fitting.weights import tune

    proofreader = asdict(recipe.proofreader) if recipe.proofreader else {}
    update_info(work.model, rescorer=recipe.rescorer, proofreader=proofreader)
    tune(work.model, load_split(work.corpus, "dev"))


def _tune_inputs(recipe: Recipe, work: Workspace) -> Iterator[object]:
    yield work.fingerprint(), work.model_digest(*SCORED_PARTS), recipe.shares, recipe.rescorer
    if recipe.proofreader:
        yield recipe.proofreader


def _breaks(recipe: Recipe, work: Workspace) -> None:
    from asr.decoding.phrasing import BREAKS_FILE
    from asr.training.fitting.breaks import fit_breaks

    fit_breaks(work.model, work.training_speech())
    base, own = language.adapted_from(recipe), work.model / BREAKS_FILE
    if base and base.part(BREAKS_FILE).exists() and not own.exists():  # too little punctuation
        write_text(own, base.part(BREAKS_FILE).read_text(encoding="utf-8"))


def _score(recipe: Recipe, work: Workspace) -> None:
    from asr.scoring.evaluation import evaluate

    logger.info("%s", evaluate(work.model, list(load_split(work.corpus, "test")), work.score))


def _card(recipe: Recipe, work: Workspace) -> None:
    from asr.recipe.card import write_card

    write_card(recipe, work)


def check_names(recipe: Recipe, stages: Collection[str]) -> None:
    """A mistyped path or name that a late stage needs should not wait for hours of training."""
    if "language" in stages and not recipe.shares:
        for path in language.text_files(recipe):
            try:
                next(read_lines(path), "")
            except EncodingError:
                raise EncodingError(f"{path}: not UTF-8 text: save it as UTF-8") from None
        if recipe.text.base and not recipe.text.base.exists():
            raise ToneasrError(f"{recipe.text.base}: no such file or folder")
    if "language" in stages and recipe.shares and recipe.shares not in bundled_models():
        raise ToneasrError(f'shares: "{recipe.shares}" is not a bundled model')
    if "acoustic" in stages:
        list(source_files(recipe.acoustic))
    if "tune" in stages:
        from asr.rescoring import RESCORERS

        RESCORERS[recipe.rescorer]


def check_splits(work: Workspace, stages: Iterable[str]) -> None:
    sizes = load_info(work.corpus).splits
    for name in stages:
        if (split := STAGES[name].split) and not sizes[split].utterances:
            raise ToneasrError(f"{work.corpus}: {split} is empty, and the {name} stage needs it")


STAGES = {
    "prepare": Stage(
        _prepare,
        _prepare_inputs,
        lambda work: (work.corpus / "corpus.json").exists(),
        files=_prepare_files,
    ),
    "acoustic": Stage(
        _acoustic,
        _acoustic_inputs,
        lambda work: (work.model / "acoustic.onnx").exists() and work.has_key("units"),
        ("prepare",),
        "train",
        _acoustic_files,
    ),
    "language": Stage(
        language.build,
        language.inputs,
        language.is_built,
        ("prepare",),
        files=language.files,
    ),
    "tones": Stage(
        _tones,
        lambda recipe, work: (work.fingerprint(), work.model_digest("acoustic.onnx"), recipe.tones),
        lambda work: (work.model / "tones.json").exists(),
        ("prepare", "acoustic"),
        "heldout",
        lambda recipe, work: _audio(work, "heldout"),
    ),
    "tune": Stage(
        _tune,
        _tune_inputs,
        lambda work: work.has_key("weights"),
        ("prepare", "acoustic", "language"),
        "dev",
        lambda recipe, work: _audio(work, "dev"),
    ),
    "breaks": Stage(_breaks, _tune_inputs, lambda work: True, ("prepare", "acoustic", "language")),
    "score": Stage(
        _score,
        lambda recipe, work: (work.fingerprint(), work.model_digest(*SCORED_PARTS, "*.json")),
        lambda work: (work.score / "scores.json").exists(),
        ("prepare", "acoustic", "language"),
        "test",
        lambda recipe, work: _audio(work, "test"),
    ),
    "card": Stage(_card, lambda recipe, work: (), lambda work: False, ("acoustic", "score")),
}
