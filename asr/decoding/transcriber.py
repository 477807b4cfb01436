"""From one analysed stretch to its words: search, rescoring, times, tones and written form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from asr.decoding.joint import JointSearch
from asr.decoding.phrasing import BreakModel, junctures, punctuated
from asr.decoding.trust import word_confidences
from asr.lattice import Hypothesis, Lattice, Weights
from asr.lattice.paths import best_path, confidences, nbest
from asr.result import Alternative, SpokenWord
from asr.search import Search
from asr.search.graph import Graph
from asr.spoken import Listener, Stretch, pause_between
from lexicons.errors import ToneasrError
from lexicons.language import Language
from lexicons.words import Word
from lexicons.writing import Style, style_of, writing_of

MOST_ALTERNATIVES = 1000


@dataclass(frozen=True, slots=True)
class DecodeOptions:
    nbest: int = 0  # how many transcripts to list, the best included
    punctuate: bool = False
    digits: bool = False
    traditional: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.nbest <= MOST_ALTERNATIVES:
            raise ToneasrError(f"nbest is {self.nbest}, but must be from 0 to {MOST_ALTERNATIVES}")

    def styles(self, language: Language) -> list[Style]:
        wanted = {"digits": self.digits, "traditional": self.traditional}
        return [style_of(language, name) for name, chosen in wanted.items() if chosen]


@dataclass(frozen=True, slots=True)
class Transcriber:
    graph: Graph
    search: Search
    rescore: Callable[[Lattice, Stretch], Lattice]
    weights: Weights
    listener: Listener
    breaks: Callable[[], BreakModel]  # loaded only if punctuation is wanted
    joint: JointSearch | None = None
    larger_model: str = ""  # one that a warning may suggest

    @property
    def first_pass(self) -> "Transcriber":
        """This one with no pretrained decoder, for results that must come quickly."""
        return replace(self, joint=None)

    @property
    def ranking(self) -> Weights:
        """The weights of the last pass."""
        return self.joint.weights if self.joint else self.weights

    def __call__(
        self, stretch: Stretch, options: DecodeOptions, at_pause: bool = True
    ) -> tuple[tuple[SpokenWord, ...], tuple[Alternative, ...]]:
        """The best words, and the n-best list. `at_pause` says that a sentence may end here."""
        language = self.graph.language
        best = self.best(stretch)
        words, spoken = self.words(best, stretch)
        if options.punctuate and words:
            model = self.breaks()
            chances = model.chances(junctures(words, spoken, stretch, self.graph.lm))
            spoken = punctuated(spoken, chances, model.threshold, writing_of(language), at_pause)
        others = (
            nbest(best.lattice, self.ranking, options.nbest, language.join) if options.nbest else []
        )
        texts = [other.texts for other in others]
        for style in options.styles(language):
            spoken = restyled(spoken, style)
            texts = [list(filter(None, style(text))) for text in texts]
        return tuple(spoken), tuple(
            Alternative(language.join(text), other.score)
            for text, other in zip(texts, others, strict=True)
        )

    def best(self, stretch: Stretch) -> Hypothesis:
        [lattice] = self.search([stretch.acoustics.log_probs], self.weights)
        lattice = self.rescore(lattice, stretch)
        if self.joint:
            lattice = self.joint(lattice, stretch.acoustics, lambda x: self.rescore(x, stretch))
        return best_path(lattice, self.ranking)

    def words(self, path: Hypothesis, stretch: Stretch) -> tuple[list[Word], list[SpokenWord]]:
        """A path's dictionary words with their expected tones, and the same as they were spoken."""
        words = path.words
        if not words:
            return [], []
        syllables = path.syllables
        spikes = np.stack([syllables["first"], syllables["last"]], axis=1)
        spoken = self.listener.words(stretch, words, spikes, self._confidences(path, stretch))
        for place, (word, after) in enumerate(pairwise(spoken)):
            if pause_between(word, after):
                words[place] = replace(words[place], pause=True)
        words = self.graph.language.sandhi(words)
        return words, list(map(_expecting, spoken, words))

    def _confidences(self, path: Hypothesis, stretch: Stretch) -> list[float]:
        wary = word_confidences(path, stretch.acoustics.log_probs, self.ranking)
        if self.joint is None:
            return wary
        # The network hesitates over every foreign word, though the decoder may be sure of it.
        plain = confidences(path, self.ranking)
        return [(plain if text.isascii() else wary)[n] for n, text in enumerate(path.texts)]


def _expecting(spoken: SpokenWord, word: Word) -> SpokenWord:
    syllables = tuple(
        said if said.expected == meant.expected else replace(said, expected=meant.expected)
        for said, meant in zip(spoken.syllables, word.syllables, strict=True)
    )
    return spoken if syllables == spoken.syllables else replace(spoken, syllables=syllables)


def restyled(words: Sequence[SpokenWord], style: Style) -> list[SpokenWord]:
    """The words rewritten a phrase at a time, so that no number spans a punctuation mark."""
    ends = [place for place, word in enumerate(words[:-1], 1) if word.punctuation]
    texts = [
        text
        for start, end in pairwise([0, *ends, len(words)])
        for text in style([word.text for word in words[start:end]])
    ]
    result: list[SpokenWord] = []
    for word, text in zip(words, texts, strict=True):
        if text:
            result.append(_rewritten(word, text))
        else:
            head = result.pop()
            confidence = min(head.confidence, word.confidence)
            syllables = head.syllables + word.syllables
            result.append(
                replace(
                    word,
                    text=head.text,
                    start=head.start,
                    confidence=confidence,
                    syllables=syllables,
                )
            )
    return result


def _rewritten(word: SpokenWord, text: str) -> SpokenWord:
    """Syllables follow a change of script. Under digits they keep the text that was spoken."""
    edges = [0, *accumulate(len(syllable.text) for syllable in word.syllables)]
    if len(text) != edges[-1] or not text.isalpha():
        return replace(word, text=text)
    syllables = (
        replace(syllable, text=text[start:end])
        for syllable, (start, end) in zip(word.syllables, pairwise(edges), strict=True)
    )
    return replace(word, text=text, syllables=tuple(syllables))
