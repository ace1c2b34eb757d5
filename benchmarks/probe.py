"""How good the generated data is: a linear probe learns from it alone, and is scored on real data folders.

    python benchmarks/probe.py --language python --generated W/generated REAL...

The data is that of the shipped adapter's recipe; name its workdir's `generated` to reuse the pictures. The probe is a
logistic regression for each API, on the standardised mean token of the frozen backbone. It needs scikit-learn.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler, scale

from plot2api_jax.catalogue import LANGUAGES, load_catalogue
from plot2api_jax.cli.options import add_dtype_option
from plot2api_jax.data.corpus import load_corpus
from plot2api_jax.data.prepare import Picture
from plot2api_jax.evaluation.metrics import Scored, summarise
from plot2api_jax.evaluation.scoring import headline
from plot2api_jax.models.classifier import Classifier
from plot2api_jax.models.spec import ModelSpec
from plot2api_jax.training.config import load_config
from plot2api_jax.training.devices import Devices
from plot2api_jax.training.runner import Runner

INVERSE_PENALTY = 0.03


def mean_tokens(runner: Runner, pictures: list[Picture]) -> np.ndarray:
    """Each token is standardised first, or the few huge ones would be all of the mean."""
    runner.fill_cache(pictures)
    return np.array([scale(runner.inputs(picture)[1].astype(np.float64), axis=1).mean(0) for picture in pictures])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", metavar="REAL")
    parser.add_argument("--language", choices=LANGUAGES, default="python")
    parser.add_argument("--generated", type=Path, required=True, metavar="DIR")
    add_dtype_option(parser)
    args = parser.parse_args()
    config = load_config(args.language)
    config.data.test = tuple({"folder": folder} for folder in args.folders)
    spec = ModelSpec.from_dict(config.model.to_dict())
    corpus = load_corpus(config.data, spec.preprocessing, args.generated, config.seed)
    runner = Runner(Classifier(spec, 1, args.dtype), Devices(config.train.batch), cache_features=True)
    pictures, scaler = corpus.train + corpus.validation, StandardScaler()
    inputs = scaler.fit_transform(mean_tokens(runner, pictures))
    columns = corpus.targets(pictures)["apis"].values.T
    probes = [LogisticRegression(C=INVERSE_PENALTY, tol=1e-3, max_iter=300).fit(inputs, truth) for truth in columns]
    for name, test in corpus.tests.items():
        inputs = scaler.transform(mean_tokens(runner, test))
        logits = np.stack([probe.decision_function(inputs) for probe in probes], axis=1)
        scored = Scored(corpus.labels, logits, [picture.labels for picture in test])
        print(f"{name}: {headline(summarise(scored, load_catalogue(config.catalogue)))}", flush=True)


if __name__ == "__main__":
    main()
