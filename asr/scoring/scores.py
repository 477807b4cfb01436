"""Every measure of one system's transcripts."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

from asr.scoring.positions import Confusions, confusions
from asr.scoring.rates import ErrorRate, error_rate
from lexicons.errors import ToneasrError
from lexicons.language import Language
from lexicons.words import Syllable

FREE = "free"
SOUNDS: dict[str, Callable[[Syllable], Hashable]] = {
    "toned": lambda syllable: (syllable.phones, syllable.expected),
    "toneless": lambda syllable: syllable.phones,
    "tone": lambda syllable: syllable.expected,
}


@dataclass(frozen=True, slots=True)
class Scores:
    # First "cer", or "ser" where a token is a written syllable; then each of `SOUNDS`.
    rates: Mapping[str, ErrorRate]
    parts: Mapping[str, Confusions]  # onset, rime and tone
    references: Sequence[Sequence[str]]  # tokens
    hypotheses: Sequence[Sequence[str]]

    @property
    def main(self) -> ErrorRate:
        return next(iter(self.rates.values()))


def score_texts(references: Sequence[str], hypotheses: Sequence[str], language: Language) -> Scores:
    """Sounds come from reading both texts, so any recogniser's output is scored the same way."""
    tokens = [[language.tokens(text) for text in texts] for texts in (references, hypotheses)]
    if not any(tokens[0]):
        raise ToneasrError(f'the references have no "{language.code}" text: is --lang right?')
    characters = median(len(token) for utterance in tokens[0] for token in utterance) == 1
    rates = {"cer" if characters else "ser": error_rate(*tokens)}
    known = {text: _syllables(text, language) for text in {*references, *hypotheses}}
    said, heard = ([known[text] for text in texts] for texts in (references, hypotheses))
    for name, sound in SOUNDS.items():
        rates[name] = error_rate(*([list(map(sound, u)) for u in side] for side in (said, heard)))
    return Scores(rates, confusions(said, heard), *tokens)


def _syllables(text: str, language: Language) -> list[Syllable]:
    """A syllable whose tone is free, as in an English word, has no expected tone to get wrong."""
    return [
        replace(syllable, expected=FREE) if set(syllable.also) >= set(language.tones) else syllable
        for word in language.read(text).words
        for syllable in word.syllables
    ]
