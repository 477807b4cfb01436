"""Each algorithm against a listing of every path, on small random lattices."""

from dataclasses import replace

import numpy as np
import pytest

from asr.lattice import ARC, NO_WORD, SYLLABLE, Lattice, Weights
from asr.lattice.detours import detours, rescored
from asr.lattice.expansion import expand
from asr.lattice.oracle import oracle_errors
from asr.lattice.paths import (
    best_path,
    best_ways,
    confidences,
    nbest,
    posteriors,
    renumbered,
    within_beam,
)
from asr.scoring.edits import align
from lexicons.errors import ModelError

WEIGHTS = Weights(lm=0.5, tone=0.3, word=-1, syllable=0.5, sharpness=0.7)
TEXTS = ["a", "b", "ab", "ba", "aab"]


class Letters:
    def text(self, number):
        return TEXTS[number]


def lattice_of(rows, rng=None):
    """Rows are (source, target, text, acoustic). Each letter is a syllable, ten steps long."""
    arcs, syllables = np.zeros(len(rows), ARC), []
    for arc, (source, target, text, acoustic) in zip(arcs, sorted(rows), strict=True):
        arc["source"], arc["target"], arc["acoustic"] = source, target, acoustic
        arc["word"] = TEXTS.index(text) if text else NO_WORD
        arc["offset"], arc["length"] = len(syllables), len(text)
        for place, letter in enumerate(text, source):
            contour, role = rng.integers(2, size=2) if rng else (0, 0)
            syllables.append((10 * place, 10 * place + 5, ord(letter), contour, role))
    return Lattice(arcs, np.array(syllables, SYLLABLE), Letters())


@pytest.fixture(params=range(25))
def lattice(request):
    rng = np.random.default_rng(request.param)
    last = int(rng.integers(0, 5))
    spans = [(node, node + 1) for node in range(last)]
    spans += [sorted(rng.choice(last + 1, 2, replace=False)) for _ in range(2 * last)]
    rows = [(source, target, rng.choice(TEXTS), rng.normal()) for source, target in spans]
    rows += [(node, last + 1, "", rng.normal()) for node in {last, int(rng.integers(last + 1))}]
    lattice = lattice_of(rows, rng)
    lattice.arcs["lm"] = rng.normal(size=len(rows))
    return lattice


def paths(lattice, node=0):
    if node == lattice.nodes - 1:
        return [[]]
    leaving = np.flatnonzero(lattice.arcs["source"] == node)
    return [[arc, *rest] for arc in leaving for rest in paths(lattice, lattice.arcs["target"][arc])]


def text_of(lattice, path):
    return "".join(TEXTS[word] for word in lattice.arcs["word"][path[:-1]])


def scored_texts(lattice):
    scores = lattice.scores(WEIGHTS)
    return sorted(((scores[p].sum(), text_of(lattice, p)) for p in paths(lattice)), reverse=True)


def test_the_best_path_has_the_highest_score(lattice):
    best, (score, text) = best_path(lattice, WEIGHTS), scored_texts(lattice)[0]
    assert ("".join(best.texts), best.score) == (text, pytest.approx(score))


def test_the_best_ways_in_and_out_of_an_arc_make_its_best_path(lattice):
    arcs, scores = lattice.arcs, lattice.scores(WEIGHTS)
    losses, inward, outward = best_ways(lattice, WEIGHTS)
    for arc, loss in enumerate(losses):
        path = [arc]
        while (before := inward[arcs["source"][path[0]]]) >= 0:
            path.insert(0, before)
        while (after := outward[arcs["target"][path[-1]]]) >= 0:
            path.append(after)
        best = max(scores[other].sum() for other in paths(lattice) if arc in other)
        assert scores[path].sum() == pytest.approx(best)
        assert loss == pytest.approx(best_path(lattice, WEIGHTS).score - best)


def test_nbest_lists_each_text_once_with_its_best_score(lattice):
    expected = {}
    for score, text in scored_texts(lattice):
        expected.setdefault(text, score)
    found = nbest(lattice, WEIGHTS, 12)
    assert ["".join(path.texts) for path in found] == list(expected)[:12]
    assert [path.score for path in found] == pytest.approx(list(expected.values())[:12])


def test_nbest_ends_when_countless_paths_have_one_text():
    rows = [(node, node + 1, "a", 0.0) for node in range(200) for _ in range(3)]
    assert len(nbest(lattice_of([*rows, (200, 201, "", 0.0)]), WEIGHTS, 5)) == 1


