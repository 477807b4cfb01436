"""Each reader on a miniature of its layout, found by guessing as `prepare` does."""

import gzip
import json

import pytest

from asr.corpora.clips import READERS, Clip, Dropped
from asr.corpora.layouts import guess_format
from lexicons.errors import ToneasrError


def read(path, layout):
    assert guess_format(path) == layout
    items = list(READERS[layout](path, None))
    clips = [item for item in items if isinstance(item, Clip)]
    assert all(clip.audio.is_file() for clip in clips)
    return clips, [item.cause for item in items if isinstance(item, Dropped)]


def facts(clips):
    return sorted((clip.audio.stem, clip.speaker, clip.split, clip.text) for clip in clips)


def test_common_voice(put, tmp_path):
    header = "client_id\tpath\tsentence_id\tsentence\tup_votes\tlocale\tsegment\n"
    for number, split in enumerate(["train", "dev", "invalidated"]):
        put(f"clips/{number}.mp3")
        put(f"{split}.tsv", f"{header}s{number}\t{number}.mp3\tf00\t你好。\t2\tzh-CN\t\n")
    clips, _ = read(tmp_path, "commonvoice")
    assert facts(clips) == [("0", "s0", "train", "你好。"), ("1", "s1", "dev", "你好。")]


def test_aishell1(put, tmp_path):
    put("data_aishell/transcript/aishell_transcript_v0.8.txt", "BAC009S0002W0122 你 好  朋友\n")
    put("data_aishell/wav/dev/S0002/BAC009S0002W0122.wav")
    put("data_aishell/wav/dev/S0002/BAC009S0002W0123.wav")
    clips, causes = read(tmp_path, "aishell1")
    assert facts(clips) == [("BAC009S0002W0122", "S0002", "dev", "你好朋友")]
    assert causes == ["not in aishell_transcript_v0.8.txt"]


def test_aishell1_whose_speakers_are_still_packed_says_so(put, tmp_path):
    put("transcript/aishell_transcript_v0.8.txt", "BAC009S0002W0122 你好\n")
    put("wav/S0002.tar.gz", "")
    with pytest.raises(ToneasrError, match="unpack"):
        read(tmp_path, "aishell1")


def test_aishell3(put, tmp_path):
    put("test/content.txt", "SSB06930002.wav\t去 qu4 哪儿 nar3\n")
    put("test/wav/SSB0693/SSB06930002.wav")
    assert facts(read(tmp_path, "aishell3")[0]) == [("SSB06930002", "SSB0693", "test", "去哪儿")]


def test_thchs30(put, tmp_path):
    audio = put("data/A11_0.wav")
    put("data/A11_0.wav.trn", "绿 是 l = 阳春\nlv4 shi4 yang2 chun1\nl v4 sh ix4 ii iang2 ch un1\n")
    put("train/A11_0.wav.trn", "../data/A11_0.wav.trn\n")
    (tmp_path / "train/A11_0.wav").symlink_to(audio)
    assert facts(read(tmp_path, "thchs30")[0]) == [("A11_0", "A11", "train", "绿是阳春")]


def test_nict_tib1(put, tmp_path):
    put("Tibetan/data/006/006_01/006_01_001.wav")
    put("Tibetan/wav.scp", "006_01_001 /elsewhere/006_01_001.wav\n")
    put("Tibetan/label.txt", "006_01_001 བོད་སྐད།\n006_01_002 ཡིན།\n")
    clips, causes = read(tmp_path, "nict_tib1")
    assert facts(clips) == [("006_01_001", "006", "", "བོད་སྐད།")]
    assert causes == ['no recording called "006_01_002"']


def test_nict_tib1_follows_wav_scp_where_ids_are_not_file_names(put, tmp_path):
    put("data/006/01/a.wav")
    put("data/007/01/a.wav")
    put("wav.scp", "u1 /elsewhere/data/006/01/a.wav\nu2 data/007/01/a.wav\n")
    put("label.txt", "u1 བོད།\nu2 ཡིན།\n")
    assert facts(read(tmp_path, "nict_tib1")[0]) == [
        ("a", "006", "", "བོད།"),
        ("a", "007", "", "ཡིན།"),
    ]


