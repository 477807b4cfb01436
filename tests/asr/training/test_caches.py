import csv
import json
import os
import shutil
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from asr.audio import read_audio
from asr.corpora import load_split
from asr.corpora.config import CorpusConfig, Source
from asr.corpora.preparation import prepare
from asr.features import FeatureConfig, extract
from asr.pretrained.config import EncoderConfig
from asr.training.config import AcousticConfig, SceneConfig
from asr.training.data.stamps import stamp_of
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


def test_replaced_audio_of_the_same_size_gives_new_features_and_checkpoints(
    speech, plain, tmp_path
):
    table = "".join(f"{n}.wav\t妈\n" for n in range(3))
    (tmp_path / "train.tsv").write_text(table, encoding="utf-8")
    samples = read_audio(next(speech.rglob("*.wav")))
    for number in range(3):
        soundfile.write(tmp_path / f"{number}.wav", samples, 16_000)
    source = Source(tmp_path / "train.tsv", heldout=0)
    prepare(CorpusConfig((source,), dev=0, test=0), "zh", tmp_path / "corpus")

    def state():
        run = prepared(tmp_path / "corpus", tmp_path / "work", plain)
        return run.stores["train"].frames.read(0).tobytes(), run.checkpoints().folder

    before = state()
    os.utime(tmp_path / "0.wav", (0, 0))
    assert state() == before
    soundfile.write(tmp_path / "0.wav", samples[::-1], 16_000)
    os.utime(tmp_path / "0.wav", (0, 0))
    assert all(new != old for new, old in zip(state(), before, strict=True))


def test_settings_keep_the_stamp_that_format_1_checkpoints_are_filed_under():
    config = AcousticConfig(features=FeatureConfig(encoder=EncoderConfig("a/b", (1,))))
    assert stamp_of(config.stamped()).startswith("7ad8f6204f5b")
    assert replace(config, scenes=SceneConfig(copies=1)).stamped() != config.stamped()
