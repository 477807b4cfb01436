"""What a text's tones should be, given where the speaker really paused."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from asr.alignment.mismatch import Placed
from asr.spoken import pause_between
from lexicons.language import Language
from lexicons.words import Entry, Syllable, Word

_PHRASE_WORDS = 4  # before a pause, that are read again as its context


def as_phrased(
    words: Sequence[Word],
    placed: Mapping[int, Placed],
    language: Language,
    lexicon: Sequence[Entry],
) -> list[Word]:
    """The words with no sandhi across a pause, or into a word that was skipped.

    Natives who hesitate often keep the sandhi, so that tone stays acceptable.
    """
    phrased, end = list(words), 0
    for number, word in enumerate(words):
        end += len(word.syllables)
        if word.pause or not word.syllables or end - 1 not in placed:
            continue
        if end not in placed or pause_between(placed[end - 1].syllable, placed[end].syllable):
            syllables = word.syllables
            if syllables[-1].expected != syllables[-1].citation:
                phrase = words[max(number + 1 - _PHRASE_WORDS, 0) : number + 1]
                syllables = _before_pause(phrase, language, lexicon)
            phrased[number] = replace(word, syllables=syllables, pause=True)
    return phrased


def _before_pause(
    phrase: Sequence[Word], language: Language, lexicon: Sequence[Entry]
) -> tuple[Syllable, ...]:
    """The last word's syllables when nothing follows, unless that would change its reading."""
    before = phrase[-1].syllables
    again = language.read(language.join([word.text for word in phrase]), lexicon)
    after = [one for word in again.words for one in word.syllables][-len(before) :]
    if [(s.phones, s.citation) for s in before] != [(s.phones, s.citation) for s in after]:
        return before
    return tuple(
        replace(old, expected=new.expected, contour=new.contour, also=(old.expected, *old.also))
        for old, new in zip(before, after, strict=True)
    )
