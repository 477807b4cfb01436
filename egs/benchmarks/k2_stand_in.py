"""k2 from another Python, standing in for `asr.search.k2.backend` in this one.

Run as a script, this file is the other side: it answers pickled calls on its standard streams.
"""

import os
import pickle
import runpy
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).parents[2]
PYTHON = Path(os.environ.get("K2_PYTHON") or Path.home() / ".cache/toneasr-k2/bin/python")


class StandIn:
    def __init__(self, process):
        self._process = process
        self.seconds = 0.0  # CPU time spent in calls on the other side

    def _call(self, handle, name, *arguments):
        pickle.dump((handle, name, arguments), self._process.stdin)
        self._process.stdin.flush()
        result, seconds = pickle.load(self._process.stdout)
        self.seconds += seconds
        if isinstance(result, Exception):
            raise result
        return result

    def compose_ctc(self, *arguments):
        return self._call(None, "compose_ctc", *arguments)

    def Decoder(self, *arguments):
        handle = self._call(None, "Decoder", *arguments)
        return SimpleNamespace(lattices=partial(self._call, handle, "lattices"))

    def ctc_loss(self, log_probs, *arguments):
        results = self._call(None, "ctc_loss", log_probs.detach().cpu().numpy(), *arguments)
        return tuple(map(log_probs.new_tensor, results))


def is_available() -> bool:
    return bool(find_spec("k2")) or PYTHON.is_file()


@contextmanager
def k2_anywhere() -> Iterator[SimpleNamespace]:
    """Make k2 usable for a while. What it yields has the `seconds` spent in another process."""
    if find_spec("k2"):
        yield SimpleNamespace(seconds=0.0)
        return
    command = [PYTHON, "-I", __file__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        stand_in = sys.modules["asr.search.k2.backend"] = StandIn(process)
        try:
            yield stand_in
        finally:
            del sys.modules["asr.search.k2.backend"]


def serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # k2 logs to standard output
    backend = SimpleNamespace(**runpy.run_path(str(ROOT / "asr/search/k2/backend.py")))
    backend.torch.set_num_threads(1)
    decoders = []
    while sys.stdin.buffer.peek(1):
        handle, name, arguments = pickle.load(sys.stdin.buffer)
        function = getattr(backend if handle is None else decoders[handle], name)
        began = time.process_time()
        try:
            if name == "ctc_loss":
                tensors = function(backend.torch.tensor(arguments[0]), *arguments[1:])
                result = [tensor.numpy() for tensor in tensors]
            elif name == "Decoder":
                decoders.append(function(*arguments))
                result = len(decoders) - 1
            else:
                result = function(*arguments)
        except Exception as error:
            result = RuntimeError(f"{name}: {error!r}")
        pickle.dump((result, time.process_time() - began), answers)
        answers.flush()


if __name__ == "__main__":
    serve()
