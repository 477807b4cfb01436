"""What clients send, made into recordings and lexicon entries. None of it is ever a path."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from fastapi import UploadFile
from pydantic import BaseModel, Field

from asr.audio import Recording, claimed_seconds
from asr.decoding.transcriber import DecodeOptions
from asr.server.errors import Refusal
from asr.server.limits import Limits
from lexicons.errors import ReadingError
from lexicons.files.loading import load_lines
from lexicons.language import Language
from lexicons.words import Entry

LONGEST_NAME = 200  # characters of a file's name that results repeat
LONGEST_TERM = 8  # syllables; more between two marks of a prompt is a sentence
WORD_CHARACTERS = 25  # allowed for each word of a prompt or lexicon, on average

_BETWEEN_TERMS = re.compile(r"[\s,;:.!?/|\"()，；：。！？、“”（）《》།]+")


class Lexicon(BaseModel):
    lexicon: str = Field("", description="A lexicon's text: word, reading and weight on each line.")

    def entries(self, language: Language, limits: Limits) -> list[Entry]:
        """A bad line is an error."""
        lines = self.lexicon.removeprefix("\ufeff").splitlines()
        _check_count("lexicon", lines, limits)
        return load_lines("lexicon", lines, language).entries() if self.lexicon.strip() else []


class Words(Lexicon):
    prompt: str = Field("", description="Words to favour, as a list or in a sentence.")

    def entries(self, language: Language, limits: Limits) -> list[Entry]:
        """What can't be read in the prompt is passed over, and the lexicon's readings win."""
        terms = list(dict.fromkeys(filter(None, _BETWEEN_TERMS.split(self.prompt))))
        _check_count("prompt", terms, limits)
        given = super().entries(language, limits)
        guessed = {e.word.text: e for term in terms for e in _prompted(term, language)}
        listed = {entry.word.text for entry in given}
        return given + [entry for text, entry in guessed.items() if text not in listed]


class Style(BaseModel):
    """Each is as the server was started, unless it is given."""

    punctuate: bool | None = Field(None, description="Add punctuation.")
    digits: bool | None = Field(None, description="Write numbers in digits.")
    traditional: bool | None = Field(None, description="Write traditional characters.")

    def options(self, defaults: DecodeOptions) -> DecodeOptions:
        given = self.model_dump(include=set(Style.model_fields), exclude_none=True)
        return replace(defaults, **given)


def _check_count(field: str, words: list[str], limits: Limits) -> None:
    longest = limits.words * WORD_CHARACTERS
    if len(words) > limits.words or sum(map(len, words)) > longest:
        message = f"a {field} can have at most {limits.words:,} words and {longest:,} characters"
        raise Refusal(413, "too_large", message, field)


def _prompted(term: str, language: Language) -> Iterator[Entry]:
    """The term itself or, of a sentence, its longer words."""
    words = [word for word in language.read(term).words if word.syllables]
    texts = [word.text for word in words if len(word.syllables) > 1]
    if 0 < sum(len(word.syllables) for word in words) <= LONGEST_TERM:
        texts = [term]
    for text in texts:
        with suppress(ReadingError):
            yield Entry(language.pronounce(text)[0])


def recording_of(upload: UploadFile, minutes: float) -> Recording:
    """Refuses one whose header already says that it is too long."""
    with upload.file as file:
        data = file.read()
    recording = Recording(data)
    recording.name = (upload.filename or "file")[-LONGEST_NAME:]
    check_length(recording.name, claimed_seconds(data), minutes)
    return recording


def measured(upload: UploadFile, minutes: float) -> Recording:
    """The same, read through once, since headers can lie and `tones` gives nothing until done."""
    recording = recording_of(upload, minutes)
    for _ in recording.blocks():
        check_length(recording.name, recording.seconds, minutes)
    return recording


def check_length(name: str, seconds: float, minutes: float) -> None:
    if seconds > 60 * minutes:
        raise Refusal(413, "too_long", f"{name}: longer than the limit of {minutes:g} min", "file")


def check_text(text: str, limits: Limits) -> None:
    if len(text) > limits.text_characters:
        message = f"a text can have at most {limits.text_characters:,} characters"
        raise Refusal(413, "too_large", message, "text")
