"""The stages of a recipe. Each imports what it needs when it runs, so one can run alone."""

import json
import logging
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from asr.corpora import Utterance, load_info, load_split
from asr.model.folder import ModelFolder, bundled_models, read_info, update_info
from asr.recipe.config import Recipe
from asr.recipe.workspace import Workspace
from lexicons.errors import ToneasrError
from lexicons.language import get_language
from lexicons.support.atomic import replacing, write_text
from lexicons.support.textfile import EncodingError, read_lines

logger = logging.getLogger(__name__)

LANGUAGE_PARTS = ("lexicon", "lm")
SCORED_PARTS = ("acoustic.onnx", *LANGUAGE_PARTS, "tones.*")


@dataclass(frozen=True, slots=True)
class Stage:
    run: Callable[[Recipe, Workspace], None]
    inputs: Callable[[Recipe, Workspace], Iterable[object]]  # it is redone when these change
    done: Callable[[Workspace], bool]  # whether what it makes is there
    needs: tuple[str, ...] = ()  # earlier stages
    split: str = ""  # the part of the corpus that it can't do without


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
    try:
        from asr.training.pipeline import train_acoustic
    except ModuleNotFoundError as error:
        raise ToneasrError(f'training needs {error.name}: pip install ".[train]"') from None

    train_acoustic(work.corpus, work.root / "acoustic", work.model, recipe.acoustic)


def _acoustic_inputs(recipe: Recipe, work: Workspace) -> Iterator[object]:
    yield _corpus(work), replace(recipe.acoustic, device="auto", precision="auto", workers=-1)


def _language(recipe: Recipe, work: Workspace) -> None:
    if recipe.shares:
        if ModelFolder.open(recipe.shares).info.language != recipe.language:
            raise ToneasrError(f'shares: {recipe.shares} is not a model of "{recipe.language}"')
        for part in LANGUAGE_PARTS:  # a model's own parts would win over the shared ones
            shutil.rmtree(work.model / part, ignore_errors=True)
        update_info(work.model, shares=recipe.shares)
        return
    from asr.lm.building import build_language

    transcripts = work.root / "transcripts.txt"
    with replacing(transcripts) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(f"{text}\n" for text in _transcripts(recipe, work))
    texts, language = list(_text_files(recipe)), get_language(recipe.language)
    build_language(texts, language, work.model, recipe.lm, transcripts=[transcripts])


def _transcripts(recipe: Recipe, work: Workspace) -> Iterator[str]:
    """Each training sentence once, unless dev or test has it too, as prompted corpora often do."""
    tokens = get_language(recipe.language).tokens
    evaluation = chain(load_split(work.corpus, "dev"), load_split(work.corpus, "test"))
    seen = {hash(tuple(tokens(utterance.text))) for utterance in evaluation}
    for utterance in _training_speech(work):
        key = hash(tuple(tokens(utterance.text)))
        if utterance.source not in recipe.text.skip_transcripts and key not in seen:
            seen.add(key)
            yield utterance.text


def _text_files(recipe: Recipe) -> Iterator[Path]:
    for path in (source.path for source in recipe.text.sources):
        if not (files := sorted(path.glob("*.txt*")) if path.is_dir() else [path]):
            raise ToneasrError(f"{path}: holds no .txt files, plain or compressed")
        if not path.exists():
            raise ToneasrError(f"{path}: no such file or folder")
        yield from files


def _language_inputs(recipe: Recipe, work: Workspace) -> Iterator[object]:
    if recipe.shares:
        yield recipe.shares
        return
    yield _corpus(work), recipe.lm, recipe.text.skip_transcripts
    for path in _text_files(recipe):
        yield from work.file_states(path)


def _has_language(work: Workspace) -> bool:
    own = all((work.model / part).is_dir() for part in LANGUAGE_PARTS)
    return own or _has_key(work, "shares")


