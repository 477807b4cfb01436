import io
import select
import socket

import numpy as np
import openai
import pytest
import soundfile

from asr.audio import read_audio
from asr.server.inputs import Words
from asr.server.limits import Limits
from egs.benchmarks.harness import HELLO

TEXT = "你好欢迎使用语音识别"
HLS_HEAD = "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,"


@pytest.fixture(scope="module")
def client(http):
    plain = openai.DefaultHttpxClient(trust_env=False)
    return openai.OpenAI(
        base_url=f"{http.base_url}/v1", api_key="none", max_retries=0, http_client=plain
    )


@pytest.fixture
def transcribe(client, hello):
    def call(file=("a.wav", hello), model="whisper-1", **fields):
        return client.audio.transcriptions.create(file=file, model=model, **fields)

    return call


def test_the_official_client_gets_every_format(transcribe):
    assert transcribe(language="zh", temperature=0.2).text == TEXT
    assert transcribe(response_format="text") == TEXT + "\n"
    assert transcribe(response_format="srt").startswith("1\n00:00:00,")
    assert transcribe(response_format="vtt").startswith("WEBVTT\n\n00:00:00.")


def test_verbose_json_has_word_and_segment_times(transcribe, small):
    got = transcribe(response_format="verbose_json", timestamp_granularities=["word", "segment"])
    openai.types.audio.TranscriptionVerbose.model_validate(got.to_dict())
    direct = small.decode(HELLO)
    assert [(w.word, w.start, w.end) for w in got.words] == [
        (w.text, w.start, w.end) for w in direct.words
    ]
    assert "".join(segment.text for segment in got.segments) == TEXT
    assert got.words[-1].end <= got.segments[-1].end <= got.duration


def test_a_long_recording_streams_in_parts_that_can_be_exported(transcribe, http):
    wav = io.BytesIO()
    samples = np.tile(np.pad(read_audio(HELLO), (0, 16000)), 3)
    soundfile.write(wav, samples, 16000, format="WAV")
    file, style = ("a.wav", wav.getvalue()), {"punctuate": True}
    *deltas, done = transcribe(file, stream=True, extra_body=style)
    assert len(deltas) > 1
    assert "".join(event.delta for event in deltas) == done.text
    assert done.text == transcribe(file, extra_body=style).text

    results = [event.result for event in deltas]
    written = http.post("/v1/exports", json={"results": results, "format": "srt"})
    assert written.text == transcribe(file, response_format="srt")
    backwards = http.post("/v1/exports", json={"results": results[::-1], "format": "textgrid"})
    assert backwards.status_code == 400


def test_a_prompts_words_are_favoured_in_that_request_only(transcribe):
    assert transcribe(prompt="语音石别").text == "你好欢迎使用语音石别"
    assert transcribe().text == TEXT


def test_a_prompt_is_a_list_or_a_sentence(small):
    words = Words(
        prompt="曾轶可、☃；今天我们在北京见到了很多老朋友", lexicon="曾轶可 zeng1 yi4 ke3"
    )
    texts = [entry.word.text for entry in words.entries(small.language, Limits())]
    assert texts.count("曾轶可") == 1
    assert "北京" in texts
    assert not {"在", "☃"} & set(texts)


@pytest.mark.parametrize(
    ("fields", "code", "param", "message"),
    [
        ({"file": ("notes.txt", b"hello")}, "invalid_audio", "file", "notes.txt: not audio"),
        ({"file": ("a.wav", b""), "stream": True}, "invalid_audio", "file", "empty"),
        ({"response_format": "pdf"}, "invalid_value", "response_format", "'verbose_json'"),
        ({"language": "fr"}, "unsupported_language", "language", 'not "fr"'),
        ({"extra_body": {"lexicon": "你好 ni3"}}, "invalid_lexicon", "lexicon", "lexicon:1:"),
    ],
)
def test_refusals_have_openais_shape(transcribe, fields, code, param, message):
    with pytest.raises(openai.BadRequestError) as refusal:
        transcribe(**fields)
    error = refusal.value
    assert (error.type, error.code, error.param) == ("invalid_request_error", code, param)
    assert message in error.body["message"]


def test_malformed_requests_are_the_clients_fault(http):
    multipart = {"content-type": "multipart/form-data; boundary=x"}
    for path in "/v1/audio/transcriptions", "/v1/tones", "/v1/reports", "/v1/exports":
        for body in {}, {"json": [1]}, {"content": b"\xff--x", "headers": multipart}:
            response = http.post(path, **body)
            assert (response.status_code, list(response.json())) == (400, ["error"])
    assert http.get("/v1/nothing").json()["error"]["type"] == "invalid_request_error"


def test_models_are_listed_and_other_names_mean_our_own(client, transcribe):
    assert [model.id for model in client.models.list()] == ["zh-small"]
    assert client.models.retrieve("whisper-1").id == "zh-small"
    assert transcribe(model="someone/some-model").text == TEXT


def test_nothing_sent_is_taken_as_a_path(transcribe, http, tmp_path):
    (words := tmp_path / "words.txt").write_text("语音石别\n", encoding="utf-8")
    assert transcribe(prompt=str(words), model=str(tmp_path)).text == TEXT
    assert http.post("/v1/audio/transcriptions", data={"file": str(HELLO)}).status_code == 400
    fields = {"files": {"file": HELLO.read_bytes()}, "data": {"lexicon": str(words)}}
    assert "石别" not in http.post("/v1/audio/transcriptions", **fields).text


def test_a_playlist_opens_no_file_and_no_connection(transcribe):
    with socket.create_server(("127.0.0.1", 0)) as bait:
        url = f"http://127.0.0.1:{bait.getsockname()[1]}/a.wav"
        for target in HELLO, HELLO.as_uri(), HELLO.relative_to(HELLO.parents[2]), url:
            playlists = {
                "a.m3u8": f"{HLS_HEAD}\n{target}\n#EXT-X-ENDLIST\n",
                "a.ffconcat": f"ffconcat version 1.0\nfile '{target}'\n",
            }
            for name, text in playlists.items():
                with pytest.raises(openai.BadRequestError, match="not audio"):
                    transcribe((name, text.encode()))
        assert not select.select([bait], [], [], 0)[0]
