"""Lines and steps: a stroke's markers or corners become its rows."""

import itertools

import numpy as np
from jaxtyping import Float

from plot2api_jax.figure import Series, Table
from plot2api_jax.figure.series import Dash
from plot2api_jax.reading import colours, printed, strokes
from plot2api_jax.reading.boxes import Box, clusters, stretches
from plot2api_jax.reading.colours import Colour
from plot2api_jax.reading.marks import errors, markers
from plot2api_jax.reading.marks.following import Stroke
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.strokes import Trace

Points = Float[np.ndarray, "points 2"]


def read(plot: Plot, found: list[Stroke], centres: list[markers.Centre]) -> list[Series]:
    """Takes from `centres` those that are on a line."""
    if len(found) > 1 or not {"line", "step", "errors"} & set(plot.named):
        found = [stroke for stroke in found if plot.scene.sketched or not _is_pointer(stroke, plot)]
    own = _share_out(plot, found, centres)
    loose = [centre for centre in centres if not any(centre in on for on in own)]
    for stroke, on in _through_markers(plot, loose):
        for i in reversed(
            [
                i
                for i, other in enumerate(found)
                if colours.apart(other.colour, stroke.colour) < 50
                and np.nanmedian(np.r_[np.abs(other.trace - stroke.trace), 99]) < plot.cell
            ]
        ):
            del found[i], own[i]
        found, own = [*found, stroke], [*own, on]
    marked = [len(on) >= 3 or (len(on) == 2 and _fits(stroke, on, plot)) for stroke, on in zip(found, own, strict=True)]
    marked = [has and not _is_trend(stroke, on, plot) for has, stroke, on in zip(marked, found, own, strict=True)]
    shared = np.array([centre.x for on, has in zip(own, marked, strict=True) if has for centre in on])
    stations = [
        float(np.median(shared[group])) for group in clusters(shared, 0.6 * plot.cell) if len(group) > 0.4 * sum(marked)
    ]
    seen = [stroke.colour for stroke in found]
    entries = plot.names(seen, ("line", "marker", "label"), [stroke.dash for stroke in found])
    order = sorted(
        range(len(found)),
        key=lambda i: plot.entries.index(e) if (e := entries[i]) else len(plot.entries) + np.nanmean(found[i].trace),
    )
    seconds = dict(zip(order, plot.on_second([seen[i] for i in order], alone=plot.amount("bar") < 10), strict=True))
    series = []
    for i in order:
        stroke, entry, scale = found[i], entries[i], plot.second if seconds[i] and plot.second else plot.down
        step = "step" in plot.named and _is_steps(stroke.trace)
        points = (
            _steps(stroke, plot)
            if step
            else _vertices(plot, stroke, own[i] if marked[i] else [], stations or errors.places(plot))
        )
        if (
            marked[i]
            and not step
            and len(own[i]) < 0.3 * len(points)
            and len(own[i]) > 3
            and "point" in plot.named
            and not _fits(stroke, own[i], plot)
        ):
            marked[i] = False  # a trend through a cloud
        data = Table(place=plot.across.at(points[:, 0]), value=scale.values(points[:, 1]))
        line = Series(mark="step" if step else "line", data=data, origin=scale.origin, lying=plot.lying)
        line.name, line.dash = (
            (entry.name, entry.dash if entry.key == "line" and stroke.dash != "solid" != entry.dash else stroke.dash)
            if entry
            else ("", stroke.dash)
        )
        # Smoothing pales a thin stroke, so its markers or its key may show its ink better.
        shown = [stroke.colour, *(centre.colour for centre in own[i][:9]), *([entry.colour] if entry else [])]
        alike = [each for each in shown if colours.unlike(stroke.colour, each, plot.paper) < 15]
        colour = colours.usual(max(alike or shown, key=lambda each: float(np.linalg.norm(each - plot.paper))), 10)
        line.colour, line.second_axis = plot.ink_code(colour), seconds[i]
        plot.inks.append(colour)
        width = stroke.thickness
        if marked[i]:
            line.marker, width = markers.shape_of(plot, own[i])
            centres[:] = [centre for centre in centres if centre not in own[i]]
        if len(points) <= 40:
            errors.add_to(plot, line, [(x, y) for x, y in points], scale, hidden=width / 2, ink=colour)
            slack = abs(scale.exact(0) - scale.exact(plot.height)) * 0.02
            spots = [Box(x, y, x, y).grown(2 * plot.cell, plot.cell) for x, y in points]
            printed.print_on(line, printed.beside(plot, spots, data.value, slack), slack)
        _take_own_peaks(plot, line, stroke, points, centres)
        series.append(line)
    return series


def _take_own_peaks(plot: Plot, line: Series, stroke: Stroke, points: Points, centres: list[markers.Centre]) -> None:
    """Dashes and error bars raise peaks in the line's ink. They are no points, unless others like them lie apart."""
    alike = [centre for centre in centres if colours.unlike(centre.colour, stroke.colour, plot.paper) < 30]
    own = [
        centre
        for centre in alike
        if abs(np.interp(centre.x, *points.T) - centre.y) < plot.cell
        or (line.data.low and np.abs(points[:, 0] - centre.x).min() < plot.cell)
    ]
    if len(own) > 0.7 * len(alike):
        centres[:] = [centre for centre in centres if centre not in own]