def test_an_arcs_posterior_is_the_share_of_the_paths_through_it(lattice):
    scores, expected, total = lattice.scores(WEIGHTS), np.zeros(len(lattice.arcs)), 0
    for path in paths(lattice):
        mass = np.exp(WEIGHTS.sharpness * scores[path].sum())
        expected[path] += mass
        total += mass
    assert posteriors(lattice, WEIGHTS) == pytest.approx(expected / total)


def test_confidence_counts_rival_texts_and_not_rival_word_breaks():
    third = np.log(1 / 3)
    rows = [(0, 1, "a", 0), (1, 2, "b", 0), (0, 2, "ab", 0.1), (2, 3, "a", 0), (2, 3, "b", third)]
    best = best_path(lattice_of([*rows, (3, 4, "", 0)]), Weights())
    assert best.texts == ["ab", "a"]
    assert confidences(best, Weights(sharpness=1)) == pytest.approx([1, 0.75])


def test_pruning_keeps_every_path_within_the_beam(lattice):
    every = scored_texts(lattice)
    close = [pair for pair in every if pair[0] > every[0][0] - 1.5]

    def pruned(beam):
        arcs = lattice.arcs
        kept = within_beam(arcs["source"], arcs["target"], lattice.scores(WEIGHTS), beam)
        return scored_texts(Lattice(renumbered(arcs[kept]), lattice.syllables, lattice.words))

    assert pruned(1.5)[: len(close)] == close
    assert pruned(0) == every[:1]


@pytest.mark.parametrize("reference", ["", "b", "abxab", "bbbaaab"])
def test_oracle_errors_are_those_of_the_closest_path(lattice, reference):
    def errors(text):
        pairs = align(list(reference), list(text))
        return sum(i is None or j is None or reference[i] != text[j] for i, j in pairs)

    closest = min(errors(text) for _, text in scored_texts(lattice))
    assert oracle_errors(lattice, list(reference)) == closest


def test_expansion_scores_every_syllable_with_its_true_neighbours(lattice):
    def tone(previous, current, following, position, length):
        context = previous["contour"] + 0.1 * previous["last"] - 0.3 * following["first"]
        own = current["contour"] + 3 * current["role"] + 5 * position + 7 * length
        return np.sin(context * (2 + following["contour"]) + own)

    nobody, expected = np.array([(-1, -1, 0, -1, -1)], SYLLABLE), []
    for path in paths(lattice):
        lengths = lattice.arcs["length"][path]
        row = np.concatenate([nobody, lattice.syllables_of(np.array(path)), nobody])
        places = np.concatenate([np.arange(length) for length in lengths])
        tones = tone(row[:-2], row[1:-1], row[2:], places, lengths.repeat(lengths))
        expected.append(lattice.scores(WEIGHTS)[path].sum() + WEIGHTS.tone * tones.sum())
    e = expand(lattice)
    rescored = e.scored(tone(e.previous, e.current, e.following, e.position, e.length))
    found = [score for score, _ in scored_texts(rescored)]
    assert found == pytest.approx(sorted(expected, reverse=True), abs=1e-4)


@pytest.mark.parametrize("values", [{"ml": 1}, {"lm": "1"}, {"lm": float("nan")}])
def test_bad_weights_are_named(values):
    with pytest.raises(ModelError, match=next(iter(values))):
        Weights.from_json(values)


def test_each_detour_is_a_path_that_loses_what_it_says(lattice):
    best, scores = best_path(lattice, WEIGHTS), lattice.scores(WEIGHTS)
    found = list(detours(best, WEIGHTS, np.inf))
    for detour in found:
        path = [*best.arcs[: detour.start], *detour.arcs, *best.arcs[detour.stop :]]
        assert path in paths(lattice)
        assert best.score - scores[path].sum() == pytest.approx(detour.loss)
    assert [one.loss for one in found] == sorted(one.loss for one in found)
    assert len({*best.arcs, *(arc for one in found for arc in one.arcs)}) == len(lattice.arcs)


def test_a_rescored_detour_wins_by_its_gain_and_no_text_comes_or_goes(lattice):
    best, weights = best_path(lattice, WEIGHTS), replace(WEIGHTS, proofreader=2)
    found = list(detours(best, WEIGHTS, np.inf))
    for chosen in found:
        gains = [(one, 50.0 if one is chosen else -50.0) for one in found]
        new = rescored(best, "proofreader", gains, -50.0)
        assert (new.arcs["source"] < new.arcs["target"]).all()
        assert best_path(new, weights).score == pytest.approx(best.score - chosen.loss + 100)
        assert {x for _, x in scored_texts(new)} == {x for _, x in scored_texts(lattice)}
