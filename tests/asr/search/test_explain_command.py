"""`toneasr lexicon explain` on the bundled model. The clip says 你好欢迎使用语音识别."""

import pytest

from asr.cli import main
from egs.benchmarks.harness import HELLO


@pytest.fixture
def explain(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["lexicon", "explain", *map(str, arguments)])
        return stop.value.code, *capsys.readouterr()

    return run


def test_a_spoken_word_is_recognised(explain):
    status, out, _ = explain(HELLO, "使用")
    assert status == 0 and out.startswith("使用 (shi3 yong4) is recognised at ")


def test_a_homophone_loses_on_the_language_model(explain):
    lines = explain(HELLO, "始")[1].splitlines()
    assert "loses by" in lines[0] and "始" in lines[2]
    assert lines[3].split()[:2] == ["language", "model"]


def test_a_missing_word_is_tried_as_if_listed(explain):
    lines = explain(HELLO, "宇殷实别")[1].splitlines()
    assert "is in no lexicon" in lines[0] and lines[1].startswith("If listed, 宇殷实别 (yu3 ")


@pytest.mark.parametrize(
    ("audio", "word"), [("absent.wav", "你好"), (HELLO, " "), (HELLO, "привет")]
)
def test_bad_input_gets_one_line(explain, audio, word):
    status, out, err = explain(audio, word)
    assert (status, out) == (1, "") and "error: " in err
