"""From scores to answers: a panel's, a whole figure's from its panels', and either with the user's corrections."""

import dataclasses
from collections.abc import Sequence

import numpy as np
from jaxtyping import Float

from plot2api_jax.adapters.adapter import Adapter, sigmoid
from plot2api_jax.catalogue import Catalogue
from plot2api_jax.images import Box
from plot2api_jax.recommend.decision import is_plot, recommended
from plot2api_jax.recommend.heat import Evidence, heat
from plot2api_jax.recommend.result import BLANK, Answer, Api, PanelAnswer, Recommendation

NO_PLOT = "this does not look like a plot"
# The best score from which each wording holds.
_WORDINGS = ((0.8, "Draw it with"), (0.5, "Probably"), (0.0, "Perhaps"))
_GUESSES = 3
NOT_SURE = "not sure what this is"


def answer_from(
    adapter: Adapter, logits: Float[np.ndarray, " outputs"], evidence: Evidence | None, region: Box, blank: bool
) -> Answer:
    """It lists every API, and has no script yet."""
    labels, scores = adapter.labels, sigmoid(logits)
    chosen = recommended(adapter, logits[None])[0] & (not blank)
    heats = None if evidence is None else heat(evidence)
    apis = tuple(
        _api(
            adapter.catalogue,
            labels[i],
            float(scores[i]),
            bool(chosen[i]),
            None if heats is None else heats[..., i],
        )
        for i in np.argsort(-adapter.named(logits)["apis"], kind="stable").tolist()
    )
    if blank:
        reason = BLANK
    elif not is_plot(adapter, logits[None])[0]:
        reason = NO_PLOT
    elif apis[0].score < (adapter.calibration.floor or 0):
        guesses = ", ".join(f"{api.name} {api.score:.0%}" for api in apis[:_GUESSES])
        reason = f"{NOT_SURE}; the nearest guesses are {guesses}"
    else:
        reason = "no API is likely enough"
    empty = Answer(adapter.catalogue.language if adapter.catalogue else None, apis, (), None, reason, region, "")
    return _named(empty, [api.name for api in apis if api.recommended], apis[0].score)


def perhaps(answer: Answer, name: str | None) -> Answer:
    return _named(answer, [name], 0.0) if name else answer


def combined(whole: Answer, panels: Sequence[PanelAnswer], catalogue: Catalogue | None) -> Recommendation:
    """A figure's names are its panels', each with its best score. Only the whole can show that it is faceted."""
    plots = [panel for panel in panels if panel.recommended]
    # A plot beside a table or a photograph is still one plot.
    if len(plots) < 2:
        return Recommendation(**vars(whole))
    best = {api.name: api.score for api in sorted((a for p in plots for a in p.apis), key=lambda api: api.score)}
    names = {name for panel in plots for name in panel.recommended}
    for api in whole.apis:
        if catalogue and any(trait.facets for trait in catalogue.traits([api.name])):
            best[api.name] = api.score
            names = names | {api.name} if api.recommended else names - {api.name}
    apis = sorted((dataclasses.replace(api, score=best[api.name]) for api in whole.apis), key=lambda api: -api.score)
    figure = dataclasses.replace(Recommendation(**vars(whole)), apis=tuple(apis), panels=tuple(panels))
    return _named(figure, [api.name for api in apis if api.name in names], min(panel.apis[0].score for panel in plots))


def shortened(result: Recommendation, top: int | None) -> Recommendation:
    panels = tuple(dataclasses.replace(panel, apis=panel.apis[:top]) for panel in result.panels)
    return dataclasses.replace(result, apis=result.apis[:top], panels=panels)


def corrected(result: Recommendation, added: Sequence[str], removed: Sequence[str]) -> Recommendation:
    """What is added goes to the panels that lose a name, or to every plot if none does."""

    def correct[AnyAnswer: Answer](answer: AnyAnswer, more: Sequence[str]) -> AnyAnswer:
        names = list(dict.fromkeys(name for name in (*more, *answer.recommended) if name not in removed))
        if tuple(names) == answer.recommended:
            return answer
        scores = [api.score for api in answer.apis if api.name in names]
        emptied = dataclasses.replace(answer, message="every recommended API was left out")
        return _named(emptied, names, 1.0 if more else max(scores, default=0.0))

    losing = [panel for panel in result.panels if set(panel.recommended) & set(removed)]
    gaining = losing or [panel for panel in result.panels if panel.recommended]
    panels = tuple(correct(panel, added if panel in gaining else ()) for panel in result.panels)
    return dataclasses.replace(correct(result, added), panels=panels)


def _named[AnyAnswer: Answer](answer: AnyAnswer, names: Sequence[str], confidence: float) -> AnyAnswer:
    """Without names, the answer's message stands."""
    wording = next(words for least, words in _WORDINGS if confidence >= least)
    return dataclasses.replace(
        answer,
        apis=tuple(dataclasses.replace(api, recommended=api.name in names) for api in answer.apis),
        recommended=tuple(names),
        message=None if names else answer.message,
        headline=f"{wording}: {', '.join(names)}" if names else f"No answer: {answer.message}",
    )


def _api(
    catalogue: Catalogue | None,
    label: str,
    score: float,
    chosen: bool,
    grid: Float[np.ndarray, "rows columns"] | None,
) -> Api:
    entry = catalogue.entries.get(label) if catalogue else None
    keys = ("call", "docs", "use", "equivalent", "seaborn", "plotly", "install")
    words = {key: getattr(entry, key) or None for key in keys} if entry else {}
    return Api(label, score, chosen, **words, heat=grid)
