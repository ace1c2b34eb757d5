"""What the routes ask of the recommenders."""

import collections
import hashlib
import threading
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from PIL import Image

from plot2api_jax import writers
from plot2api_jax.catalogue import LANGUAGES, Catalogue, find_label
from plot2api_jax.errors import ConfigError
from plot2api_jax.images import MAX_BYTES
from plot2api_jax.recommend import naming
from plot2api_jax.recommend.recommender import Recommender
from plot2api_jax.recommend.result import Recommendation
from plot2api_jax.recommend.scripts import language_for, library_for, sample_script
from plot2api_jax.web import schema

# Answers without a script that are kept, by a hash of their picture, for the request that asks for the script.
_REMEMBERED = 8
_BEST_KNOWN_FIRST = ("matplotlib", "seaborn", "plotly", "ggplot2")


class Service:
    def __init__(self, recommenders: Mapping[str, Recommender]) -> None:
        self._recommenders = recommenders
        self.catalogues = {language: one.adapter.catalogue for language, one in recommenders.items()}
        self._names: collections.OrderedDict[tuple[Any, ...], Recommendation] = collections.OrderedDict()
        self._lock = threading.Lock()
        languages = [_language(language, catalogue) for language, catalogue in self.catalogues.items()]
        self.settings = schema.Settings(languages=languages, libraries=self._libraries(), max_bytes=MAX_BYTES)

    def language(self, language: str | None, library: str | None = None) -> str:
        """Checks a language that was asked for, or chooses one."""
        if language is None and library in writers.LIBRARIES and language_for(None, library) in self._recommenders:
            language = language_for(None, library)
        language = (language or next(iter(self._recommenders))).lower()
        known = {name.lower(): name for name in self._recommenders}
        if language not in known:
            raise ConfigError(f"the language must be one of {', '.join(self._recommenders)}")
        return known[language]

    def recommend(self, language: str, options: schema.Options, file: bytes, picture: Image.Image) -> dict[str, Any]:
        recommender = self._recommenders[language]
        asked = options.model_dump(include={"panels", "occlude"})
        key = (hashlib.sha256(file).digest(), language, options.page, options.crop, *asked.values())
        corrections = options.model_dump(include={"library", "with_", "without"})
        if options.code and (names := self._names.get(key)):
            result = recommender.redraw(picture, names, **corrections)
        else:
            result = recommender.recommend(picture, top=None, code=options.code, **asked, **corrections)
        if not (options.code or options.with_ or options.without):
            with self._lock:
                self._names[key] = result
                if len(self._names) > _REMEMBERED:
                    self._names.popitem(last=False)
        return naming.shortened(result, options.top).to_dict(heat=options.heat or options.occlude)

    def holds_plot(self, picture: Image.Image) -> bool:
        recommender = next(iter(self._recommenders.values()))
        return bool(recommender.recommend(picture, code=False).recommended)

    def example(self, language: str, label: str, library: str | None) -> str:
        catalogue = self.catalogues[language]
        if catalogue is None:
            raise ConfigError("this adapter has no catalogue, so it has no examples")
        return sample_script(catalogue, [find_label(label, (), catalogue)], library_for(catalogue, library))

    def _libraries(self) -> list[schema.Library]:
        """The writers' libraries, each with names in its own language if there are any; then each user's catalogue."""
        described = [language for language, catalogue in self.catalogues.items() if catalogue and catalogue.described]
        ordered = dict.fromkeys(name for name in (*_BEST_KNOWN_FIRST, *writers.LIBRARIES) if name in writers.LIBRARIES)
        choices = [
            (library, own if (own := writers.language(library)) in described else described[0])
            for library in (ordered if described else ())
        ]
        choices += [
            (catalogue.name if catalogue else language, language)
            for language, catalogue in self.catalogues.items()
            if language not in described
        ]
        default = next(iter(self.catalogues))
        first = next(
            (choice for choice in choices if choice == (LANGUAGES.get(default), default)),
            next(choice for choice in choices if choice[1] == default),
        )
        return [
            schema.Library(id=name, language=language, first=(name, language) == first) for name, language in choices
        ]


def _language(language: str, catalogue: Catalogue | None) -> schema.Language:
    if catalogue is None:
        return schema.Language(id=language, library=None, entries={})
    entries = {
        label: schema.Entry(
            preview=f"api/preview?language={quote(language)}&label={quote(label)}" if entry.preview else None,
            example=sample_script(catalogue, [label]),
        )
        for label, entry in catalogue.entries.items()
    }
    return schema.Language(id=language, library=catalogue.name, entries=entries)
