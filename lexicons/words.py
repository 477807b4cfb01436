"""Syllables, words and lexicon entries, the same for every language."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Syllable:
    text: str  # as written; erhua has two characters
    base: str  # toneless pinyin or Wylie
    phones: tuple[str, ...]  # onset, rime, then any coda. The rime carries the tone
    citation: str  # the tone in this word's dictionary entry
    expected: str  # the tone here, after sandhi
    contour: str  # the acoustic class of `expected`: a key of `Language.contours`
    role: str = ""  # prosodic context for the tone classifier: one of `Language.roles`
    also: tuple[str, ...] = ()  # other tones that native speakers use here; all, if tone is free


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    syllables: tuple[Syllable, ...]  # none where the word can't be read
    pos: str = ""
    function: bool = False  # a function word, not a content word
    se: tuple[str, ...] = ()  # Tibetan SE structure
    pause: bool = False  # a pause or punctuation follows, which blocks sandhi

    def __hash__(self) -> int:
        return hash(self.text)  # readers cache by word, and hashing each syllable is slow


@dataclass(frozen=True, slots=True)
class Reading:
    """Running text as it would be spoken."""

    words: tuple[Word, ...]
    unreadable: tuple[str, ...] = ()  # each stretch of the text that has no reading


@dataclass(frozen=True, slots=True)
class Entry:
    """One reading of one word in a lexicon, as spoken alone."""

    word: Word
    weight: float = 1.0  # a user's boost; in a language's vocabulary, this reading's share


@dataclass(frozen=True, slots=True)
class Variant:
    """One tone pattern that a word takes in running speech."""

    contours: tuple[str, ...]  # one a syllable
    before: frozenset[str] | None = None  # citation tones that may follow; None allows anything
    log_prob: float = 0.0