def _is_trend(stroke: Stroke, on: list[markers.Centre], plot: Plot) -> bool:
    """A straight line among points, which runs on beyond those that it happens to meet."""
    return "point" in plot.named and _is_straight(stroke, 1) and not _fits(stroke, on, plot)


def _is_straight(stroke: Stroke, tolerance: float) -> bool:
    ends = strokes.sharpened(stroke.trace, strokes.corners(stroke.trace, 1)[[0, -1]])
    return bool(np.percentile(_misfit(stroke.trace, ends), 93) < tolerance)


def _is_pointer(stroke: Stroke, plot: Plot) -> bool:
    """A short straight stroke in black or grey that the legend does not name, such as the arrow of a note."""
    if np.ptp(stroke.colour) > 30 or any(colours.apart(stroke.colour, entry.colour) < 40 for entry in plot.entries):
        return False
    corners = strokes.corners(stroke.trace, plot.cell)
    return len(corners) <= 2 and np.ptp(corners[:, 0]) < 0.5 * plot.width


def _through_markers(plot: Plot, centres: list[markers.Centre]) -> list[tuple[Stroke, list[markers.Centre]]]:
    """Lines that show little but their markers: a row of one colour, with ink or a line's mask between them."""
    found, mask = [], np.maximum(plot.mask("line"), plot.mask("point"))
    tints = colours.group([centre.colour for centre in centres], 45)
    for tint in set(tints):
        on = sorted((c for c, own in zip(centres, tints, strict=True) if own == tint), key=lambda centre: centre.x)
        xs, ys = np.array([(centre.x, centre.y) for centre in on]).T
        if len(on) < 3 or np.percentile(np.diff(xs), 20) < 0.6 * plot.cell:
            continue
        trace = np.interp(np.arange(plot.width) + 0.5, xs, ys, left=np.nan, right=np.nan)
        columns = np.flatnonzero(np.isfinite(trace))
        ink = np.median([centre.colour for centre in on], axis=0)
        if (dash := _joined(plot, on, ink)) or (
            "point" not in plot.named and (mask[trace[columns].astype(int), columns] > 0.25).mean() > 0.75
        ):
            found.append((Stroke(trace, ink, 2.0, dash or "solid"), on))
    return found


def _joined(plot: Plot, on: list[markers.Centre], ink: Colour) -> Dash | None:
    """The dash of the straight strokes in that ink from each marker to the next, if most of them are there."""
    links = []
    for a, b in itertools.pairwise(on):
        length = np.hypot(b.x - a.x, b.y - a.y)
        shares = np.arange(a.radius + 3, length - b.radius - 3) / length
        if len(shares) > 5:
            aside = np.array([[-1], [0], [1]]) / length
            xs = np.clip(a.x + shares * (b.x - a.x) + aside * (a.y - b.y), 0, plot.width - 1).astype(int)
            ys = np.clip(a.y + shares * (b.y - a.y) + aside * (b.x - a.x), 0, plot.height - 1).astype(int)
            seen, behind = plot.pixels[ys, xs], plot.behind[ys, xs]
            links.append((colours.unlike(seen, ink, behind) < 0.2 * colours.apart(ink, behind)).any(0))
    drawn = [link for link in links if link.mean() > 0.35]
    return strokes.dash_of(max(drawn, key=len), 2) if len(drawn) >= max(0.6 * (len(on) - 1), 2) else None


def _share_out(plot: Plot, found: list[Stroke], centres: list[markers.Centre]) -> list[list[markers.Centre]]:
    """The markers on each stroke. One that several pass through goes to that of its colour."""
    own: list[list[markers.Centre]] = [[] for _ in found]
    paths = [
        np.c_[np.flatnonzero(np.isfinite(whole)) + 0.5, whole[np.isfinite(whole)]]
        for whole in (strokes.filled(s.trace) for s in found)
    ]
    for centre in centres if found else ():
        gaps = np.array([np.hypot(*(path - (centre.x, centre.y)).T).min() for path in paths])
        unlike = np.array([colours.unlike(centre.colour, stroke.colour, plot.paper) for stroke in found])
        best = int((gaps / plot.cell + unlike / 40).argmin())
        if gaps[best] < (0.7 if unlike[best] > 50 else 1.3) * plot.cell + 1:
            own[best].append(centre)
    # Points that merely lie near a trend have many fellows that do not.
    taken = {centre for on in own for centre in on}
    loose = np.array([centre.colour for centre in centres if centre not in taken]).reshape(-1, 3)
    for on in own:
        fellows = [(colours.apart(loose, centre.colour) < 40).sum() for centre in on]
        if on and np.median(fellows) > max(len(on), 3):
            on.clear()
    # Bends, crossings and letters raise faint peaks on a line, which are no markers.
    for on in filter(None, own):
        usual = float(np.percentile([centre.chance for centre in on], 70))
        faint = [centre for centre in on if centre.chance < max(0.55 * usual, 0.25) or usual < 0.4]
        on[:], centres[:] = ([centre for centre in each if centre not in faint] for each in (on, centres))
    return [sorted(on, key=lambda centre: centre.x) for on in own]


