import threading
from contextlib import contextmanager

import httpx
import pytest

from asr import Recognizer
from asr.decoding.transcriber import DecodeOptions
from asr.server.access import Access
from asr.server.limits import Limits
from asr.server.running import listening_socket, make_server
from asr.server.service import Service
from egs.benchmarks.harness import HELLO


@pytest.fixture(scope="session")
def small():
    return Recognizer.load("zh-small", threads=1)


@pytest.fixture(scope="session")
def hello():
    return HELLO.read_bytes()


@pytest.fixture(scope="session")
def serving(small):
    """Runs a real server on a free loopback port, and gives a client of it."""

    @contextmanager
    def serve(key=None, **limits):
        service = Service({"zh-small": small}, DecodeOptions(), Limits(**limits), threads=2)
        server = make_server(service, Access(key=key))
        with listening_socket("127.0.0.1", 0) as socket:
            port = socket.getsockname()[1]
            thread = threading.Thread(target=server.run, args=([socket],))
            thread.start()
            plain = {"verify": False, "trust_env": False, "timeout": 120}
            try:
                with httpx.Client(base_url=f"http://127.0.0.1:{port}", **plain) as client:
                    client.port, client.live = port, f"ws://127.0.0.1:{port}/v1/live"
                    yield client
            finally:
                server.should_exit = True
                thread.join()
                service.pool.close()

    return serve


@pytest.fixture(scope="session")
def http(serving):
    with serving() as client:
        yield client
