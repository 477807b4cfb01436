import io
import os
import sys
import threading
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
import soxr

from asr.audio import AudioError, Recording, audio_in, claimed_seconds, read_audio
from egs.benchmarks.sounds import encode

HELLO, _ = soundfile.read(Path(__file__).parents[3] / "egs/sample/hello.wav", dtype="float32")


def at(rate, samples=HELLO):
    return soxr.resample(samples, 16000, rate)


def saved(path, samples=HELLO, rate=16000, **options):
    soundfile.write(path, samples, rate, **options)
    return path


def read(audio, channel=None):
    recording = Recording(audio, channel)
    return recording.read(), recording.warnings


def assert_is_hello(samples, late=0.0, slack=0.002):
    """The same sound, starting at the same time."""
    size = 1 << 18
    overlap = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(HELLO, size).conj())
    assert overlap.argmax() / 16000 == pytest.approx(late, abs=slack)
    assert overlap.max() / np.linalg.norm(samples) / np.linalg.norm(HELLO) > 0.97


@pytest.mark.parametrize(
    ("name", "rate", "subtype"),
    [
        ("a.wav", 8000, "ULAW"),
        ("a.wav", 22050, "PCM_U8"),
        ("a.wav", 44100, "PCM_24"),
        ("a.wav", 48000, "PCM_32"),
        ("a.wav", 96000, "FLOAT"),
        ("a.wav", 16000, "DOUBLE"),
        ("a.flac", 44100, "PCM_24"),
        ("a.aiff", 44100, "PCM_16"),
        ("a.ogg", 44100, "VORBIS"),
        ("a.ogg", 48000, "OPUS"),
        ("a.mp3", 44100, "MPEG_LAYER_III"),
    ],
)
def test_every_rate_and_sample_type_gives_the_same_sound(tmp_path, name, rate, subtype):
    samples, warnings = read(saved(tmp_path / name, at(rate), rate, subtype=subtype))
    assert_is_hello(samples)
    assert samples.dtype == np.float32
    assert not warnings


@pytest.mark.parametrize(
    ("name", "codec"), [("a.m4a", "aac"), ("a.webm", "libopus"), ("a.mkv", "flac")]
)
def test_containers_are_known_by_content_and_not_by_name(tmp_path, name, codec):
    path = encode(tmp_path / name, at(48000), 48000, codec).rename(tmp_path / "a.wav")
    samples, warnings = read(path)
    assert_is_hello(samples)
    assert not warnings
    assert claimed_seconds(path) == pytest.approx(len(HELLO) / 16000, abs=0.1)


def test_sound_that_starts_late_in_a_video_keeps_the_videos_clock(tmp_path):
    path = encode(tmp_path / "a.mp4", at(48000), 48000, "aac", video_lead=2.0)
    assert_is_hello(read_audio(path), late=2.0)


def test_a_video_with_no_sound_is_refused(tmp_path):
    with av.open(str(tmp_path / "a.mp4"), "w") as media:
        video = media.add_stream("mpeg4", rate=1, width=16, height=16)
        frame = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))
        media.mux([*video.encode(frame), *video.encode(None)])
    with pytest.raises(AudioError, match="a.mp4: the file has no sound track"):
        read_audio(tmp_path / "a.mp4")


@pytest.mark.parametrize("gains", [(1, 0), (0, 1), (1, -1), (1, 1), (0, 0, 1, 0, -0.5, 0)])
def test_one_sided_and_inverted_channels_keep_the_speech(tmp_path, gains):
    assert_is_hello(read_audio(saved(tmp_path / "a.wav", np.outer(HELLO, gains))))


def test_two_speakers_on_two_channels_are_mixed_unless_one_is_picked(tmp_path):
    both = np.stack([HELLO, 0.3 * HELLO[::-1]], axis=1)
    path = saved(tmp_path / "a.wav", both, subtype="FLOAT")
    np.testing.assert_allclose(read_audio(path), both.mean(axis=1), atol=1e-6)
    np.testing.assert_array_equal(read_audio(path, channel=2), both[:, 1])
    with pytest.raises(AudioError, match="a.wav: there is no channel 3"):
        read_audio(path, channel=3)


