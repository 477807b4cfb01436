"""`tones` for one speaker, a recording at a time."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from asr.audio import Audio, Recording, with_rate
from asr.audio.cutting import Excerpt
from asr.result import PitchRange, Result, SpokenSyllable
from asr.runtime.parallel import Workers
from asr.spoken import Stretch
from asr.tones.analysis import ToneAnalyser
from asr.tones.batches import hear_recording
from lexicons.files import LexiconSource, as_entries
from lexicons.words import Entry

REMEMBERED_SYLLABLES = 300


class ToneSession:
    """Made by `Recognizer.tone_session`. It knows the voice from its latest syllables."""

    def __init__(
        self,
        speaker: str,
        analyse: Callable[[Excerpt], Stretch],
        analyser: ToneAnalyser,
        entries: tuple[Entry, ...],
        workers: Workers,
    ) -> None:
        self.speaker = speaker
        self.pitch_range: PitchRange | None = None
        self._analyse, self._analyser = analyse, analyser
        self._entries, self._workers = entries, workers
        self._spoken: deque[SpokenSyllable] = deque(maxlen=REMEMBERED_SYLLABLES)
        self._lock = threading.Lock()

    def tones(
        self,
        audio: Audio | NDArray[Any],
        rate: int | None = None,
        *,
        text: str | None = None,
        lexicon: LexiconSource = None,
        channel: int | None = None,
    ) -> Result:
        """As `Recognizer.tones`, in the range that this recording and the earlier ones show."""
        analyser, entries = self._analyser, self._entries
        if lexicon is not None:
            entries += tuple(as_entries(lexicon, analyser.language))
        recording = Recording(with_rate(audio, rate), channel)
        hearing = hear_recording(recording, text, self._analyse, analyser, entries, self._workers)
        with self._lock:
            self._spoken.extend(hearing.spoken)
            speaker = analyser.speaker(self.speaker, list(self._spoken))
            self.pitch_range = speaker.pitch_range
        return analyser.conclude(hearing, speaker)
