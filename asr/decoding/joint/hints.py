"""Foretelling the decoder's next tokens from the first pass's text.

One run of the decoder checks six tokens in less than twice the time of one.
"""

from collections.abc import Sequence

from asr.pretrained.decoder import Decoder, Tokens

AHEAD = 4  # tokens that are checked along with each new one
_REACH = 3  # characters of the hint in which the decoder's next one is looked for


class Hints:
    """`texts` are one transcript in the scripts that the decoder may choose, all of one length."""

    def __init__(self, decoder: Decoder, texts: Sequence[str]) -> None:
        self._decoder, self._texts = decoder, texts
        self._hits = [0] * len(texts)  # how many of each text's characters the decoder has written
        self._place = 0  # in the texts
        self._pending: Tokens = ()  # the first bytes of a character

    def follow(self, token: int) -> None:
        """The decoder has written this."""
        self._pending += (token,)
        written = self._decoder.text(self._pending)
        if written.endswith("\ufffd"):
            return
        self._pending = ()
        for letter in filter(str.isalnum, written):
            found = [text.find(letter, self._place, self._place + _REACH) for text in self._texts]
            self._hits = [hits + (at >= 0) for hits, at in zip(self._hits, found, strict=True)]
            self._place = max(self._place, *found) + (max(found) >= 0 or not letter.isascii())

    def ahead(self) -> Tokens:
        """What will follow, if the decoder agrees with the first pass."""
        text, begun = self._texts[self._hits.index(max(self._hits))], len(self._pending)
        tokens = self._decoder.tokens(text[self._place :][: 3 * AHEAD])[:-1]
        return tokens[begun:][:AHEAD] if tokens[:begun] == self._pending else ()
