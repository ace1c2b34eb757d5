import dataclasses
from pathlib import Path

import pytest

from plot2api_jax import Recommender
from plot2api_jax.adapters.files import save_adapter


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def recommender(tiny_adapter):
    return Recommender(adapter=tiny_adapter)


@pytest.fixture
def altered(recommender, tmp_path_factory):
    """Saves the tiny adapter with some fields changed, and gives its folder."""

    def save(thresholds=None, **changes):
        adapter = recommender.adapter
        if thresholds is not None:
            changes["calibration"] = dataclasses.replace(adapter.calibration, thresholds=tuple(thresholds))
        folder = tmp_path_factory.mktemp("altered")
        save_adapter(dataclasses.replace(adapter, **changes), "", folder)
        return folder

    return save
