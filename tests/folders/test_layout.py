"""Data folders, and the archives that stand for them."""

import io
import shutil
import tarfile
import zipfile

import pytest

from plot2api_jax.errors import DataError
from plot2api_jax.folders import archive, image_files, read_folder
from plot2api_jax.folders.archive import unpacked

SORTED = {"bar/a.png": "both", "bar/deep/b.JPG": "b", "line plot/a.png": "both"}
EXPECTED = {"bar/a.png": ("bar", "line_plot"), "bar/deep/b.JPG": ("bar",)}
LITTER = {"__MACOSX/data/bar/._a.png": "x", "data/.DS_Store": "x", "data/bar/._a.png": "x", "data/bar/notes.txt": "x"}


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def labels(source):
    with unpacked(source) as folder:
        return {example.name: example.labels for example in read_folder(folder).examples}


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as file:
        for name, text in files.items():
            file.writestr(name, text)
    return path


def tarred(path, files, links=()):
    with tarfile.open(path, "w") as tar:
        for name, kind, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = kind, str(target)
            tar.addfile(member)
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return path


@pytest.fixture
def download(tmp_path):
    put(tmp_path / "download" / "data", SORTED)
    return put(tmp_path / "download", LITTER)


def test_sub_folders_are_labels_and_a_wrapper_or_litter_does_no_harm(download):
    assert labels(download) == EXPECTED


def test_a_link_to_a_folder_above_is_not_followed(tmp_path):
    (put(tmp_path, SORTED) / "bar" / "loop").symlink_to(tmp_path)
    assert [path.relative_to(tmp_path).as_posix() for path in image_files(tmp_path)] == list(SORTED)


def test_the_label_file_is_found_in_any_case(tmp_path):
    assert labels(put(tmp_path, SORTED | {"Labels.CSV": "image,labels\nbar/a.png,pie"})) == {"bar/a.png": ("pie",)}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"train/bar/a.png": "a", "test/bar/b.png": "b"}, "holds data folders"),
        ({"one/labels.csv": "", "two/labels.csv": ""}, "holds data folders"),
        (SORTED | {"labels.xlsx": ""}, "save it as labels.csv"),
        ({"a.png": "a"}, "needs a labels.csv"),
        ({}, "no data folder"),
    ],
)
def test_folder_names_that_are_no_labels_are_refused(tmp_path, files, cause):
    with pytest.raises(DataError, match=cause):
        read_folder(put(tmp_path / "data", files))


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_an_archive_reads_as_its_folder_unless_it_is_cut_off(download, tmp_path, kind):
    path = tmp_path / shutil.make_archive(tmp_path / "packed", kind, download)
    assert labels(path) == EXPECTED
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 - 100])
    with pytest.raises(DataError, match="unpack it"):
        labels(path)


def test_a_zip_from_windows_has_backslashes(tmp_path):
    files = {"bar\\": ""} | {name.replace("/", "\\"): text for name, text in SORTED.items()}
    assert labels(zipped(tmp_path / "a.zip", files)) == EXPECTED


@pytest.mark.parametrize(("kind", "target"), [(tarfile.LNKTYPE, "bar/a.png"), (tarfile.SYMTYPE, "../bar/a.png")])
def test_a_linked_picture_keeps_both_labels(tmp_path, kind, target):
    path = tarred(tmp_path / "a.tar", {"bar/a.png": "a"}, [("pie/a.png", kind, target)])
    assert labels(path) == {"bar/a.png": ("bar", "pie")}


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_writes_nothing_outside(tmp_path, monkeypatch, pack):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    for name in ("../out.png", "a/../../out.png", "..\\out.png", "C:out.png", str(tmp_path / "out.png")):
        with pytest.raises(DataError, match="points outside"):
            labels(pack(tmp_path / "packed", {name: "x"}))
    assert list(tmp_path.iterdir()) == [tmp_path / "packed"]


def test_a_link_out_of_an_archive_leads_nowhere(tmp_path):
    away = put(tmp_path / "away", {"mine.png": "mine"})
    links = [("bar", tarfile.SYMTYPE, away), ("pie/a.png", tarfile.LNKTYPE, away / "mine.png")]
    files = {"bar/mine.png": "theirs", "box/b.png": "b"}
    assert labels(tarred(tmp_path / "a.tar", files, links)) == {"bar/mine.png": ("bar",), "box/b.png": ("box",)}
    assert (away / "mine.png").read_text() == "mine"


def test_an_archive_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 8)
    with pytest.raises(DataError, match="unpacks to more than"):
        labels(zipped(tmp_path / "a.zip", SORTED))


def test_a_fault_names_the_archive_and_not_its_temporary_copy(tmp_path):
    with pytest.raises(DataError, match=r"a\.zip.labels\.csv has no header"):
        labels(zipped(tmp_path / "a.zip", {"labels.csv": "x"}))
