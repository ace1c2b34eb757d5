"""What all commands share: one line for a mistake, and an exit status."""

import errno
import importlib
import sys
from pathlib import Path

import pytest

from plot2api_jax import cli
from plot2api_jax.errors import DataError


def test_every_command_module_is_a_command():
    modules = {path.stem for path in Path(cli.__file__).parent.glob("[!_]*.py")}
    commands = {name for name in modules if hasattr(importlib.import_module(f"plot2api_jax.cli.{name}"), "run")}
    assert commands == set(cli.COMMANDS)


@pytest.mark.parametrize("words", [["draw"], ["harvest"], ["harvest", "a", "--out", "b", "--forc"]])
def test_wrong_words_get_one_line(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main(words)
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("error: ")


@pytest.mark.parametrize(
    ("error", "status", "line"),
    [
        (DataError("no data"), 1, "error: no data"),
        (OSError(errno.ENOSPC, "No space left on device", "b"), 1, "error: the disk is full: b"),
        (PermissionError(errno.EACCES, "Permission denied", "b"), 1, "error: Permission denied: b"),
        (ModuleNotFoundError(name="grain"), 1, "run it under WSL"),
        (KeyboardInterrupt(), 130, "interrupted"),
    ],
)
def test_a_failure_gets_one_line(error, status, line, monkeypatch, capsys):
    def fail(_):
        monkeypatch.setattr(sys, "platform", "win32")
        raise error

    monkeypatch.setattr("plot2api_jax.cli.harvest.run", fail)
    assert cli.main(["harvest", "a", "--out", "b"]) == status
    (printed,) = capsys.readouterr().err.splitlines()
    assert printed.endswith(line)
