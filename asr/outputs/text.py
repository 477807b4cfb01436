"""Plain text."""

from collections.abc import Iterable, Iterator

from asr.decoding.joining import joined_nbest, running_text
from asr.result import Result, SpokenWord
from lexicons.language import Language

LINE_SYLLABLES = 60  # a long recording's line ends at the first cut after this many


class TextWriter:
    """The transcript, then any n-best list as `score<TAB>text`.

    In a shared stream each recording is one line, and every line starts with `name<TAB>`.
    """

    suffix = ".txt"
    shareable = True

    def __init__(self, language: Language, shared: bool = False) -> None:
        self._language, self._shared = language, shared

    def __call__(self, parts: Iterable[Result]) -> Iterator[str]:
        label, lists = None, []
        last: SpokenWord | None = None  # on the current line
        syllables, lines = 0, 0
        for part in parts:
            if label is None:
                label = one_field(part.audio) + "\t" if self._shared else ""
                yield label
            if part.nbest:
                lists.append(part.nbest)
            if not part.words:
                continue
            yield self._continuation(last, part)
            last = part.words[-1]
            syllables += sum(len(word.syllables) for word in part.words)
            if syllables >= LINE_SYLLABLES and not self._shared:
                yield "\n"
                last, syllables, lines = None, 0, lines + 1
        if last is not None or not lines:
            yield "\n"
        for other in joined_nbest(lists, self._language, max(map(len, lists), default=0)):
            yield f"{label}{other.score:.2f}\t{other.text}\n"

    def _continuation(self, last: SpokenWord | None, part: Result) -> str:
        """The part's text, after whatever the language puts between it and the last word."""
        if last is None:
            return part.text
        written = running_text([last], self._language)
        return running_text([last, *part.words], self._language).removeprefix(written)


def one_field(name: str) -> str:
    return name.translate({ord("\t"): r"\t", ord("\n"): r"\n", ord("\r"): r"\r"})
