import io
import json
import shutil
import sys
from pathlib import Path

import pytest
from PIL import Image

from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.cli import main


@pytest.fixture
def run(tiny_adapter, capsys):
    def command(*words, adapter=tiny_adapter):
        try:
            status = main(["recommend", "--adapter", str(adapter), *map(str, words)])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command


def test_text_has_confidence_links_equivalents_panels_and_the_script(run, recommender, examples):
    result = recommender.recommend(examples / "panels.png")
    status, out, err = run(examples / "panels.png")
    assert (status, err) == (0, "")
    for api in result.apis:
        assert all(
            part in out for part in (api.call, f"{api.score:.0%}", api.docs, api.equivalent or "", api.plotly or "")
        )
    assert "4 panels" in out and out.endswith(result.code)
    assert "4 panels" not in run(examples / "panels.png", "--no-panels")[1]


def test_json_has_a_line_for_each_input_in_order_and_bad_ones_do_not_stop_it(
    run, recommender, examples, tmp_path, monkeypatch
):
    good = examples / "sketch.png"
    (tmp_path / "none").mkdir()
    (tmp_path / "plots" / "deep").mkdir(parents=True)
    for name, content in {"a.png": b"", "deep/b.PNG": good.read_bytes(), "notes.txt": b"x", "._a.png": b"x"}.items():
        (tmp_path / "plots" / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(good.read_bytes())))
    status, out, err = run("none", "plots", "missing.png", "-", "--json", "--all")
    answer = recommender.recommend(good, top=None).to_dict()
    assert (status, err) == (1, "plots: skipped 1 file (.txt: 1)\n")
    assert list(map(json.loads, out.splitlines())) == [
        {"image": "none", "error": "the folder holds no pictures"},
        {"image": "plots/a.png", "error": "the file is empty"},
        {"image": "plots/deep/b.PNG", **answer},
        {"image": "missing.png", "error": "there is no such file"},
        {"image": "-", **answer},
    ]
    keys = "name score recommended call docs use equivalent seaborn plotly install"
    assert list(answer["apis"][0]) == keys.split()


def test_file_names_cannot_steer_the_terminal(run, examples, tmp_path):
    shutil.copy(examples / "sketch.png", tmp_path / "é\x1b[2J\n\udcff.png")
    (tmp_path / "bad\x1b[2J\n.png").touch()
    status, out, err = run(tmp_path)
    assert status == 1
    assert out.startswith(f"==> {tmp_path}/é\\x1b[2J\\n\\udcff.png <==\n")
    assert err == f"error: {tmp_path}/bad\\x1b[2J\\n.png: the file is empty\n"


