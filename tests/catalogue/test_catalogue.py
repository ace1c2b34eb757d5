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


def written(folder, text):
    (folder / "catalogue.toml").write_text(text)
    return load_catalogue(folder)


@pytest.mark.parametrize(("language", "other", "size", "core"), [("python", "r", 27, 13), ("r", "python", 44, 32)])
def test_built_in_entries_are_complete(language, other, size, core):
    catalogue, counterpart = load_catalogue(LANGUAGES[language]), load_catalogue(LANGUAGES[other])
    assert (catalogue.language, len(catalogue.entries), len(catalogue.core)) == (language, size, core)
    assert list(catalogue.core) == sorted(catalogue.core)
    for label, entry in catalogue.entries.items():
        assert entry.docs.startswith("https://")
        assert entry.use.endswith(".")
        assert entry.example == catalogue.script([label])
        assert not re.search(r"<\w+>", entry.example)
        assert set(entry.equivalents) <= set(counterpart.entries)
        assert entry.equivalent or not entry.equivalents
        with Image.open(entry.preview) as preview:
            assert preview.size == (240, 180)


@pytest.mark.parametrize(
    ("name", "labels", "panels"),
    [
        ("matplotlib", "scatter plot", 1),
        ("matplotlib", "plot hist", 1),
        ("matplotlib", "errorbar bar", 1),
        ("matplotlib", "plot fill_between", 1),
        ("matplotlib", "bar polar", 1),
        ("matplotlib", "contour contourf", 1),
        ("matplotlib", "pie plot scatter", 2),
        ("matplotlib", "imshow pcolormesh", 2),
        ("ggplot2", "facet smooth point", 1),
        ("ggplot2", "jitter boxplot coord_flip", 1),
        ("ggplot2", "histogram density vline", 1),
        ("ggplot2", "bar coord_flip coord_polar", 2),
        ("ggplot2", "sf histogram boxplot", 3),
    ],
)
def test_apis_share_axes_when_they_can(name, labels, panels):
    assert len(re.findall(r"subplots?\(|ggplot\(", load_catalogue(name).script(labels.split()))) == panels


def test_facets_and_notes_go_on_any_base():
    ggplot2 = load_catalogue("ggplot2")
    for label in ggplot2.core:
        assert ggplot2.script(["facet", "hline", "text", label]).count("ggplot(") == 1, label


def test_bar_with_polar_coordinates_is_a_pie():
    assert 'coord_polar(theta = "y")' in load_catalogue("ggplot2").script(["bar", "coord_polar"])


def test_best_label_gets_the_first_panel():
    script = load_catalogue("matplotlib").script(["pie", "hist"])
    assert script.index("ax.pie") < script.index("ax.hist")


def test_unknown_and_repeated_labels_are_skipped():
    matplotlib = load_catalogue("matplotlib")
    assert matplotlib.script(["sankey", "bar", "bar"]) == matplotlib.entries["bar"].example
    assert matplotlib.script(["sankey"]) == matplotlib.script([]) == ""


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
        (HEAD + LINE + "equivalents = 'line'", "must be a list of strings"),
        (HEAD + LINE + "docs = 'example.org'", "must start with https://"),
        (HEAD + "core = ['dot']\n" + LINE, "core names 'dot'"),
        (HEAD + "[apis.line]\ncall = 'line'", "either `code` or `scene`"),
        (HEAD + "[apis.line]\ncall = 'line'\nscene = 'gone'", "no scene named 'gone'"),
        (HEAD + LINE + "[scenes.a.layers]\ndot = 'dot()'", "scenes.a names 'dot'"),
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
