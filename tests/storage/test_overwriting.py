"""A command replaces only its own unchanged files; --force adds its edited ones and a named file, and no more."""

import os
import random
import subprocess

import pytest

from plot2api_jax.errors import StorageError
from plot2api_jax.storage import OutputFolder, check_output_file, write_whole


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("[!.]*") if path.is_file()}


def replace(folder, files, **options):
    with OutputFolder(folder, "test", **options).replacing() as draft:
        for name, text in files.items():
            write_whole(draft / name, text)


def test_a_named_file_needs_force_which_reaches_no_input_link_folder_or_pipe(tmp_path):
    (tmp_path / "old").write_text("old")
    (tmp_path / "link").symlink_to(tmp_path / "old")
    (tmp_path / "here").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    check_output_file(tmp_path / "new", force=False, inputs=[tmp_path / "old"])
    check_output_file(tmp_path / "old", force=True, inputs=[tmp_path / "absent", "-"])
    with pytest.raises(StorageError, match="--force"):
        check_output_file(tmp_path / "old", force=False)
    for name, cause in {"here/old": "an input", "link": "a link", ".": "a folder", "pipe": "a pipe"}.items():
        with pytest.raises(StorageError, match=cause):
            check_output_file(tmp_path / name, force=True, inputs=[tmp_path / "link"])


@pytest.mark.parametrize("seed", range(5))
def test_any_run_of_edits_and_commands_follows_the_rule(tmp_path, seed):
    dice, names = random.Random(seed), ["a", "b", "sub/c", "sub/d", "e f"]
    written, expected = {}, {}
    for step in range(40):
        name, action = dice.choice(names), dice.choice(["edit", "delete", "run", "force"])
        if action == "edit":
            write_whole(tmp_path / name, expected.setdefault(name, "") + "mine")
            expected[name] += "mine"
        elif action == "delete":
            (tmp_path / name).unlink(missing_ok=True)
            expected.pop(name, None)
        else:
            new = dict.fromkeys(dice.sample(names, 2), str(step))
            edited = any(expected.get(name, text) != text for name, text in written.items())
            if (new.keys() & expected.keys()) - written.keys() or (edited and action == "run"):
                with pytest.raises(StorageError):
                    replace(tmp_path, new, force=action == "force")
            else:
                replace(tmp_path, new, force=action == "force")
                expected = {name: text for name, text in expected.items() if name not in written} | new
                written = new
        assert contents(tmp_path) == expected


def test_single_files_are_written_by_the_same_rule(tmp_path):
    for text in ("first", "second"):
        OutputFolder(tmp_path, "test").write("a", text)
    with pytest.raises(StorageError, match="not written by other"):
        OutputFolder(tmp_path, "other", force=True).write("a", "third")
    with pytest.raises(StorageError, match="an input"):
        OutputFolder(tmp_path, "test", force=True, inputs=[tmp_path / "a"]).write("a", "third")
    (tmp_path / "a").write_text("mine")
    with pytest.raises(StorageError, match="edited"):
        OutputFolder(tmp_path, "test").write("a", "third")
    OutputFolder(tmp_path, "test", force=True).write("a", "third")
    assert contents(tmp_path) == {"a": "third"}


@pytest.mark.parametrize("linked", ["sub", "sub/a"])
def test_nothing_is_replaced_through_a_link(tmp_path, linked):
    replace(tmp_path / "out", {"sub/a": "old"})
    (tmp_path / "out" / linked).rename(tmp_path / "away")
    (tmp_path / "out" / linked).symlink_to(tmp_path / "away")
    with pytest.raises(StorageError, match="is a link"):
        replace(tmp_path / "out", {"sub/a": "new"}, force=True)
    assert (tmp_path / "out/sub/a").read_text() == "old"


def test_a_failed_run_removes_nothing(tmp_path):
    replace(tmp_path, {"a": "old"})
    with pytest.raises(KeyboardInterrupt), OutputFolder(tmp_path, "test", force=True).replacing() as draft:
        (draft / "b").write_text("half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"a": "old"}


def test_the_record_is_a_checksum_file_that_cannot_claim_files_outside(tmp_path):
    replace(tmp_path / "out", {"sub/a": "old"})
    assert subprocess.check_output(["sha256sum", "-c", ".test.sha256"], cwd=tmp_path / "out") == b"sub/a: OK\n"
    (tmp_path / "mine").write_text("mine")
    (tmp_path / "out/.test.sha256").write_text(f"{'0' * 64}  ../mine\n{'0' * 64}  {tmp_path}/mine\n")
    replace(tmp_path / "out", {"b": "new"}, force=True)
    assert (tmp_path / "mine").exists()
