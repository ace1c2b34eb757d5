"""A model's size and cost, from shapes alone."""

from typing import Any

import jax
import jax.numpy as jnp
from ml_collections import ConfigDict

from plot2api_jax.catalogue import LANGUAGES, load_catalogue
from plot2api_jax.errors import ConfigError
from plot2api_jax.models.classifier import Classifier
from plot2api_jax.tfds_builders.papers import PAPER_BUILDERS
from plot2api_jax.training.train import model_spec


def _outputs(config: ConfigDict) -> int:
    """As far as it can be told without reading the data."""
    for source in config.data.train:
        if source.get("dataset") in PAPER_BUILDERS:
            return len(PAPER_BUILDERS[source["dataset"]].columns)
    if config.catalogue not in LANGUAGES.values():
        return 13
    detects_plots = any(source.get("generate", {}).get("style") == "non-plot" for source in config.data.train)
    return len(load_catalogue(config.catalogue).entries) + detects_plots


def describe(config: ConfigDict, classes: int | None = None) -> dict:
    spec, _ = model_spec(config)
    classes = _outputs(config) if classes is None else classes
    if classes < 1:
        raise ConfigError(f"classes must be 1 or more, not {classes}")
    model = Classifier(spec, classes)
    shapes = model.shapes()
    counts = {"tuning": 0, "head": 0, "frozen": 0}
    for path, shape in shapes.items():
        if model.is_frozen(path):
            counts["frozen"] += shape.size
        elif model.is_trained(path):
            counts["head" if path.startswith("params/head/") else "tuning"] += shape.size
    pixels = jax.ShapeDtypeStruct((1, spec.image_size, spec.image_size, 3), jnp.uint8)
    with jax.default_device("cpu"):  # not every backend counts the work of a program that it has not compiled
        cost: Any = jax.jit(model.apply).lower(shapes, pixels).cost_analysis()
    return {"params": counts, "flops": int(cost["flops"]), "classes": classes, "model": spec.to_dict()}
