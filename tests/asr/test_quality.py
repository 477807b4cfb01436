"""Floors on real speech, which a bundled model must not fall through.

Each is a little worse than the model's figure on the same clips. They are dev clips, so the
test sets stay for reporting.
"""

from statistics import mean

import pytest

from asr import Recognizer
from asr.audio import read_audio
from asr.corpora.table import read_table
from asr.scoring import text_error_rate
from egs.benchmarks.harness import HELLO

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def clips(shared_data):
    return lambda name, every: list(read_table(shared_data / "zh" / f"{name}.tsv"))[::every]


@pytest.mark.parametrize(
    ("model", "name", "every", "most"),
    [
        ("zh-small", "everyday/dev", 2, 27.5),
        ("zh-small", "common-voice/dev", 3, 14.7),
        ("zh-base", "everyday/dev", 2, 20.3),
        ("zh-base", "common-voice/dev", 3, 11.8),
        ("zh-large", "everyday/dev", 5, 9.2),
        ("zh-large", "common-voice/dev", 10, 9.5),
    ],
)
def test_character_errors_stay_under_the_ceiling(clips, model, name, every, most):
    chosen, recognizer = clips(name, every), Recognizer.load(model)
    heard = [result.text for result in recognizer.decode_many(clip.audio for clip in chosen)]
    said = [clip.text for clip in chosen]
    assert text_error_rate(said, heard, recognizer.language).percent <= most


@pytest.mark.parametrize("model", ["zh-small", "zh-base", "zh-large"])
def test_a_standard_speakers_tones_are_heard_and_seldom_marked_wrong(clips, model):
    jobs = [(clip.audio, clip.text) for clip in clips("baker/dev", 2)]
    results = Recognizer.load(model).tones_many(jobs)
    syllables = [one for result in results for word in result.words for one in word.syllables]
    assert len(syllables) > 400
    assert 100 * mean(one.heard == one.expected for one in syllables) >= 94
    assert 100 * mean(one.verdict == "wrong" for one in syllables) <= 1.8


def test_joint_decoding_keeps_a_lexicons_word_and_works_live():
    recognizer = Recognizer.load("zh-large", lexicon=["语音石别"])
    session = recognizer.live()
    results = session.feed(read_audio(HELLO)) + session.finish()
    finals = "".join(result.text for result in results if result.final)
    assert finals == recognizer.decode(HELLO).text == "你好欢迎使用语音石别"
