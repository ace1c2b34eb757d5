import pickle
import shutil

import numpy as np
import pytest
import tensorflow_datasets as tfds
from array_record.python import array_record_module
from PIL import Image

from plot2api_jax.cli import main
from plot2api_jax.data.prepare import prepare
from plot2api_jax.errors import DataError
from plot2api_jax.images import Preprocessing

SIZE = 16
AS_IS = Preprocessing(SIZE, trim=False)
# The authors' column orders, written out so that a change in a catalogue cannot move them.
PYTHON = "bar barh boxplot broken_barh errorbar hist pie plot polar scatter stackplot stem step"
COLUMNS = {
    "python13": PYTHON,
    "hdpy13": PYTHON,
    "r14": "bar boxplot contour density hex histogram line map point polygon raster ribbon smooth violin",
    "r32": "bar bin2d boxplot contour crossbar curve density density_2d dotplot errorbar errorbarh freqpoly hex "
    "histogram jitter line linerange map path point pointrange polygon quantile raster ribbon rug segment sf smooth "
    "spoke step violin",
}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PLOT2API_CACHE", str(tmp_path / "cache"))


def save_picture(path, seed):
    """Saves a PNG in one of four modes, and returns the pixels that a viewer shows on white."""
    random = np.random.default_rng(seed)
    colours, indices = random.integers(256, size=(8, 3), dtype=np.uint8), random.integers(8, size=(SIZE, SIZE))
    shown, mode = colours[indices], ("RGB", "P", "P and tRNS", "RGBA")[seed % 4]
    path.parent.mkdir(parents=True, exist_ok=True)
    if mode.startswith("P"):
        image = Image.fromarray(indices.astype(np.uint8))
        image.putpalette(colours.tobytes())
        image.save(path, **({"transparency": 0} if "tRNS" in mode else {}))
    else:
        Image.fromarray(np.dstack([shown, 255 * (indices > 0)]).astype(np.uint8)[..., : len(mode)]).save(path)
    if mode in ("P and tRNS", "RGBA"):
        shown[indices == 0] = 255
    return shown


def make_download(folder, name, pictures="multi_label"):
    """Training picture i has columns i and 0. Returns the labels and pixels of each split."""
    columns, expected = COLUMNS[name].split(), {"train": [], "test": []}
    for split, file, numbers in (("train", "train_label", range(len(columns))), ("test", "val_label", range(40, 44))):
        lines = []
        for number in numbers:
            ones = {0, number % len(columns)}
            shown = save_picture(folder / pictures / f"{number}.png", number)
            expected[split].append((tuple(sorted(columns[one] for one in ones)), shown))
            flags = [f"{float(c in ones)}" if number % 2 else f"{int(c in ones)}" for c in range(len(columns))]
            lines.append(f"{number}.{'jpg' if number % 3 else 'png'} " + " ".join(flags))
        (folder / f"{file}.txt").write_text("\r\n".join(lines) + "\r\n\r\n")
    return expected


def assert_holds(pictures, expected):
    assert [picture.labels for picture in pictures] == [labels for labels, _ in expected]
    for picture, (_, shown) in zip(pictures, expected, strict=True):
        np.testing.assert_array_equal(picture.pixels(), shown)


@pytest.mark.parametrize("name", COLUMNS)
def test_a_papers_data_set_reads_back(name, tmp_path):
    expected = make_download(tmp_path / "download", name, "pic" if name == "hdpy13" else "multi_label")
    splits = prepare(name, tmp_path / "download", AS_IS)
    for split in ("train", "test"):
        assert_holds(splits[split], expected[split])
    assert_holds(prepare(name, None, AS_IS)["test"], expected["test"])


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_with_wrappers_litter_and_several_data_sets_reads_back(kind, tmp_path):
    make_download(tmp_path / "download/data/Python", "python13")
    expected = make_download(tmp_path / "download/data/R", "r14")
    for litter in ("__MACOSX/data/R/train_label.txt", "__MACOSX/data/R/val_label.txt", "data/R/multi_label/._0.png"):
        (tmp_path / "download" / litter).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "download" / litter).write_bytes(b"\0\5")
    archive = tmp_path / shutil.make_archive(tmp_path / "all", kind, tmp_path / "download")
    assert_holds(prepare("r14", archive, AS_IS)["train"], expected["train"])


