import io
import sys
from contextlib import contextmanager
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

from asr.audio import AudioError
from asr.audio.arriving import from_microphone, from_pipe
from asr.audio.mixing import to_mono_16k


def sound(rate, seconds=6):
    return 0.3 * np.sin(np.arange(seconds * rate) / rate * 2 * np.pi * 220)


class Trickle(io.BytesIO):
    """A pipe that has a few bytes ready at a time."""

    def read1(self, size=-1):
        return self.read(min(size, 301))


@pytest.mark.parametrize(
    ("format", "subtype", "rate"),
    [
        ("RAW", "PCM_16", 8000),
        ("WAV", "PCM_16", 16000),
        ("WAV", "PCM_U8", 8000),
        ("WAVEX", "PCM_24", 16000),
        ("WAV", "FLOAT", 8000),
        ("WAV", "IMA_ADPCM", 16000),
        ("OGG", "OPUS", 16000),
        ("MP3", "MPEG_LAYER_III", 44100),
        ("FLAC", "PCM_16", 44100),
    ],
)
def test_sound_comes_out_long_before_the_pipe_closes(format, subtype, rate):
    soundfile.write(file := io.BytesIO(), sound(rate), rate, subtype, format=format)
    pipe = Trickle(file.getvalue())
    blocks = filter(len, to_mono_16k(from_pipe(pipe, 8000, pytest.fail), None, pytest.fail))
    first = next(blocks)
    assert pipe.tell() < len(file.getvalue()) / 2
    samples = np.concatenate([first, *blocks])
    assert len(samples) / 16000 == pytest.approx(6, abs=0.1)
    assert samples.std() == pytest.approx(sound(rate).std(), rel=0.1)


@pytest.mark.parametrize("claim", [b"\0\0\0\0", b"\xff\xff\xff\xff"])
def test_a_piped_wavs_length_is_not_believed(claim):
    stereo = np.stack([np.zeros(16000), sound(16000, 1)], axis=1)
    soundfile.write(file := io.BytesIO(), stereo, 16000, format="WAV")
    data = file.getvalue()
    pipe = Trickle(data[:4] + claim + data[8:40] + claim + data[44:])
    samples = np.concatenate([block.samples for block in from_pipe(pipe, 8000, pytest.fail)])
    assert samples == pytest.approx(stereo, abs=1e-4)


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "nothing came"), (b"RIFF1234WAVEfmt ", "header is damaged"), (b"OggS" * 9, "not audio")],
)
def test_a_bad_pipe_is_named(data, cause):
    with pytest.raises(AudioError, match=cause):
        list(from_pipe(Trickle(data), 16000, pytest.fail))


def test_a_muted_or_unknown_microphone_is_named(monkeypatch):
    built_in = {"index": 0, "name": "Built-in", "max_input_channels": 1, "default_samplerate": 16e3}

    def query_devices(device=None, kind=None):
        if device is not None:
            raise ValueError("no such device")
        return built_in if kind else [built_in]

    @contextmanager
    def stream(rate, size, device, channels, callback):
        for _ in range(80):
            callback(np.zeros((size, channels), np.float32))
        yield

    fake = SimpleNamespace(query_devices=query_devices, InputStream=stream, PortAudioError=OSError)
    monkeypatch.setitem(sys.modules, "sounddevice", fake)
    warnings = []
    blocks = islice(from_microphone(None, 1, warnings.append), 80)
    assert sum(block.seconds for block in blocks) == pytest.approx(4)
    assert "muted" in warnings[0]
    with pytest.raises(AudioError, match="--device takes: 0 Built-in"):
        next(from_microphone("USB", 1, pytest.fail))
