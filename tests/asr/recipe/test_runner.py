"""Resuming, with the costly stages replaced by ones that write a few bytes."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from asr.corpora import load_split
from asr.lm.building import build_language
from asr.lm.config import LmConfig
from asr.lm.model import NgramModel
from asr.lm.texts import Source
from asr.model.folder import find_model, read_info, update_info
from asr.recipe import load_recipe, run_recipe, stages
from asr.recipe.language import build, transcripts
from asr.recipe.stages import STAGES
from lexicons.errors import ToneasrError
from lexicons.language import get_language
from lexicons.support.atomic import write_text


@pytest.fixture
def run(tmp_path, monkeypatch):
    rows = [
        f"{n}.wav\ts{n // 4}\t{text}\n" for n, text in enumerate("你好吗我他是的人大小上下中天地水")
    ]
    for number in range(len(rows)):
        soundfile.write(tmp_path / f"{number}.wav", np.zeros(8000), 8000)
    write_text(tmp_path / "all.tsv", "audio\tspeaker\ttext\n" + "".join(rows))
    write_text(tmp_path / "text.txt", "你好\n")
    write_text(tmp_path / "r.toml", "corpus.sources = 'all.tsv'\ntext.sources = 'text.txt'")

    def acoustic(recipe, work):
        write_text(work.model / "acoustic.onnx", str(recipe.acoustic.steps))
        update_info(work.model, units={})

    def language(recipe, work):
        for part in ("lm", "lexicon"):
            write_text(work.model / part / "words", (tmp_path / "text.txt").read_text("utf-8"))

    fakes = {
        "acoustic": acoustic,
        "language": language,
        "tones": lambda recipe, work: write_text(work.model / "tones.json", str(recipe.tones)),
        "tune": lambda recipe, work: update_info(work.model, weights={}),
        "breaks": lambda recipe, work: None,
        "score": lambda recipe, work: write_text(work.score / "scores.json", '{"utterances": 4}'),
    }
    for name, fake in fakes.items():
        monkeypatch.setitem(STAGES, name, replace(STAGES[name], run=fake))

    def ran(*overrides, only=(), **options):
        recipe = load_recipe(tmp_path / "r.toml", overrides)
        return run_recipe(recipe, tmp_path / "out", only, **options)

    return ran


AFTER = ["tune", "breaks", "score", "card"]


@pytest.mark.parametrize(
    ("change", "redone"),
    [
        ("card.licence=mit", ["card"]),
        ("acoustic.device=cpu", ["card"]),
        ("acoustic.steps=7", ["acoustic", "tones", *AFTER]),
        ("tones.label_noise=0.1", ["tones", *AFTER]),
        ("corpus.max_seconds=20", ["prepare", "card"]),  # the same corpus comes out
    ],
)
def test_only_what_a_setting_affects_is_redone(run, change, redone):
    assert run() == list(STAGES)
    assert run(change) == redone


def test_new_text_rebuilds_the_language_model_but_not_the_network(run, tmp_path):
    run()
    write_text(tmp_path / "text.txt", "你好\n再见\n")
    assert run() == ["language", *AFTER]


def test_a_file_with_new_contents_but_its_old_size_and_time_is_noticed(run, tmp_path):
    def rewrite(path, change):
        state = path.stat()
        path.write_bytes(change(path.read_bytes()))
        os.utime(path, ns=(state.st_atime_ns, state.st_mtime_ns))

    run()
    rewrite(tmp_path / "text.txt", lambda _: "再见\n".encode())
    assert run() == ["language", *AFTER]
    clip = next(load_split(tmp_path / "out/corpus", "train"))
    rewrite(clip.audio, lambda old: old[:-1] + b"\1")
    assert "acoustic" in run()


@pytest.mark.parametrize("key", ["init", "teacher"])
def test_a_model_retrained_at_the_same_path_is_noticed(run, tmp_path, key):
    update_info(tmp_path / "m", **read_info(find_model("zh-small")))
    for weights in ("old", "new"):
        write_text(tmp_path / "m/acoustic.onnx", weights)
        assert "acoustic" in run(f"acoustic.{key}={tmp_path / 'm'}")
        assert run(f"acoustic.{key}={tmp_path / 'm'}") == ["card"]


def test_fine_tuning_keeps_the_models_language_model_and_adapts_it(run, tmp_path):
    base, language = tmp_path / "base", get_language("zh")
    write_text(tmp_path / "general.txt", "天气很好\n" * 3)
    build_language([Source([tmp_path / "general.txt"])], language, base, LmConfig(rare_words=0))
    update_info(base, **read_info(find_model("zh-small")))
    write_text(tmp_path / "text.txt", "学校\n" * 3)

    def words(*changes):
        changes += f"acoustic.init={base}", "lm.rare_words=0"
        run(*changes, only=["prepare"])
        work = stages.Workspace(tmp_path / "out")
        build(load_recipe(tmp_path / "r.toml", changes), work)
        return NgramModel.load(work.model / "lm").words

    assert {"天气", "学校"} <= set(words())
    assert "天气" not in words("text.adapt=false")
    assert {"天气", "学校"} <= set(words("text.adapt=false", f"text.base={base / 'lm'}"))


@pytest.mark.parametrize("only", [[], ["acoustic"]])
def test_a_missing_package_names_the_extra_to_install(run, monkeypatch, only):
    run(only=["prepare"])
    monkeypatch.setitem(sys.modules, "threadpoolctl", None)
    needy = replace(STAGES["acoustic"], run=lambda *_: __import__("threadpoolctl"))
    monkeypatch.setitem(STAGES, "acoustic", needy)
    with pytest.raises(ToneasrError, match=r"needs threadpoolctl: pip install.*\[train\]"):
        run(only=only)


def test_a_deleted_part_is_made_again(run, tmp_path):
    run()
    (tmp_path / "out/model/tones.json").unlink()
    assert run() == ["tones", "card"]


def test_a_stage_that_failed_is_run_again_even_with_the_old_settings(run, monkeypatch):
    run()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setitem(STAGES, "acoustic", replace(STAGES["acoustic"], run=lambda *_: 1 / 0))
        run("acoustic.steps=7")
    assert run() == ["acoustic", "card"]


def test_chosen_stages_run_alone_and_name_what_they_lack(run, caplog):
    assert run(only=["acoustic", "prepare"]) == ["prepare", "acoustic"]
    with pytest.raises(ToneasrError, match="needs the language stage"):
        run(only=["tune"])
    assert run(only=["acoustic"], force=True) == ["acoustic"]
    run()
    run("acoustic.steps=7", only=["acoustic", "score"])
    assert "the tones stage is out of date" in caplog.text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("text.sources=typo.txt", "no such file"),
        ("rescorer=typo", "unknown rescorer"),
        ("corpus.dev=0", "dev is empty"),
    ],
)
def test_a_fault_that_a_late_stage_would_meet_stops_the_run_before_training(
    run, tmp_path, change, message
):
    with pytest.raises(ToneasrError, match=message):
        run(change)
    assert not (tmp_path / "out/model").exists()


def test_other_torchrun_processes_join_only_the_acoustic_stage(run, monkeypatch, tmp_path):
    run(only=["prepare"])
    monkeypatch.setenv("RANK", "1")
    assert run() == ["acoustic"]
    assert not (tmp_path / "out/model/lm").exists()


def test_the_card_credits_each_source_and_holds_no_local_path(run, tmp_path):
    text = f"{{path = '{tmp_path}/text.txt', credit = 'Ann, CC0'}}"
    run(f"text.sources={text}", "card.licence=mit")
    card = (tmp_path / "out/model/README.md").read_text(encoding="utf-8")
    assert 'license: "mit"' in card and "- Ann, CC0" in card and "| all | test | 4 |" in card
    assert "all.tsv: no credit was given" in card and str(tmp_path) not in card


def test_sentences_of_dev_and_test_stay_out_of_the_language_model(run, tmp_path):
    write_text(tmp_path / "train.tsv", "0.wav\t你好\n1.wav\t再见\n2.wav\t再见。\n")
    write_text(tmp_path / "test.tsv", "3.wav\t你好！\n")
    recipe = load_recipe(tmp_path / "r.toml", [f"corpus.sources='{tmp_path}'", "corpus.dev=0"])
    run_recipe(recipe, tmp_path / "out", ["prepare"])
    texts = transcripts(recipe, stages.Workspace(tmp_path / "out"))
    assert [text[:2] for text in texts] == ["再见"]


def test_the_acoustic_stage_imports_no_text_or_inference_library(pytestconfig):
    absent = "pypinyin opencc cn2an pyewts kaldialign onnxruntime scipy matplotlib av praatio"
    code = (
        f"import sys; sys.modules.update(dict.fromkeys({absent.split()}));"
        "import asr.cli.train, asr.recipe; from lexicons.language import get_language as get;"
        "assert get('zh').rimes and get('bo').rimes"
    )
    environment = os.environ | {"PYTHONPATH": str(pytestconfig.rootpath)}
    assert subprocess.run([sys.executable, "-c", code], env=environment).returncode == 0
