"""NIST's time-marked words: recording, channel, start, duration, word and confidence."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePath

from asr.result import Result
from lexicons.language import Language


def recording_ids(short_names: Mapping[str, PurePath]) -> dict[str, str]:
    """Each recording's id, which no other short name gives."""
    ids: dict[PurePath, str] = {}
    taken: set[str] = set()
    for short in dict.fromkeys(short_names.values()):
        # Fields are split at spaces, and a line that starts with ;; is a comment.
        name = re.sub(r"\s|^;", "_", short.as_posix())
        while name in taken:
            name += "_"
        taken.add(name)
        ids[short] = name
    return {name: ids[short] for name, short in short_names.items()}


class CtmWriter:
    suffix = ".ctm"
    shareable = True

    def __init__(
        self, language: Language, shared: bool = False, ids: Mapping[str, str] | None = None
    ) -> None:
        self._ids = ids

    def __call__(self, parts: Iterable[Result]) -> Iterator[str]:
        for part in parts:
            ids = self._ids or recording_ids({part.audio: PurePath(PurePath(part.audio).stem)})
            name = ids[part.audio]
            yield "".join(
                f"{name} 1 {word.start:.2f} {word.end - word.start:.2f} "
                f"{'_'.join(word.text.split())} {word.confidence:.2f}\n"
                for word in part.words
            )
