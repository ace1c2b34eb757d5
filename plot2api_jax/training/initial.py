"""The weights that a run starts from."""

import jax
import numpy as np
from ml_collections import ConfigDict

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.data.corpus import Corpus
from plot2api_jax.data.prepare import Picture
from plot2api_jax.errors import AdapterError
from plot2api_jax.models.classifier import Features, Pixels, Weights
from plot2api_jax.models.outputs import column_names, joined_targets
from plot2api_jax.training.runner import Runner
from plot2api_jax.training.starting import take_over

# Pictures that a head measures its statistics on.
_SAMPLE = 64


def initial_weights(
    runner: Runner, corpus: Corpus, epoch: list[Picture], config: ConfigDict, start: Adapter | None
) -> Weights:
    """Every weight that is not frozen."""
    model = runner.model
    picks = np.random.default_rng(config.seed).choice(len(epoch), _SAMPLE)
    sample = jax.tree.map(lambda *rows: np.stack(rows), *(runner.inputs(epoch[index]) for index in picks))

    def init(given: Weights, sample: Pixels | Features) -> Weights:
        made = model.init(jax.random.key(config.seed), given, sample)
        return {path: array for path, array in (given | made).items() if not model.is_frozen(path)}

    made = jax.jit(init, out_shardings=runner.devices.replicated)(runner.backbone, sample)
    weights = {path: np.array(array) for path, array in made.items()}
    if config.train.prior_bias:
        values, known = joined_targets(corpus.targets(epoch))
        share = (values.sum(0) + 0.5) / (known.sum(0, np.float32) + 1)
        weights["params/head/bias"] = np.log(share / (1 - share)).astype(np.float32)
    if start is not None:
        if start.backbone_fingerprint != runner.backbone_fingerprint:
            raise AdapterError(f"{config.start} was trained on other weights than those of {model.spec.backbone}")
        take_over(weights, start, column_names(corpus.labels, corpus.detects_plots))
    return weights
