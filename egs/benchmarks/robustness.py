"""CER of the same clips saved in other ways or joined into one file, and words found in noise.

python -m egs.benchmarks.robustness [--model M] [--every 2] [--clones FOLDER]

With `--clones`, real sounds are added too: see `egs/benchmarks/surroundings.py`.
"""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import soundfile
import soxr

from asr import Recognizer
from asr.audio import read_audio
from asr.frames import SAMPLE_RATE
from asr.model import DEFAULT_MODEL
from asr.result import Result
from asr.scoring import compare, text_error_rate
from egs.benchmarks.harness import clips, header, parser, row
from egs.benchmarks.sounds import Samples, encode, non_speech
from egs.benchmarks.surroundings import second_talker, surroundings

Saver = Callable[[Path, Samples], Path]  # writes 16 kHz samples to the path, with a suffix added


def wav(change: Callable[[Samples], Samples], rate: int, subtype: str = "PCM_16") -> Saver:
    def save(stem: Path, samples: Samples) -> Path:
        path = stem.with_suffix(".wav")
        changed = change(samples)
        if rate != SAMPLE_RATE:
            changed = soxr.resample(changed, SAMPLE_RATE, rate)
        soundfile.write(path, changed.clip(-1, 1), rate, subtype)
        return path

    return save


def lossy(suffix: str, codec: str) -> Saver:
    return lambda stem, samples: encode(stem.with_suffix(suffix), samples, SAMPLE_RATE, codec)


def telephone_band(samples: Samples) -> Samples:
    hertz = np.fft.rfftfreq(size := 1 << len(samples).bit_length(), 1 / SAMPLE_RATE)
    gain = np.interp(hertz, [200, 300, 3400, 3600], [0, 1, 1, 0])
    return np.fft.irfft(np.fft.rfft(samples, size) * gain)[: len(samples)]


FORMS = {
    "float wav, 44.1 kHz": wav(np.asarray, 44_100, "FLOAT"),
    "24-bit wav, 48 kHz": wav(np.asarray, 48_000, "PCM_24"),
    "stereo, speech on the right only": wav(lambda x: np.outer(x, [0, 1]), SAMPLE_RATE),
    "stereo, one side inverted": wav(lambda x: np.outer(x, [1, -1]), SAMPLE_RATE),
    "34 dB quieter, 16-bit": wav(lambda x: x / 50, SAMPLE_RATE),
    "DC offset of 0.3": wav(lambda x: 0.7 * x + 0.3, SAMPLE_RATE),
    "clipped at a quarter of its peak": wav(lambda x: 4 * x / np.abs(x).max(), SAMPLE_RATE),
    "m4a (AAC)": lossy(".m4a", "aac"),
    "webm (Opus)": lossy(".webm", "libopus"),
    "8 kHz": wav(np.asarray, 8000),
    "telephone: 8 kHz, 300-3400 Hz, µ-law": wav(telephone_band, 8000, "ULAW"),
}


def by_clip(result: Result, ends: Sequence[float]) -> list[str]:
    """A joined file's text, shared out by the time of each syllable."""
    texts = [""] * len(ends)
    for word in result.words:
        for syllable in word.syllables:
            texts[np.searchsorted(ends[:-1], (syllable.start + syllable.end) / 2)] += syllable.text
    return texts


def without_pauses(audio: Samples, result: Result) -> Samples:
    start, end = (result.words[0].start, result.words[-1].end) if result.words else (0, 0.1)
    speech = audio[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]
    return 0.05 * speech / (speech.std() + 1e-9)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--model", default=DEFAULT_MODEL)
    options.add_argument("--only", nargs="+", default=[""], help="rows whose names hold these")
    options.add_argument("--clones", type=Path, help="the folder of noise, music and rooms")
    args = options.parse_args()
    recognizer, chosen = Recognizer.load(args.model, fork=True), clips(args)
    said, audio = [clip.text for clip in chosen], [read_audio(clip.audio) for clip in chosen]
    originals = list(recognizer.decode_many(clip.audio for clip in chosen))
    baseline = text_error_rate(said, [result.text for result in originals], recognizer.language)

    def report(name: str, heard: Callable[[], list[str]]) -> None:
        if any(part in name for part in args.only):
            rate = text_error_rate(said, heard(), recognizer.language)
            row(name, rate, compare(rate, baseline))

    def saved_as(save: Saver) -> list[str]:
        with tempfile.TemporaryDirectory() as folder:
            files = (save(Path(folder, str(n)), samples) for n, samples in enumerate(audio))
            return [result.text for result in recognizer.decode_many(files)]

    def heard_in(change: Callable[[Samples, int], Samples]) -> list[str]:
        changed = ((change(samples, n), SAMPLE_RATE) for n, samples in enumerate(audio))
        return [result.text for result in recognizer.decode_many(changed)]

    def joined(parts: list[Samples]) -> list[str]:
        ends = np.cumsum([len(part) for part in parts]) / SAMPLE_RATE
        return by_clip(recognizer.decode(np.concatenate(parts), SAMPLE_RATE), ends)

    header(f"{args.set}, {len(chosen)} clips", "CER", "change")
    row("original", baseline, "")
    for name, save in FORMS.items():
        report(name, lambda save=save: saved_as(save))
    changes = (surroundings(args.clones) if args.clones else {}) | second_talker(audio)
    for name, change in changes.items():
        report(name, lambda change=change: heard_in(change))
    report("all joined in one file", lambda: joined(audio))
    trimmed = list(map(without_pauses, audio, originals))
    report("joined with no pause between speakers", lambda: joined(trimmed))

    if args.only != [""]:
        return
    print()
    header("a minute of", "syllables found")
    for name, sound in non_speech(60).items():
        row(name, sum(len(word.syllables) for word in recognizer.decode(sound, SAMPLE_RATE).words))


if __name__ == "__main__":
    main()
