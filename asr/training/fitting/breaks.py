"""Fitting the phrase-break model to the punctuation of a corpus's transcripts."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.audio import read_audio
from asr.corpora import Utterance
from asr.decoding.phrasing import BREAKS_FILE, BreakModel, Juncture, junctures
from asr.recognizer import Recognizer
from asr.runtime.parallel import ordered_map
from asr.scoring.edits import align
from lexicons.language import Language
from tone.maxent import fit_maxent

MOST_UTTERANCES = 2000
FEWEST_BREAKS = 50  # with fewer, the pause rule is better than anything fitted
RAREST_FEATURE = 15
PENALTIES = {
    "pause": 1.0,
    "length": 1.0,
    "prosody": 1.0,
    "lm": 1.0,
    "lexicon": 100.0,
    "word": 100.0,
}

# Marks that end a phrase. Quotes, brackets, name dots and decimal points don't.
_MARKS = re.compile(r"[，、；：。！？…—།༎༑༔]|[,;:.!?](?!\d)")


def fit_breaks(model_folder: Path, utterances: Iterable[Utterance]) -> dict[str, float]:
    """Decode punctuated utterances, and write the model's `breaks.json` if there are enough."""
    recognizer = Recognizer.load(model_folder)
    transcriber, language = recognizer.transcriber, recognizer.language

    def examples(utterance: Utterance) -> list[tuple[Juncture, bool]]:
        stretch = recognizer.analyse(read_audio(utterance.audio, utterance.start, utterance.end))
        words, spoken = transcriber.words(transcriber.best(stretch), stretch)
        if not words:
            return []
        found = junctures(words, spoken, stretch, recognizer.graph.lm)
        labels, _ = written_breaks(utterance.text, [word.text for word in words], language)
        return list(zip(found, labels, strict=True))

    chosen = islice((u for u in utterances if _MARKS.search(u.text)), MOST_UTTERANCES)
    pairs = [pair for some in ordered_map(examples, chosen) for pair in some]
    labels = np.array([label for _, label in pairs], np.bool_)
    figures = {"junctures": len(labels), "breaks": float(labels.sum())}
    if min(labels.sum(), (~labels).sum()) < FEWEST_BREAKS:
        (model_folder / BREAKS_FILE).unlink(missing_ok=True)
    else:
        fit_break_model([juncture for juncture, _ in pairs], labels).save(
            model_folder / BREAKS_FILE
        )
    return figures


def fit_break_model(found: Sequence[Juncture], labels: NDArray[np.bool_]) -> BreakModel:
    counts = Counter(name for juncture in found for name in juncture)
    names: dict[str, list[str]] = {}
    for name in sorted(name for name, count in counts.items() if count >= RAREST_FEATURE):
        names.setdefault(name.partition(":")[0], []).append(name)
    groups = {
        group: np.array(
            [[juncture.get(name, 0) for name in some] for juncture in found], np.float32
        )
        for group, some in names.items()
    }
    fitted = fit_maxent(groups, labels.astype(int), 2, {group: PENALTIES[group] for group in names})
    weights = {
        name: round(float(row[1] - row[0]), 4)
        for group, some in names.items()
        for name, row in zip(some, fitted.weights[group], strict=True)
    }
    model = BreakModel(weights, float(fitted.bias[1] - fitted.bias[0]))
    return replace(model, threshold=best_threshold(model.chances(found), labels))


def best_threshold(scores: Sequence[float], labels: Sequence[bool] | NDArray[np.bool_]) -> float:
    """The least score to call a break, for the highest F1."""
    values, place = np.unique(-np.array(scores), return_inverse=True)
    hits, called = np.bincount(place, labels).cumsum(), np.bincount(place).cumsum()
    return float(-values[(hits / (called + hits[-1])).argmax()])


def written_breaks(text: str, words: Sequence[str], language: Language) -> tuple[list[bool], int]:
    """Whether `text` has a mark at each juncture of the recognised words, and how many it has.

    The mark that ends the text doesn't count. One that falls inside a recognised word does.
    """
    clauses = list(filter(None, map(language.tokens, _MARKS.split(text))))
    marks = set(accumulate(map(len, clauses[:-1])))
    tokens = [language.tokens(word) for word in words]
    heard = [token for some in tokens for token in some]
    # For each boundary between heard tokens, the boundaries of the text that line up with it.
    across: list[set[int]] = [set() for _ in range(len(heard) + 1)]
    said_count = heard_count = 0
    for said, recognised in align([token for clause in clauses for token in clause], heard):
        said_count += said is not None
        heard_count += recognised is not None
        across[heard_count].add(said_count)
    labels, unclaimed = [], set(marks)
    for boundary in accumulate(map(len, tokens[:-1])):
        labels.append(bool(unclaimed & across[boundary]))
        unclaimed -= across[boundary]
    return labels, len(marks)
