"""Real noise, music, rooms and other talkers to put around clean speech.

They come from clones of three GitHub repositories, in one folder: karolpiczak/ESC-10 (at 553c8f1),
librosa/data and itsmusician/IR-Library. The files used here are kept out of the bundled models'
training.
"""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

from asr.audio import read_audio
from asr.training.fitting.confidence import overlapped
from egs.benchmarks.sounds import Samples

Change = Callable[[Samples, int], Samples]  # of a clip and its number

_MUSIC = ("Hungarian_Dance", "Vibe_Ace", "sweet-waltz", "pistachio")
_read = cache(read_audio)


def surroundings(clones: Path) -> dict[str, Change]:
    noises = sorted((clones / "ESC-10").glob("*/5-*.ogg"))
    sounds = sorted(path for path in clones.glob("data/audio/*.ogg") if ".hq" not in path.name)
    music = [path for path in sounds if any(name in path.name for name in _MUSIC)]
    rooms = sorted(map(str, (clones / "IR-Library" / "Rooms").rglob("*.wav")))[::5]
    homes = [room for room in rooms if "Residential" in room]
    if not (noises and music and homes):
        raise SystemExit(f"{clones} must hold clones named ESC-10, data and IR-Library")
    # A response without its direct sound is a studio effect, not a place.
    others = [room for room in rooms if room not in homes and "Tail Only" not in room]
    return {
        "noise, 15 dB below": _behind(noises, 15),
        "noise, 5 dB below": _behind(noises, 5),
        "music, 15 dB below": _behind(music, 15),
        "music, 5 dB below": _behind(music, 5),
        "rooms in homes": _inside(homes),
        "rooms such as halls and stairwells": _inside(others),
    }


def second_talker(clips: Sequence[Samples]) -> dict[str, Change]:
    def at(decibels: float) -> Change:
        return lambda speech, n: overlapped(speech, clips[n - len(clips) // 2], decibels)

    return {"a second talker, 15 dB below": at(15), "a second talker, 5 dB below": at(5)}


def _behind(files: Sequence[Path], decibels: float) -> Change:
    # A prime step, so that a few clips already meet every kind of sound.
    return lambda speech, n: overlapped(speech, _read(files[7 * n % len(files)]), decibels)


def _inside(files: Sequence[str]) -> Change:
    def change(speech: Samples, number: int) -> Samples:
        response = _read(files[number % len(files)])
        response = response[max(np.abs(response).argmax() - 40, 0) :]
        heard = fftconvolve(speech, response)[: len(speech)]
        return (heard * speech.std() / heard.std()).astype(np.float32)

    return change
