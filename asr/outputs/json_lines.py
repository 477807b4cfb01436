"""One JSON object a line, one line a recording."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from asr.decoding.joining import joined
from asr.result import Result, SpokenSyllable, SpokenWord
from lexicons.language import Language

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


class JsonWriter:
    suffix = ".json"
    shareable = True

    def __init__(self, language: Language, shared: bool = False) -> None:
        self._language = language

    def __call__(self, parts: Iterable[Result]) -> Iterator[str]:
        # Hours of syllables take far less memory as text than as objects.
        encoded: list[str] = []
        bare: list[Result] = []
        for part in parts:
            if part.words:
                encoded.append(_encode([_word(word) for word in part.words])[1:-1])
            if bare:
                part = replace(part, words=tuple(replace(w, syllables=()) for w in part.words))
            bare.append(part)
        fields = as_json(replace(joined(bare, self._language), words=()))
        head, tail = _encode(fields).split('"words": []')
        yield head + '"words": ['
        for place, text in enumerate(encoded):
            yield ", " + text if place else text
        yield f"]{tail}\n"


def as_json(result: Result) -> dict[str, Any]:
    """The result as plain data, as `--format json` prints it."""
    fields: dict[str, Any] = {
        "audio": result.audio,
        "text": result.text,
        "words": [_word(word) for word in result.words],
        "duration": round(result.duration, 3),
        "warnings": list(result.warnings),
    }
    if result.nbest:
        fields["nbest"] = [{"text": o.text, "score": round(o.score, 3)} for o in result.nbest]
    if result.fit is not None:
        fields["fit"] = round(result.fit, 4)
    return fields


def _word(word: SpokenWord) -> dict[str, Any]:
    fields = {
        "text": word.text,
        "start": round(word.start, 3),
        "end": round(word.end, 3),
        "confidence": round(word.confidence, 4),
        "syllables": [_syllable(syllable) for syllable in word.syllables],
    }
    if word.se:
        fields["se"] = list(word.se)
    if word.phrase_break is not None:
        fields["phrase_break"] = round(word.phrase_break, 4)
        fields["punctuation"] = word.punctuation.strip()
    return fields


def _syllable(syllable: SpokenSyllable) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "text": syllable.text,
        "base": syllable.base,
        "start": round(syllable.start, 3),
        "end": round(syllable.end, 3),
        "citation": syllable.citation,
        "expected": syllable.expected,
        "heard": syllable.heard,
        "probabilities": {tone: round(p, 4) for tone, p in syllable.probabilities.items()},
    }
    if syllable.f0:
        fields["f0"] = [None if hertz is None else round(hertz, 1) for hertz in syllable.f0]
    return fields
