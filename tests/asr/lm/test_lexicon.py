import json
from dataclasses import replace

import numpy as np
import pytest

from asr.lattice import Weights
from asr.lm import NgramModel
from asr.lm.lexicon import Lexicon, Tables
from asr.search.graph import Graph
from asr.search.native import NativeSearch
from lexicons.errors import ModelError
from lexicons.words import Entry, Word
from tests.asr.search.tiny import TINY, TONED, entry, speech, word

ENTRIES = [
    entry("甲", "ba1", 0.25),
    entry("甲", "di2", 0.75),
    Entry(replace(word('"x"\n', "da2-bi2"), pos="v", function=True, se=("se2", "se1"))),
]


@pytest.fixture
def folder(tmp_path):
    Lexicon.compile(ENTRIES, TINY).save(tmp_path / "lexicon")
    return tmp_path / "lexicon"


def test_words_come_back_from_the_folder_as_they_went_in(folder):
    lexicon = Lexicon.load(folder, TINY)
    assert [lexicon.word(number) for number in range(3)] == [entry.word for entry in ENTRIES]


def test_words_that_cant_be_recognised_are_left_out():
    entries = [Entry(Word("?", ())), entry("A", "ba1", 0), entry("B", "ba1")]
    assert Lexicon.compile(entries, TINY).texts == ["B"]


@pytest.mark.parametrize(
    ("change", "message"), [({"format": 2}, "pgrade toneasr"), ({"language": "zh"}, 'for "zh"')]
)
def test_a_lexicon_of_another_format_or_language_is_refused(folder, change, message):
    header = folder / "lexicon.json"
    header.write_text(json.dumps(json.loads(header.read_text()) | change))
    with pytest.raises(ModelError, match=message):
        Lexicon.load(folder, TINY)


def test_a_damaged_file_is_refused_or_reads_the_same(folder):
    path, rng = folder / "tables.npz", np.random.default_rng(0)
    whole, refused = path.read_bytes(), 0
    for at in rng.integers(len(whole), size=150):
        flipped = whole[:at] + bytes([whole[at] ^ 1 << rng.integers(8)]) + whole[at + 1 :]
        path.write_bytes(flipped if at % 4 else whole[:at])
        try:
            assert Lexicon.load(folder, TINY).word(2) == ENTRIES[2].word
        except ModelError as error:
            refused += str(folder) in str(error)
    assert refused > 75


@pytest.mark.parametrize("name", Tables._fields)
def test_wrong_tables_are_refused_or_search_safely(folder, name):
    good, lm = Lexicon.load(folder, TINY), NgramModel.build([["甲"]])
    array, refused = getattr(good.tables, name), 0
    for wrong in array[:-1], array + 1, array - 1, array * 0, array[None], array + np.nan, array[0]:
        replace(good, tables=good.tables._replace(**{name: wrong})).save(folder)
        try:
            graph = Graph.build(Lexicon.load(folder, TINY), lm, TONED, TINY)
            NativeSearch(graph)([speech("ba1 da2 bi2")], Weights())
        except ModelError:
            refused += 1
    assert refused >= 3
