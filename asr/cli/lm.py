"""`toneasr lm`: building, adapting and converting n-gram language models."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from asr.cli.options import EncodingOption, LanguageOption, ModelOption
from asr.cli.targets import protect_inputs
from asr.lm.config import LmConfig
from asr.model.folder import DEFAULT_MODEL, ModelFolder
from lexicons.errors import ToneasrError

if TYPE_CHECKING:
    from asr.lm import NgramModel

log = logging.getLogger(__name__)
app = Typer(help="Build, adapt or convert a language model, for `toneasr decode --lm`.")

_DEFAULTS = LmConfig()
TextsArgument = Annotated[
    list[Path], Argument(metavar="TEXT...", help="Running text: plain, .gz, .xz or .bz2.")
]
OutputOption = Annotated[
    Path, Option("--output", "-o", help="A new folder, or a file named *.arpa or *.arpa.gz.")
]
LmOption = Annotated[
    Path | None, Option("--lm", help="An ARPA file or a folder, in place of the model's own.")
]
OrderOption = Annotated[int, Option(help="The most words in an n-gram.")]


@app.command()
def build(
    texts: TextsArgument,
    output: OutputOption,
    lang: LanguageOption = "zh",
    order: OrderOption = _DEFAULTS.order,
    words: Annotated[
        int, Option(help="How many long words get n-grams. Rarer ones are split.")
    ] = _DEFAULTS.words,
    megabytes: Annotated[float, Option(help="Prune to this size.")] = _DEFAULTS.megabytes,
    tune_on: Annotated[
        Path | None,
        Option(help="Sentences like those to be spoken. Each TEXT is weighted to predict them."),
    ] = None,
    encoding: EncodingOption = None,
) -> None:
    """Make a model from your text alone. With under a million words, `adapt` is better."""
    from asr.lm.building import estimate_model
    from asr.lm.texts import Source, read_texts, sentences
    from asr.lm.vocabulary import choose_vocabulary
    from lexicons.language import get_language
    from lexicons.support.textfile import read_lines

    config = LmConfig(order=order, words=words, rare_words=0, megabytes=megabytes)
    language, write = get_language(lang), _writer(output, [*texts, tune_on])
    dev = list(sentences(read_lines(tune_on, encoding), language)) if tune_on else []
    if tune_on and not dev:
        raise ToneasrError(f'{tune_on}: no text that can be read as "{lang}"')
    sources = [Source([path]) for path in texts] if tune_on else [Source(texts)]
    vocabulary = choose_vocabulary(read_texts(sources, [], language, encoding), language, config)
    write(estimate_model(vocabulary, config, [None] * len(sources), dev))


@app.command()
def adapt(
    texts: TextsArgument,
    output: OutputOption,
    model: ModelOption = DEFAULT_MODEL,
    lm: LmOption = None,
    weight: Annotated[
        float, Option(help="How far your text counts beside the model's, from 0.01 to 0.99.")
    ] = _DEFAULTS.transcript_weight,
    order: OrderOption = _DEFAULTS.order,
    encoding: EncodingOption = None,
) -> None:
    """Teach a model's language model the words and phrases of your text."""
    from asr.lm.building import adapt_model

    config = LmConfig(order=order, transcript_weight=weight)
    folder = ModelFolder.open(model)
    base = lm or folder.part("lm")
    write = _writer(output, [*texts, base])
    write(adapt_model(_load(base, None), texts, folder.language, config, encoding))


@app.command()
def export(
    output: OutputOption,
    model: ModelOption = DEFAULT_MODEL,
    lm: LmOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Write a language model as an ARPA file, or an ARPA file as a folder that loads at once."""
    given = lm or ModelFolder.open(model).part("lm")
    write = _writer(output, [given])
    write(_load(given, encoding))


def _load(path: Path, encoding: str | None) -> "NgramModel":
    from asr.lm import NgramModel

    return NgramModel.load(path, encoding)


def _writer(output: Path, inputs: list[Path | None]) -> Callable[["NgramModel"], None]:
    """A target that can't be used is refused now, before the work."""
    from asr.lm.storage import check_target

    protect_inputs([output], inputs)
    is_arpa = ".arpa" in map(str.lower, output.suffixes[-2:])
    if output.is_dir() or not is_arpa:
        check_target(output)

    def write(model: "NgramModel") -> None:
        (model.to_arpa if is_arpa and not output.is_dir() else model.save)(output)
        sizes = len(model.words), model.arrays.arc_count
        log.info("wrote %s: %s words, %s n-grams", output, *map("{:,}".format, sizes))

    return write
