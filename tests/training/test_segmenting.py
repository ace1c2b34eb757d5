import json

import jax
import numpy as np
import pytest

from plot2api_jax.adapters.segmenter_files import FILE, jitted_segmenter, load_segmenter
from plot2api_jax.cli import main
from plot2api_jax.errors import AdapterError
from plot2api_jax.figure.parts import CANVASES, PARTS, STRIDE
from plot2api_jax.models.segmenter import Segmenter, SegmenterSpec
from plot2api_jax.training import segmenting
from plot2api_jax.training.config import load_config

TINY = "model.widths=[16,32] model.down=[0,1] model.up=[0] model.head=8 train.rate=0.03 train.warmup_steps=3"
TINY += " train.devices=1 train.validation_pictures=4 train.decay=0 train.steps=40"


class Blocks:
    """Red cells are bars and blue ones are lines. White ones are wedges, but that is said to be unknown."""

    def __init__(self, sources, workers):
        pass

    def batch(self, seed, step, size):
        kinds = np.random.default_rng([seed, step]).integers(3, size=(size, 4, 6))
        masks = np.zeros((*kinds.shape, len(PARTS)), np.float32)
        for kind, part in enumerate(["wedge", "bar", "line"]):
            masks[..., PARTS.index(part)] = kinds == kind
        pixels = np.uint8([[255, 255, 255], [255, 0, 0], [0, 0, 255]])[kinds].repeat(STRIDE, 1).repeat(STRIDE, 2)
        return {"pixels": pixels, "masks": masks, "known": np.tile(np.array(PARTS) != "wedge", (size, 1))}


@pytest.fixture(scope="module")
def run(quick_compiles):
    def run(folder, *changes):
        words = (f"--config.{change}" for change in (*TINY.split(), *changes))
        return main(["--config", "segmenter", "--workdir", str(folder), *words])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(segmenting, "MaskedPictures", Blocks)
        yield run


@pytest.fixture(scope="module")
def trained(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("segmenter")
    assert run(folder, "seed=1") == 0
    return folder


def test_the_saved_weights_mark_new_pictures_and_nothing_is_learnt_of_an_unknown_part(trained):
    saved, batch = load_segmenter(trained / "segmenter"), Blocks((), 1).batch(9, 0, 2)
    assert (saved.parts, saved.step) == (PARTS, 40)
    marked = np.asarray(jitted_segmenter(saved)(batch["pixels"])) > 0
    np.testing.assert_array_equal(marked, batch["masks"] * batch["known"][:, None, None] > 0)
    assert json.loads((trained / "metrics.jsonl").read_text().splitlines()[-1])["iou"] == {"bar": 1, "line": 1}


def test_a_run_goes_on_with_more_steps_and_pictures_but_not_with_another_model(run, trained, tmp_path, capsys):
    assert run(tmp_path, "seed=1", "train.steps=25") == 0
    assert run(tmp_path, "seed=1", "data.train=[{'style': 'chart', 'count': 9, 'seed': 1}]") == 0
    assert (tmp_path / "segmenter" / FILE).read_bytes() == (trained / "segmenter" / FILE).read_bytes()
    for change, cause in (("train.steps=30", "at step 40 already"), ("model.head=16", "another config (model.head)")):
        assert run(tmp_path, "seed=1", change) == 1 and cause in capsys.readouterr().err


def test_start_takes_over_the_shape_and_the_weights(trained, run):
    config, saved = load_config("segmenter"), load_segmenter(trained / "segmenter")
    task = segmenting.Segmenting(config, saved, trained)
    assert task.model.spec.widths == (16, 32)
    np.testing.assert_equal(task.begin(None), saved.weights)


@pytest.mark.parametrize("change", ["model.up=[1,1,1]", "model.widths=[16,40]", "model.head=0", "train.steps=0"])
def test_a_shape_that_cannot_be_built_is_refused(run, tmp_path, capsys, change):
    assert run(tmp_path, change) == 1 and change.partition("=")[0] in capsys.readouterr().err


def test_a_missing_or_damaged_file_is_named(trained, tmp_path):
    with pytest.raises(AdapterError, match="holds no"):
        load_segmenter(tmp_path)
    (tmp_path / FILE).write_bytes((trained / "segmenter" / FILE).read_bytes()[:-9])
    with pytest.raises(AdapterError, match="damaged"):
        load_segmenter(tmp_path)


def test_the_default_model_fits_every_canvas_and_the_package():
    model = Segmenter(SegmenterSpec.from_dict(load_config("segmenter").model.to_dict()))
    shapes = model.shapes()
    assert 2 * sum(shape.size for shape in shapes.values()) < 6e6
    for width, height in CANVASES:
        logits = jax.eval_shape(model.logits, shapes, jax.ShapeDtypeStruct((1, height, width, 3), np.uint8))
        assert logits.shape == (1, height // STRIDE, width // STRIDE, len(PARTS))
