"""The Python interface."""

import collections
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from plot2api_jax.adapters.adapter import sigmoid
from plot2api_jax.adapters.files import find_adapter, load_adapter, shipped_adapter
from plot2api_jax.errors import ConfigError, ImageError
from plot2api_jax.images import Box, ImageSource, read_image
from plot2api_jax.images.preprocess import content_box
from plot2api_jax.recommend.decision import recommended
from plot2api_jax.recommend.heat import heat, occlusion
from plot2api_jax.recommend.panels import PixelBox, find_panels
from plot2api_jax.recommend.result import Answer, Api, Heat, Panel, Recommendation
from plot2api_jax.recommend.scorer import Scorer

# While one thread waits for the model, the others decode.
_THREADS = 3


class Recommender:
    """Names the APIs that draw a picture. One instance may be shared between threads.

    Give a `language` ("python", the default, or "r") for an adapter that ships, or an `adapter` folder or hub id.
    `backbone` is a local copy of the adapter's backbone, for machines with no network.
    """

    def __init__(
        self, language: str | None = None, *, adapter: str | Path | None = None, backbone: str | Path | None = None
    ) -> None:
        if language is not None and adapter is not None:
            raise ConfigError("give a language or an adapter, not both")
        folder = shipped_adapter(language or "python") if adapter is None else find_adapter(adapter)
        self.adapter = load_adapter(folder, None if backbone is None else str(backbone))
        self.scorer = Scorer(self.adapter)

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
        if top is not None and top < 1:
            raise ConfigError(f"top must be 1 or more, not {top}")
        picture = read_image(image, page=page, crop=crop)
        whole = self._answer(picture, (0, 0, *picture.size), top, occlude)
        parts = [
            Panel(**vars(self._answer(picture, box, top, occlude=False)), box=_fractions(box, picture))
            for box in (find_panels(picture) if panels else [])
        ]
        return Recommendation(**vars(whole), panels=tuple(parts))

    def recommend_many(self, images: Iterable[ImageSource], **options: Any) -> Iterator[Recommendation | ImageError]:
        """`recommend` for each picture, in order, reading only a few ahead. A bad picture yields its error."""

        def attempt(image: ImageSource) -> Recommendation | ImageError:
            try:
                return self.recommend(image, **options)
            except ImageError as error:
                return error

        pending: collections.deque[Future[Recommendation | ImageError]] = collections.deque()
        with ThreadPoolExecutor(_THREADS) as pool:
            for image in images:
                pending.append(pool.submit(attempt, image))
                if len(pending) >= _THREADS:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()

    def _answer(self, picture: Image.Image, box: PixelBox, top: int | None, occlude: bool) -> Answer:
        adapter, catalogue, part = self.adapter, self.adapter.catalogue, picture.crop(box)
        pixels = adapter.spec.preprocessing(part)
        scores = self.scorer(pixels[None])
        logits = scores.logits[0]
        evidence = None if scores.evidence is None else scores.evidence[0]
        if evidence is None and occlude:
            evidence = occlusion(self.scorer, pixels)
        blank = content_box(part) is None
        chosen = recommended(adapter, scores.logits)[0] & (not blank)
        order = np.argsort(-logits[: len(adapter.labels)], kind="stable")
        names = tuple(adapter.labels[i] for i in order if chosen[i])
        apis = tuple(
            self._api(
                i, float(sigmoid(logits[i])), bool(chosen[i]), None if evidence is None else heat(evidence[..., i])
            )
            for i in order[:top]
        )
        reason = "this does not look like a plot" if adapter.detects_plots else "no API is likely enough"
        seen = np.add(adapter.spec.preprocessing.box(part), box[:2] * 2)
        return Answer(
            language=catalogue.language if catalogue else None,
            apis=apis,
            recommended=names,
            code=catalogue.script(names) or None if catalogue else None,
            message="the picture is blank" if blank else None if names else reason,
            region=_fractions(tuple(seen.tolist()), picture),
        )

    def _api(self, index: int, score: float, chosen: bool, where: Heat | None) -> Api:
        label, catalogue = self.adapter.labels[index], self.adapter.catalogue
        entry = catalogue.entries.get(label) if catalogue else None
        if entry is None:
            return Api(label, score, chosen, heat=where)
        texts = (entry.call, entry.docs, entry.use, entry.equivalent)
        call, docs, use, equivalent = (text or None for text in texts)
        return Api(label, score, chosen, call, docs, use, equivalent, where)


def _fractions(box: PixelBox, picture: Image.Image) -> Box:
    left, top, right, bottom = (round(edge / side, 5) for edge, side in zip(box, picture.size * 2, strict=True))
    return left, top, right, bottom
