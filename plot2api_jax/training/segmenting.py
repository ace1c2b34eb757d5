"""The task of marking a chart's parts, and a whole run of it."""

import dataclasses
import json
import math
from pathlib import Path
from typing import Any

import grain
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float
from ml_collections import ConfigDict

from plot2api_jax.adapters.segmenter_files import SavedSegmenter, load_segmenter, save_segmenter
from plot2api_jax.data.masked import MaskedPictures
from plot2api_jax.errors import ConfigError
from plot2api_jax.figure.parts import PARTS
from plot2api_jax.models.contract import Weights
from plot2api_jax.models.outputs import Target
from plot2api_jax.models.segmenter import Segmenter, SegmenterSpec
from plot2api_jax.training import hosts
from plot2api_jax.training.config import check_config
from plot2api_jax.training.devices import Devices
from plot2api_jax.training.loop import Loop, Task
from plot2api_jax.training.objectives import segmenting_objective
from plot2api_jax.training.optimisers import scratch_optimiser
from plot2api_jax.training.step import kept_weights
from plot2api_jax.training.workdir import Workdir

# A long run may be stopped, and then given more time, more pictures or other rates.
_FREE_KEYS = (
    "train.steps",
    "train.rate",
    "train.decay",
    "train.validation_pictures",
    "data.train",
    "data.validation",
    "data.workers",
)


def train_segmenter(config: ConfigDict, folder: Path, force: bool = False) -> dict[str, Any]:
    """Trains or resumes in `folder`, and returns the last weights' figures on the validation pictures."""
    check_config(config)
    start = load_segmenter(Path(config.start).expanduser()) if config.start else None
    workdir = Workdir(folder, config, _FREE_KEYS)
    with workdir.claimed():
        task = Segmenting(config, start, workdir.folder / "segmenter")
        workdir.bind(" ".join(PARTS))
        last, _ = Loop(config, task, workdir).run()
        figures = task.validate(kept_weights(last), task.steps)
        workdir.write_results({"results.json": json.dumps(figures, indent=1) + "\n"}, force)
    return figures


class Segmenting(Task):
    """Every checkpoint is validated, and its weights are written to `folder`, ready for use."""

    model: Segmenter

    def __init__(self, config: ConfigDict, start: SavedSegmenter | None, folder: Path) -> None:
        self.config, self.start, self.folder = config, start, folder
        train, data = config.train, config.data
        self.model = Segmenter(SegmenterSpec.from_dict(start.settings if start else config.model.to_dict()))
        if self.model.spec.parts != PARTS:
            raise ConfigError(f"{config.start} marks other parts than the generators outline, so it cannot be a start")
        self.devices, self.frozen, self.steps = Devices(train.batch, train.batch, train.devices), {}, train.steps
        self.objective, self.optimiser = segmenting_objective(train), scratch_optimiser(train)
        self.train = MaskedPictures(data.train, data.workers)
        self.validation = MaskedPictures(data.validation, data.workers)
        self._count = jax.jit(self._counts, out_shardings=self.devices.replicated)

    def begin(self, saved: int | None) -> Weights:
        if saved is not None:
            return self.model.shapes()
        return self.start.weights if self.start else jax.device_get(self.model.init(jax.random.key(self.config.seed)))

    def batches(self, steps: range) -> Any:
        return self._batches(self.train, self.config.seed, steps)

    def validates(self, step: int, saving: bool) -> bool:
        return saving or step == self.steps

    def validate(self, weights: Weights, step: int) -> dict[str, Any]:
        """Each part's intersection over union, and their mean. A part that no picture has is left out."""
        train = self.config.train
        batches = self._batches(self.validation, 0, range(math.ceil(train.validation_pictures / train.batch)))
        losses, counts = zip(*jax.device_get([self._count(weights, batch) for batch in batches]), strict=True)
        both, either, true = np.sum(counts, 0).tolist()
        iou = {part: round(both[index] / either[index], 4) for index, part in enumerate(PARTS) if true[index]}
        figures = {"validation_loss": float(np.mean(losses)), "score": sum(iou.values()) / max(len(iou), 1), "iou": iou}
        saved = SavedSegmenter(dataclasses.asdict(self.model.spec), self.devices.fetch(weights), step)
        if hosts.leads():
            save_segmenter(saved, self.folder)
        return figures

    def _counts(self, weights: Weights, batch: Any) -> tuple[Array, Float[Array, "3 parts"]]:
        outputs, (masks, known) = self.model.forward(weights, batch["inputs"]).named, batch["targets"]["parts"]
        marked, true = outputs["parts"] > 0, masks >= 0.5
        counts = [(cells.sum((1, 2)) * known).sum(0) for cells in (marked & true, marked | true, true)]
        return self.objective(outputs, batch["targets"]), jnp.stack(counts).astype(jnp.float32)

    def _batches(self, pictures: MaskedPictures, seed: int, steps: range) -> grain.DatasetIterator:
        size, count, index = self.config.train.batch, jax.process_count(), jax.process_index()

        def load(step: int) -> Any:
            share = {name: rows[index::count] for name, rows in pictures.batch(seed, step, size).items()}
            targets = {"parts": Target(share["masks"], share["known"])}
            return self.devices.put_batch({"inputs": share["pixels"], "targets": targets})

        options = grain.ReadOptions(num_threads=self.config.data.workers, prefetch_buffer_size=4)
        return iter(grain.MapDataset.range(steps.start, steps.stop).map(load).to_iter_dataset(options))
