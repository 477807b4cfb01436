"""How often the warning of unreliable text is given, and whether confidences mean what they say.

python -m egs.benchmarks.trust [--model M] [--every 2] [--english FOLDER]

The Tibetan is DATA/bo/textbook/test.tsv. FOLDER holds English recordings, such as the WAVE folder
of jimbozhang/speechocean762.
"""

from pathlib import Path

import numpy as np

from asr import Recognizer
from asr.audio import read_audio
from asr.frames import SAMPLE_RATE
from asr.model import DEFAULT_MODEL
from asr.training.fitting.confidence import overlapped, words_right
from egs.benchmarks.harness import clips, header, parser, row

_ENGLISH_CLIPS = 100


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--model", default=DEFAULT_MODEL)
    options.add_argument("--english", type=Path)
    args = options.parse_args()
    recognizer = Recognizer.load(args.model, fork=True)
    language = recognizer.language
    sets = {
        name: [(read_audio(clip.audio), clip.text) for clip in clips(args, table)]
        for name, table in {
            "Common Voice": "common-voice/test",
            "everyday": "everyday/test",
            "Tibetan": "../bo/textbook/test",
        }.items()
    }
    clean = sets["Common Voice"][::2]
    sets["two people at once"] = [
        (overlapped(sound, clean[n - len(clean) // 2][0], 0), text)
        for n, (sound, text) in enumerate(clean)
    ]
    if args.english:
        files = sorted(args.english.rglob("*.[Ww][Aa][Vv]"))
        step = max(len(files) // _ENGLISH_CLIPS, 1)
        sets["English"] = [(read_audio(file), "") for file in files[::step]]

    header("speech", "clips", "warned", "mean confidence", "words right", "at 0.9 or more", "right")
    for name, given in sets.items():
        results = list(recognizer.decode_many((sound, SAMPLE_RATE) for sound, _ in given))
        warned = np.mean([any("unreliable" in x for x in result.warnings) for result in results])
        sure = np.array([word.confidence for result in results for word in result.words])
        hits = [
            words_right([word.text for word in result.words], language.tokens(text), language)
            for result, (_, text) in zip(results, given, strict=True)
        ]
        right, high = np.concatenate(hits), sure >= 0.9
        shares = warned, sure.mean(), right.mean(), high.mean()
        rightly = f"{right[high].mean():.0%}" if high.any() else ""
        row(name, len(given), *(f"{share:.0%}" for share in shares), rightly)


if __name__ == "__main__":
    main()
