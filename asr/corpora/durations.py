"""How long a recording is, from its header where that can be trusted."""

from pathlib import Path

from asr.audio import Recording
from asr.audio.decoders import trusted_seconds


def audio_seconds(path: Path) -> float:
    """Raises `AudioError` if `path` is not audio."""
    if seconds := trusted_seconds(path):
        return seconds
    recording = Recording(path)  # a stream's header, another container, or not audio
    for _ in recording.blocks():
        pass
    return recording.seconds
