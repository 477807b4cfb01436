"""How much a client may ask for. `/health` reports these, and the page reads them there."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Limits:
    upload_megabytes: float = 100  # one request's body, which is held in memory
    minutes: float = 240  # a recording to transcribe
    tones_minutes: float = 10  # a recording for `tones`
    class_minutes: float = 120  # all the recordings of a class report
    class_recordings: int = 200
    text_characters: int = 10_000  # a text to read or align
    words: int = 2_000  # in a request's `prompt`, and in its `lexicon`
    requests: int = 32  # in progress at once, waiting ones included
    streams: int = 16  # WebSockets open at once
    idle_seconds: float = 60  # a client that sends or reads nothing for this long is dropped
