"""An adapter for either language, from over 50,000 pictures of every look and the twelve unusual kinds.

    plot2api --config large:language=python[,train=DIR][,other=DIR][,test=DIR][,sketches=DIR][,scale=1] --workdir W
    plot2api export --workdir W --half --out ADAPTER

`sketches` is a second test folder, labelled in python.
`train` holds real plots labelled in that language, with a `repo` or `group` column; `other`, real plots labelled in the
other one. `scale` multiplies the counts. It needs R, Chromium and the `described` extra, and about 50 GB of disk.
No adapter that ships comes from this recipe, and it has no measured result.
"""

from ml_collections import ConfigDict
from plot2api_jax.configs import shipped

NOTES = (
    "It learnt from generated plots of several libraries' looks, generated unusual kinds of chart, simulated sketches "
    "and generated pictures that are no plots{real}. It saw no sketch that a person drew. Test pictures were looked at "
    "to choose what to simulate, so their figures may be a little high; none was trained on, or chose the checkpoint, "
    "a threshold or the floor."
)
# The language of the labels (None for the adapter's own), the style, the library and the count.
SERIES = (
    (None, "plot", None, 14000),
    ("other", "plot", None, 4000),
    ("python", "chart", None, 7000),
    ("python", "plate", None, 2000),
    (None, "described", "matplotlib", 2000),
    (None, "described", "seaborn", 1500),
    (None, "described", "plotly", 2000),
    (None, "described", "ggplot2", 2000),
    (None, "sketch", None, 8000),
    (None, "unusual", None, 6000),
    (None, "non-plot", None, 2500),
)


def source(language: str, labels: str, style: str, library: str | None, seed: int, count: int) -> dict:
    """A generated series, labelled in `labels`, for an adapter in `language`."""
    series = {"language": labels, "style": style, "count": count, "seed": seed}
    series |= {"library": library} if library else {}
    # The unusual kinds have one name in both languages, and non-plots have none.
    labels_in = language if style in ("unusual", "non-plot") else labels
    return {"generate": series, "labels_in": labels_in, "validation": 0.04}


def get_config(
    language: str = "python", train: str = "", other: str = "", test: str = "", sketches: str = "", scale: float = 1.0
) -> ConfigDict:
    if language not in ("python", "r"):
        raise ValueError(f"language must be python or r, not {language!r}")
    languages = {None: language, "other": "r" if language == "python" else "python", "python": "python"}
    config = shipped.get_config(language, 1, "", test)
    config.notes = NOTES.format(real=shipped.REAL if train or other else "")
    # Whole repositories are held out, and enough of them to choose thresholds by.
    sources: list[dict] = [{"folder": train, "repeat": 6, "validation": 0.25}] if train else []
    if other:
        sources.append({"folder": other, "repeat": 2, "labels_in": languages["other"]})
    for seed, (labels, style, library, count) in enumerate(SERIES, 1):
        sources.append(source(language, languages[labels], style, library, seed, max(1, round(scale * count))))
    config.data.train = tuple(sources)
    if sketches:
        config.data.test += ({"folder": sketches, "labels_in": "python"},)
    config.train.update(epochs=4, average=0.999, evaluations=12, thresholds="exact")
    return config
