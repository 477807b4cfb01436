"""`toneasr g2p`, `toneasr lexicon check` and `toneasr lexicon export`."""

import io
import json

import pytest

from asr.cli import main
from lexicons.files import read_lexicon
from lexicons.language import get_language


@pytest.fixture
def run(capsys):
    def command(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main(list(map(str, arguments)))
        return stopped.value.code or 0, *capsys.readouterr()

    return command


@pytest.fixture
def names(tmp_path):
    path = tmp_path / "names.tsv"
    path.write_text("章三\tzhang1 san1\n彰三\tzhang1 san1\n李可\nWiFi\twai1 fai1\n哪儿\n", "utf-8")
    return path


def test_g2p_prints_an_object_for_each_line_of_stdin(run, monkeypatch):
    monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO("你好\r\n\r\n打开Привет".encode("gbk")))
    )
    status, out, err = run("g2p", "--lang", "zh", "--format", "json", "--encoding", "gbk")
    hello, blank, mixed = map(json.loads, out.splitlines())
    first = hello["words"][0]["syllables"][0]
    assert [first[key] for key in ("text", "base", "citation", "expected")] == [
        "你",
        "ni",
        "3",
        "2",
    ]
    assert (status, blank["words"]) == (0, [])
    assert mixed["warnings"] == ["no reading for 1 word: Привет"] and "line 3" in err


def test_g2p_names_the_encoding_of_bad_input(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("你好".encode("gbk"))))
    status, out, err = run("g2p")
    assert (status, out) == (1, "") and "--encoding" in err


def test_g2p_uses_a_lexicon(run, names):
    _, out, _ = run("g2p", "--lexicon", names, "WiFi")
    assert out.splitlines()[1].split() == ["WiFi", "wai", "wai", "1", "1", "w", "uai"]


def test_check_lists_guesses_and_sound_alikes(run, names):
    status, out, _ = run("lexicon", "check", names)
    assert status == 0
    assert "names.tsv:1: 章三 [zhang1 san1] sounds like 彰三 张三" in out
    assert "names.tsv:3: 李可 [li2 ke3] guessed" in out
    assert "differs only in tone from 那儿" in out


def test_check_fails_on_bad_lines_and_still_reports_the_rest(run, names):
    names.write_text("北京\tbei3\n李可\n南\tnan2\t0\n", "utf-8")
    status, out, _ = run("lexicon", "check", names, "--format", "json")
    report = json.loads(out)
    assert status == 1
    assert [problem["line"] for problem in report["problems"]] == [1, 3]
    assert [finding["word"] for finding in report["findings"]] == ["李可"]


@pytest.mark.parametrize("format", ["kaldi", "lexiconp", "k2", "mfa"])
def test_an_export_reads_back_as_the_same_sounds(run, names, tmp_path, format):
    def sounds(path):
        words = (entry.word for entry in read_lexicon(path, get_language("zh")))
        return [(word.text, [(s.phones, s.expected) for s in word.syllables]) for word in words]

    assert run("lexicon", "export", names, "--format", format, "-o", tmp_path / "out")[0] == 0
    assert sounds(tmp_path / "out") == sounds(names)


def test_export_can_add_sandhi_variants(run, names):
    lines = run("lexicon", "export", names, "--sandhi")[1].splitlines()
    assert {"李可 l i2 k e3", "李可 l i2 k e2"} <= set(lines)


def test_a_k2_folder_tells_homophones_apart_and_numbers_every_symbol(run, names, tmp_path):
    run("lexicon", "export", names, "--format", "k2", "--output-dir", tmp_path / "lang")
    marked, tokens, words = (
        [line.split() for line in (tmp_path / "lang" / name).read_text("utf-8").splitlines()]
        for name in ("lexicon_disambig.txt", "tokens.txt", "words.txt")
    )
    assert len({tuple(phones) for _, *phones in marked}) == len(marked)
    assert {phone for _, *phones in marked for phone in phones} <= dict(tokens).keys()
    assert {word for word, *_ in marked} <= dict(words).keys()


def test_export_does_not_overwrite_its_input(run, names):
    before = names.read_bytes()
    assert run("lexicon", "export", names, "-o", names)[0] == 2
    assert names.read_bytes() == before
