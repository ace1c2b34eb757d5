"""The description of a figure: what a reader finds in a picture, and what a writer turns into a script."""

from plot2api_jax.figure.description import Axis, ColourBar, Figure, Legend, Note, Panel, Reference
from plot2api_jax.figure.series import Mark, Origin, Series, Table

__all__ = ["Axis", "ColourBar", "Figure", "Legend", "Mark", "Note", "Origin", "Panel", "Reference", "Series", "Table"]
