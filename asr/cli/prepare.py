"""`toneasr prepare`: check corpora, split them and store their readings for training."""

import logging
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from asr.cli.options import EncodingOption, LanguageOption, LexiconOption
from asr.corpora.config import CorpusConfig, Source

logger = logging.getLogger(__name__)


def prepare(
    output_dir: Annotated[Path, Option("--output-dir", "-o", help="The prepared corpus's folder.")],
    sources: Annotated[
        list[Path] | None,
        Argument(
            metavar="CORPUS...",
            help="A TSV or CSV, a folder of audio with .lab or .txt files, a Kaldi data "
            "directory, lhotse manifests, or a published corpus such as Common Voice.",
        ),
    ] = None,
    lang: LanguageOption = "zh",
    train: Annotated[list[Path] | None, Option(help="A corpus for training only.")] = None,
    dev: Annotated[list[Path] | None, Option(help="A corpus for tuning only.")] = None,
    test: Annotated[list[Path] | None, Option(help="A corpus for scoring only.")] = None,
    corpus_format: Annotated[
        str, Option(help="The reader's name, such as kaldi, where the layout doesn't tell.")
    ] = "",
    max_seconds: Annotated[
        float, Option(help="Drop longer training clips.")
    ] = CorpusConfig().max_seconds,
    lexicon: LexiconOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Check corpora, list what is dropped and why, and split them by speaker."""
    from asr.corpora.preparation import CAUSES_SHOWN
    from asr.corpora.preparation import prepare as prepare_corpus
    from lexicons.support.textfile import read_lines

    given = tuple(
        Source(path, corpus_format, split=split)  # type: ignore[arg-type]
        for split, paths in {"": sources, "train": train, "dev": dev, "test": test}.items()
        for path in paths or ()
    )
    if not given:
        raise BadParameter("name at least one corpus")
    config = CorpusConfig(given, tuple(lexicon or ()), encoding or "", max_seconds=max_seconds)
    info = prepare_corpus(config, lang, output_dir)
    listing = output_dir / "dropped.txt"
    for cause in islice(read_lines(listing), CAUSES_SHOWN):
        logger.warning("dropped %s", cause)
    print(info.summary())
    if info.dropped:
        print(f"{info.dropped:,} dropped, each with its cause in {listing}")
