"""Grids of runs for `plot2api sweep`. `docs/sweeps.md` describes what their `get_config` returns."""

TITLES = {"python13": "Python-13", "r32": "R-32", "r14": "R-14", "hdpy13": "HDpy-13"}


def downloads(**paths: str) -> dict[str, dict[str, str]]:
    """By title, a config's arguments for each of the papers' data sets that the user has."""
    if not any(paths.values()):
        raise ValueError(f"name a data set's download: {' or '.join(f'{name}=PATH' for name in paths)}")
    return {TITLES[name]: {"dataset": name, "source": path} for name, path in paths.items() if path}
