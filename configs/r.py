"""The first stage of the ggplot2 adapter that ships; its card has the others. It needs R, to draw its plots.

    plot2api --config r:train=DIR[,test=DIR] --workdir W
    plot2api export --workdir W --half --out ADAPTER

Without `train` it learns from generated pictures alone.
"""

from ml_collections import ConfigDict
from plot2api_jax.configs import shipped


def get_config(train: str = "", test: str = "") -> ConfigDict:
    return shipped.get_config("r", 10000, train, test)
