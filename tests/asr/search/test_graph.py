from concurrent.futures import ThreadPoolExecutor

import pytest

from asr.lattice import Weights
from asr.lattice.paths import best_path
from asr.lm import NgramModel
from asr.search.graph import Graph
from asr.search.native import NativeSearch
from lexicons.errors import ToneasrError
from tests.asr.search.tiny import TINY, TONED, entry, graph_of, speech

ENTRIES = [entry("A", "ba1"), entry("B", "ba2"), entry("C", "di2"), entry("D", "da1")]
FILLERS = [["B", "D"], ["C"], ["D", "A"]]
BASE = graph_of(ENTRIES, [["A", "A"], *FILLERS])
NAME = entry("XYZ", "di2-da1-bi1")  # no word of the model has the syllable bi1


def best(graph, reading, doubt=8.0):
    return best_path(NativeSearch(graph)([speech(reading, doubt=doubt)], Weights())[0], Weights())


def test_a_word_and_a_syllable_that_the_model_never_saw_are_recognised():
    found = best(BASE.with_entries([NAME]), "ba1 di2 da1 bi1 ba1")
    assert found.texts == ["A", "XYZ", "A"]
    assert found.words[1] == NAME.word


def test_a_users_word_takes_sandhi_from_its_neighbour():
    graph = BASE.with_entries([entry("XY", "bi1-bi2")])
    assert best(graph, "bi1 bi1 di2").texts == ["XY", "C"]


@pytest.mark.parametrize("weight", [1, 1e6, 1e300])
def test_the_start_of_a_boosted_word_changes_nothing(weight):
    graph = BASE.with_entries([entry("XYZ", "di2-da1-bi1", weight)])
    plain, boosted = best(BASE, "di2 da1 ba1"), best(graph, "di2 da1 ba1")
    assert (boosted.texts, boosted.score) == (plain.texts, pytest.approx(plain.score))


def test_silence_gives_no_word_however_boosted():
    assert best(BASE.with_entries([entry("X", "bi1", 1e9)]), "").texts == []


def test_a_greater_weight_overcomes_more_doubt():
    def found(weight):
        return best(BASE.with_entries([entry("C", "di2", weight)]), "di2 da1/di2", 3.5).texts

    assert found(0.1) == ["C", "D"]
    assert found(5) == ["C", "C"]


def test_a_users_reading_replaces_ours():
    graph = BASE.with_entries([entry("A", "bi2")])
    assert best(graph, "bi2").texts == ["A"]
    assert "A" not in best(graph, "ba1").texts
    assert {graph.word(number).syllables[0].base for number in graph.numbers("A")} == {"bi"}


def test_a_closed_vocabulary_has_only_its_own_words():
    graph = BASE.with_entries([NAME], closed=True)
    assert best(graph, "ba1 di2 da1 bi1 ba2 ba1 di2 da1 bi1 ba1").texts == ["XYZ", "XYZ"]
    with pytest.raises(ToneasrError, match="at least one word"):
        BASE.with_entries([], closed=True)


def test_lexicons_in_other_threads_leave_each_other_and_the_model_alone():
    def decode(number):
        graph = BASE.with_entries([entry(f"name{number}", "bi1-bi1"), entry("A", "bi2")])
        return best(graph, "bi1 bi1").texts

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(decode, range(16))) == [[f"name{n}"] for n in range(16)]
    assert best(BASE, "ba1").texts == ["A"]


def test_another_language_model_brings_its_own_words(tmp_path, caplog):
    NgramModel.build([["bi1-bi1", "C"], ["junk"]]).to_arpa(tmp_path / "own.arpa")
    graph = Graph.build(BASE.lexicons[0], NgramModel.load(tmp_path / "own.arpa"), TONED, TINY)
    assert best(graph, "bi1 bi1 di2 da1").texts == ["bi1-bi1", "C", "D"]
    assert "junk" in caplog.text


def test_a_language_model_of_another_language_is_refused():
    with pytest.raises(ToneasrError, match="no word of the language model"):
        Graph.build(BASE.lexicons[0], NgramModel.build([["hello", "world"]]), TONED, TINY)


def test_adding_words_shares_the_models_tree():
    graph = BASE.with_entries([NAME]).with_entries([entry("XYZ", "bi2")])
    assert graph.forest.large is BASE.forest.large
    assert best(graph, "ba1 bi2").texts == ["A", "XYZ"]
    assert "XYZ" not in best(graph, "di2 da1 bi1").texts


def test_a_long_list_joins_the_large_tree_and_its_words_can_still_be_replaced(monkeypatch):
    monkeypatch.setattr("asr.search.graph.forest._SMALL", 2)
    listed = BASE.with_entries([NAME, entry("P", "bi1-bi1"), entry("A", "bi2")])
    graph = listed.with_entries([entry("P", "di1")])
    assert graph.forest.large is listed.forest.large is not BASE.forest.large
    assert best(graph, "di2 da1 bi1 da1 bi2 di1").texts == ["XYZ", "D", "A", "P"]
    assert [graph.word(number).syllables[0].base for number in graph.numbers("P")] == ["di"]


@pytest.mark.parametrize("weight", [100, 1e9])
def test_no_weight_forces_a_word_onto_clear_speech(weight):
    graph = BASE.with_entries([entry("X", "di1", weight)])
    assert best(graph, "da1/di1", doubt=6).texts == ["D"]


def test_rarity_favours_the_unit_that_text_has_less_of():
    graph = graph_of([entry("A", "ba1"), entry("B", "bi1")], [["A"] * 30 + ["B"]], order=1)
    rarity = dict(zip(TONED.symbols, graph.rarities, strict=True))
    assert rarity["<blank>"] == 0 and rarity["i:2"] > rarity["i:1"] > 0 > rarity["a:1"]
    for weights, wanted in (Weights(lm=0), "A"), (Weights(lm=0, rarity=1), "B"):
        [lattice] = NativeSearch(graph)([speech("ba1/bi1", doubt=0.3)], weights)
        assert best_path(lattice, weights).texts == [wanted]


def test_a_language_model_that_lacks_most_words_makes_no_unit_rare():
    assert not Graph.build(BASE.lexicons[0], NgramModel.build([["A"]]), TONED, TINY).rarities.any()
