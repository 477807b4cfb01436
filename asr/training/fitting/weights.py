"""Tuning the search and rescoring weights on development speech.

Each round decodes the clips and adds their best texts to a pool. The weights then minimise the
pool's expected errors, which vary smoothly where the errors of the best paths are a staircase.
"""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from asr.audio import read_audio
from asr.corpora import Utterance
from asr.decoding.joint import JOINT_WEIGHTS
from asr.lattice import Hypothesis, Lattice, Weights
from asr.lattice.oracle import oracle_errors
from asr.lattice.paths import best_path, nbest
from asr.model.folder import update_info
from asr.recognizer import Recognizer
from asr.scoring.edits import count_edits
from asr.search.native import NativeSearch
from asr.spoken import Stretch
from asr.training.fitting.confidence import calibrated, overlapped
from lexicons.errors import ToneasrError
from lexicons.language import Language

log = logging.getLogger(__name__)

MOST_CLIPS = 1000  # more would not move so few weights
# The weights to tune, and about how far each may sensibly move.
SCALES = {"lm": 0.2, "lexicon": 0.4, "word": 1.0, "syllable": 1.0, "tone": 0.4}
# Beside a pretrained decoder all the scores are larger, and so are the steps and the temperature.
_JOINT_SCALES = {
    "lm": 0.4, "lexicon": 0.5, "word": 1.5, "syllable": 2, "tone": 0.4,
    "decoder": 0.7, "proofreader": 0.7,
}  # fmt: skip
_JOINT_TEMPERATURE = 1.5
_LEAST = {"lm": 0.05, "lexicon": 0.0, "tone": 0.0, "decoder": 0.0, "proofreader": 0.0}
_RARITIES = (0.0, 0.8)  # values between these differ by less than dev can tell
_PULL = 0.5  # errors that a move of one scale from the first weights must save
_ROUNDS = 4
_CANDIDATES = 30  # texts a clip, each round
_PROBES = 12  # best paths under other weights, which reach further than the n best
_OVERLAP_EVERY = 6  # one clip in this many is also heard with another talker behind it

Decode = Callable[[Weights], Sequence[Lattice]]
Clip = tuple[Stretch, Sequence[str]]  # and the tokens that were said


@dataclass(frozen=True, slots=True)
class Tuned:
    weights: Weights
    error: float  # percent of tokens, on the clips that it was tuned on
    oracle: float  # the same for each lattice's closest path


def tune(model_folder: Path | str, utterances: Iterable[Utterance]) -> dict[str, float]:
    """Write the weights of each pass into the model. Returns the error rates."""
    recognizer = Recognizer.load(Path(model_folder))
    clips, hard = analysed(recognizer, utterances)
    plain, full = tune_passes(recognizer, clips, hard, Weights())
    update_info(
        Path(model_folder), weights=asdict(full.weights), weights_no_rescore=asdict(plain.weights)
    )
    errors = {"error": full.error, "error_no_rescore": plain.error, "oracle_error": full.oracle}
    if joint := tune_joint(recognizer, clips, hard, full.weights):
        update_info(Path(model_folder), weights_joint=asdict(joint.weights))
        errors["error_joint"] = joint.error
    return errors


