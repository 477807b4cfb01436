"""Options that several commands share, as annotations for their parameters."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

AudioArgument = Annotated[
    list[str],
    Argument(metavar="AUDIO...", help="Audio or video files, folders of them, or - for stdin."),
]
ModelOption = Annotated[
    str, Option("--model", "-m", help="A bundled name, a folder or a Hugging Face repo id.")
]
LanguageOption = Annotated[
    str, Option("--lang", help="zh for Mandarin, bo for Lhasa Tibetan, or a plug-in's code.")
]
LexiconOption = Annotated[
    list[Path] | None,
    Option("--lexicon", "-l", help="Your own words, with optional readings. Repeatable."),
]
LexiconFormatOption = Annotated[
    str | None,
    Option("--lexicon-format", help="The lexicons' format if it is another tool's, such as jieba."),
]
EncodingOption = Annotated[
    str | None, Option("--encoding", help="The text files' encoding if not UTF-8, such as gbk.")
]
OutputDirOption = Annotated[
    Path | None, Option("--output-dir", "-o", help="Write one file for each input here.")
]
OverwriteOption = Annotated[
    bool, Option("--overwrite", help="Replace outputs that are already there.")
]
SkipExistingOption = Annotated[
    bool, Option("--skip-existing", help="Resume: leave out inputs whose output is there.")
]
ClosedOption = Annotated[
    bool, Option("--closed", help="Recognise only the words in your lexicons.")
]
PunctuateOption = Annotated[bool, Option("--punctuate", help="Add punctuation.")]
DigitsOption = Annotated[bool, Option("--digits", help="Write numbers in digits.")]
TraditionalOption = Annotated[bool, Option("--traditional", help="Write traditional characters.")]
LineLengthOption = Annotated[
    int | None, Option("--line-length", min=1, help="The most characters on a subtitle's line.")
]
ChannelOption = Annotated[
    int | None, Option("--channel", min=1, help="Use only this channel: 1 is left, 2 is right.")
]
ThreadsOption = Annotated[
    int | None, Option("--threads", min=1, help="How many cores to use.  [default: all]")
]
QuietOption = Annotated[bool, Option("--quiet", "-q", help="Show no progress.")]
