"""Sound as it arrives, from a pipe or a microphone, in blocks at its own rate."""

import io
import queue
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from asr.audio.decoders import AudioError, Block, Warn, decode_arriving

READ_BYTES = 1 << 16
LONGEST_HEADER = 1 << 20  # bytes of a wav stream before its samples
MICROPHONE_SECONDS = 0.05  # in a block

# How ogg, flac, mp3, aac, webm, mp4, MPEG-TS, flv, aiff, au, caf, amr and w64 begin.
_CONTAINER = re.compile(
    rb"OggS|fLaC|ID3|\xff[\xe3\xf1\xf3\xf9\xfb]|\x1aE\xdf\xa3|....ftyp|G@[\0\x11]|FLV"
    rb"|FORM|\.snd|caff|#!AMR|riff",
    re.DOTALL,
)
_PLAIN_SUBTYPES = {"PCM_U8": 1, "PCM_16": 2, "PCM_24": 3, "PCM_32": 4, "FLOAT": 4, "DOUBLE": 8}
_PLAIN_SUBTYPES |= {"ULAW": 1, "ALAW": 1}  # each with its bytes a sample


def from_pipe(pipe: io.BufferedIOBase, raw_rate: int, warn: Warn) -> Iterator[Block]:
    """Any format that needs no seeking. With no header, 16-bit little-endian mono at `raw_rate`."""
    yield from _by_header(pipe, raw_rate, warn)


def _by_header(pipe: io.BufferedIOBase, raw_rate: int, warn: Warn) -> Iterator[Block]:
    head = pipe.read(12)
    if not head:
        raise AudioError("nothing came through the pipe")
    if head[:4] in (b"RIFF", b"RF64") and head[8:] == b"WAVE":
        # FFmpeg would hold back the first two seconds of a wav, to look into them.
        head = _wav_header(head, pipe)
        try:
            info = soundfile.info(io.BytesIO(head + bytes(1024)))
        except soundfile.SoundFileError as error:
            raise AudioError("the wav header is damaged") from error
        if info.subtype in _PLAIN_SUBTYPES:
            return _plain(_Resumed(b"", pipe), info.samplerate, info.channels, info.subtype)
    elif not _CONTAINER.match(head):
        return _plain(_Resumed(head, pipe), raw_rate, 1, "PCM_16")
    stream: Any = _Resumed(head, pipe)
    return decode_arriving(stream, warn)


def _wav_header(head: bytes, pipe: io.BufferedIOBase) -> bytes:
    """Up to the first sample. The length that it claims means nothing in a pipe."""
    while len(chunk := pipe.read(8)) == 8:
        head += chunk
        if chunk[:4] == b"data":
            return head
        size = int.from_bytes(chunk[4:], "little")
        if len(head) + size > LONGEST_HEADER:
            break
        head += pipe.read(size + size % 2)
    raise AudioError("the wav header is damaged")


def _plain(stream: io.RawIOBase, rate: int, channels: int, subtype: str) -> Iterator[Block]:
    frame, held = channels * _PLAIN_SUBTYPES[subtype], b""
    layout = {"format": "RAW", "subtype": subtype, "endian": "LITTLE", "channels": channels}
    while data := stream.read(READ_BYTES):
        held += data
        whole = len(held) - len(held) % frame
        samples, _ = soundfile.read(
            io.BytesIO(held[:whole]), dtype="float32", always_2d=True, samplerate=rate, **layout
        )
        held = held[whole:]
        yield Block(samples, rate)


class _Resumed(io.RawIOBase):
    """A pipe with its first bytes put back. A read gives what has come, and waits for no more."""

    def __init__(self, head: bytes, pipe: io.BufferedIOBase) -> None:
        self._head, self._pipe = io.BytesIO(head), pipe

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._pipe.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def from_microphone(device: str | None, channels: int, warn: Warn) -> Iterator[Block]:
    """`device` is a number or a part of a name. Without it, the system's default."""
    try:
        import sounddevice
    except OSError as error:
        raise AudioError(
            "the microphone needs PortAudio (on Debian and Ubuntu: apt install libportaudio2). "
            "Or pipe sound in: arecord -q -f cd | toneasr listen -"
        ) from error
    blocks: queue.SimpleQueue[NDArray[np.float32]] = queue.SimpleQueue()
    chosen = int(device) if device and device.isdecimal() else device
    try:
        rate = round(sounddevice.query_devices(chosen, "input")["default_samplerate"])
        with sounddevice.InputStream(
            rate,
            round(rate * MICROPHONE_SECONDS),
            chosen,
            channels,
            callback=lambda samples, *_: blocks.put(samples.copy()),
        ):
            heard, seconds = False, 0.0
            while True:
                block = Block(blocks.get(timeout=5), rate)
                heard, seconds = heard or bool(block.samples.any()), seconds + block.seconds
                if not heard and seconds > 3:
                    warn("the microphone gives only silence: is it muted, or not allowed here?")
                yield block
    except queue.Empty:
        raise AudioError("the microphone has stopped: was it unplugged?") from None
    except (sounddevice.PortAudioError, ValueError) as error:
        inputs = [one for one in sounddevice.query_devices() if one["max_input_channels"]]
        if not inputs:
            raise AudioError("there is no microphone; to read a pipe, give -") from error
        names = ", ".join(f"{one['index']} {one['name']}" for one in inputs)
        raise AudioError(f"can't open the microphone: {error}. --device takes: {names}") from error