@pytest.mark.parametrize("source", [[], ["--source", "nowhere"]])
def test_a_missing_download_says_where_to_get_it(source, capsys):
    assert main(["prepare", "hdpy13", *source]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "https://pan.baidu.com/" in line and "train_label.txt" in line and "13 zeros or ones" in line


def test_the_problems_of_both_splits_are_reported_together(tmp_path):
    folder = tmp_path / "download"
    make_download(folder, "python13")
    (folder / "multi_label/1.png").unlink()
    (folder / "multi_label/4.png").write_bytes(b"not a picture")
    (folder / "multi_label/41.png").write_bytes(b"")
    with (folder / "val_label.txt").open("a") as file:
        file.write("0.png 1 0\n0.png" + " 2" * 13)
    with pytest.raises(DataError, match="5 problems") as caught:
        prepare("python13", folder, AS_IS)
    for place in ("train_label.txt:2", "train_label.txt:5", "val_label.txt:2", "val_label.txt:6", "val_label.txt:7"):
        assert f"{place}: " in str(caught.value)


def test_prepare_counts_classes_and_reports_a_picture_in_both_splits(tmp_path, capsys):
    make_download(tmp_path / "download", "python13")
    shutil.copy(tmp_path / "download/multi_label/3.png", tmp_path / "download/multi_label/40.png")
    assert main(["prepare", "python13", "--source", str(tmp_path / "download"), "--size", str(SIZE)]) == 0
    out, err = capsys.readouterr()
    rows = [line.split() for line in out.splitlines()]
    assert rows[:3] == [["train", "test"], ["bar", "13", "4"], ["barh", "1", "1"]]
    assert rows[-1] == ["pictures", "13", "4"]
    assert "3.png is in both train and test" in err and "bar 17 (published 1037)" in err


def make_folder(folder, labels=("bar", "bar pie", "", "pie")):
    expected = [(tuple(text.split()), save_picture(folder / f"{n}.png", n)) for n, text in enumerate(labels)]
    (folder / "labels.csv").write_text("image,labels\n" + "".join(f"{n}.png,{t}\n" for n, t in enumerate(labels)))
    return expected


@pytest.mark.parametrize("labels", [("bar", "bar pie", "", "pie"), ("", "")])
def test_a_data_folder_reads_back(labels, tmp_path):
    expected = make_folder(tmp_path / "data", labels)
    assert_holds(prepare("folder", tmp_path / "data", AS_IS)["train"], expected)


def test_sub_folders_are_labels(tmp_path):
    expected = [((name,), save_picture(tmp_path / f"data/{name}/a.png", n)) for n, name in enumerate(["bar", "pie"])]
    assert_holds(prepare("folder", tmp_path / "data", AS_IS)["train"], expected)


def test_changed_inputs_are_never_served_stale(tmp_path):
    folder = tmp_path / "data"
    make_folder(folder)
    prepare("folder", folder, AS_IS)
    expected = make_folder(folder, ("hist", "bar pie", "", "pie"))
    assert_holds(prepare("folder", folder, AS_IS)["train"], expected)
    expected[0] = (("hist",), save_picture(folder / "0.png", 8))
    assert_holds(prepare("folder", folder, AS_IS)["train"], expected)
    assert prepare("folder", folder, Preprocessing(32))["train"][0].pixels().shape == (32, 32, 3)
    (folder / "3.png").unlink()
    with pytest.raises(DataError, match=r"labels\.csv:5: 3\.png"):
        prepare("folder", folder, AS_IS)


def test_unchanged_inputs_are_not_decoded_again(tmp_path, monkeypatch):
    expected = make_folder(tmp_path / "data")
    prepare("folder", tmp_path / "data", AS_IS)
    monkeypatch.delattr(Preprocessing, "__call__")
    assert_holds(prepare("folder", (tmp_path / "data").rename(tmp_path / "moved"), AS_IS)["train"], expected)


def test_a_folder_is_refused_whole_and_reads_once_mended(tmp_path):
    folder = tmp_path / "data"
    make_folder(folder)
    (folder / "0.png").unlink()
    (folder / "2.png").write_bytes((folder / "2.png").read_bytes()[:60])
    with (folder / "labels.csv").open("a") as file:
        file.write("1.png,bar,pie\n")
    for _ in range(2):
        with pytest.raises(DataError, match=r"(?s)3 problems.*csv:6: .*csv:2: 0\.png.*csv:4: 2\.png"):
            prepare("folder", folder, AS_IS)
    expected = make_folder(folder)
    assert_holds(prepare("folder", folder, AS_IS)["train"], expected)


@pytest.mark.parametrize("count", [2, 3, 6, 7])
def test_a_split_too_large_for_memory_keeps_every_picture_in_order(tmp_path, monkeypatch, count):
    monkeypatch.setattr("plot2api_jax.tfds_builders.plots.SHARD_PICTURES", 3)
    monkeypatch.setattr("tensorflow_datasets.core.shuffle.MAX_MEM_BUFFER_SIZE", 1)
    shown = [
        save_picture(tmp_path / "data" / ("pie" if seed else "bar") / f"{seed}.png", seed) for seed in range(count)
    ]
    pictures = prepare("folder", tmp_path / "data", AS_IS)["train"]
    np.testing.assert_array_equal([picture.pixels() for picture in pictures], shown)
    (tmp_path / "data" / "bar" / "0.png").write_bytes(b"broken")
    with pytest.raises(DataError, match=r"0\.png"):
        prepare("folder", tmp_path / "data", AS_IS)


def copies(tmp_path):
    return list((tmp_path / "cache/prepared").glob("*/folder/1.0.0"))


@pytest.mark.parametrize("version_1", [False, True])
@pytest.mark.parametrize("name", ["*.array_record*", "metadata.json", "dataset_info.json", "features.json"])
@pytest.mark.parametrize("damage", ["zeroed", "deleted"])
def test_a_damaged_copy_is_made_again_in_the_same_run(tmp_path, name, damage, version_1):
    expected = make_folder(tmp_path / "data")
    prepare("folder", tmp_path / "data", AS_IS)
    (copy,) = copies(tmp_path)
    if version_1:
        (copy / "checksum").unlink()
    old = (path := next(copy.glob(name))).read_bytes()
    path.unlink()
    if damage == "zeroed":
        path.write_bytes(old[:100] + bytes(len(old) - 100))
    assert_holds(prepare("folder", tmp_path / "data", AS_IS)["train"], expected)


def test_a_version_1_copy_opens_without_being_made_again(tmp_path, monkeypatch):
    expected = make_folder(tmp_path / "data")
    prepare("folder", tmp_path / "data", AS_IS)
    (copies(tmp_path)[0] / "checksum").unlink()
    monkeypatch.delattr(Preprocessing, "__call__")
    assert_holds(prepare("folder", tmp_path / "data", AS_IS)["train"], expected)


def test_a_stale_copy_goes_once_no_run_reads_it_and_no_source_needs_it(tmp_path):
    expected, counts = make_folder(tmp_path / "data"), []
    running = prepare("folder", tmp_path / "data", AS_IS)["train"]
    for label in ("hist", "step", "stem"):
        make_folder(tmp_path / "data", (label,))
        prepare("folder", tmp_path / "data", AS_IS)
        counts.append(len(copies(tmp_path)))
    assert_holds(running, expected)
    del running
    prepare("folder", shutil.copytree(tmp_path / "data", tmp_path / "twin"), AS_IS)
    make_folder(tmp_path / "data", ("pie",))
    for _ in range(2):
        prepare("folder", tmp_path / "data", AS_IS)
        counts.append(len(copies(tmp_path)))
        shutil.rmtree(tmp_path / "twin", ignore_errors=True)
    assert counts == [2, 2, 2, 2, 1]


def test_a_full_disk_gets_one_line_and_leaves_nothing(tmp_path, monkeypatch, capsys):
    make_folder(tmp_path / "data")
    writer = array_record_module.ArrayRecordWriter
    monkeypatch.setattr(array_record_module, "ArrayRecordWriter", lambda path, *rest: writer("/dev/full", *rest))
    assert main(["prepare", "folder", "--source", str(tmp_path / "data"), "--size", "16"]) == 1
    assert capsys.readouterr().err.splitlines()[-1].startswith("error: the disk is full")
    assert not list((tmp_path / "cache/prepared").glob("[!.]*"))


def test_clearing_the_cache_removes_prepared_data_whole(tmp_path):
    make_folder(tmp_path / "data")
    prepare("folder", tmp_path / "data", AS_IS)
    assert main(["cache", "--clear", "prepared"]) == 0
    assert not list((tmp_path / "cache").glob("prepared/[!.]*"))


@pytest.mark.parametrize("route", ["source", "manual_dir", "default manual_dir"])
def test_tfds_own_functions_serve_the_source_as_it_is_now(tmp_path, route):
    folder = tmp_path / ("tfds/downloads/manual" if "default" in route else "data")
    options = {"data_dir": tmp_path / "tfds", "builder_kwargs": {"size": SIZE, "trim": False}}
    if route == "source":
        options["builder_kwargs"]["source"] = str(folder)
    if route == "manual_dir":
        options["download_and_prepare_kwargs"] = {"download_config": tfds.download.DownloadConfig(manual_dir=folder)}
    for labels in (("bar", "pie"), ("pie", "bar", "bar pie")):
        expected = make_folder(folder, labels)
        records = pickle.loads(pickle.dumps(tfds.data_source("folder", split="train", **options)))
        names = records.dataset_info.features["labels"].names
        assert [" ".join(names[index] for index in record["labels"]) for record in records] == list(labels)
        np.testing.assert_array_equal(records[1]["pixels"], expected[1][1])


def test_a_papers_builder_reads_an_archive_in_the_manual_dir_and_follows_its_changes(tmp_path):
    builder = tfds.builder("hdpy13", data_dir=tmp_path / "tfds", size=SIZE)
    make_download(tmp_path / "download", "hdpy13")
    for count in (4, 1):
        lines = (tmp_path / "download/val_label.txt").read_text().splitlines()
        (tmp_path / "download/val_label.txt").write_text("\n".join(lines[:count]))
        shutil.make_archive(tmp_path / "tfds/downloads/manual/sketches", "zip", tmp_path / "download")
        builder.download_and_prepare()
        assert len(builder.as_data_source(split="test")) == builder.info.splits["test"].num_examples == count
