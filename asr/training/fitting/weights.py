"""Tuning the search and rescoring weights on development speech.

Each round decodes the clips and adds their best texts to a pool. The weights then minimise the
pool's expected errors, which vary smoothly where the errors of the best paths are a staircase.
"""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from asr.audio import read_audio
from asr.corpora import Utterance
from asr.lattice import Hypothesis, Lattice, Weights
from asr.lattice.oracle import oracle_errors
from asr.lattice.paths import best_path, confidences, nbest
from asr.model.folder import update_info
from asr.recognizer import Recognizer
from asr.scoring.edits import align, count_edits
from asr.search.native import NativeSearch
from lexicons.errors import ToneasrError
from lexicons.language import Language

log = logging.getLogger(__name__)

MOST_CLIPS = 1000  # more would not move five weights
_NAMES = ("lm", "lexicon", "word", "syllable", "tone")
_SCALES = np.array([0.2, 0.4, 1.0, 1.0, 0.4])  # about how far each may sensibly move
_LEAST = np.array([0.05, 0.0, -np.inf, -np.inf, 0.0])
_PULL = 0.5  # errors that a move of one scale from the defaults must save
_ROUNDS = 4
_CANDIDATES = 30  # texts a clip, each round
_PROBES = 12  # best paths under other weights, which reach further than the n best
_SHARPNESSES = (0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1.0, 1.25, 1.5)


@dataclass(frozen=True, slots=True)
class Tuned:
    weights: Weights
    error: float  # percent of tokens, on the clips that it was tuned on
    oracle: float  # the same for each lattice's closest path


def tune(model_folder: Path | str, utterances: Iterable[Utterance]) -> dict[str, float]:
    """Write `weights` and `weights_no_rescore` into the model. Returns the error rates."""
    recognizer = Recognizer.load(Path(model_folder))
    language, search = recognizer.language, NativeSearch(recognizer.graph)
    clips = list(islice(utterances, MOST_CLIPS))
    references = [language.tokens(clip.text) for clip in clips]
    if not any(references):
        raise ToneasrError("tuning needs development clips with transcripts, and there are none")
    stretches = [recognizer.analyse(read_audio(c.audio, c.start, c.end)) for c in clips]

    def first_pass(weights: Weights) -> list[Lattice]:
        return search([stretch.acoustics.log_probs for stretch in stretches], weights)

    def both_passes(weights: Weights) -> list[Lattice]:
        return list(map(recognizer.rescore, first_pass(weights), stretches))

    plain = tune_weights(first_pass, references, language, Weights())
    full = tune_weights(both_passes, references, language, replace(plain.weights, tone=0.3))
    update_info(
        Path(model_folder), weights=asdict(full.weights), weights_no_rescore=asdict(plain.weights)
    )
    return {"error": full.error, "error_no_rescore": plain.error, "oracle_error": full.oracle}


def tune_weights(
    decode: Callable[[Weights], Sequence[Lattice]],
    references: Sequence[Sequence[str]],
    language: Language,
    weights: Weights,
) -> Tuned:
    """`decode` gives a lattice for each reference. A weight whose score is absent stays put."""
    pools = [_Pool(reference, language) for reference in references]
    rng = np.random.default_rng(0)
    for _ in range(_ROUNDS):
        lattices, before = decode(weights), _vector(weights)
        for pool, lattice in zip(pools, lattices, strict=True):
            probes = before + _SCALES * rng.normal(size=(_PROBES, len(_NAMES)))
            pool.add(best_path(lattice, _with(weights, probe)) for probe in probes)
            pool.add(nbest(lattice, weights, _CANDIDATES, language.join))
        weights = _with(weights, _least_risk(pools, before))
        if (abs(_vector(weights) - before) < 0.6 * _SCALES).all():
            break
    paths = [best_path(lattice, weights) for lattice in lattices]
    weights = _calibrated(weights, paths, references, language)
    percent = 100 / sum(map(len, references))
    errors = sum(pool.errors(path) for pool, path in zip(pools, paths, strict=True))
    floor = sum(map(oracle_errors, lattices, references, [language.tokens] * len(lattices)))
    log.info("%.1f%% errors on the tuning clips with %s", errors * percent, weights)
    return Tuned(weights, round(errors * percent, 2), round(floor * percent, 2))


