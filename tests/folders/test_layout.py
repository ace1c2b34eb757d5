"""Data folders, and the archives that stand for them."""

import io
import os
import shutil
import tarfile
import zipfile

import pytest

from plot2api_jax.errors import DataError
from plot2api_jax.folders import archive, read_folder
from plot2api_jax.folders.archive import unpacked
from plot2api_jax.folders.example import raise_problems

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
    assert labels(tmp_path) == EXPECTED


def test_cross_linked_folders_and_pipes_change_no_label_and_are_counted(tmp_path, monkeypatch):
    names, said = ["bar", "box", "hist", "pie", "plot"], []
    monkeypatch.setattr("plot2api_jax.folders.layout.log.warning", said.append)
    put(tmp_path, {f"{name}/a.png": name for name in names} | {"bar/report.docx": ""})
    os.mkfifo(tmp_path / "pie" / "pipe.png")
    for name in names:
        for other in names:
            (tmp_path / name / other).symlink_to(tmp_path / other)
    assert labels(tmp_path) == {f"{name}/a.png": (name,) for name in names}
    assert said == [f"{tmp_path}: skipped 27 files (repeated through a link: 25, .docx: 1, pipe or device: 1)"]


def test_a_pipe_is_not_read_as_a_listed_picture_or_as_the_label_file(tmp_path):
    os.mkfifo(tmp_path / "a.png")
    listing = read_folder(put(tmp_path, {"labels.csv": "image,labels\na.png,bar"}))
    assert not list(listing.images()) and "a pipe" in listing.problems[0]
    (tmp_path / "a.png").replace(tmp_path / "labels.csv")
    with pytest.raises(DataError, match="not a regular file"):
        read_folder(tmp_path)


@pytest.mark.parametrize(
    "extra",
    [
        {"credits.csv": "file,author,licence\nbar/a.png,Ada,MIT"},
        {"sales.csv": "name,value\nNorth,3", "sales.xlsx": "", "classes.txt": "bar\npie"},
        {"README.txt": "See bar/a.png for one.", "train.txt": "bar/a.png\n", "bar/a.json": '{"image": "a.png"}'},
    ],
)
def test_files_that_give_no_labels_do_not_hide_the_class_folders(tmp_path, extra):
    assert labels(put(tmp_path, SORTED | extra)) == EXPECTED


def test_classes_may_have_any_names_and_folders_inside(tmp_path):
    names = ["bar/sketches/a.png", "t_test/b.png", "sankey/sketches/c.png", "image/d.png"]
    assert labels(put(tmp_path, {name: name for name in names})) == {name: (name.split("/")[0],) for name in names}


def pictures(*names):
    return {name: name for name in names}


FLAT = pictures("a.png", "b.png")
KAGGLE = pictures("train_images/1.png", "train_images/2.jpg", "test_images/1.png") | {
    "test.csv": "id\n1",
    "sample_submission.csv": "id,label\n1,bar",
}


@pytest.mark.parametrize(
    ("files", "table", "text"),
    [
        (pictures("x/a.png", "y/b.png"), "metadata.csv", "file_name,label\nx/a.png,bar chart\ny/b.png,pie|plot"),
        (
            pictures("x/a.png", "y/b.png"),
            "metadata.jsonl",
            '{"file_name": "x/a.png", "labels": ["bar chart"]}\n{"labels": ["pie", "plot"], "file_name": "y/b.png"}\n',
        ),
        (KAGGLE, "train.csv", "id,tags\n1,bar_chart\n2,pie plot"),
        (KAGGLE, "train.csv", "image,labels\n1.png,bar_chart\n2.jpg,pie plot"),
        (KAGGLE, "train_labels.csv", "Image_ID,bar chart,pie,plot\n1,True,False,False\n2,False,True,True"),
        (FLAT, "_classes.csv", "filename, bar chart, pie, plot\na.png, 1, 0, 0\nb.png, 0, 1, 1"),
        (FLAT, "labels.tsv", "path\tclass\nC:\\Users\\me\\a.png\tbar chart\nC:\\Users\\me\\b.png\tpie;plot"),
        (FLAT, "labels.csv", "image,labels\na.png,['bar chart']\nb.png,['pie' 'plot']"),
        (FLAT, "labels.csv", 'image,labels\na.png,"(\'bar chart\',)"\nb.png,"c(""pie"", ""plot"")"'),
        (
            FLAT,
            "project-1-at-2024.csv",
            "annotation_id,choice,id,image\n1,bar chart,1,/data/upload/1/0a1b2c3d-a.png\n"
            '2,"{""choices"": [""pie"", ""plot""]}",2,/data/local-files/?d=charts%2Fb.png',
        ),
        (
            FLAT,
            "export.json",
            '[{"image": "a.png", "choice": "bar chart"}, {"image": "b.png", "choice": {"choices": ["pie", "plot"]}}]',
        ),
    ],
)
def test_the_tables_of_other_tools_are_read(tmp_path, files, table, text):
    listing = read_folder(put(tmp_path, files | {table: text}))
    assert not listing.problems
    found = [(example.path.read_text(), example.labels) for example in listing.examples]
    assert found == list(zip(files, [("bar_chart",), ("pie", "plot")], strict=False))