@pytest.mark.parametrize("size", [0, 0xFFFFFFFF, 0x7FFFF000])
@pytest.mark.parametrize("fields", [("RIFF", "data"), ("data",), ("RIFF",)])
def test_a_wav_is_read_to_its_end_whatever_its_size_fields_say(tmp_path, size, fields):
    data = bytearray(saved(tmp_path / "a.wav").read_bytes())
    for field in fields:
        place = data.index(field.encode()) + 4
        data[place : place + 4] = size.to_bytes(4, "little")
    (tmp_path / "a.wav").write_bytes(data)
    samples, warnings = read(tmp_path / "a.wav")
    np.testing.assert_array_equal(samples, HELLO)
    assert not warnings


def test_tags_after_the_sound_are_not_sound(tmp_path):
    data = saved(tmp_path / "a.wav").read_bytes() + b"junk" + (5000).to_bytes(4, "little")
    (tmp_path / "a.wav").write_bytes(data + b"x" * 5000)
    np.testing.assert_array_equal(read_audio(tmp_path / "a.wav"), HELLO)


@pytest.mark.parametrize("rates", [(320, 32), (32, 320)])
def test_an_mp3_whose_bit_rate_varies_with_no_index_is_read_to_its_end(tmp_path, rates):
    halves = []
    for kilobits in rates:
        with av.open(
            buffer := io.BytesIO(), "w", "mp3", options={"write_xing": "0", "id3v2_version": "0"}
        ) as media:
            track = media.add_stream("libmp3lame", 48000, layout="mono", bit_rate=kilobits * 1000)
            frame = av.AudioFrame.from_ndarray(at(48000)[None], "flt", "mono")
            frame.sample_rate = 48000
            media.mux([*track.encode(frame), *track.encode(None)])
        halves.append(buffer.getvalue())
    (tmp_path / "a.mp3").write_bytes(b"".join(halves))
    samples, warnings = read(tmp_path / "a.mp3")
    assert len(samples) / len(HELLO) == pytest.approx(2, abs=0.05)
    assert_is_hello(samples[len(samples) // 2 :], late=0.025, slack=0.02)
    assert not warnings


@pytest.mark.parametrize("suffix", ["mp3", "ogg"])
def test_files_joined_end_to_end_are_read_to_the_end_of_the_last(tmp_path, suffix):
    parts = [saved(tmp_path / f"{n}.{suffix}", at(48000), 48000).read_bytes() for n in range(3)]
    (tmp_path / "all").write_bytes(b"".join(parts))
    assert len(read_audio(tmp_path / "all")) / len(HELLO) == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3", "ogg", "webm", "m4a"])
def test_a_truncated_file_gives_what_is_there_and_a_warning(tmp_path, suffix):
    path, long = tmp_path / f"a.{suffix}", at(48000, np.tile(HELLO, 3))
    if suffix == "webm":
        encode(path, long, 48000, "libopus")
    elif suffix == "m4a":
        encode(path, long, 48000, "aac", options={"movflags": "faststart"})
    else:
        saved(path, long, 48000)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    samples, warnings = read(path)
    assert 1.5 < len(samples) / len(HELLO) < 2.3
    assert_is_hello(samples[: len(HELLO)])
    assert len(warnings) == 1 and "cut short" in warnings[0]


def test_nan_and_infinite_samples_become_silence_with_a_warning(tmp_path):
    spoilt = HELLO.copy()
    spoilt[[100, 20000, 30000]] = np.nan, np.inf, -1e38
    samples, warnings = read(saved(tmp_path / "a.wav", spoilt, 16000, subtype="FLOAT"))
    assert_is_hello(samples)
    assert "NaN" in warnings[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "the file is empty"),
        ("你好\n".encode() * 500, "not audio"),
        (b"RIFF\x24\0\0\0WAVEfmt ", "not audio"),
        (b"ffconcat version 1.0\nfile other.wav\n", "not audio"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, content, cause, capfd):
    saved(tmp_path / "other.wav")
    if content is not None:
        (tmp_path / "bad.mp3").write_bytes(content)
    with pytest.raises(AudioError, match=f"bad.mp3: {cause}"):
        read_audio(tmp_path / "bad.mp3")
    assert not capfd.readouterr().err


@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3", "ogg", "m4a", "webm"])
def test_damaged_bytes_give_finite_samples_or_a_refusal(tmp_path, suffix):
    path, random = tmp_path / f"a.{suffix}", np.random.default_rng(1)
    codec = {"m4a": "aac", "webm": "libopus"}.get(suffix)
    encode(path, HELLO[:16000], 16000, codec) if codec else saved(path, HELLO[:16000])
    clean = np.fromfile(path, np.uint8)
    for _ in range(25):
        data = clean.copy()
        data[random.integers(random.choice([64, 600, len(data)]), size=3)] = random.integers(256)
        data.tofile(path)
        try:
            assert np.isfinite(read_audio(path, end=10)).all()
        except AudioError as error:
            assert str(error).startswith(str(path))


def test_a_wav_with_no_samples_is_an_empty_recording(tmp_path):
    assert read_audio(saved(tmp_path / "a.wav", HELLO[:0], 44100)).shape == (0,)


def test_standard_input_and_named_pipes_take_formats_that_need_seeking(tmp_path, monkeypatch):
    data = encode(tmp_path / "a.m4a", HELLO, 16000, "aac").read_bytes()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert_is_hello(read_audio("-"))
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=(data,)).start()
    assert_is_hello(read_audio(pipe))


@pytest.mark.parametrize("name", ["a.flac", "a.mp3", "a.m4a"])
def test_a_part_equals_the_same_part_of_the_whole(tmp_path, name):
    path = tmp_path / name
    encode(path, at(48000), 48000, "aac") if name == "a.m4a" else saved(path, at(48000), 48000)
    part = read_audio(path, 1.0, 2.5)
    assert len(part) == 24000
    np.testing.assert_allclose(part[200:], read_audio(path)[16200:40000], atol=1e-4)
    assert not len(read_audio(path, 60.0))


@pytest.mark.parametrize(
    "samples",
    [
        HELLO.astype(np.float64),
        HELLO.tolist(),
        (HELLO * 32768).astype(np.int16),
        np.stack([HELLO, HELLO]),
        np.stack([HELLO, HELLO], axis=1),
    ],
    ids=["double", "list", "int16", "channels first", "channels last"],
)
def test_arrays_are_taken_in_their_usual_forms(samples):
    np.testing.assert_allclose(read_audio((samples, 16000)), HELLO, atol=1e-6)


@pytest.mark.parametrize(
    ("audio", "cause"),
    [
        (HELLO, "samples and their rate"),
        ((HELLO, 16), "16 Hz"),
        ((HELLO, 0), "0 Hz"),
        ((HELLO.reshape(1, 1, -1), 16000), "shape"),
    ],
    ids=["no rate", "kilohertz", "zero", "three dimensions"],
)
def test_arrays_that_cannot_be_audio_are_refused(audio, cause):
    with pytest.raises(AudioError, match=cause):
        read_audio(audio)


def test_a_folder_lists_its_recordings_in_order_without_hidden_files(tmp_path):
    (tmp_path / "inner").mkdir()
    for name in "b.WAV", "a.mp3", "._a.mp3", "a.txt", "inner/c.m4a":
        (tmp_path / name).touch()
    assert [path.name for path in audio_in(tmp_path)] == ["a.mp3", "b.WAV", "c.m4a"]


@pytest.mark.parametrize("suffix", ["wav", "mp3", "m4a"])
def test_a_files_bytes_and_a_file_object_read_as_the_file_does(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    encode(path, HELLO, 16000, "aac") if suffix == "m4a" else saved(path)
    with path.open("rb") as file:
        for given in path.read_bytes(), file:
            np.testing.assert_array_equal(read_audio(given), read_audio(path))
    with path.open() as text, pytest.raises(AudioError, match="binary file object"):
        read_audio(text)
