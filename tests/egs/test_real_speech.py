"""A bundled recipe as it is written, but shortened, from real speech to a scored model."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
import soundfile

from asr import Recognizer
from asr.audio import read_audio
from asr.corpora import load_split

pytest.importorskip("torch")
pytestmark = pytest.mark.slow

RECIPE = Path(__file__).parents[2] / "egs/bundled/zh-small.toml"


def rows(table, count):
    """Evenly spaced, so that they have several speakers."""
    with table.open(encoding="utf-8") as file:
        found = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return found[:: len(found) // count][:count]


def shorten(table, count, target):
    chosen = rows(table, count)
    target.parent.mkdir(parents=True, exist_ok=True)
    lines = ["\t".join(chosen[0]), *("\t".join(row.values()) for row in chosen)]
    target.write_text("\n".join(lines) + "\n", encoding="utf-8")
    for folder in filter(Path.is_dir, table.parent.iterdir()):
        if not (target.parent / folder.name).exists():
            (target.parent / folder.name).symlink_to(folder)


def lay_out_as_thchs30(table, root):
    """THCHS-30's own audio is too large to keep, so these are other clips in its layout."""
    (root / "data").mkdir(parents=True)
    for split in ("train", "dev", "test"):
        (root / split).mkdir()
    for number, row in enumerate(rows(table, 8)):
        name = f"A{number % 2}_{number}.wav"
        soundfile.write(root / "data" / name, read_audio(table.parent / row["audio"]), 16_000)
        transcript = f"{' '.join(row['text'])}\npin1 yin1\np in1 ii in1\n"
        (root / f"data/{name}.trn").write_text(transcript, encoding="utf-8")
        (root / "train" / name).symlink_to(f"../data/{name}")
        (root / f"train/{name}.trn").write_text(f"../data/{name}.trn\n")


def test_zh_smalls_recipe_runs_from_real_corpora_to_a_scored_model(shared_data, tmp_path):
    zh, data, output = shared_data / "zh", tmp_path / "data", tmp_path / "exp"
    tables = {"common-voice/train": 20, "common-voice/dev": 4, "common-voice/test": 8}
    tables |= {f"{name}/train": 4 for name in ("aishell1", "words", "syllables", "voices")}
    for name, count in (tables | {"everyday/dev": 2}).items():
        shorten(zh / f"{name}.tsv", count, data / f"{name}.tsv")
    lay_out_as_thchs30(zh / "aishell1/train.tsv", data / "thchs30")
    changes = [
        "corpus.sources.1.path={data}/thchs30",
        "corpus.sources.1.format=thchs30",
        "acoustic.teacher=zh-base",  # zh-turbo is a download of 1.6 GB
        "acoustic.steps=4",
        "acoustic.batch_seconds=10",
        "acoustic.learning_rate=1e-4",
        "shares=zh-small",  # building the language model takes minutes
    ]
    command = [sys.executable, "-m", "asr", "train", RECIPE, "--data", data, "-o", output]
    done = subprocess.run([*command, *(f"--set={c}" for c in changes)], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()

    trained = [clip for clip in load_split(output / "corpus", "train") if clip.source == "thchs30"]
    assert {clip.speaker for clip in trained} == {"A0", "A1"}
    assert all(len(clip.syllables) == len(clip.text) for clip in trained)
    assert json.loads((output / "score/scores.json").read_text("utf-8"))["cer"]["percent"] < 35
    assert "THCHS-30 (CSLT" in (output / "model/README.md").read_text("utf-8")
    assert Recognizer.load(output / "model").decode(trained[0].audio).text
