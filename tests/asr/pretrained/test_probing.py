from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from asr.corpora import Utterance
from asr.pretrained.config import EncoderConfig
from asr.pretrained.rows import encoder_rows
from asr.probing.sampling import AlignedClip, sample
from lexicons.errors import ToneasrError
from lexicons.language import get_language
from lexicons.words import Syllable, Word

torch = pytest.importorskip("torch")

from asr.pretrained.encoder import load_encoder  # noqa: E402
from asr.probing import report  # noqa: E402
from asr.probing.codebook import load_quantiser  # noqa: E402
from asr.probing.states import probe_encoder  # noqa: E402

HERTZ = {"1": 1500, "3": 150, "5": 500}
MA = Syllable("ma", "ma", ("m", "a"), "1", "1", "1")


def clips(count, speakers):
    """Twelve beeps a clip, whose pitch gives the tone."""
    random = np.random.default_rng(0)
    spans = np.arange(12)[:, None] * 10 + [0, 10]
    for number in range(count):
        tones = random.choice(list(HERTZ), 12).tolist()
        hertz = np.repeat([HERTZ[tone] for tone in tones], 1600)
        samples = np.sin(2 * np.pi * hertz.cumsum() / 16000).astype("f4") / 2
        syllables = [replace(MA, expected=tone) for tone in tones]
        yield AlignedClip(samples, str(number % speakers), syllables, spans)


@pytest.mark.parametrize(("name", "speakers"), [("whisper", 3), ("xlsr", 1), ("hubert", 3)])
def test_audible_tones_are_found_and_reported(name, speakers, checkpoints, tmp_path):
    config = EncoderConfig(str(checkpoints[name][0]), (0, 2))
    found = probe_encoder(config, clips(12, speakers), get_language("zh"))
    assert [scores.layer for scores in found.layers] == [0, 2]
    assert found.layers[0].tones.accuracy > 0.9
    assert found.held_out == ("speakers" if speakers == 3 else "clips")
    text = report.tables(found)
    assert "F1 5" in text
    assert "F1 neutral" in text
    assert ("Codevectors of" in text) == (name == "xlsr")
    if name == "xlsr":
        report.plot(found, tmp_path / "probe.png")
        assert (tmp_path / "probe.png").read_bytes().startswith(b"\x89PNG")


def test_codevectors_are_those_of_the_checkpoints_own_quantiser(checkpoints, sound):
    from transformers import Wav2Vec2ForPreTraining

    config, samples = EncoderConfig(str(checkpoints["xlsr"][0]), (0,)), sound(9600)
    quantiser = load_quantiser(config, load_encoder(config))
    codes = quantiser.codes(torch.from_numpy(encoder_rows(samples, config)))
    model = Wav2Vec2ForPreTraining.from_pretrained(config.name).requires_grad_(False)
    wave = torch.from_numpy(np.pad((samples - samples.mean()) / samples.std(), 40))[None]
    theirs = model.quantizer(model.wav2vec2(wave).extract_features)[0][0]
    np.testing.assert_allclose(quantiser.codebooks[[0, 1], codes].reshape(30, -1), theirs)


def test_too_little_speech_is_refused(checkpoints):
    config = EncoderConfig(str(checkpoints["whisper"][0]), (0,))
    with pytest.raises(ToneasrError, match="got 24 in 2"):
        probe_encoder(config, clips(2, 2), get_language("zh"))


def test_a_sample_takes_each_speaker_in_turn():
    clip = Utterance("", Path(), 0, None, "", "ma", (Word("ma", (MA,)),), duration=2)
    corpus = [replace(clip, speaker=speaker) for speaker in "aaaabbc"]
    assert "".join(utterance.speaker for utterance in sample(corpus, 9)) == "abcab"
