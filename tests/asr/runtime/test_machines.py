"""What decoding asks of a machine, and what it leaves there."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from asr.runtime.formats import loading
from egs.benchmarks.harness import HELLO
from lexicons.errors import ModelError
from lexicons.support.cache import cache_folder, writable_cache

KERNEL = """
from tone.kernels import kernel

@kernel
def double(number):
    return 2 * number

print(double(21))
"""


def python(*arguments, cwd, **variables):
    """Run with none of our own switches inherited."""
    dropped = ("ORT_", "HF_", "XDG_", "NUMBA_", "TONEASR_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    kept["PYTHONPATH"] = str(Path(__file__).parents[3])
    given = {name: str(value) for name, value in variables.items()}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=kept | given, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["-m", "asr", "decode", HELLO],
        ["-c", f"import asr; print(asr.Recognizer.load().decode({str(HELLO)!r}).text)"],
    ],
    ids=["command", "API"],
)
def test_decoding_writes_nothing_outside_our_cache(arguments, tmp_path):
    out = python(
        *arguments, cwd=tmp_path, HOME=tmp_path, TMPDIR=tmp_path, TONEASR_CACHE=cache_folder()
    )
    assert "欢迎使用" in out and not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="Windows gives every user a temporary folder")
def test_with_no_writable_home_kernels_go_to_a_private_temporary_folder(tmp_path):
    (tmp_path / "run.py").write_text(KERNEL)
    assert python("run.py", cwd=tmp_path, HOME=tmp_path / "run.py", TMPDIR=tmp_path) == "42\n"
    [kept] = tmp_path.rglob("*.nbi")
    assert kept.is_relative_to(tmp_path / f"toneasr-{os.getuid()}")


@pytest.mark.skipif(os.name == "nt", reason="Windows gives every user a temporary folder")
def test_a_temporary_folder_that_others_can_write_is_not_trusted_with_code(tmp_path):
    (tmp_path / "run.py").write_text(KERNEL)
    (planted := tmp_path / f"toneasr-{os.getuid()}").mkdir()
    planted.chmod(0o777)
    assert python("run.py", cwd=tmp_path, HOME=tmp_path / "run.py", TMPDIR=tmp_path) == "42\n"
    assert not list(tmp_path.rglob("*.nbi"))


def test_a_full_disk_gives_no_cache_and_is_not_called_damage(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("lexicons.support.cache._ROOM", 1 << 62)
    assert writable_cache(tmp_path) is None
    with pytest.raises(ModelError, match="^kernel.nbc: No space left$"), loading(tmp_path):
        raise OSError(errno.ENOSPC, "No space left", "kernel.nbc")
