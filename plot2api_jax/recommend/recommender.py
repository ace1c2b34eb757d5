"""The Python interface."""

import collections
import dataclasses
import numbers
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from plot2api_jax.adapters.files import find_adapter, load_adapter, shipped_adapter
from plot2api_jax.catalogue import find_label
from plot2api_jax.errors import ConfigError, DataError, ImageError
from plot2api_jax.figure.table import Sheet, TableSource, read_sheet
from plot2api_jax.images import Box, ImageSource, read_image
from plot2api_jax.images.preprocess import content_box
from plot2api_jax.recommend import naming
from plot2api_jax.recommend.describing import Sight, describe, located, seconded, sight_of
from plot2api_jax.recommend.explanation import draw_explanation
from plot2api_jax.recommend.heat import occlusion
from plot2api_jax.recommend.lone_plot import is_lone_plot
from plot2api_jax.recommend.redrawing import Redrawing
from plot2api_jax.recommend.result import Answer, PanelAnswer, Recommendation
from plot2api_jax.recommend.scorer import Scorer
from plot2api_jax.recommend.scripts import is_described, language_for, library_for, sample_script

# While one thread waits for the model, the others decode. Each costs memory, so there are no more than cores.
_THREADS = 3 if (os.process_cpu_count() or 1) > 2 else 2
_AHEAD = 4  # so that a slow picture leaves no thread idle
_FILES = (str, bytes, os.PathLike)
Names = str | Iterable[str]


@dataclasses.dataclass(frozen=True)
class _Wishes:
    """What the user asked of the script, checked before any picture is read."""

    code: bool
    library: str
    sheet: Sheet | None
    added: list[str]
    removed: list[str]


