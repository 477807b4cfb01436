import numpy as np
import pytest

from asr.decoding.phrasing import BreakModel, punctuated
from asr.decoding.transcriber import restyled
from asr.result import SpokenSyllable, SpokenWord
from asr.training.fitting.breaks import best_threshold, fit_break_model, written_breaks
from lexicons.language import get_language
from lexicons.writing import style_of, writing_of

ZH = get_language("zh")


def spoken(*timed):
    return [
        SpokenWord(
            text,
            start,
            start + 0.4,
            1 / (1 + start),
            tuple(
                SpokenSyllable(letter, "", start, start + 0.4, "1", "1", "1", {}) for letter in text
            ),
        )
        for text, start in timed
    ]


@pytest.mark.parametrize(
    ("text", "words", "labels", "marks"),
    [
        ("今天下雨，不去了。", "今天 下雨 不去 了", [0, 1, 0], 1),
        ("今天下雨，不去了。", "天 下 语 步 去", [0, 0, 1, 0], 1),
        ("今天下雨，不去了。", "今天 下雨 啊 不去 了", [0, 1, 0, 0], 1),
        ("今天下雨，不去了。", "今天 下 雨布 去了", [0, 0, 0], 1),
        ("「约翰·史密斯」跑了3.5公里", "约翰 史密斯 跑了 三点五 公里", [0, 0, 0, 0], 0),
        ("好，好。", "", [], 1),
    ],
)
def test_a_prompts_marks_are_carried_over_to_the_recognised_words(text, words, labels, marks):
    assert written_breaks(text, words.split(), ZH) == (labels, marks)


def test_the_threshold_gives_the_best_f1():
    assert best_threshold([0.9, 0.8, 0.6, 0.6, 0.6, 0.1], [1, 1, 1, 0, 1, 0]) == 0.6


def test_fitting_learns_from_words_as_well_as_pauses_and_survives_saving(tmp_path):
    random = np.random.default_rng(0)
    pauses, cued = random.exponential(0.1, 3000), random.random(3000) < 0.1
    found = [
        {"pause:seconds": pause, f"word:after {'但是' if cue else '的'}": 1.0}
        for pause, cue in zip(pauses, cued, strict=True)
    ]
    labels = (pauses > 0.3) | cued
    fit_break_model(found, labels).save(tmp_path / "breaks.json")
    model = BreakModel.load(tmp_path / "breaks.json")
    assert np.mean((np.array(model.chances(found)) >= model.threshold) == labels) > 0.99


def test_with_nothing_fitted_a_long_pause_is_a_break(tmp_path):
    model = BreakModel.load(tmp_path / "breaks.json")
    short, long = model.chances([{"pause:seconds": 0.2}, {"pause:seconds": 0.4}])
    assert short < model.threshold < long


@pytest.mark.parametrize(("at_pause", "last"), [(True, "。"), (False, "")])
def test_breaks_become_commas_stops_and_question_marks(at_pause, last):
    words = spoken(("喂", 0), ("你好", 0.6), ("吗", 1), ("我", 3), ("很好", 3.4))
    marked = punctuated(words, [0.9, 0.1, 0.9, 0.2], 0.5, writing_of(ZH), at_pause)
    assert [word.punctuation for word in marked] == ["，", "", "？", "", last]


def test_digits_merge_words_and_keep_their_syllables_but_not_across_a_mark():
    words = spoken(("一百", 0), ("零五", 0.4), ("二十", 1), ("三", 2))
    words = punctuated(words, [0, 1, 1], 0.5, writing_of(ZH), at_pause=False)
    merged = restyled(words, style_of(ZH, "digits"))
    assert [word.text + word.punctuation for word in merged] == ["105，", "20，", "三"]
    assert (merged[0].start, merged[0].end, merged[0].confidence) == (0, 0.8, 1 / 1.4)
    assert [syllable.text for syllable in merged[0].syllables] == list("一百零五")
