import json

import numpy as np
import pytest

from asr.lattice import ARC, NO_WORD, SYLLABLE, Lattice, Weights
from asr.lattice.paths import best_path
from asr.rescoring import RESCORERS
from asr.spoken import Listener
from asr.training.fitting.tones import Examples, ToneConfig, examples_of, fit_heads
from lexicons.errors import ModelError, ToneasrError
from lexicons.words import Word
from tests.asr.tones.acted import (
    MANDARIN,
    SYLLABLES,
    TONED,
    acted,
    analyse,
    random_script,
    syllables,
)
from tone.classifier import FILE, ToneModel
from tone.features import Context
from tone.spans import in_sequence

BARE = Listener(None, MANDARIN, TONED)


def words(script):
    return [Word(sound, (SYLLABLES[sound],)) for sound in script.split()]


@pytest.fixture(scope="module")
def heads():
    rng = np.random.default_rng(0)
    scripts = [random_script(rng, 20) for _ in range(30)]
    parts = [examples_of(BARE, acted(s, seed=i), words(s), s) for i, s in enumerate(scripts)]
    return fit_heads(Examples.joined(parts), MANDARIN, ToneConfig())


@pytest.fixture
def folder(heads, tmp_path):
    ToneModel(heads).save(tmp_path, MANDARIN)
    return tmp_path


def rivals():
    """ma1 or ma4, then ma2. The first pass prefers ma1."""
    spoken = np.array([(1, 2, 0, 0, 0), (1, 2, 1, 3, 0), (7, 8, 2, 1, 0)], SYLLABLE)
    arcs = [(0, 1, 0, 0, 1, -1), (0, 1, 1, 1, 1, -2), (1, 2, 2, 2, 1, 0), (2, 3, NO_WORD, 0, 0, 0)]
    unscored = (0,) * (len(ARC) - len(arcs[0]))
    return Lattice(np.array([arc + unscored for arc in arcs], ARC), spoken, None)


def test_the_fitted_head_hears_new_speech(folder):
    found = syllables(analyse("ma1 ma2 ma3 ma4 ma5", "ma1 ma1 ma1 ma1 ma1", folder=folder))
    assert [syllable.heard for syllable in found] == list("12345")


@pytest.mark.parametrize("name", ["maxent", "plain"])
def test_rescoring_overturns_a_tone_that_the_pitch_contradicts(folder, name):
    lattice, weights = rivals(), Weights(tone=1.0)
    rescored = RESCORERS[name](Listener(folder, MANDARIN, TONED))(lattice, acted("ma4 ma2"))
    assert best_path(lattice, weights).syllables["contour"].tolist() == [0, 1]
    assert best_path(rescored, weights).syllables["contour"].tolist() == [3, 1]


def test_a_model_with_no_classifier_leaves_the_lattice_alone():
    lattice = rivals()
    assert RESCORERS["maxent"](BARE)(lattice, acted("ma4 ma2")) is lattice


def test_saved_heads_give_the_probabilities_that_were_fitted(heads, folder):
    context = Context(*np.array([[-1, 3], [1, -1], [0, 1], [2, 2], [0, -1]]))
    evidence = BARE.evidence(
        acted("ma4 ma2"), in_sequence([[1, 2], [7, 8]]), context, [SYLLABLES["ma4"]] * 2
    )
    for name, loaded in ToneModel.load(folder, MANDARIN).heads.items():
        groups = {group: evidence.features(group) for group in heads[name].weights}
        assert evidence.log_probs(loaded) == pytest.approx(heads[name].log_probs(groups), abs=0.02)


def test_the_plain_models_weights_are_named_and_make_sense(folder):
    plain = json.loads((folder / FILE).read_text("utf-8"))["heads"]["plain"]["groups"]
    _, *slope = plain["measures"]["F0 slope"]
    assert (np.argmax(slope), np.argmin(slope)) == (1, 3)  # tone 2 rises and tone 4 falls
    assert "previous tone 3" in plain["context"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "Upgrade"),
        ('"F0 slope": [', '"F0 slope": [1, ', "damaged"),
        ('"F0 slope"', '"slope"', "damaged"),
        ('"heard"', '"other"', "damaged"),
        ('"contour":', '"unknown":', "wasn't fitted to this"),
        ('"contours": ["1"', '"contours": ["H"', "aren't those of zh"),
    ],
)
def test_a_damaged_classifier_is_refused_by_name(folder, old, new, message):
    path = folder / FILE
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(ModelError, match=f"{FILE}.*{message}"):
        analyse("ma1", "ma1", folder=folder)


def test_a_clip_that_does_not_say_its_text_teaches_nothing():
    assert examples_of(BARE, acted("ni2 hao3"), words("zai4 jian4"), "") is None


def test_the_heard_head_cannot_be_given_the_texts_tones():
    with pytest.raises(ToneasrError, match="must not see"):
        ToneConfig(heard=("measures", "context"))
