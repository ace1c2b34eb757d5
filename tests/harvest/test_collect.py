"""From folders of documents to a data folder."""

import argparse
import base64
import csv
import hashlib
import io
import json
import os

import numpy as np
import pytest
from PIL import Image, ImageDraw

from plot2api_jax.cli import harvest as command
from plot2api_jax.errors import DataError, StorageError
from plot2api_jax.folders import read_folder
from plot2api_jax.harvest import harvest
from plot2api_jax.harvest.knitted import OVERWRITTEN
from plot2api_jax.storage import locked

POINTS = "ggplot(d, aes(x, y)) + geom_point()"
LINES = "ggplot(d, aes(x, y)) + geom_line()"


def encoded(image, kind="png"):
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


def chart(seed):
    image = Image.new("RGB", (320, 240), "white")
    for index, height in enumerate(np.random.default_rng(seed).integers(20, 220, 6)):
        ImageDraw.Draw(image).rectangle((20 + 50 * index, height, 55 + 50 * index, 230), fill="steelblue")
    return image


def in_base64(image, kind="png"):
    return base64.b64encode(encoded(image, kind)).decode()


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def notebook(code, image, *more_outputs, language="python"):
    output = {"output_type": "display_data", "data": {"image/png": in_base64(image), "text/plain": ["<Figure>"]}}
    cell = {"cell_type": "code", "source": code.splitlines(keepends=True), "outputs": [output, *more_outputs]}
    cells = [{"cell_type": "markdown", "source": "plt.pie(x)"}, cell]
    return json.dumps({"nbformat": 4, "metadata": {"kernelspec": {"language": language}}, "cells": cells})


def markdown(code, link):
    return f"Some prose.\n\n``` r\n{code}\n```\n\n    ## Warning: rows were removed\n\n![]({link})<!-- -->\n\n"


@pytest.fixture
def source(tmp_path):
    put(tmp_path / "source" / "first.ipynb", notebook("plt.bar(x, y)", chart(0)))
    return tmp_path / "source"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def rows(out, name="labels.csv"):
    with (out / name).open(newline="") as file:
        return list(csv.DictReader(file))


def test_the_command_writes_a_data_folder_and_says_what_it_dropped(source, out, capsys):
    put(source / "other.ipynb", notebook("sns.histplot(x)", chart(1)))
    put(source / "broken.ipynb", "{")
    put(source / ".ipynb_checkpoints" / "first.ipynb", notebook("plt.pie(x)", chart(2)))
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    assert command.run(parser.parse_args([str(source), "--out", str(out)])) == 0

    (example,) = read_folder(out).examples
    assert example.labels == ("bar",)
    with Image.open(example.path) as image:
        assert image.tobytes() == chart(0).tobytes()
    report = capsys.readouterr().out
    assert "Kept 1 of 2 pictures in 3 documents" in report
    assert "1  drawn in part by another library" in report
    assert [(row["path"], row["locator"]) for row in rows(out, "dropped.csv")] == [
        ("broken.ipynb", ""),
        ("other.ipynb", "1"),
    ]


def test_nbformat_3_is_read(source, out):
    output = {"output_type": "display_data", "png": in_base64(chart(1)) + "\n"}
    cell = {"cell_type": "code", "input": ["%pylab inline\n", "print 'old'\n", "hist(x)"], "outputs": [output]}
    put(source / "old.ipynb", json.dumps({"nbformat": 3, "metadata": {}, "worksheets": [{"cells": [cell]}]}))
    assert harvest(source, out).labels == {"bar": 1, "hist": 1}


def test_code_is_never_run(source, out, tmp_path):
    put(source / "a.ipynb", notebook(f"open({str(tmp_path / 'ran')!r}, 'w')\nplt.pie(x)", chart(1)))
    assert harvest(source, out).labels["pie"] == 1
    assert not (tmp_path / "ran").exists()


