"""`toneasr lexicon`: checking and exporting lexicons, and where the other subcommands mount."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Exit, Option, Typer

from asr.cli.lexicon_build import build
from asr.cli.lexicon_explain import explain
from asr.cli.options import EncodingOption, LanguageOption, LexiconFormatOption, OverwriteOption
from asr.cli.targets import protect_existing, protect_inputs
from lexicons.language import get_language
from lexicons.support.atomic import write_text

if TYPE_CHECKING:
    from lexicons.files.check import Finding

app = Typer(help="Check, build, export or explain a lexicon.")


@app.command()
def check(
    files: Annotated[list[Path], Argument(metavar="LEXICON...")],
    lang: LanguageOption = "zh",
    format: Annotated[Literal["text", "json"], Option("--format", "-f")] = "text",
    lexicon_format: LexiconFormatOption = None,
    encoding: EncodingOption = None,
) -> None:
    """List bad lines, guessed readings and sound-alike words. The status is 1 for bad lines."""
    from lexicons.files.check import findings
    from lexicons.files.loading import load_file

    language = get_language(lang)
    lexicons = [load_file(path, language, lexicon_format, encoding) for path in files]
    problems = [problem for lexicon in lexicons for problem in lexicon.problems]
    found = list(findings(lexicons, language))
    words = sum(len(lexicon.readings) for lexicon in lexicons)
    if format == "json":
        report = {
            "words": words,
            "problems": list(map(asdict, problems)),
            "findings": list(map(asdict, found)),
        }
        print(json.dumps(report, ensure_ascii=False))
    else:
        guessed = sum(len(lexicon.guessed) for lexicon in lexicons)
        summary = f"words: {words:,}; guessed readings: {guessed:,}; bad lines: {len(problems):,}"
        print("\n".join([*map(_describe, found), *map(str, problems), summary]))
    if problems:
        raise Exit(1)


def _describe(finding: "Finding") -> str:
    notes = ["guessed"] * finding.guessed
    if finding.homophones:
        notes.append(f"sounds like {' '.join(finding.homophones)}")
    if finding.near:
        notes.append(f"differs only in tone from {' '.join(finding.near)}")
    return f"{finding.source}:{finding.line}: {finding.word} [{finding.reading}] {'; '.join(notes)}"


@app.command()
def export(
    files: Annotated[list[Path] | None, Argument(metavar="[LEXICON]...")] = None,
    lang: LanguageOption = "zh",
    format: Annotated[str, Option("--format", "-f", help="kaldi, lexiconp, k2 or mfa.")] = "kaldi",
    output: Annotated[
        Path | None, Option("--output", "-o", help="The lexicon file.  [default: stdout]")
    ] = None,
    output_dir: Annotated[
        Path | None, Option(help="A folder for the lexicon and the format's symbol tables.")
    ] = None,
    overwrite: OverwriteOption = False,
    built_in: Annotated[
        bool, Option("--built-in", help="Add the language's vocabulary, as with no LEXICON.")
    ] = False,
    sandhi: Annotated[
        bool, Option("--sandhi", help="Add the tones that neighbouring words can cause.")
    ] = False,
    lexicon_format: LexiconFormatOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Write a dictionary of phones with tones for Kaldi, k2 or the Montreal Forced Aligner."""
    from lexicons.files import as_entries
    from lexicons.files.export import exporter, pronunciations

    if output and output.is_dir():
        raise BadParameter(f"{output} is a folder: use --output-dir")
    language, render = get_language(lang), exporter(format)
    derived = {output_dir / name: name for name in render([])} if output_dir else {}
    protect_inputs([*derived, output], files or ())
    protect_existing(derived, overwrite)
    entries = as_entries(files, language, lexicon_format, encoding)
    if built_in or not files:
        own = {entry.word.text for entry in entries}
        entries += [entry for entry in language.vocabulary() if entry.word.text not in own]
    texts = render(pronunciations(entries, language, sandhi))
    lexicon = next(iter(texts.values()))
    targets = {path: texts[name] for path, name in derived.items()}
    targets |= {output: lexicon} if output else {}
    for path, text in targets.items():
        write_text(path, text)
    if not targets:
        sys.stdout.write(lexicon)


app.command()(build)
app.command()(explain)
