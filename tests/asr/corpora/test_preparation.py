import json
import subprocess
import sys

import pytest

from asr.cli import main
from asr.corpora import SPLITS, load_info, load_split
from asr.corpora.config import CorpusConfig, Source
from asr.corpora.preparation import prepare
from lexicons.errors import ToneasrError
from lexicons.language import get_language


@pytest.fixture
def table(put):
    def write(name, rows):
        folder = name.rpartition("/")[0]
        for audio, _, seconds in rows:
            if seconds is not None:
                put(f"{folder}/{audio}", seconds)
        lines = (f"{audio}\t{audio[0]}\t{text}\n" for audio, text, _ in rows)
        return put(name, "audio\tspeaker\ttext\n" + "".join(lines))

    return write


def run(folder, *sources):
    return prepare(CorpusConfig(sources, dev=0, test=0), "zh", folder / "out")


def ids(folder, split):
    return [utterance.id for utterance in load_split(folder / "out", split)]


def test_an_utterance_comes_back_with_its_words_and_expected_tones(table, tmp_path):
    run(tmp_path, Source(table("c/train.tsv", [("a.wav", "你好，朋友。", 1.5)])))
    (utterance,) = load_split(tmp_path / "out", "train")
    assert (utterance.id, utterance.source, utterance.speaker) == ("c/a.wav", "c", "a")
    assert (utterance.audio, utterance.duration, utterance.end) == (tmp_path / "c/a.wav", 1.5, None)
    assert utterance.words == get_language("zh").read("你好，朋友。").words
    assert [syllable.expected for syllable in utterance.syllables] == list("2325")


BAD = [
    ("missing.wav", "好", None, "no such file"),
    ("empty.wav", "", 1, "no text"),
    ("text.wav", "好", "not audio", "text.wav: "),
    ("click.wav", "好", 0.01, "only 0.01 s long"),
    ("latin.wav", "打开Привет", 1, "can't read “Привет”"),
    ("marks.wav", "。", 1, "no syllables"),
    ("long.wav", "好", 60, "over the limit of 30 s"),
    ("fast.wav", "今天天气很好", 0.3, "more labels (12) than frames (8)"),
    ("good.wav", "好", 1, "the same audio as"),
]


def test_each_dropped_clip_is_listed_with_its_line_and_cause(table, tmp_path):
    source = table("c/train.tsv", [("good.wav", "好", 1), *(row[:3] for row in BAD)])
    assert run(tmp_path, Source(source, heldout=0)).dropped == len(BAD)
    assert ids(tmp_path, "train") == ["c/good.wav"]
    listing = (tmp_path / "out/dropped.txt").read_text(encoding="utf-8").splitlines()
    for number, (*_, cause) in enumerate(BAD, 3):
        assert any(line.startswith(f"{source}:{number}: ") and cause in line for line in listing)


def test_dev_and_test_keep_hard_clips(table, tmp_path):
    run(tmp_path, Source(table("c/test.tsv", [row[:3] for row in BAD[4:8]])))
    utterances = list(load_split(tmp_path / "out", "test"))
    assert len(utterances) == 4
    assert utterances[0].unreadable == ("Привет",)


def test_a_lexicon_gives_readings_to_words_that_have_none(put, table, tmp_path):
    source = Source(table("c/train.tsv", [("a.wav", "打开WiFi", 1)]))
    prepare(CorpusConfig((source,), (put("l.tsv", "WiFi\twai1 fai1\n"),)), "zh", tmp_path / "out")
    (utterance,) = load_split(tmp_path / "out", "train")
    assert [syllable.base for syllable in utterance.syllables] == ["da", "kai", "wai", "fai"]


def test_speakers_shared_with_test_get_a_warning(table, tmp_path, caplog):
    table("c/test.tsv", [("a2.wav", "好", 1), ("b1.wav", "好", 1)])
    run(tmp_path, Source(table("c/train.tsv", [("a1.wav", "好", 1)]).parent))
    assert "1 of 2 test speakers are also in train" in caplog.text


