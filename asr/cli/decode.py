"""`toneasr decode`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from asr.cli import options as shared
from asr.model import DEFAULT_MODEL


def decode(
    audio: shared.AudioArgument,
    model: shared.ModelOption = DEFAULT_MODEL,
    lang: Annotated[
        str | None,
        Option(help="bo for Tibetan words from a closed lexicon.  [default: the model's]"),
    ] = None,
    lexicon: shared.LexiconOption = None,
    lexicon_format: shared.LexiconFormatOption = None,
    closed: shared.ClosedOption = False,
    lm: Annotated[
        Path | None, Option(help="Your own language model: an ARPA file, or a folder from `lm`.")
    ] = None,
    encoding: shared.EncodingOption = None,
    format: Annotated[
        str,
        Option("--format", "-f", help="text, json, srt, vtt, ctm, textgrid, table, csv or pinyin."),
    ] = "text",
    line_length: shared.LineLengthOption = None,
    output_dir: shared.OutputDirOption = None,
    overwrite: shared.OverwriteOption = False,
    skip_existing: shared.SkipExistingOption = False,
    nbest: Annotated[int, Option(min=0, help="Also list this many best transcripts.")] = 0,
    punctuate: Annotated[
        bool | None,
        Option(help="Add punctuation.  [default: in srt and vtt only]", show_default=False),
    ] = None,
    digits: shared.DigitsOption = False,
    traditional: shared.TraditionalOption = False,
    rescore: Annotated[bool, Option(help="Rescore the lattice with the tone classifier.")] = True,
    rescorer: Annotated[
        str | None, Option(help="A rescorer to use in place of the model's own.")
    ] = None,
    joint: Annotated[
        bool,
        Option(help="Let Whisper's decoder help zh-large and zh-turbo: slower, with fewer errors."),
    ] = True,
    search: Annotated[str, Option(help="native or k2.")] = "native",
    channel: shared.ChannelOption = None,
    threads: shared.ThreadsOption = None,
    quiet: shared.QuietOption = False,
) -> None:
    """Transcribe recordings of any length, in any common audio or video format."""
    from asr.cli.inputs import audio_files
    from asr.cli.results import Destination
    from asr.decoding.transcriber import DecodeOptions
    from asr.outputs import WRITERS
    from asr.recognizer import Recognizer

    subtitles = WRITERS[format].suffix in (".srt", ".vtt")
    inputs = [*(lexicon or ()), lm]
    destination = Destination(
        audio_files(audio), format, output_dir, inputs, overwrite, skip_existing, line_length
    )
    recognizer = Recognizer.load(
        model,
        language=lang,
        lexicon=lexicon,
        lexicon_format=lexicon_format,
        closed=closed,
        lm=lm,
        encoding=encoding,
        search=search,
        rescore=rescore and (rescorer or True),
        joint=joint,
        threads=threads,
        fork=True,
    )
    punctuate = subtitles if punctuate is None else punctuate
    options = DecodeOptions(nbest, punctuate, digits, traditional)
    outcomes = recognizer.stream_many(destination.names, options, channel)
    if not destination.write(outcomes, recognizer.language, quiet):
        raise Exit(1)
