"""The Python interface."""

from pathlib import Path

import numpy as np
from jaxtyping import Float

from plot2api_jax.adapters.adapter import sigmoid
from plot2api_jax.adapters.files import find_adapter, load_adapter, shipped_adapter
from plot2api_jax.errors import ConfigError
from plot2api_jax.images import Box, ImageSource, read_image
from plot2api_jax.images.preprocess import content_box
from plot2api_jax.recommend.decision import recommended
from plot2api_jax.recommend.result import Api, Recommendation
from plot2api_jax.recommend.scorer import Scorer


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
        self, image: ImageSource, *, top: int | None = 5, page: int = 1, crop: Box | None = None
    ) -> Recommendation:
        """Takes a path, bytes, a PIL image, an array or a matplotlib figure. `top=None` lists every API."""
        if top is not None and top < 1:
            raise ConfigError(f"top must be 1 or more, not {top}")
        picture = read_image(image, page=page, crop=crop)
        scores = self.scorer(self.adapter.spec.preprocessing(picture)[None])
        return self._answer(scores.logits[0], top, blank=content_box(picture) is None)

    def _answer(self, logits: Float[np.ndarray, " outputs"], top: int | None, blank: bool) -> Recommendation:
        labels, catalogue = self.adapter.labels, self.adapter.catalogue
        chosen = recommended(self.adapter, logits[None])[0] & (not blank)
        order = np.argsort(-logits[: len(labels)], kind="stable")[:top]
        apis = tuple(self._api(labels[i], float(sigmoid(logits[i])), bool(chosen[i])) for i in order)
        names = [api.name for api in apis if api.recommended]
        message = None
        if blank:
            message = "the picture is blank"
        elif not chosen.any():
            message = "this does not look like a plot" if self.adapter.detects_plots else "no API is likely enough"
        if catalogue is None:
            return Recommendation(None, apis, None, message)
        return Recommendation(catalogue.language, apis, catalogue.script(names) or None, message)

    def _api(self, label: str, score: float, chosen: bool) -> Api:
        entry = self.adapter.catalogue.entries.get(label) if self.adapter.catalogue else None
        if entry is None:
            return Api(label, score, chosen)
        return Api(label, score, chosen, entry.call, entry.docs or None, entry.use or None, entry.equivalent or None)
