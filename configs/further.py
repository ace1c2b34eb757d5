"""The last stage of the adapters that ship: all their weights train on, on about 25,000 pictures of every look.

    plot2api --config further:language=python,train=DIR,other=DIR[,test=DIR][,sketches=DIR] --workdir W

The arguments are those of `large`, without `scale`. It starts from the adapter that ships, which has had this stage.
"""

from ml_collections import ConfigDict
from plot2api_jax.configs import large

# The language of the labels, the style, the library, the seed and the count.
SERIES = (
    ("python", "chart", None, 1, 3000),
    ("python", "plate", None, 3, 700),
    ("python", "described", "plotly", 6, 700),
    ("r", "described", "ggplot2", 7, 200),
    ("python", "unusual", None, 9, 2650),
    ("python", "non-plot", None, 10, 1300),
)
PLOTS = {"python": ("python", "plot", None, 4, 6850), "r": ("r", "plot", None, 2, 7000)}


def get_config(
    language: str = "python", train: str = "", other: str = "", test: str = "", sketches: str = ""
) -> ConfigDict:
    config = large.get_config(language, train, other, test, sketches)
    config.start = language
    foreign = "r" if language == "python" else "python"
    # The same repositories are held out as in the earlier stages.
    sources: list[dict] = [{"folder": train, "repeat": 4, "validation": 0.08}] if train else []
    sources += [{"folder": other, "labels_in": foreign}] if other else []
    sources += [large.source(language, *series) for series in (*SERIES, (language, "sketch", None, 11, 3550))]
    sources += [large.source(language, *PLOTS[language]) | {"repeat": 2}]
    sources += [large.source(language, *PLOTS[foreign][:-1], 3500)]
    config.data.train = tuple(sources)
    config.train.update(epochs=2, rate=8e-4, tuning_rate=8e-4, weight_decay=0.3, average=0.997, evaluations=3)
    return config
