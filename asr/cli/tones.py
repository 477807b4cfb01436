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
    text_file: Annotated[
        Path | None, Option(help="The same as --text, from a text file, a TextGrid or subtitles.")
    ] = None,
    transcripts: Annotated[
        Path | None, Option(help="A table with the columns audio, text and perhaps speaker.")
    ] = None,
    speaker: Annotated[
        str | None, Option(help="Hear all the recordings as one voice, with this name.")
    ] = None,
    lang: Annotated[
        str | None, Option(help="zh or bo.  [default: by the text's script, else the model's]")
    ] = None,
    format: Annotated[
        str, Option("--format", "-f", help="table, json, csv, html, textgrid, srt or vtt.")
    ] = "table",
    line_length: shared.LineLengthOption = None,
    plot: Annotated[
        Path | None, Option(help="Draw F0 over the spectrogram in this .png, .svg or .pdf file.")
    ] = None,
    contours: Annotated[
        Path | None, Option(help="Draw each tone's mean contour, also by context, in this file.")
    ] = None,
    corrected: Annotated[
        Path | None, Option(help="Write the recording with its wrong tones put right to this .wav.")
    ] = None,
    output_dir: shared.OutputDirOption = None,
    overwrite: shared.OverwriteOption = False,
    skip_existing: shared.SkipExistingOption = False,
    model: shared.ModelOption = DEFAULT_MODEL,
    lexicon: shared.LexiconOption = None,
    lexicon_format: shared.LexiconFormatOption = None,
    encoding: shared.EncodingOption = None,
    channel: shared.ChannelOption = None,
    threads: shared.ThreadsOption = None,
    quiet: shared.QuietOption = False,
) -> None:
    """Say which tone each syllable should have, and which it did have.

    With a text, each syllable gets a verdict. With none, syllables are recognised freely. In a
    folder, a recording's text may lie beside it, and each subfolder is one speaker.
    """
    if sum(source is not None for source in (text, text_file, transcripts)) > 1:
        raise BadParameter("give only one of --text, --text-file and --transcripts")
    if not audio and transcripts is None:
        raise BadParameter("name some recordings, or a table of them with --transcripts")

    from asr.cli.report import ReportDestination
    from asr.cli.results import Destination, check_line_length
    from asr.cli.tone_batch import Extras, ToneBatch, language_of
    from asr.cli.transcripts import find_prompts
    from asr.outputs.report import Report
    from asr.recognizer import Recognizer

    prompts = find_prompts(audio or [], text, text_file, transcripts, encoding)
    jobs = [job._replace(speaker=speaker or job.speaker) for job in prompts.jobs]
    names, inputs = [job.audio for job in jobs], [*prompts.sources, *(lexicon or ())]
    batch = ToneBatch(jobs, Extras(plot, corrected, contours), channel)
    batch.check(inputs, bool(output_dir and format != "html"), overwrite, skip_existing)
    destination: Destination | ReportDestination
    if format == "html":
        check_line_length(format, line_length)
        destination = ReportDestination(names, output_dir, inputs, overwrite, skip_existing)
    else:
        destination = Destination(
            names, format, output_dir, inputs, overwrite, skip_existing, line_length
        )
    recognizer = Recognizer.load(
        model,
        language=lang or language_of(jobs, model),
        lexicon=lexicon,
        lexicon_format=lexicon_format,
        encoding=encoding,
        threads=threads,
        fork=True,
    )
    if isinstance(destination, Destination):
        outcomes = batch.run(recognizer, destination.to_do(range(len(jobs))))
        written = destination.write(outcomes, recognizer.language, quiet)
    else:
        report = Report(recognizer.language)
        written = destination.write(batch.run(recognizer, range(len(jobs)), report), report, quiet)
    batch.log_worst_fits()
    if not (prompts.complete and written and batch.succeeded):
        raise Exit(1)
