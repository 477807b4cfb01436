import csv
import json
import shutil

import numpy as np
import pytest

from asr.audio import read_audio
from asr.corpora import load_split
from asr.features import extract
from asr.training.data.store import START
from asr.training.data.tables import Table
from asr.training.devices import placed
from asr.training.pipeline import AcousticRun
from lexicons.errors import ToneasrError


def prepared(corpus, work, config):
    with placed(config) as place:
        return AcousticRun(corpus, work, config, place)


def test_a_table_gives_back_any_slice_of_any_utterance(tmp_path):
    arrays = [np.arange(n * 2, dtype=np.int32).reshape(n, 2) + n for n in (3, 0, 5)]
    table = Table.cached(tmp_path / "t", "a", arrays)
    assert [table.read(n).tolist() for n in range(3)] == [a.tolist() for a in arrays]
    assert table.read(2, 1, 99).tolist() == arrays[2][1:].tolist()


def test_a_table_is_rewritten_only_when_its_stamp_changes(tmp_path):
    Table.cached(tmp_path / "t", "a", [np.zeros((1, 1))])
    assert Table.cached(tmp_path / "t", "a", [np.ones((1, 1))]).read(0) == 0
    assert Table.cached(tmp_path / "t", "b", [np.ones((1, 1))]).read(0) == 1


def test_a_damaged_table_is_named(tmp_path):
    Table.cached(tmp_path / "t", "a", [np.zeros((1, 1))])
    (tmp_path / "t" / "offsets.npy").write_text("?")
    with pytest.raises(ToneasrError, match="damaged"):
        Table(tmp_path / "t")


def test_cached_features_are_those_of_decoding(corpus, work, plain):
    cached = prepared(corpus, work, plain).stores["dev"].features(0)
    fresh = extract(read_audio(next(load_split(corpus, "dev")).audio), plain.features)
    assert cached.mfcc == pytest.approx(fresh.mfcc, abs=0.1)
    assert cached.pitch.hertz == pytest.approx(fresh.pitch.hertz, rel=1e-3)
    assert (cached.pitch.voiced == fresh.pitch.voiced).all()


def test_the_aligner_finds_the_true_syllable_starts(speech, corpus, work, plain):
    with (speech / "dev.tsv").open(encoding="utf-8") as table:
        rows = {speech / row["audio"]: row for row in csv.DictReader(table, delimiter="\t")}
    store, gaps = prepared(corpus, work, plain).stores["dev"], []
    for number, utterance in enumerate(load_split(corpus, "dev")):
        starts = [float(span.split("-")[0]) for span in rows[utterance.audio]["spans"].split()]
        gaps += list(np.abs(store.syllables.read(number)[:, START] / 100 - starts))
    assert np.median(gaps) < 0.025


def test_unusable_clips_are_named_and_left_out(corpus, plain, tmp_path, caplog):
    folder = shutil.copytree(corpus, tmp_path / "corpus")
    lines = [json.loads(line) for line in (folder / "train.jsonl").read_bytes().splitlines()]
    lines[0]["words"] *= 20
    lines[1]["audio"] = str(tmp_path / "gone.wav")
    (folder / "train.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    store = prepared(folder, tmp_path / "work", plain).stores["train"]
    assert np.flatnonzero(store.syllables.lengths == 0).tolist() == [0, 1]
    assert lines[0]["id"] in caplog.text
    assert lines[1]["id"] in caplog.text