def test_one_of_several_tables_is_read_when_it_is_named(tmp_path):
    put(tmp_path, FLAT | {"train.csv": "file,label\na.png,bar", "valid.csv": "file,label\nb.png,pie"})
    with pytest.raises(DataError, match=r"several label tables \(train.csv, valid.csv\).*such as .*train.csv"):
        labels(tmp_path)
    assert labels(tmp_path / "valid.csv") == {"b.png": ("pie",)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("annotation_id,labels,image\n1,,a.png", "2: the labels cell is empty"),
        ("file,label\na.png,bar plot\nb.png,bar\nc.png,plot", "2: 'bar plot' may be one class or 2"),
        ("image,labels\na.png,bar chart", "2: spaces separate labels"),
        ('image,labels\na.png,"[0, 1, 0]"', "row of zeros and ones"),
        ("image,labels\na.png,{'bar': 0.9}", "not a plain list"),
        ("file,bar,Unlabeled\na.png,0,1", "marked as not labelled"),
        ("file,bar,pie,text\na.png,0,1,A pie", "if 'text' holds them"),
        ("file,class,type\na.png,bar,photo", "may be in class or type"),
        ("file,label,split\na.png,bar,train\nb.png,pie,test", "several splits"),
        ("id,label\nsame,bar", "could be .*x.same.png or .*y.same.png"),
        ("file,label\nz/same.png,bar", "z/same.png: there is no"),
    ],
)
def test_a_table_that_could_be_misread_is_refused_by_name(tmp_path, text, cause):
    put(tmp_path, FLAT | pictures("x/same.png", "y/same.png") | {"metadata.csv": text})
    with pytest.raises(DataError, match=rf"(?s)metadata\.csv.*{cause}"):
        listing = read_folder(tmp_path)
        list(listing.images())
        raise_problems(listing)


def test_the_label_file_is_found_in_any_case(tmp_path):
    assert labels(put(tmp_path, SORTED | {"Labels.CSV": "image,labels\nbar/a.png,pie"})) == {"bar/a.png": ("pie",)}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"train/bar/a.png": "a", "test/bar/b.png": "b"}, "holds data folders"),
        ({"one/labels.csv": "", "two/labels.csv": ""}, "holds data folders"),
        (SORTED | {"labels.xlsx": ""}, "save it as labels.csv"),
        (pictures("seg_test/bar/a.png", "seg_train/bar/b.png"), "holds data folders.*such as .*seg_train"),
        (pictures("TrainingSet/a.png", "TestSet/b.png"), "holds data folders"),
        (pictures("2023/cats/a.png", "2024/cats/b.png"), "holds data folders"),
        (pictures("mine/bar/a.png", "yours/pie/b.png"), "holds data folders"),
        (pictures("a/a.png", "b/b.png") | {"a/_classes.csv": "filename,bar,pie\na.png,1,0"}, "holds data folders"),
        (pictures("batch_1/a.png", "batch_2/b.png"), "'batch_1' is not the name of a class"),
        (pictures("images/a.png", "labels/a.txt"), "'images' is not the name of a class"),
        (pictures("bar/a.png", "pie/b.png", "c.png", "d.jpg"), "2 pictures beside its class folders.*c.png, d.jpg"),
        (pictures("x/a.png", "y/b.png") | {"metadata.parquet": ""}, "metadata.parquet is not read"),
        (pictures("x/a.png", "y/b.png") | {"list.txt": "x/a.png 0\ny/b.png 1"}, "list.txt is not read"),
        (pictures("x/a.png", "y/b.png") | {"labels.json": '{"x/a.png": "bar"}'}, "labels.json does not hold one flat"),
        (pictures("x/a.png") | {"meta/train.csv": "file,label\na.png,bar"}, "train.csv lies apart"),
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
