"""The native search beside flashlight-text's lexicon decoder, on the same log-probabilities.

python -m egs.benchmarks.search [--model M] [--every 2] [--no-peer]

Both get the model's lexicon, language model and first-pass weights. Speeds are multiples of real
time on one core, for the search alone; the native one's include its lattice.
"""

import argparse
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from asr import Recognizer
from asr.audio import read_audio
from asr.frames import FRAME_SECONDS, STEP_FRAMES
from asr.lattice import Weights
from asr.lattice.oracle import oracle_errors
from asr.lattice.paths import best_path
from asr.lm import UNKNOWN
from asr.model import DEFAULT_MODEL
from asr.scoring import text_error_rate
from asr.search.graph import Graph
from asr.search.native import NativeSearch
from asr.search.native.beams import Beams
from egs.benchmarks import harness

SCALES = (1.5, 1.0, 0.75, 0.6, 0.5)  # of the default beams; the first is the yardstick
PEER_BEAMS = ((10, 5, 10.0), (25, 8, 14.0), (75, 12, 18.0), (200, 20, 25.0))  # paths, units, width
PEER_HOMOPHONES = 6  # all that its tree holds at one node


def timed(function: Callable, batch: Sequence[np.ndarray]) -> tuple[list, float]:
    function(batch[0])
    start = time.process_time()
    results = list(map(function, batch))
    seconds = sum(map(len, batch)) * STEP_FRAMES * FRAME_SECONDS
    return results, seconds / (time.process_time() - start)


def peers(graph: Graph, weights: Weights) -> Iterator[tuple[int, Callable]]:
    from flashlight.lib.text import decoder as flashlight
    from flashlight.lib.text.decoder.kenlm import KenLM
    from flashlight.lib.text.dictionary import Dictionary

    with tempfile.TemporaryDirectory() as folder:
        graph.lm.to_arpa(f"{folder}/lm.arpa")
        lm = KenLM(f"{folder}/lm.arpa", Dictionary(list(graph.lm.words)))
    trie, homophones = flashlight.Trie(len(graph.spellings.units.symbols), 0), Counter()
    for word in graph.pronunciations():  # the likeliest of each sound comes first
        units = sum(word.spellings, ())
        homophones[units] += 1
        if word.lm_word != UNKNOWN and homophones[units] <= PEER_HOMOPHONES:
            trie.insert(units, word.lm_word, graph.lm.unigrams[word.lm_word] / np.log(10))
    trie.smear(flashlight.SmearingMode.MAX)
    # It has no syllable bonus, so the units that start a syllable carry one.
    bonus = np.float32(weights.syllable) * graph.spellings.tree.opens

    def decode(decoder: flashlight.LexiconDecoder, log_probs: np.ndarray) -> list[str]:
        scores = graph.likelihoods(log_probs, weights) + bonus
        found = decoder.decode(scores.ctypes.data, *scores.shape)
        return [graph.lm.words[word] for word in found[0].words if word >= 0] if found else []

    for paths, units, width in PEER_BEAMS:
        options = flashlight.LexiconDecoderOptions(
            beam_size=paths,
            beam_size_token=units,
            beam_threshold=width,
            lm_weight=weights.lm * np.log(10),
            word_score=weights.word,
            unk_score=-np.inf,
            sil_score=0,
            log_add=False,
            criterion_type=flashlight.CriterionType.CTC,
        )
        decoder = flashlight.LexiconDecoder(options, trie, lm, 0, 0, UNKNOWN, [], False)
        yield paths, partial(decode, decoder)


def compare(
    graph: Graph, weights: Weights, batch: Sequence[np.ndarray], texts: Sequence[str], peer: bool
) -> None:
    language = graph.language
    references = list(map(language.tokens, texts))

    def error(found: Sequence[Sequence[str]]) -> float:
        return text_error_rate(texts, list(map(language.join, found)), language).percent

    def native(search: NativeSearch, log_probs: np.ndarray) -> tuple:
        best = best_path(search([log_probs], weights)[0], weights)
        return best, best.texts

    harness.header("search", "CER", "speed", "oracle CER", "worse paths", "native at this CER")
    ours, widest = [], None
    for scale in SCALES:
        results, speed = timed(partial(native, NativeSearch(graph, Beams().scaled(scale))), batch)
        paths, found = zip(*results, strict=True)
        scores = np.array([path.score for path in paths])
        widest = scores if widest is None else widest
        floor = sum(
            oracle_errors(path.lattice, reference, language.tokens)
            for path, reference in zip(paths, references, strict=True)
        )
        ours.append((error(found), speed))
        oracle, worse = 100 * floor / sum(map(len, references)), np.mean(scores < widest - 0.01)
        cells = f"{ours[-1][0]:.1f}", f"{speed:.0f}×", f"{oracle:.1f}", f"{worse:.1%}"
        harness.row(f"native, beams × {scale}", *cells, "")
    for paths, decode in peers(graph, weights) if peer else ():
        found, speed = timed(decode, batch)
        rate = error(found)
        equal = max((fast for own, fast in ours if own <= rate), default=None)
        lead = f"{equal / speed:.1f} times as fast" if equal else "not reached"
        harness.row(f"flashlight, beam {paths}", f"{rate:.1f}", f"{speed:.0f}×", "", "", lead)


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--peer", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    clips = harness.clips(options)
    recognizer = Recognizer.load(options.model, rescore=False)
    batch = [recognizer.analyse(read_audio(clip.audio)).acoustics.log_probs for clip in clips]
    texts = [clip.text for clip in clips]
    compare(recognizer.graph, recognizer.weights, batch, texts, options.peer)


if __name__ == "__main__":
    main()
