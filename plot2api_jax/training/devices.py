"""The device mesh. Each batch is split between the devices; the weights are copied to all, or split too."""

import math
from typing import Any

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from plot2api_jax.errors import ConfigError


class Devices:
    def __init__(self, batch: int, micro_batch: int = 0, count: int = 0, shard: bool = False) -> None:
        """Uses as many devices as divide the batch, and at most `count`. Several processes use all that they have."""
        if micro_batch and batch % micro_batch:
            raise ConfigError(f"train.micro_batch ({micro_batch}) must divide train.batch ({batch})")
        available = sorted(jax.devices(), key=lambda device: device.process_index)
        used = max(n for n in range(1, len(available[: count or None]) + 1) if (micro_batch or batch) % n == 0)
        if jax.process_count() > 1 and used < len(available):
            raise ConfigError(
                f"several processes use all their {len(available)} devices, so train.devices must be 0, "
                f"and train.batch and train.micro_batch multiples of {len(available)}"
            )
        # A CPU is fastest when a micro-batch stays in its cache; an accelerator wants more at once.
        each = 4 if available[0].platform == "cpu" else 32
        self.batch = batch
        self.micro_batch = micro_batch or used * math.gcd(batch // used, each)
        self.description = f"{used} x {available[0].device_kind}"
        self._mesh = Mesh(np.array(available[:used]), ("data",))
        self._shard = shard and used > 1
        self.replicated = NamedSharding(self._mesh, PartitionSpec())
        self.split = NamedSharding(self._mesh, PartitionSpec("data"))

    def shardings(self, weights: Any) -> Any:
        """Where each array of weights or optimiser state is kept. A sharded matrix is split along its longest axis."""

        def of(array: Any) -> NamedSharding:
            axes = [axis for axis, size in enumerate(array.shape) if size % self._mesh.size == 0]
            if not self._shard or array.ndim < 2 or not axes:
                return self.replicated
            return NamedSharding(self._mesh, PartitionSpec(*[None] * max(axes, key=array.shape.__getitem__), "data"))

        return jax.tree.map(of, weights)

    def put(self, weights: Any) -> Any:
        """Places NumPy arrays that every process has."""

        def place(array: np.ndarray, sharding: NamedSharding) -> jax.Array:
            return jax.make_array_from_callback(array.shape, sharding, array.__getitem__)

        return jax.tree.map(place, weights, self.shardings(weights))

    def put_batch(self, share: Any) -> Any:
        """Makes one batch of every process's share."""
        return jax.tree.map(lambda rows: jax.make_array_from_process_local_data(self.split, rows), share)

    def gathered(self, weights: Any) -> Any:
        """Inside `jit`: whole copies to compute with. Otherwise XLA may move the batch to the weights."""
        return jax.lax.with_sharding_constraint(weights, self.replicated) if self._shard else weights

    def fetch(self, weights: Any) -> Any:
        return jax.device_get(jax.device_put(weights, self.replicated))
