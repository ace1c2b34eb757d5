"""A `labels.csv` that a spreadsheet, pandas or R saved reads like a clean one."""

import csv
import unicodedata

import pytest
from PIL import Image

from plot2api_jax.errors import DataError
from plot2api_jax.folders import read_folder, write_labels
from plot2api_jax.folders.example import raise_problems

CLEAN = "image,labels\nimages/a.png,bar plot\nimages/é b.png,\n"


def listed(folder, text, encoding="utf-8"):
    (folder / "labels.csv").write_bytes(text.encode(encoding))
    return read_folder(folder)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "My plots,\n,\n" + CLEAN.replace("\n", ",,\n\n") + ",,,\n",
        CLEAN + CLEAN,
        CLEAN.replace("/", "\\"),
        CLEAN.replace("bar plot", '"plot, bar"'),
        CLEAN.replace("bar plot", '"bar\nplot"'),
        CLEAN.replace("bar plot", "\xa0bar\xa0plot "),
        " Labels , Image \nbar plot , images/a.png\n , images/é b.png",
        '"","image","labels"\n"1","images/a.png","bar plot"\n"2","images/é b.png",""\n',
        ",image,labels\n0,images/a.png,\"['bar', 'plot']\"\n1,images/é b.png,[]\n",
    ],
)
def test_each_spelling_gives_the_same_examples(tmp_path, text):
    listing = listed(tmp_path, text)
    assert listing.problems == []
    assert [(one.name, one.labels) for one in listing.examples] == [
        ("images/a.png", ("bar", "plot")),
        ("images/é b.png", ()),
    ]


def test_all_faults_are_reported_together_with_their_lines(tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "a.png")
    (tmp_path / "empty.png").touch()
    rows = ["a.png,bar", "b.png,bar,plot", "c.png", "a.png,pie", "d.png,NA", "gone.png,Bar", "empty.png,bar"]
    listing = listed(tmp_path, "\n".join(["image,labels", *rows, "x" * 300 + ",bar", "e.png,bar\0"]))
    assert [example.name for example, _ in listing.images()] == ["a.png"]
    with pytest.raises(DataError, match=r"^9 problems") as raised:
        raise_problems(listing)
    causes = ["3: the row has more than 2 cells", "4: the row needs", "5: a.png has other labels", "6: NA is a missing"]
    causes += ["7: the label 'Bar' is also spelt 'bar'", "7: gone.png: there is no", "8: empty.png: the file is empty"]
    for cause in [*causes, "10: the labels cell has a control character"]:
        assert f"{tmp_path / 'labels.csv'}:{cause}" in str(raised.value)


def test_an_open_quote_does_not_swallow_the_rows_after_it(tmp_path):
    (problem,) = listed(tmp_path, 'image,labels\na.png,"bar\nb.png,pie\n').problems
    assert problem.endswith("labels.csv:2: the labels cell has a stray quotation mark")


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        (CLEAN, "utf-16", "save it again as UTF-8"),
        (CLEAN, "cp1252", "save it again as UTF-8"),
        ("a.png,bar\n", "utf-8", "no header row"),
        ("image,labels,labels\na.png,bar,pie\n", "utf-8", "only once"),
        ("image,labels\n", "utf-8", "lists pictures"),
    ],
)
def test_a_file_that_cannot_be_read_surely_is_refused(tmp_path, text, encoding, cause):
    with pytest.raises(DataError, match=cause):
        listed(tmp_path, text, encoding)


def test_a_typed_accent_finds_the_file_that_macos_named(tmp_path):
    (tmp_path / unicodedata.normalize("NFD", "é.png")).touch()
    assert listed(tmp_path, "image,labels\né.png,bar\n").examples[0].path.exists()


def test_a_repository_is_the_group_unless_one_is_given(tmp_path):
    examples = listed(tmp_path, "image,labels,group,repo,licence\na,bar,g,r,MIT\nb,bar,,s,\n").examples
    assert [(example.group, example.credit) for example in examples] == [("g", "r (MIT)"), ("s", "s")]


def test_written_text_stays_text_and_reads_back(tmp_path):
    names = ["=1+1.png", "-a.png", "@a.png", "'=a.png", "'a.png", 'a,"b".png']
    write_labels(tmp_path / "labels.csv", ({"image": name, "labels": "bar"} for name in names))
    with (tmp_path / "labels.csv").open(newline="") as file:
        assert not [row for row in csv.reader(file) if row[0][0] in "=+-@"]
    assert [example.name for example in read_folder(tmp_path).examples] == names


@pytest.mark.parametrize("cell", ["<b>bar</b>", "**bar**", "bar &amp; plot", "[bar](bar.html)", "<td>bar</td> plot"])
def test_html_or_markdown_in_a_label_is_refused(tmp_path, cell):
    (problem,) = listed(tmp_path, CLEAN.replace("bar plot", cell)).problems
    assert "labels.csv:2: the labels cell has a stray bracket or markup" in problem
