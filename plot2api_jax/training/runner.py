"""Runs a model over prepared pictures, through the feature cache when there is one."""

import shutil
from collections.abc import Callable, Iterator
from typing import Any

import jax
import numpy as np
from jaxtyping import Float
from tqdm import tqdm

from plot2api_jax.data.feature_cache import FeatureCache
from plot2api_jax.data.pipeline import padded_batches
from plot2api_jax.data.prepare import Picture
from plot2api_jax.errors import TrainingError
from plot2api_jax.models.classifier import Classifier, Weights
from plot2api_jax.models.pretrained import fingerprint
from plot2api_jax.training.devices import Devices


class Runner:
    """Holds the pretrained weights on the devices."""

    def __init__(self, model: Classifier, devices: Devices, cache_features: bool) -> None:
        self.model, self.devices = model, devices
        arrays = model.pretrained()
        self.backbone_fingerprint = fingerprint(arrays)
        self.backbone = {path: jax.device_put(arrays.pop(path), devices.replicated) for path in list(arrays)}
        self.frozen = {path: array for path, array in self.backbone.items() if model.is_frozen(path)}
        spec = model.spec
        self.cache = None
        if cache_features and (fixed := spec.tuning().fixed_blocks):
            settings = (repr(spec.source.architecture), fixed, spec.mean, spec.std, model.network.dtype.name)
            self.cache = FeatureCache(self.backbone_fingerprint, *settings)
        shardings = (devices.replicated, devices.split)
        self._features = jax.jit(model.features, in_shardings=shardings)
        self._logits = jax.jit(lambda weights, inputs: model.apply(weights, inputs).logits, in_shardings=shardings)

    def inputs(self, picture: Picture) -> Any:
        return picture.pixels() if self.cache is None else tuple(self.cache[picture.digest])

    def fill_cache(self, pictures: list[Picture]) -> None:
        if self.cache is None:
            return
        missing = list({picture.digest: picture for picture in pictures if picture.digest not in self.cache}.values())
        tokens, width = self.backbone["params/backbone/positions"].shape
        needed = len(missing) * 2 * tokens * width * np.dtype(np.float16).itemsize
        if needed > shutil.disk_usage(self.cache.folder).free:
            raise TrainingError(
                f"the disk has no room for {needed / 1e9:.1f} GB of features in {self.cache.folder}; free some, "
                "move the cache with PLOT2API_CACHE, or pass --config.data.cache_features=false"
            )
        rows = self._rows(lambda pixels: np.stack(self._features(self.frozen, pixels), 1), missing, Picture.pixels)
        progress = tqdm(missing, "Running the backbone", unit="image", disable=not missing, mininterval=1)
        for picture, features in zip(progress, rows, strict=False):
            self.cache[picture.digest] = features

    def logits(self, weights: Weights, pictures: list[Picture]) -> Float[np.ndarray, "pictures outputs"]:
        self.fill_cache(pictures)
        rows = self._rows(lambda inputs: self._logits(self.frozen | weights, inputs), pictures, self.inputs)
        progress = tqdm(pictures, "Scoring", unit="image", leave=False, delay=5, mininterval=1)
        return np.array([row for _, row in zip(progress, rows, strict=False)])

    def _rows(self, compute: Callable, pictures: list[Picture], load: Callable) -> Iterator[np.ndarray]:
        for batch in padded_batches(pictures, load, self.devices.micro_batch):
            yield from np.asarray(compute(batch))
