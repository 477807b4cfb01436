import socket
import subprocess

import httpx

from egs.benchmarks.harness import HELLO, TONEASR


def test_it_serves_on_the_loopback_address_and_logs_no_words():
    command = [*TONEASR, "serve", "--port", "0", "--model", "zh-small", "--traditional"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            address = next(line for line in process.stderr if "ready" in line).split()[-1]
            assert address.startswith("http://127.0.0.1:")
            reply = httpx.post(
                f"{address}/v1/audio/transcriptions",
                files={"file": HELLO.read_bytes()},
                data={"lexicon": "词语\t拼音\n张三\tzhang1 san1"},
                trust_env=False,
                timeout=60,
            )
        finally:
            process.terminate()
        assert process.stderr.read() == ""
    assert reply.json()["text"] == "你好歡迎使用語音識別"


def test_another_address_is_refused_without_a_key(toneasr, monkeypatch):
    monkeypatch.delenv("TONEASR_API_KEY", raising=False)
    monkeypatch.delattr(socket, "create_server")  # so that no fault here can open a port
    status, _, errors = toneasr("serve --host 0.0.0.0")
    assert status == 1
    assert "needs an API key" in errors[0]


def test_a_port_in_use_is_named(toneasr):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = toneasr(f"serve --port {taken.getsockname()[1]}")
    assert status == 1
    assert "already in use" in errors[0]