def test_xbmu_amdo31(put, tmp_path):
    put("data/wav/test/a_0_cacm/a_0_cacm-A70_31050.wav")
    put("data/transcript/transcript_clean.txt", "A70_31050 ཁྱོད ཚོ\n")
    clips, _ = read(tmp_path, "xbmu_amdo31")
    assert facts(clips) == [("a_0_cacm-A70_31050", "a_0_cacm", "test", "ཁྱོད་ཚོ")]


def test_folder_pairs_recordings_with_lab_or_txt_files(put, tmp_path):
    for name in ["ann/1.wav", "test/bo/1.flac", "ann/mute.wav"]:
        put(name)
    put("ann/1.lab", "你好\n")
    put("test/bo/1.txt", "\ufeff再\r\n见")
    put("ann/orphan.txt", "好")
    put("ann/._1.wav", "resource fork")
    clips, causes = read(tmp_path, "folder")
    assert facts(clips) == [("1", "ann", "", "你好"), ("1", "bo", "test", "再 见")]
    assert causes == ["no .lab or .txt file beside it", "no recording beside it"]


def test_kaldi_reads_segments_and_runs_no_command(put, tmp_path):
    put("audio/long one.wav", 3)
    put("data/dev/wav.scp", f"r1 audio/long one.wav\nr2 touch {tmp_path}/ran |\n")
    put("data/dev/segments", "a r1 0.5 1.5\nb r1 2 -1\nc r2 0 1\nd r9 0 1\ne r1 0 1\n")
    put("data/dev/text", "a 你 好\nb 再见\nc 好\nd 好\nf 好\n")
    put("data/dev/utt2spk", "a ann\nb b\n")
    clips, causes = read(tmp_path / "data", "kaldi")
    found = [(c.name, c.speaker, c.split, c.start, c.end) for c in clips]
    assert found == [("a", "ann", "dev", 0.5, 1.5), ("b", "", "dev", 2, None)]
    wanted = ["never run", '"r9" is not in wav.scp', '"f" is not in segments', '"e" has no line']
    assert all(part in cause for part, cause in zip(wanted, causes, strict=True))
    assert not (tmp_path / "ran").exists()


def recording(name, *sources, kind="file"):
    listed = [{"type": kind, "channels": [n], "source": str(s)} for n, s in enumerate(sources)]
    return {"id": name, "sources": listed, "sampling_rate": 8000, "duration": 3.0}


def supervision(name, start, channel=0):
    timing = {"start": start, "duration": 1.0, "channel": channel}
    return {"id": f"{name}-0", "recording_id": name, **timing, "text": "好", "speaker": "ann"}


def test_lhotse_supervisions_take_their_channel_and_run_no_command(put, tmp_path):
    both = recording("r", put("left.wav", 3), put("right.wav", 3))
    manifests = {
        "recordings": [both, recording("c", "sox a.wav -", kind="command")],
        "supervisions": [supervision("r", 0.5, channel=1), supervision("c", 0), {"id": "x"}],
    }
    for kind, items in manifests.items():
        with gzip.open(tmp_path / f"x_{kind}_test.jsonl.gz", "wt") as file:
            file.writelines(json.dumps(item) + "\n" for item in items)
    (clip,), causes = read(tmp_path, "lhotse")
    assert (clip.audio.name, clip.split, clip.start, clip.end) == ("right.wav", "test", 0.5, 1.5)
    assert "never run" in causes[0] and "not a lhotse cut" in causes[1]


def test_a_lhotse_cuts_supervisions_are_timed_from_the_cut(put):
    cut = {"id": "c", "start": 1.0, "duration": 2.0, "supervisions": [supervision("r", 0.25)]}
    cut["recording"] = recording("r", put("a.wav", 3))
    (clip,), _ = read(put("cuts.json", json.dumps([cut], indent=2)), "lhotse")
    assert (clip.start, clip.end, clip.speaker) == (1.25, 2.25, "ann")


def test_lhotse_manifests_of_no_known_split_stay_out_unless_named(put, tmp_path, caplog):
    for part in "train", "eval", "invalidated", "other":
        cut = {"id": part, "start": 0, "duration": 2, "supervisions": [supervision(part, 0)]}
        cut["recording"] = recording(part, put(f"{part}.wav", 3))
        put(f"cv_cuts_{part}.jsonl", json.dumps(cut))
    assert [clip.audio.stem for clip in read(tmp_path, "lhotse")[0]] == ["train"]
    assert caplog.text.count("left out") == 3
    assert len(read(tmp_path / "cv_cuts_other.jsonl", "lhotse")[0]) == 1
