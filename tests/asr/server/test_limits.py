import json
import socket
import threading

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from asr.server.pool import CLIENT_GONE
from asr.server.routes import transcriptions

PATH = "/v1/audio/transcriptions"


@pytest.fixture(scope="module")
def tight(serving):
    limits = {"upload_megabytes": 0.2, "minutes": 0.05, "tones_minutes": 0.05, "words": 3}
    with serving(**limits, requests=1, streams=1) as client:
        yield client


def begun(http, request, length=None):
    """A connection on which a request's head has been sent."""
    connection = socket.create_connection(("127.0.0.1", http.port), timeout=60)
    headers = {**request.headers, "content-length": length or request.headers["content-length"]}
    lines = [f"POST {PATH} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    connection.sendall("\r\n".join([*lines, "", ""]).encode())
    return connection


def code(response):
    return response.status_code, response.json()["error"]["code"]


def test_a_large_request_is_refused_before_its_body_is_sent(tight):
    with begun(tight, tight.build_request("POST", PATH), length=200_001) as connection:
        assert b" 413 " in connection.recv(100)


def test_a_body_of_no_stated_size_is_counted(tight):
    assert code(tight.post("/v1/exports", content=iter([bytes(100_000)] * 3))) == (413, "too_large")


def test_long_recordings_lists_and_texts_are_refused(tight, hello, monkeypatch):
    for path in PATH, "/v1/tones":
        assert code(tight.post(path, files={"file": hello})) == (413, "too_long")
    monkeypatch.setattr("asr.server.inputs.claimed_seconds", lambda data: 0)  # a header that lies
    for path in PATH, "/v1/tones":
        assert code(tight.post(path, files={"file": hello})) == (413, "too_long")
    for words in {"prompt": "一 二 三 四"}, {"lexicon": "一\n二\n三\n四"}, {"prompt": "一" * 99}:
        assert code(tight.post(PATH, files={"file": hello}, data=words)) == (413, "too_large")
    assert code(tight.post("/v1/readings", data={"text": "a" * 10_001})) == (413, "too_large")


def test_a_full_server_refuses_and_a_client_that_leaves_frees_it(tight, monkeypatch):
    working, stopped = threading.Event(), threading.Event()

    def endless(*_):
        working.set()
        if CLIENT_GONE.get().wait(60):
            stopped.set()
        yield

    monkeypatch.setattr(transcriptions, "_parts", endless)
    request = tight.build_request("POST", PATH, files={"file": b"x"})
    with begun(tight, request) as connection:
        connection.sendall(request.read())
        assert working.wait(60)
        refusal = tight.post("/v1/readings", data={"text": "好"})
        assert (code(refusal), refusal.headers["retry-after"]) == ((429, "server_busy"), "1")
        assert tight.get("/health").json()["status"] == "ok"
    assert stopped.wait(60)
    assert tight.post("/v1/readings", data={"text": "好"}).status_code == 200


def test_streams_are_limited(tight):
    with connect(tight.live, proxy=None), pytest.raises(InvalidStatus, match="429"):
        connect(tight.live, proxy=None)


def test_clients_that_stall_are_dropped(serving):
    with serving(idle_seconds=0.2) as http:
        with begun(http, http.build_request("POST", PATH, files={"file": b"x"})) as connection:
            assert b" 408 " in connection.recv(100)
        with connect(http.live, proxy=None) as stream:
            assert json.loads(stream.recv(60))["error"]["code"] == "timeout"
