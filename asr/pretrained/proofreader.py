"""Running BERT: how well some tokens fill a gap in a text, given what stands on both sides."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.pretrained.config import ProofreaderConfig
from asr.pretrained.runtime import graphs_folder
from asr.pretrained.source import PROOFREADER, VOCABULARY
from asr.runtime.formats import loading
from asr.runtime.sessions import open_session

_BATCH = 128  # tokens in one run. Fewer wait on memory, and more spend their time on attention
_WORST = -20.0  # the log-probability of a token, however strange

_Text = tuple[int, ...]


class Filling(NamedTuple):
    before: tuple[str, ...]
    tokens: tuple[str, ...]
    after: tuple[str, ...]


class Proofreader:
    """Safe to share between threads."""

    def __init__(self, config: ProofreaderConfig) -> None:
        folder = graphs_folder(config)
        with loading(folder / VOCABULARY):
            lines = (folder / VOCABULARY).read_text(encoding="utf-8").split("\n")
            self._numbers = {token: number for number, token in enumerate(lines)}
            special = (self._numbers[f"[{name}]"] for name in ("CLS", "SEP", "MASK", "UNK"))
            self._start, self._end, self._gap, self._unknown = special
        self._session = open_session(folder / PROOFREADER, 1)

    def knows(self, token: str) -> bool:
        return token in self._numbers

    def log_probs(self, fillings: Sequence[Filling]) -> list[float]:
        """Each gap is filled from the left, a token at a time, with the rest of it still blank."""
        wanted: dict[_Text, list[tuple[int, int]]] = {}  # a filling's place, and its next token
        for place, filling in enumerate(fillings):
            before, tokens, after = map(self._numbered, filling)
            for done, token in enumerate(tokens):
                gap = *tokens[:done], *[self._gap] * (len(tokens) - done)
                text = self._start, *before, *gap, *after, self._end
                wanted.setdefault(text, []).append((place, token))
        totals, texts = [0.0] * len(fillings), list(wanted)
        count = max(1, _BATCH // max(map(len, texts), default=1))
        for start in range(0, len(texts), count):
            batch = texts[start : start + count]
            for text, log_probs in zip(batch, self._run(batch), strict=True):
                for place, token in wanted[text]:
                    totals[place] += max(float(log_probs[token]), _WORST)
        return totals

    def _numbered(self, tokens: Sequence[str]) -> _Text:
        return tuple(self._numbers.get(token, self._unknown) for token in tokens)

    def _run(self, texts: Sequence[_Text]) -> NDArray[np.float32]:
        """(texts, vocabulary) log-probabilities for the first blank of each."""
        lengths = np.array(list(map(len, texts)))
        owners, starts = np.arange(len(texts)).repeat(lengths), lengths.cumsum() - lengths
        given = {
            "tokens": np.concatenate(texts, dtype=np.int64),
            "places": np.arange(len(owners), dtype=np.int64) - starts[owners],
            "mask": np.where(owners[:, None] == owners, 0, -1e4).astype(np.float32),
            "asked": np.add(starts, [text.index(self._gap) for text in texts], dtype=np.int64),
        }
        return np.asarray(self._session.run(None, given)[0])
