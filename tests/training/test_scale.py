"""However a run is spread over devices and processes, it learns the same."""

import json
import re
import signal
import socket

import jax
import numpy as np
import pytest

from plot2api_jax.adapters.files import load_adapter
from plot2api_jax.errors import ConfigError
from plot2api_jax.training.devices import Devices
from plot2api_jax.training.loop import Loop
from plot2api_jax.training.train import train_and_evaluate
from plot2api_jax.training.workdir import Workdir

# SGD, because Adam blows the rounding error of a zero gradient up to a whole step.
SGD = ("train.optimiser=sgd", "train.tuning_rate=0.05")
MODELS = {
    "adapter": SGD,  # with dropout and cached features
    "batch_norm": (
        *SGD,
        *("model.backbone=efficientnet_b3", "model.options.weights=none", "model.blocks=1", "model.method=full"),
        *("model.first_block=0", "model.head=cls", "data.flip=true", "data.erase=0.5"),
    ),
}
FOUR, SHARDED = ("train.devices=0",), ("train.devices=0", "train.shard=true")
WORKER = """
import functools, os, signal, sys
from jax._src.lib import _jax
from plot2api_jax.cli import main
from plot2api_jax.training.workdir import Workdir
# Gloo would listen on the address of the host's name.
_jax.make_gloo_tcp_collectives = functools.partial(_jax.make_gloo_tcp_collectives, hostname="127.0.0.1")
log, die = Workdir.log, lambda: os.kill(os.getpid(), signal.SIGKILL)
Workdir.log = lambda self, row: (log(self, row), row["step"] == int(sys.argv[1]) and die())
sys.exit(main(sys.argv[2:]))
"""


@pytest.fixture(scope="module")
def one_device(tiny_run, tmp_path_factory):
    folders = {}

    def one_device(model):
        if model not in folders:
            folders[model] = tmp_path_factory.mktemp(model)
            train_and_evaluate(tiny_run.config(*MODELS[model]), folders[model])
        return folders[model]

    return one_device


@pytest.fixture
def two_processes(spawn, tmp_path):
    """Each has two devices and, like a host, a cache of its own. The second may be killed at a step."""

    def run(words, kill_at=0):
        with socket.create_server(("127.0.0.1", 0)) as free:
            words = [*words, "--coordinator", f"127.0.0.1:{free.getsockname()[1]}", "--processes", 2, "--process"]
        waits = [
            spawn(WORKER, kill_at * n, *words, n, JAX_NUM_CPU_DEVICES="2", PLOT2API_CACHE=str(tmp_path / f"cache{n}"))
            for n in range(2)
        ]
        return [wait() for wait in waits]

    return run


def losses(folder):
    return [json.loads(line)["loss"] for line in (folder / "metrics.jsonl").read_text().splitlines()]


def assert_alike(folder, reference):
    np.testing.assert_allclose(losses(folder), losses(reference), rtol=1e-4)
    found, expected = (load_adapter(path / "adapter").weights for path in (folder, reference))
    assert found.keys() == expected.keys()
    for path in expected:
        np.testing.assert_allclose(found[path], expected[path], rtol=1e-4, atol=2e-5, err_msg=path)
    found, expected = (list(json.loads((path / "results.json").read_text()).values()) for path in (folder, reference))
    assert [result["images"] for result in found] == [6, 23]
    assert [result["map"] for result in found] == pytest.approx([result["map"] for result in expected])


@pytest.mark.parametrize("layout", [FOUR, (*SHARDED, "train.remat=true")], ids=["four", "sharded"])
@pytest.mark.parametrize("model", MODELS)
def test_four_devices_reach_the_weights_and_map_of_one(model, layout, tiny_run, one_device, tmp_path, monkeypatch):
    reference, states, run = one_device(model), [], Loop.run
    monkeypatch.setattr(Loop, "run", lambda *args: states.extend(run(*args)) or states)
    train_and_evaluate(tiny_run.config(*MODELS[model], *layout), tmp_path)
    assert_alike(tmp_path, reference)
    for part in ("weights", "average", "optimiser"):
        largest = max(jax.tree.leaves(states[0][part]), key=np.size)
        sizes = [shard.data.size for shard in largest.addressable_shards]
        assert sizes == [largest.size // (1 if layout == FOUR else 4)] * 4


def test_two_processes_reach_the_weights_and_map_of_one_and_only_one_speaks(
    tiny_run, one_device, two_processes, tmp_path
):
    leader, follower = two_processes([*tiny_run.words(tmp_path / "run", *MODELS["batch_norm"], *SHARDED), "--json"])
    assert leader[0] == follower[0] == 0, leader[2] + follower[2]
    assert_alike(tmp_path / "run", one_device("batch_norm"))
    assert json.loads(leader[1])["validation"]["from_scratch"] and not follower[1]
    assert "Training" in leader[2] and "Training" not in follower[2]
    weights = load_adapter(tmp_path / "run/adapter").weights
    assert all(array.any() for path, array in weights.items() if re.fullmatch("batch_stats/.*/mean", path))
    assert all("from scratch" in (tmp_path / "run" / name).read_text() for name in ("report.html", "adapter/README.md"))


def test_a_run_moves_from_one_device_to_two_processes_loses_one_and_ends_on_four_devices(
    tiny_run, one_device, two_processes, tmp_path
):
    folder = tmp_path / "run"
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        log = Workdir.log
        patch.setattr(Workdir, "log", lambda *args: (log(*args), signal.raise_signal(signal.SIGTERM)))
        train_and_evaluate(tiny_run.config(*SGD), folder)
    leader, follower = two_processes(tiny_run.words(folder, *SGD, *SHARDED), kill_at=9)
    assert (leader[0], follower[0]) == (1, -signal.SIGKILL), leader[2] + follower[2]
    assert "Resuming from step 2" in leader[2] and "Traceback" not in leader[2]
    assert "error: another process has stopped; the same commands resume the run" in leader[2]
    assert [path.name for path in folder.glob("checkpoints/last/*")] == ["8"]
    train_and_evaluate(tiny_run.config(*SGD, *FOUR), folder)
    assert_alike(folder, one_device("adapter"))


def test_micro_batches_and_their_padding_change_nothing(tiny_run, one_device, tmp_path):
    train_and_evaluate(tiny_run.config(*SGD, "train.micro_batch=1"), tmp_path)
    assert_alike(tmp_path, one_device("adapter"))


def test_bfloat16_stays_close_and_keeps_float32_weights(tiny_run, one_device, tmp_path):
    train_and_evaluate(tiny_run.config(*SGD, "train.dtype=bfloat16"), tmp_path)
    expected = losses(one_device("adapter"))
    assert losses(tmp_path) != expected and losses(tmp_path) == pytest.approx(expected, abs=0.01)
    assert {array.dtype.name for array in load_adapter(tmp_path / "adapter").weights.values()} == {"float32"}


def test_one_host_uses_the_devices_that_divide_the_batch_and_several_need_all(monkeypatch):
    assert [Devices(batch).description for batch in (32, 6, 5)] == ["4 x cpu", "3 x cpu", "1 x cpu"]
    monkeypatch.setattr(jax, "process_count", lambda: 2)
    with pytest.raises(ConfigError, match="multiples of 4"):
        Devices(6)
