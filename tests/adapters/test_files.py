import dataclasses
import errno
import json
import shutil
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest
import safetensors.numpy

from plot2api_jax.adapters.adapter import Calibration
from plot2api_jax.adapters.files import CONFIG, WEIGHTS, find_adapter, load_adapter, save_adapter, shipped_adapter
from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.errors import AdapterError, StorageError
from plot2api_jax.models.backbones import BACKBONES
from plot2api_jax.recommend.scorer import Scorer

VERSION_1 = Path(__file__).parent / "version_1"
OWN_CATALOGUE = 'name = "matplotlib"\nlanguage = "julia"\n[apis.bar]\ncall = "barplot"\ncode = "barplot(x, y)"\n'


@pytest.fixture
def adapter(tiny_adapter):
    return load_adapter(tiny_adapter)


@pytest.fixture
def folder(tiny_adapter, tmp_path):
    return shutil.copytree(tiny_adapter, tmp_path / "adapter")


def edit(folder, change):
    config = json.loads((folder / CONFIG).read_text())
    change(config)
    (folder / CONFIG).write_text(json.dumps(config))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_stored_version_1_adapter_keeps_its_meaning():
    adapter = load_adapter(VERSION_1 / "adapter", str(VERSION_1 / "backbone"))
    assert (adapter.labels, adapter.catalogue.name) == (("bar", "pie", "scatter"), "matplotlib")
    assert adapter.calibration.thresholds == (0.5, 0.4, 0.6, 0.2)
    pixels = (np.arange(768) * 7 % 256).astype(np.uint8).reshape(1, 16, 16, 3)
    np.testing.assert_allclose(Scorer(adapter)(pixels).logits, [[-1.92831, 0.35952, 0.81834, 0.41911]], atol=1e-4)


@pytest.mark.parametrize("detects_plots", [True, False])
def test_all_that_is_saved_is_loaded(adapter, detects_plots, tmp_path):
    outputs = 3 + detects_plots
    adapter = dataclasses.replace(
        adapter,
        labels=("zeta", "größe", 'a "b"'),
        detects_plots=detects_plots,
        catalogue=None,
        calibration=Calibration(0.7, (0.1, -2.0, 3.0, 4.0)[:outputs], (0.2, 0.3, 0.4, 0.0)[:outputs]),
        weights={"transposed": np.arange(6, dtype=np.float32).reshape(2, 3).T / 7, "number": np.float32(3)},
    )
    save_adapter(adapter, "# Größe\n", tmp_path / "new" / "adapter")
    loaded = load_adapter(tmp_path / "new" / "adapter")
    assert vars(loaded) | {"weights": None} == vars(adapter) | {"weights": None}
    np.testing.assert_equal(loaded.weights, adapter.weights)
    assert (tmp_path / "new/adapter/README.md").read_text("utf-8") == "# Größe\n"


def test_half_halves_the_file_and_loads_as_float32(adapter, tiny_adapter, tmp_path):
    save_adapter(adapter, "", tmp_path, half=True)
    assert (tmp_path / WEIGHTS).stat().st_size < 0.65 * (tiny_adapter / WEIGHTS).stat().st_size
    for path, array in load_adapter(tmp_path).weights.items():
        assert array.dtype == np.float32
        np.testing.assert_allclose(array, adapter.weights[path], rtol=2**-11, atol=2**-25)


@pytest.mark.parametrize(("value", "half"), [(1e5, True), (np.nan, False)])
def test_weights_that_would_not_load_are_not_saved(adapter, value, half, tmp_path):
    with pytest.raises(AdapterError, match="odd has values"):
        save_adapter(dataclasses.replace(adapter, weights={"odd": np.float32([value])}), "", tmp_path / "a", half=half)
    assert not list(tmp_path.iterdir())


def test_a_catalogue_of_ones_own_travels_with_the_adapter(adapter, tmp_path):
    own = tmp_path / "own"
    (own / "previews").mkdir(parents=True)
    (own / "catalogue.toml").write_text(OWN_CATALOGUE)  # its name is a built-in one's, which must not replace it
    (own / "previews" / "bar.webp").write_bytes(b"picture")
    (own / "private.txt").write_text("not for export")
    save_adapter(dataclasses.replace(adapter, catalogue=load_catalogue(own)), "", tmp_path / "first")
    shutil.rmtree(own)
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    save_adapter(load_adapter(moved), "", moved, force=True)
    entry = load_adapter(moved).catalogue.entries["bar"]
    assert (entry.call, entry.preview.read_bytes()) == ("barplot", b"picture")
    assert not list(moved.rglob("private.txt"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda c: c.update(format_version=2), "has adapter format 2, and this release reads 1"),
        (lambda c: c.pop("format_version"), "has adapter format None"),
        (lambda c: c.pop("labels"), "lacks the key 'labels'"),
        (lambda c: c["scores"].pop("pie"), "lacks the key 'pie'"),
        (lambda c: c["labels"].append("bar"), "labels are missing or repeated"),
        (lambda c: c["scores"]["bar"].update(threshold=50), "each threshold from 0 to 1"),
        (lambda c: c.update(logit_scale=float("nan")), "logit_scale must be above 0"),
        (lambda c: c["model"].update(method="lora"), "not 'lora'"),
        (lambda c: c["model"].update(colour=1), "colour"),
        (lambda c: c["preprocessing"].update(image_size="32"), "damaged"),
        (lambda c: c.update(catalogue="plotly"), "no built-in catalogue is named 'plotly'"),
        (lambda c: c.update(catalogue="./catalogue"), "cannot read the catalogue"),
        (lambda c: c["backbone"].update(id="some/other-vit"), "needs the backbone some/other-vit"),
        (
            lambda c: c["backbone"].update(id=BACKBONES["mae"].id, revision="abc"),
            "trained on facebook/vit-mae-base@abc",
        ),
    ],
)
def test_a_wrong_config_is_refused_by_name(folder, change, message):
    edit(folder, change)
    with pytest.raises(AdapterError, match=message):
        load_adapter(folder)


