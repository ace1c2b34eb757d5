"""Running an ONNX file on a CPU that other models share."""

import os
from pathlib import Path

import numpy as np
import onnxruntime

INPUT = "pixels"


def cores() -> int:
    """Those that this process may use. By itself onnxruntime counts the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def session_options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    # One picture's products are too small to keep more threads busy.
    options.intra_op_num_threads = min(cores(), 8)
    # A thread that spins while it waits takes its core from the next model, or the next picture.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options


class Program:
    """A function from one array to a list of them. Threads may share it."""

    def __init__(self, file: Path) -> None:
        self._session = onnxruntime.InferenceSession(file, session_options(), ["CPUExecutionProvider"])

    def __call__(self, array: np.ndarray) -> list[np.ndarray]:
        return self._session.run(None, {INPUT: array})  # type: ignore[return-value]
