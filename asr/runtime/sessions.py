"""Opening ONNX Runtime sessions, the same way for every graph."""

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
    # Without this, full-range int8 weights saturate on x86 processors that lack VNNI.
    options.add_session_config_entry("session.x64quantprecision", "1")
    options.enable_mem_pattern = False  # a plan for each length would pile up
    options.log_severity_level = 4
    with loading(path):
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
