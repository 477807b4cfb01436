import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.text import Text
from praatio import textgrid
from rich.cells import cell_len

from asr.outputs import WRITERS, plot
from asr.outputs.mean_contours import BEFORE, MeanContours
from asr.outputs.syllables import syllables_of
from asr.result import Result, SpokenWord
from lexicons.errors import ToneasrError
from lexicons.language import get_language
from tests.asr.outputs.marked import marked
from tests.asr.tones.acted import MANDARIN, analyse

NOISE = np.random.default_rng(0).normal(0, 0.1, 20_000).astype(np.float32)


@pytest.fixture(scope="module")
def result():
    return marked("_ ni2 hao4 _ ma5", "你好吗")


@pytest.fixture(scope="module")
def skipped():
    return analyse("_ ta1 qu4 xue2 _", "他明天去学")


def written(name, result, shared=False):
    return "".join(WRITERS[name](MANDARIN, shared)([result]))


def test_the_table_gives_verdicts_and_reasons_and_lines_up_wide_characters(result):
    name, header, *rows, summary = written("table", result, shared=True).strip().splitlines()
    assert name == "a.wav" and summary.startswith("2 of 3 tones as expected (1 wrong); score 67%")
    assert ["✗ wrong: it" in row for row in rows] == [False, True, False]
    assert cell_len(rows[1].partition("hao")[0]) == header.index("syllable")


def test_a_skipped_word_keeps_its_row_and_counts_against_the_score(skipped):
    table, fields = written("table", skipped), json.loads(written("json", skipped))
    assert table.count("– missing") == 2 and "3 of 5 tones" in table and "score 60%" in table
    assert fields["totals"] == {"right": 3, "wrong": 0, "unsure": 0, "missing": 2}
    assert fields["score"] == 0.6 and "明天" not in written("textgrid", skipped)


@pytest.mark.parametrize("prompt", ["བཀྲ་ཤིས", "……", ""])
def test_with_nothing_to_compare_there_is_no_score(prompt):
    result = analyse("_ ni2 hao3 _", prompt)
    assert "no score" in written("table", result) and " of 2" not in written("table", result)
    assert not {"score", "totals"} & json.loads(written("json", result)).keys()


def test_csv_has_each_syllables_neighbours_and_contour(result):
    text = written("csv", replace(result, speaker="Ann, Jr."))
    ni, hao, ma = csv.DictReader(io.StringIO(text))  # which doesn't know of the byte-order mark
    assert (hao["audio"], hao["speaker"], hao["text"]) == ("a.wav", "Ann, Jr.", "好")
    assert (hao["expected"], hao["heard"], hao["verdict"]) == ("3", "4", "wrong")
    assert (hao["previous_expected"], hao["next_expected"], ni["next_heard"]) == ("2", "", "4")
    assert float(hao["start"]) < float(hao["rime_start"]) < float(hao["end"])
    assert float(hao["f0_2"]) > 230 and float(hao["f0_10"]) < 180 and ma["duration"] == "0.24"
    from_median = 12 * np.log2(float(hao["f0_10"]) / float(hao["median_f0"]))
    assert float(hao["st_10"]) == pytest.approx(from_median, abs=0.02) and from_median < 0


@pytest.mark.parametrize("name", ["=1+1", "@ann", "+86 1", "-x", "\t=A1"])
def test_csv_text_is_never_a_formula(result, name):
    [row, *_] = csv.DictReader(io.StringIO(written("csv", replace(result, speaker=name))))
    assert row["speaker"] == f"'{name}"


@pytest.mark.parametrize(("shared", "headers"), [(True, 1), (False, 2)])
def test_csv_has_one_header_in_each_stream(result, skipped, shared, headers):
    writer = WRITERS["csv"](MANDARIN, shared)
    assert "".join([*writer([result]), *writer([skipped])]).count("f0_10") == headers


