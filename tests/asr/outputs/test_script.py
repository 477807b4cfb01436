import html
import random
import re
from itertools import pairwise

import pytest

from asr.outputs import WRITERS
from asr.outputs.cues import cues
from asr.result import Result, SpokenSyllable, SpokenWord
from lexicons.language import get_language
from tests.asr.tones.acted import MANDARIN, analyse


def read_aloud(script, language=MANDARIN, skipped=lambda word: False):
    """The result of a reader who takes 0.2 s a syllable, and 0.3 s at each pause."""
    words, time = [], 0.5
    for word in language.read(script).words:
        heard, seconds = ("", 0) if skipped(word) else ("1", 0.2)
        syllables = tuple(
            SpokenSyllable(one.text, one.base, time, time + seconds, "1", "1", heard, {})
            for one in word.syllables
        )
        end = time + seconds * len(syllables)
        words.append(SpokenWord(word.text, time, end, 1.0, syllables))
        time = end + 0.3 * word.pause * bool(heard)
    return Result("a.wav", script.strip(), tuple(words), time + 0.5, fit=1.0)


def texts(result, line_length=None, language=MANDARIN):
    return [cue.text for cue in cues([result], language, line_length)]


def test_a_script_keeps_its_marks_digits_english_and_lines():
    lines = ["“你好！”他说：2024年，涨了3.5%。", "Привет", "打开 iPhone <b> 和 R&D……", "（完）"]
    result = read_aloud("\r\n\r\n".join(lines))
    assert texts(result) == lines
    vtt = "".join(WRITERS["vtt"](MANDARIN)([result]))
    assert "<b>" not in vtt and html.unescape(vtt).split("\n")[3::3] == lines


def test_words_that_the_reader_changed_or_skipped_stay():
    result = analyse("_ wo3 men5 xia4 zhou1 qu4 _ _ _ _ hao3 de5 _", "我们明天去公园。\n好的。")
    assert texts(result) == ["我们明天去公园。", "好的。"]


def test_a_whole_sentence_that_was_not_spoken_has_no_cue():
    result = read_aloud("你好。今天下午开会。再见。", skipped=lambda w: w.text in "今天下午开会")
    assert texts(result) == ["你好。再见。"]
    assert texts(read_aloud("你好。", skipped=lambda word: True)) == []


def test_a_line_is_split_only_if_it_is_too_long_and_then_at_its_marks():
    line = "他说：“今天天气很好，我们一起去城外的山上看桃花。”"
    assert texts(read_aloud(line)) == [line]
    assert texts(read_aloud(line), 16) == ["他说：“今天天气很好，", "我们一起去城外的山上看桃花。”"]
    assert texts(read_aloud(line), 9)[:2] == ["他说：", "“今天天气很好，"]


def test_tibetan_lines_break_after_a_tsheg_or_a_shad():
    script, tibetan = "བཀྲ་ཤིས་བདེ་ལེགས། ཁྱེད་རང་སྐུ་གཟུགས་བདེ་པོ་ཡིན་པས།", get_language("bo")
    found = texts(read_aloud(script, tibetan), 14, tibetan)
    assert len(found) > 2 and all(text[-1] in "་།" for text in found)
    assert "".join(found) == script.replace(" ", "")


@pytest.mark.parametrize("seed", range(40))
def test_any_script_comes_back_whole_in_cues_that_follow_one_another(seed):
    rng = random.Random(seed)
    pieces = [*"，。“”（）\n\n -.<&Ω", "我们", "去", "公园", "35", "OK", "e-mail", "——", "😀"]
    script = "好" + "".join(rng.choices(pieces, k=rng.randrange(400)))
    limit = rng.choice([None, 20, 40])
    result = read_aloud(script, skipped=lambda word: word.text == "去")
    found = list(cues([result], MANDARIN, limit))
    lines = [line for cue in found for line in cue.text.split("\n")]
    assert re.sub(r"\s", "", "".join(lines)) == re.sub(r"\s", "", script)
    assert all(line and line in script and len(line) <= (limit or 999) for line in lines)
    assert all(cue.start < cue.end for cue in found)
    assert all(cue.end <= after.start + 1e-9 for cue, after in pairwise(found))


def test_a_script_of_one_endless_line_is_split():
    assert texts(read_aloud("今天天气很好。" * 3000), 7) == ["今天天气很好。"] * 3000
