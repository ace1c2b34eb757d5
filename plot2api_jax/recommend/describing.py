"""Joins what a picture is seen to hold with its names: the figure to write, and where each API lies."""

import dataclasses
import functools
import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from plot2api_jax.catalogue import Catalogue
from plot2api_jax.figure import Figure, Panel
from plot2api_jax.figure.parts import PARTS
from plot2api_jax.figure.traits import Trait
from plot2api_jax.recommend.corrections import correct
from plot2api_jax.recommend.result import Answer, Recommendation
from plot2api_jax.recommend.sample_figure import with_samples

if TYPE_CHECKING:
    from plot2api_jax.reading.layout import Layout
    from plot2api_jax.reading.scene import Scene
    from plot2api_jax.reading.words import Word

# The masks in which each mark shows. Any other is in "field".
_PARTS = {
    **dict.fromkeys(("line", "step", "density", "fit", "segment"), "line"),
    **dict.fromkeys(("point", "dots", "qq"), "point"),
    **dict.fromkeys(("area", "band", "polygon", "map"), "area"),
    **dict.fromkeys(("interval", "stem", "events", "rug"), "error"),
    **dict.fromkeys(("bar", "histogram", "span", "rectangle"), "bar lying_bar"),
    **{"pie": "wedge", "box": "box", "violin": "violin", "heatmap": "cells", "text": "note value", "surface": "space"},
    "bins": "field cells",
}
_BLOCKS, _PLAIN_SHARE = ("bar lying_bar", "cells"), 0.15  # of a picture: too much to be a stray mask
_HEAT_SIDE = 72
_UNSEEN = 0.01  # below this score an API shares only its mask with what is there


@dataclasses.dataclass(unsafe_hash=True)
class Sight:
    """What has been seen of a picture so far. Two are equal if their pixels are."""

    digest: bytes
    picture: Image.Image = dataclasses.field(compare=False)
    _glance: Future[Scene] | None = dataclasses.field(default=None, compare=False)
    _layout: Future[Layout] | None = dataclasses.field(default=None, compare=False)
    _words: Future[list[Word]] | None = dataclasses.field(default=None, compare=False)

    @property
    def layout(self) -> Layout:
        return self.start_layout().result()

    def panel_boxes(self) -> list[tuple[int, ...]]:
        """Empty for a single plot, which a glance mostly shows without the layout."""
        glance = self.start_glance().result()
        from plot2api_jax.reading.layout import shows_one_plot

        return [] if shows_one_plot(glance) or len(self.layout.panels) < 2 else self.layout.boxes()

    def start_glance(self) -> Future[Scene]:
        """It is taken in a thread, beside the adapter. So are the layout and the words."""
        self._glance = self._glance or _started(_glance, self.picture)
        return self._glance

    def start_layout(self) -> Future[Layout]:
        self._layout = self._layout or _started(_lay_out, self.start_glance())
        return self._layout

    def start_words(self) -> Future[list[Word]]:
        self._words = self._words or _started(_read, self.start_layout(), self.picture)
        return self._words


def _started[Result](work: Callable[..., Result], *arguments: Any) -> Future[Result]:
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work, *arguments)
    pool.shutdown(wait=False)
    return future


def _glance(picture: Image.Image) -> Scene:
    from plot2api_jax.reading.scene import glance_at  # a lone plot's names need no OpenCV

    return glance_at(picture)


def _lay_out(glance: Future[Scene]) -> Layout:
    scene = glance.result()
    from plot2api_jax.reading.layout import lay_out

    return lay_out(scene)


def _read(layout: Future[Layout], picture: Image.Image) -> list[Word]:
    surveyed = layout.result()  # first, so that two threads never import the reader's modules at once
    from plot2api_jax.reading.reader import find_words

    return find_words(surveyed, picture)


@functools.lru_cache(maxsize=2)
def _remembered(sight: Sight) -> Sight:
    return sight


