import pytest

from asr.cli import main
from asr.lm import NgramModel
from asr.model.folder import update_info


def run(*arguments):
    with pytest.raises(SystemExit) as raised:
        main(["lm", *map(str, arguments)])
    return raised.value.code


@pytest.fixture
def model(tmp_path):
    folder = tmp_path / "model"
    NgramModel.build([["我们", "去", "北京"], ["他们", "在", "上海"]]).save(folder / "lm")
    update_info(folder, language="zh", features={}, units={"kind": "toned", "symbols": []})
    return folder


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text.txt").write_text("我们去上海。\n" * 3, encoding="utf-8")
    return tmp_path / "text.txt"


def test_build_writes_a_model_of_the_text(tmp_path):
    (tmp_path / "text.txt").write_text("ང་བོད་པ་ཡིན།\n", encoding="utf-8")
    output = tmp_path / "new.arpa"
    assert run("build", tmp_path / "text.txt", "--lang", "bo", "--order", 2, "-o", output) == 0
    assert "\t<s> ང\n" in output.read_text(encoding="utf-8")


def test_adapt_favours_the_text_and_leaves_the_model_alone(tmp_path, model, text):
    assert run("adapt", text, "--model", model, "-o", tmp_path / "mine") == 0
    old, new = (NgramModel.load(path) for path in (model / "lm", tmp_path / "mine"))
    assert old.score(["我们", "去", "上海"]) < old.score(["我们", "去", "北京"])
    assert new.score(["我们", "去", "上海"]) > new.score(["我们", "去", "北京"])


def test_export_goes_to_arpa_and_back(tmp_path, model):
    assert run("export", "--model", model, "-o", tmp_path / "lm.arpa.gz") == 0
    assert run("export", "--lm", tmp_path / "lm.arpa.gz", "-o", tmp_path / "again") == 0
    old, new = (NgramModel.load(path) for path in (model / "lm", tmp_path / "again"))
    assert new.score(["他们", "去"]) == pytest.approx(old.score(["他们", "去"]), abs=1e-4)


def test_an_output_that_holds_something_else_is_refused(model, text, capsys):
    (notes := text.with_name("notes.txt")).write_text("我们", encoding="utf-8")
    for output in model, notes:
        assert run("adapt", text, "--model", model, "-o", output) == 1
        assert "already holds something else" in capsys.readouterr().err
    assert (model / "model.json").is_file()
    assert notes.read_text(encoding="utf-8").startswith("我们")


def test_a_missing_text_is_named(tmp_path, capsys):
    assert run("build", tmp_path / "absent.txt", "-o", tmp_path / "lm") == 1
    assert "absent.txt: No such file" in capsys.readouterr().err


def test_tuning_weights_the_file_that_is_like_the_sentences_and_learns_none_of_them(tmp_path, text):
    (tmp_path / "large.txt").write_text("我们去北京。\n" * 50, encoding="utf-8")
    (tmp_path / "dev.txt").write_text("我们去上海。银行\n", encoding="utf-8")
    tuning = "--tune-on", tmp_path / "dev.txt"
    assert run("build", tmp_path / "large.txt", text, *tuning, "-o", tmp_path / "lm") == 0
    lm = NgramModel.load(tmp_path / "lm")
    assert lm.score(["我们", "去", "上海"]) > lm.score(["我们", "去", "北京"])
    assert "银行" not in lm.words


def test_no_command_writes_over_the_model_that_it_reads(model, text, capsys):
    for command in ["export", "--model", model], ["adapt", text, "--lm", model / "lm"]:
        assert run(*command, "-o", model / "lm") == 2
        assert "overwritten" in capsys.readouterr().err
