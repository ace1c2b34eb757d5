"""`plot2api cache` counts and clears the cache's own files, and no others."""

import pytest

from plot2api_jax.cli import main
from plot2api_jax.storage import write_whole

BACKBONE = f"backbones/some--vit/{'a' * 40}"
OWN = [
    *(f"{BACKBONE}/{name}" for name in ("ends.safetensors", "block_10.checksum", ".lock")),
    f"features/{'b' * 16}/{'c' * 32}.npy",
    f"features/{'b' * 16}/.{'d' * 12}.partial.npy",
    f"onnx/backbone/{'e' * 32}/weights",
    f"compiled-jax-0.10.2/{'f' * 32}",
    "masks/chart-1-v1/000000.npz",
]
OTHERS = [
    *("notes.txt", "features/mine.npy", f"features/{'b' * 16}/notes.txt", "features-old/a.npy", "prepared/talk.pdf"),
    *("backbones/mine/ends.safetensors", f"{BACKBONE}/model.safetensors", "onnx/mine/model.onnx", "masks/a/1.npz"),
]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PLOT2API_CACHE", str(tmp_path / "cache"))
    for name in OWN + OTHERS:
        write_whole(tmp_path / "cache" / name, bytes(100_000))
    return tmp_path / "cache"


def names(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_it_shows_each_kind_and_clears_only_what_is_asked_and_its_own(cache, capsys):
    assert main(["cache"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["features", "0.2", "MB"] in rows and rows[-1] == ["in", "all", "0.8", "MB"]
    assert main(["cache", "--clear", "features", "notes.txt"]) == 1
    assert names(cache) == {*OWN, *OTHERS}
    assert main(["cache", "--clear", "features"]) == 0
    assert names(cache) == {*OWN[:3], *OWN[5:], *OTHERS}
    assert main(["cache", "--clear"]) == 0
    assert names(cache) == set(OTHERS)
    assert not (cache / "compiled-jax-0.10.2").exists()


@pytest.mark.parametrize("linked", ["backbones", BACKBONE])
def test_nothing_is_cleared_through_a_link(cache, tmp_path, linked):
    (cache / linked).rename(tmp_path / "away")
    (cache / linked).symlink_to(tmp_path / "away")
    before = names(tmp_path / "away")
    assert main(["cache", "--clear"]) == 0
    assert names(tmp_path / "away") == before
