"""What the lexicon and language model alone get wrong: CER from perfect syllables, and perplexity.

python -m egs.benchmarks.language_model [--model M] [--lm FILE] [--set common-voice/test]

The syllables are our own reading of each transcript, given to the search as certain spikes.
Perplexity is for each character, along the transcript's likeliest split into the model's words.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from asr.lattice import Weights
from asr.lattice.paths import best_path
from asr.lm import END, UNKNOWN, NgramModel, advance
from asr.lm.lexicon import Lexicon
from asr.model import DEFAULT_MODEL
from asr.model.folder import ModelFolder
from asr.scoring import text_error_rate
from asr.scoring.rates import ErrorRate
from asr.search.graph import Graph
from asr.search.native import NativeSearch
from asr.search.native.beams import Beams
from asr.units import TonedUnits
from egs.benchmarks import harness

WEIGHTS = Weights(lm=1.0, lexicon=1.0, syllable=10.0)  # the bonus keeps rare syllables in
BEAMS = Beams(token=20.0, history=12.0, margin=12.0, lattice=0.1)
WRONG_TONE = -14.0  # not impossible, since a lexicon may lack a sandhi form that we expect
LONGEST_WORD = 12


def spikes(text: str, graph: Graph, toned: bool) -> np.ndarray:
    units, language = graph.spellings.units, graph.language
    syllables = [one for word in language.read(text).words for one in word.syllables]
    rows = np.full((sum(len(one.phones) for one in syllables), len(units.symbols)), -200, "f4")
    step = 0
    for syllable in syllables:
        steps = np.arange(step, step := step + len(syllable.phones))
        for contour in language.contours:
            rows[steps, units.spell(syllable.phones, contour)] = WRONG_TONE * toned
        rows[steps, units.spell(syllable.phones, syllable.contour)] = 0
    return rows


def error_rate(texts: Sequence[str], graph: Graph, toned: bool) -> ErrorRate:
    lattices = NativeSearch(graph, BEAMS)([spikes(text, graph, toned) for text in texts], WEIGHTS)
    found = [graph.language.join(best_path(lattice, WEIGHTS).texts) for lattice in lattices]
    return text_error_rate(texts, found, graph.language)


def log_prob(characters: Sequence[str], lm: NgramModel) -> float:
    paths = defaultdict(dict, {0: {lm.arrays.start: 0.0}})  # by place, the best for each state
    for start in range(len(characters)):
        for end in range(start + 1, min(start + LONGEST_WORD, len(characters)) + 1):
            word = lm.numbers.get("".join(characters[start:end]), UNKNOWN)
            for state, total in paths[start].items() if word or end == start + 1 else ():
                step, following = advance(lm.arrays, state, word)
                paths[end][following] = max(paths[end].get(following, -math.inf), total + step)
    ends = paths[len(characters)].items()
    return max(total + advance(lm.arrays, state, END)[0] for state, total in ends)


def measure(texts: Sequence[str], graph: Graph) -> list[str]:
    tokens = list(map(graph.language.tokens, texts))
    mean = sum(log_prob(sentence, graph.lm) for sentence in tokens) / sum(map(len, tokens))
    return [*(str(error_rate(texts, graph, toned)) for toned in (1, 0)), f"{math.exp(-mean):.1f}"]


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--lm", type=Path, help="an ARPA file or a folder")
    parser.set_defaults(set=None)
    args = parser.parse_args()
    model = ModelFolder.open(args.model)
    language, lm = model.language, NgramModel.load(args.lm or model.part("lm"))
    lexicon = Lexicon.load(model.part("lexicon"), language)
    graph = Graph.build(lexicon, lm, TonedUnits.learn(language, [], 0), language)
    harness.header("text", "CER, with tones", "CER, without", "perplexity")
    for name in (
        [args.set]
        if args.set
        else ["everyday/test", "common-voice/test", "aishell1/test", "aishell3/test"]
    ):
        texts = list(dict.fromkeys(clip.text for clip in harness.clips(args, name)))
        harness.row(name, *measure(texts, graph))


if __name__ == "__main__":
    main()
