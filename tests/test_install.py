"""What a wheel holds. `.ci/installs` goes on to install one, with its dependencies, on each Python."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PLACES = {"plot2api_jax": ".", "configs": "configs", "tfds_builders": "tfds_builders"}
WHERE_ARE_THE_CONFIGS = "from plot2api_jax.configs import finetune; print(finetune.__file__)"


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in paths}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """An unpacked wheel. It is built from a copy, because setuptools leaves its work in the source folder."""
    copy, folder = tmp_path_factory.mktemp("checkout"), tmp_path_factory.mktemp("site")
    for name in PLACES:
        shutil.copytree(ROOT / name, copy / name)
    for path in filter(Path.is_file, ROOT.iterdir()):
        shutil.copy(path, copy)
    python("from setuptools import build_meta; build_meta.build_wheel('dist')", cwd=copy)
    with zipfile.ZipFile(next(copy.glob("dist/*.whl"))) as wheel:
        wheel.extractall(folder)
    return folder


def test_a_wheel_holds_every_source_and_data_file_in_one_package(site):
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["plot2api_jax"]
    expected = {place / path for name, place in PLACES.items() for path in files(ROOT / name)}
    assert files(site / "plot2api_jax") == expected
    assert not list(site.rglob("*.pyc"))


def test_a_wheel_has_the_command_and_the_licence(site):
    (info,) = site.glob("*.dist-info")
    assert "plot2api = plot2api_jax.cli:main" in (info / "entry_points.txt").read_text()
    assert (info / "licenses" / "LICENSE").read_text().startswith("MIT")


def test_an_install_and_a_checkout_beside_it_each_use_their_own_configs(site, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
    for folder, configs in ((tmp_path, site / "plot2api_jax" / "configs"), (ROOT, ROOT / "configs")):
        assert Path(python(WHERE_ARE_THE_CONFIGS, cwd=folder, env=environment).strip()).parent == configs
