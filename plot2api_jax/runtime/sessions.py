"""Running an ONNX file on a CPU that other models share."""

import functools
import os
from pathlib import Path

import numpy as np
import onnxruntime

INPUT = "pixels"
GRAPH, WEIGHTS = "model.onnx", "weights"


def cores() -> int:
    """Those that this process may use. By itself onnxruntime counts the machine's."""
    return os.process_cpu_count() or 1


def session_options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    # One picture's products are too small to keep more threads busy.
    options.intra_op_num_threads = min(cores(), 8)
    # A thread that spins while it waits takes its core from the next model, or the next picture.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # A plan takes one more block of memory for each size of input and each thread, and gains no time.
    options.enable_mem_pattern = False
    return options


def save_optimised(graph: bytes, folder: Path, level: onnxruntime.GraphOptimizationLevel) -> Path:
    """Writes `GRAPH` and `WEIGHTS`, and gives the first."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = level
    options.optimized_model_filepath = str(folder / GRAPH)
    # Weights in a file of their own are mapped, where those inside the graph would be copied twice.
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", WEIGHTS)
    onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    return folder / GRAPH


@functools.cache
def _share_an_arena() -> None:
    """With an arena each, every model would keep the memory of its own largest run."""
    kind, memory = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, onnxruntime.OrtMemType.DEFAULT
    onnxruntime.create_and_register_allocator(onnxruntime.OrtMemoryInfo("Cpu", kind, 0, memory), None)


class Program:
    """A function from one array to a list of them. Threads may share it."""

    def __init__(self, file: Path) -> None:
        _share_an_arena()
        options = session_options()
        options.add_session_config_entry("session.use_env_allocators", "1")
        self._session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name

    @property
    def metadata(self) -> dict[str, str]:
        return self._session.get_modelmeta().custom_metadata_map

    def __call__(self, array: np.ndarray) -> list[np.ndarray]:
        return self._session.run(None, {self._input: array})  # type: ignore[return-value]
