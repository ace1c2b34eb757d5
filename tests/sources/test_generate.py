import argparse
import json
import os

import pytest
from PIL import Image

from plot2api_jax.cli import generate as command
from plot2api_jax.errors import ConfigError, MissingProgramError, StorageError
from plot2api_jax.folders import read_folder
from plot2api_jax.sources import generate as driver
from plot2api_jax.sources import generated_folder
from plot2api_jax.sources.drawing import Drawing
from plot2api_jax.storage import locked


def make(out, **changes):
    driver.generate(out, **{"language": "python", "style": "plot", "count": 4, "seed": 0, "workers": 1, **changes})


def files(folder):
    paths = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def drawn(monkeypatch):
    """Swaps the generators for an instant one, and lists what was asked of them."""
    requests = []

    def generator(name):
        def draw(seed, index, *language, plate=False):
            requests.append((name, index, *language, *["plate"] * plate))
            return Drawing(Image.new("RGB", (8, 6), (seed, index, 0)), () if name == "non_plots" else ("bar", "plot"))

        return draw

    monkeypatch.setattr(driver, "_generator", generator)
    return requests


def test_one_and_two_workers_write_the_same_files(tmp_path):
    environment = dict(os.environ)
    make(tmp_path / "one", count=6, non_plots=0.3)
    make(tmp_path / "two", count=6, non_plots=0.3, workers=2)
    assert files(tmp_path / "one") == files(tmp_path / "two")
    assert dict(os.environ) == environment
    listing = read_folder(tmp_path / "two")
    assert len(list(listing.images())) == 6 and not listing.problems


@pytest.mark.parametrize(
    ("language", "style", "expected"),
    [
        ("python", "plot", ("matplotlib_plots", 0)),
        ("r", "plot", ("ggplot_plots", 0)),
        ("r", "sketch", ("sketches", 0, "r")),
        ("python", "non-plot", ("non_plots", 0)),
        ("python", "chart", ("charts", 0)),
        ("python", "plate", ("charts", 0, "plate")),
        ("r", "unusual", ("unusual", 0)),
    ],
)
def test_language_and_style_choose_the_generator(tmp_path, drawn, language, style, expected):
    make(tmp_path, language=language, style=style, count=1, non_plots=0)
    assert drawn == [expected]


def test_non_plots_are_mixed_in_without_labels(tmp_path, drawn):
    make(tmp_path, count=200, non_plots=0.25)
    assert 30 < sum(not example.labels for example in read_folder(tmp_path).examples) < 70


def test_a_larger_count_draws_only_the_new_pictures(tmp_path, drawn):
    make(tmp_path / "grown", count=3)
    make(tmp_path / "grown", count=5)
    assert [index for _, index in drawn] == [0, 1, 2, 3, 4]
    make(tmp_path / "whole", count=5)
    assert files(tmp_path / "grown") == files(tmp_path / "whole")


def test_a_smaller_count_lists_fewer_and_deletes_nothing(tmp_path, drawn):
    make(tmp_path, count=4)
    make(tmp_path, count=2)
    assert len(read_folder(tmp_path).examples) == 2
    assert len(list((tmp_path / "images").iterdir())) == len(drawn) == 4


def test_a_lost_picture_and_a_torn_journal_line_are_drawn_again(tmp_path, drawn):
    make(tmp_path, non_plots=0)
    whole, journal = files(tmp_path), tmp_path / ".journal"
    (tmp_path / "images" / "0000001.png").unlink()
    journal.write_bytes(journal.read_bytes().removesuffix(b"lot\nlisted,4\n"))
    drawn.clear()
    make(tmp_path, non_plots=0)
    make(tmp_path, non_plots=0)
    assert [index for _, index in drawn] == [1, 3]
    assert files(tmp_path) == whole


def test_other_settings_are_refused_until_forced(tmp_path, drawn):
    make(tmp_path / "reused")
    with pytest.raises(StorageError, match="seed 0, not 7"):
        make(tmp_path / "reused", seed=7)
    make(tmp_path / "reused", seed=7, count=2, force=True)
    make(tmp_path / "fresh", seed=7, count=2)
    assert files(tmp_path / "reused") == files(tmp_path / "fresh")


