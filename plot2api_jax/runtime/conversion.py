"""Converts a model in a process of its own, which takes JAX and the float weights with it when it ends."""

import contextlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime

from plot2api_jax.errors import Plot2ApiError
from plot2api_jax.runtime.sessions import save_optimised


class Model(NamedTuple):
    """What is traced: `function(weights, array)`, for arrays of the example's shape and type."""

    function: Callable[[Any, Any], Sequence[Any]]
    weights: Any
    example: Any  # an array or a `jax.ShapeDtypeStruct`, whose sizes may be symbolic
    samples: np.ndarray | None = None  # typical inputs, with which large layers become 8-bit


# It gives a model to trace, or an ONNX file to put in 8 bits.
type Build = Callable[[], Model | Path]


def convert(build: Build, folder: Path) -> None:
    """Writes `GRAPH` and `WEIGHTS`. `build` is pickled, so it is a module's function or a partial of one."""
    # multiprocessing would run the user's own script again in the new process.
    command = [sys.executable, "-P", "-c", f"import {__name__} as conversion; conversion.main()"]
    settings = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "JAX_PLATFORMS": "cpu", "JAX_ENABLE_X64": "0"}
    task = pickle.dumps((build, folder))
    done = subprocess.run(command, input=task, stdout=subprocess.PIPE, env=os.environ | settings)
    if done.returncode:
        raise Plot2ApiError(f"the process that prepares the model stopped with status {done.returncode}")
    if error := pickle.loads(done.stdout):
        raise error


def main() -> None:
    """The new process. Its answer is None or the error that the user should see."""
    answer = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    with answer, contextlib.suppress(KeyboardInterrupt):  # the parent hears Ctrl+C too
        try:
            build, folder = pickle.load(sys.stdin.buffer)
            write(build(), folder)
            pickle.dump(None, answer)
        except (Plot2ApiError, OSError) as error:
            pickle.dump(error, answer)


def write(model: Model | Path, folder: Path) -> None:
    # The next level's rewrites suit one kind of processor, and several may share a cache.
    save_optimised(_graph(model), folder, onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED)


def _graph(model: Model | Path) -> bytes:
    if isinstance(model, Path):
        from plot2api_jax.runtime.onnx.foreign import quantized_file

        return quantized_file(model)
    from plot2api_jax.runtime.onnx.native import native
    from plot2api_jax.runtime.onnx.pipeline import converted
    from plot2api_jax.runtime.onnx.serialize import serialize

    return serialize({f"output_{index}": node for index, node in enumerate(native(converted(model)))})
