import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import soundfile

SAID = "你好，欢迎使用语音识别。"


def syllables(out):
    return [syllable for word in json.loads(out)["words"] for syllable in word["syllables"]]


def test_characters_and_pinyin_in_any_tones_give_the_same_times_and_probabilities(toneasr):
    Path("wrong.txt").write_text("ni4 hao1 huan3 ying4 shi1 yong1 yu4 yin3 shi4 bie1", "utf-8")
    right, wrong = (
        syllables(toneasr(f"tones a.wav -f json {prompt}")[1])
        for prompt in (f"--text {SAID}", "--text-file wrong.txt")
    )
    assert "".join(syllable["expected"] for syllable in right) == "2312343122"
    assert sum(syllable["heard"] == syllable["expected"] for syllable in right) >= 7
    for key in ("start", "end", "probabilities", "f0"):
        assert [syllable[key] for syllable in right] == [syllable[key] for syllable in wrong]


def test_with_no_text_the_syllables_are_recognised(toneasr):
    status, out, errors = toneasr("tones a.wav -f json")
    assert (status, errors) == (0, [])
    assert {"hao", "huan", "shi", "bie"} <= {syllable["base"] for syllable in syllables(out)}


def test_a_corpus_lists_its_worst_transcripts_and_that_is_no_failure(toneasr):
    Path("b.wav").write_bytes(Path("a.wav").read_bytes())
    Path("t.tsv").write_text(f"a.wav\t{SAID}\nb.wav\t明天早上他要坐飞机走\n", "utf-8")
    status, _, errors = toneasr("tones --transcripts t.tsv -f textgrid -o grids")
    assert status == 0 and "1 of 2 transcripts" in errors[-2] and errors[-1].endswith("b.wav")
    assert sorted(path.name for path in Path("grids").iterdir()) == ["a.TextGrid", "b.TextGrid"]


def test_a_bad_file_is_named_and_each_good_one_gets_a_table_and_a_plot(toneasr):
    soundfile.write("empty.wav", [], 16_000)
    status, out, errors = toneasr(f"tones absent.wav a.wav empty.wav --text {SAID} --plot f0.png")
    assert status == 1 and errors[0] == "error: absent.wav: no such file"
    assert "of 10 tones as expected" in out and Path("f0-a.png").stat().st_size > 10_000


def test_a_class_folder_gives_one_table_and_its_extras_go_where_they_were_named(toneasr):
    for student, text in ("ann", SAID), ("ben", SAID.replace("语", "预")):
        Path("class", student).mkdir(parents=True)
        shutil.copy("a.wav", f"class/{student}/1.wav")
        Path(f"class/{student}/1.lab").write_text(text, "utf-8")
    status, out, _ = toneasr("tones class -f csv --corrected new/fixed.wav")
    rows = list(csv.DictReader(out.splitlines()))
    assert status == 0 and [row["speaker"] for row in rows] == ["ann"] * 10 + ["ben"] * 10
    assert (rows[6]["verdict"], rows[16]["verdict"]) == ("right", "wrong")
    assert sorted(map(str, Path("new").iterdir())) == [
        str(Path(f"new/fixed-{student}-1.wav")) for student in ("ann", "ben")
    ]
    said, fixed = (soundfile.read(name)[0] for name in ("a.wav", "new/fixed-ben-1.wav"))
    rime = slice(*(round(16_000 * float(rows[16][key])) for key in ("rime_start", "end")))
    assert len(fixed) == len(said) and abs(fixed - said)[rime].max() > 0.01


def test_a_resumed_batch_gives_what_an_unbroken_one_does(toneasr):
    soundfile.write("b.wav", soundfile.read("a.wav")[0][:16_000], 16_000)
    line = "tones a.wav b.wav --speaker ann -f json -o out"
    toneasr(line)
    whole = Path("out/b.json").read_text("utf-8")
    Path("out/b.json").unlink()
    Path("out/a.json").write_text("mine")
    assert toneasr(f"{line} --skip-existing")[0] == 0
    assert (Path("out/a.json").read_text(), Path("out/b.json").read_text("utf-8")) == (
        "mine",
        whole,
    )


def test_formats_with_no_place_for_a_skipped_word_get_only_what_was_spoken(toneasr):
    _, out, _ = toneasr("tones a.wav -f ctm --text 你好，大家欢迎使用语音识别")
    assert "欢迎" in out and "大家" not in out


def test_tibetan_script_chooses_the_language(toneasr):
    [syllable, *_] = syllables(toneasr("tones a.wav -f json --text ཉི་མ")[1])
    assert (syllable["base"], syllable["expected"]) == ("nyi", "L")


def test_piped_audio_can_be_plotted(toneasr):
    command = [sys.executable, "-m", "asr", "tones", "-", "-f", "json", "--plot", "f0.svg"]
    done = subprocess.run(
        command, input=Path("a.wav").read_bytes(), capture_output=True, check=True
    )
    assert json.loads(done.stdout)["audio"] == "-" and "<image" in Path("f0.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "name some recordings"),
        ("a.wav --text 你 --transcripts t.tsv", "only one of"),
        ("a.wav --plot a.wav", "ends in .png"),
        ("--transcripts t.tsv -o out", "two transcripts"),
        ("a.wav --text 你 --corrected ./a.wav", "the input a.wav"),
        ("a.wav --text 你 --corrected a.mp3", "ends in .wav"),
        ("a.wav --corrected b.wav", "needs a text"),
        ("a.wav --text-file a.txt -o . --overwrite", "the input a.txt"),
        (". -o . --overwrite", "the input a.txt"),
        ("a.wav b.wav --plot f0.png", "f0-a.png already exists"),
        ("a.wav b.wav -f html -o .", "report.html already exists"),
        ("a.wav --line-length 9", "srt or vtt"),
        ("--transcripts absent.tsv", "absent.tsv"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused_before_any_work(toneasr, line, message):
    Path("t.tsv").write_text("a.wav\t你\na.wav\t好\n", "utf-8")
    for name in "a.txt", "f0-a.png", "report.html":
        Path(name).write_text("你好", "utf-8")
    status, out, errors = toneasr(f"tones {line}")
    assert status and not out and message in " ".join(errors)
