"""Heat maps: the grid of cells, each cell's colour, and the number that is printed in it or that its colour means."""

import numpy as np

from plot2api_jax.figure import Series, Table
from plot2api_jax.reading import colours, numbers, shades
from plot2api_jax.reading.boxes import Box, clusters
from plot2api_jax.reading.plot import Plot

_MOST_CELLS = 40  # along a side


def read(plot: Plot) -> list[Series]:
    words = [word for word in plot.words if plot.box.holds(word.box.x, word.box.y) and not word.used]
    words = [word for word in words if word.role == "value" or numbers.parse(word.text)]
    columns, rows = _count(plot, words), _count(plot.turned(), words)
    cells = [
        Box(
            c * plot.width / columns,
            r * plot.height / rows,
            (c + 1) * plot.width / columns,
            (r + 1) * plot.height / rows,
        )
        for r in range(rows)
        for c in range(columns)
    ]
    seen = np.array(
        [
            np.median(plot.pixels[cell.grown(-0.1 * cell.width, -0.1 * cell.height).slices][::2, ::2], axis=(0, 1))
            for cell in cells
        ]
    )
    texts = [""] * len(cells)
    for word in words:
        box = plot.place_of(word.box)
        index = min(int(box.y / plot.height * rows), rows - 1) * columns + min(
            int(box.x / plot.width * columns), columns - 1
        )
        texts[index], word.used = f"{texts[index]}\n{word.text}".strip(), True
    read = [numbers.parse(text.partition("\n")[0]) if text else None for text in texts]
    known = np.array([number.figures if number else np.nan for number in read])
    likely = np.array([plot.mask("cells")[cell.slices].mean() for cell in cells])
    empty = (
        (colours.apart(seen, plot.scene.paper) < 2)
        & np.isnan(known)
        & ((likely < 0.5) | (np.isfinite(known).mean() > 0.3))
    )
    if empty.all():
        return []
    series = Series(mark="heatmap", origin="relative")
    name, along = shades.identify(seen[~empty])
    values = np.zeros(len(cells))
    values[~empty] = np.round(along, 2)
    if plot.shades:
        name, measured = shades.read(seen, plot.shades)
        values, series.origin = np.array(measured), plot.shades.scale.origin
    sure = np.isfinite(known)
    if sure.sum() > max(0.4 * (~empty).sum(), 2) and np.ptp(values[sure]) > 0:
        # Colour and number go together, which shows up a number that was misread and fills in one that was missed.
        slope, offset = _line(values[sure], known[sure])
        expected, slack = slope * values + offset, 0.08 * np.ptp(np.percentile(known[sure], (3, 97)))
        known = np.where(np.abs(known + expected) < np.abs(known - expected) - slack, -known, known)
        agrees = np.abs(known - expected) <= slack
        if agrees.sum() < 0.7 * sure.sum():
            agrees = sure
        step = max(slack / 20, 1e-9)
        values = np.where(agrees, known, [numbers.rounded(value, step) for value in expected])
        name = shades.reverse(name) if slope < 0 and not plot.shades else name
        series.origin = "printed" if agrees[~empty].all() else "measured"
    across, down = _places(plot, columns), _places(plot.turned(), rows)
    cells_values = [None if gap else float(value) for value, gap in zip(values, empty, strict=True)]
    series.data = Table(place=across * rows, row=[row for row in down for _ in range(columns)], value=cells_values)  # type: ignore[arg-type]
    series.colour_map = name
    if any(texts):
        filled = [i for i, text in enumerate(texts) if text and read[i]]
        fitting = [i for i in filled if read[i].format.format(values[i]) == texts[i].replace("−", "-")]  # type: ignore[union-attr]  # noqa: RUF001
        if len(fitting) > 0.8 * (~empty).sum():
            series.value_format = numbers.shared_format([texts[i] for i in fitting], values[fitting].tolist())
        if not series.value_format:
            series.data.label = texts
    return [series]


def _line(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """The median of the slopes between pairs, which wild values do not move."""
    some = slice(None, None, len(x) // 60 + 1)
    run, rise = (np.subtract.outer(each[some], each[some]) for each in (x, y))
    far = run > 0.2 * np.ptp(x[some])
    slope = float(np.median(rise[far] / run[far])) if far.any() else 0.0
    return slope, float(np.median(y - slope * x))


def _count(plot: Plot, words: list) -> int:
    """The fewest equal columns whose borders are where the colour changes."""
    pixels = plot.pixels[:: plot.height // 120 + 1]
    steps = colours.apart(pixels[:, 1:], pixels[:, :-1]) * ~plot.lettered[:: plot.height // 120 + 1, 1:]
    change = np.maximum((steps > 2).mean(0) - 0.12, 0)
    change[:3] = change[-3:] = 0
    counts = np.arange(1, min(_MOST_CELLS, plot.width // 6) + 1)
    phases = (np.arange(len(change)) + 1) / plot.width * counts[:, None]
    on_border = np.abs(phases - np.round(phases)) * (plot.width / counts[:, None]) <= 2.6
    chance = on_border.mean(1)
    fit = (on_border @ change / max(change.sum(), 1e-6) - chance) / (1.01 - chance)
    fit[len(plot.across.places) - 1 : len(plot.across.places)] += 0.15
    printed = len(clusters((plot.place_of(word.box).x for word in words), 2 * plot.cell))
    fit[printed - 1 : printed] += 0.15
    return int(
        counts[fit.argmax()]
        if len(counts) and (fit.max() > 0.3 or not change.any())
        else min(_MOST_CELLS // 2, max(len(counts), 1))
    )


def _places(plot: Plot, count: int) -> list[float] | list[str]:
    scale, width = plot.across, plot.width / count
    middles = (np.arange(count) + 0.5) * width
    if scale.numbered and len(scale.places) < 0.7 * count:
        first, second = (scale.exact(x) for x in (width / 2, 1.5 * width))
        if scale.kind == "log":
            return [scale.value(x) for x in middles]
        first, step = (numbers.rounded(each, abs(second - first) / 30) for each in (first, second - first))
        return [round(first + i * step, 12) for i in range(count)]
    names = [name.rstrip() for name in scale.names]
    if len(names) != count:
        names = [
            next((name for name, at in zip(names, scale.places, strict=True) if abs(at - x) < width / 2), "")
            for x in middles
        ]
    scale.name_places(names, middles.tolist())
    return scale.names
