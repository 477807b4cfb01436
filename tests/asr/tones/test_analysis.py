import re
from itertools import pairwise

import numpy as np
import pytest

from asr.units import BLANK, TonedUnits, TonelessUnits, toned
from tests.asr.tones.acted import MANDARIN, TONED, analyse, random_script, syllables


class WholeSyllables(TonedUnits):
    """One learned piece, in one tone only, beside the phones."""

    def spell(self, phones, contour):
        whole = " ".join(toned(phones, contour))
        return (self._numbers[whole],) if whole in self._numbers else super().spell(phones, contour)


PIECES = WholeSyllables([*TONED.symbols, "m a:1"])
ALL_UNITS = [TONED, TonelessUnits.learn(MANDARIN, [], 0), PIECES]


def test_syllables_get_real_spans_and_all_three_tones():
    result = analyse("_ ni2 hao3 _", "你好")
    found = [(s.text, s.start, s.end, s.citation, s.expected, s.heard) for s in syllables(result)]
    assert found == [("你", 0.24, 0.48, "3", "2", "2"), ("好", 0.48, 0.72, "3", "3", "3")]
    assert (result.text, result.warnings, result.fit) == ("你好", (), 1.0)


def test_f0_covers_the_span_and_is_none_where_unvoiced():
    (syllable,) = syllables(analyse("_ ma4 _", "骂"))
    assert len(syllable.f0) == 24 and syllable.f0[0] is None
    assert syllable.f0[8] > 240 and syllable.f0[-2] < 180


@pytest.mark.parametrize("units", ALL_UNITS)
def test_a_lone_syllable_is_heard_as_spoken_whatever_the_prompt_says(units):
    assert units.symbols[0] == BLANK
    (syllable,) = syllables(analyse("ma1", "ma3", units))
    assert (syllable.expected, syllable.heard) == ("3", "1")
    assert sum(syllable.probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(5))
def test_changing_only_the_prompts_tones_changes_no_time_or_probability(seed):
    rng = np.random.default_rng(seed)
    script = random_script(rng, 12)
    prompt = script if seed % 2 else random_script(rng, 9)
    other = re.sub("[1-5]", lambda _: str(rng.integers(1, 6)), prompt)
    one, two = (syllables(analyse(script, text)) for text in (prompt, other))
    assert [(s.start, s.end, s.probabilities) for s in one] == [
        (s.start, s.end, s.probabilities) for s in two
    ]


@pytest.mark.parametrize("units", ALL_UNITS)
def test_without_text_syllables_are_spelled_as_heard(units):
    result = analyse("_ ma1 ma1 ma3 _ nar3 lv4", units=units)
    assert result.text == "ma1 ma1 ma3 nar3 lv4"
    assert result.fit is None and all(word.confidence > 0.9 for word in result.words)


def test_a_pause_that_the_speaker_makes_blocks_sandhi():
    assert [s.expected for s in syllables(analyse("wo2 zou3", "我走"))] == ["2", "3"]
    assert [s.expected for s in syllables(analyse("wo3 _ _ zou3", "我走"))] == ["3", "3"]


def test_a_wrong_transcript_is_flagged_but_still_aligned():
    result = analyse("jin1 tian1 tian1 qi4 hen2 hao3", "我们去吃饭吧")
    assert "doesn't match" in result.warnings[0] and result.fit < 0.3
    assert len(syllables(result)) == 6


def test_warnings_say_where_text_and_audio_part():
    script = "jin1 tian1 tian1 qi4 hen2 hao3 wo3 men5 qu4 gong1 yuan2 san4 bu4"
    assert analyse(script, "今天天气很好公园散步").warnings == (
        "the speech at 1.5-2.0 s isn't in the transcript",
    )
    assert analyse(script, "今天天气很好爸爸在公园散步").warnings == (
        'the audio at 1.4-2.2 s doesn\'t sound like "爸爸在"',
    )


def test_text_too_long_for_its_audio_is_reported_and_not_invented():
    result = analyse("ni2 hao3", "你好" + "我们今天一起去公园散步" * 200)
    assert (
        result.words[0].text == "你好"
        and sum(s.verdict != "missing" for s in syllables(result)) < 6
    )
    assert any("no audio was found" in warning for warning in result.warnings)


@pytest.mark.parametrize("script", ["", "_ _ _"])
def test_no_speech_gives_no_words_or_a_warning(script):
    assert analyse(script).words == ()
    assert "doesn't match" in analyse(script, "你好").warnings[0]


def test_unreadable_text_is_named_and_the_rest_aligned():
    result = analyse("da3 kai1", "打开Привет")
    assert result.warnings == ('no reading for "Привет"',) and len(syllables(result)) == 2
    assert "no syllables" in analyse("da3 kai1", "……").warnings[-1]


def test_long_audio_recovers_from_unspoken_text_and_unwritten_speech():
    rng = np.random.default_rng(0)
    scripts = [random_script(rng, 40) for _ in range(24)]
    unwritten, unspoken = range(12, 16), random_script(rng, 300)
    kept = [script for place, script in enumerate(scripts) if place not in unwritten]
    result = analyse(scripts, " ".join([*kept[:5], unspoken, *kept[5:]]))
    found = {round(s.start / 0.24): s.base + s.heard for s in syllables(result)}
    wanted = {i: s for i, s in enumerate(" ".join(scripts).split()) if i // 40 not in unwritten}
    assert sum(found.get(place) == sound for place, sound in wanted.items()) >= len(wanted) - 3
    assert all(a.end <= b.start for a, b in pairwise(syllables(result)))
    assert any("no audio was found" in warning for warning in result.warnings)
    assert any("isn't in the transcript" in warning for warning in result.warnings)


def test_a_word_may_lie_across_two_stretches():
    (word,) = analyse(["_ xue2", "sheng1 _"], "学生").words
    assert (word.start, word.end, len(word.syllables)) == (0.24, 0.72, 2)
