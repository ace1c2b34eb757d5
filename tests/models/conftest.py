import jax
import numpy as np
import pytest
from PIL import Image
from plot2api_jax.configs import defaults

from plot2api_jax.models.spec import ModelSpec
from tests.training.conftest import quick_compiles  # noqa: F401


@pytest.fixture(autouse=True)
def exact_products(quick_compiles):  # noqa: F811
    """A GPU's TF32 would break parity. A CPU has nothing of the kind."""
    with jax.default_matmul_precision(None if jax.default_backend() == "cpu" else "highest"):
        yield


@pytest.fixture(scope="session")
def make_spec(tiny_backbone):
    def make(options=(), **values):
        model = {"backbone": str(tiny_backbone), "blocks": 0, "first_block": 0, "image_size": 48, "size": 8}
        model |= {"head": "cls", "options": dict(options)}
        return ModelSpec.from_dict(defaults.get_config().model.to_dict() | model | values)

    return make


@pytest.fixture(scope="session")
def random_weights():
    """Pretrained weights, and random values for all the others, so that no zero hides a term."""

    def make(model):
        given, rng = model.pretrained(), np.random.default_rng(0)
        shapes = {path: array.shape for path, array in sorted(model.shapes().items()) if path not in given}
        made = {path: rng.normal(0, 0.3, shape).astype(np.float32) for path, shape in shapes.items()}
        return given | {path: abs(a) + 0.5 if path.endswith(("var", "deviation")) else a for path, a in made.items()}

    return make


@pytest.fixture(scope="session")
def pixels():
    return np.random.default_rng(1).integers(0, 256, (3, 48, 48, 3), np.uint8)


@pytest.fixture(scope="session")
def few_pictures(tmp_path_factory):
    """A data folder of noise, in which each label brightens one colour channel."""
    folder, rng = tmp_path_factory.mktemp("few-pictures"), np.random.default_rng(0)
    for number in range(12):
        path = folder / ("bar", "pie", "plot")[number % 3] / f"{number}.png"
        path.parent.mkdir(exist_ok=True)
        Image.fromarray((rng.random((32, 32, 3)) * 120 + 135 * np.eye(3)[number % 3]).astype(np.uint8)).save(path)
    return folder


@pytest.fixture(scope="session")
def assert_close():
    """The largest error, relative to the largest value."""

    def check(ours, reference, tolerance=1e-4):
        ours, reference = np.asarray(ours), np.asarray(reference)
        assert ours.shape == reference.shape
        assert abs(ours - reference).max() < tolerance * abs(reference).max()

    return check
