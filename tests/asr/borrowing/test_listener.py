from dataclasses import replace

import numpy as np
import pytest

from asr.borrowing.listener import ShapeListener
from asr.result import SpokenSyllable
from asr.units import TonedUnits, toned_inventory
from lexicons.language import get_language
from lexicons.tibetan import Tibetan
from tone.shapes import Voice, levels_of

BO = get_language("bo")
LISTENER = ShapeListener(BO, TonedUnits(toned_inventory(BO)))
MAN, WOMAN = (Voice(np.log(hertz), BO.tone_step, doubt=0.06) for hertz in (120, 230))


def said(shapes, voice, listener=LISTENER):
    """A phrase of these shapes, about which the prosody branch has no opinion."""
    tones = listener.language.tones
    return [
        SpokenSyllable(
            *("ka", "ka", place / 4, (place + 1) / 4, "H", "H", "H"),
            probabilities=dict.fromkeys(tones, 1 / len(tones)),
            contour=tuple(voice.hertz(levels_of(shape))) if shape != "-" else (None,) * 10,
        )
        for place, shape in enumerate(shapes.split())
    ]


def heard(spoken, voice, listener=LISTENER):
    return "".join(syllable.heard for syllable in listener.in_voice(spoken, voice))


@pytest.mark.parametrize("voice", [MAN, WOMAN])
@pytest.mark.parametrize(
    ("shapes", "tones"),
    [("55", "H"), ("52", "F"), ("13", "R"), ("132", "L"), ("11 55", "LH"), ("55 55 21", "HH0")],
)
def test_each_known_shape_is_heard_as_its_tone(voice, shapes, tones):
    assert heard(said(shapes, voice), voice) == tones


def test_one_level_pitch_is_high_in_a_low_voice_and_low_in_a_high_one():
    level = said("55", MAN)
    assert heard(level, MAN) == "H"
    assert heard(level, Voice(np.log(170), BO.tone_step, doubt=0.06)) in "LR"


def test_a_pattern_is_heard_even_from_another_speaker_under_the_same_name():
    assert heard(said("11 55 11 55 21", WOMAN), MAN) == "LHLH0"


def test_a_long_phrase_with_unvoiced_syllables_has_proper_probabilities():
    spoken = LISTENER.in_voice(said("11 55 - " * 40, MAN), MAN)
    assert [sum(one.probabilities.values()) for one in spoken] == pytest.approx([1] * 120)


def test_a_language_with_no_units_is_heard_a_syllable_at_a_time():
    zh = get_language("zh")
    listener, voice = ShapeListener(zh, TonedUnits(toned_inventory(zh))), Voice(np.log(200))
    shapes = " ".join(zh.shapes[tone][0] for tone in "134")
    assert heard(said(shapes, voice, listener), voice, listener) == "134"


def test_a_language_with_no_shapes_keeps_what_the_branch_heard():
    bare = Tibetan()
    del bare.unit_shapes, bare.lone_shapes
    listener, spoken = ShapeListener(bare, TonedUnits(toned_inventory(bare))), said("11 55", MAN)
    assert listener.in_voice(spoken, listener.voice(spoken)) == spoken


def test_toneless_endings_do_not_drag_the_voice_down():
    words = [*said("55", MAN), *said("11", MAN)] * 5
    ending = replace(said("- 11", MAN)[1], contour=(60.0,) * 10)
    longer = [syllable for word in words for syllable in (word, ending)]
    assert LISTENER.voice(longer) == LISTENER.voice(words)
