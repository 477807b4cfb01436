import pytest
from praatio import textgrid

from asr.corpora.sidecars import read_transcript
from lexicons.errors import ToneasrError


def grid(path, tiers, encoding="utf-8", form="long_textgrid"):
    made = textgrid.Textgrid()
    for name, entries in tiers.items():
        made.addTier(textgrid.IntervalTier(name, entries, 0, 9))
    made.save(str(path), form, includeBlankSpaces=True)
    path.write_text(path.read_text("utf-8"), encoding)
    return path


@pytest.mark.parametrize(
    ("name", "encoding", "form"),
    [
        ("a.TextGrid", "utf-8", "long_textgrid"),
        ("a.textgrid", "utf-16", "short_textgrid"),
        ("a.txt", "utf-8-sig", "long_textgrid"),
    ],
)
def test_a_textgrid_is_read_as_its_words(tmp_path, name, encoding, form):
    tiers = {
        "phones": [(1, 1.5, "n"), (1.5, 2, "i"), (2, 3, "hao"), (5, 6, "ma")],
        "words": [(1, 2, "你"), (2, 3, '"好"'), (5, 6, "吗")],
    }
    assert read_transcript(grid(tmp_path / name, tiers, encoding, form)) == '你 "好"\n吗'


def test_the_tiers_of_two_speakers_are_read_in_order_of_time(tmp_path):
    tiers = {"Ann": [(0, 1, "一"), (4, 5, "三")], "Ben": [(2, 3, "二")], "notes": [(0, 3, "loud")]}
    assert read_transcript(grid(tmp_path / "a.TextGrid", tiers)) == "一\n二\n三"


@pytest.mark.parametrize("content", [b"", b"\xc4\xe3\xba\xc3", b"just words"])
def test_what_is_no_textgrid_is_refused_by_name(tmp_path, content):
    (tmp_path / "a.TextGrid").write_bytes(content)
    with pytest.raises(ToneasrError, match=r"a\.TextGrid: not a TextGrid"):
        read_transcript(tmp_path / "a.TextGrid")


def test_subtitles_are_read_without_their_numbers_times_and_markup(tmp_path):
    cues = "1\n00:01.000 --> 00:02.000\n<i>你好</i>\n2024\n\n2\n00:03.000 --> 00:04.000\nR&amp;D\n"
    (tmp_path / "a.vtt").write_text(f"WEBVTT\n\nNOTE by me\n\n{cues}", "utf-8")
    assert read_transcript(tmp_path / "a.vtt") == "你好\n2024\nR&D"
