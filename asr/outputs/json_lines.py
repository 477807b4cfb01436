"""One JSON object a line, one line a recording."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any

from asr.decoding.joining import joined
from asr.outputs.syllables import syllables_of
from asr.outputs.totals import totals
from asr.result import Result, SpokenSyllable, SpokenWord
from lexicons.language import Language

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


class JsonWriter:
    suffix = ".json"
    shareable = True
    shows_missing = True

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
        fields = _result(joined(bare, self._language), words=[])
        head, tail = _encode(fields).split('"words": []')
        yield head + '"words": ['
        for place, text in enumerate(encoded):
            yield ", " + text if place else text
        yield f"]{tail}\n"


def as_json(result: Result) -> dict[str, Any]:
    """The result as plain data, as `--format json` prints it."""
    return _result(result, [_word(word) for word in result.words])


def _result(result: Result, words: list[dict[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "audio": result.audio,
        "text": result.text,
        "words": words,
        "duration": round(result.duration, 3),
        "warnings": list(result.warnings),
    }
    if result.nbest:
        fields["nbest"] = [{"text": o.text, "score": round(o.score, 3)} for o in result.nbest]
    if result.fit is not None:
        fields["fit"] = round(result.fit, 4)
    if any(counts := totals(syllables_of(result))):
        fields["totals"] = counts._asdict()
    if counts.score is not None:
        fields["score"] = round(counts.score, 4)
    if result.speaker:
        fields["speaker"] = result.speaker
    if result.pitch_range is not None:
        fields["pitch_range"] = {k: round(v, 1) for k, v in asdict(result.pitch_range).items()}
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
    if syllable.verdict:
        fields["verdict"], fields["reason"] = syllable.verdict, syllable.reason
        fields["accepted"] = list(syllable.accepted)
    if syllable.fault:
        fields["fault"] = syllable.fault
    other_sounds = {"heard_onset": syllable.heard_onset, "heard_rime": syllable.heard_rime}
    fields |= {name: sound for name, sound in other_sounds.items() if sound is not None}
    if syllable.rime:
        fields["onset"], fields["rime"] = syllable.onset, syllable.rime
    if syllable.rime_start is not None:
        fields["rime_start"] = round(syllable.rime_start, 3)
    curves = {"f0": syllable.f0, "contour": syllable.contour, "target": syllable.target}
    for name, curve in curves.items():
        if curve:
            fields[name] = [None if hertz is None else round(hertz, 1) for hertz in curve]
    return fields
