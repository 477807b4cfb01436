import numpy as np
import pytest

from asr.decoding.trust import Doubts, word_confidences
from asr.lattice import Weights
from asr.lattice.paths import best_path
from asr.result import SpokenSyllable, SpokenWord
from asr.search.native import NativeSearch
from asr.training.fitting.confidence import calibrated
from tests.asr.search.tiny import TINY, entry, graph_of, speech

SEARCH = NativeSearch(graph_of([entry("A", "ba1")], [["A", "A"]]))
WARY = Weights(wariness=2)
CLEAR, MUDDLED = speech("ba1"), speech("ba1/di2", doubt=0.1)


def path_of(log_probs):
    return best_path(SEARCH([log_probs], Weights())[0], Weights())


def sure(log_probs, weights=WARY):
    return word_confidences(path_of(log_probs), log_probs, weights)


def test_a_word_with_no_rival_is_doubted_only_where_the_network_hesitates():
    clear, muddled = sure(np.vstack([CLEAR, *[speech("")] * 120, MUDDLED]))
    assert clear > 0.95 and muddled < 0.5


def test_silence_has_no_confidences():
    assert sure(speech("")) == sure(speech("")[:0]) == []


def test_calibration_learns_how_often_muddled_words_are_right():
    heard, said = [CLEAR] * 4 + [MUDDLED] * 4, ["A"] * 6 + ["B"] * 2
    weights = calibrated(Weights(), list(map(path_of, heard)), heard, said, TINY)
    assert sure(CLEAR, weights) + sure(MUDDLED, weights) == pytest.approx([1, 0.5], abs=0.05)


def warnings_of(*confidences, larger=""):
    doubts, syllable = Doubts(larger), SpokenSyllable("a", "a", 0, 1, "1", "1", "1", {})
    for start, confidence in enumerate(confidences):
        doubts.add([SpokenWord("a", start, start + 1, confidence, (syllable,))])
        doubts.add([])
    return doubts.warnings()


def test_a_recording_gets_one_warning_that_says_where_and_names_a_larger_model():
    [whole], [part] = warnings_of(0.3, 0.2, larger="big"), warnings_of(0.9, 0.9, 0.2, 0.9)
    assert whole.startswith("the text is unreliable") and "the model big" in whole
    assert part.startswith("25% of the text, from 2.0 s,") and "model" not in part


@pytest.mark.parametrize("confidences", [[], [0.6], [0.9] * 20 + [0.1]])
def test_silence_good_speech_and_one_bad_moment_get_no_warning(confidences):
    assert warnings_of(*confidences) == ()
