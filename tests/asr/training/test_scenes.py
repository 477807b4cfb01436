from dataclasses import replace

import numpy as np
import pytest
import soundfile

from asr.training.config import SceneConfig
from asr.training.data.scenes import Scenes
from asr.training.devices import placed
from asr.training.pipeline import AcousticRun
from lexicons.errors import ToneasrError

RATE = 16_000
TIMES = np.arange(RATE + 37) / RATE
SPEECH = (np.sin(2 * np.pi * (200 + 300 * TIMES) * TIMES) * (abs(TIMES - 0.5) < 0.3)).astype("f")
NOTHING = SceneConfig(copies=1, sound=0, room=0, talker=0, codec=0)


@pytest.fixture
def hiss(tmp_path):
    soundfile.write(tmp_path / "hiss.wav", np.random.default_rng(0).normal(0, 0.01, 3000), 8000)
    return tmp_path / "hiss.wav"


def added(seed, **changes):
    scenes = Scenes(replace(NOTHING, **changes))
    return scenes(SPEECH, lambda: np.full(99, 0.1, "f"), np.random.default_rng(seed)) - SPEECH


@pytest.mark.parametrize("seed", range(3))
def test_a_sound_fills_the_clip_and_stays_below_the_speech(hiss, seed):
    sound = added(seed, sounds=(hiss,), sound=1)
    assert 2.5 < 20 * np.log10(0.5**0.5 / sound.std()) < 25.5
    assert sound[-1000:].std() == pytest.approx(sound.std(), rel=0.2)


def test_a_room_adds_its_echo_and_delays_nothing(tmp_path):
    response = np.zeros(2000)
    response[[300, 1100]] = 0.9, 0.2
    soundfile.write(tmp_path / "room.wav", response, RATE)
    echo = added(0, rooms=(tmp_path,), room=1)
    assert np.corrcoef(echo[800:], SPEECH[:-800])[0, 1] > 0.999


def test_the_second_talker_is_silent_where_the_speaker_is():
    talker = added(0, talker=1)
    assert talker[4000:12_000].all() and not talker[abs(TIMES - 0.5) > 0.3].any()


@pytest.mark.parametrize("seed", range(8))
def test_a_codec_changes_the_samples_but_not_their_timing(seed):
    coded = SPEECH + added(seed, codec=1)
    assert 0.9 < np.corrcoef(coded, SPEECH)[0, 1] < 1


def test_silent_speech_and_silent_sounds_give_finite_samples(tmp_path):
    soundfile.write(tmp_path / "quiet.wav", np.zeros(800), RATE)
    scenes = Scenes(SceneConfig(1, (tmp_path,), sound=1, talker=1, codec=1))
    for speech in (SPEECH, 0 * SPEECH):
        assert np.isfinite(scenes(speech, lambda: SPEECH[:0], np.random.default_rng(0))).all()


def test_a_folder_with_no_recordings_is_named(tmp_path):
    with pytest.raises(ToneasrError, match="holds no recordings"):
        SceneConfig(sounds=(tmp_path,)).files()


def test_batches_from_a_copy_differ_in_sound_but_not_in_labels(corpus, work, plain, hiss):
    def batch(share):
        config = replace(plain, scenes=replace(NOTHING, sounds=(hiss,), sound=1, share=share))
        with placed(config) as place:
            return AcousticRun(corpus, work, config, place).batches("train")[0]

    clean, noisy = batch(0), batch(1)
    assert np.array_equal(clean["windows"], noisy["windows"])
    assert not np.allclose(clean["rows"], noisy["rows"], atol=1)
