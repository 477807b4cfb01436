"""Joint decoding: a pretrained decoder, the CTC head, the lexicon and the n-gram model choose the
words together.

1. The decoder writes its own guess.
2. Rivals to it, each different in one place, come from the first pass, from a search for other
   words with the guess's sounds, and from the decoder's second thoughts.
3. The guess and its rivals are scored as the search would score them, and by the decoder.
4. They are woven into a lattice, which is ranked like any other.
5. A model of text may proofread the closest choices in it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from asr.decoding.joint.drafts import Draft, in_each_script, near, read_draft, writer_like
from asr.decoding.joint.foreign import fair_rivals, is_mostly_foreign
from asr.decoding.joint.listed import ListedWords
from asr.decoding.joint.opinion import gains, guess, second_thoughts
from asr.decoding.joint.proofreading import Proofreading
from asr.decoding.joint.reading import Reader, Reading
from asr.decoding.joint.vocabulary import Vocabulary
from asr.decoding.joint.weaving import weave
from asr.decoding.trust import word_confidences
from asr.frames import Acoustics, Hidden
from asr.lattice import Hypothesis, Lattice, Weights
from asr.lattice.paths import best_path, nbest
from asr.pretrained.config import EncoderConfig, ProofreaderConfig
from asr.pretrained.decoder import MOST_TOKENS, Decoder
from asr.pretrained.proofreader import Proofreader
from asr.search import Search

# For a model that hasn't been tuned.
JOINT_WEIGHTS = Weights(
    lm=1.2, lexicon=1.0, tone=0.8, word=-3.0, syllable=11.0, rarity=0.8,
    decoder=4.0, proofreader=2.9, sharpness=0.2,
)  # fmt: skip
BEAM = 8.0  # the decoder stops reading a rival that must lose to the guess by more than this
# A guess whose acoustic score is this far below the first pass's, for each syllable, was invented.
# On talks and acted speech it was never more than 5.4 below.
MISFIT = 9.0
SURE = 0.85  # a first pass that is surer than this of every word is not improved on
PATHS = 0.7  # taken from each search, for each syllable


@dataclass(frozen=True, slots=True)
class Judges:
    """The pretrained models that have a say."""

    decoder: Decoder
    proofreader: Proofreader | None = None

    @classmethod
    def load(
        cls, encoder: EncoderConfig, proofreader: ProofreaderConfig | None, language: str
    ) -> Self:
        return cls(Decoder(encoder, language), Proofreader(proofreader) if proofreader else None)


@dataclass(frozen=True, eq=False)
class JointSearch:
    """Safe to share between threads."""

    judges: Judges
    vocabulary: Vocabulary
    search: Search
    first_weights: Weights  # those of `search`
    weights: Weights  # those that rank the result
    sure: float = SURE

    def __call__(
        self, first: Lattice, acoustics: Acoustics, rescore: Callable[[Lattice], Lattice]
    ) -> Lattice:
        """The joint lattice of a stretch, from its first pass's. `rescore` adds tone scores."""
        best, hidden = best_path(first, self.first_weights), acoustics.hidden
        # Where the network heard no speech, the decoder could only invent some.
        if not best.texts or hidden is None:
            return self._as_it_is(first)
        if min(word_confidences(best, acoustics.log_probs, self.first_weights)) > self.sure:
            return self._as_it_is(first)
        if (woven := _Contest(self, best, acoustics.log_probs, hidden).lattice()) is None:
            return self._as_it_is(first)
        if self.judges.proofreader is None:
            return rescore(woven)
        proofread = Proofreading(self.judges.proofreader, self.vocabulary.graph.language)
        return proofread(rescore(woven), self.weights)

    def _as_it_is(self, first: Lattice) -> Lattice:
        """The same lattice, scored so that our weights give its own ranking and confidences."""
        scale = self.first_weights.sharpness / self.weights.sharpness
        arcs = first.arcs.copy()
        arcs["acoustic"] += scale * first.scores(self.first_weights) - first.scores(self.weights)
        return Lattice(arcs, first.syllables, first.words)


