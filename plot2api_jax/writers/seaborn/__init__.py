"""Scripts for seaborn 0.13: a tidy frame and one call for each mark, on axes that matplotlib makes and dresses."""

from plot2api_jax.figure.description import Figure
from plot2api_jax.writers.matplotlib import marks as matplotlib_marks
from plot2api_jax.writers.matplotlib.group import Group
from plot2api_jax.writers.matplotlib.layout import compose
from plot2api_jax.writers.seaborn.gaps import lacking
from plot2api_jax.writers.seaborn.marks import MARKS

LANGUAGE = "python"


def write(figure: Figure) -> str:
    return compose(figure, _draw).source()


def _draw(group: Group) -> None:
    if missing := lacking(group):
        group.remark(f"seaborn has no {missing}, so matplotlib draws this.")
        matplotlib_marks.draw(group)
    else:
        group.at_once()
        MARKS[group.first.mark](group)
