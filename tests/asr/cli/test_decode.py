import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from asr.cli import COMMANDS
from asr.cli.progress import Progress
from asr.cli.targets import output_paths
from asr.result import Result
from egs.benchmarks.harness import HELLO, TONEASR

SAID = "你好欢迎使用语音识别"


def test_one_file_prints_just_its_text(toneasr):
    assert toneasr("decode a.wav") == (0, SAID + "\n", [])


def test_bad_files_get_one_line_each_and_the_rest_are_decoded_in_order(toneasr):
    Path("empty.wav").touch()
    Path("notes.mp3").write_text("not sound")
    Path("talks/old").mkdir(parents=True)
    shutil.copy(HELLO, "talks/b.wav")
    status, out, errors = toneasr("decode absent.wav talks empty.wav notes.mp3 talks/old a.wav")
    assert (status, out) == (1, f"talks/b.wav\t{SAID}\na.wav\t{SAID}\n")
    assert errors == [
        "error: absent.wav: no such file",
        "error: empty.wav: the file is empty",
        "error: notes.mp3: not audio, or too damaged to read",
        "error: talks/old: a folder with no recordings in it",
    ]


def test_a_truncated_file_is_a_warning_and_not_a_failure(toneasr):
    Path("cut.wav").write_bytes(HELLO.read_bytes()[:70_000])
    status, out, errors = toneasr("decode cut.wav --format json --nbest 2")
    result = json.loads(out)
    assert status == 0 and result["text"].startswith(SAID[:4]) and len(result["nbest"]) == 2
    assert errors == [f"warning: cut.wav: {result['warnings'][0]}"]


@pytest.mark.parametrize(
    ("name", "file", "wanted"),
    [
        ("text", "a.txt", SAID),
        ("json", "a.json", SAID),
        ("srt", "a.srt", "识别。"),
        ("vtt", "a.vtt", "识别。"),
        ("ctm", "a.ctm", "a 1 0."),
        ("textgrid", "a.TextGrid", "欢迎"),
    ],
)
def test_the_output_folder_gets_a_file_for_each_good_input(toneasr, name, file, wanted):
    assert toneasr(f"decode a.wav absent.wav --format {name} --output-dir out")[:2] == (1, "")
    assert [path.name for path in Path("out").iterdir()] == [file]
    assert wanted in Path("out", file).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("names", "outputs"),
    [
        (["x/a.wav", "y/b.1.mp3", "-"], ["a.srt", "b.1.srt", "stdin.srt"]),
        (["x/a.wav", "y/a.wav"], ["x/a.srt", "y/a.srt"]),
        (["x/a.wav", "x/A.mp3"], ["a.wav.srt", "A.mp3.srt"]),
        (["../a.wav", "../x/a.wav"], ["a.srt", "x/a.srt"]),
    ],
)
def test_outputs_never_overwrite_one_another(names, outputs):
    found = output_paths(names, Path("out"), ".srt")
    assert list(found.values()) == [Path("out", name) for name in outputs]


def test_lexicons_add_up_and_a_bad_one_stops_the_run(toneasr):
    Path("one.tsv").write_text("雨音石别\t\t4\n", encoding="utf-8")
    Path("two.tsv").write_text("獾莹史用\t\t4\n", encoding="utf-8")
    Path("bad.tsv").write_text("你好\n曾轶可\tzeng1 yi4\n", encoding="utf-8")
    assert (
        toneasr("decode a.wav --lexicon one.tsv --lexicon two.tsv")[1] == "你好獾莹史用雨音石别\n"
    )
    status, out, errors = toneasr("decode a.wav --lexicon one.tsv --lexicon bad.tsv")
    assert (status, out) == (1, "") and "bad.tsv:2" in "".join(errors)


def test_a_channel_can_be_picked(toneasr):
    samples, rate = soundfile.read(HELLO)
    soundfile.write("call.wav", np.outer(samples, [0, 1]), rate)
    assert [toneasr(f"decode call.wav --channel {n}")[1] for n in (1, 2)] == ["\n", SAID + "\n"]


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--format doc", "srt"),
        ("--model nothing", "zh-small"),
        ("--lm absent.arpa", "absent.arpa"),
        ("--lexicon absent.tsv", "absent.tsv"),
        ("--closed", "needs a lexicon"),
        ("--output-dir a.wav", "a.wav"),
        ("--nbest 5000", "1000"),
    ],
)
def test_a_bad_option_gets_one_line_however_many_files(toneasr, option, cause):
    status, out, errors = toneasr(f"decode a.wav a.wav {option}")
    assert (status, out, len(errors)) == (1, "", 1) and cause in errors[0]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(toneasr, command):
    status, out, _ = toneasr(f"{command} --help")
    assert status == 0 and f"toneasr {command}" in out


def imported(*arguments, **options):
    command = [sys.executable, "-X", "importtime", *TONEASR[1:], *arguments]
    done = subprocess.run(command, capture_output=True, check=True, **options)
    return done.stdout.decode(), {line.split()[-1] for line in done.stderr.decode().splitlines()}


def test_help_imports_nothing_heavy():
    assert not imported("--help")[1] & {"numpy", "rich", "asr.cli.decode"}


def test_a_pipe_is_decoded_in_any_locale_without_heavy_imports():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    out, modules = imported("decode", "-", input=HELLO.read_bytes(), env=ascii_only)
    assert out == SAID + "\n"
    assert not modules & {"torch", "matplotlib", "av", "opencc", "pypinyin", "huggingface_hub"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_finished_outputs_whole_and_no_others(tmp_path, stop):
    samples, rate = soundfile.read(HELLO, dtype="int16")
    soundfile.write(tmp_path / "long.wav", np.tile(samples, 400), rate)
    command = [*TONEASR, "decode", HELLO, "absent.wav", "long.wav", "-o", "out", "--threads", "2"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a CI shell may ignore it
    ) as process:
        next(line for line in process.stderr if "absent.wav" in line)
        os.killpg(process.pid, stop)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    written = {path.name: path.read_text("utf-8") for path in (tmp_path / "out").iterdir()}
    assert written == {"hello.txt": SAID + "\n"}


def test_progress_names_the_file_and_the_time_reached(capsys, monkeypatch):
    monkeypatch.setattr("asr.cli.progress.LOG_INTERVAL", 0)
    for quiet in True, False:
        progress = Progress(3, quiet)
        progress.next_file()
        progress.reached(Result(str(HELLO), "", (), 2.0))
    assert capsys.readouterr().err.startswith("file 2 of 3, at 0:00:02 of 0:00:04, ")
