"""The page in headless Chromium, whose fake microphone says the sample clip."""

import re

import pytest

from egs.benchmarks.browser import CHROMIUM, chromium
from egs.benchmarks.harness import HELLO

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
expect.set_options(timeout=60_000)
pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH"),
]

TEXT = "你好，欢迎使用语音识别。"
NOT_AUDIO = {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"hello"}


@pytest.fixture(scope="module")
def browser():
    with chromium(HELLO) as browser:
        yield browser


@pytest.fixture
def visit(browser, http):
    """Opens a page. The test fails if it throws, or asks anything of another host."""
    contexts, faults = [], []

    def open_page(view="", server=http, permissions=("microphone",), **options):
        home = f"{server.base_url}/"
        contexts.append(browser.new_context(permissions=permissions, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: home in sent.url or faults.append(sent.url))
        page.goto(home + view)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def test_practise_by_keyboard_gives_verdicts_and_corrected_audio(visit):
    page = visit()
    expect(page.locator("#reading small")).to_have_text(["ní", "hǎo"])
    expect(page.locator("#sandhi")).to_contain_text("你 is tone 3, but is said as 2")
    page.fill("#prompt", "ni3 hao1")
    page.keyboard.press("Enter")
    expect(page.locator("#record")).to_have_text("Stop")
    page.wait_for_timeout(2_000)
    page.keyboard.press("r")
    expect(page.locator(".tv-tile")).to_have_count(2)

    # The fake microphone stutters on a busy machine, so exact verdicts come from a file.
    page.fill("#prompt", "ni3 hao3 huan4 ying2 shi3 yong4 yu3 yin1 shi2 bie2")
    page.set_input_files("#practise-file", HELLO)
    expect(page.locator(".tv-tile.tv-wrong").first).to_contain_text("huan")
    expect(page.locator(".tv-reasons")).to_contain_text("a fourth tone falls")
    with page.expect_response("**/v1/tones") as corrected:
        page.get_by_text("Corrected").click()
    assert corrected.value.headers["content-type"] == "audio/wav"
    page.click("#switch-language")
    expect(page.locator(".tv-reasons")).to_contain_text("四声要从最高处往下降")


def test_drills_and_tibetan_on_a_chinese_phone(visit):
    page = visit(locale="zh-CN", viewport={"width": 340, "height": 640})
    expect(page.locator("#record")).to_have_text("录音")
    page.get_by_role("button", name="今天", exact=True).click()
    page.keyboard.press("n")
    expect(page.locator("#reading small")).to_have_text(["kā", "fēi"])
    page.get_by_role("button", name="ལྷ་ས།").click()
    page.set_input_files("#practise-file", HELLO)
    expect(page.locator("#reading")).to_contain_text("lha")
    expect(page.locator(".tv-tile")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    missing = """async () => {
        const { en, zh } = (await import("./wording.js")).WORDINGS;
        const pairs = [[en, zh], [en.problems, zh.problems], [ToneView.WORDING, zh.drawing]];
        return pairs.flatMap(([one, other]) => Object.keys(one).filter((key) => !(key in other)));
    }"""
    assert page.evaluate(missing) == []


def test_transcribe_shows_live_text_then_a_files_with_downloads(visit):
    page = visit("#transcribe")
    page.click("#listen")
    expect(page.locator("#transcript .syllable").first).to_be_visible()
    page.click("#listen")
    expect(page.locator("#player")).to_be_visible()
    expect(page.locator("#transcript .partial")).to_have_count(0)

    page.fill("#own-words", "语音石别")
    page.set_input_files("#transcribe-file", HELLO)
    page.get_by_role("button", name="语音石别").click()
    assert page.evaluate("document.querySelector('#player').currentTime") > 1.6  # the word's start
    with page.expect_download() as download:
        page.get_by_role("button", name="TextGrid").click()
    assert download.value.suggested_filename == "hello.TextGrid"
    assert '"语音石别"' in download.value.path().read_text(encoding="utf-8")


def test_a_class_gets_its_report(visit, hello):
    page = visit("#class")
    page.fill("#class-prompt", TEXT)
    ann = {"name": "<i>Ann.wav", "mimeType": "audio/wav", "buffer": hello}
    page.set_input_files("#class-files", [ann, NOT_AUDIO])
    page.click("#make-report")
    report = page.frame_locator("iframe").locator("body")
    expect(report).to_contain_text(re.compile("<i>Ann"), use_inner_text=True)
    expect(report).to_contain_text("notes.txt: not audio", use_inner_text=True)


def test_each_trouble_gets_a_plain_message(visit, serving):
    with serving(key="s3cret") as server:
        page = visit(server=server, permissions=[])
        message = page.locator("#practise-message")
        page.fill("#key", "s3cret")
        page.keyboard.press("Enter")
        expect(page.locator("#reading small")).to_have_count(2)
        page.click("#record")
        expect(message).to_contain_text("The microphone is blocked")
        page.evaluate(
            """() => { navigator.mediaDevices.getUserMedia = async () =>
                new AudioContext().createMediaStreamDestination().stream; }"""
        )
        page.click("#record")
        page.get_by_role("button", name="Stop").click()
        expect(message).to_contain_text("We heard no speech")
        page.set_input_files("#practise-file", NOT_AUDIO)
        expect(message).to_contain_text("isn’t a recording")
    page.set_input_files("#practise-file", HELLO)
    expect(message).to_contain_text("The server isn’t answering")
