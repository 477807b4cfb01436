"""SubRip and WebVTT subtitles."""

import html
import re
from collections.abc import Iterable, Iterator

from asr.outputs.cues import cues
from asr.result import Result
from lexicons.language import Language


def _clock(seconds: float, point: str) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"


class SrtWriter:
    suffix = ".srt"
    shareable = False
    shows_missing = True

    def __init__(
        self, language: Language, shared: bool = False, line_length: int | None = None
    ) -> None:
        """`line_length` is the most characters on a line."""
        self._language, self._line_length = language, line_length

    def __call__(self, parts: Iterable[Result]) -> Iterator[str]:
        for number, (start, end, text) in enumerate(
            cues(parts, self._language, self._line_length), 1
        ):
            # SubRip has no escapes. An invisible word joiner keeps text from reading as markup.
            text = re.sub(r"<|\{|--(?=>)|&(?=#?\w+;)", "\\g<0>\u2060", text)
            yield f"{number}\n{_clock(start, ',')} --> {_clock(end, ',')}\n{text}\n\n"


class VttWriter(SrtWriter):
    suffix = ".vtt"

    def __call__(self, parts: Iterable[Result]) -> Iterator[str]:
        header = "WEBVTT\n\n"  # held back, so that a file that can't be read prints nothing
        for start, end, text in cues(parts, self._language, self._line_length):
            text = html.escape(text, quote=False)
            yield f"{header}{_clock(start, '.')} --> {_clock(end, '.')}\n{text}\n\n"
            header = ""
        yield header