class _Pool:
    """One clip's candidate texts. Each row is errors, acoustic score, then a score a weight."""

    def __init__(self, reference: Sequence[str], language: Language) -> None:
        self._reference, self._language = reference, language
        self.rows: dict[str, list[float]] = {}

    def add(self, paths: Iterable[Hypothesis]) -> None:
        for path in paths:
            arcs = path.lattice.arcs.take(path.arcs)
            acoustic, lm, lexicon, syllables, tone = (
                arcs[name].sum() for name in ("acoustic", "lm", "lexicon", "length", "tone")
            )
            row = [self.errors(path), acoustic, lm, lexicon, len(arcs) - 1, syllables, tone]
            self.rows[self._language.join(path.texts)] = row

    def errors(self, path: Hypothesis) -> float:
        text = self._language.join(path.texts)
        if text in self.rows:
            return self.rows[text][0]
        return sum(count_edits(self._reference, self._language.tokens(text)))


def _least_risk(pools: Sequence[_Pool], start: np.ndarray) -> np.ndarray:
    """Descend the expected errors with a step for each weight that halves when it overshoots."""
    table = np.array([row for pool in pools for row in pool.rows.values()])
    errors, acoustic, scores = table[:, 0], table[:, 1], table[:, 2:]
    sizes = np.array([len(pool.rows) for pool in pools])
    firsts = sizes.cumsum() - sizes
    free, home = scores.any(0), _vector(Weights())
    values, steps, previous = start, 0.1 * _SCALES, np.zeros(len(start))
    for _ in range(150):
        totals = acoustic + scores @ values
        mass = np.exp(totals - np.maximum.reduceat(totals, firsts).repeat(sizes))
        mass /= np.add.reduceat(mass, firsts).repeat(sizes)
        excess = errors - np.add.reduceat(mass * errors, firsts).repeat(sizes)
        slope = (mass * excess) @ scores + 2 * _PULL * (values - home) / _SCALES**2
        direction = -np.sign(slope) * free
        steps = np.minimum(steps * np.where(direction * previous < 0, 0.5, 1.1), 0.1 * _SCALES)
        values, previous = np.maximum(values + steps * direction, _LEAST), direction
    # The pool knows little of weights far from those that filled it.
    return values.clip(start - 2 * _SCALES, start + 2 * _SCALES).round(3)


def _calibrated(
    weights: Weights,
    paths: Sequence[Hypothesis],
    references: Sequence[Sequence[str]],
    language: Language,
) -> Weights:
    """With the sharpness whose confidences best predict which words are right."""
    right = []
    for path, reference in zip(paths, references, strict=True):
        words = [language.tokens(text) for text in path.texts]
        tokens = [token for word in words for token in word]
        links = [(i, j) for i, j in align(reference, tokens) if j is not None]
        hits = (i is not None and reference[i] == tokens[j] for i, j in links)
        right += [all(list(islice(hits, len(word)))) for word in words]

    def squared_error(choice: Weights) -> float:
        sure = [value for path in paths for value in confidences(path, choice)]
        return float(np.square(np.subtract(sure, right)).sum())

    return min((replace(weights, sharpness=value) for value in _SHARPNESSES), key=squared_error)


def _vector(weights: Weights) -> np.ndarray:
    return np.array([getattr(weights, name) for name in _NAMES])


def _with(weights: Weights, values: np.ndarray) -> Weights:
    return replace(weights, **dict(zip(_NAMES, values.tolist(), strict=True)))
