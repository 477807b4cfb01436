"""`toneasr probe`: how much each layer of a pretrained encoder knows about tone."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

from asr.cli.options import EncodingOption, ThreadsOption
from asr.cli.targets import protect_inputs
from asr.model import DEFAULT_MODEL
from asr.pretrained.config import EncoderConfig
from asr.pretrained.source import NEEDS_EXTRA, checkpoint_architecture
from lexicons.errors import ModelError

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
MOST_MINUTES = 600


def probe(
    encoder: Annotated[
        str,
        Argument(metavar="ENCODER", help="Whisper, wav2vec2 or HuBERT: a repo id or a folder."),
    ],
    corpus: Annotated[
        Path, Argument(metavar="CORPUS", help="A prepared corpus, or any that `prepare` reads.")
    ],
    layers: Annotated[
        str, Option(help="Such as 0,4,8-12, where 0 is the convolutional output.  [default: all]")
    ] = "",
    split: Annotated[
        Literal["train", "dev", "test"], Option(help="Which part, if the corpus has parts.")
    ] = "train",
    minutes: Annotated[
        float, Option(min=0, max=MOST_MINUTES, help="How much speech to use at most.")
    ] = 15,
    model: Annotated[
        str, Option("--model", "-m", help="The model that aligns the corpus, in its language.")
    ] = DEFAULT_MODEL,
    format: Annotated[Literal["table", "json"], Option(help="What to print.")] = "table",
    plot: Annotated[Path | None, Option(help="Also draw the figures in this PNG file.")] = None,
    encoding: EncodingOption = None,
    threads: ThreadsOption = None,
) -> None:
    """Train a small tone classifier on each layer of an encoder, and score it."""
    if plot and plot.suffix.lower() not in PLOT_SUFFIXES:
        raise BadParameter(f"must end in one of {', '.join(PLOT_SUFFIXES)}", param_hint="--plot")
    protect_inputs([plot], [corpus, encoder, model])
    config = EncoderConfig(encoder, _layer_numbers(layers, checkpoint_architecture(encoder).depth))
    try:
        import torch

        from asr.probing import report, sampling
        from asr.probing import states as probing
    except ImportError as error:
        raise ModelError(NEEDS_EXTRA) from error
    from asr.recognizer import Recognizer
    from asr.runtime.progress import progress

    if threads:
        torch.set_num_threads(threads)
    aligner = Recognizer.load(model, rescore=False)
    utterances = sampling.read_corpus(corpus, split, aligner.language.code, encoding or "")
    chosen = sampling.sample(utterances, 60 * minutes)
    clips = sampling.aligned(progress(chosen, "encoding clips", len(chosen)), aligner)
    found = probing.probe_encoder(config, clips, aligner.language)
    print(report.tables(found) if format == "table" else json.dumps(asdict(found)))
    if plot:
        report.plot(found, plot)


def _layer_numbers(text: str, depth: int) -> tuple[int, ...]:
    numbers: set[int] = set()
    for part in text.replace(",", " ").split() or [f"0-{depth}"]:
        match = re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part)
        if not match or not int(match[1]) <= int(match[2] or match[1]) <= depth:
            message = f'"{part}" is not a layer or a range of layers from 0 to {depth}'
            raise BadParameter(message, param_hint="--layers")
        numbers.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return tuple(sorted(numbers))
