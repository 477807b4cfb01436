"""The Python API on the bundled model and the sample clip."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile
import soxr

from asr import Recognizer
from asr.audio import AudioError, read_audio
from asr.lm import NgramModel
from egs.benchmarks.harness import HELLO
from egs.benchmarks.sounds import encode, non_speech
from lexicons.errors import ToneasrError

SAID = "你好欢迎使用语音识别"
SAMPLES = read_audio(HELLO)


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load(threads=2)


def syllables(result):
    return [syllable for word in result.words for syllable in word.syllables]


def test_a_result_has_words_times_and_three_tones(recognizer):
    result = recognizer.decode(HELLO)
    assert (result.audio, result.text, result.warnings) == (str(HELLO), SAID, ())
    assert result.duration == len(SAMPLES) / 16000
    found = syllables(result)
    assert " ".join(s.base for s in found) == "ni hao huan ying shi yong yu yin shi bie"
    assert (found[0].citation, found[0].expected) == ("3", "2")
    times = [time for s in found for time in (s.start, s.end)]
    assert times == sorted(times) and times[0] >= 0 and times[-1] <= result.duration
    assert sum(s.heard == s.expected for s in found) >= 7
    assert all(sum(s.probabilities.values()) == pytest.approx(1, abs=1e-4) for s in found)
    assert all(0 < word.confidence <= 1 for word in result.words)


def test_samples_give_the_same_words_as_their_file(recognizer):
    words = recognizer.decode(HELLO).words
    assert recognizer.decode(SAMPLES, 16000).words == words
    assert recognizer.decode((SAMPLES, 16000)).words == words


@pytest.mark.parametrize(
    "form", ["quiet", "offset", "clipped", "inverted", "one-sided", "8 kHz", "44.1 kHz", "m4a"]
)
def test_the_form_of_the_audio_changes_neither_text_nor_times(recognizer, tmp_path, form):
    audio = {
        "quiet": lambda: (SAMPLES / 1000, 16000),
        "offset": lambda: (SAMPLES / 2 + 0.4, 16000),
        "clipped": lambda: (np.clip(2 * SAMPLES / SAMPLES.max(), -1, 1), 16000),
        "inverted": lambda: (np.outer(SAMPLES, [1, -1]), 16000),
        "one-sided": lambda: (np.outer(SAMPLES, [0, 1]), 16000),
        "8 kHz": lambda: (soxr.resample(SAMPLES, 16000, 8000), 8000),
        "44.1 kHz": lambda: (soxr.resample(SAMPLES, 16000, 44100), 44100),
        "m4a": lambda: encode(tmp_path / "a.m4a", SAMPLES, 16000, "aac"),
    }[form]()
    found, original = syllables(recognizer.decode(audio)), syllables(recognizer.decode(HELLO))
    assert [s.base for s in found] == [s.base for s in original]
    assert [s.start for s in found] == pytest.approx([s.start for s in original], abs=0.06)


@pytest.mark.parametrize("name", list(non_speech(1)))
def test_noise_and_music_give_no_words_even_with_a_boosted_lexicon(recognizer, name):
    sound = non_speech(6)[name]
    result = recognizer.decode(sound, 16000, lexicon=[("嗯", "", 100), ("阿司匹林", "", 100)])
    assert (result.text, result.words, result.duration) == ("", (), 6)


@pytest.mark.parametrize("count", [0, 1, 160, 500, 1000])
def test_a_moment_of_sound_gives_an_empty_result(recognizer, count):
    noise = np.random.default_rng(0).normal(size=count)
    assert recognizer.decode(noise, 44100, nbest=3, punctuate=True, digits=True).text == ""
    assert recognizer.tones(noise, 16000).text == ""


def test_a_clip_cut_in_mid_word_keeps_the_words_before_it(recognizer):
    last = syllables(recognizer.decode(HELLO))[7]
    clip = SAMPLES[: round((last.start + 0.05) * 16000)]
    assert recognizer.decode(clip, 16000).text.startswith(SAID[:6])


def test_a_long_recording_streams_in_order_and_loses_nothing(recognizer):
    spaced = np.pad(SAMPLES, (0, 4 * 16000 - len(SAMPLES)))
    long = np.concatenate([level * spaced for level in [1, 0.1, 0.5] * 5])
    parts = list(recognizer.stream(long, 16000))
    assert len(parts) > 3
    whole = recognizer.decode(long, 16000, nbest=3)
    assert whole.text == "".join(part.text for part in parts)
    assert whole.text.replace("您", "你") == SAID * 15  # a greeting that the LM finds as likely
    starts = np.array([s.start for s in syllables(whole)]).reshape(15, -1)
    assert starts - starts[0] == pytest.approx(np.outer(4 * np.arange(15), [1] * 10), abs=0.08)
    assert whole.duration == 60
    assert whole.nbest[0].text == whole.text and len({other.text for other in whole.nbest}) == 3


@pytest.mark.parametrize("fork", [False, True])
def test_a_batch_gives_what_each_file_gives_alone_and_goes_on_after_a_bad_one(tmp_path, fork):
    recognizer = Recognizer.load(threads=2, fork=fork)
    soundfile.write(half := tmp_path / "half.wav", SAMPLES[:24000], 16000)
    files = [HELLO, half, tmp_path / "absent.wav", HELLO, half]
    results = list(recognizer.decode_many(files))
    assert isinstance(results.pop(2), AudioError)
    assert results == [recognizer.decode(HELLO), recognizer.decode(half)] * 2


def test_lexicons_of_different_calls_and_threads_do_not_mix(recognizer):
    def heard(word):
        return recognizer.decode(HELLO, lexicon=word and [(word, "yu3 yin1 shi2 bie2", 4)]).text

    words = ["雨音石别", None, "羽茵时别", "ASR"] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(heard, words)) == [SAID[:6] + (word or SAID[6:]) for word in words]


def test_a_calls_lexicon_adds_to_the_recognisers(tmp_path):
    (tmp_path / "names.tsv").write_text("雨音石别\tyu3 yin1 shi2 bie2\t4\n", encoding="gbk")
    own = Recognizer.load(lexicon=tmp_path / "names.tsv", encoding="gbk")
    assert own.decode(HELLO, lexicon=[("獾莹史用", "", 4)]).text == "你好獾莹史用雨音石别"
    assert own.decode(HELLO).text == "你好欢迎使用雨音石别"


def test_a_closed_vocabulary_allows_only_its_own_words(recognizer):
    words = ["拟好", "欢迎使用", "雨音", "石别", "再见"]
    result = recognizer.decode(HELLO, lexicon=words, closed=True)
    assert [word.text for word in result.words] == words[:4]
    with pytest.raises(ToneasrError, match="closed vocabulary needs a lexicon"):
        recognizer.decode(HELLO, closed=True)


def test_a_users_arpa_model_chooses_the_words(tmp_path):
    sentence = ["你好", "欢迎", "使用", "雨音", "识别"]
    NgramModel.build([sentence, sentence[:2]] * 5).to_arpa(tmp_path / "own.arpa")
    assert Recognizer.load(lm=tmp_path / "own.arpa").decode(HELLO).text == "".join(sentence)


def test_without_rescoring_the_models_other_weights_are_used(recognizer):
    plain = Recognizer.load(rescore=False)
    assert plain.weights.tone == 0 < recognizer.weights.tone
    assert plain.decode(HELLO).text.startswith(SAID[:6])


def test_punctuation_and_script_are_options(recognizer):
    paused = np.concatenate([SAMPLES, np.zeros(16000), SAMPLES])
    result = recognizer.decode(paused, 16000, punctuate=True, traditional=True, nbest=2)
    assert result.text.replace("，", "") == "你好歡迎使用語音識別。" * 2
    assert "".join(s.text for s in syllables(result)) == result.nbest[0].text


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"threads": 0}, "at least 1"), ({"search": "fast"}, "native"), ({"rescore": "x"}, "maxent")],
)
def test_a_bad_setting_is_refused_with_the_choices(settings, cause):
    with pytest.raises(ToneasrError, match=cause):
        Recognizer.load(**settings)
