"""The recipe of the ggplot2 adapter that ships. It needs R, to draw its plots.

    plot2api --config r:train=DIR[,test=DIR] --workdir W
    plot2api export --workdir W --half --out ADAPTER

Without `train` it learns from generated pictures alone. `docs/results.md` has its time and figures.
"""

from ml_collections import ConfigDict
from plot2api_jax.configs import shipped


def get_config(train: str = "", test: str = "") -> ConfigDict:
    return shipped.get_config("r", 10000, train, test)
