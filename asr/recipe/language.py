"""The language stage: a lexicon and language model that are shared, adapted or new."""

import shutil
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from asr.corpora import load_split
from asr.model.folder import ModelFolder, update_info
from asr.recipe.config import Recipe, TextSource
from asr.recipe.workspace import Workspace
from lexicons.errors import ToneasrError
from lexicons.language import get_language
from lexicons.support.atomic import replacing

PARTS = ("lexicon", "lm")


def build(recipe: Recipe, work: Workspace) -> None:
    if recipe.shares:
        _share(recipe, work)
        return
    from asr.lm.building import adapt_model, build_language
    from asr.lm.lexicon import Lexicon
    from asr.lm.model import NgramModel
    from asr.lm.texts import Source
    from asr.lm.vocabulary import entries_of

    own, language = work.root / "transcripts.txt", get_language(recipe.language)
    with replacing(own) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(f"{text}\n" for text in transcripts(recipe, work))
    base = adapted_from(recipe)
    general = base.part("lm") if base else recipe.text.base
    if general is None:
        sources = [Source(_files_of(source), source.weight) for source in recipe.text.sources]
        dev = (utterance.text for utterance in load_split(work.corpus, "dev"))
        build_language(sources, language, work.model, recipe.lm, [own], dev)
        return
    adapted = adapt_model(NgramModel.load(general), [own, *text_files(recipe)], language, recipe.lm)
    adapted.save(work.model / "lm")
    if base:
        with replacing(work.model / "lexicon") as draft:
            draft.mkdir()
            for path in base.part("lexicon").iterdir():
                shutil.copyfile(path, draft / path.name)
    else:
        Lexicon.compile(entries_of(adapted.words, language), language).save(work.model / "lexicon")


def adapted_from(recipe: Recipe) -> ModelFolder | None:
    """The model being fine-tuned, if its language model is kept: a few sentences can't rival it."""
    if recipe.shares or not (recipe.acoustic.init and recipe.text.adapt):
        return None
    base = ModelFolder.open(recipe.acoustic.init)
    has_parts = all(base.part(part).is_dir() for part in PARTS)
    return base if has_parts and base.info.language == recipe.language else None


def transcripts(recipe: Recipe, work: Workspace) -> Iterator[str]:
    """Each training sentence once, unless dev or test has it too, as prompted corpora often do."""
    tokens = get_language(recipe.language).tokens
    evaluation = chain(load_split(work.corpus, "dev"), load_split(work.corpus, "test"))
    seen = {hash(tuple(tokens(utterance.text))) for utterance in evaluation}
    for utterance in work.training_speech():
        key = hash(tuple(tokens(utterance.text)))
        if utterance.source not in recipe.text.skip_transcripts and key not in seen:
            seen.add(key)
            yield utterance.text


def text_files(recipe: Recipe) -> list[Path]:
    return [path for source in recipe.text.sources for path in _files_of(source)]


def inputs(recipe: Recipe, work: Workspace) -> Iterator[object]:
    if recipe.shares:
        yield recipe.shares
        return
    yield work.fingerprint(), recipe.lm, recipe.text.skip_transcripts
    for path in text_files(recipe):
        yield from work.file_states(path)
    yield from (source.weight for source in recipe.text.sources if source.weight)
    if adapted_from(recipe):
        yield recipe.acoustic.init
    elif recipe.text.base:
        yield recipe.text.base


def files(recipe: Recipe, work: Workspace) -> Iterator[Path]:
    if not recipe.shares:
        yield from text_files(recipe)
    if base := adapted_from(recipe):
        yield from (path for part in PARTS for path in sorted(base.part(part).iterdir()))
    elif (general := recipe.text.base) and not recipe.shares:
        yield from sorted(general.iterdir()) if general.is_dir() else [general]


def is_built(work: Workspace) -> bool:
    return all((work.model / part).is_dir() for part in PARTS) or work.has_key("shares")


def _share(recipe: Recipe, work: Workspace) -> None:
    if ModelFolder.open(recipe.shares).info.language != recipe.language:
        raise ToneasrError(f'shares: {recipe.shares} is not a model of "{recipe.language}"')
    for part in PARTS:  # a model's own parts would win over the shared ones
        shutil.rmtree(work.model / part, ignore_errors=True)
    update_info(work.model, shares=recipe.shares)


def _files_of(source: TextSource) -> list[Path]:
    path = source.path
    if not path.exists():
        raise ToneasrError(f"{path}: no such file or folder")
    if not (found := sorted(path.glob("*.txt*")) if path.is_dir() else [path]):
        raise ToneasrError(f"{path}: holds no .txt files, plain or compressed")
    return found
