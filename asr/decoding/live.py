"""Recognising speech as it arrives: partial results while people speak, a final one at each pause.

The audio since the last final result is the *open stretch*. Four times a second we *look* at it:
the network runs over the newest 1.6 s only, its outputs are spliced onto the earlier ones, and the
search, which is cheap, runs over them all. So a look costs about the same however long the
sentence is. At a pause the whole stretch is decoded afresh, as it would be from a file.

Looks are of two kinds. If speech was last heard at 3.2 s, no pause can be complete before 3.7 s,
so a *check* is due then. Checks alone decide where stretches end, and they depend on nothing but
the audio. The *glances* between them only make partial results, and are left out when we are
behind. So final results don't depend on the size of the chunks or the speed of the machine.
"""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from itertools import pairwise
from time import perf_counter
from typing import Any

import numpy as np
import soxr
from numpy.typing import NDArray

from asr.audio import read_audio
from asr.audio.cutting import Excerpt, is_steady
from asr.decoding.joining import running_text
from asr.decoding.transcriber import DecodeOptions, Transcriber
from asr.frames import FRAME_SAMPLES, FRAME_SECONDS, SAMPLE_RATE, STEP_FRAMES
from asr.result import Result
from asr.spoken import Stretch
from lexicons.errors import ToneasrError

NAME = "<live>"

# Times are in 10 ms frames from the start of the stream. Lengths are whole steps of the network.
WINDOW = 160  # what the network sees in a look
CONTEXT = 60  # the start of a window, where earlier looks knew better
GLANCE = 24  # between looks
PAUSE = 52  # silence that ends a stretch
LEAD = 20  # the end of that silence, which opens the next stretch
LONGEST = 1200  # a stretch is cut here even with no pause, so that its final result is prompt
SURE_BLANK = -0.1  # log probability. Unclear speech has spikes that never outdo the blank
BEHIND = 0.5  # seconds of lag beyond which there are no partial results


