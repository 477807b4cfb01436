from pathlib import Path

import pytest

from asr.cli.transcripts import Job, find_prompts


@pytest.fixture
def pair(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.wav", "b.wav", "x/c.wav", "y/c.wav"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    def paired(table, *names):
        (tmp_path / "t.tsv").write_text(table, "utf-8")
        prompts = find_prompts(names, None, None, Path("t.tsv"), None)
        return [job[:2] for job in prompts.jobs], prompts.complete

    return paired


def test_with_no_recordings_named_every_row_is_a_job(pair):
    jobs, complete = pair("b.wav\t你好\na.wav\tma1\na.wav\tma3\n")
    assert jobs == [("b.wav", "你好"), ("a.wav", "ma1"), ("a.wav", "ma3")] and complete


def test_named_recordings_keep_their_order_and_gaps_are_reported(pair, caplog):
    jobs, _ = pair("a.wav\t一\nx/c.wav\t二\n", "b.wav", "./x/../a.wav")
    assert jobs == [("b.wav", None), ("./x/../a.wav", "一")]
    assert "b.wav: not in t.tsv" in caplog.text and "t.tsv:2" in caplog.text


def test_a_table_from_another_machine_matches_by_file_name_unless_that_is_ambiguous(pair):
    jobs, _ = pair("C:\\work\\a.wav\t一\nc.wav\t二\n", "a.wav", "x/c.wav", "y/c.wav")
    assert [text for _, text in jobs] == ["一", None, None]


def test_timed_rows_become_one_transcript(pair):
    jobs, _ = pair("audio\tstart\tend\ttext\na.wav\t5\t6\t二\na.wav\t0\t1\t一\n")
    assert jobs == [("a.wav", "一\n二")]


def test_a_bad_row_is_named_and_the_others_go_on(pair, caplog):
    jobs, complete = pair("a.wav\t一\n\t二\nb.wav\t三\n")
    assert len(jobs) == 2 and not complete and "t.tsv:2" in caplog.text


def speakers(*arguments, table=None):
    return [job.speaker for job in find_prompts(arguments, None, None, table, None).jobs]


def test_speakers_come_from_a_table_or_else_from_folders(pair):
    assert speakers(".") == ["", "", "x", "y"]
    assert speakers("x", "y", "a.wav") == ["x", "y", ""]
    assert speakers("x") == speakers("x/c.wav") == [""]
    pair("audio\tspeaker\ttext\nx/c.wav\tAnn\t一\ny/c.wav\t\t二\n")
    assert speakers(table=Path("t.tsv")) == ["Ann", ""]
    assert speakers("x", "y", table=Path("t.tsv")) == ["Ann", "y"]


def test_a_recording_in_a_folder_takes_the_text_beside_it(pair, caplog):
    Path("a.lab").write_text("一\n二\n", "utf-8")
    Path("a.txt").write_text("notes", "utf-8")
    Path("x/c.wav.TXT").write_text("三", "utf-8-sig")
    Path("y/c.txt").write_text("四", "gbk")
    prompts = find_prompts(["."], None, None, None, None)
    assert prompts.jobs == [
        Job("a.wav", "一\n二"),
        Job("b.wav"),
        Job(str(Path("x/c.wav")), "三", "x"),
    ]
    assert not prompts.complete and "c.txt: not UTF-8" in caplog.text and "b.wav" in caplog.text
    assert find_prompts(["a.wav"], None, None, None, None).jobs == [Job("a.wav")]
