"""Running Whisper's decoder: how likely each next token is, given a clip and the tokens so far."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from asr.frames import Hidden
from asr.pretrained.config import EncoderConfig
from asr.pretrained.runtime import graphs_folder
from asr.pretrained.source import BRIDGE, DECODER, TOKENIZER
from asr.runtime.formats import loading
from asr.runtime.sessions import open_session
from lexicons.errors import ModelError

Tokens = tuple[int, ...]

MOST_TOKENS = 440  # the decoder has 448 positions, and its opening takes four
_BATCH = 64  # tokens in one run, whose output is 200 kB a token


class Decoder:
    """Safe to share between threads. `language` is the code that Whisper has for it."""

    def __init__(self, config: EncoderConfig, language: str) -> None:
        from tokenizers import Tokenizer

        folder = graphs_folder(config)
        with loading(folder / TOKENIZER):
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.encode_special_tokens = True  # "<|zh|>" in a lexicon is only text
        names = "endoftext", "startoftranscript", language, "transcribe", "notimestamps"
        found = (self._tokenizer.token_to_id(f"<|{name}|>") for name in names)
        special = [number for number in found if number is not None]
        if len(special) < len(names):
            raise ModelError(f'the decoder of {config.name} lacks the language "{language}"')
        self.end: int = special[0]  # all the tokens of text come before it
        self.opening: Tokens = tuple(special[1:])
        self.bridge = open_session(folder / BRIDGE, 1)
        self.session = open_session(folder / DECODER, 1)

    def tokens(self, text: str) -> Tokens:
        """A whole transcript's tokens, its end included."""
        return (*self._tokenizer.encode(text, add_special_tokens=False).ids, self.end)

    def text(self, tokens: Sequence[int]) -> str:
        """Tokens hold bytes, and a broken character comes out as U+FFFD."""
        return str(self._tokenizer.decode(list(tokens)))

    def listen(self, hidden: Hidden) -> "Hearing":
        names = [output.name for output in self.bridge.get_outputs()]
        arrays = self.bridge.run(names, {"hidden": hidden.states, "bias": hidden.bias})
        return Hearing(self, dict(zip(names, arrays, strict=True), bias=hidden.bias))


class Hearing:
    """The decoder on one clip. It keeps a tree of all that it has read, and reads nothing twice.

    Its work is bound by reading the weights from memory, so four tokens cost little more than
    one: give `read` all that may be wanted at once.
    """

    def __init__(self, decoder: Decoder, clip: dict[str, NDArray[np.float32]]) -> None:
        self._decoder, self._clip = decoder, clip
        self._states: dict[Tokens, NDArray[np.float32]] = {}  # of each prefix's last token
        self._next: dict[Tokens, NDArray[np.float32]] = {}  # log-probabilities after each prefix

    def read(self, prefixes: Iterable[Tokens]) -> None:
        """Work out what may follow each of these, and each of their own prefixes."""
        new: dict[Tokens, None] = {}
        for prefix in prefixes:
            whole = self._decoder.opening + prefix
            new |= dict.fromkeys(whole[:end] for end in range(1, len(whole) + 1))
        unread = [prefix for prefix in new if prefix not in self._states]
        for start in range(0, len(unread), _BATCH):
            self._run(unread[start : start + _BATCH])

    def has_read(self, prefix: Tokens) -> bool:
        return self._decoder.opening + prefix in self._next

    def after(self, prefix: Tokens) -> NDArray[np.float32]:
        """The log-probability of each token of text, and last of the end, after a read prefix."""
        return self._next[self._decoder.opening + prefix]

    def log_prob(self, tokens: Tokens, places: range) -> float:
        """Of the tokens at these places, given those before them."""
        return sum(float(self.after(tokens[:at])[tokens[at]]) for at in places)

    def _run(self, new: Sequence[Tokens]) -> None:
        lines = [[prefix[:end] for end in range(1, len(prefix) + 1)] for prefix in new]
        old = list(dict.fromkeys(one for line in lines for one in line if one in self._states))
        columns = {prefix: column for column, prefix in enumerate([*old, *new])}
        mask = np.full((len(new), len(columns)), -1e4, np.float32)
        for row, line in zip(mask, lines, strict=True):
            row[[columns[prefix] for prefix in line]] = 0
        if old:
            past = np.stack([self._states[prefix] for prefix in old], axis=2)
        else:
            shape = self._decoder.session.get_inputs()[2].shape
            past = np.zeros((*shape[:2], 0, shape[3]), np.float32)
        given = {
            "tokens": np.array([prefix[-1] for prefix in new], np.int64),
            "places": np.array([len(prefix) - 1 for prefix in new], np.int64),
            "past": past,
            "mask": mask,
        }
        log_probs, present = self._decoder.session.run(None, given | self._clip)
        self._states.update(zip(new, np.moveaxis(present, 2, 0), strict=True))
        self._next.update(zip(new, log_probs[:, : self._decoder.end + 1], strict=True))