def test_failed_cells_blanks_and_photographs_are_dropped(source, out):
    photograph = Image.fromarray(np.random.default_rng(0).integers(0, 256, (200, 200, 3), np.uint8))
    put(source / "a.ipynb", notebook("plt.plot(x)\nplt.bar(x)", chart(1), {"output_type": "error"}))
    put(source / "b.ipynb", notebook("plt.plot(x)", Image.new("RGB", (99, 99), "white")))
    put(source / "c.ipynb", notebook("plt.imshow(batch[0])", photograph))
    assert set(harvest(source, out).dropped) == {
        "its cell stopped with an error",
        "the picture is blank or tiny",
        "imshow of a photograph",
    }


def test_rescaled_copies_are_duplicates_and_other_data_is_not(source, out):
    damaged = Image.open(io.BytesIO(encoded(chart(0).resize((480, 360)), "jpeg")))
    put(source / "rescaled.ipynb", notebook("plt.bar(a, b)", damaged))
    put(source / "same_short_code.ipynb", notebook("plt.bar(x, y)", chart(1)))
    summary = harvest(source, out)
    assert (summary.kept, summary.dropped) == (2, {"a duplicate of another picture": 1})


def test_copies_of_a_tutorial_are_found_by_their_code(source, out):
    code = "x = np.random.randn(500)\nplt.hist(x, bins=30, color='teal')\nplt.title('Heights of the class')\n"
    code += "plt.xlabel('Height in metres')\n"
    put(source / "a" / "lesson.ipynb", notebook(code, chart(1)))
    put(source / "b" / "mine.ipynb", notebook("# my go\n" + code.replace(", ", ",").replace("'", '"'), chart(2)))
    assert harvest(source, out).dropped == {"drawn by a copy of another document's code": 1}


def test_rows_are_grouped_by_repository_and_name_their_origin(source, out):
    repository = source / "ada" / "book"
    put(repository / ".git" / "HEAD", "ref: refs/heads/main\n")
    put(repository / ".git" / "packed-refs", f"{'a' * 40} refs/heads/main\n")
    put(repository / "LICENSE", "\nMIT License\n\nCopyright")
    put(repository / "one" / "a.ipynb", notebook("plt.plot(x, y, 'o')", chart(1)))
    put(repository / "two" / "b.ipynb", notebook("plt.pie(x)", chart(2)))
    put(source / "loose" / "deep" / "c.ipynb", notebook("plt.pie(x)", chart(3)))
    harvest(source, out)
    assert [row["group"] for row in rows(out)] == ["first.ipynb", "ada/book", "ada/book", "loose"]
    expected = ["plot", "markers_only", "ada/book", "ada/book", "a" * 40, "one/a.ipynb", "MIT License", "1"]
    assert list(rows(out)[1].values())[1:] == expected


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("github.md", markdown(POINTS, "a_files/figure-gfm/my%20chunk-1.png")),
        (
            "quarto.md",
            f"::: {{.cell}}\n\n```{{.r .cell-code}}\n{POINTS}\n```\n\n::: {{.cell-output-display}}\n"
            "![](a_files/figure-gfm/my%20chunk-1.png){width=672}\n:::\n:::\n",
        ),
        (
            "rmarkdown.html",
            f'<pre class="r"><code>p &lt;- {POINTS}\np</code></pre>'
            f'<p><img src="data:image/png;base64,{in_base64(chart(1))}" /></p>',
        ),
        (
            "quarto.html",
            f'<pre class="sourceCode r"><code><span>{POINTS}</span></code><button>Copy</button></pre>'
            '<figure><img src="a_files/figure-gfm/my chunk-1.png"><figcaption>Points</figcaption></figure>',
        ),
        ("kernel.ipynb", notebook(POINTS, chart(1), language="R")),
    ],
    ids=lambda value: value[:14],
)
def test_r_documents_are_read(tmp_path, out, name, page):
    put(tmp_path / "r" / name, page)
    put(tmp_path / "r" / "a_files" / "figure-gfm" / "my chunk-1.png", encoded(chart(1)))
    summary = harvest(tmp_path / "r", out)
    assert (summary.language, summary.labels, summary.dropped) == ("r", {"point": 1}, {})


