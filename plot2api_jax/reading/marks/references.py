"""Lines and shaded strips across a whole plot."""

import numpy as np

from plot2api_jax.figure import Reference
from plot2api_jax.reading import colours, strokes
from plot2api_jax.reading.boxes import stretches
from plot2api_jax.reading.plot import Plot


def read(plot: Plot) -> list[Reference]:
    """Those that run across; turn the plot for the others."""
    scale, found = plot.down, []
    axis = "x" if plot.lying else "y"
    for start, end in stretches((plot.mask("reference") > 0.3).mean(1) > 0.45, 1):
        rows = slice(max(start - 2, 0), end + 2)
        contrast = colours.apart(plot.pixels[rows], plot.behind[rows])
        strength = np.percentile(contrast, 70, axis=1)
        if strength.max() < 25 or start < 2 or end > plot.height - 2:
            continue
        row = int(strength.argmax())
        inked = contrast[row] > 0.5 * strength[row]
        ink = colours.usual(colours.commonest(plot.pixels[rows][row][contrast[row] >= 0.85 * strength[row]]), 30)
        dash = strokes.dash_of(inked, max(int((strength > 0.5 * strength[row]).sum()), 1))
        entry = plot.names([ink], ("line",), [dash])[0]
        value = scale.value(rows.start + row + 0.5)
        found.append(
            Reference(axis=axis, value=value, colour=colours.code(ink), dash=dash, name=entry.name if entry else "")
        )
    for start, end in stretches((plot.mask("strip") > 0.4).mean(1) > 0.75, plot.cell):
        seen = colours.commonest(plot.pixels[start:end])
        if plot.cell < end - start < 0.9 * plot.height and colours.apart(seen, plot.paper) > 6:
            colour = colours.code(colours.opaque(seen, plot.paper, 0.2))
            found.append(Reference(axis=axis, value=scale.value(end), until=scale.value(start), colour=colour))
    return found