def _misfit(trace: Trace, points: Points) -> np.ndarray:
    """How far each column of the trace is from the straight lines through the points."""
    columns = np.flatnonzero(np.isfinite(trace))
    line = np.interp(np.arange(len(trace)) + 0.5, *points.T)
    beyond = np.maximum(np.maximum(points[0, 0] - columns, columns - points[-1, 0]), 0)
    return np.abs(trace - line)[columns] / np.hypot(1, np.gradient(line))[columns] + np.maximum(beyond - 8, 0)


def _fits(stroke: Stroke, on: list[markers.Centre], plot: Plot) -> bool:
    return bool(np.percentile(_misfit(stroke.trace, np.array([(c.x, c.y) for c in on])), 85) < 0.5 * plot.cell + 1)


def _vertices(plot: Plot, stroke: Stroke, on: list[markers.Centre], stations: list[float]) -> Points:
    """The simplest rows that draw the stroke: at its markers, at the ticks, at even steps, or else at its corners."""
    whole = strokes.filled(stroke.trace)
    columns = np.flatnonzero(np.isfinite(whole))
    first, last = columns[0] + 0.5 * stroke.thickness, columns[-1] + 1 - 0.5 * stroke.thickness
    tolerance = 1.0 * plot.cell if plot.scene.sketched else 0.3 * stroke.thickness + 0.9

    def at(places: list[float]) -> Points:
        inside = [x for x in sorted(places) if first - 1.5 * plot.cell <= x <= last + 1.5 * plot.cell]
        return np.c_[inside, np.interp(inside, columns + 0.5, whole[columns])].reshape(-1, 2)

    def sharp(points: Points) -> Points:
        return points if plot.scene.sketched else strokes.sharpened(stroke.trace, points)

    if on:
        points = np.array([(centre.x, centre.y) for centre in on])
        missed = at([x for x in stations if np.abs(points[:, 0] - x).min() > 1.2 * plot.cell])
        ends = at(
            [x for x in (first + 2, last - 2) if np.abs(np.r_[points[:, 0], missed[:, 0]] - x).min() > 3 * plot.cell]
        )
        points = np.concatenate([points, missed, ends])
        points = points[np.argsort(points[:, 0])]
        points[:, 0] = [
            min(stations, key=lambda s: abs(s - x))
            if stations and min(abs(s - x) for s in stations) < 0.6 * plot.cell
            else x
            for x in points[:, 0]
        ]
        points = points[np.diff(points[:, 0], prepend=-9) > 1]
        if len(points) > 1 and np.percentile(_misfit(stroke.trace, points), 85) < tolerance + 1.3 * plot.cell:
            return points
    if (
        "errors" in plot.named
        and len(points := at(stations)) > 1
        and np.median(_misfit(stroke.trace, points)) < plot.cell
    ):
        return sharp(points)
    fewest = strokes.corners(stroke.trace, tolerance)
    if not on and plot.across.numbered and (len(fewest) == 2 or _is_straight(stroke, 1)):
        return sharp(fewest[[0, -1]])
    tried = [at(stations), *[at(plot.across.places)] * (plot.across.kind == "category" or len(fewest) > 2)]
    tried += [
        at(np.linspace(first, last, count).tolist())
        for count in range(max(len(fewest) // 2, 2), min(2 * len(fewest), 60))
    ]
    for points in tried if not plot.scene.sketched else ():
        # Markers and error bars blur the trace, and they are what shows where its rows are.
        if (
            len(points) > 1
            and np.percentile(_misfit(stroke.trace, points), 75 if any(points is each for each in tried[:2]) else 93)
            < tolerance
        ):
            return sharp(points)
    return fewest


def _is_steps(trace: Trace) -> bool:
    seen = trace[np.isfinite(trace)]
    return bool(np.mean(np.abs(seen[4:] - seen[:-4]) < 2) > 0.6)


def _steps(stroke: Stroke, plot: Plot) -> Points:
    whole = strokes.filled(stroke.trace)
    level = np.abs(np.diff(whole)) < 0.8
    treads = [
        (start, float(np.median(whole[start : end + 1])))
        for start, end in stretches(level)
        if end - start >= 0.7 * plot.cell
    ]
    treads = [
        tread
        for tread, before in zip(treads, [(0, -99), *treads], strict=False)
        if abs(tread[1] - before[1]) > 0.4 * plot.cell
    ]
    last = np.flatnonzero(np.isfinite(whole))[-1]
    return np.array(
        [*((x - stroke.thickness / 2, y) for x, y in treads), (last, treads[-1][1] if treads else whole[last])], float
    )
