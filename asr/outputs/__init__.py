"""Output formats. A writer turns the parts of one recording's result into text as they come."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, Protocol

from asr.result import Result
from lexicons.language import Language
from lexicons.support.plugins import Registry


class Writer(Protocol):
    """From `tones`, a writer gets only what was spoken, unless it sets `shows_missing = True`.

    Then it also gets the text's other words and syllables, each with an empty span.
    """

    suffix: ClassVar[str]  # of the files that --output-dir makes
    shareable: ClassVar[bool]  # several recordings' output can follow one another in one stream

    def __init__(self, language: Language, shared: bool = False) -> None:
        """`shared` means that other recordings go to the same stream, so each needs its name."""

    def __call__(self, parts: Iterable[Result]) -> Iterator[str]:
        """One recording, from consecutive parts, which `asr.decoding.joining.joined` merges."""


WRITERS: Registry[type[Writer]] = Registry(
    "writer",
    {
        "text": "asr.outputs.text:TextWriter",
        "json": "asr.outputs.json_lines:JsonWriter",
        "srt": "asr.outputs.subtitles:SrtWriter",
        "vtt": "asr.outputs.subtitles:VttWriter",
        "ctm": "asr.outputs.ctm:CtmWriter",
        "textgrid": "asr.outputs.textgrid:TextGridWriter",
        "table": "asr.outputs.table:TableWriter",
        "csv": "asr.outputs.spreadsheet:CsvWriter",
        "pinyin": "asr.outputs.pinyin:PinyinWriter",
    },
)
