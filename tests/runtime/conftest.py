import jax
import pytest


@pytest.fixture(scope="session")
def batch():
    return jax.export.symbolic_shape("batch")[0]