def test_a_terminal_gets_a_progress_bar_on_standard_error(run, examples, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, out, err = run(examples, "--json")
    assert "/9" in err
    assert len(list(map(json.loads, out.splitlines()))) == 9


def test_code_prints_the_script_alone_whatever_top_is(run, recommender, examples):
    path = examples / "sketch.png"
    assert run(path, "--code", "--top", 1) == (0, recommender.recommend(path).code, "")


def test_code_fails_when_there_is_none(run, altered, examples, tmp_path):
    Image.new("RGB", (50, 50), "white").save(tmp_path / "blank.png")
    assert run(tmp_path / "blank.png", "--code") == (1, "", f"error: {tmp_path}/blank.png: the picture is blank\n")
    status, out, err = run(examples / "sketch.png", "--code", adapter=altered(catalogue=None))
    assert (status, out) == (1, "") and "has no code" in err


def test_page_and_crop_pick_a_part(run, recommender, examples, tmp_path):
    first, second = (Image.open(examples / name).convert("RGB") for name in ("areas.png", "curves.png"))
    first.save(tmp_path / "two.tiff", save_all=True, append_images=[second])
    line = json.loads(run(tmp_path / "two.tiff", "--page", 2, "--crop", "10,20,200,150", "--json")[1])
    assert line["apis"] == recommender.recommend(second.crop((10, 20, 200, 150))).to_dict()["apis"]


def test_explain_writes_a_picture_and_replaces_one_only_with_force(run, recommender, examples, tmp_path):
    path, target = examples / "sketch.png", tmp_path / "why.png"
    target.write_text("mine")
    assert run(path, "--explain", target) == (1, "", f"error: {target} exists; name a new file, or use --force\n")
    assert target.read_text() == "mine"
    assert run(path, "--explain", target, "--force", "--top", 1)[0] == 0
    assert Image.open(target).tobytes() == recommender.explain(path).tobytes()


def test_a_table_that_was_written_gives_the_same_script(run, examples, tmp_path):
    path, table = examples / "panels.png", tmp_path / "numbers.csv"
    first = run(path, "--table", table, "--code")
    assert first[0] == 0 and table.read_text().startswith("panel,series,name,mark,origin,")
    assert run(path, "--data", table, "--code") == first


def test_no_output_replaces_an_input(run, examples, tmp_path):
    picture, table = shutil.copy(examples / "sketch.png", tmp_path), tmp_path / "mine.csv"
    table.write_text("a,b\nx,1\n")
    for words in (("--explain", picture), ("--data", table, "--table", table)):
        status, _, err = run(picture, *words, "--force")
        assert status == 1 and "is an input" in err
    assert (table.read_text(), Path(picture).read_bytes()) == ("a,b\nx,1\n", (examples / "sketch.png").read_bytes())


def test_a_table_that_does_not_fit_shows_the_shape(run, examples, tmp_path):
    (tmp_path / "t.csv").write_text("a,b\nx,lots\n")
    others = ",".join(label for label in load_catalogue("matplotlib").described if label != "pie")
    status, out, err = run(examples / "sketch.png", "--with", "pie", "--without", others, "--data", tmp_path / "t.csv")
    assert (status, out) == (1, "") and "line 2 has 'lots'" in err and "fruit,sold" in err


def test_a_first_page_without_a_plot_points_to_those_with_one(run, examples, tmp_path):
    plot = Image.open(examples / "sketch.png").convert("RGB")
    blank = Image.new("RGB", plot.size, "white")
    blank.save(tmp_path / "paper.pdf", save_all=True, append_images=[blank, plot, plot])
    assert run(tmp_path / "paper.pdf")[1].endswith("This is page 1 of 4 pages; pages 3, 4 hold plots: use --page 3\n")
    assert run(tmp_path / "paper.pdf", "--page", 1)[1] == "No answer: the picture is blank\n"


@pytest.mark.parametrize(("name", "cause"), [("https://example.org/a.png", "an address"), ("*.png", "a pattern")])
def test_what_is_no_file_name_is_called_what_it_is(run, name, cause):
    assert cause in run(name)[2]


def test_a_tilde_is_the_home_folder(run, examples, monkeypatch):
    monkeypatch.setenv("HOME", str(examples.parent))
    assert len(run("~/examples", "--json", "--no-code", "--no-panels")[1].splitlines()) == 9


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--top 0", "from 1 up"),
        ("--top 5 --all", "not allowed"),
        ("--page x", "from 1 up"),
        ("--page 2", "no page 2"),
        ("--crop 1,2,3", "four numbers"),
        ("--crop 0.9,0,0.1,1", "left < right"),
        ("--crop 0,0,9000,9000", "inside"),
        ("--json --code", "not allowed"),
        ("b.png --code", "one picture"),
        ("b.png --explain why.png", "one picture"),
        ("--explain why.jpg", ".png"),
        ("--table out.xlsx", ".csv"),
        ("b.png --table out.csv", "one picture"),
        ("--no-code --table out.csv", "not allowed"),
        ("--library excel", "must be one of"),
        ("--with scater", "did you mean scatter"),
        ("--data missing.csv", "cannot be opened"),
    ],
)
def test_a_mistake_gets_one_line(run, examples, words, cause):
    status, out, err = run(examples / "sketch.png", *words.split())
    assert status and not out
    assert err.startswith("error: ") and err.count("\n") == 1 and cause in err
