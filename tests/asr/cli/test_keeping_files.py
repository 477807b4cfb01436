"""No command loses a file that a user has."""

import os
import shutil
from pathlib import Path

import pytest

SAID = "你好欢迎使用语音识别"


@pytest.fixture
def corpus(toneasr):
    """A folder in our own corpus layout: a.wav with a person's transcript, and b.wav with none."""
    Path("c").mkdir()
    for name in "a", "b":
        shutil.copy("a.wav", f"c/{name}.wav")
    Path("c/a.txt").write_text("mine", encoding="utf-8")


def test_a_derived_name_that_exists_stops_the_batch_before_any_work(toneasr, corpus):
    status, _, errors = toneasr("decode c -o c --model absent")
    assert status == 1 and "a.txt already exists" in errors[0] and "--overwrite" in errors[0]
    assert Path("c/a.txt").read_text() == "mine" and not Path("c/b.txt").exists()


def test_skip_existing_does_only_the_rest_and_overwrite_does_all(toneasr, corpus):
    assert toneasr("decode c -o c --skip-existing")[0] == 0
    assert Path("c/a.txt").read_text() == "mine"
    assert Path("c/b.txt").read_text(encoding="utf-8").strip() == SAID
    assert toneasr("decode c -o c --skip-existing")[0] == 0
    assert toneasr("decode c -o c --overwrite")[0] == 0
    assert Path("c/a.txt").read_text(encoding="utf-8").strip() == SAID


@pytest.mark.parametrize(
    "line",
    [
        "decode a.wav --lexicon a.txt -o . --overwrite",
        "tones a.wav --text-file a.txt -o . --overwrite",
        "score a.txt h.txt --aligned a.txt",
        "score h.txt a.txt --aligned ./a.txt",
        "score h.txt a.txt --aligned linked.txt",
        "lexicon export a.txt -o a.txt",
        "lexicon build a.txt -o linked.txt",
    ],
)
def test_an_input_is_never_written_over_under_any_name(toneasr, line):
    for name in "a.txt", "h.txt":
        Path(name).write_text("你好\tni3 hao3\n", encoding="utf-8")
    os.link("a.txt", "linked.txt")
    status, _, errors = toneasr(line)
    assert status == 2 and "would be overwritten" in " ".join(errors)
    assert Path("a.txt").read_text(encoding="utf-8") == "你好\tni3 hao3\n"


def test_export_replaces_a_dict_folders_files_only_when_told(toneasr):
    Path("words.tsv").write_text("妈妈\n马\n", encoding="utf-8")
    Path("lexicon.txt").write_text("mine")
    assert toneasr("lexicon export words.tsv --output-dir .")[0] == 1
    assert Path("lexicon.txt").read_text() == "mine"
    assert toneasr("lexicon export words.tsv --output-dir . --overwrite")[0] == 0
    assert Path("nonsilence_phones.txt").read_text() == "a1 a3 a5\nm\n"
    assert Path("extra_questions.txt").read_text() == "sil spn\na1\na3\na5\nm\n"


def test_prepare_leaves_a_strangers_files_in_its_output_folder(toneasr, corpus):
    Path("dropped.txt").write_text("mine")
    status, _, errors = toneasr("prepare c -o .")
    assert status == 1 and "not ours" in errors[0] and Path("dropped.txt").read_text() == "mine"


def test_ctm_ids_are_distinct_and_sorted(toneasr):
    for folder in "x", "y":
        Path(folder).mkdir()
        shutil.copy("a.wav", f"{folder}/a.wav")
    rows = [line.split() for line in toneasr("decode y/a.wav x/a.wav -f ctm")[1].splitlines()]
    keys = [(row[0], float(row[2])) for row in rows]
    assert keys == sorted(keys) and {name for name, _ in keys} == {"x/a", "y/a"}


def test_a_folder_that_cannot_be_listed_is_an_error_and_the_rest_are_decoded(
    toneasr, corpus, monkeypatch
):
    Path("c/locked").mkdir()
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    status, out, errors = toneasr("decode c")
    assert (status, out.count(SAID)) == (1, 2)
    assert "locked" in errors[0] and "Permission denied" in errors[0]


def test_a_wildcard_that_the_shell_left_is_expanded(toneasr, corpus):
    assert toneasr("decode c/*.wav")[1].count(SAID) == 2
