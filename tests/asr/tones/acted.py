"""What a perfect network would output for made-up Mandarin, so that tests need no model."""

import numpy as np

from asr.features import Features
from asr.frames import STEP_FRAMES, Acoustics
from asr.spoken import Listener, Stretch
from asr.tones.analysis import ToneAnalyser
from asr.units import TonedUnits
from lexicons.language import get_language
from tone.pitch import PitchTrack

MANDARIN = get_language("zh")
TONED = TonedUnits.learn(MANDARIN, [], 0)
SYLLABLES = {syllable.text: syllable for syllable in MANDARIN.syllabary()}
HERTZ = {"1": (250, 250), "2": (180, 250), "3": (160, 130), "4": (270, 160), "5": (190, 180)}
FRAMES = 24  # of a syllable, and of a pause, which is written _


def acted(script, start=0.0, units=TONED, seed=0):
    """A stretch in which each item of `script`, such as "ni2 hao3 _", takes 0.24 s."""
    rng, items = np.random.default_rng(seed), script.split()
    frames, steps = FRAMES * len(items), FRAMES * len(items) // STEP_FRAMES
    logits = np.full((steps, len(units.symbols)), -20.0, np.float32)
    logits[:, 0] = 0
    contours = rng.normal(0, 1, (steps, 5)).astype(np.float32)
    onset, speech = np.full((2, frames), -6.0, np.float32)
    hertz = np.zeros(frames)
    for place, item in enumerate(items):
        if item != "_":
            syllable, first = SYLLABLES[item], place * FRAMES
            step = first // STEP_FRAMES
            for offset, unit in enumerate(units.spell(syllable.phones, syllable.contour)):
                logits[step + 1 + offset, unit] = 10
            contours[step : step + FRAMES // STEP_FRAMES, int(syllable.contour) - 1] += 6
            onset[first], speech[first : first + FRAMES] = 3, 6
            hertz[first + 6 : first + FRAMES] = np.linspace(*HERTZ[syllable.contour], FRAMES - 6)
    log_probs = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
    states = rng.normal(0, 1, (steps, 8)).astype(np.float32)
    track = PitchTrack.from_measured(hertz * rng.normal(1, 0.01, frames))
    features = Features(np.zeros((frames, 1), np.float32), track, speech / 2 - 3)
    return Stretch(start, features, Acoustics(log_probs, states, onset, speech, contours, states))


def analyse(scripts, text=None, units=TONED, folder=None):
    """`scripts` is one script, or a list of them, one a stretch."""
    stretches, clock = [], 0.0
    for script in [scripts] if isinstance(scripts, str) else scripts:
        stretches.append(acted(script, clock, units))
        clock += len(script.split()) * FRAMES / 100
    analyser = ToneAnalyser(Listener(folder, MANDARIN, units))
    return analyser.conclude(analyser.hear("a.wav", iter(stretches), clock, text))


def syllables(result):
    return [syllable for word in result.words for syllable in word.syllables]


def random_script(rng, count):
    common = [text for text, syllable in SYLLABLES.items() if len(syllable.phones) == 2]
    return " ".join(rng.choice([text for text in common if len(text) > 3], count))
