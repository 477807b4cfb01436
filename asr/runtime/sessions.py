"""Opening ONNX Runtime sessions, the same way for every graph."""

import os
from pathlib import Path
from typing import Any

from asr.runtime.formats import loading


def open_session(path: Path, threads: int) -> Any:
    """With one thread it starts none, so the process may fork afterwards."""
    import onnxruntime  # here, because training must run without it

    onnxruntime.disable_telemetry_events()  # on Windows, or if it was imported before `asr`
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # a plan for each length would pile up
    options.log_severity_level = 4
    with loading(path):
        if not _is_paired(path):  # its weights would saturate on x86 processors that lack VNNI
            options.add_session_config_entry("session.x64quantprecision", "1")
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def _is_paired(path: Path) -> bool:
    """Whether the graph's metadata, which ends its file, has `int8: paired`.

    That promises that each two neighbouring weights sum to within 128, so the fast kernels are
    exact. Asking a session would mean opening older graphs twice.
    """
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 4096, 0))
        return b"int8\x12\x06paired" in file.read()