@pytest.fixture
def knitted(source):
    put(source / "good.md", markdown(POINTS, "figure/good-1.png"))
    for seed, name in enumerate(("good-1", "unnamed-chunk-1-1")):
        put(source / "figure" / f"{name}.png", encoded(chart(seed)))
    return source


def test_a_figure_file_that_two_documents_claim_is_dropped(knitted, out):
    put(knitted / "a.md", markdown(POINTS, "figure/unnamed-chunk-1-1.png"))
    put(knitted / "b.md", markdown(LINES, "figure/unnamed-chunk-1-1.png"))
    assert harvest(knitted, out).dropped == {OVERWRITTEN: 2, "its code is not r": 1}


def test_a_figure_file_from_a_later_build_is_dropped(knitted, out):
    put(knitted / "a.md", markdown(LINES, "figure/unnamed-chunk-1-1.png"))
    os.utime(knitted / "a.md", (0, 0))
    assert harvest(knitted, out).dropped[OVERWRITTEN] == 1


def test_the_figure_of_a_hidden_chunk_is_dropped(knitted, out):
    put(knitted / "a.md", f"``` r\n{LINES}\n```\n\nNow compare:\n\n![](figure/unnamed-chunk-1-1.png)")
    assert harvest(knitted, out, language="r").dropped["no code is shown just before it"] == 1


@pytest.mark.parametrize("link", ["![](figure/trend.png)", "![plot of chunk trend](made/trend.png)"])
def test_a_knitr_figure_needs_no_number(knitted, out, link):
    put(knitted / link.partition("(")[2][:-1], encoded(chart(7)))
    put(knitted / "a.md", f"``` r\n{LINES}\n```\n\n{link}")
    assert harvest(knitted, out).labels == {"point": 1, "line": 1}


@pytest.mark.parametrize(
    ("code", "links", "lines"),
    [
        (f'knitr::include_graphics("photo-1.png")\n{LINES}', ["photo-1.png", "figure/a-1.png"], 1),
        (f'{LINES}\nknitr::include_graphics("photo-1.png")', ["photo-1.png"], 0),
        (LINES, ["images/photo.png"], 0),
    ],
)
def test_an_included_picture_is_not_taken_for_a_drawn_one(knitted, out, code, links, lines):
    for seed, link in enumerate(links, 7):
        put(knitted / link, encoded(chart(seed)))
    put(knitted / "a.md", f"``` r\n{code}\n```\n\n" + "".join(f"![]({link})" for link in links))
    summary = harvest(knitted, out, language="r")
    assert (summary.labels["line"], summary.dropped["a picture that the code shows but did not draw"]) == (lines, 1)


@pytest.mark.parametrize(("later", "labels"), [("x = 1", {"bar": 1, "pie": 1}), ("plt.plot(x)", {"bar": 1})])
def test_an_interactive_figure_is_read_unless_a_later_cell_draws_on_it(source, out, later, labels):
    html = [f'<img src="data:image/png;base64,{in_base64(chart(1))}" width="640">']
    outputs = [{"data": {"application/javascript": "mpl"}}, {"data": {"text/html": html}}]
    cells = [{"source": "plt.pie(x)", "outputs": outputs}, {"source": later}]
    put(source / "a.ipynb", json.dumps({"nbformat": 4, "cells": [cell | {"cell_type": "code"} for cell in cells]}))
    assert harvest(source, out).labels == labels


