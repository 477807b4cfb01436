import json
import signal
import subprocess
import sys
from pathlib import Path

import soundfile

from asr.cli.captions import show
from asr.result import Result
from egs.benchmarks.harness import HELLO, TONEASR

TEXT = "你好欢迎使用语音识别"


def test_results_come_while_the_pipe_is_open_and_ctrl_c_keeps_the_last_words():
    command = [*TONEASR, "listen", "-", "--model", "zh-small", "--format", "json"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "--rate", "48000"], **pipes) as process:
        process.stdin.write(soundfile.read(HELLO, 50_000, dtype="int16")[0].repeat(3).tobytes())
        process.stdin.flush()
        first = json.loads(process.stdout.readline())
        process.send_signal(signal.SIGINT)
        results = [first, *map(json.loads, process.stdout)]
        assert process.wait() == 0
        assert [line for line in process.stderr if b"compiling" not in line] == []
    assert results[-1]["final"]
    assert "".join(one["text"] for one in results if one["final"]).startswith(TEXT[:6])


def test_text_that_is_piped_on_has_only_final_lines(toneasr, monkeypatch):
    with Path("a.wav").open() as given:
        monkeypatch.setattr(sys, "stdin", given)
        status, out, errors = toneasr("listen - --model zh-small")
    assert (status, "".join(out.split()), errors) == (0, TEXT, [])


def test_a_terminal_shows_the_end_of_a_wide_partial_in_place(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "9")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    show([Result("", TEXT, (), 1, final=final) for final in (False, True)], "text", None)
    assert capsys.readouterr().out.split(f"\r{' ' * 8}\r") == ["", "语音识别", TEXT + "\n"]


def test_a_file_name_is_sent_to_decode(toneasr):
    status, _, errors = toneasr("listen a.wav")
    assert status == 2
    assert "toneasr decode a.wav" in errors[-1]