def test_audio_in_test_never_reaches_train(table, tmp_path):
    rows = [("a.wav", "好", 1), ("b.wav", "你", 1)]
    run(tmp_path, Source(table("c/all.tsv", rows)), Source(table("c/test.tsv", rows[1:])))
    assert (ids(tmp_path, "train"), ids(tmp_path, "test")) == (["all/a.wav"], ["c/b.wav"])


def test_a_source_for_training_gives_only_its_train_split(table, tmp_path):
    table("c/train.tsv", [("a.wav", "好", 1)])
    table("c/test.tsv", [("b.wav", "你", 1)])
    table("x/c/train.tsv", [("a.wav", "好", 1)])
    run(tmp_path, Source(tmp_path / "c", split="train"), Source(tmp_path / "x/c"))
    assert (ids(tmp_path, "train"), ids(tmp_path, "test")) == (["c/a.wav", "c-2/a.wav"], [])


def test_a_segment_is_clamped_to_its_file_or_dropped_if_far_outside(put, tmp_path):
    put("a.wav", 3)
    rows = "audio,start,end,text\na.wav,0,1,好\na.wav,2,3.2,好\na.wav,1,9,好\na.wav,nan,2,好\n"
    assert run(tmp_path, Source(put("t.csv", rows), heldout=0)).dropped == 2
    spans = [(u.start, u.end, u.duration) for u in load_split(tmp_path / "out", "train")]
    assert spans == [(0, 1, 1), (2, None, 1)]


def test_a_wav_whose_header_says_no_length_is_measured_by_decoding(put, table, tmp_path):
    source = table("c/train.tsv", [("a.wav", "好", 2)])
    data = bytearray((tmp_path / "c/a.wav").read_bytes())
    data[4:8] = data[40:44] = bytes(4)
    (tmp_path / "c/a.wav").write_bytes(data)
    assert run(tmp_path, Source(source)).splits["train"].seconds == pytest.approx(2, abs=0.01)


def test_a_failed_run_leaves_the_last_corpus_whole(table, tmp_path):
    info = run(tmp_path, Source(table("c/train.tsv", [("a.wav", "好", 1)])))
    with pytest.raises(ToneasrError, match="every clip was dropped.*no such file"):
        run(tmp_path, Source(table("d/train.tsv", [("a.wav", "好", None)])))
    assert load_info(tmp_path / "out") == info
    assert ids(tmp_path, "train") == ["c/a.wav"]


def test_someone_elses_jsonl_is_not_overwritten(put, table, tmp_path):
    put("out/train.jsonl", "{}")
    with pytest.raises(ToneasrError, match="choose another output folder"):
        run(tmp_path, Source(table("c/train.tsv", [("a.wav", "好", 1)])))


def test_a_newer_format_gets_a_clear_message(put, tmp_path):
    put("corpus.json", json.dumps({"format": 2}))
    with pytest.raises(ToneasrError, match="newer"):
        load_split(tmp_path, "train")


def test_the_command_splits_by_speaker_and_names_what_it_drops(table, tmp_path, capsys):
    rows = [(f"{who}{n}.wav", text, 1) for who in "abcde" for n, text in enumerate("你好吗")]
    source = table("c/all.tsv", [*rows, ("z.wav", "好", None)])
    with pytest.raises(SystemExit) as stop:
        main(["prepare", str(source), "-o", str(tmp_path / "out")])
    output = capsys.readouterr()
    assert stop.value.code == 0
    assert "all.tsv:17" in output.err and "1 dropped" in output.out
    speakers = {split: {u.speaker for u in load_split(tmp_path / "out", split)} for split in SPLITS}
    assert sorted([*speakers["train"], *speakers["dev"], *speakers["test"]]) == list("abcde")


def test_loading_a_corpus_needs_only_the_standard_library(pytestconfig):
    command = [sys.executable, "-S", "-c", "from asr.corpora import load_split"]
    assert subprocess.run(command, cwd=pytestconfig.rootpath, check=False).returncode == 0
