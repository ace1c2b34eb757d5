"""The device mesh: weights on every device, and each batch split between them."""

import math

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from plot2api_jax.errors import ConfigError


class Devices:
    def __init__(self, batch: int, micro_batch: int = 0, count: int | None = None) -> None:
        """Uses as many local devices as divide the batch, or `count` of them."""
        if micro_batch and batch % micro_batch:
            raise ConfigError(f"train.micro_batch ({micro_batch}) must divide train.batch ({batch})")
        available = jax.local_devices()[:count]
        used = max(n for n in range(1, len(available) + 1) if (micro_batch or batch) % n == 0)
        # A CPU is fastest when a micro-batch stays in its cache; an accelerator wants more at once.
        each = 4 if available[0].platform == "cpu" else 32
        self.micro_batch = micro_batch or used * math.gcd(batch // used, each)
        self.description = f"{used} x {available[0].device_kind}"
        mesh = Mesh(np.array(available[:used]), ("data",))
        self.replicated = NamedSharding(mesh, PartitionSpec())
        self.split = NamedSharding(mesh, PartitionSpec("data"))
