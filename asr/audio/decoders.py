"""A file's sound as blocks at its own rate: libsndfile where it can, FFmpeg for the rest."""

import io
import os
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import numpy as np
import soundfile
from numpy.typing import NDArray

from lexicons.errors import ToneasrError

if TYPE_CHECKING:
    import av

BLOCK_VALUES = 1 << 19  # over all channels: 11 s of mono at 48 kHz
UNKNOWN_LENGTH = 1 << 40  # frames; libsndfile gives a huge count where it has none
TAG_BYTES = 1024  # this much may follow the sound without a second look
SHORTEST_GAP, LONGEST_GAP = 0.1, 3600.0  # seconds; outside these, a timestamp jump is ignored
CUT_SHORT = "the file is cut short or damaged; what is there was decoded"

Source = Path | bytes  # a file, or the whole of one in memory
Warn = Callable[[str], None]


class AudioError(ToneasrError):
    """A recording is missing, empty or not audio."""


class Block(NamedTuple):
    samples: NDArray[np.float32]  # (frames, channels)
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate


class _Stream(soundfile.SoundFile):
    """Read straight through. A seekable SoundFile seeks after each read, which garbles mp3."""

    def seekable(self) -> bool:
        return False


def decode(source: Source, start: float, warn: Warn) -> Iterator[Block]:
    """The sound from `start` seconds to the real end, whatever length the header claims."""
    try:
        with _opened(source) as file:
            yield from _decode(source, file, start, warn)
    except OSError as error:
        raise AudioError((error.strerror or str(error)).lower()) from error


def _decode(source: Source, file: BinaryIO, start: float, warn: Warn) -> Iterator[Block]:
    size, reached = file.seek(0, os.SEEK_END), 0.0
    if size == 0:
        raise AudioError("the file is empty")
    if _header(file):
        file.seek(0)
        # A file on disk lends its descriptor, since reading through Python can swallow Ctrl-C.
        # The header was tried first because libsndfile closes a descriptor that it can't read.
        with _Stream(file.fileno() if isinstance(source, Path) else file, closefd=False) as stream:
            reached, sound = yield from _libsndfile(stream, start, warn)
            unread = size - file.tell()
            if _promised_more(stream, round(reached * stream.samplerate), file):
                warn(CUT_SHORT)
            if sound and unread <= TAG_BYTES:
                return
    # libsndfile believes the header, and gives up at the first damage. FFmpeg does neither.
    try:
        yield from _after(max(start, reached), _ffmpeg(file, warn))
    except AudioError:
        if not reached:
            raise
        warn(CUT_SHORT)


def _opened(source: Source) -> AbstractContextManager[BinaryIO]:
    return source.open("rb", buffering=0) if isinstance(source, Path) else io.BytesIO(source)


class _Header(NamedTuple):
    format: str
    seconds: float  # 0 if it gives none


def _header(file: BinaryIO) -> _Header | None:
    """None if libsndfile can't read the file. It goes by the content, and never sees a name."""
    file.seek(0)
    try:
        with _Stream(file) as stream:
            frames = stream.frames if stream.frames < UNKNOWN_LENGTH else 0
            return _Header(stream.format, frames / stream.samplerate)
    except (soundfile.SoundFileError, TypeError):  # the latter for a name that ends in .raw
        return None


def claimed_seconds(source: Source) -> float:
    """The length that the header gives, or 0. Good enough for showing progress."""
    with suppress(AudioError, OSError), _opened(source) as file:
        if header := _header(file):
            return header.seconds
        with _container(file) as media:
            return (media.duration or 0) / 1e6
    return 0.0


def trusted_seconds(source: Source) -> float:
    """The length that the header gives where it is more than a guess, or 0."""
    with suppress(OSError), _opened(source) as file:
        if (header := _header(file)) and (header.format != "MP3" or _mp3_counts_frames(file)):
            return header.seconds
    return 0.0