def test_no_link_is_followed_out_of_the_folder(knitted, out, tmp_path):
    put(tmp_path / "away" / "plot-1.png", encoded(chart(5)))
    put(tmp_path / "away" / "page.md", markdown(LINES, "figure/unnamed-chunk-1-1.png"))
    (knitted / "linked-1.png").symlink_to(tmp_path / "away" / "plot-1.png")
    (knitted / "linked.md").symlink_to(tmp_path / "away" / "page.md")
    (knitted / "folder").symlink_to(tmp_path / "away")
    links = ["../away/plot-1.png", tmp_path / "away" / "plot-1.png", "linked-1.png", "folder/plot-1.png"]
    put(knitted / "a.md", "".join(markdown(LINES, link) for link in links))
    summary = harvest(knitted, out)
    assert summary.labels == {"point": 1}
    assert summary.dropped["a link that leads out of the folder"] == 4
    assert summary.skipped == {"a link that leads out of the folder": 1}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def as_version_1(out):
    (out / ".harvest.sha256").unlink()
    summary = json.loads((out / "harvest.json").read_text())
    del summary["source"]
    names = ascii(sorted(path.name for path in (out / "images").iterdir()))
    summary["digest"] = hashlib.sha256((out / "labels.csv").read_bytes() + names.encode()).hexdigest()[:16]
    put(out / "harvest.json", json.dumps(summary))


@pytest.mark.parametrize("version_1", [False, True])
@pytest.mark.parametrize("edited", ["labels.csv", "dropped.csv", "images/*.webp"])
def test_only_force_replaces_what_was_edited_and_added_pictures_stay(source, out, edited, version_1):
    harvest(source, out)
    if version_1:
        as_version_1(out)
    put(out / "images/mine.png", "my work")
    put(next(out.glob(edited)), encoded(chart(9), "webp") if "webp" in edited else "my work")
    before = contents(out)
    with pytest.raises(StorageError, match=r"edited.*--force"):
        harvest(source, out)
    assert contents(out) == before
    harvest(source, out, force=True)
    assert [example.labels for example in read_folder(out).examples] == [("bar",)]
    assert (out / "images/mine.png").read_text() == "my work"


@pytest.mark.parametrize("version_1", [False, True])
def test_a_second_source_does_not_push_out_the_first(source, out, tmp_path, version_1):
    second = tmp_path / "elsewhere" / "source"
    put(second / "first.ipynb", notebook("plt.pie(x)", chart(1)))
    harvest(source, out)
    if version_1:
        as_version_1(out)
    before = contents(out)
    with pytest.raises(StorageError, match="holds another harvest"):
        harvest(second, out)
    assert contents(out) == before
    assert harvest(source, out).labels == {"bar": 1}
    assert harvest(second, out, force=True).labels == {"pie": 1}
    put(second / "first.ipynb", notebook("plt.hist(x)", chart(2)))
    assert harvest(second, out).labels == {"hist": 1}
    assert len(list((out / "images").iterdir())) == 1
    (second / "first.ipynb").unlink()
    put(second / "other.ipynb", notebook("plt.pie(x)", chart(3)))
    with pytest.raises(StorageError, match="holds another harvest"):
        harvest(second, out)


def test_force_reaches_neither_a_linked_folder_nor_someone_elses_labels(source, out, tmp_path):
    put(tmp_path / "photos" / "holiday.png", "mine")
    put(tmp_path / "other" / "labels.csv", "mine")
    out.mkdir()
    (out / "images").symlink_to(tmp_path / "photos")
    before = contents(tmp_path)
    for folder, cause in ((out, "is a link"), (tmp_path / "other", "not written by harvest")):
        with pytest.raises(StorageError, match=cause):
            harvest(source, folder, force=True)
    assert contents(tmp_path) == before


def test_force_keeps_the_other_files_of_the_folder(source, out):
    put(out / "notes.txt", "mine")
    with pytest.raises(StorageError, match="--force"):
        harvest(source, out)
    harvest(source, out, force=True)
    assert (out / "notes.txt").read_text() == "mine"


def test_the_documents_are_never_replaced(source):
    with pytest.raises(StorageError, match="holds the documents"):
        harvest(source, source.parent, force=True)


def test_a_folder_in_use_is_refused(source, out):
    with locked(out), pytest.raises(StorageError, match="in use"):
        harvest(source, out)


def test_nothing_to_harvest_is_an_error_that_leaves_nothing(source, out, tmp_path):
    with pytest.raises(DataError, match="no folder"):
        harvest(tmp_path / "absent", out)
    with pytest.raises(DataError, match="1: its code is not r"):
        harvest(source, out, language="r")
    assert list(tmp_path.iterdir()) == [source]
