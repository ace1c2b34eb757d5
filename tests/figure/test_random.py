"""Random figures are repeatable and well formed, and between them use the whole description."""

from typing import get_args

import pytest

from plot2api_jax.figure import Figure, Mark, Panel, Series, Table
from plot2api_jax.figure.random import random_figure
from plot2api_jax.figure.series import Variant


@pytest.fixture(scope="module")
def figures():
    return [random_figure(seed) for seed in range(600)]


def changed(parts):
    return {name for part in parts for name in part.model_dump(exclude_defaults=True)}


def test_a_seed_fixes_the_figure(figures):
    assert random_figure(7) == figures[7] != figures[8]
    assert all(Figure.model_validate_json(figure.model_dump_json()) == figure for figure in figures[:50])


def test_every_mark_variant_and_option_comes_up(figures):
    panels = [panel for figure in figures for panel in figure.panels]
    series = [one for panel in panels for one in panel.series]
    assert {one.mark for one in series} == set(get_args(Mark))
    assert {one.variant for one in series} == {None, *get_args(Variant)}
    assert changed(series) == set(Series.model_fields) - {"source"}
    assert changed(one.data for one in series) == set(Table.model_fields)
    assert changed(panels + [inset for panel in panels for inset in panel.insets]) == set(Panel.model_fields)
    assert {len(figure.panels) for figure in figures} == {1, 2, 3, 4, 5, 6}
    assert {panel.x.scale for panel in panels} == {"linear", "log", "date", "category"}


def test_named_series_have_a_legend_and_their_own_colours(figures):
    for figure in figures:
        for panel in figure.panels:
            named = [one.colour for one in panel.series if one.name]
            assert len(set(named)) == len(named)
            assert not named or panel.legend or figure.legend


@pytest.mark.parametrize("mark", get_args(Mark))
def test_only_the_marks_asked_for_are_used(mark):
    figures = [random_figure(seed, marks=[mark]) for seed in range(12)]
    assert {one.mark for figure in figures for panel in figure.panels for one in panel.series} == {mark}