class Recommender:
    """Names the APIs that draw a picture, and writes a script that draws it. Threads may share an instance.

    Give a `language` ("python" or "r") for an adapter that ships, or an `adapter` folder or hf://owner/name.
    `library` is that of the scripts: matplotlib, seaborn, plotly or ggplot2. Alone, it implies its language.
    `backbone` is a local copy of the adapter's backbone, for machines with no network.
    `dtype`, "float32" or "bfloat16", runs the model in JAX; without it a shipped adapter runs on a CPU in 8 bits.
    """

    def __init__(
        self,
        language: str | None = None,
        *,
        library: str | None = None,
        adapter: str | Path | None = None,
        backbone: str | Path | None = None,
        dtype: str | None = None,
    ) -> None:
        if language is not None and adapter is not None:
            raise ConfigError("give a language or an adapter, not both")
        folder = shipped_adapter(language_for(language, library)) if adapter is None else find_adapter(adapter)
        self.adapter = load_adapter(folder, None if backbone is None else str(backbone))
        self.library = library
        self._wishes(code=True)
        self.scorer = Scorer(self.adapter, dtype)

    def recommend(
        self,
        image: ImageSource,
        *,
        top: int | None = 5,
        page: int = 1,
        crop: Box | None = None,
        panels: bool = True,
        occlude: bool = False,
        code: bool = True,
        library: str | None = None,
        data: TableSource | None = None,
        with_: Names = (),
        without: Names = (),
    ) -> Recommendation:
        """Takes a path, bytes, a PIL image, an array or a matplotlib figure. `top=None` lists every API.

        `code=False` gives the names and panels alone, sooner. `with_` and `without` correct the names.
        `data` is a table to draw in the picture's style: a path, CSV text or a data frame.
        With `occlude`, `heat` is the best that there is: a shipped adapter's is as sharp as with a script, and a model
        whose head gives none gets it by covering one part of the picture after another.
        """
        _check_top(top)
        wishes = self._wishes(code, library, data, with_, without)
        return self._recommend(read_image(image, page=page, crop=crop), top, panels, occlude, wishes)

    def redraw(
        self,
        image: ImageSource,
        answer: Recommendation,
        *,
        page: int = 1,
        crop: Box | None = None,
        library: str | None = None,
        data: TableSource | None = None,
        with_: Names = (),
        without: Names = (),
    ) -> Recommendation:
        """Adds the figure and script to an earlier `answer` for the same picture, which is not scored again."""
        wishes = self._wishes(True, library, data, with_, without)
        return self._finish(sight_of(read_image(image, page=page, crop=crop)), answer, wishes)

    def recommend_many(
        self,
        images: Iterable[ImageSource],
        *,
        top: int | None = 5,
        page: int = 1,
        crop: Box | None = None,
        panels: bool = True,
        code: bool = True,
        library: str | None = None,
        data: TableSource | None = None,
        with_: Names = (),
        without: Names = (),
    ) -> Iterator[Recommendation | ImageError | DataError]:
        """`recommend` for each picture, in order, reading only a few ahead.

        A bad picture, or one that `data` does not fit, yields its error.
        """
        _check_top(top)
        if isinstance(images, _FILES):
            raise ConfigError("recommend_many takes a list or an iterator of pictures; for one, use recommend")
        wishes = self._wishes(code, library, data, with_, without)

        def read(image: ImageSource) -> Image.Image | ImageError:
            try:
                return read_image(image, page=page, crop=crop)
            except ImageError as error:
                return error

        def answer(item: ImageSource) -> Recommendation | ImageError | DataError:
            picture = read(item) if isinstance(item, _FILES) else item
            if isinstance(picture, ImageError):
                return picture
            try:
                return self._recommend(picture, top, panels, False, wishes)
            except DataError as error:
                return error

        # The caller may draw on a figure or an array again as soon as it is asked for the next, so those are read here.
        return _in_threads(answer, (image if isinstance(image, _FILES) else read(image) for image in images))

    def explain(self, image: ImageSource, *, page: int = 1, crop: Box | None = None) -> Image.Image:
        """A picture that shows where each recommended API was seen."""
        picture = read_image(image, page=page, crop=crop)
        return draw_explanation(picture, self._name(sight_of(picture), None, panels=False, occlude=True))

    def _wishes(
        self,
        code: bool,
        library: str | None = None,
        data: TableSource | None = None,
        with_: Names = (),
        without: Names = (),
    ) -> _Wishes:
        catalogue, library = self.adapter.catalogue, library or self.library
        added, removed = (
            [
                find_label(name, self.adapter.labels, catalogue)
                for name in ([names] if isinstance(names, str) else names)
            ]
            for names in (with_, without)
        )
        if both := [name for name in added if name in removed]:
            raise ConfigError(f"{both[0]} cannot be both added and left out")
        if library and catalogue is None:
            raise ConfigError(f"this adapter has no catalogue, so it gives no script for {library}")
        if data is not None and not (code and catalogue and catalogue.described):
            raise ConfigError(
                "a table needs a script to go into" if not code else "this adapter's scripts take no table"
            )
        sheet = None if data is None else read_sheet(data)
        return _Wishes(code, library_for(catalogue, library), sheet, added, removed)

    def _recommend(
        self, picture: Image.Image, top: int | None, panels: bool, occlude: bool, wishes: _Wishes
    ) -> Recommendation:
        sight, catalogue = sight_of(picture), self.adapter.catalogue
        if wishes.code and catalogue and catalogue.described:
            sight.start_words()
        return self._finish(sight, self._name(sight, top, panels, occlude), wishes)

    def _name(self, sight: Sight, top: int | None, panels: bool, occlude: bool) -> Recommendation:
        picture, catalogue = sight.picture, self.adapter.catalogue

        def answer(box: tuple[int, ...], occlude: bool) -> Answer:
            return self._answer(picture, (box[0], box[1], box[2], box[3]), occlude)

        search = sight.start_glance() if panels and not is_lone_plot(picture) else None
        whole = answer((0, 0, *picture.size), occlude and not self.adapter.shipped)
        if panels and self.adapter.shipped and catalogue and (whole.message or "").startswith(naming.NOT_SURE):
            whole = naming.perhaps(whole, seconded(whole, sight, catalogue))
        boxes = sight.panel_boxes() if search else []
        parts = [PanelAnswer(**vars(answer(box, False)), box=_fractions(box, picture)) for box in boxes]
        result = naming.shortened(naming.combined(whole, parts, catalogue), top)
        return self._located(result, sight) if occlude else result

    def _located(self, result: Recommendation, sight: Sight) -> Recommendation:
        """A user's own model is explained by its own evidence."""
        catalogue = self.adapter.catalogue
        return located(result, sight, catalogue) if self.adapter.shipped and catalogue else result

    def _answer(self, picture: Image.Image, box: tuple[int, int, int, int], occlude: bool) -> Answer:
        preprocessing, part = self.adapter.spec.preprocessing, picture.crop(box)
        seen = preprocessing.box(part)
        pixels = dataclasses.replace(preprocessing, trim=False)(part.crop(seen))
        scores = self.scorer(pixels[None])
        evidence = None if scores.evidence is None else scores.evidence[0]
        if evidence is None and occlude:
            evidence = occlusion(self.scorer, pixels)
        blank = seen == (0, 0, *part.size) and content_box(part) is None
        region = _fractions(np.add(seen, box[:2] * 2).tolist(), picture)
        return naming.answer_from(self.adapter, scores.logits[0], evidence, region, blank)

    def _finish(self, sight: Sight, named: Recommendation, wishes: _Wishes) -> Recommendation:
        """Corrects the names, and writes the scripts for them."""
        result, catalogue = naming.corrected(named, wishes.added, wishes.removed), self.adapter.catalogue
        if not wishes.code or catalogue is None:
            return result
        result, figure = self._located(result, sight), None
        if any(is_described(catalogue, answer.recommended) for answer in result.panels or [result]):
            figure = Redrawing(**dict(describe(sight, result, catalogue, wishes.added, wishes.removed)))
            figure = figure.with_data(wishes.sheet) if wishes.sheet else figure
        elif wishes.sheet and result.recommended:
            raise DataError(f"a {result.recommended[0]} chart is not redrawn, so it takes no table")

        def script(answer: Answer, number: int | None = None) -> str | None:
            if figure and number is None:
                return figure.script(wishes.library)
            if figure and number is not None and is_described(catalogue, answer.recommended):
                return figure.alone(number).script(wishes.library)
            return sample_script(catalogue, answer.recommended, wishes.library) or None

        panels = tuple(dataclasses.replace(panel, code=script(panel, n)) for n, panel in enumerate(result.panels))
        code = script(result)
        # An unusual kind's example is in a library of its own.
        library = wishes.library if figure or (code and not catalogue.described) else None
        return dataclasses.replace(result, code=code, panels=panels, figure=figure, library=library)


def _check_top(top: int | None) -> None:
    if top is not None and not (isinstance(top, numbers.Integral) and top >= 1):
        raise ConfigError(f"top must be a whole number from 1 up, or None for all, not {top!r}")


def _in_threads[Result](work: Callable[[Any], Result], items: Iterable[Any]) -> Iterator[Result]:
    """`Executor.map` would take in all the items first."""
    pending: collections.deque[Future[Result]] = collections.deque()
    pool = ThreadPoolExecutor(_THREADS)
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) == _AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _fractions(box: Sequence[int], picture: Image.Image) -> Box:
    left, top, right, bottom = (round(edge / side, 5) for edge, side in zip(box, picture.size * 2, strict=True))
    return left, top, right, bottom
