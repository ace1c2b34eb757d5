"""Runs a model over prepared pictures, through the feature cache when there is one."""

import contextlib
import shutil
from collections.abc import Callable, Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float

from plot2api_jax.data.feature_cache import FeatureCache
from plot2api_jax.data.pipeline import padded_batches
from plot2api_jax.data.prepare import Picture
from plot2api_jax.errors import TrainingError
from plot2api_jax.models.classifier import Classifier, Weights
from plot2api_jax.models.pretrained import fingerprint
from plot2api_jax.training import hosts
from plot2api_jax.training.devices import Devices


class Runner:
    """Holds the pretrained weights on the devices. Every process gets the results for all pictures."""

    def __init__(self, model: Classifier, devices: Devices, cache_features: bool) -> None:
        self.model, self.devices = model, devices
        arrays = model.pretrained()
        self.backbone_fingerprint = fingerprint(arrays)
        self.backbone = {path: devices.put(model.as_held(path, arrays.pop(path))) for path in list(arrays)}
        self.frozen = {path: array for path, array in self.backbone.items() if model.is_frozen(path)}
        spec = model.spec
        self.cache = None
        if cache_features and (fixed := model.fixed_blocks):
            settings = (repr(spec.source.architecture), fixed, spec.mean, spec.std, model.network.dtype.name)
            self.cache = FeatureCache(self.backbone_fingerprint, *settings)

        def features(weights: Weights, pixels: Array) -> Array:
            return jnp.stack(model.features(devices.gathered(weights), pixels), 1).astype(jnp.float16)

        def outputs(weights: Weights, inputs: Any) -> dict[str, Array]:
            return model.forward(devices.gathered(weights), inputs).named

        self._features = jax.jit(features, out_shardings=devices.replicated)
        self._outputs = jax.jit(outputs, out_shardings=devices.replicated)

    def inputs(self, picture: Picture) -> Any:
        return picture.pixels() if self.cache is None else tuple(self.cache[picture.digest])

    def fill_cache(self, pictures: list[Picture]) -> None:
        if self.cache is None:
            return
        distinct = {picture.digest: picture for picture in pictures}.values()
        # Shuffling sends any picture to any process, so each host's cache needs them all.
        lacking = hosts.on_any(*(picture.digest not in self.cache for picture in distinct))
        missing = [picture for picture, lacks in zip(distinct, lacking, strict=True) if lacks]
        if not missing:
            return
        one = self._features.eval_shape(self.frozen, missing[0].pixels()[None])
        needed = len(missing) * one.size * one.dtype.itemsize
        if needed > shutil.disk_usage(self.cache.folder).free:
            raise TrainingError(
                f"the disk has no room for {needed / 1e9:.1f} GB of features in {self.cache.folder}; free some, "
                "move the cache with PLOT2API_CACHE, or pass --config.data.cache_features=false"
            )
        for part, rows in self._run("Running the backbone", self._features, self.frozen, missing, Picture.pixels):
            for picture, features in zip(part, rows, strict=False):
                self.cache[picture.digest] = features

    def outputs(self, weights: Weights, pictures: list[Picture]) -> dict[str, Float[np.ndarray, "pictures _"]]:
        self.fill_cache(pictures)
        parts = self._run("Scoring", self._outputs, self.frozen | weights, pictures, self.inputs, leave=False, delay=5)
        return jax.tree.map(lambda *rows: np.concatenate(rows)[: len(pictures)], *(rows for _, rows in parts))

    def _run(
        self, title: str, compute: Callable, weights: Weights, pictures: list[Picture], load: Callable, **bar: Any
    ) -> Iterator[tuple[list[Picture], Any]]:
        """Yields each batch's pictures, and its results with their padding."""
        size = self.devices.micro_batch
        batches = padded_batches(pictures, load, size, self.devices.put_batch)
        with hosts.progress(title, len(pictures), **bar) as progress, contextlib.closing(batches):
            for index, batch in enumerate(batches):
                part = pictures[index * size : (index + 1) * size]
                yield part, jax.device_get(compute(weights, batch))
                progress.update(len(part))
