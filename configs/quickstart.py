"""Draws a small set of matplotlib plots, trains on it, evaluates and writes an adapter, with no data to download.

    plot2api --config quickstart[:test=DIR] --workdir W

Without `test`, it is scored on other generated plots. On two cores it takes under 3 minutes, and reaches core_map 89.9
on real plots; `docs/speed.md` has the method.
"""

from ml_collections import ConfigDict
from plot2api_jax.configs import defaults


def get_config(test: str = "", count: int = 700) -> ConfigDict:
    def generated(style: str, share: float, seed: int = 0) -> dict:
        return {"generate": {"language": "python", "style": style, "count": max(1, round(share * count)), "seed": seed}}

    config = defaults.get_config()
    config.catalogue = "matplotlib"
    config.data.train = (generated("plot", 1), generated("sketch", 0.25), generated("non-plot", 0.05))
    config.data.test = ({"folder": test} if test else generated("plot", 0.2, seed=2),)
    config.train.update(rate=3e-3, weight_decay=0.3, min_steps=0, evaluations=4)
    return config
