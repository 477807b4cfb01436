import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from asr import Recognizer
from asr.audio import read_audio
from asr.model.folder import BUNDLED, find_model, read_info, update_info
from egs.benchmarks.harness import HELLO
from lexicons.errors import ModelError, ToneasrError

SMALL = BUNDLED / "zh-small"
FILES = sorted(
    path.relative_to(SMALL).as_posix()
    for path in SMALL.rglob("*")
    if path.is_file() and path.suffix != ".md"
)
CLIP = read_audio(HELLO, end=1.6), 16000


@pytest.fixture
def folder(tmp_path):
    """A copy of zh-small, as links: use `rewrite` to change a file."""
    return shutil.copytree(SMALL, tmp_path / "model", copy_function=os.symlink)


def rewrite(path, data):
    path.unlink()
    path.write_bytes(data)


def decode(folder):
    return Recognizer.load(folder, threads=1).decode(CLIP, punctuate=True)


def test_a_model_is_found_by_name_folder_or_its_json(folder):
    assert find_model("zh-small") == SMALL
    assert find_model(folder) == find_model(str(folder / "model.json")) == folder


def test_a_wrong_name_lists_the_bundled_models_and_a_wrong_path_stays_offline(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "exp").mkdir()
    for name in "zh-tiny", "exp/modle", "./a/b":
        with pytest.raises(ModelError, match=f"{name}: no such model.*zh-small"):
            find_model(name)
    with pytest.raises(ModelError, match="exp: not a model folder"):
        find_model("exp")


def test_updating_keeps_the_other_keys(tmp_path):
    update_info(tmp_path, language="zh")
    update_info(tmp_path, weights={"lm": 1})
    assert read_info(tmp_path) == {"format": 2, "language": "zh", "weights": {"lm": 1}}


def test_a_model_can_share_a_bundled_lexicon_and_language_model(folder):
    for part in "lexicon", "lm":
        shutil.rmtree(folder / part)
    update_info(folder, shares="")
    with pytest.raises(ModelError, match="lexicon.*missing"):
        decode(folder)
    update_info(folder, shares="zh-small")
    assert decode(folder) == decode("zh-small")


@pytest.mark.parametrize("name", [name for name in FILES if name.endswith(".json")])
def test_a_newer_format_asks_for_an_upgrade(folder, name):
    fields = json.loads((folder / name).read_bytes())
    rewrite(folder / name, json.dumps(fields | {"format": 99}).encode())
    with pytest.raises(ModelError, match="(?i)format 99.*upgrade toneasr"):
        decode(folder)


@pytest.mark.parametrize("name", FILES)
def test_a_half_copied_file_is_reported_as_damage(folder, name):
    data = (folder / name).read_bytes()
    rewrite(folder / name, data[: len(data) // 2])
    with pytest.raises(ModelError, match=str(folder)):
        decode(folder)


@pytest.mark.parametrize("name", FILES)
def test_changed_bytes_give_a_result_or_a_message_and_never_a_crash(folder, name):
    random = np.random.default_rng(0)
    for reach in 200, None:
        data = np.fromfile(SMALL / name, np.uint8)
        places = random.integers(min(reach or len(data), len(data)), size=1 + len(data) // 10**5)
        data[places] = random.integers(256, size=len(places))
        rewrite(folder / name, data.tobytes())
        try:
            assert decode(folder).duration == 1.6
        except ToneasrError as error:
            assert "\n" not in str(error)


@pytest.mark.parametrize(
    "change",
    [
        {"format": "1"},
        {"language": None},
        {"features": {"cepstra": 13}},
        {"features": {"colour": "red"}},
        {"features": {"window_ms": -1}},
        {"units": {"kind": "toned"}},
        {"units": {"kind": "toned", "symbols": ["<blank>", "a"]}},
        {"weights": {"lm": "heavy"}},
        {"weights": []},
    ],
    ids=str,
)
def test_wrong_settings_are_refused(folder, change):
    rewrite(folder / "model.json", json.dumps(read_info(folder) | change).encode())
    with pytest.raises(ModelError):
        decode(folder)


class Hub(BaseHTTPRequestHandler):
    """Just enough of Hugging Face to serve zh-small as `someone/zh`."""

    def do_HEAD(self):
        path, commit, body = self.path.partition("?")[0], "a" * 40, None
        if path.startswith("/someone/zh/resolve/"):
            body = (SMALL / path.split("/", 5)[5]).read_bytes()
        elif path.startswith("/api/models/someone/zh/tree/"):
            sizes = {name: (SMALL / name).stat().st_size for name in FILES}
            tree = [{"type": "file", "path": n, "size": s, "oid": n} for n, s in sizes.items()]
            body = json.dumps(tree).encode()
        elif path.startswith("/api/models/someone/zh"):
            siblings = [{"rfilename": name} for name in FILES]
            body = json.dumps({"id": "someone/zh", "sha": commit, "siblings": siblings}).encode()
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body or b"")))
        self.send_header("ETag", hashlib.sha1(body or b"").hexdigest())
        self.send_header("X-Repo-Commit", commit)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD() or b"")

    def log_message(self, *_): ...


def test_a_hub_repo_is_downloaded_and_then_never_waits_for_the_network(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path),
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
            "no_proxy": "127.0.0.1",
        }

        def run(model):
            command = [sys.executable, "-m", "asr", "decode", HELLO, "--model", model]
            return subprocess.run(
                command, env=environment, capture_output=True, text=True, timeout=300
            )

        online, absent = run("someone/zh"), run("someone/else")
        server.shutdown()  # it still takes connections, but never answers
        cached = run("someone/zh")
    assert "欢迎使用" in online.stdout, online.stderr
    assert cached.stdout == online.stdout
    assert absent.returncode == 1
    assert "error: someone/else: no such folder, and Hugging Face" in absent.stderr
