"""The comment that says where a script's numbers come from."""

from collections.abc import Iterable

from plot2api_jax.figure.series import Origin, Series
from plot2api_jax.writers.literals import comment

SENTENCES: dict[Origin, str] = {
    "printed": "These numbers are printed on the chart.",
    "measured": "These numbers were measured from the picture, so they are approximate.",
    "relative": "The picture has no scale: these numbers are only in proportion.",
    "sample": "Sample numbers, not the picture's: replace them with your own.",
    "given": "Your data.",
}
_CLAUSES: dict[Origin, str] = {
    "printed": "printed on the chart",
    "measured": "measured from the picture, so approximate",
    "relative": "only in proportion, as the picture has no scale",
    "sample": "sample numbers, not the picture's",
    "given": "your data",
}


def origin_comment(series: Iterable[Series]) -> str:
    """Comment lines for data that holds `series`. Where their origins differ, it names the series of each."""
    names: dict[Origin, list[str]] = {}
    for one in series:
        names.setdefault(one.origin, []).append(one.name.strip() or f"the {one.mark}")
    if len(names) == 1:
        return comment(SENTENCES[next(iter(names))])
    lines = (f"{', '.join(dict.fromkeys(group))}: {_CLAUSES[origin]}." for origin, group in names.items())
    return "\n".join(map(comment, lines))
