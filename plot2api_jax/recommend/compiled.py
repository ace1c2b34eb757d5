"""Keeps compiled programs between runs. JAX's own cache would still trace the model, and is a process-wide setting."""

import contextlib
import hashlib
import os
import pickle
import platform
from collections.abc import Callable
from pathlib import Path

import flax
import jax
import numpy as np
from jax.experimental import serialize_executable

from plot2api_jax import models, storage


def cached(subject: str, build: Callable[[], jax.stages.Compiled]) -> jax.stages.Compiled:
    """The program that `build` compiles for one device. `subject` is what it depends on beside code and machine."""
    device = jax.local_devices()[0]
    path = _private_file(hashlib.sha256(f"{subject} {_toolchain(device)}".encode()).hexdigest()[:32])
    if path is None:
        return build()
    with contextlib.suppress(Exception):  # a missing or damaged entry, whatever it raises, is made again
        code, inputs, outputs = pickle.loads(path.read_bytes())
        return serialize_executable.deserialize_and_load(code, inputs, outputs, execution_devices=[device])
    program = build()
    with contextlib.suppress(OSError):
        storage.write_whole(path, pickle.dumps(serialize_executable.serialize(program)))
    return program


def _private_file(name: str) -> Path | None:
    """Loading a program runs it, so its folder must be one that nobody else can write to."""
    try:
        folder = storage.cache_dir() / f"compiled-jax-{jax.__version__}"
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError:
        return None
    status = folder.lstat()
    shared = os.name == "posix" and (status.st_uid != os.getuid() or status.st_mode & 0o022)
    return None if shared else folder / name


def _toolchain(device: jax.Device) -> list[object]:
    return [
        [path.read_bytes() for path in sorted(Path(models.__file__).parent.rglob("*.py"))],
        (flax.__version__, jax.lib.__version__, platform.python_version()),
        (device.id, device.device_kind, device.client.platform_version),
        (platform.machine(), os.cpu_count(), np.show_config(mode="dicts").get("SIMD Extensions")),
        os.environ.get("XLA_FLAGS"),
        [jax.config.values[name] for name in ("jax_default_matmul_precision", "jax_enable_x64")],
    ]
