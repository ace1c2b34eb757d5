"""`plot2api export`, and the programs in its docs page, each in a fresh process."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from PIL import Image

from plot2api_jax import Recommender
from plot2api_jax.adapters.adapter import sigmoid
from plot2api_jax.adapters.files import load_adapter, save_adapter
from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.cli import main
from plot2api_jax.recommend.scorer import Scorer

PAGE = Path(__file__).parents[2] / "docs" / "exporting.md"
ONNX_PROGRAM, STABLEHLO_PROGRAM = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)


def export(*words):
    return main(["export", *map(str, words)])


def run_without(modules, program, *arguments):
    blocker = f"import sys; sys.modules.update(dict.fromkeys({modules!r}))\n"
    done = subprocess.run([sys.executable, "-c", blocker + program, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture(scope="module")
def workdir(random_adapter, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    save_adapter(random_adapter(), "# Card\n", folder / "adapter")
    return folder


def test_the_onnx_program_recommends_what_the_package_does(workdir, tmp_path):
    plot = Image.open(load_catalogue("matplotlib").entries["bar"].preview).convert("RGB")
    clear, dark, turned = Image.new("RGBA", (900, 700)), Image.new("RGB", (400, 300), "#222"), Image.Exif()
    clear.paste(plot, (100, 300))
    dark.paste(plot.rotate(180), (10, 20))
    turned[0x0112] = 6
    paths = [tmp_path / name for name in ("clear.png", "dark.png", "turned.jpg")]
    clear.save(paths[0])
    dark.quantize().save(paths[1])
    plot.save(paths[2], exif=turned)

    assert export("--workdir", workdir, "--format", "onnx", "--out", tmp_path / "new" / "model.onnx") == 0
    answers = run_without(["jax", "flax", "onnx", "plot2api_jax"], ONNX_PROGRAM, tmp_path / "new/model.onnx", *paths)
    recommender = Recommender(adapter=workdir)
    for path, answer in zip(paths, answers, strict=True):
        expected = {
            api.name: api.score for api in recommender.recommend(path, top=None, panels=False).apis if api.recommended
        }
        assert 1 < len(expected) < len(recommender.adapter.labels)
        assert list(answer) == list(expected)
        assert answer == pytest.approx(expected, abs=1e-4)


def test_the_stablehlo_program_gives_the_flax_scores(workdir, tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (5, 32, 32, 3), np.uint8)
    np.save(tmp_path / "pixels.npy", pixels)
    assert export("--workdir", workdir, "--format", "stablehlo", "--out", tmp_path / "model") == 0
    (scores,) = run_without(["flax", "plot2api_jax"], STABLEHLO_PROGRAM, tmp_path / "model", tmp_path / "pixels.npy")
    adapter = load_adapter(workdir / "adapter")
    np.testing.assert_allclose(scores, sigmoid(Scorer(adapter)(pixels).logits), atol=1e-4)
    about = json.loads((tmp_path / "model.json").read_text())
    assert (about["image_size"], about["trim"], about["backbone"]) == (32, True, None)
    assert dict(zip(about["labels"], about["calls"], strict=True))["bar"] == "Axes.bar"
    assert (*about["thresholds"], about["plot_threshold"]) == adapter.calibration.thresholds


def test_half_stores_float16_and_keeps_the_card(workdir, tmp_path):
    assert export("--adapter", workdir, "--format", "adapter", "--half", "--out", tmp_path) == 0
    stored = safetensors.numpy.load_file(tmp_path / "adapter_model.safetensors")
    assert {array.dtype.name for array in stored.values()} == {"float16"}
    assert (tmp_path / "README.md").read_text() == "# Card\n"


@pytest.mark.parametrize(("format", "taken"), [("onnx", "out"), ("stablehlo", "out")])
def test_a_file_is_replaced_only_with_force(format, taken, workdir, tmp_path, capsys):
    (tmp_path / taken).write_text("mine")
    words = ["--workdir", workdir, "--format", format, "--out", tmp_path / "out"]
    assert export(*words) == 1
    assert "--force" in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {taken: "mine"}
    assert export(*words, "--force") == 0
    assert (tmp_path / taken).stat().st_size > 100


@pytest.mark.parametrize(
    ("format", "out", "cause"),
    [
        ("adapter", "project", "README.md was not written by"),
        ("stablehlo", "project/package", "package.json was not written by"),
        ("adapter", "run/adapter", "is the adapter that is being exported"),
        ("onnx", "run/adapter/adapter_model.safetensors", "is an input"),
        ("onnx", "project/link", "is a link"),
    ],
)
def test_force_reaches_no_other_file_no_input_and_no_link(format, out, cause, workdir, tmp_path, capsys):
    shutil.copytree(workdir, tmp_path / "run")
    (tmp_path / "project").mkdir()
    for name in ("README.md", "package.json"):
        (tmp_path / "project" / name).write_text("mine")
    (tmp_path / "project/link").symlink_to("README.md")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert export("--workdir", tmp_path / "run", "--format", format, "--out", tmp_path / out, "--force") == 1
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--workdir {run} --format onnx --half --out {tmp}/out", "--half goes with --format adapter"),
        ("--workdir {run} --format stablehlo --quantize --out {tmp}/out", "--quantize goes with --format onnx"),
        ("--workdir {run} --format onnx --force --out {tmp}", "is a folder"),
        ("--workdir {tmp} --format onnx --out {tmp}/out", "no finished run"),
        ("--adapter {tmp} --format onnx --out {tmp}/out", "no adapter"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(words, message, workdir, tmp_path, capsys):
    assert export(*(word.format(run=workdir, tmp=tmp_path) for word in words.split())) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("format", ["adapter", "onnx", "stablehlo"])
def test_another_backbone_of_the_same_shape_is_refused(format, workdir, tiny_backbone, tmp_path, capsys):
    other = shutil.copytree(tiny_backbone, tmp_path / "other")
    arrays = safetensors.numpy.load_file(other / "model.safetensors")
    safetensors.numpy.save_file({name: 2 * array for name, array in arrays.items()}, other / "model.safetensors")
    assert export("--workdir", workdir, "--backbone", other, "--format", format, "--out", tmp_path / "out") == 1
    assert f"other weights than those of {other}" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
