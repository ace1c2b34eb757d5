"""What the first stages of the two shipped adapters share.

Those stages learnt from edition 1 of the generators, so these recipes now draw other pictures than they saw.
"""

from ml_collections import ConfigDict
from plot2api_jax.configs import defaults

NOTES = (
    "It learnt from generated plots, simulated sketches and generated pictures that are no plots{real}. It saw no "
    "sketch that a person drew. The test splits were looked at during development, so their figures may be a little "
    "high; no test picture was trained on, or chose the checkpoint or an API's threshold. The ceiling on the plot "
    "detector's threshold, and some kinds of simulated sketch, followed a look at refused test pictures."
)
REAL = (
    ", and from real plots in public GitHub repositories with permissive licences, labelled by parsing the code that "
    "drew them"
)


def generated(language: str, style: str, count: int, **settings: float) -> dict:
    return {"generate": {"language": language, "style": style, "count": count, "seed": 1}, **settings}


def get_config(language: str = "python", plots: int = 8000, train: str = "", *tests: str) -> ConfigDict:
    config = defaults.get_config()
    config.catalogue = {"python": "matplotlib", "r": "ggplot2"}[language]
    config.notes = NOTES.format(real=REAL if train else "")
    config.data.train = (
        *([{"folder": train, "repeat": 3, "validation": 0.08}] if train else []),
        generated(language, "plot", plots, validation=0.04),
        generated(language, "sketch", 3000, validation=0.05),
        generated("python", "non-plot", 700, validation=0.1),
    )
    config.data.test = tuple({"folder": folder} for folder in tests if folder)
    config.model.head_size = 512
    config.train.update(epochs=5, rate=2e-3, tuning_rate=2e-3, weight_decay=0.6, average=0.997, evaluations=4)
    return config