def _tones(recipe: Recipe, work: Workspace) -> None:
    from asr.training.fitting.tones import fit_tones

    figures = fit_tones(work.model, load_split(work.corpus, "heldout"), recipe.tones)
    write_text(work.score / "tones.json", json.dumps(figures, indent=1) + "\n")


def _tune(recipe: Recipe, work: Workspace) -> None:
    from asr.training.fitting.weights import tune

    update_info(work.model, rescorer=recipe.rescorer)
    tune(work.model, load_split(work.corpus, "dev"))


def _tune_inputs(recipe: Recipe, work: Workspace) -> Iterator[object]:
    yield _corpus(work), work.model_digest(*SCORED_PARTS), recipe.shares, recipe.rescorer


def _breaks(recipe: Recipe, work: Workspace) -> None:
    from asr.training.fitting.breaks import fit_breaks

    fit_breaks(work.model, _training_speech(work))


def _training_speech(work: Workspace) -> Iterator[Utterance]:
    return chain(load_split(work.corpus, "heldout"), load_split(work.corpus, "train"))


def _score(recipe: Recipe, work: Workspace) -> None:
    from asr.scoring.evaluation import evaluate

    logger.info("%s", evaluate(work.model, list(load_split(work.corpus, "test")), work.score))


def _card(recipe: Recipe, work: Workspace) -> None:
    from asr.recipe.card import write_card

    write_card(recipe, work)


def check_names(recipe: Recipe, stages: Collection[str]) -> None:
    """A mistyped path or name that a late stage needs should not wait for hours of training."""
    if "language" in stages and not recipe.shares:
        for path in _text_files(recipe):
            try:
                next(read_lines(path), "")
            except EncodingError:
                raise EncodingError(f"{path}: not UTF-8 text: save it as UTF-8") from None
    if "language" in stages and recipe.shares and recipe.shares not in bundled_models():
        raise ToneasrError(f'shares: "{recipe.shares}" is not a bundled model')
    if "tune" in stages:
        from asr.rescoring import RESCORERS

        RESCORERS[recipe.rescorer]


def check_splits(work: Workspace, stages: Iterable[str]) -> None:
    sizes = load_info(work.corpus).splits
    for name in stages:
        if (split := STAGES[name].split) and not sizes[split].utterances:
            raise ToneasrError(f"{work.corpus}: {split} is empty, and the {name} stage needs it")


def _corpus(work: Workspace) -> str:
    return load_info(work.corpus).fingerprint


def _has_key(work: Workspace, key: str) -> bool:
    return (work.model / "model.json").exists() and key in read_info(work.model)


STAGES = {
    "prepare": Stage(
        _prepare, _prepare_inputs, lambda work: (work.corpus / "corpus.json").exists()
    ),
    "acoustic": Stage(
        _acoustic,
        _acoustic_inputs,
        lambda work: (work.model / "acoustic.onnx").exists() and _has_key(work, "units"),
        ("prepare",),
        "train",
    ),
    "language": Stage(_language, _language_inputs, _has_language, ("prepare",)),
    "tones": Stage(
        _tones,
        lambda recipe, work: (_corpus(work), work.model_digest("acoustic.onnx"), recipe.tones),
        lambda work: (work.model / "tones.json").exists(),
        ("prepare", "acoustic"),
        "heldout",
    ),
    "tune": Stage(
        _tune,
        _tune_inputs,
        lambda work: _has_key(work, "weights"),
        ("prepare", "acoustic", "language"),
        "dev",
    ),
    "breaks": Stage(_breaks, _tune_inputs, lambda work: True, ("prepare", "acoustic", "language")),
    "score": Stage(
        _score,
        lambda recipe, work: (_corpus(work), work.model_digest(*SCORED_PARTS, "*.json")),
        lambda work: (work.score / "scores.json").exists(),
        ("prepare", "acoustic", "language"),
        "test",
    ),
    "card": Stage(_card, lambda recipe, work: (), lambda work: False, ("acoustic", "score")),
}
