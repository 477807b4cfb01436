"""What the first release stored still opens. Commit 0f2ae46 wrote everything in `1/`.

The model, corpus and checkpoint are from `egs/toy` with a narrower network, and the encoder is a
tiny random Whisper. Never make them again.
"""

from pathlib import Path

import numpy as np
import pytest

from asr import Recognizer
from asr.corpora import load_split
from asr.lm import NgramModel
from asr.model.folder import ModelFolder
from asr.pretrained.config import EncoderConfig
from asr.pretrained.runtime import OnnxEncoder
from lexicons.files import read_lexicon
from lexicons.language import get_language

STORED = Path(__file__).with_name("1")


def test_a_model_folder_decodes_and_hears_tones():
    recognizer = Recognizer.load(STORED / "model")
    assert recognizer.decode(STORED / "clip.wav", punctuate=True).text == "他不卖书。"
    words = recognizer.tones(STORED / "clip.wav", text="他不卖书").words
    assert [syllable.heard for word in words for syllable in word.syllables] == list("1241")


def test_a_tuned_encoder_gives_the_states_that_it_did():
    encoder = OnnxEncoder(EncoderConfig(str(STORED / "encoder"), (1,)))
    states = encoder(np.sin(np.arange(800, dtype=np.float32)).reshape(10, 80))
    assert states[-1, :4] == pytest.approx([-1.11, -0.37, -0.38, -0.57], abs=0.05)


def test_a_language_model_scores_as_it_did():
    lm = NgramModel.load(STORED / "model/lm")
    assert len(lm.words) == 28
    assert lm.score(["他", "不", "卖书"]) == pytest.approx(-7.9065, abs=1e-3)


def test_lexicons_keep_their_readings_and_weights():
    names = read_lexicon(STORED / "names.tsv", get_language("zh"))
    assert [(entry.word.text, entry.weight) for entry in names] == [
        ("曾轶可", 1.0),
        ("阿司匹林", 2.0),
        ("WiFi", 1.0),
    ]
    assert [s.base + s.citation for s in names[2].word.syllables] == ["wai1", "fai1"]
    built = {
        entry.word.text: entry.word
        for entry in read_lexicon(STORED / "built.tsv", get_language("bo"))
    }
    assert (built["ཉ་རྩི"].se, built["ཉ་རྩི"].pos) == (("se2",), "NOUN")
    assert [syllable.expected for syllable in built["མ་མཐོང"].syllables] == ["H", "H"]


def test_a_prepared_corpus_streams_whole():
    sizes = [len(list(load_split(STORED / "corpus", split))) for split in ("train", "dev", "test")]
    assert sizes == [70, 10, 10]
    first = next(load_split(STORED / "corpus", "test"))
    assert (first.text, [s.expected for s in first.syllables]) == ("他不卖书", list("1241"))


def test_a_checkpoint_has_every_weight_of_the_network_read_back_from_its_model():
    pytest.importorskip("torch")
    from asr.training.checkpoints import Checkpoints
    from asr.training.network.export import load_network

    state = Checkpoints(STORED, "run").latest()
    assert state["step"] == 300 and all(saved["state"] for saved in state["optimisers"])
    network = load_network(ModelFolder.open(STORED / "model"))
    saved = {name.removeprefix("network."): value for name, value in state["weights"].items()}
    assert not network.load_state_dict(saved, strict=False).missing_keys
