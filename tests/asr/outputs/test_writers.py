import html
import json
import re
from dataclasses import replace

import pytest

from asr.decoding.joining import joined, running_text
from asr.outputs import WRITERS
from asr.outputs.json_lines import as_json
from asr.result import Alternative, Result, SpokenSyllable, SpokenWord
from lexicons.language import get_language

ZH = get_language("zh")


def part(text, start=0.0, audio="talks/my talk.wav", language=ZH, **fields):
    """Words are split at `|`, take 0.2 s a character, and may end in a mark."""
    words = []
    for written in filter(None, text.split("|")):
        bare = written.rstrip("，。")
        times = [start + 0.2 * place for place in range(len(bare) + 1)]
        syllables = tuple(
            SpokenSyllable(letter, "ma", a, b, "3", "2", "1", {"1": 0.75, "2": 0.25})
            for letter, a, b in zip(bare, times, times[1:], strict=False)
        )
        words.append(SpokenWord(bare, start, times[-1], 0.5, syllables, (), written[len(bare) :]))
        start = times[-1]
    return Result(audio, running_text(words, language), tuple(words), start + 0.3, **fields)


def written(name, *parts, shared=False, language=ZH):
    return "".join(WRITERS[name](language, shared)(iter(parts)))


def test_text_is_one_line_and_is_named_only_in_a_shared_stream():
    parts = part("你好"), part("", 1), part("世界", 2)
    assert written("text", *parts) == "你好世界\n"
    assert written("text", *parts, shared=True) == "talks/my talk.wav\t你好世界\n"
    assert written("text", part("", audio="a\tb\n"), shared=True) == "a\\tb\\n\t\n"


def test_a_long_transcript_is_broken_into_lines_between_parts():
    assert written("text", *[part("你好|" * 20)] * 5).splitlines() == [
        "你好" * count for count in (40, 40, 20)
    ]


def test_parts_are_joined_as_the_language_joins_words():
    tibetan = get_language("bo")
    parts = [part(text, language=tibetan) for text in ("བཀྲ་ཤིས", "བདེ་ལེགས")]
    whole = tibetan.join(["བཀྲ་ཤིས", "བདེ་ལེགས"])
    assert written("text", *parts, language=tibetan) == whole + "\n"
    assert json.loads(written("json", *parts, language=tibetan))["text"] == whole


@pytest.mark.parametrize("name", ["text", "srt", "vtt", "ctm"])
def test_a_part_is_written_before_the_next_is_asked_for(name):
    def parts():
        yield part("你好")
        raise TimeoutError

    chunks = []
    with pytest.raises(TimeoutError):
        for chunk in WRITERS[name](ZH)(parts()):
            chunks.append(chunk)
    assert "你好" in "".join(chunks)


def test_json_is_one_line_that_equals_the_joined_result():
    parts = part('"words": []|你好'), part("", 3), part("世界", 4, warnings=("odd",))
    line = written("json", *parts)
    assert line.count("\n") == 1
    fields = json.loads(line)
    assert fields == as_json(joined(parts, ZH))
    assert (fields["duration"], fields["warnings"]) == (4.7, ["odd"])
    assert fields["words"][2]["syllables"][1] == {
        "text": "界",
        "base": "ma",
        "start": 4.2,
        "end": 4.4,
        "citation": "3",
        "expected": "2",
        "heard": "1",
        "probabilities": {"1": 0.75, "2": 0.25},
    }


def test_the_nbest_of_a_whole_recording_are_the_best_combinations_of_its_parts():
    first = part("甲", nbest=(Alternative("甲", -1), Alternative("乙", -2), Alternative("丙", -9)))
    second = part("一", nbest=(Alternative("一", -10), Alternative("二", -10.5)))
    best = joined([first, part(""), second], ZH, 5).nbest
    assert [(other.text, other.score) for other in best] == [
        ("甲一", -11),
        ("甲二", -11.5),
        ("乙一", -12),
        ("乙二", -12.5),
        ("丙一", -19),
    ]
    assert written("text", second) == "一\n-10.00\t一\n-10.50\t二\n"


def test_ctm_has_six_fields_whatever_the_names():
    assert written("ctm", part("你好|New York", 1)) == (
        "my_talk 1 1.00 0.40 你好 0.50\nmy_talk 1 1.40 1.60 New_York 0.50\n"
    )


def test_subtitles_are_numbered_and_timed_on_the_files_clock():
    parts = part("你好。", 0.5), part("大家|早上|好。", 3599.9996)
    assert written("srt", *parts) == (
        "1\n00:00:00,500 --> 00:00:01,200\n你好。\n\n"
        "2\n01:00:00,000 --> 01:00:01,000\n大家早上好。\n\n"
    )
    assert written("vtt", parts[0]) == "WEBVTT\n\n00:00:00.500 --> 00:00:01.200\n你好。\n\n"
    assert (written("srt", part("")), written("vtt", part(""))) == ("", "WEBVTT\n\n")


def test_long_subtitles_are_split_at_punctuation_then_at_the_likeliest_break():
    long = part("今天|天气|很好，|我们|打算|一起|坐车|去|城外|的|山上|看看|新开|的|桃花。")
    words = [replace(word, phrase_break=0.3 * (word.text == "坐车")) for word in long.words]
    cues = written("srt", replace(long, words=tuple(words))).split("\n")
    assert cues[2::4] == ["今天天气很好，", "我们打算一起坐车", "去城外的山上看看新开的桃花。"]
    times = re.findall(r"[\d:]+,\d+", " ".join(cues))
    assert times == sorted(times)


@pytest.mark.parametrize("word", ["<b>", "R&amp;D", "a-->b", "{\\an8}", '="x"'])
def test_markup_in_a_word_stays_text_in_subtitles(word):
    vtt, srt = (written(name, part(word)).split("\n")[-3] for name in ("vtt", "srt"))
    assert html.unescape(vtt) == srt.replace("\u2060", "") == word
    assert not re.search(r"<\w|-->", vtt)
    assert not re.search(r"<\w|-->|\{\\|&\w+;", srt)


def test_a_line_length_counts_characters_with_their_punctuation():
    srt = "".join(WRITERS["srt"](ZH, line_length=6)([part("今天|天气|很好，|我们|一起|去。")]))
    assert srt.split("\n")[2::4] == ["今天天气", "很好，", "我们一起去。"]