def _libsndfile(
    stream: _Stream, start: float, warn: Warn
) -> Generator[Block, None, tuple[float, bool]]:
    """Returns the time reached, and whether reading ended without an error."""
    rate = stream.samplerate
    wanted = round(start * rate)
    position = 0
    try:
        if 0 < wanted < stream.frames and stream.format != "MP3":
            position = stream.seek(wanted)
        count = max(1, BLOCK_VALUES // stream.channels)
        # Reading past the claimed end would use up the bytes that show it to be false.
        while len(samples := stream.read(min(count, stream.frames - position), "float32", True)):
            yield Block(samples[max(0, wanted - position) :], rate)
            position += len(samples)
    except soundfile.SoundFileError:
        warn(CUT_SHORT)
        return position / rate, False
    return position / rate, True


def _promised_more(stream: _Stream, frames: int, file: BinaryIO) -> bool:
    if stream.format == "MP3":
        return frames < stream.frames - stream.samplerate // 10 and _mp3_counts_frames(file)
    if chunk := re.search(r"(?:data|SSND) : (\d+) \(should be", stream.extra_info):
        return int(chunk[1]) < 0x7F000000  # programs that write to a pipe put a huge size here
    return "lacks an end-of-stream" in stream.extra_info or frames < stream.frames < UNKNOWN_LENGTH


def _mp3_counts_frames(file: BinaryIO) -> bool:
    """With no Xing or Info tag in its first frame, an mp3's length is a guess from its bit rate."""
    file.seek(0)
    head = file.read(10)
    if head.startswith(b"ID3"):
        file.seek(sum(byte << 7 * place for place, byte in enumerate(head[:5:-1])), os.SEEK_CUR)
    return bool(re.search(b"Xing|Info", file.read(64)))


def _after(start: float, blocks: Iterator[Block]) -> Iterator[Block]:
    for block in blocks:
        yield Block(block.samples[max(0, round(start * block.rate)) :], block.rate)
        start -= block.seconds


def _ffmpeg(file: BinaryIO, warn: Warn) -> Iterator[Block]:
    with _container(file) as media:
        yield from _gathered(_on_clock(media, warn))


def decode_arriving(stream: BinaryIO, warn: Warn) -> Iterator[Block]:
    """A compressed stream's sound, each codec frame as soon as it has come."""
    with _container(stream, probesize="2048", analyzeduration="1") as media:
        yield from _on_clock(media, warn)


@contextmanager
def _container(file: BinaryIO, **options: str) -> Iterator["av.container.InputContainer"]:
    import av

    # Given a file object and no protocols, FFmpeg follows no playlist to a file or a URL.
    local = {"protocol_whitelist": "none"}
    # Before version 19, PyAV refuses a file whose tags aren't UTF-8 unless it is told not to.
    old = int(av.__version__.partition(".")[0]) < 19
    lenient: dict[str, Any] = {"metadata_errors": "ignore"} if old else {}
    try:
        if file.seekable():
            file.seek(0)
        with av.open(file, "r", options=options | local, **lenient) as media:
            yield media
    except (av.FFmpegError, OSError, ValueError) as error:
        raise AudioError("not audio, or too damaged to read") from error


def _on_clock(media: "av.container.InputContainer", warn: Warn) -> Iterator[Block]:
    """Decoded frames, with silence where the sound starts late or drops out."""
    import av

    clock = max(0, media.start_time or 0) / av.time_base
    shape = None
    for frame in _frames(media, warn):
        rate, channels = frame.sample_rate, frame.layout.nb_channels
        if shape != (shape := (frame.format.name, frame.layout.name, rate)):
            to_float = av.AudioResampler("flt", frame.layout, rate)
        gap = 0.0 if frame.time is None else frame.time - clock
        if gap > SHORTEST_GAP:
            missing = round(gap * rate) if gap < LONGEST_GAP else 0
            for done in range(0, missing, rate):
                yield Block(np.zeros((min(rate, missing - done), channels), np.float32), rate)
            clock += gap
        for converted in to_float.resample(frame):
            block = Block(
                np.asarray(converted.to_ndarray(), np.float32).reshape(-1, channels), rate
            )
            clock += block.seconds
            yield block


def _frames(media: "av.container.InputContainer", warn: Warn) -> Iterator["av.AudioFrame"]:
    import av

    if not media.streams.audio:
        raise AudioError("the file has no sound track")
    track = media.streams.audio[0]
    seconds, damaged = 0.0, False
    try:
        for packet in media.demux(track):
            try:
                frames = packet.decode()
            except av.FFmpegError:
                damaged = True
                continue
            for frame in frames:
                seconds = max(seconds, frame.time or 0) + frame.samples / frame.sample_rate
                yield frame
    except av.FFmpegError:
        damaged = True
    if not seconds:
        raise AudioError("not audio, or too damaged to read")
    indexed = media.format.name.startswith(("mov", "matroska")) and len(media.streams) == 1
    if damaged or (indexed and seconds < (media.duration or 0) / av.time_base - 0.5):
        warn(CUT_SHORT)


def _gathered(blocks: Iterator[Block]) -> Iterator[Block]:
    """Codec frames are a few milliseconds long; join them into blocks worth handling."""
    parts: list[NDArray[np.float32]] = []
    rate = values = 0
    for samples, new_rate in blocks:
        if parts and (
            values >= BLOCK_VALUES or (new_rate, samples.shape[1]) != (rate, parts[0].shape[1])
        ):
            yield Block(np.concatenate(parts), rate)
            parts, values = [], 0
        parts.append(samples)
        rate, values = new_rate, values + samples.size
    if parts:
        yield Block(np.concatenate(parts), rate)
