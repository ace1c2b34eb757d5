"""A tiny run, and ways to start it here and in other processes."""

import dataclasses
import os
import subprocess
import sys
from pathlib import Path

import jax
import numpy as np
import pytest
from jax.experimental.compilation_cache import compilation_cache
from PIL import Image

from plot2api_jax.training.config import load_config

CONFIG = """
from plot2api_jax.configs import defaults

def get_config():
    config = defaults.get_config()
    config.catalogue = "matplotlib"
    config.model.update(backbone={backbone!r}, blocks=2, image_size=32, size=8, head="mean")
    config.data.train = ({{"folder": {train!r}}},)
    config.data.test = ({{"folder": {test!r}}},)
    config.train.update(epochs=0.1, min_steps=12, batch=8, evaluations=3, rate=0.02, average=0.5, devices=1)
    return config
"""


def _write_pictures(folder, count, labels, seed):
    """Noise in which each label brightens one colour channel."""
    random, rows = np.random.default_rng(seed), ["image,labels"]
    folder.mkdir()
    for number in range(count):
        present = (random.random(3) < 0.3) | (np.arange(3) == number % 3)
        Image.fromarray((random.random((32, 32, 3)) * 200 + present * 55).astype(np.uint8)).save(
            folder / f"{number}.png"
        )
        rows.append(f"{number}.png,{' '.join(np.array(labels)[present])}")
    (folder / "labels.csv").write_text("\n".join(rows))
    return folder


@pytest.fixture(scope="session")
def write_pictures():
    return _write_pictures


@pytest.fixture(scope="module")
def quick_compiles(tmp_path_factory):
    """Compiling is nearly all of a tiny run's time, so it is done once, and without optimising."""
    settings = {
        "jax_compilation_cache_dir": str(tmp_path_factory.getbasetemp() / "compiled"),
        "jax_persistent_cache_min_compile_time_secs": 0,
        "jax_disable_most_optimizations": True,
    }
    before = {name: jax.config.values[name] for name in settings}

    def apply(values):
        for name, value in values.items():
            jax.config.update(name, value)
        compilation_cache.reset_cache()

    with pytest.MonkeyPatch.context() as patch:
        for name, value in settings.items():
            patch.setenv(name.upper(), str(value))
        apply(settings)
        yield
        apply(before)


@dataclasses.dataclass
class TinyRun:
    file: Path
    train: Path
    test: Path

    def config(self, *changes):
        return load_config(str(self.file), [f"--config.{change}" for change in changes])

    def words(self, workdir, *changes):
        return ["--config", str(self.file), "--workdir", str(workdir), *(f"--config.{change}" for change in changes)]


@pytest.fixture(scope="module")
def tiny_run(tiny_backbone, quick_compiles, tmp_path_factory):
    """12 steps. The 23 test pictures fill no batch evenly."""
    folder = tmp_path_factory.mktemp("tiny-run")
    train = _write_pictures(folder / "train", 50, ["bar", "boxplot", "plot"], seed=0)
    test = _write_pictures(folder / "test", 23, ["bar", "boxplot", "plot"], seed=1)
    (folder / "tiny.py").write_text(CONFIG.format(backbone=str(tiny_backbone), train=str(train), test=str(test)))
    return TinyRun(folder / "tiny.py", train, test)


@pytest.fixture
def spawn(tmp_path):
    """Starts Python on some code, and returns a function that waits for its status, output and log."""
    children = []

    def spawn(code, *words, **variables):
        out, err = (tmp_path / f"child{len(children)}.{name}" for name in ("out", "err"))
        # A proxy would take gRPC's traffic off the loopback.
        env = {name: value for name, value in os.environ.items() if "_proxy" not in name.lower()} | variables
        with out.open("w") as stdout, err.open("w") as stderr:
            command = [sys.executable, "-c", code, *map(str, words)]
            child = subprocess.Popen(command, stdout=stdout, stderr=stderr, env=env, cwd=Path(__file__).parents[2])
        children.append(child)
        return lambda: (child.wait(timeout=300), out.read_text(), err.read_text())

    yield spawn
    for child in children:
        child.kill()
        child.wait()
