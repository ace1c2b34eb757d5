"""The first stage of the matplotlib adapter that ships; its card has the others.

    plot2api --config python:train=DIR[,test=DIR][,sketches=DIR] --workdir W
    plot2api export --workdir W --half --out ADAPTER

Without `train` it learns from generated pictures alone.
"""

from ml_collections import ConfigDict
from plot2api_jax.configs import shipped


def get_config(train: str = "", test: str = "", sketches: str = "") -> ConfigDict:
    return shipped.get_config("python", 8000, train, test, sketches)
