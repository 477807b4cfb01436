import base64
import io
import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from asr.outputs.report import LONGEST_HOURS, Report
from lexicons.errors import ToneasrError
from tests.asr.outputs.marked import marked
from tests.asr.tones.acted import MANDARIN, analyse

ODD = '</script><img src=x onerror="alert(1)"><!-- $title &amp;'
HUM = 0.1 * np.sin(np.arange(15_360) / 12), 16_000


@pytest.fixture(scope="module")
def page():
    report = Report(MANDARIN, title=ODD)
    for speaker, said in (ODD, "_ ni2 hao4 _"), ("Ben", "_ ni2 hao4 _"), ("Ben", "_ ni2 hao3 _"):
        report.add(replace(marked(said, "你好"), speaker=speaker), HUM)
    report.failed("c.wav", "not audio")
    return report.html()


def test_the_report_has_totals_mistakes_and_sound(page):
    data = json.loads(re.search(r'id="report">(.*?)</script>', page)[1])
    assert [(one["name"], one["score"]) for one in data["students"]] == [(ODD, 0.5), ("Ben", 0.75)]
    assert data["confusions"] == [
        {"kind": ["3", "4"], "times": 2, "chances": 3, "examples": ["好"]}
    ]
    assert [(pair["kind"], pair["times"]) for pair in data["pairs"]] == [(["2", "3"], 2)]
    wrong, right = data["students"][1]["recordings"]
    assert wrong["corrected"] and not right["corrected"]
    assert soundfile.info(io.BytesIO(base64.b64decode(right["audio"]))).frames == len(HUM[0])
    assert data["failures"] == ["c.wav: not audio"] and "<img" not in page


def test_too_much_sound_is_refused():
    with pytest.raises(ToneasrError, match="at most"):
        Report(MANDARIN).add(replace(analyse("ma1"), duration=LONGEST_HOURS * 3600 + 1))


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_browser_shows_text_as_text_and_plays_a_syllable_with_no_request(page, tmp_path):
    api = pytest.importorskip("playwright.sync_api")
    (tmp_path / "a.html").write_text(page, "utf-8")
    requests, errors = [], []
    with api.sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("pageerror", lambda error: errors.append(error))
        tab.goto((tmp_path / "a.html").as_uri())
        assert tab.inner_text("h1") == tab.inner_text("td a") == ODD
        tab.evaluate("() => { AudioBufferSourceNode.prototype.start = (...a) => (window.a = a) }")
        tab.click(".tv-tile.tv-wrong")
        _, start, seconds = tab.wait_for_function("() => window.a").json_value()
    assert (start, seconds) == pytest.approx((0.48, 0.24), abs=0.07)
    assert len(requests) == 1 and not errors
