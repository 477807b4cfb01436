from pathlib import Path

import numpy as np
import pytest

from asr import Recognizer
from asr.units import TonelessUnits, toned_inventory
from asr.units.nearest import nearest_units
from lexicons.errors import ToneasrError
from lexicons.language import get_language
from lexicons.words import Entry

HELLO = Path(__file__).parents[3] / "egs" / "sample" / "hello.wav"
BO, ZH = get_language("bo"), get_language("zh")
WORD = "ཉི་ཧའོ"  # the Tibetan spelling of ni hao


@pytest.fixture(scope="module")
def borrowed():
    return Recognizer.load("zh-small", language="bo", threads=1)


def syllables(result):
    return [syllable for word in result.words for syllable in word.syllables]


def test_a_unit_finds_its_nearest_in_the_same_tone_or_in_all():
    lent = toned_inventory(ZH)
    found = nearest_units(["<blank>", "ʈʂ", "iŋ:F", "k iu:H", "iu"], lent, BO.nearest)
    names = [" ".join(lent[number] for number in numbers) for numbers in found]
    assert names == ["<blank>", "zh", "ing:4 in:4", "iu:1", "iu:1 iu:2 iu:3 iu:4 iu:5"]
    assert all(nearest_units(TonelessUnits.learn(BO, (), 0).symbols, lent, BO.nearest))


def test_the_texts_tones_change_no_time_and_no_probability(borrowed):
    results = [
        borrowed.tones(HELLO, text=WORD, lexicon=[Entry(BO.pronounce(WORD, tones)[0])])
        for tones in ("HH", "LF")
    ]
    high, low = ([(s.start, s.end, s.probabilities) for s in syllables(r)] for r in results)
    assert [syllables(result)[0].expected for result in results] == ["H", "L"]
    assert high == low


def test_a_word_list_is_decoded_and_open_speech_is_refused(borrowed):
    assert WORD in borrowed.decode(HELLO, lexicon=[WORD, "ཀུ་ཤུ", "ལྷ་ས"], closed=True).text
    with pytest.raises(ToneasrError, match="--closed"):
        borrowed.decode(HELLO)


def test_silence_has_no_syllables_to_hear(borrowed):
    result = borrowed.tones(np.zeros(16000, np.float32), 16000, text="ལྷ་ས")
    assert result.warnings
    assert result.fit < 0.1


def test_a_language_with_no_map_cannot_borrow(monkeypatch):
    monkeypatch.setattr(BO, "nearest", None)
    with pytest.raises(ToneasrError, match="can't borrow"):
        Recognizer.load("zh-small", language="bo")


def test_a_real_sentence_fits_its_own_text_and_no_other(borrowed, shared_data):
    audio = shared_data / "bo/textbook/audio/00036.opus"
    own = borrowed.tones(audio, text="སློབ་གྲྭ་འདི་ཆེན་པོ་འདུག")
    assert not own.warnings
    assert "wrong" not in {syllable.verdict for syllable in syllables(own)}
    assert "doesn't match" in borrowed.tones(audio, text="ང་ཁང་པ་ལ་འགྲོ་གི་ཡིན").warnings[0]
