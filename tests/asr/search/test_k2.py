import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from asr.lattice import Weights
from asr.lattice.paths import best_path, nbest
from asr.search import SEARCHES
from asr.search.k2 import K2Search
from asr.search.k2.lattice import K2Beams
from asr.search.k2.loading import load_backend
from asr.search.native import NativeSearch
from lexicons.errors import ToneasrError
from tests.asr.search import tiny

WEIGHTS = Weights(lm=0.8, lexicon=0.6, word=-0.3, syllable=1.0)
WIDE = K2Beams(200.0, 100.0, 100_000, 1000)
ENTRIES = [
    tiny.entry("A", "ba1"),
    tiny.entry("B", "ba1"),
    tiny.entry("C", "di2"),
    tiny.entry("D", "ba2"),
    tiny.entry("EF", "da1-bi2"),
]
SENTENCES = [["A", "C"], ["A", "C", "EF"], ["EF", "B"], ["EF", "B"], ["D", "C"]]


@pytest.fixture
def cache(real_k2, tmp_path, monkeypatch):
    monkeypatch.setenv("TONEASR_CACHE", str(tmp_path))
    return tmp_path / "graphs"


@pytest.fixture(scope="module")
def graph():
    return tiny.graph_of(ENTRIES, SENTENCES)


def texts(search, *readings):
    lattices = search([tiny.speech(reading) for reading in readings], WEIGHTS)
    return ["".join(best_path(lattice, WEIGHTS).texts) for lattice in lattices]


@pytest.mark.parametrize("units", [tiny.TONED, tiny.WholeSyllables()], ids=["toned", "whole"])
@pytest.mark.parametrize("ngrams", [1000, 3], ids=["all n-grams", "pruned graph"])
def test_the_best_path_is_that_of_exhaustive_search(cache, units, ngrams):
    for seed in range(12):
        case = tiny.random_case(seed, units)
        scores = tiny.exhaustive(case, WEIGHTS)
        [lattice] = K2Search(case.graph, WIDE, ngrams)([case.log_probs], WEIGHTS)
        path = best_path(lattice, WEIGHTS)
        assert path.score == pytest.approx(max(scores.values()), abs=1e-3), seed
        assert path.score == pytest.approx(scores[tuple(path.texts)], abs=1e-3), seed


def test_scores_syllables_and_rivals_are_those_of_the_native_search(cache, graph):
    batch = [np.repeat(tiny.speech("da1 bi2 ba1/ba2 di2", doubt=1), 2, axis=0)]
    [ours], [native] = SEARCHES["k2"](graph)(batch, WEIGHTS), NativeSearch(graph)(batch, WEIGHTS)
    for found, wanted in zip(nbest(ours, WEIGHTS, 3), nbest(native, WEIGHTS, 3), strict=True):
        assert found.texts == wanted.texts
        assert found.syllables.tolist() == wanted.syllables.tolist()
        for name in "acoustic", "lm", "lexicon":
            total = native.arcs[name][wanted.arcs].sum()
            assert ours.arcs[name][found.arcs].sum() == pytest.approx(total, abs=1e-3)


def test_a_long_words_syllable_bonus_does_not_crowd_out_short_words(cache):
    entries = [*ENTRIES, tiny.entry("GHIJKL", "ba1-bi2-bi2-bi2-bi2-bi2")]
    weights = replace(WEIGHTS, syllable=6.0)
    search = K2Search(tiny.graph_of(entries, [*SENTENCES, ["GHIJKL"]]), K2Beams(search=14.0))
    [lattice] = search([tiny.speech("ba1 di2")], weights)
    assert best_path(lattice, weights).texts == ["A", "C"]


def test_a_batch_keeps_its_order_and_may_hold_silence(cache, graph):
    found = texts(K2Search(graph), "ba1 di2", "", "da1 bi2 ba1", "di2")
    assert found == ["AC", "", "EFB", "C"]


def test_threads_get_their_own_answers(cache, graph):
    search, readings = K2Search(graph), ["ba1 di2", "da1 bi2 ba1", "di2"] * 8
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda reading: texts(search, reading)[0], readings))
    assert found == ["AC", "EFB", "C"] * 8


def test_a_clip_cut_inside_a_word_keeps_the_words_before_it(cache, graph):
    [lattice] = K2Search(graph)([tiny.speech("ba1 di2 da1 bi2")[:-7]], WEIGHTS)
    assert best_path(lattice, WEIGHTS).texts[:2] == ["A", "C"]


def test_a_users_word_gets_a_graph_of_its_own(cache, graph):
    extended = graph.with_entries([tiny.entry("XY", "bi1-da2")])
    assert texts(K2Search(extended), "ba1 bi1 da2") == ["AXY"]
    assert "XY" not in texts(K2Search(graph), "ba1 bi1 da2")[0]
    assert len(list(cache.iterdir())) == 2


def test_the_graph_is_compiled_once_and_again_if_damaged(cache, graph, caplog):
    caplog.set_level("INFO")
    for _ in range(2):
        assert texts(K2Search(graph), "ba1 di2") == ["AC"]
    assert caplog.text.count("compiling") == 1
    [path] = cache.iterdir()
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    assert texts(K2Search(graph), "ba1 di2") == ["AC"]
    assert caplog.text.count("compiling") == 2


def test_old_graphs_are_dropped_from_the_cache(cache, graph):
    search = K2Search(graph)
    for step in range(6):
        search([tiny.speech("ba1")], replace(WEIGHTS, lm=0.5 + step / 10))
    assert len(list(cache.iterdir())) == 4


@pytest.mark.parametrize(
    ("k2_source", "cuda", "wanted"),
    [
        (None, None, ["k2 is not installed", "+cpu.torch2.9.1", "torch==2.9.1", "/cpu.html"]),
        (
            "raise ImportError('k2 was built using PyTorch 1.13.1')",
            "12.8",
            ["doesn't work with torch 2.9.1", "1.13.1", "+cuda12.8.torch2.9.1", "/cuda.html"],
        ),
    ],
)
def test_without_a_fitting_k2_the_message_has_the_command(
    tmp_path, monkeypatch, k2_source, cuda, wanted
):
    torch = SimpleNamespace(__version__="2.9.1+local", version=SimpleNamespace(cuda=cuda))
    monkeypatch.setitem(sys.modules, "torch", torch)
    monkeypatch.delitem(sys.modules, "asr.search.k2.backend", raising=False)
    monkeypatch.setitem(sys.modules, "k2", None)
    if k2_source:
        del sys.modules["k2"]
        (tmp_path / "k2.py").write_text(k2_source)
        monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ToneasrError) as raised:
        load_backend()
    assert all(part in str(raised.value) for part in wanted)