class LiveSession:
    """One stream, made by `Recognizer.live`. Use it from one thread at a time.

    A partial result replaces the one before it, and a final one never changes. A final result is
    empty only if it withdraws a partial one. Times count from the start of the stream.
    """

    def __init__(
        self,
        analyse: Callable[[Excerpt], Stretch],
        transcriber: Transcriber,
        options: DecodeOptions,
        rate: int,
    ) -> None:
        options.styles(transcriber.graph.language)  # a style that the language lacks fails now
        self._analyse, self._transcriber, self._options = analyse, transcriber, options
        self._intake = _Intake(rate)
        self._samples = np.zeros(0, np.float32)  # the open stretch, or a window if that is longer
        self._held_from = 0
        self._start = 0  # of the open stretch
        self._open: Stretch | None = None  # what the checks made of it, once it has speech
        self._next_check = GLANCE
        self._last_look = 0
        self._shown = ""  # the text of the partial result that stands
        self._lag = 0.0  # seconds that we are behind a source that keeps real time
        self._finished = False

    def feed(self, chunk: NDArray[np.generic] | bytes) -> list[Result]:
        """The results that this much more audio brings: any finals, then at most one partial.

        `chunk` is an array of samples, or the bytes of 16-bit little-endian mono.
        """
        if self._finished:
            raise ToneasrError("this live session has finished; start another with `live()`")
        began = perf_counter()
        samples = self._intake(chunk)
        checked = self._last_look
        results = self._advance(samples)
        if self._lag < BEHIND:
            results += self._partial(checked < self._last_look)
        self._lag = max(0.0, self._lag + perf_counter() - began - len(samples) / SAMPLE_RATE)
        return results

    def finish(self) -> list[Result]:
        """The final results for whatever is left."""
        if self._finished:
            return []
        self._finished = True
        results = self._advance(self._intake.rest())
        rest = self._samples[(self._start - self._held_from) * FRAME_SAMPLES :]
        if self._open or self._looked(self._now):
            results += self._final(Excerpt(self._start * FRAME_SECONDS, rest, at_pause=True))
        return results + self._withdrawn(self._now)

    @property
    def _now(self) -> int:
        return _whole_steps(self._held_from + len(self._samples) // FRAME_SAMPLES)

    def _advance(self, samples: NDArray[np.float32]) -> list[Result]:
        """Take in 16 kHz samples, and make every check that is then due."""
        self._samples = np.concatenate([self._samples, samples])
        results = []
        while self._next_check <= self._now:
            results += self._check(self._next_check)
        needed = max(self._held_from, min(self._start, self._now - WINDOW))
        self._samples = self._samples[(needed - self._held_from) * FRAME_SAMPLES :]
        self._held_from = needed
        return results

    def _check(self, now: int) -> list[Result]:
        """End the open stretch if it has come to a pause, and say when to check again."""
        stretch = self._looked(now)
        self._last_look = now
        if stretch is None:
            self._open, self._start = None, max(self._start, now - 2 * LEAD)
            self._next_check = now + PAUSE
            return self._withdrawn(now)
        quiet_from = _whole_steps(self._start + _speech_end(stretch))
        if now - quiet_from >= PAUSE:
            self._next_check = now + PAUSE
            self._open = None
            return self._cut(now - LEAD, at_pause=True)
        self._next_check = max(quiet_from + PAUSE, now + GLANCE // 2)
        if now - self._start >= LONGEST:
            gap = self._widest_gap(stretch, now)
            self._open = _joined([(stretch, gap - self._start, now - self._start)], gap)
            return self._cut(gap, at_pause=False)
        self._open = stretch
        return []

    def _widest_gap(self, stretch: Stretch, now: int) -> int:
        """Where to cut unbroken speech: at a breath, or else between two words that are sure."""
        words, _ = self._transcriber.first_pass(stretch, DecodeOptions())
        earliest, latest = self._start + LONGEST // 3, now - PAUSE
        gaps = [
            (after.start - word.end, min(word.confidence, after.confidence), middle)
            for word, after in pairwise(words)
            if earliest < (middle := round((word.end + after.start) / 2 / FRAME_SECONDS)) < latest
        ]
        return _whole_steps(max(gaps)[-1] + 1 if gaps else latest)

    def _cut(self, end: int, at_pause: bool) -> list[Result]:
        excerpt = self._excerpt(self._start, end, at_pause)
        self._start = end
        return self._final(excerpt) + self._withdrawn(end)

    def _final(self, excerpt: Excerpt) -> list[Result]:
        if is_steady(excerpt.samples):
            return []
        result = self._result(self._analyse(excerpt), excerpt.end, excerpt.at_pause, final=True)
        if not result.words:
            return []
        self._shown = ""
        return [result]

    def _partial(self, just_checked: bool) -> list[Result]:
        now, stretch = self._now, self._open
        if now - self._last_look >= GLANCE:
            stretch, self._last_look = self._looked(now), now
        elif not just_checked:
            return []
        if stretch is None:
            return []
        result = self._result(stretch, self._last_look * FRAME_SECONDS, False, final=False)
        if result.text in (self._shown, ""):
            return []
        self._shown = result.text
        return [result]

    def _withdrawn(self, now: int) -> list[Result]:
        """An empty final result, if a partial one stands for what turned out not to be speech."""
        shown, self._shown = self._shown, ""
        return [Result(NAME, "", (), now * FRAME_SECONDS)] if shown else []

    def _result(self, stretch: Stretch, end: float, at_pause: bool, final: bool) -> Result:
        if final:
            words, nbest = self._transcriber(stretch, self._options, at_pause)
        else:
            plain = replace(self._options, nbest=0, punctuate=False)
            words, nbest = self._transcriber.first_pass(stretch, plain, at_pause)
        text = running_text(words, self._transcriber.graph.language)
        return Result(NAME, text, words, end, nbest, final=final)

    def _looked(self, now: int) -> Stretch | None:
        """The open stretch up to `now`, or None if it has no speech."""
        first = max(0, now - WINDOW)
        window = self._excerpt(first, now, at_pause=False)
        if now <= self._start or (self._open is None and is_steady(window.samples)):
            return None
        seam = self._start if self._open is None else max(self._start, now - WINDOW + CONTEXT)
        earlier = [(self._open, 0, seam - self._start)] if self._open else []
        stretch = _joined(
            [*earlier, (self._analyse(window), seam - first, now - first)], self._start
        )
        return stretch if _speech_end(stretch) else None

    def _excerpt(self, start: int, end: int, at_pause: bool) -> Excerpt:
        first, stop = ((frame - self._held_from) * FRAME_SAMPLES for frame in (start, end))
        return Excerpt(start * FRAME_SECONDS, self._samples[first:stop], at_pause)


class _Intake:
    """Chunks of any size, type and rate, made into 16 kHz mono."""

    def __init__(self, rate: int) -> None:
        read_audio((np.zeros(1, np.float32), rate))  # refuses a rate that we can't take
        self._resampler = soxr.ResampleStream(rate, SAMPLE_RATE, 1) if rate != SAMPLE_RATE else None
        self._odd_byte = b""

    def __call__(self, chunk: NDArray[np.generic] | bytes) -> NDArray[np.float32]:
        if isinstance(chunk, bytes | bytearray | memoryview):
            data = self._odd_byte + chunk
            chunk = np.frombuffer(data, "<i2", len(data) // 2)
            self._odd_byte = data[chunk.nbytes :]
        mono = read_audio((chunk, SAMPLE_RATE))  # at this rate it only scales and mixes
        return self._resampler.resample_chunk(mono) if self._resampler else mono

    def rest(self) -> NDArray[np.float32]:
        nothing = np.zeros(0, np.float32)
        return self._resampler.resample_chunk(nothing, last=True) if self._resampler else nothing


def _whole_steps(frames: int) -> int:
    return frames - frames % STEP_FRAMES


def _speech_end(stretch: Stretch) -> int:
    """The frame after the last syllable, or 0. A breath may pass for speech, but has no spike."""
    spikes = np.flatnonzero(stretch.acoustics.log_probs[:, 0] < SURE_BLANK) * STEP_FRAMES
    speech = stretch.acoustics.speech > 0
    if not len(spikes := spikes[speech[spikes]]):
        return 0
    return int(spikes[-1] + np.append(speech[spikes[-1] :], False).argmin())


def _joined(pieces: list[tuple[Stretch, int, int]], start: int) -> Stretch:
    """One stretch from frames `first` to `stop` of each piece, laid end to end from `start`."""

    def join(parts: list[Any]) -> Any:
        newest = parts[-1]
        if is_dataclass(newest) and not isinstance(newest, type):
            names = [field.name for field in fields(newest)]
            return replace(newest, **{n: join([getattr(p, n) for p in parts]) for n in names})
        if not isinstance(newest, np.ndarray):
            return newest
        rows = []
        for part, (stretch, first, stop) in zip(parts, pieces, strict=True):
            frames_a_row = len(stretch.features.energy) // len(part)
            rows.append(part[first // frames_a_row : stop // frames_a_row])
        return np.concatenate(rows)

    # The decoder's input isn't on the frame grid, and only finals use it, which are heard afresh.
    bare = [replace(one, acoustics=replace(one.acoustics, hidden=None)) for one, _, _ in pieces]
    return replace(join(bare), start=start * FRAME_SECONDS)
