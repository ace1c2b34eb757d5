"""Makes sure that the figures of a sweep's finished runs are those of the data as it is now."""

import json
from collections.abc import Sequence

from plot2api_jax.errors import DataError, StorageError
from plot2api_jax.training.sweeps.grid import Run
from plot2api_jax.training.train import corpus_of, model_spec
from plot2api_jax.training.upgrade import as_begun


def check_data(runs: Sequence[Run]) -> None:
    """Runs that share their data and seed share one reading of it."""
    fingerprints: dict[str, str] = {}
    stale = []
    for run in (run for run in runs if run.results()):
        config = as_begun(run.config, run.folder)
        key = repr(
            (config.data.to_dict(), config.seed, config.start, config.catalogue, model_spec(config)[0].preprocessing)
        )
        if key not in fingerprints:
            try:
                fingerprints[key] = corpus_of(config, run.folder).fingerprint()
            except DataError as error:
                raise DataError(
                    f"the figures of {run.folder.name} cannot be checked against its data: {error}"
                ) from None
        if not json.loads((run.folder / "config.json").read_bytes())["data"].startswith(fingerprints[key]):
            stale.append(run.folder)
    if stale:
        others = f" and {len(stale) - 1} more" * (len(stale) > 1)
        raise StorageError(
            f"the data has changed since {stale[0]}{others} finished, so those figures are out of date; "
            "use a new --workdir, or put the data back"
        )
