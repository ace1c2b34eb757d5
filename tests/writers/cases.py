"""Descriptions that the tests of several writers use."""

import csv

from plot2api_jax.figure import Axis, Figure, Legend, Panel, Series, Table
from plot2api_jax.figure.table import long_table, with_table


def grouped_bars(**options):
    regions = ["North", "East", "South", "West"]
    series = [
        Series(
            mark="bar", name=name, colour=colour, data=Table(place=regions, value=[12.5, 30, 21.2, at + 8]), **options
        )
        for at, (name, colour) in enumerate({"2022": "#1b9e77", "2023": "#d95f02", "2024": "#7570b3"}.items())
    ]
    x = Axis(scale="category", categories=regions, label="Region")
    panel = Panel(series=series, title="Sales by region", x=x, y=Axis(label="Sales (million €)"), legend=Legend())
    return Figure(panels=[panel], size=(7, 4))


def misread_figures():
    """Loose ends that descriptions read from pictures often have, and that still have one right drawing."""
    found = {name: grouped_bars(stacked="stack" in name) for name in ("gap", "gap in a stack", "missing bar", "log")}
    found |= {"line between categories": grouped_bars(), "empty category": grouped_bars()}
    for name in ("gap", "gap in a stack"):
        found[name].panels[0].series[0].data.value[1] = None
    found["missing bar"].panels[0].series[1].data = Table(place=["East", "West"], value=[3, 4])
    found["log"].panels[0].y.scale = "log"
    found["log"].panels[0].series = [Series(mark="point", data=Table(place=["North", "East"], value=[1e-9, 5e12]))]
    found["line between categories"].panels[0].series.append(
        Series(mark="line", colour="#000000", data=Table(place=[0.1, 1.5, 2.9], value=[1, 2, 3]))
    )
    found["empty category"].panels[0].x.categories.insert(1, "Nowhere")
    return found


def filed_figures(folder):
    """Figures whose scripts read a wide table and long ones. Each of their values ends in .125."""
    wide = folder / 'my "sales".csv'
    rows = [(day, f"{day},125", "" if day == 7 else f"{2 * day},125") for day in range(150)]
    with wide.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("Day", "NA", "Online"), *rows])
    style = Series(mark="line", name="A", colour="#112233", data=Table(place=[0, 1], value=[1, 2]))
    yield with_table(Figure(panels=[Panel(series=[style], legend=Legend())]), wide)
    names = [f"{letter}{letter}" for letter in "lkjihgfedcba"]
    table = Table(place=names * 6, value=[at * 37 % 101 + 0.125 for at in range(72)])
    series = [Series(mark="violin", data=table, origin="given", name=name) for name in "AB"]
    figure = Figure(panels=[Panel(series=series, x=Axis(scale="category", categories=names), legend=Legend())])
    (folder / "long.csv").write_text(long_table(figure), encoding="utf-8")
    yield with_table(figure, folder / "long.csv")
