"""Scoring any text as the search would: its words, their readings, and where they were spoken."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.decoding.joint.drafts import Draft, keys, read_draft
from asr.decoding.joint.timing import Timer
from asr.decoding.joint.vocabulary import Saying, Vocabulary
from asr.lattice import Weights
from asr.lm import END, advance

_LONGEST_WORD = 8  # tokens; the first pass may have found longer ones, which are then known too
_MARK_GAIN = 2.0  # how much likelier a sentence is to end where the decoder wrote a mark


class Said(NamedTuple):
    """A word at its place in the stretch."""

    saying: Saying | None  # None for the end of the transcript
    spikes: tuple[tuple[int, int], ...]  # the first and last step of each syllable
    acoustic: float  # from its first step up to the next word's
    lm: float


@dataclass(frozen=True, slots=True)
class Reading:
    words: list[Said]  # then the end

    @property
    def acoustic(self) -> float:
        return sum(word.acoustic for word in self.words)

    def score(self, weights: Weights) -> float:
        total = self.acoustic + weights.lm * sum(word.lm for word in self.words)
        return total + sum(_own_score(word.saying, weights) for word in self.words if word.saying)


def _own_score(saying: Saying, weights: Weights) -> float:
    length = weights.word + weights.syllable * len(saying.units)
    return length + weights.lexicon * saying.lexicon + weights.boost * saying.boost


class _Way(NamedTuple):
    """The last word of a way to cut the start of a text."""

    score: float
    before: "_Way | None"
    sayings: list[Saying]
    lm: float


class Reader:
    """For one stretch. `weights` choose between ways to cut a text into words and to say them."""

    def __init__(
        self, vocabulary: Vocabulary, log_probs: NDArray[np.float32], weights: Weights
    ) -> None:
        self._vocabulary, self._weights = vocabulary, weights
        self._language = vocabulary.graph.language
        self._timer = Timer(log_probs, weights.lexicon)
        self._spellings: dict[tuple[str, ...], str] = {}
        self._longest = _LONGEST_WORD
        self._sayings = cache(self._look_up)
        self._listed = cache(vocabulary.listed)
        arrays = vocabulary.graph.lm.arrays
        self._advance = cache(lambda state, word: advance(arrays, state, word))

    def know(self, text: str) -> None:
        """Find this word by its sound too: a lexicon may write 五g as 5G."""
        spoken = keys(read_draft(text, self._language))
        if self._language.join(spoken) != text or len(spoken) > _LONGEST_WORD:
            self._spellings.setdefault(spoken, text)
            self._longest = max(self._longest, len(spoken))

    def can_read(self, text: str) -> bool:
        return bool(self._sayings((text,)))

    def read(self, draft: Draft) -> Reading | None:
        """None if a token has no reading, or there are more units than steps."""
        if (cut := self._cut(draft)) is None:
            return None
        words, (*lm, ending) = cut
        if (timed := self._timer(words)) is None:
            return None
        said = [Said(*word, score) for word, score in zip(timed, lm, strict=True)]
        return Reading([*said, Said(None, (), 0.0 if said else self._timer.silence, ending)])

    def _look_up(self, tokens: tuple[str, ...]) -> list[Saying]:
        text = self._spellings.get(tuple(map(str.lower, tokens))) or self._language.join(tokens)
        return self._listed(text) or (self._vocabulary.guessed(text) if len(tokens) == 1 else [])

    def _cut(self, draft: Draft) -> tuple[list[list[Saying]], list[float]] | None:
        """The likeliest words, each as all its sayings, and their LM scores, then the ending's."""
        weights, texts = self._weights, tuple(token.text for token in draft)
        opening = self._vocabulary.graph.lm.arrays.start
        # After each count of tokens, the best way to each state of the language model.
        ways: list[dict[int, _Way]] = [{} for _ in range(len(draft) + 1)]
        ways[0][opening] = _Way(0.0, None, [], 0.0)

        def offer(place: int, state: int, way: _Way) -> None:
            if state not in ways[place] or way.score > ways[place][state].score:
                ways[place][state] = way

        for start in range(len(draft)):
            if start and draft[start - 1].marks:  # a sentence may end here
                for state, way in list(ways[start].items()):
                    ending = self._advance(state, END)[0] + _MARK_GAIN
                    score = way.score + weights.lm * ending
                    offer(start, opening, way._replace(score=score, lm=way.lm + ending))
            for stop in range(start + 1, min(start + self._longest, len(draft)) + 1):
                if not (sayings := self._sayings(texts[start:stop])):
                    continue
                first = sayings[0]
                for state, way in ways[start].items():
                    log_prob, following = self._advance(state, first.lm_word)
                    log_prob += first.lm_offset
                    gain = weights.lm * log_prob + weights.boost * first.boost + weights.word
                    offer(stop, following, _Way(way.score + gain, way, sayings, log_prob))
        endings = [(self._advance(state, END)[0], way) for state, way in ways[-1].items()]
        if not endings:
            return None
        ending, way = max(endings, key=lambda pair: weights.lm * pair[0] + pair[1].score)
        words, log_probs = [], [ending]
        while way.before is not None:
            words.append(way.sayings)
            log_probs.append(way.lm)
            way = way.before
        return words[::-1], log_probs[::-1]
