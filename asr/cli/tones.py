"""`toneasr tones`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from asr.cli import options as shared
from asr.model import DEFAULT_MODEL


def tones(
    audio: Annotated[
        list[str] | None,
        Argument(
            metavar="AUDIO...",
            help="Recordings, folders of them, or - for stdin. Optional with --transcripts.",
            show_default=False,
        ),
    ] = None,
    text: Annotated[
        str | None, Option("--text", "-t", help="What is said, in the script or romanised.")
    ] = None,
    text_file: Annotated[Path | None, Option(help="The same as --text, from a file.")] = None,
    transcripts: Annotated[
        Path | None, Option(help="A table with an audio path, a tab and its text on each line.")
    ] = None,
    format: Annotated[str, Option("--format", "-f", help="table, json or textgrid.")] = "table",
    plot: Annotated[
        Path | None, Option(help="Draw F0 over the spectrogram in this .png, .svg or .pdf file.")
    ] = None,
    output_dir: shared.OutputDirOption = None,
    model: shared.ModelOption = DEFAULT_MODEL,
    lexicon: shared.LexiconOption = None,
    lexicon_format: shared.LexiconFormatOption = None,
    encoding: shared.EncodingOption = None,
    channel: shared.ChannelOption = None,
    threads: shared.ThreadsOption = None,
    quiet: shared.QuietOption = False,
) -> None:
    """Say which tone each syllable should have, and which it did have.

    With a text the audio is aligned to it. With none, syllables are recognised freely.
    """
    if sum(source is not None for source in (text, text_file, transcripts)) > 1:
        raise BadParameter("give only one of --text, --text-file and --transcripts")
    if not audio and transcripts is None:
        raise BadParameter("name some recordings, or a table of them with --transcripts")

    from asr.cli.inputs import audio_files
    from asr.cli.results import write_results
    from asr.cli.tone_batch import ToneBatch
    from asr.outputs import WRITERS
    from asr.recognizer import Recognizer
    from lexicons.support.textfile import read_lines

    WRITERS[format]
    names, complete = audio_files(audio or []), True
    if text_file is not None:
        text = "\n".join(read_lines(text_file, encoding))
    jobs = [(name, text) for name in names]
    if transcripts is not None:
        from asr.cli.transcripts import pair_transcripts

        jobs, complete = pair_transcripts(transcripts, names, encoding)
    batch = ToneBatch(jobs, plot, channel, to_files=output_dir is not None)
    recognizer = Recognizer.load(
        model,
        lexicon=lexicon,
        lexicon_format=lexicon_format,
        encoding=encoding,
        threads=threads,
        fork=True,
    )
    outcomes = batch.run(recognizer)
    written = write_results(batch.names, outcomes, format, recognizer.language, output_dir, quiet)
    batch.log_worst_fits()
    if not (complete and written and batch.plotted):
        raise Exit(1)
