"""`toneasr listen`."""

import logging
import os
import sys
from enum import StrEnum
from functools import cache
from typing import Annotated

from typer import Argument, BadParameter, Option

from asr.cli import options as shared
from asr.model import DEFAULT_MODEL

logger = logging.getLogger(__name__)


class Format(StrEnum):
    text = "text"
    json = "json"
    srt = "srt"
    vtt = "vtt"


def listen(
    source: Annotated[
        str | None, Argument(metavar="[-]", help="- reads standard input, not the microphone.")
    ] = None,
    model: shared.ModelOption = DEFAULT_MODEL,
    lexicon: shared.LexiconOption = None,
    lexicon_format: shared.LexiconFormatOption = None,
    closed: shared.ClosedOption = False,
    encoding: shared.EncodingOption = None,
    format: Annotated[
        Format, Option("--format", "-f", help="json is a line for each result, partial ones too.")
    ] = Format.text,
    punctuate: shared.PunctuateOption = False,
    digits: shared.DigitsOption = False,
    traditional: shared.TraditionalOption = False,
    rate: Annotated[
        int, Option(min=1, help="The sample rate of piped 16-bit mono PCM that has no header.")
    ] = 16_000,
    device: Annotated[
        str | None, Option(help="A microphone's number, or a part of its name.")
    ] = None,
    channel: shared.ChannelOption = None,
) -> None:
    """Show captions from the microphone, or from a pipe as it arrives. Ctrl-C stops."""
    from asr.audio import STDIN
    from asr.audio.arriving import from_microphone, from_pipe
    from asr.cli.captions import Backlog, live_results, show
    from asr.recognizer import Recognizer

    if source not in (None, STDIN):
        raise BadParameter(f"give - and pipe the sound in, or run: toneasr decode {source}")
    if source and sys.stdin.isatty():
        raise BadParameter("nothing is piped in; leave out - to use the microphone")
    warn = cache(logger.warning)  # each message once
    # Reading starts now, so that nothing said while the model loads is lost.
    if source:
        # Python can't exit while a thread waits in `sys.stdin` itself.
        pipe = os.fdopen(sys.stdin.fileno(), "rb", closefd=False)
        backlog = Backlog(from_pipe(pipe, rate, warn))
    else:
        backlog = Backlog(from_microphone(device, channel or 1, warn))
    recognizer = Recognizer.load(
        model, lexicon=lexicon, lexicon_format=lexicon_format, closed=closed, encoding=encoding
    )
    session = recognizer.live(punctuate=punctuate, digits=digits, traditional=traditional)
    if not source and not backlog.ended:
        logger.info("listening; Ctrl-C stops")
    show(live_results(session, backlog, channel, warn), format, recognizer.language)
