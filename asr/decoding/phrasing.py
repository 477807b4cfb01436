"""Predicting phrase breaks between words, and punctuating by them."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import accumulate
from pathlib import Path

import numpy as np

from asr.frames import FRAME_SECONDS
from asr.lm import END, UNKNOWN, NgramModel
from asr.lm.lookup import score_words
from asr.result import SpokenSyllable, SpokenWord
from asr.runtime.formats import check_format, loading
from asr.spoken import Stretch
from lexicons.support.atomic import write_text
from lexicons.words import Word
from lexicons.writing import Writing

BREAKS_FILE = "breaks.json"
FORMAT = 1
SENTENCE_PAUSE = 0.8  # seconds; a break with a pause this long ends a sentence

Juncture = dict[str, float]  # features by `group:name`


@dataclass(frozen=True, slots=True)
class BreakModel:
    """Logistic regression. A model with none fitted breaks at pauses of 0.3 s."""

    weights: Mapping[str, float]
    bias: float
    threshold: float = 0.5

    @classmethod
    def unfitted(cls) -> "BreakModel":
        return cls({"pause:seconds": 10.0}, -3.0)

    @classmethod
    def load(cls, path: Path) -> "BreakModel":
        if not path.exists():
            return cls.unfitted()
        with loading(path):
            stored = json.loads(path.read_bytes())
            check_format(path, stored["format"], FORMAT)
            weights = {name: float(weight) for name, weight in stored["weights"].items()}
            model = cls(weights, float(stored["bias"]), float(stored["threshold"]))
            if not math.isfinite(sum(weights.values(), model.bias)):
                raise ValueError("a weight is not a number")
            return model

    def save(self, path: Path) -> None:
        write_text(
            path, json.dumps({"format": FORMAT, **asdict(self)}, ensure_ascii=False, indent=0)
        )

    def chances(self, found: Sequence[Juncture]) -> list[float]:
        logits = (
            self.bias + sum(value * self.weights.get(name, 0) for name, value in juncture.items())
            for juncture in found
        )
        return [(1 + math.tanh(logit / 2)) / 2 for logit in logits]


def junctures(
    words: Sequence[Word],
    spoken: Sequence[SpokenWord],
    stretch: Stretch,
    lm: NgramModel,
) -> list[Juncture]:
    """The features of the juncture after each word but the last."""
    syllables = [syllable for word in spoken for syllable in word.syllables]
    measures = np.array([_measure(syllable, stretch) for syllable in syllables])
    measures -= np.median(measures, axis=0)
    passed = list(accumulate(len(word.syllables) for word in spoken))[:-1]
    pauses = [max(0.0, syllables[n].start - syllables[n - 1].end) for n in passed]
    numbers = [lm.numbers.get(word.text, UNKNOWN) for word in words]
    found = []
    for place, (count, pause) in enumerate(zip(passed, pauses, strict=True)):
        juncture = {
            "pause:seconds": min(pause, 1.0),
            "pause:log": math.log(pause + 0.03),
            "pause:share of longest": pause / (max(pauses) + 0.05),
            "length:log syllables before": math.log(count),
            "length:log syllables after": math.log(len(syllables) - count),
            "length:near an end": float(min(count, len(syllables) - count) < 3),
        }
        for side, index in ("before", count - 1), ("after", count):
            juncture |= zip(
                (f"prosody:{name} {side}" for name in _MEASURES),
                measures[index].tolist(),
                strict=True,
            )
        wide = measures[count : count + 3].mean(axis=0) - measures[max(0, count - 3) : count].mean(
            axis=0
        )
        juncture |= zip((f"prosody:{name} reset" for name in _MEASURES), wide.tolist(), strict=True)
        juncture |= _lm_features(
            lm, numbers[max(0, place - 1) : place + 1], numbers[place + 1 : place + 3]
        )
        juncture |= _word_features(words[place], "before", -1)
        juncture |= _word_features(words[place + 1], "after", 0)
        found.append(juncture)
    return found


_MEASURES = ("log duration", "log F0", "energy")


def _measure(syllable: SpokenSyllable, stretch: Stretch) -> tuple[float, ...]:
    features, start = stretch.features, stretch.start
    first = min(round((syllable.start - start) / FRAME_SECONDS), len(features.energy) - 1)
    frames = slice(first, max(first + 1, round((syllable.end - start) / FRAME_SECONDS)))
    hertz = features.pitch.hertz[frames].mean()
    return math.log(frames.stop - first), math.log(hertz + 1), features.energy[frames].max()


def _lm_features(lm: NgramModel, before: list[int], after: list[int]) -> Juncture:
    """How well a sentence could end here, and the next one start."""
    through = score_words(lm.arrays, np.array([UNKNOWN, *before, *after], np.int64))
    ending = score_words(lm.arrays, np.array([UNKNOWN, *before, END], np.int64))[-1]
    opening = score_words(lm.arrays, np.array(after, np.int64)).sum()
    gain = opening - through[-len(after) :].sum()
    return {"lm:ending": max(float(ending), -12.0), "lm:opening": float(np.clip(gain, -10, 10))}


def _word_features(word: Word, side: str, edge: int) -> Juncture:
    facts = [
        f"lexicon:{side} part of speech {word.pos}",
        f"lexicon:{side} {'function' if word.function else 'content'} word",
        f"lexicon:{side} syllables {min(len(word.syllables), 4)}",
        f"lexicon:{side} tones {' '.join(syllable.citation for syllable in word.syllables)}",
        f"word:{side} {word.text}",
        f"word:{side} syllable {word.syllables[edge].text}",
    ]
    return dict.fromkeys(facts, 1.0)


def punctuated(
    words: Sequence[SpokenWord],
    chances: Sequence[float],
    threshold: float,
    writing: Writing,
    at_pause: bool,
) -> list[SpokenWord]:
    """Mark each likely break. The last word ends a sentence if the stretch ends `at_pause`."""
    result = []
    sentence = ""
    for place, (word, chance) in enumerate(zip(words, [*chances, float(at_pause)], strict=True)):
        sentence += word.text
        mark = writing.comma if chance >= threshold else ""
        if mark and (place == len(chances) or words[place + 1].start - word.end >= SENTENCE_PAUSE):
            mark = writing.question if sentence.endswith(writing.question_words) else writing.stop
        result.append(replace(word, punctuation=mark, phrase_break=chance))
    return result
