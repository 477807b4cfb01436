import io

import numpy as np
import soundfile

from asr.audio import read_audio
from asr.outputs.json_lines import as_json
from egs.benchmarks.harness import HELLO

TEXT = "你好，欢迎使用语音识别。"
MISREAD = "ni3 hao3 huan4 ying2 shi3 yong4 yu3 yin1 shi2 bie2"


def syllables(record):
    return [syllable for word in record["words"] for syllable in word["syllables"]]


def test_the_json_is_that_of_the_command(http, hello, small):
    response = http.post("/v1/tones", files={"file": ("a.wav", hello)}, data={"text": TEXT})
    assert response.json() == as_json(small.tones(HELLO, text=TEXT)) | {"audio": "a.wav"}


def test_corrected_audio_changes_only_the_wrong_syllable(http, hello):
    def post(**fields):
        return http.post("/v1/tones", files={"file": hello}, data={"text": MISREAD, **fields})

    huan = syllables(post().json())[2]
    assert (huan["verdict"], huan["heard"]) == ("wrong", "1")
    mended, rate = soundfile.read(io.BytesIO(post(response_format="corrected").content))
    change = np.abs(mended - read_audio(HELLO))
    assert change[round(huan["start"] * rate) : round(huan["end"] * rate)].max() > 0.05
    assert change[: round(0.5 * huan["start"] * rate)].max() < 0.001


def test_a_session_remembers_its_own_voice(http, hello):
    lower = io.BytesIO()
    soundfile.write(lower, read_audio(HELLO), 13_000, format="WAV")

    def low(audio, session):
        fields = {"files": {"file": audio}, "data": {"text": TEXT, "session": session}}
        return http.post("/v1/tones", **fields).json()["pitch_range"]["low"]

    low(lower.getvalue(), "a")
    assert low(hello, "a") < low(hello, "b") == low(hello, "")


def test_a_reading_shows_sandhi(http):
    reading = http.post("/v1/readings", data={"text": "你好"}).json()
    assert [(s["roman"], s["citation"]) for s in syllables(reading)] == [("ní", "3"), ("hǎo", "3")]


def test_tibetan_script_chooses_the_language(http, hello):
    assert http.post("/v1/readings", data={"text": "ལྷ་ས།"}).json()["language"] == "bo"
    for fields in {"text": "ལྷ་ས།"}, {"text": "lha sa", "language": "bo"}:
        result = http.post("/v1/tones", files={"file": hello}, data=fields).json()
        assert [s["base"] for s in syllables(result)] == ["lha", "sa"]
    refusal = http.post("/v1/readings", data={"text": "a", "language": "os:system"}).json()
    assert refusal["error"]["code"] == "unsupported_language"


def test_a_class_report_goes_on_past_a_bad_file(http, hello):
    files = [("files", (name, hello)) for name in ("Ann.wav", "<b>李明.wav")]
    files.insert(1, ("files", ("notes.txt", b"hello")))
    report = http.post("/v1/reports", files=files, data={"text": TEXT})
    assert report.headers["content-type"].startswith("text/html")
    assert all(text in report.text for text in ("Ann", "李明", "notes.txt", "not audio"))
    assert "<b>李明" not in report.text
