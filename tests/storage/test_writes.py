"""What is stored appears whole or not at all, and a lock dies with its process."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from plot2api_jax import storage
from plot2api_jax.errors import StorageError


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_a_file_is_replaced_only_when_its_draft_is_done(tmp_path):
    storage.write_whole(tmp_path / "new" / "a.txt", "old")
    with pytest.raises(KeyboardInterrupt), storage.staged(tmp_path / "new" / "a.txt") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"new/a.txt": "old"}
    storage.write_whole(tmp_path / "new" / "a.txt", b"whole")
    assert contents(tmp_path) == {"new/a.txt": "whole"}


def test_a_folder_is_replaced_in_full_and_comes_back_if_the_move_fails(tmp_path, monkeypatch):
    def store(name):
        with storage.staged(tmp_path / "folder") as draft:
            draft.mkdir()
            (draft / name).write_text(name)

    def fail(*_):
        raise OSError

    store("first")
    store("second")
    monkeypatch.setattr(Path, "replace", fail)
    with pytest.raises(OSError):
        store("third")
    assert contents(tmp_path) == {"folder/second": "second"}


def test_a_link_and_a_pipe_are_left_alone(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "file")
    with pytest.raises(StorageError, match="is a link"):
        storage.write_whole(tmp_path / "link", "text")
    assert not (tmp_path / "file").exists()
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(StorageError, match="device or a pipe"):
        storage.write_whole(tmp_path / "pipe", "text")
    assert (tmp_path / "pipe").is_fifo()


def test_a_lock_holds_off_another_process_and_dies_with_its_own(tmp_path):
    code = "import pathlib, sys\nfrom plot2api_jax.storage import locked\n"
    code += "with locked(pathlib.Path(sys.argv[1])): input('held\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, tmp_path], cwd=Path(__file__).parents[2], **pipes) as holder:
        assert holder.stdout.readline() == b"held\n"
        with pytest.raises(StorageError, match="in use by another run"), storage.locked(tmp_path):
            pass
        holder.kill()
    with storage.locked(tmp_path):
        pass


def test_the_cache_is_private(tmp_path, monkeypatch):
    monkeypatch.setenv("PLOT2API_CACHE", str(tmp_path / "cache"))
    assert storage.cache_dir("a", "b") == tmp_path / "cache" / "a" / "b"
    assert (tmp_path / "cache").stat().st_mode & 0o777 == 0o700
