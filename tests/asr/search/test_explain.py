import pytest

from asr.lattice import Weights
from asr.search.native.explain import Outcome, closest, explain
from tests.asr.search.tiny import entry, graph_of, speech

ENTRIES = [entry("A", "ba1"), entry("B", "ba2"), entry("D", "da1"), entry("EF", "di1-bi1")]
GRAPH = graph_of(ENTRIES, [["D", "A"], ["D", "B"], ["EF"]])


def explained(text, reading, doubt=8.0, start=0.0):
    log_probs = speech(reading, doubt=doubt)
    return explain(text, GRAPH, Weights(), log_probs, lambda lattice: lattice, start)


@pytest.mark.parametrize("text", ["A", "AD"])
def test_a_recognised_word_is_placed_in_time_even_if_shorter_words_spell_it(text):
    found = explained(text, "da1 ba1 da1", start=10)
    assert (found.outcome, found.seconds) == (Outcome.RECOGNISED, pytest.approx(10.2))


@pytest.mark.parametrize(("doubt", "outcome"), [(3, Outcome.LOST), (19, Outcome.PRUNED)])
def test_a_loser_shows_the_score_on_which_it_lost(doubt, outcome):
    found = explained("B", "da1 ba1/ba2", doubt)
    assert (found.outcome, found.chosen, found.rival) == (outcome, "DA", "DB")
    assert found.gains["acoustic"] == pytest.approx(-doubt, abs=1e-3)
    assert found.loss == pytest.approx(doubt, abs=1e-3)


def test_a_word_that_nothing_sounds_like_is_unheard():
    assert explained("EF", "da1 ba1").outcome is Outcome.UNHEARD


def test_the_stretch_where_the_word_came_closest_is_reported():
    stretches = [explained("B", "da1 ba1/ba2", doubt, doubt) for doubt in (19, 2, 5)]
    assert closest(stretches) is stretches[1]