def test_a_foreign_folder_is_left_alone_and_force_keeps_its_files(tmp_path, drawn):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(StorageError, match="did not make"):
        make(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
    with pytest.raises(StorageError, match="is a file"):
        make(tmp_path / "notes.txt", force=True)
    make(tmp_path, force=True)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_charts_have_no_labels_in_r(tmp_path):
    with pytest.raises(ConfigError, match="'labels_in': 'python'"):
        make(tmp_path, language="r", style="chart")


def test_pictures_of_an_earlier_edition_are_never_taken_for_todays(tmp_path, drawn, monkeypatch):
    warnings, settings = [], tmp_path / "generated.json"
    monkeypatch.setattr(generated_folder.log, "warning", warnings.append)
    make(tmp_path)
    make(tmp_path)
    stored = json.loads(settings.read_text())
    assert stored.pop("edition") == generated_folder.EDITION and not warnings
    settings.write_text(json.dumps(stored))
    before = files(tmp_path)
    with pytest.raises(StorageError, match="begun by edition 1"):
        make(tmp_path, count=6, mix_editions=False)
    make(tmp_path, mix_editions=False)
    assert files(tmp_path) == before and "kept as it is" in warnings[0]
    make(tmp_path, count=6)
    assert "2 of today's are added" in warnings[1] and "edition" not in settings.read_text()
    make(tmp_path, force=True)
    assert "edition" in settings.read_text() and len(warnings) == 2


def as_version_1(folder):
    (folder / ".generate.sha256").unlink()
    lines = (folder / ".journal").read_text().splitlines(keepends=True)
    (folder / ".journal").write_text("".join(line for line in lines if not line.startswith("listed")))


@pytest.mark.parametrize("version_1", [False, True])
def test_a_larger_count_keeps_corrected_added_and_deleted_rows(tmp_path, drawn, version_1):
    make(tmp_path, count=3, non_plots=0)
    if version_1:
        as_version_1(tmp_path)
    mine = "labels;image;note\npie;images/0000000.png;fixed\nbar;images/0000002.png;\nhist;mine.png;"
    (tmp_path / "labels.csv").write_text(mine)
    (tmp_path / "contact_sheet.jpg").write_text("marked up")
    for count in (3, 4, 5, 5):
        make(tmp_path, count=count, non_plots=0)
    expected = f"{mine}\nbar plot;images/0000003.png;\nbar plot;images/0000004.png;\n"
    assert (tmp_path / "labels.csv").read_text() == expected
    assert (tmp_path / "contact_sheet.jpg").read_text() == "marked up"
    with pytest.raises(StorageError, match=r"labels\.csv may have been edited"):
        make(tmp_path, count=2, non_plots=0)
    assert (tmp_path / "labels.csv").read_text() == expected


def test_an_unchanged_version_1_folder_grows_and_is_replaced_as_any_other(tmp_path, drawn):
    make(tmp_path / "old", count=3)
    for changes in ({"count": 2}, {"count": 5}, {"seed": 7, "force": True}):
        as_version_1(tmp_path / "old")
        make(tmp_path / "old", **changes)
        make(tmp_path / str(changes), **changes)
        assert files(tmp_path / "old").items() >= files(tmp_path / str(changes)).items()
    assert len(list((tmp_path / "old/images").iterdir())) == 4


@pytest.mark.parametrize(
    "name", ["labels.csv", "images/0000001.png", "generated.json", "contact_sheet.jpg", ".journal"]
)
def test_force_leaves_a_file_that_only_has_the_name_of_one_of_its_own(tmp_path, drawn, name):
    (tmp_path / "images").mkdir()
    (tmp_path / name).write_text("{}")
    with pytest.raises(StorageError, match="not written by generate"):
        make(tmp_path, force=True)
    assert (tmp_path / name).read_text() == "{}" and not drawn


def test_an_added_picture_is_not_drawn_over_or_removed(tmp_path, drawn):
    make(tmp_path, count=2)
    (tmp_path / "images/0000002.png").write_text("mine")
    with pytest.raises(StorageError, match="not written by generate"):
        make(tmp_path, count=3)
    make(tmp_path, count=1, seed=1, force=True)
    assert sorted(path.name for path in (tmp_path / "images").iterdir()) == ["0000000.png", "0000002.png"]


def test_force_removes_nothing_if_the_new_pictures_cannot_be_drawn(tmp_path, drawn, monkeypatch):
    def without_r(name):
        raise MissingProgramError("no Rscript")

    make(tmp_path)
    before = files(tmp_path)
    monkeypatch.setattr(driver, "_generator", without_r)
    with pytest.raises(MissingProgramError):
        make(tmp_path, language="r", force=True)
    make(tmp_path)
    assert files(tmp_path) == before


def test_a_folder_in_use_is_refused(tmp_path):
    with locked(tmp_path), pytest.raises(StorageError, match="in use"):
        make(tmp_path)


def test_missing_r_is_reported_from_a_worker_and_leaves_the_folder_free(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        with pytest.raises(MissingProgramError, match="Rscript"):
            make(tmp_path, language="r", workers=2, non_plots=0)
    make(tmp_path, count=1)
    assert len(read_folder(tmp_path).examples) == 1


@pytest.mark.parametrize(
    "change", [{"language": "julia"}, {"style": "oil"}, {"count": 0}, {"seed": -1}, {"workers": 0}, {"non_plots": 2}]
)
def test_wrong_options_are_refused_before_anything_is_written(tmp_path, change):
    with pytest.raises(ConfigError, match="must be"):
        make(tmp_path / "out", **change)
    assert not (tmp_path / "out").exists()


def test_the_command_keeps_progress_off_standard_output(tmp_path, drawn, capsys):
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    assert command.run(parser.parse_args(["--out", str(tmp_path), "--count", "3", "--workers", "1"])) == 0
    printed = capsys.readouterr()
    assert "3/3" in printed.err
    assert printed.out.count("\n") == 1 and "3 pictures" in printed.out