def sight_of(picture: Image.Image) -> Sight:
    """The last few are kept, since the page asks for a picture's names, then its script, and then corrections."""
    return _remembered(Sight(hashlib.sha256(picture.tobytes()).digest() + str(picture.size).encode(), picture))


def describe(
    sight: Sight, names: Recommendation, catalogue: Catalogue, added: Sequence[str], removed: Sequence[str]
) -> Figure:
    """The figure that a picture shows. Its first panels are those of `names.panels`, in their order."""
    words = sight.start_words().result()
    from plot2api_jax.reading.reader import read_figure

    own = [panel.recommended for panel in names.panels] or [names.recommended] * len(sight.layout.panels)
    samples = [next(iter(catalogue.sample(each)), Panel()) for each in own]
    figure = read_figure(sight.layout, words, samples)
    for panel, each, sample in zip(figure.panels, own, samples, strict=True) if added or removed else ():
        correct(panel, catalogue, [name for name in added if name in each], removed)
        if not panel.series:
            panel.series, panel.projection, panel.y2 = sample.series, sample.projection, None
            panel.x, panel.y = (
                new.model_copy(update={"label": old.label}) for new, old in ((sample.x, panel.x), (sample.y, panel.y))
            )
    return with_samples(figure, catalogue, [name for name in added if name not in catalogue.names(figure)])


def seconded(answer: Answer, sight: Sight, catalogue: Catalogue) -> str | None:
    """The best guess that draws bars or cells, if the segmenter plainly sees those, with ticks or numbers."""

    def share(parts: str) -> float:
        return float((np.sum([sight.layout.scene.coarse(part) for part in parts.split()], 0) > 0.5).mean())

    seen = max(_BLOCKS, key=share)
    if share(seen) < _PLAIN_SHARE or not share("x_tick y_tick value"):
        return None
    return next((api.name for api in answer.apis if seen in map(_parts, catalogue.traits([api.name]))), None)


def located(result: Recommendation, sight: Sight, catalogue: Catalogue) -> Recommendation:
    """Each API's heat becomes the mask of what it draws, over its answer's region."""
    panels = tuple(_located(panel, sight, catalogue) for panel in result.panels)
    return dataclasses.replace(_located(result, sight, catalogue), panels=panels)


def _located[AnyAnswer: Answer](answer: AnyAnswer, sight: Sight, catalogue: Catalogue) -> AnyAnswer:
    scene = sight.layout.scene
    from plot2api_jax.reading.boxes import Box

    region = scene.from_picture(Box(*np.multiply(answer.region, sight.picture.size * 2).tolist()))
    rows = _cells(region.top / scene.box.height, region.bottom / scene.box.height, scene.masks.shape[0])
    columns = _cells(region.left / scene.box.width, region.right / scene.box.width, scene.masks.shape[1])
    masks = scene.masks[np.ix_(rows, columns)]
    apis = []
    for api in answer.apis:
        entry, heat = catalogue.entries.get(api.name), api.heat
        if entry and entry.draws:
            parts = [PARTS.index(part) for part in _parts(entry.draws[0]).split()]
            heat = masks[..., parts].max(2) * (api.recommended or api.score >= _UNSEEN)
        apis.append(dataclasses.replace(api, heat=heat))
    return dataclasses.replace(answer, apis=tuple(apis))


def _parts(trait: Trait) -> str:
    if trait.mark:
        return _PARTS.get(trait.mark, "field")
    return (
        "error" if trait.errors else "reference" if trait.reference else "polar wedge" if trait.projection else "frame"
    )


def _cells(start: float, end: float, total: int) -> np.ndarray:
    """Evenly spaced cells of a mask between two fractions of its side."""
    middles = np.linspace(start, end, 2 * min(total, _HEAT_SIDE) + 1)[1::2]
    return np.clip((middles * total).astype(int), 0, total - 1)
