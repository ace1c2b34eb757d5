"""A run that meets a damaged feature cache learns what a run on a whole one does."""

from plot2api_jax.cli import main


def test_zeroed_features_are_made_again_before_training(tiny_run, tmp_path, monkeypatch):
    monkeypatch.setenv("PLOT2API_CACHE", str(tmp_path / "cache"))
    assert main(tiny_run.words(tmp_path / "whole")) == 0
    files = sorted(tmp_path.glob("cache/features/*/*.npy"))
    assert len(files) == 73
    for path in files:
        content = path.read_bytes()
        path.write_bytes(content[:128].ljust(len(content), b"\0"))
    assert main(tiny_run.words(tmp_path / "damaged")) == 0
    whole, damaged = (tmp_path / name / "adapter/adapter_model.safetensors" for name in ("whole", "damaged"))
    assert damaged.read_bytes() == whole.read_bytes()
