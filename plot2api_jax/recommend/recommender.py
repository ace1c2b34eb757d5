"""The Python interface."""

import collections
import numbers
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from PIL import Image

from plot2api_jax.adapters.adapter import sigmoid
from plot2api_jax.adapters.files import find_adapter, load_adapter, shipped_adapter
from plot2api_jax.errors import ConfigError, ImageError
from plot2api_jax.images import Box, ImageSource, read_image
from plot2api_jax.images.preprocess import content_box
from plot2api_jax.recommend.decision import recommended
from plot2api_jax.recommend.explanation import draw_explanation
from plot2api_jax.recommend.heat import Evidence, heat, occlusion
from plot2api_jax.recommend.panels import PixelBox, find_panels
from plot2api_jax.recommend.result import BLANK, Answer, Api, Panel, Recommendation
from plot2api_jax.recommend.scorer import Scorer

# While one thread waits for the model, the others decode.
_THREADS = 3
_FILES = (str, bytes, os.PathLike)
Result = TypeVar("Result")


class Recommender:
    """Names the APIs that draw a picture. One instance may be shared between threads.

    Give a `language` ("python", the default, or "r") for an adapter that ships, or an `adapter` folder or hub id.
    `backbone` is a local copy of the adapter's backbone, for machines with no network.
    `dtype`, "float32" or "bfloat16", runs the model in JAX; without it a shipped adapter runs on a CPU in 8 bits.
    """

    def __init__(
        self,
        language: str | None = None,
        *,
        adapter: str | Path | None = None,
        backbone: str | Path | None = None,
        dtype: str | None = None,
    ) -> None:
        if language is not None and adapter is not None:
            raise ConfigError("give a language or an adapter, not both")
        folder = shipped_adapter(language or "python") if adapter is None else find_adapter(adapter)
        self.adapter = load_adapter(folder, None if backbone is None else str(backbone))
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
    ) -> Recommendation:
        """Takes a path, bytes, a PIL image, an array or a matplotlib figure. `top=None` lists every API.

        With `occlude`, a model whose head gives no `heat` gets it by covering one part of the picture after another.
        """
        _check_top(top)
        return self._recommend(read_image(image, page=page, crop=crop), top, panels, occlude)

    def recommend_many(
        self,
        images: Iterable[ImageSource],
        *,
        top: int | None = 5,
        page: int = 1,
        crop: Box | None = None,
        panels: bool = True,
    ) -> Iterator[Recommendation | ImageError]:
        """`recommend` for each picture, in order, reading only a few ahead. A bad picture yields its error."""
        _check_top(top)
        if isinstance(images, _FILES):
            raise ConfigError("recommend_many takes a list or an iterator of pictures; for one, use recommend")

        def read(image: ImageSource) -> Image.Image | ImageError:
            try:
                return read_image(image, page=page, crop=crop)
            except ImageError as error:
                return error

        def answer(item: ImageSource) -> Recommendation | ImageError:
            picture = read(item) if isinstance(item, _FILES) else item
            return picture if isinstance(picture, ImageError) else self._recommend(picture, top, panels, occlude=False)

        # The caller may draw on a figure or an array again as soon as it is asked for the next, so those are read here.
        return _in_threads(answer, (image if isinstance(image, _FILES) else read(image) for image in images))

    def explain(self, image: ImageSource, *, page: int = 1, crop: Box | None = None) -> Image.Image:
        """A picture that shows where each recommended API was seen."""
        picture = read_image(image, page=page, crop=crop)
        return draw_explanation(picture, self._recommend(picture, top=None, panels=False, occlude=True))

    def _recommend(self, picture: Image.Image, top: int | None, panels: bool, occlude: bool) -> Recommendation:
        whole = self._answer(picture, (0, 0, *picture.size), top, occlude)
        parts = tuple(
            Panel(**vars(self._answer(picture, box, top, occlude=False)), box=_fractions(box, picture))
            for box in (find_panels(picture) if panels else [])
        )
        # A plot beside a table or a photograph is still one plot.
        several = sum(bool(part.recommended) for part in parts) > 1
        return Recommendation(**vars(whole), panels=parts if several else ())

    def _answer(self, picture: Image.Image, box: PixelBox, top: int | None, occlude: bool) -> Answer:
        adapter, catalogue, part = self.adapter, self.adapter.catalogue, picture.crop(box)
        pixels, seen = adapter.spec.preprocessing(part), adapter.spec.preprocessing.box(part)
        scores = self.scorer(pixels[None])
        logits = scores.logits[0]
        evidence = None if scores.evidence is None else scores.evidence[0]
        if evidence is None and occlude:
            evidence = occlusion(self.scorer, pixels)
        blank = seen == (0, 0, *part.size) and content_box(part) is None
        chosen = recommended(adapter, scores.logits)[0] & (not blank)
        order = np.argsort(-logits[: len(adapter.labels)], kind="stable").tolist()
        names = tuple(adapter.labels[i] for i in order if chosen[i])
        reason = "this does not look like a plot" if adapter.detects_plots else "no API is likely enough"
        return Answer(
            language=catalogue.language if catalogue else None,
            apis=tuple(self._api(i, float(sigmoid(logits[i])), bool(chosen[i]), evidence) for i in order[:top]),
            recommended=names,
            code=(catalogue.script(names) or None) if catalogue else None,
            message=None if names else BLANK if blank else reason,
            region=_fractions(np.add(seen, box[:2] * 2).tolist(), picture),
        )

    def _api(self, index: int, score: float, chosen: bool, evidence: Evidence | None) -> Api:
        where = None if evidence is None else heat(evidence[..., index])
        label, catalogue = self.adapter.labels[index], self.adapter.catalogue
        entry = catalogue.entries.get(label) if catalogue else None
        if entry is None:
            return Api(label, score, chosen, heat=where)
        texts = (entry.call, entry.docs, entry.use, entry.equivalent)
        call, docs, use, equivalent = (text or None for text in texts)
        return Api(label, score, chosen, call, docs, use, equivalent, where)


def _check_top(top: int | None) -> None:
    if top is not None and not (isinstance(top, numbers.Integral) and top >= 1):
        raise ConfigError(f"top must be a whole number from 1 up, or None for all, not {top!r}")


def _in_threads(work: Callable[[Any], Result], items: Iterable[Any]) -> Iterator[Result]:
    """`Executor.map` would take in all the items first."""
    pending: collections.deque[Future[Result]] = collections.deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) == _THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _fractions(box: Sequence[int], picture: Image.Image) -> Box:
    left, top, right, bottom = (round(edge / side, 5) for edge, side in zip(box, picture.size * 2, strict=True))
    return left, top, right, bottom
