from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from asr.lattice import Weights
from asr.lattice.paths import best_path, nbest, posteriors
from asr.search import SEARCHES
from asr.search.native import NativeSearch
from asr.search.native.beams import Beams
from asr.units import TonelessUnits
from lexicons.errors import ModelError
from tests.asr.search.tiny import (
    TINY,
    TONED,
    WIDE,
    WholeSyllables,
    entry,
    exhaustive,
    graph_of,
    normalised,
    random_case,
    speech,
)

WEIGHTS = Weights(lm=0.8, lexicon=0.6, word=-0.3, syllable=1.5)
ENTRIES = [entry("A", "ba1"), entry("B", "ba2"), entry("C", "di2"), entry("DE", "da1-bi1")]
GRAPH = graph_of(ENTRIES, [["A"], ["B", "C"], ["B", "DE"], ["B"]])


def lattice_of(log_probs, graph=GRAPH):
    return SEARCHES["native"](graph)([log_probs], WEIGHTS)[0]


def texts(log_probs, graph=GRAPH):
    return best_path(lattice_of(log_probs, graph), WEIGHTS).texts


@pytest.mark.parametrize("units", [TONED, WholeSyllables()], ids=["toned", "whole"])
@pytest.mark.parametrize("seed", range(30))
def test_wide_beams_find_what_exhaustive_search_finds(seed, units):
    case = random_case(seed, units)
    scores = exhaustive(case, WEIGHTS)
    [lattice] = NativeSearch(case.graph, WIDE)([case.log_probs], WEIGHTS)
    best = best_path(lattice, WEIGHTS)
    assert best.score == pytest.approx(max(scores.values()), abs=1e-3)
    assert best.score == pytest.approx(scores[tuple(best.texts)], abs=1e-3)
    for rival in nbest(lattice, WEIGHTS, 10):
        assert rival.score <= scores[tuple(rival.texts)] + 1e-3


@pytest.mark.parametrize("seed", range(20))
def test_any_beams_and_scores_leave_a_connected_lattice(seed):
    rng = np.random.default_rng(seed)
    graph = random_case(seed, TONED).graph
    logits = rng.normal(0, rng.choice([0, 1, 10, 300]), (60, len(TONED.symbols)))
    logits[rng.random(logits.shape) < 0.1] = -np.inf
    weights = Weights(lm=rng.choice([0, 1, 1000]), syllable=rng.choice([-1000, 2, 1000]))
    beams = Beams().scaled(rng.choice([0.05, 0.3, 1]))
    [lattice] = NativeSearch(graph, beams)([normalised(logits)], weights)
    arcs = lattice.arcs
    assert (arcs["source"] < arcs["target"]).all() and (np.diff(arcs["source"]) >= 0).all()
    assert set(arcs["source"]) == set(range(lattice.nodes - 1))
    assert set(arcs["target"]) == set(range(1, lattice.nodes))
    assert posteriors(lattice, weights)[arcs["source"] == 0].sum() == pytest.approx(1)


def test_syllables_carry_their_steps_contours_and_roles():
    best = best_path(lattice_of(speech("ba2 da1 bi1")), WEIGHTS)
    assert best.words == [ENTRIES[1].word, ENTRIES[3].word]
    spoken = best.syllables[["first", "last", "contour", "role"]].tolist()
    assert spoken == [(1, 2, 1, 0), (5, 6, 0, 0), (9, 10, 0, 1)]


def test_a_sandhi_variant_stands_only_before_the_tone_that_causes_it():
    assert texts(speech("ba1 di2")) == ["B", "C"]
    assert texts(speech("ba1 da1 bi1")) == ["A", "DE"]
    assert texts(speech("ba1")) == ["A"]


def test_a_tone_rival_stays_in_the_lattice():
    lattice = lattice_of(speech("ba2/ba1", doubt=4))
    assert [rival.texts for rival in nbest(lattice, WEIGHTS, 5)] == [["B"], ["A"]]


def test_toneless_units_leave_the_tone_to_the_language_model():
    units = TonelessUnits.learn(TINY, [], 0)
    graph = graph_of(ENTRIES, [["B", "DE"]] * 5, units)
    assert texts(speech("ba1 da1 bi1", units), graph) == ["B", "DE"]


def test_a_clip_cut_inside_a_word_keeps_the_words_before():
    assert texts(speech("ba2 da1 bi1")[:7]) == ["B"]


def test_a_long_pause_may_fall_inside_a_word():
    log_probs = speech("da1 bi1")
    assert texts(log_probs.repeat([1, 1, 1, 500, 1, 1, 1, 1, 1], 0)) == ["DE"]


@pytest.mark.parametrize("steps", [0, 1, 100])
def test_silence_has_no_words(steps):
    assert texts(speech("").repeat(steps, 0)) == []


def test_threads_share_a_search():
    clips = [speech("ba2 da1 bi1 " * count) for count in range(1, 25)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(texts, clips)) == [["B", "DE"] * count for count in range(1, 25)]


def test_scores_that_dont_fit_the_model_are_refused():
    with pytest.raises(ModelError, match="7 units"):
        lattice_of(speech("ba1")[:, :3])
    with pytest.raises(ModelError, match="not numbers"):
        lattice_of(speech("ba1") * np.nan)
