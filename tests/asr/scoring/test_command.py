import json

import pytest

from asr.cli import main

REFERENCE = "audio\tspeaker\ttext\nclips/a.wav\tx\t我要买书。\nclips/b.wav\tx\t他有3個朋友\n"
HYPOTHESIS = "a\t我要卖书\nb\t他有三个朋友\n"


@pytest.fixture
def score(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(reference, hypothesis, *options, status=0):
        (tmp_path / "ref").write_text(reference, encoding="utf-8")
        (tmp_path / "hyp").write_text(hypothesis, encoding="utf-8")
        with pytest.raises(SystemExit) as stop:
            main(["score", "ref", "hyp", *options])
        assert stop.value.code == status
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "hypothesis",
    [
        HYPOTHESIS,
        '[\n{"id": "a", "text": "我要卖书"},\n{"id": "b", "text": "他有三个朋友"}]',
        "b 他 有 三 个 朋友\r\n\r\na 我 要 卖 书",
        "/data/clips/a.flac\t我要卖书\n/data/clips/b.flac\t他有三个朋友\n",
        '{"audio": "x/a.wav", "text": "我要卖书"}\n{"audio": "x/b.wav", "text": "他有三个朋友"}\n',
    ],
)
def test_a_wrong_tone_is_a_character_and_a_tone_error_but_no_toneless_one(score, hypothesis):
    report = json.loads(score(REFERENCE, hypothesis, "--format", "json").out)
    percents = [report[name]["percent"] for name in ("cer", "toned", "toneless", "tone")]
    assert percents == [10, 10, 0, 10]
    assert report["parts"]["tone"]["confusions"] == [["3", "4", 1]]
    assert report["parts"]["onset"]["percent"] == report["parts"]["rime"]["percent"] == 0


def test_errors_are_placed_in_onset_or_rime_and_a_homophone_in_neither(score):
    report = json.loads(score("a 他三斤\n", "a 她山京\n", "--format", "json").out)
    assert (report["cer"]["substitutions"], report["toned"]["substitutions"]) == (3, 2)
    counts = {name: len(part["confusions"]) for name, part in report["parts"].items()}
    assert counts == {"onset": 1, "rime": 1, "tone": 0}


def test_the_listing_puts_each_mark_under_its_error(score):
    output = score("a 今天我要买书\n", "a 今我要卖书啊\n", "--aligned", "-").out
    assert output.splitlines()[:4] == [
        "a  3/6 wrong",
        "ref 今 天 我 要 买 书 *",
        "hyp 今 *  我 要 卖 书 啊",
        "       D        S     I",
    ]


def test_a_missing_hypothesis_counts_as_deleted_with_a_warning(score):
    output = score(REFERENCE, "a.wav\t我要买书\nc.wav\t好\n", "--format", "json")
    assert json.loads(output.out)["cer"]["deletions"] == 6
    assert "1 of 2 references have no hypothesis" in output.err
    assert "1 of 2 hypotheses have no reference" in output.err


def test_files_with_one_name_are_told_apart_by_their_folders(score):
    reference = "ann/1.wav\t你好\nbo/1.wav\t再见\n"
    output = score(reference, "/x/bo/1.wav\t再见\n/x/ann/1.wav\t你好\n", "--format", "json")
    assert json.loads(output.out)["cer"]["percent"] == 0
    assert "matches 2 references" in score(reference, "1.wav\t你好\n", status=1).err


@pytest.mark.parametrize(
    ("hypothesis", "message"),
    [
        ("", "holds no transcripts"),
        ("x 你好\n", "no hypothesis is named like any reference"),
        ("a 你\na 好\n", "two different hypotheses"),
        ('{"audio": "a.wav"}\n', 'hyp:1: needs "text"'),
        ("我要买书\n", "needs a file name or id"),
    ],
)
def test_hypotheses_that_cannot_be_paired_are_refused(score, hypothesis, message):
    assert message in score(REFERENCE, hypothesis, status=1).err


def test_a_baseline_gives_a_paired_difference(score):
    report = json.loads(score(REFERENCE, HYPOTHESIS, "--against", "ref", "--format", "json").out)
    assert report["cer"]["against"]["difference"] == 10
    assert "+10.0 [" in score(REFERENCE, HYPOTHESIS, "--against", "ref").out


def test_tibetan_is_scored_by_syllable(score):
    texts = "a བཀྲ་ཤིས་བདེ་ལེགས།\n", "a བཀྲ་ཤིས་བདེ\n"
    assert json.loads(score(*texts, "--lang", "bo", "--format", "json").out)["ser"]["percent"] == 25
    assert "is --lang right" in score(*texts, status=1).err


def test_se_boundaries_get_precision_and_recall(score):
    report = json.loads(score("ང|བོད|ལ|འགྲོ\n", "ང|བོད་ལ|འགྲོ\n", "--se", "--format", "json").out)
    assert (report["precision"], report["recall"]) == pytest.approx((1, 2 / 3))


def test_a_gbk_reference_is_scored_against_utf8_hypotheses(tmp_path, capsys):
    (tmp_path / "ref").write_text("a 你好\n", encoding="gbk")
    (tmp_path / "hyp").write_text("a 你好\n", encoding="utf-8")
    with pytest.raises(SystemExit):
        main(["score", f"{tmp_path}/ref", f"{tmp_path}/hyp", "--encoding=gbk", "--format=json"])
    assert json.loads(capsys.readouterr().out)["cer"]["percent"] == 0


@pytest.mark.parametrize(
    "rows",
    [
        ["id\tspeaker\ttext", "a\tS01\t{}", "b\tS02\t{}"],
        ["id speaker text", "a S01 {}", "b S02 {}"],
        ["text;id", "{};a", "{};b"],
        ["id,text", "a,{}", "b,{}"],
        ["a,{}", "b,{}"],
        ["Week 3 references", "a\t{}", "# checked twice", "b\t{}"],
        ["a {},", "b {},"],
    ],
)
def test_a_table_with_ids_scores_only_its_text(score, rows):
    reference = "\n".join(rows).format("我要买书", "他有三个朋友")
    report = json.loads(score(reference, HYPOTHESIS, "--format", "json").out)
    assert report["cer"]["percent"] == pytest.approx(10)


@pytest.mark.parametrize("gap", ["\t", " ", ","])
def test_a_speaker_column_with_no_header_is_refused(score, gap):
    reference = "a S01 我要买书\nb S02 他有三个朋友\n".replace(" ", gap)
    assert "header" in score(reference, HYPOTHESIS, status=1).err
