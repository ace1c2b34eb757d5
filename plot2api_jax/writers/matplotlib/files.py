"""Columns that a script reads from the user's file, instead of holding them."""

from plot2api_jax.figure.description import Figure, panels_of
from plot2api_jax.figure.series import Series
from plot2api_jax.writers.literals import Raw, assign, call, string
from plot2api_jax.writers.matplotlib.script import Script, plain


def read_table(script: Script, figure: Figure) -> None:
    """Starts the script's data with `table`, if any series comes from a file."""
    sourced = [series for panel in panels_of(figure) for series in panel.series if series.source]
    if not sourced:
        return
    worded: list[str] = []
    for series in sourced:
        assert series.source
        worded += series.source.where
        worded += [head for name, head in series.source.columns.items() if _is_worded(series, name)]
    dialect = figure.data_dialect
    reading = call(
        "pd.read_csv",
        figure.data_file,
        sep=None if dialect.separator == "," else dialect.separator,
        decimal=None if dialect.decimal == "." else dialect.decimal,
        encoding=None if dialect.encoding == "utf-8" else dialect.encoding,
        # Unlike `dtype`, a converter keeps words such as "NA".
        converters=dict.fromkeys(worded, Raw("str")) or None,
    )
    script.tell("given")
    script.data.append(assign("table", reading))


def in_file(series: Series, *columns: str) -> bool:
    return bool(series.source and set(columns) <= set(series.source.columns))


def rows(script: Script, series: Series, complete: tuple[str, ...] = ()) -> str:
    """The frame of the series' rows; with `complete`, of those without a gap in these columns."""
    assert series.source
    tests = [f"table[{string(head)}] == {string(text)}" for head, text in series.source.where.items()]
    found = f"table[{' & '.join(f'({test})' if len(tests) > 1 else test for test in tests)}]" if tests else "table"
    if complete:
        found = str(call(f"{found}.dropna", subset=[series.source.columns[name] for name in complete]))
    return found if found == "table" else script.declare(Raw(found), "rows", shared=True)


def column(frame: str, series: Series, name: str, *, dates: bool = False) -> Raw:
    assert series.source
    found = f"{frame}[{string(series.source.columns[name])}]"
    if dates:
        return Raw(f'pd.to_datetime({found}, format="ISO8601").to_numpy()')
    if not _is_worded(series, name):
        return Raw(f"{found}.to_numpy(float)")
    return Raw(f"{found}.tolist()")


def holds_as_read(series: Series, name: str) -> bool:
    """False for words that the script has to escape, and so holds itself."""
    return all(plain(cell) == cell for cell in getattr(series.data, name) if isinstance(cell, str))


def _is_worded(series: Series, name: str) -> bool:
    return any(isinstance(cell, str) for cell in getattr(series.data, name, [])[:1])
