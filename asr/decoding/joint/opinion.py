"""What the decoder makes of a stretch: its own guess, its second thoughts, and its scores."""

import math
from collections.abc import Iterator, Sequence
from os.path import commonprefix

import numpy as np
from numpy.typing import NDArray

from asr.decoding.joint.hints import AHEAD, Hints
from asr.pretrained.decoder import MOST_TOKENS, Decoder, Hearing, Tokens

CONTEXT = 2  # tokens after a change that are scored too. Later ones hardly notice it
DOUBT = 4.0  # a token this close to the best, as a log, is a second thought
SOFT = 10.0  # losses to the guess count less and less beyond this
_USUAL_TOKEN = -2.5  # the log-probability of a rival's token
_ASIDES = frozenset('"#()*<>[]{}「」『』【】（）♪')  # subtitles set off non-speech with these
_THOUGHTS = 4  # at each token


def guess(decoder: Decoder, hearing: Hearing, texts: Sequence[str]) -> Tokens:
    """The decoder's greedy transcript. `texts` are `Hints`, which only make it come sooner."""
    tokens: Tokens = ()
    hints = Hints(decoder, texts)
    most = min(2 * len(decoder.tokens(texts[0])) + 12, MOST_TOKENS - AHEAD)  # more must be a loop
    while len(tokens) < most:
        if not hearing.has_read(tokens):
            hearing.read([tokens + hints.ahead()])
        token = _likeliest(decoder, hearing.after(tokens))
        if token == decoder.end:
            return tokens
        tokens += (token,)
        hints.follow(token)
    return _without_loop(tokens)


def _without_loop(tokens: Tokens) -> Tokens:
    """Tokens that end by going round and round, cut to the first time round."""
    for period in range(1, len(tokens) // 2 + 1):
        repeated = len(commonprefix([tokens[::-1], tokens[-period - 1 :: -1]]))
        if repeated >= max(period, len(tokens) // 4):
            return tokens[:-repeated]
    return tokens


def _likeliest(decoder: Decoder, log_probs: NDArray[np.float32]) -> int:
    token = int(log_probs.argmax())
    while not _ASIDES.isdisjoint(decoder.text([token])):
        log_probs = log_probs.copy()
        log_probs[token] = -np.inf
        token = int(log_probs.argmax())
    return token


def second_thoughts(decoder: Decoder, hearing: Hearing, tokens: Tokens) -> Iterator[str]:
    """The transcript with one token changed to another that was nearly as likely."""
    for place, token in enumerate(tokens[:-1]):
        log_probs = hearing.after(tokens[:place])[:-1]
        close = np.flatnonzero(log_probs > log_probs[token] - DOUBT)
        for other in close[log_probs[close].argsort()[::-1][:_THOUGHTS]].tolist():
            text = decoder.text([*tokens[:place], other, *tokens[place + 1 :]])
            if other != token and "\ufffd" not in text:
                yield text


def gains(
    hearing: Hearing, base: Tokens, rivals: Sequence[Tokens], least: Sequence[float]
) -> list[float]:
    """How much likelier each rival is than `base`, as a log.

    Each token can only lower a rival's score. So all the rivals are read a few tokens at a time.
    Once one falls below its `least` it can't win, and an estimate does for the rest of it.
    """
    unread, totals = {}, []
    for place, rival in enumerate(rivals):
        start = min(len(commonprefix([base, rival])), len(rival) - 1)
        same_ending = len(commonprefix([base[start:][::-1], rival[start:][::-1]]))
        unscored = max(0, same_ending - CONTEXT)
        unread[place] = range(start, len(rival) - unscored)
        totals.append(-hearing.log_prob(base, range(start, len(base) - unscored)))
    size = 1  # the first changed token follows a part of `base`, which has been read
    while unread:
        hearing.read(rivals[place][: span[:size][-1]] for place, span in unread.items())
        for place, span in list(unread.items()):
            totals[place] += hearing.log_prob(rivals[place], span[:size])
            unread[place] = span[size:]
            if not unread[place] or _softened(totals[place]) < least[place]:
                totals[place] += _USUAL_TOKEN * len(unread.pop(place))
        size += 1
    return list(map(_softened, totals))


def _softened(gain: float) -> float:
    """The decoder is too sure against text that it can't spell, or that it has skipped."""
    return gain if gain > 0 else -SOFT * math.log1p(-gain / SOFT)