def test_mean_contours_are_kept_apart_by_context_and_leave_out_wrong_tones(result, tmp_path):
    means = MeanContours(MANDARIN)
    means.add(result)
    assert np.isnan(means.mean("3")).all()
    means.add(analyse("_ ma1 ma4 ma2 _", "ma1 ma4 ma2"))
    falling = means.mean("4", BEFORE, "1")
    assert falling[1] - falling[-1] > 5 and np.isnan(means.mean("4", BEFORE, "2")).all()
    means.save(tmp_path / "means.svg")
    assert "Tone 4, after" in (tmp_path / "means.svg").read_text("utf-8")


def test_a_tibetan_textgrid_has_a_tier_of_se_units(result, tmp_path):
    syllables = tuple(syllables_of(result))
    word = SpokenWord("མ་ཐུབ་པ", 0.24, 1.2, 1.0, syllables, se=("se2", "se0"))
    grid = WRITERS["textgrid"](get_language("bo"))([replace(result, words=(word,))])
    (tmp_path / "a.TextGrid").write_text("".join(grid), "utf-8")
    tier = textgrid.openTextgrid(str(tmp_path / "a.TextGrid"), False).getTier("se")
    assert list(map(tuple, tier.entries)) == [(0.24, 0.72, "se2"), (0.96, 1.2, "se0")]


def test_praat_opens_the_textgrid_and_odd_text_stays_text(result, tmp_path):
    odd = replace(result.words[0], text='say "<a>" & -->')
    path = tmp_path / "a.TextGrid"
    path.write_text(written("textgrid", replace(result, words=(odd, *result.words[1:]))), "utf-8")
    grid = textgrid.openTextgrid(str(path), includeEmptyIntervals=False)
    assert grid.tierNames == ("words", "syllables", "tones", "expected", "onset-rime", "verdicts")
    assert [entry.label for entry in grid.getTier("onset-rime").entries][2:4] == ["h", "ao"]
    assert [tuple(entry) for entry in grid.getTier("tones").entries][1] == (0.48, 0.72, "4")
    parselmouth = pytest.importorskip("parselmouth")
    opened = parselmouth.read(str(path))
    assert parselmouth.praat.call(opened, "Get label of interval", 1, 2) == odd.text
    assert parselmouth.praat.call(opened, "Get label of interval", 1, 4) == "吗"


def test_an_empty_result_can_be_written_and_drawn(tmp_path):
    empty = Result("a.wav", "", (), 0.0)
    assert written("table", empty) == "no syllables were found\n"
    assert written("textgrid", empty).count("intervals: size = 1") == 4
    plot.save_plot(empty, NOISE[:0], tmp_path / "empty.png")
    assert (tmp_path / "empty.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.filterwarnings("error")  # Matplotlib warns of each glyph that it draws as a box
def test_characters_that_no_font_has_are_left_out_of_the_plot(result, tmp_path):
    word = result.words[0]
    unknown = replace(word.syllables[0], text="\U0010fffd")
    result = replace(result, words=(replace(word, syllables=(unknown, *word.syllables[1:])),))
    labels = {text.get_text() for text in plot.draw(result, NOISE).findobj(Text)}
    assert {"ni", "hao", "2", "3≠4"} <= labels and "\U0010fffd" not in labels
    plot.save_plot(result, NOISE, tmp_path / "a.png")


def test_the_plot_draws_each_target_over_its_rime(result):
    wrong = syllables_of(result)[1]
    lines = [line for axes in plot.draw(result, NOISE).axes for line in axes.lines]
    [times] = [line.get_xdata() for line in lines if tuple(line.get_ydata()) == wrong.target]
    assert wrong.rime_start < times[0] < times[-1] < wrong.end


def test_a_plot_needs_a_picture_suffix(result, tmp_path):
    with pytest.raises(ToneasrError, match=r"a\.wav.*\.png"):
        plot.save_plot(result, NOISE, tmp_path / "a.wav")