def analysed(
    recognizer: Recognizer, utterances: Iterable[Utterance]
) -> tuple[list[Clip], list[Clip]]:
    """The clips as they are, and some of them under another talker."""
    chosen = list(islice(utterances, MOST_CLIPS))
    said = [recognizer.language.tokens(one.text) for one in chosen]
    if not any(said):
        raise ToneasrError("tuning needs development clips with transcripts, and there are none")
    sounds = [read_audio(one.audio, one.start, one.end) for one in chosen]
    places = range(0, len(sounds), _OVERLAP_EVERY)
    sounds += [
        overlapped(sounds[place], sounds[place - len(sounds) // 2], 5.0 * (turn % 2))
        for turn, place in enumerate(places)
    ]
    stretches = recognizer.workers.map(recognizer.analyse, sounds)
    clips: list[Clip] = list(zip(stretches, said + said[::_OVERLAP_EVERY], strict=True))
    return clips[: len(chosen)], clips[len(chosen) :]


def tune_passes(
    recognizer: Recognizer, clips: Sequence[Clip], hard: Sequence[Clip], start: Weights
) -> tuple[Tuned, Tuned]:
    """The weights without rescoring, and with it. `hard` clips only calibrate confidence."""
    language, search = recognizer.language, NativeSearch(recognizer.graph)
    stretches, references = zip(*clips, *hard, strict=True)
    log_probs = [stretch.acoustics.log_probs for stretch in stretches]
    clean = references[: len(clips)]

    def first_pass(weights: Weights, count: int = len(clips)) -> list[Lattice]:
        return search(log_probs[:count], weights)

    def both_passes(weights: Weights, count: int = len(clips)) -> list[Lattice]:
        return list(map(recognizer.rescore, first_pass(weights, count), stretches))

    def errors(weights: Weights) -> int:
        paths = (best_path(lattice, weights) for lattice in first_pass(weights))
        return sum(_errors(*pair, language) for pair in zip(paths, clean, strict=True))

    def finished(decode: Callable[..., list[Lattice]], weights: Weights) -> Tuned:
        tuned = tune_weights(decode, clean, language, weights)
        paths = [best_path(x, tuned.weights) for x in decode(tuned.weights, len(stretches))]
        weights = calibrated(tuned.weights, paths, log_probs, references, language)
        return replace(tuned, weights=weights)

    # Rarity acts before the search, so each value needs a search of its own.
    plain = finished(first_pass, min((replace(start, rarity=x) for x in _RARITIES), key=errors))
    return plain, finished(both_passes, replace(plain.weights, tone=0.3))


def tune_joint(
    recognizer: Recognizer, clips: Sequence[Clip], hard: Sequence[Clip], first: Weights
) -> Tuned | None:
    """The weights after a first pass with `first`, if there is a decoder. It runs once a clip."""
    language, transcriber = recognizer.language, recognizer.transcriber
    if transcriber.joint is None:
        return None
    joint = replace(transcriber.joint, first_weights=first, weights=JOINT_WEIGHTS, sure=1.0)
    transcriber = replace(transcriber, weights=first, joint=joint)
    stretches, references = zip(*clips, *hard, strict=True)
    lattices = [transcriber.best(stretch).lattice for stretch in stretches]
    clean, said = lattices[: len(clips)], references[: len(clips)]
    tuned = tune_weights(
        lambda _: clean, said, language, JOINT_WEIGHTS, _JOINT_SCALES, _JOINT_TEMPERATURE
    )
    paths = [best_path(lattice, tuned.weights) for lattice in lattices]
    log_probs = [stretch.acoustics.log_probs for stretch in stretches]
    return replace(tuned, weights=calibrated(tuned.weights, paths, log_probs, references, language))


def tune_weights(
    decode: Decode,
    references: Sequence[Sequence[str]],
    language: Language,
    weights: Weights,
    scales: Mapping[str, float] = SCALES,
    temperature: float = 0.5,
) -> Tuned:
    """`decode` gives a lattice for each reference. A weight whose score is absent stays put.

    A text that scores `temperature` below another is taken to be e times less likely. If that is
    too soft, the weights grow only to sharpen it, and real errors rise.
    """
    names, steps = list(scales), np.array(list(scales.values()))
    pools = [_Pool(reference, language, names) for reference in references]
    rng = np.random.default_rng(0)
    home = values = np.array([getattr(weights, name) for name in names])

    def changed(values: np.ndarray) -> Weights:
        return replace(weights, **dict(zip(names, values.tolist(), strict=True)))

    for _ in range(_ROUNDS):
        lattices, before = decode(weights), values
        for pool, lattice in zip(pools, lattices, strict=True):
            probes = before + steps * rng.normal(size=(_PROBES, len(names)))
            pool.add(best_path(lattice, changed(probe)) for probe in probes)
            pool.add(nbest(lattice, weights, _CANDIDATES, language.join))
        values = _least_risk(pools, scales, home, before, temperature)
        weights = changed(values)
        if (abs(values - before) < 0.6 * steps).all():
            break
    paths = [best_path(lattice, weights) for lattice in lattices]
    percent = 100 / sum(map(len, references))
    errors = sum(_errors(*pair, language) for pair in zip(paths, references, strict=True))
    floor = sum(map(oracle_errors, lattices, references, [language.tokens] * len(lattices)))
    log.info("%.1f%% errors on the tuning clips with %s", errors * percent, weights)
    return Tuned(weights, round(errors * percent, 2), round(floor * percent, 2))


def _errors(path: Hypothesis, reference: Sequence[str], language: Language) -> int:
    return sum(count_edits(reference, language.tokens(language.join(path.texts))))


class _Pool:
    """One clip's candidate texts. Each row is errors, acoustic score, then a score a weight."""

    def __init__(self, reference: Sequence[str], language: Language, names: Sequence[str]) -> None:
        self._reference, self._language = reference, language
        self._fields = ["acoustic", *("length" if name == "syllable" else name for name in names)]
        self.rows: dict[str, list[float]] = {}

    def add(self, paths: Iterable[Hypothesis]) -> None:
        for path in paths:
            text, arcs = self._language.join(path.texts), path.lattice.arcs.take(path.arcs)
            known = self.rows.get(text)
            errors = known[0] if known else _errors(path, self._reference, self._language)
            scores = (len(arcs) - 1 if x == "word" else arcs[x].sum() for x in self._fields)
            self.rows[text] = [errors, *scores]


def _least_risk(
    pools: Sequence[_Pool],
    scales: Mapping[str, float],
    home: np.ndarray,
    start: np.ndarray,
    temperature: float,
) -> np.ndarray:
    """The weights with the fewest expected errors. It works in moves of one scale from `start`."""
    steps = np.array(list(scales.values()))
    table = np.array([row for pool in pools for row in pool.rows.values()])
    errors, acoustic, scores = table[:, 0], table[:, 1] / temperature, table[:, 2:] / temperature
    sizes = np.array([len(pool.rows) for pool in pools])
    firsts = sizes.cumsum() - sizes

    def risk(moves: np.ndarray) -> tuple[float, np.ndarray]:
        values = start + steps * moves
        totals = acoustic + scores @ values
        mass = np.exp(totals - np.maximum.reduceat(totals, firsts).repeat(sizes))
        mass /= np.add.reduceat(mass, firsts).repeat(sizes)
        expected, away = np.add.reduceat(mass * errors, firsts), (values - home) / steps
        slope = (mass * (errors - expected.repeat(sizes))) @ scores * steps
        return expected.sum() + _PULL * away @ away, slope + 2 * _PULL * away

    # The pool knows little of weights far from those that filled it.
    least = (np.array([_LEAST.get(name, -np.inf) for name in scales]) - start) / steps
    bounds = [(max(low, -2.0), 2.0) for low in least]
    moves = minimize(risk, np.zeros(len(steps)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return np.asarray(start + steps * moves).round(3) + 0.0  # never -0.0