def test_another_hub_backbone_is_refused_by_name(folder):
    edit(folder, lambda c: c["backbone"].update(id=BACKBONES["mae"].id, revision=BACKBONES["mae"].revision))
    with pytest.raises(AdapterError, match=r"trained on facebook/vit-mae-base@.*not on google/vit-base"):
        load_adapter(folder, "in21k")


@pytest.mark.parametrize("name", [CONFIG, WEIGHTS])
@pytest.mark.parametrize("damage", [None, lambda old: b"", lambda old: old[: len(old) // 2], lambda old: b"[\xff]"])
def test_a_missing_or_damaged_file_is_refused(folder, name, damage):
    old = (folder / name).read_bytes()
    (folder / name).unlink()
    if damage:
        (folder / name).write_bytes(damage(old))
    with pytest.raises(AdapterError, match="incomplete or damaged"):
        load_adapter(folder)


def test_weights_that_git_lfs_has_not_fetched_are_named(folder):
    (folder / WEIGHTS).write_text("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n")
    with pytest.raises(AdapterError, match="git lfs pull"):
        load_adapter(folder)


def test_weights_that_are_not_finite_are_refused(folder):
    safetensors.numpy.save_file({"odd": np.float32([np.inf])}, folder / WEIGHTS)
    with pytest.raises(AdapterError, match="not finite"):
        load_adapter(folder)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_that_an_editor_saved_still_loads(folder, adapter, encoding):
    (folder / CONFIG).write_text((folder / CONFIG).read_text(), encoding, newline="\r\n")
    assert load_adapter(folder).spec == adapter.spec


@pytest.mark.parametrize("version_1", [False, True])
def test_only_force_replaces_edited_thresholds_and_it_keeps_other_files(folder, adapter, version_1):
    save_adapter(adapter, "# An adapter for 3 APIs\n", folder)
    if version_1:
        (folder / ".adapter.sha256").unlink()
    edit(folder, lambda c: c["scores"]["bar"].update(threshold=0.9))
    (folder / "notes.txt").write_text("mine")
    before, changed = contents(folder), dataclasses.replace(adapter, backbone_fingerprint="new")
    with pytest.raises(StorageError, match="--force"):
        save_adapter(changed, "", folder)
    with pytest.raises(StorageError, match="is a file"):
        save_adapter(changed, "", folder / "notes.txt", force=True)
    assert contents(folder) == before
    save_adapter(changed, "", folder, force=True)
    assert load_adapter(folder).backbone_fingerprint == "new"
    assert contents(folder).keys() == {*before, Path(".adapter.sha256")}
    assert (folder / "notes.txt").read_text() == "mine"


def failing_for(monkeypatch, method, fails):
    real = getattr(Path, method)

    def stand_in(path, argument):
        if fails(argument):
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, argument)

    monkeypatch.setattr(Path, method, stand_in)


@pytest.mark.parametrize("name", ["adapter", "new"])
def test_a_full_disk_leaves_all_as_it_was(folder, adapter, name, monkeypatch):
    before = contents(folder.parent)
    failing_for(monkeypatch, "write_bytes", lambda content: content == b"card")
    with pytest.raises(OSError, match="No space"):
        save_adapter(adapter, "card", folder.parent / name, force=True, half=True)
    assert contents(folder.parent) == before


@pytest.mark.parametrize("name", [CONFIG, WEIGHTS])
def test_a_replacement_cut_short_leaves_the_old_adapter(folder, adapter, name, monkeypatch):
    before = [(folder / each).read_bytes() for each in (CONFIG, WEIGHTS)]
    failing_for(monkeypatch, "replace", lambda target: target == folder / name)
    with pytest.raises(OSError, match="No space"):
        save_adapter(adapter, "", folder, force=True, half=True)
    assert [(folder / each).read_bytes() for each in (CONFIG, WEIGHTS)] == before


def test_an_adapter_is_found_by_folder_workdir_language_or_hub_address(folder, monkeypatch):
    asked = []

    def download(repo, revision, **_):
        asked.append((repo, revision))
        return {"someone/plots": str(folder)}[repo]

    monkeypatch.chdir(folder.parent)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    assert find_adapter(folder) == find_adapter(folder.parent) == find_adapter("hf://someone/plots@v2") == folder
    assert find_adapter("r") == shipped_adapter("r")
    for source, message in {
        "hf://someone/else": "the hub did not serve",
        "hf://someone": "is hf://owner/name",
        "adapter/typo": "there is no adapter at adapter/typo",
        "someone/plots": "write hf://someone/plots",
    }.items():
        with pytest.raises(AdapterError, match=message):
            find_adapter(source)
    assert asked == [("someone/plots", "v2"), ("someone/else", None)]
