"""Words in Latin letters, which the network and the n-gram model can hardly judge."""

from collections.abc import Iterable
from itertools import pairwise

from asr.decoding.joint.drafts import Draft, keys


def is_mostly_foreign(draft: Draft) -> bool:
    return 2 * _native(draft) < len(draft)


def fair_rivals(rivals: Iterable[Draft], guess: Draft, first: Draft) -> list[Draft]:
    """The rivals that neither make up a foreign word nor write a foreign phrase by its sounds.

    A foreign word fits any sounds, so only one that a pass has chosen may compete. And a foreign
    phrase scores so badly that any nonsense would beat it, so it can only be struck out.
    """
    chosen, native, pairs = _words(guess) | _words(first), _native(guess), _pairs(guess)
    return [
        rival
        for rival in rivals
        if _words(rival) <= chosen and (_pairs(rival) >= pairs or _native(rival) <= native)
    ]


def _words(draft: Draft) -> set[str]:
    return set(filter(str.isascii, keys(draft)))


def _native(draft: Draft) -> int:
    return sum(not token.text.isascii() for token in draft)


def _pairs(draft: Draft) -> int:
    return sum((one.text + other.text).isascii() for one, other in pairwise(draft))
