"""What recognition returns. Times are seconds on the file's own clock."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class SpokenSyllable:
    text: str
    base: str
    start: float
    end: float
    citation: str
    expected: str
    heard: str
    probabilities: Mapping[str, float]  # of each tone being the one heard
    f0: tuple[float | None, ...] = ()  # hertz every 10 ms from `start`; None where unvoiced
    # `tones` fills the rest, and the verdict and what explains it only if it was given a text.
    onset: str = ""  # as the language's romanisation writes them
    rime: str = ""
    rime_start: float | None = None
    contour: tuple[float | None, ...] = ()  # hertz at ten equal steps through the rime
    verdict: str = ""  # right, wrong, unsure, or missing, whose span is empty
    accepted: tuple[str, ...] = ()  # the tones that count as right here
    reason: str = ""  # one plain sentence, where there is something to mend
    # What `reason` says, for a program that words it in another language:
    fault: str = ""  # what the pitch did, as a key of `asr.tones.reasons.FAULTS`
    heard_onset: str | None = None  # only where it was clearly not `onset`
    heard_rime: str | None = None
    target: tuple[float, ...] = ()  # the expected tone at those steps, in the speaker's range


@dataclass(frozen=True, slots=True)
class SpokenWord:
    text: str
    start: float
    end: float
    confidence: float
    syllables: tuple[SpokenSyllable, ...]
    se: tuple[str, ...] = ()
    punctuation: str = ""  # the mark that follows, if punctuation was asked for
    phrase_break: float | None = None  # and the probability that a phrase ends here


@dataclass(frozen=True, slots=True)
class Alternative:
    text: str
    score: float


@dataclass(frozen=True, slots=True)
class PitchRange:
    """A voice in hertz. `low` and `high` are 1 and 5 on Chao's scale."""

    low: float
    median: float
    high: float


@dataclass(frozen=True, slots=True)
class Result:
    audio: str
    text: str
    words: tuple[SpokenWord, ...]
    duration: float
    nbest: tuple[Alternative, ...] = ()
    warnings: tuple[str, ...] = ()
    fit: float | None = None  # how well a given transcript fits the audio, from 0 to 1
    speaker: str = ""
    pitch_range: PitchRange | None = None  # the speaker's, from `tones`
    final: bool = True  # false of a live result that the next will replace