class _Contest:
    """One stretch's candidates."""

    def __init__(
        self,
        joint: JointSearch,
        best: Hypothesis,
        log_probs: NDArray[np.float32],
        hidden: Hidden,
    ) -> None:
        graph = joint.vocabulary.graph
        self._joint, self._language, self._log_probs = joint, graph.language, log_probs
        scores = graph.likelihoods(log_probs, joint.weights)
        self._reader = Reader(joint.vocabulary, scores, joint.weights)
        self._hearing = joint.judges.decoder.listen(hidden)
        self._listed = ListedWords.of(best, joint.vocabulary)
        self._count = 4 + round(PATHS * len(best.syllables))
        self._ours = self._best_drafts(best.lattice)

    def lattice(self) -> Lattice | None:
        """None if the decoder's guess has nothing to do with the sound."""
        decoder, language, ours = self._joint.judges.decoder, self._language, self._ours[0]
        heard = decoder.text(guess(decoder, self._hearing, in_each_script(ours, language)))
        said = read_draft(heard, language)
        base = self._listed.put_into(tuple(t for t in said if self._reader.can_read(t.text)), ours)
        return self._around(base, writer_like(heard, language)) if self._fits(base) else None

    def _fits(self, draft: Draft) -> bool:
        """Whether it sounds at all like the stretch. Our units can't tell, if it is foreign."""
        reading, ours = self._reader.read(draft), self._reader.read(self._ours[0])
        if reading is None or ours is None:
            return reading is not None
        gap = ours.acoustic - reading.acoustic
        return is_mostly_foreign(draft) or gap < MISFIT * len(self._ours[0])

    def _around(self, base: Draft, write: Callable[[Draft], str]) -> Lattice | None:
        """A draft and its rivals. None if it can't have been said."""
        joint, decoder, weights = self._joint, self._joint.judges.decoder, self._joint.weights
        reading, tokens = self._reader.read(base), decoder.tokens(write(base))
        if reading is None or len(tokens) > MOST_TOKENS:
            return None
        self._hearing.read([tokens[:-1]])
        [alike] = joint.search([_leaning(self._log_probs, reading)], joint.first_weights)
        thoughts = second_thoughts(decoder, self._hearing, tokens)
        others = self._ours + self._best_drafts(alike)
        others += (read_draft(text, self._language) for text in thoughts)

        rivals, texts = [], []
        drafts = fair_rivals(near(base, others), base, self._ours[0])
        for draft in self._listed.keeping(drafts, base):
            rival, text = self._reader.read(draft), decoder.tokens(write(draft))
            if rival and len(text) <= MOST_TOKENS:
                rivals.append(rival)
                texts.append(text)
        floor = reading.score(weights) - BEAM
        least = [(floor - rival.score(weights)) / max(weights.decoder, 1e-6) for rival in rivals]
        found = gains(self._hearing, tokens, texts, least)
        return weave(reading, list(zip(rivals, found, strict=True)))

    def _best_drafts(self, lattice: Lattice) -> list[Draft]:
        """A search's best texts. The reader learns how their words are written."""
        paths = nbest(lattice, self._joint.first_weights, self._count, self._language.join)
        texts = [path.texts for path in paths]
        for word in dict.fromkeys(word for words in texts for word in words):
            self._reader.know(word)
        return [read_draft(self._language.join(words), self._language) for words in texts]


def _leaning(log_probs: NDArray[np.float32], reading: Reading) -> NDArray[np.float32]:
    """The network's scores, as they would be if it were nearly sure of this reading."""
    sure = np.zeros(len(log_probs), np.intp)  # blanks
    for saying, spikes, *_ in reading.words:
        for units, (first, last) in zip(saying.units if saying else (), spikes, strict=True):
            sure[np.linspace(first, last, len(units)).round().astype(int)] = units
    chances = 0.1 * np.exp(np.maximum(log_probs, -60))
    chances[np.arange(len(sure)), sure] += 0.9
    return np.log(chances)
