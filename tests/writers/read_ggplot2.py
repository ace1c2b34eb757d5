"""Runs ggplot2 scripts in one R process, and reads what each drew from `ggplot_build`."""

import json
import math
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.writers.drawn import Drawn, DrawnPanel, Item

WORKED_OUT = {
    **{"StatContour": "contour", "StatContourFilled": "contour", "StatDensity": "density", "StatBindot": "dots"},
    **{"StatQq": "qq", "StatSmooth": "fit", "StatQuantile": "fit", "StatSf": "map", "GeomMap": "map"},
    **dict.fromkeys(("StatBin2d", "StatBinhex", "StatDensity2d"), "bins"),
}


def run(scripts, folder, only_run=False):
    """For each script, what R found: with `error` if it failed, warned or printed a message."""
    rscript = shutil.which(os.environ.get("PLOT2API_RSCRIPT", "Rscript")) or pytest.skip("Rscript is not on PATH")
    paths = [folder / f"{index}.R" for index in range(len(scripts))]
    for path, script in zip(paths, scripts, strict=True):
        path.write_text(script, encoding="utf-8")
    settings = {"LC_ALL": "C.UTF-8", "R_ENABLE_JIT": "0", "R_NSIZE": "5M", "ONLY_RUN": "1" * only_run}
    command = [rscript, Path(__file__).with_suffix(".R"), *paths]
    done = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return [_decoded(json.loads(line)) for line in done.stdout.splitlines()]


def _decoded(value):
    if isinstance(value, dict):
        return {key: _decoded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_decoded(item) for item in value]
    return bytes.fromhex(value).decode() if isinstance(value, str) else value


def drawn(found) -> Drawn:
    assert "error" not in found, found["error"]
    result, placed = Drawn([], found.get("words", [])), 0
    for plot in found["plots"]:
        if "note" in plot:
            result.words += plot["note"]
            continue
        panels = [_panel(plot, index) for index in range(len(plot["panels"]))]
        (result if len(panels) > 1 else panels[0]).words += plot["words"]
        if plot["inset"][0]:
            panels[0].cell = None
        elif found.get("rows"):
            panels[0].cell = (found["rows"][placed] - 1, found["lefts"][placed] - 1)
        elif found.get("columns"):
            panels[0].cell = divmod(placed, found["columns"][0])
        placed += not plot["inset"][0]
        result.panels += panels
    return result


def _inverse(scale, letter):
    """From a scale's positions back to the description's numbers."""
    [kind] = scale["kind"]
    if kind == "discrete":
        return (lambda at: at - 1) if letter == "x" else (lambda at: len(scale["levels"]) - at)
    return {"log-10": lambda at: 10**at, "reverse": lambda at: -at}.get(kind, lambda at: at)


def _panel(plot, index) -> DrawnPanel:
    view = plot["panels"][index]
    x, y = _inverse(view["x"], "x"), _inverse(view["y"], "y")
    panel = DrawnPanel(words=list(view["title"]), cell=tuple(at - 1 for at in view["cell"]))
    panel.log = tuple(view[letter]["kind"] == ["log-10"] for letter in "xy")
    panel.order = (view["x"].get("levels", []), view["y"].get("levels", [])[::-1])
    ranges, second = view["ranges"], view["y"].get("second")
    if len(ranges) == 4:
        panel.limits = (tuple(map(x, ranges[:2])), tuple(map(y, ranges[2:])))
    for layer in plot["layers"]:
        rows = [
            dict(zip(layer["data"], cells, strict=True)) for cells in zip(*dict(layer["data"]).values(), strict=True)
        ]
        rows = [row for row in rows if int(row["PANEL"]) == index + 1]
        panel.words += [row["label"] for row in rows if row.get("label")]
        for row in rows:
            for item in _items(layer["kinds"], row, plot["theta"] == ["y"]):
                if None in item.x + item.y:
                    continue
                if second and item.kind in ("vertex", "point"):
                    slope = (second[1] - second[0]) / (ranges[3] - ranges[2])
                    other = tuple(second[0] + slope * (at - ranges[2]) for at in item.y)
                    panel.items.append(Item(item.kind, item.colour, tuple(map(x, item.x)), other))
                item.x, item.y = tuple(map(x, item.x)), tuple(map(y, item.y))
                panel.items.append(item)
    return panel


def _items(kinds, row, pie):
    geom, stat, position = kinds
    colour, fill = (str(row.get(name)).lower()[:7] for name in ("colour", "fill"))
    flipped = bool(row.get("flipped_aes"))
    along, across = "yx" if flipped else "xy"
    scale = 100 if position == "PositionFill" else 1

    def item(kind, colour, place, values):
        return Item(kind, colour, **{along: place, across: values})

    def cells(*names):
        return tuple(row.get(name) for name in names)

    ends = tuple(end and scale * end for end in cells(f"{across}min", f"{across}max"))
    if kind := WORKED_OUT.get(stat) or WORKED_OUT.get(geom):
        yield from (Item(kind, one) for one in (colour, fill))
    elif geom in ("GeomCol", "GeomBar") and pie:
        yield Item("wedge", fill, z=(row["ymax"] - row["ymin"],))
    elif geom in ("GeomCol", "GeomBar"):
        yield item("bar", fill if fill != "none" else colour, cells(along), ends)
    elif "z" in row:
        yield Item("cell", None, cells("x"), cells("y"), cells("z"))
    elif geom in ("GeomRect", "GeomTile"):
        xs, ys = cells("xmin", "xmax"), cells("ymin", "ymax")
        if math.isinf(xs[0]) or math.isinf(ys[0]):
            yield Item("reference", fill, **({"y": ys} if math.isinf(xs[0]) else {"x": xs}))
        else:
            yield Item("block", fill, xs, ys)
    elif geom in ("GeomArea", "GeomRibbon"):
        yield item("area", fill, cells(along), ends)
    elif geom in ("GeomLine", "GeomPath", "GeomStep", "GeomPolygon"):
        yield Item("vertex", colour if colour != "none" else fill, cells("x"), cells("y"))
    elif geom == "GeomBoxplot":
        middles = cells(*(f"{'x' * flipped}{name}" for name in ("lower", "middle", "upper")))
        yield item("box", fill if fill != "white" else colour, cells(along), (ends[0], *middles, ends[1]))
    elif geom == "GeomViolin":
        yield item("violin", fill, cells(along), ())
    elif geom in ("GeomSegment", "GeomCurve", "GeomSpoke"):
        xs, ys = cells("x", "xend"), cells("y", "yend")
        yield Item("segment", colour, xs, ys)
        if xs[0] == xs[1] or ys[0] == ys[1]:
            yield Item("range", colour, *((xs[:1], ys) if xs[0] == xs[1] else (xs, ys[:1])))
            yield Item("tick", colour, (sum(xs) / 2,), (sum(ys) / 2,))
    elif geom == "GeomRug":
        yield Item("tick", colour, cells("x"))
    elif geom in ("GeomHline", "GeomVline"):
        letter = "y" if geom == "GeomHline" else "x"
        yield Item("reference", colour, **{letter: cells(f"{letter}intercept")})
    elif geom == "GeomAbline":
        yield Item("sloped", colour, z=cells("intercept", "slope"))
    if geom in ("GeomErrorbar", "GeomLinerange", "GeomPointrange", "GeomCrossbar"):
        yield item("range", colour, cells(along), ends)
    if geom in ("GeomPoint", "GeomPointrange", "GeomText"):
        yield Item("text" if geom == "GeomText" else "point", colour, cells("x"), cells("y"))
