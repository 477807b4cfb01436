"""`toneasr g2p`'s views and limits, `toneasr restyle`, and pinyin output."""

import io

from asr.cli.lines import LONGEST_LINE
from asr.outputs import WRITERS
from asr.result import Result, SpokenSyllable, SpokenWord
from lexicons.language import get_language


def test_restyle_gives_a_line_for_each_line(toneasr, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("房租两千一个月\n\n理发 三十万元, OK?\n"))
    assert toneasr("restyle --digits --traditional")[:2] == (
        0,
        "房租2000一個月\n\n理髮 30萬元, OK?\n",
    )


def test_restyle_names_a_style_that_a_language_lacks(toneasr):
    status, _, errors = toneasr("restyle --digits --lang bo ཀ")
    assert status == 1 and '"digits"' in errors[0]


def test_g2p_writes_pinyin_with_marks_and_keeps_foreign_words(toneasr):
    assert toneasr("g2p -f pinyin 你好，我买2个“iPad”。")[1] == "nǐ hǎo, wǒ mǎi liǎng ge “iPad”.\n"


def test_g2p_takes_each_lines_language_from_its_script(toneasr, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("你好。再见\nབོད་སྐད\n"))
    status, out, errors = toneasr("g2p -f lines")
    hello, goodbye, tibetan = out.splitlines()
    assert (status, errors, hello, goodbye) == (0, [], "你好\tni-hao[23]", "再见\tzai-jian[44]")
    assert "bod-skad[" in tibetan


def test_an_overlong_line_is_refused_after_the_lines_before_it(toneasr, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("好\n" + "好" * (LONGEST_LINE + 1)))
    status, out, errors = toneasr("g2p -f pinyin")
    assert (status, out) == (1, "hǎo\n") and "line 2" in errors[0] and "100,000" in errors[0]


def test_the_pinyin_writer_names_each_recording_in_a_shared_stream():
    syllable = SpokenSyllable("绿", "lv", 0, 1, "4", "4", "1", {})
    part = Result("a.wav", "绿。", (SpokenWord("绿", 0, 1, 1, (syllable,), punctuation="。"),), 1)
    writer = WRITERS["pinyin"](get_language("zh"), shared=True)
    assert "".join(writer([part, part])) == "a.wav\tlǜ. lǜ.\n"
