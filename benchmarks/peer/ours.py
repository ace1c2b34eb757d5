"""This project's contestants, and what both sides need made first."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jax
import numpy as np
from ml_collections import ConfigDict
from plot2api_jax.configs import paper

from peer.race import CLASSES, DROPOUT, RATE, Setup, Work, our_flops, random_batch
from plot2api_jax.adapters.adapter import Adapter, Calibration
from plot2api_jax.adapters.files import load_adapter, save_adapter
from plot2api_jax.images import read_image
from plot2api_jax.models.classifier import Classifier
from plot2api_jax.models.spec import ModelSpec

EXAMPLES = Path(__file__).parents[2] / "examples"


def paper_config(setup: Setup) -> ConfigDict:
    config = paper.get_config(backbone=setup.backbone)
    config.model.image_size = json.loads(Path(setup.backbone, "config.json").read_bytes())["image_size"]
    config.model.options.dropout = DROPOUT
    config.train.update(rate=RATE, tuning_rate=RATE, dtype=setup.dtype)
    return config


def paper_model(setup: Setup) -> Classifier:
    config = paper_config(setup)
    return Classifier(ModelSpec.from_dict(config.model.to_dict()), CLASSES, config.train.dtype)


def prepare(setup: Setup, pictures: int) -> str:
    """Writes a random adapter of the paper's shape, and a folder of plots. Returns the device's name."""
    if setup.gpu and jax.default_backend() != "gpu":
        raise SystemExit("JAX finds no GPU: install the cuda extra, or pass --cpu")
    model, rng = paper_model(setup), np.random.default_rng(0)
    weights = {
        path: rng.normal(0, array.shape[0] ** -0.5 if array.ndim > 1 else 0.3, array.shape)
        for path, array in model.shapes().items()
        if model.is_exported(path)
    }
    labels = tuple(map(str, range(CLASSES)))
    save_adapter(
        Adapter(model.spec, "", labels, False, None, Calibration.identity(CLASSES), weights), "", setup.paper_adapter
    )
    (folder := setup.scratch / "pictures").mkdir()
    # Single plots only: `recommend` also answers each panel of a figure, which the peer does not.
    plots = [path for path in sorted(EXAMPLES.glob("*.png")) if path.stem != "panels"]
    for number, path in zip(range(pictures), itertools.cycle(plots)):
        read_image(path).resize((1056, 822)).save(folder / f"{number}.png", compress_level=1)
    return jax.devices()[0].device_kind


def matmul(setup: Setup, side: int, repeats: int) -> Iterator[Any]:
    matrix = jax.random.normal(jax.random.key(0), (side, side), setup.dtype)
    yield Work(repeats, 2 * side**3)
    while True:
        for _ in range(repeats):
            product = matrix @ matrix
        yield product.block_until_ready().shape


def _placed(model: Classifier, put: Any) -> dict[str, jax.Array]:
    arrays = model.pretrained()
    return {path: put(model.as_held(path, arrays.pop(path))) for path in list(arrays)}


def training(setup: Setup, batch: int, repeats: int) -> Iterator[Any]:
    """The step that `plot2api train` takes, on one device."""
    from plot2api_jax.models.outputs import Target, named
    from plot2api_jax.training.devices import Devices
    from plot2api_jax.training.objectives import naming_objective
    from plot2api_jax.training.optimisers import tuning_optimiser
    from plot2api_jax.training.step import make_step, new_state

    config, model = paper_config(setup), paper_model(setup)
    config.train.batch = batch
    devices = Devices(batch, config.train.micro_batch, count=1)
    optimiser = tuning_optimiser(model, config.train, steps=10**7)  # so long that the rate stays as it starts
    step = make_step(model, naming_objective(config.train, {}), optimiser, devices, config.seed)
    frozen = _placed(model, devices.put)
    state = jax.jit(lambda weights: new_state(weights, optimiser))(load_adapter(setup.paper_adapter).weights)
    state = jax.device_put(state, devices.shardings(state))
    pixels, targets = random_batch(batch, model.spec.image_size)
    known = {name: Target(values, values >= 0) for name, values in named(targets, CLASSES).items()}
    examples = devices.put_batch({"inputs": pixels, "targets": known})
    yield Work(batch * repeats, our_flops(model.spec, train=True))
    while True:
        losses = []
        for _ in range(repeats):
            state, loss = step(state, frozen, examples)
            losses.append(loss)
        leaves = {jax.tree_util.keystr(path): leaf for path, leaf in jax.tree.leaves_with_path(state["optimiser"])}
        (moment,) = (leaf for path, leaf in leaves.items() if path.endswith(".mu['params/tuning/Ws']"))
        yield np.array(jax.device_get(losses)), np.array(moment)


def inference(setup: Setup, batch: int, repeats: int) -> Iterator[Any]:
    """In micro-batches, as a run scores its validation pictures."""
    from plot2api_jax.training.devices import Devices

    model = paper_model(setup)
    weights = _placed(model, jax.device_put) | jax.device_put(load_adapter(setup.paper_adapter).weights)
    pixels = random_batch(batch, model.spec.image_size)[0]
    parts = jax.device_put(np.split(pixels, batch // Devices(batch, count=1).micro_batch))
    apply = jax.jit(model.apply)
    yield Work(batch * repeats, our_flops(model.spec))
    while True:
        for _ in range(repeats):
            logits = np.concatenate(jax.device_get([apply(weights, part).logits for part in parts]))
        yield (logits,)
