"""k2 beside the native search, on the same log-probabilities: agreement, then speed.

python -m egs.benchmarks.k2_search [--model M] [--every 2]

Agreement uses wide beams, and a trigram and lexicon of Common Voice's first 1,000 training
sentences. Speed uses the model's own, and is a multiple of real time on one core. "k2 alone" leaves
out our work of making a word lattice from k2's.
"""

import time
from collections.abc import Sequence
from types import SimpleNamespace

import numpy as np

from asr import Recognizer
from asr.audio import read_audio
from asr.frames import FRAME_SECONDS, STEP_FRAMES
from asr.lattice.paths import best_path
from asr.lm import RESERVED, NgramModel
from asr.lm.lexicon import Lexicon
from asr.model import DEFAULT_MODEL
from asr.scoring import text_error_rate
from asr.search import Search
from asr.search.graph import Graph
from asr.search.k2 import K2Search
from asr.search.k2.lattice import K2Beams
from asr.search.native import NativeSearch
from asr.search.native.beams import Beams
from egs.benchmarks import harness, k2_stand_in
from lexicons.words import Entry

WIDE_NATIVE = Beams(12.0, 24.0, 26.0, 20.0, 10.0, 2.0, 48, 512, 2048, 64, 1024, 10)
WIDE_K2 = K2Beams(26.0, 6.0, 20_000, 128)
NATIVE_SCALES = (1.0, 0.9, 0.8, 0.7, 0.6)
K2_BEAMS = (K2Beams(), K2Beams(14.0, 8.0, 1500), K2Beams(10.0, 6.0, 400))
BATCH = 16


def small_graph(sentences: Sequence[str], recognizer: Recognizer) -> Graph:
    language, rng = recognizer.language, np.random.default_rng(0)
    lm = NgramModel.build(language.segment(sentences))
    # Homophones with equal counts would tie, and either of them be the best path.
    entries = [
        Entry(language.pronounce(word)[0], rng.uniform(0.7, 1))
        for word in lm.words[len(RESERVED) :]
    ]
    return Graph.build(Lexicon.compile(entries, language), lm, recognizer.units, language)


def best_words(search: Search, batch: Sequence[np.ndarray], recognizer: Recognizer) -> list:
    return [
        best_path(lattice, recognizer.weights).texts
        for begin in range(0, len(batch), BATCH)
        for lattice in search(batch[begin : begin + BATCH], recognizer.weights)
    ]


def compare_speeds(
    recognizer: Recognizer, batch: Sequence[np.ndarray], texts: Sequence[str], k2: SimpleNamespace
) -> None:
    graph, language = recognizer.graph, recognizer.language
    seconds = sum(map(len, batch)) * STEP_FRAMES * FRAME_SECONDS

    def measure(search: Search) -> tuple[float, float, float]:
        best_words(search, batch[:1], recognizer)
        here, there = time.process_time(), k2.seconds
        found = best_words(search, batch, recognizer)
        here, there = time.process_time() - here, k2.seconds - there
        rate = text_error_rate(texts, list(map(language.join, found)), language).percent
        return rate, seconds / (here + there), seconds / (there or here)

    harness.header("search", "CER", "speed", "k2 alone", "native at this CER, over k2 alone")
    ours = [measure(NativeSearch(graph, Beams().scaled(scale))) for scale in NATIVE_SCALES]
    for scale, (rate, speed, _) in zip(NATIVE_SCALES, ours, strict=True):
        harness.row(f"native, beams x {scale}", f"{rate:.1f}", f"{speed:.0f}x", "", "")
    for beams in K2_BEAMS:
        rate, speed, alone = measure(K2Search(graph, beams))
        equal = max((fast for own, fast, _ in ours if own <= rate), default=None)
        lead = f"{equal / alone:.1f}x" if equal else "k2 has the lowest CER"
        harness.row(
            f"k2, beam {beams.search:g}", f"{rate:.1f}", f"{speed:.0f}x", f"{alone:.0f}x", lead
        )


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--only", choices=["agreement", "speed"])
    args = parser.parse_args()
    if not k2_stand_in.is_available():
        parser.error("needs k2: run .ci/install-k2, or set K2_PYTHON")
    recognizer, clips = Recognizer.load(args.model, rescore=False), harness.clips(args)
    batch = [recognizer.analyse(read_audio(clip.audio)).acoustics.log_probs for clip in clips]
    with k2_stand_in.k2_anywhere() as k2:
        if args.only != "speed":
            args.every = 1
            train = harness.clips(args, "common-voice/train")[:1000]
            graph = small_graph([clip.text for clip in train], recognizer)
            searches = NativeSearch(graph, WIDE_NATIVE), K2Search(graph, WIDE_K2)
            paths = [best_words(search, batch, recognizer) for search in searches]
            same = sum(ours == theirs for ours, theirs in zip(*paths, strict=True))
            print(
                f"{len(graph.lm.words)} words: the same best path on {same} of {len(batch)} clips"
            )
        if args.only != "agreement":
            compare_speeds(recognizer, batch, [clip.text for clip in clips], k2)


if __name__ == "__main__":
    main()
