"""Live delays, upload speed and the page's delay, through a real server on the loopback address.

python -m egs.benchmarks.serving [--parts streams uploads page accuracy mixed] [--model zh-base]

The first three parts are the default, and take about four minutes on a quiet machine.
`accuracy` and `mixed` don't depend on the machine's speed. `--streams 1 6` chooses the counts.
"""

import asyncio
import json
import random
import subprocess
import sys
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
import numpy as np
from websockets.asyncio.client import connect

from asr import Recognizer
from asr.audio import read_audio
from asr.frames import SAMPLE_RATE
from asr.scoring import score_texts
from egs.benchmarks.browser import chromium
from egs.benchmarks.harness import HELLO, TONEASR, clips, header, parser, row, run

TRANSCRIPTIONS = "/v1/audio/transcriptions"
FINISH = '{"type": "finish"}'
CHUNK_SECONDS = 0.05
CLIENTS = 8


@dataclass(frozen=True)
class Server:
    address: str
    process: subprocess.Popen

    def client(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(base_url=self.address, timeout=600, trust_env=False)

    def socket(self):
        return connect(self.address.replace("http", "ws") + "/v1/live", proxy=None)

    def megabytes(self) -> float:
        command = ["ps", "-o", "rss=", "-p", str(self.process.pid)]
        return int(subprocess.check_output(command)) * 1024 / 1e6


@contextmanager
def serving(model: str, threads: int) -> Iterator[Server]:
    command = [*TONEASR, "serve", "--port", "0", "--model", model, "--threads", str(threads)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            while "ready" not in (line := process.stderr.readline()):
                print(line or sys.exit("the server did not start"), end="")
            yield Server(line.split()[-1], process)
        finally:
            process.terminate()
            print(process.stderr.read(), end="")


def talk(chosen: list, seed: int, gaps: tuple[float, float]) -> np.ndarray:
    """Clips end to end with pauses between them, over faint hiss, as 16-bit samples."""
    rng = np.random.default_rng(seed)
    parts = [
        np.pad(read_audio(c.audio), (0, round(rng.uniform(*gaps) * SAMPLE_RATE))) for c in chosen
    ]
    samples = np.concatenate(parts)
    return (32767 * (samples + rng.normal(0, 3e-4, len(samples))).clip(-1, 1)).astype("<i2")


# Live streams


async def speak(server: Server, samples: np.ndarray) -> list[tuple[float, dict]]:
    """Send each chunk when a microphone would have it. Gives the results and when they came."""
    size = round(CHUNK_SECONDS * SAMPLE_RATE)
    async with server.socket() as socket:
        began = time.perf_counter()

        async def send() -> None:
            for first in range(0, len(samples), size):
                await asyncio.sleep(began + (first + size) / SAMPLE_RATE - time.perf_counter())
                await socket.send(samples[first : first + size].tobytes())
            await socket.send(FINISH)

        sending = asyncio.create_task(send())
        received = [(time.perf_counter() - began, text) async for text in socket]
        await sending
    return [(moment, json.loads(text)) for moment, text in received]


def delays(results: list[tuple[float, dict]], until: float) -> tuple[list[float], list[float]]:
    """From the end of each syllable of a final result to the first result that has its sound in
    that place, and from the end of each final result's speech to its coming."""
    syllables, finals, since_final = [], [], []
    for moment, result in results:
        said = [syllable for word in result["words"] for syllable in word["syllables"]]
        since_final += [(moment, syllable) for syllable in said]
        if not result["final"]:
            continue
        for one in said if moment < until else ():
            shown = (
                when
                for when, other in since_final
                if other["base"] == one["base"] and abs(other["start"] - one["start"]) < 0.2
            )
            syllables.append(next(shown) - one["end"])
        if said and moment < until:  # after that, the end of the stream has hurried it
            finals.append(moment - said[-1]["end"])
        since_final = []
    return syllables, finals


async def streams(server: Server, model: str, count: int, args: Namespace) -> None:
    chosen, length = clips(args), round(args.seconds * SAMPLE_RATE)
    most = round(args.seconds / 2)  # clips, which are longer than two seconds
    voices = [talk(chosen[n::count][:most], n, (0.6, 1.2))[:length] for n in range(count)]
    outcomes = await asyncio.gather(*(speak(server, samples) for samples in voices))
    found = [delays(results, args.seconds) for results in outcomes]
    for name, each in zip(
        ("a syllable shows", "the final result"), zip(*found, strict=True), strict=True
    ):
        median, most = np.percentile(np.concatenate(each), [50, 95])
        row(f"{model}, {count} at once: {name}", f"median {median:.2f} s, 95% in {most:.2f} s")


# Uploads and the page


async def uploads(server: Server, args: Namespace) -> None:
    files = [clip.audio for clip in clips(args)]
    seconds = sum(len(read_audio(file)) for file in files) / SAMPLE_RATE
    batch = run([*TONEASR, "decode", "--model", args.model, "--threads", args.threads, *files])
    waiting = iter([file.read_bytes() for file in files])

    async def client() -> None:
        async with server.client() as http:
            for data in waiting:
                (await http.post(TRANSCRIPTIONS, files={"file": data})).raise_for_status()

    began = time.perf_counter()
    await asyncio.gather(*(client() for _ in range(CLIENTS)))
    took = time.perf_counter() - began
    speeds = f"{seconds / took:.0f}× real time, against {seconds / batch.seconds:.0f}×"
    row(f"uploads from {CLIENTS} clients", f"{batch.seconds / took:.0%} of `decode`: {speeds}")


def page(server: Server) -> None:
    """Timed inside the page, from pressing Stop to the frame that has the verdicts."""
    stop = """() => new Promise((resolve) => {
        const began = performance.now();
        const drawn = () => requestAnimationFrame(() => resolve(performance.now() - began));
        new MutationObserver(drawn).observe(document.querySelector("#verdicts"), {childList: true});
        document.querySelector("#record").click();
    })"""
    with chromium(HELLO) as browser:
        tab = browser.new_context(permissions=["microphone"]).new_page()
        tab.goto(server.address)
        tab.fill("#prompt", "你好，欢迎使用语音识别。")
        times = []
        for _ in range(5):
            tab.click("#record")
            tab.wait_for_selector("#record.on")
            tab.wait_for_timeout(3000)
            times.append(tab.evaluate(stop) / 1000)
    row(
        "3 s of speech to its verdicts", f"median {np.median(times):.2f} s, most {max(times):.2f} s"
    )


# What doesn't depend on the machine


def accuracy(args: Namespace) -> None:
    """Recordings of six clips each, with pauses both shorter and longer than a stretch ends at."""
    recognizer, chosen = Recognizer.load(args.model, threads=1), clips(args)
    said, filed, live = [], [], []
    for first in range(0, len(chosen), 6):
        samples, session = talk(chosen[first : first + 6], first, (0, 1)), recognizer.live()
        said.append("".join(clip.text for clip in chosen[first : first + 6]))
        filed.append(recognizer.decode(samples, SAMPLE_RATE).text)
        live.append("".join(r.text for r in session.feed(samples) + session.finish() if r.final))
    rates = [score_texts(said, texts, recognizer.language).rates["cer"] for texts in (live, filed)]
    row(f"CER on {len(chosen)} clips of {args.set}", f"live {rates[0]}, as files {rates[1]}")


async def mixed(server: Server, args: Namespace) -> None:
    words = [(clip.audio.read_bytes(), clip.text) for clip in clips(args, "words/test")]
    pcm = (32767 * read_audio(HELLO, end=1.0)).astype("<i2").tobytes()
    rng, outcomes, sizes = random.Random(0), Counter(), []

    async def request(http: httpx.AsyncClient) -> object:
        (audio, text), path, fields = rng.choice(words), TRANSCRIPTIONS, {}
        match rng.randrange(10):
            case 0:
                audio = rng.choice(
                    [b"", rng.randbytes(300_000), audio[: rng.randrange(len(audio))]]
                )
            case 1:
                audio = bytes(rng.randrange(256) if rng.random() < 0.01 else one for one in audio)
            case 2:
                fields = {"prompt": "、".join(word for _, word in rng.sample(words, 20))}
            case 3:
                fields = {"lexicon": rng.choice([text, f"{text}\tnot a reading"])}
            case 4 | 5:
                path, fields = "/v1/tones", {"text": text, "session": str(rng.random())}
            case 6:
                sent = http.build_request("POST", path, files={"file": audio})
                lines = [f"POST {path} HTTP/1.1", *map(": ".join, sent.headers.items()), "", ""]
                whole = "\r\n".join(lines).encode() + sent.read()
                _, writer = await asyncio.open_connection(sent.url.host, sent.url.port)
                writer.write(whole[: rng.choice([len(whole), len(whole) - 500])])
                await asyncio.sleep(0.01)
                writer.close()
                return "dropped"
            case 7:
                async with server.socket() as socket:
                    await socket.send(json.dumps({"prompt": text}))
                    await socket.send(pcm)
                    await asyncio.sleep(0.05)
                    socket.transport.abort()
                return "dropped"
            case _:
                fields = {"response_format": rng.choice(["text", "srt", "vtt", "verbose_json"])}
        return (await http.post(path, files={"file": audio}, data=fields)).status_code

    async def client() -> None:
        async with server.client() as http:
            for number in numbers:
                outcome = await request(http)
                outcomes[outcome] += 1
                if number % (args.requests // 5) == 0:
                    sizes.append(f"{server.megabytes():.0f}")

    numbers = iter(range(1, args.requests + 1))
    await asyncio.gather(*(client() for _ in range(CLIENTS)))
    counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    row(f"{args.requests} mixed requests", f"{counts}; MB after each fifth: {', '.join(sizes)}")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--parts", nargs="+", default=["streams", "uploads", "page"])
    options.add_argument("--model", default="zh-base")
    options.add_argument("--threads", type=int, default=2)
    options.add_argument("--streams", type=int, nargs="+", default=[1, 6])
    options.add_argument("--small-streams", type=int, default=12, help="with zh-small; 0 for none")
    options.add_argument("--seconds", type=float, default=45, help="of each live stream")
    options.add_argument("--requests", type=int, default=2000)
    args = options.parse_args()
    header("what", "measured")
    if "accuracy" in args.parts:
        accuracy(args)
    if args.parts == ["accuracy"]:
        return
    with serving(args.model, args.threads) as server:
        for count in args.streams if "streams" in args.parts else ():
            asyncio.run(streams(server, args.model, count, args))
        if "uploads" in args.parts:
            asyncio.run(uploads(server, args))
        if "page" in args.parts:
            page(server)
        if "mixed" in args.parts:
            asyncio.run(mixed(server, args))
    if "streams" in args.parts and args.small_streams:
        with serving("zh-small", args.threads) as server:
            asyncio.run(streams(server, "zh-small", args.small_streams, args))


if __name__ == "__main__":
    main()
