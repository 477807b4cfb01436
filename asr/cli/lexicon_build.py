"""`toneasr lexicon build`: a Tibetan prosodic lexicon from word lists, verb stems and text."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

from asr.cli.options import EncodingOption
from asr.cli.targets import protect_inputs

Files = list[Path] | None


def build(
    lists: Annotated[
        Files, Argument(metavar="WORDS", help="Word lists: a word a line, then any POS tag.")
    ] = None,
    lang: Annotated[Literal["bo"], Option(help="Only Lhasa Tibetan has a builder.")] = "bo",
    words: Annotated[Files, Option(help="A word list, as for WORDS.")] = None,
    verbs: Annotated[Files, Option(help="Rows of present, past, future and imperative.")] = None,
    text: Annotated[Files, Option(help="Plain text, for prefabs and frequencies.")] = None,
    segmented: Annotated[Files, Option(help="Text with spaces between its words.")] = None,
    tagged: Annotated[Files, Option(help="A corpus with a word and its POS tag a line.")] = None,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Analyse the words without the bundled lexicon.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The file to write.  [default: stdout]")
    ] = None,
    encoding: EncodingOption = None,
) -> None:
    """Make a lexicon with SE structure, tones, part of speech and the prefabs that the text has."""
    from lexicons.tibetan.building import build_lexicon, lexicon_text, write_lexicon
    from lexicons.tibetan.evidence import Sources

    words = (lists or []) + (words or [])
    given = Sources(words, verbs or (), tagged or (), segmented or (), text or (), encoding)
    paths = [*given.words, *given.verbs, *given.tagged, *given.segmented, *given.text]
    if not paths:
        raise BadParameter("give a word list, or --verbs, --text, --segmented or --tagged")
    protect_inputs([output], paths)
    rows = build_lexicon(given, from_scratch)
    if output:
        write_lexicon(rows, output)
    else:
        sys.stdout.write(lexicon_text(rows))
    prefabs = sum(row.source != "word" for row in rows)
    print(f"{len(rows) - prefabs:,} word readings and {prefabs:,} prefabs", file=sys.stderr)
