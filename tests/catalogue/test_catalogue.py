"""What the built-in catalogues hold, how labels are arranged, and catalogues that users write."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from plot2api_jax.catalogue import LANGUAGES, load_catalogue
from plot2api_jax.catalogue.previews import draw_previews
from plot2api_jax.errors import CatalogueError, MissingProgramError

HEAD = 'name = "mine"\nlanguage = "python"\n'
LINE = '[apis.line]\ncall = "line"\ncode = "line()"\n'
SCENES = """
layout = { join = " + ", grid = "<panels>", panel = "<number>: <code>" }
modifiers = { rule = "rule(<y>)", round = "round()" }
[scenes.plain]
start = "plot()"
default = "dot"
values = { y = "3" }
layers = { area = "area()", bar = "bar()", dot = "dot()", "dot with bar" = "small_dot()" }
[scenes.pie]
needs = ["bar", "round"]
layers = { bar = "pie()" }
modifiers = { round = "" }
[apis]
area = { call = "area", scene = "plain", apart_from = ["bar"] }
bar = { call = "bar", scene = "plain" }
dot = { call = "dot", scene = "plain" }
rule = { call = "rule", scene = "plain" }
round = { call = "round", scene = "plain" }
"""
KINDS = "sankey treemap network chord dendrogram wordcloud geomap candlestick venn waffle mosaic circlepack"


def written(folder, text):
    (folder / "catalogue.toml").write_text(text)
    return load_catalogue(folder)


@pytest.mark.parametrize(("language", "other", "size", "core"), [("python", "r", 27, 13), ("r", "python", 44, 32)])
def test_built_in_entries_are_complete(language, other, size, core):
    catalogue, counterpart = load_catalogue(LANGUAGES[language]), load_catalogue(LANGUAGES[other])
    assert (catalogue.language, len(catalogue.described), len(catalogue.core)) == (language, size, core)
    assert list(catalogue.core) == sorted(catalogue.core)
    assert set(catalogue.entries) == {*catalogue.described, *KINDS.split()}
    for label, entry in catalogue.entries.items():
        assert entry.docs.startswith("https://")
        assert entry.use.endswith(".")
        assert bool(entry.example) == (label in KINDS.split())
        assert entry.install in entry.example
        assert set(entry.equivalents) <= set(counterpart.entries)
        assert entry.equivalent or not entry.equivalents
        with Image.open(entry.preview) as preview:
            assert preview.size == (240, 180)


def test_unknown_and_repeated_labels_are_skipped(tmp_path):
    catalogue = written(tmp_path, HEAD + LINE)
    assert catalogue.script(["dot", "line", "line"]) == "line()\n"
    assert catalogue.script(["dot"]) == catalogue.script([]) == ""


def test_scenes_take_their_modifiers_needs_and_companions(tmp_path):
    catalogue = written(tmp_path, HEAD + SCENES)
    assert catalogue.script(["rule", "dot", "bar"]) == "plot() + bar() + small_dot() + rule(3)\n"
    assert catalogue.script(["rule"]) == "plot() + dot() + rule(3)\n"
    assert catalogue.script(["bar", "round"]) == "pie()\n"
    assert catalogue.script(["bar", "area"]) == "1: plot() + bar()\n\n2: plot() + area()\n"


def test_an_own_catalogue_may_leave_the_code_to_the_writers(tmp_path):
    catalogue = written(tmp_path, HEAD + '[apis.donut]\ncall = "donut"\ndraws = [{ mark = "pie" }]')
    assert catalogue.names(catalogue.sample(["donut"])[0]) == ["donut"]


def test_loading_imports_no_plotting_library():
    code = "import sys; from plot2api_jax.catalogue import *; load_catalogue('matplotlib'); print(*sys.modules)"
    root = Path(__file__).parents[2]
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, cwd=root).stdout
    assert {"numpy", "matplotlib", "PIL", "jax"}.isdisjoint(modules.split())


def test_the_catalogue_in_the_docs_works(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "adding-a-library.md").read_text()
    seaborn = written(tmp_path, re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    script = seaborn.script(["boxplot", "stripplot", "heatmap"])
    compile(script, "script", "exec")
    assert script.count("add_subplot") == 2
    assert "matrix" not in seaborn.entries["boxplot"].example
    assert seaborn.entries["boxplot"].preview is None


def test_without_a_grid_only_the_best_panel_is_drawn(tmp_path):
    assert written(tmp_path, HEAD + LINE + LINE.replace("line", "dot")).script(["dot", "line"]) == "dot()\n"


def test_previews_are_drawn_from_the_examples(tmp_path):
    entry = """
    imports = { plt = "import matplotlib.pyplot as plt" }
    apis.red = { call = "figure", code = "plt.figure(facecolor='r')" }
    """
    draw_previews(written(tmp_path, HEAD + entry))
    with Image.open(load_catalogue(tmp_path).entries["red"].preview) as preview:
        assert preview.getpixel((120, 90)) == pytest.approx((255, 0, 0), abs=8)


def test_an_example_that_fails_is_named_and_stops_no_other(tmp_path):
    entries = """
    apis.absent = { call = "a", code = "import no_such_library" }
    apis.empty = { call = "b", code = "pass" }
    apis.good = { call = "c", code = "import matplotlib.pyplot as plt; plt.figure()" }
    """
    with pytest.raises(CatalogueError, match=r"absent \(No module named 'no_such_library'; install.*empty \(it drew"):
        draw_previews(written(tmp_path, HEAD + entries))
    assert [path.name for path in (tmp_path / "previews").iterdir()] == ["good.webp"]


def test_previews_say_when_r_is_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("PLOT2API_RSCRIPT", str(tmp_path / "absent"))
    with pytest.raises(MissingProgramError, match="Rscript"):
        draw_previews(written(tmp_path, HEAD.replace("python", "r") + LINE))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name = ", "Invalid value"),
        (HEAD, "needs `apis`"),
        (HEAD + "[apis]\nline = 3", "apis.line must be a table"),
        (HEAD + LINE + "doc = 'x'", "unknown key `doc`"),
        (HEAD + LINE + "equivalents = 'line'", "equivalents must be a list"),
        (HEAD + LINE + "docs = 'example.org'", "must start with https://"),
        (HEAD + "core = ['dot']\n" + LINE, "core names 'dot'"),
        (HEAD + "[apis.line]\ncall = 'line'", "either `code` or `scene`"),
        (HEAD + "[apis.line]\ncall = 'line'\nscene = 'gone'", "no scene named 'gone'"),
        (HEAD + LINE + "[scenes.a.layers]\ndot = 'dot()'", "scenes.a names 'dot'"),
        (HEAD + "[apis.line]\ncall = 'line'\ndraws = [{ mark = 'lines' }]", "apis.line.draws.0.mark: Input should be"),
        (HEAD + LINE + "[layout]\nsingle = 'show()'", "must contain <code>"),
    ],
)
def test_a_malformed_catalogue_gets_one_clear_line(tmp_path, text, message):
    with pytest.raises(CatalogueError, match=rf"^\S*catalogue.toml: .*{re.escape(message)}.*$"):
        written(tmp_path, text)


def test_a_missing_catalogue_is_named(tmp_path):
    with pytest.raises(CatalogueError, match="no built-in catalogue is named 'seaborn'"):
        load_catalogue("seaborn")
    with pytest.raises(CatalogueError, match="cannot read"):
        load_catalogue(tmp_path)
