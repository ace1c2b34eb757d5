"""A figure that can write and show itself."""

from plot2api_jax import writers
from plot2api_jax.figure import Figure
from plot2api_jax.figure.table import TableSource, long_table, with_table


class Redrawing(Figure):
    """The description of a figure: its panels, their axes and their series. Any part of it may be changed."""

    def script(self, library: str = "matplotlib") -> str:
        return writers.write(self, library)

    def table(self) -> str:
        """Its numbers, as the text of a CSV file."""
        return long_table(self)

    def with_data(self, table: TableSource) -> Redrawing:
        """A copy that draws this table: a path, CSV text or a data frame."""
        return Redrawing(**dict(with_table(self, table)))

    def alone(self, number: int) -> Redrawing:
        """One of its panels, counted from 0, as a figure."""
        panel = self.panels[number].model_copy(
            update={"row": 0, "column": 0, "row_span": 1, "column_span": 1}, deep=True
        )
        panel.legend = panel.legend or self.legend
        return Redrawing(
            panels=[panel], background=self.background, data_file=self.data_file, data_dialect=self.data_dialect
        )

    def _repr_png_(self) -> bytes:
        from plot2api_jax.writers.render import render  # imports matplotlib

        return render(self)
