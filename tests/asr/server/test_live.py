import json

import pytest
import soundfile
import soxr
from websockets.sync.client import connect

from egs.benchmarks.harness import HELLO

FINISH = '{"type": "finish"}'


def pcm(rate=16000):
    return soxr.resample(soundfile.read(HELLO, dtype="int16")[0], 16000, rate).tobytes()


def test_partial_results_come_before_the_audio_ends(http):
    with connect(f"{http.live}?rate=8000", proxy=None) as socket:
        audio = pcm(8000)
        socket.send(audio[:20_001])
        first = json.loads(socket.recv(60))
        socket.send(audio[20_001:])
        socket.send(FINISH)
        results = [first, *map(json.loads, socket)]
    assert not first["final"]
    assert first["words"][0]["syllables"][0]["roman"] == "ní"
    assert results[-1]["final"]
    assert "".join(one["text"] for one in results if one["final"]).startswith("你好欢迎使用")
    assert socket.close_code == 1000


def test_a_first_message_gives_words_and_a_fast_sender_loses_nothing(http):
    with connect(http.live, proxy=None) as socket:
        socket.send(json.dumps({"lexicon": "语音石别\t\t10", "traditional": True}))
        for _ in range(3):
            socket.send(pcm() + bytes(32_000))
        socket.send(FINISH)
        finals = [one["text"] for one in map(json.loads, socket) if one["final"]]
    assert "".join(finals) == "你好歡迎使用語音石別" * 3


@pytest.mark.parametrize(
    ("query", "messages", "cause"),
    [
        ("?rate=fast", [], "rate:"),
        ("?rate=5", [b"00"], "sample rate"),
        ("", ["hello"], "Invalid JSON"),
        ("", ['{"lexicon": "你好 ni3"}'], "lexicon:1:"),
        ("", [b"00", '{"rate": 8000}'], "after the start"),
    ],
)
def test_a_fault_is_named_before_the_socket_closes(http, query, messages, cause):
    with connect(http.live + query, proxy=None) as socket:
        for message in messages:
            socket.send(message)
        assert cause in json.loads(socket.recv(60))["error"]["message"]
