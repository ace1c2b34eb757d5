"""The labels that are read from Python cells. The last cell of each case is the one with the picture."""

import pytest

from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.harvest.chunks import (
    NO_KNOWN_CALL,
    UNKNOWN_BRANCH,
    UNKNOWN_CODE,
    UNPAIRED,
    UNREADABLE_CODE,
    pair,
)
from plot2api_jax.harvest.python_code import PythonReader
from plot2api_jax.recommend.scripts import sample_script


def read(*cells, pictures=1):
    """For each picture, "labels [flags]" or the reason to drop it."""
    reader = PythonReader()
    drawings = [reader.read(cell) for cell in cells][-1]
    return " / ".join(
        found.doubt or " ".join([*sorted(found.labels), *(f"[{flag}]" for flag in sorted(found.flags))])
        for found in pair(drawings, pictures)
    )


@pytest.mark.parametrize(
    "code",
    [
        "fig, gnt = plt.subplots()\ngnt.broken_barh(spans, (0, 1))",
        "f, ((a, b), (c, d)) = plt.subplots(2, 2)\nd.broken_barh(spans, (0, 1))",
        "_, grid = plt.subplots(2)\nfor i, (p, s) in enumerate(zip(grid.flat, all)):\n  p.broken_barh(s, (0, 1))",
        "from matplotlib import pyplot as p\nq = p.figure().add_subplot(111).twinx()\nq.broken_barh(spans, (0, 1))",
        "panels = plt.subplots(2)[1]\npanels[0].broken_barh(spans, (0, 1))",
    ],
)
def test_axes_may_have_any_name(code):
    assert read(code) == "broken_barh"


@pytest.mark.parametrize("start", ["%pylab inline", "from pylab import *", "from matplotlib.pyplot import bar"])
def test_bare_calls_count_under_pylab(start):
    assert read(start, "bar(x, y)") == "bar"


def test_bare_calls_count_nowhere_else():
    assert read("bar(x, y)") == UNKNOWN_CODE
    assert read("%pylab inline", "def bar(x): return x\nbar(1)\nplot(x)") == "plot"


def test_optimisers_and_stemmers_draw_nothing():
    assert read("optimizer.step()\nenv.step(action)\nstemmer.stem(word)\nplt.plot(losses)") == "plot"
    assert read("plt.step(x, y)\nplt.stem(y)") == "stem step"


def test_calls_in_a_function_count_where_it_is_called():
    function = "def show(x, ax=None):\n  if ax is None:\n    ax = plt.gca()\n  ax.hist(x)"
    assert read(function, "show(x)\nplt.plot(x, y)") == "hist plot"
    assert read(function, "_, a = plt.subplots(subplot_kw={'polar': True})\nshow(x, ax=a)") == "hist polar"


def test_calls_in_an_uncalled_function_do_not_count():
    assert read("def unused():\n  plt.bar(x, y)\nplt.plot(x, y)") == "plot"


def test_dead_branches_do_not_count():
    assert read("if False:\n  plt.bar(x, y)\nplt.plot(x, y)") == "plot"
    function = "def f(points=False):\n  plt.plot(x, y)\n  if not points:\n    return\n  plt.scatter(x, y)"
    assert read(function, "f()") == "plot"
    assert read(function, "f(points=True)") == "plot scatter"
    assert read(function, "f(points=len(x) < 9)") == UNKNOWN_BRANCH


def test_an_unknown_condition_matters_only_when_it_changes_the_labels():
    assert read("if len(x) > 9:\n  plt.hist(x)\nelse:\n  plt.bar(x, y)") == UNKNOWN_BRANCH
    assert read("if len(x) > 9:\n  plt.hist(x)\nelse:\n  plt.hist(y)") == "hist"
    assert read("first = True\nfor x in xs:\n  plt.plot(x)\n  if not first: plt.bar(x, x)\n  first = False") == (
        UNKNOWN_BRANCH
    )


def test_an_empty_plot_for_the_legend_does_not_count():
    assert read("plt.stackplot(x, a, b)\nplt.plot([], [], label='a')") == "stackplot"
    assert read("xs = []\nxs.append(1)\nplt.plot(xs)") == "plot"


@pytest.mark.parametrize(
    "code",
    [
        "fig, ax = plt.subplots(subplot_kw={'projection': 'polar'})\nax.plot(t, r)",
        "kw = dict(polar=True)\nfig, ax = plt.subplots(subplot_kw=kw)\nax.plot(t, r)",
        "plt.subplot(111, projection='polar')\nplt.plot(t, r)",
        "plt.polar(t, r)",
    ],
)
def test_polar_axes_are_found_wherever_they_hide(code):
    assert read(code) == "plot polar"


def test_plot_on_geopandas_or_xarray_is_no_line():
    assert read("import geopandas as gpd\nworld = gpd.read_file(f)", "world[world.big].plot()") == UNKNOWN_CODE
    assert read("import xarray as xr\nxr.open_dataset(f).air.plot()") == UNKNOWN_CODE
    assert read("pd.read_csv(f).to_xarray().air.plot()") == UNKNOWN_CODE
    assert read("thing.plot()") == UNKNOWN_CODE


def test_pandas_plots_get_matplotlibs_labels():
    table = "df = pd.read_csv(f)"
    assert read(table, "(df.a / df.b).plot()") == "plot [pandas]"
    assert read(table, "df.groupby('a').size().plot(kind='barh')") == "barh [pandas]"
    assert read(table, "df.plot.area(stacked=False)") == "stackplot [pandas] [unstacked]"
    assert read(table, "df.plot(kind=choose())") == UNKNOWN_BRANCH


def test_imshow_of_a_photograph_is_dropped():
    assert read("img = plt.imread('cat.jpg')", "plt.imshow(np.flipud(img[:, :, 0]))") == "imshow of a photograph"
    assert read("from PIL import Image\nplt.imshow(Image.open(f))") == "imshow of a photograph"
    assert read("plt.imshow(np.corrcoef(x))") == "imshow"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("plt.plot(x, y, 'o')", "plot [markers_only]"),
        ("plt.plot(x, y, marker='.', ls='')", "plot [markers_only]"),
        ("plt.plot(x, y, 'ro-')", "plot"),
        ("plt.bar(x, y, yerr=e)", "bar [err_kwarg]"),
        ("plt.plot(x, y, drawstyle='steps-post')", "plot [drawstyle_steps]"),
        ("plt.barh(y, w, left=start)", "barh [barh_left]"),
        ("plt.vlines(x, 0, y)\nplt.scatter(x, y)", "scatter [extra_marks]"),
        ("plt.hist(x, histtype='step')", "hist [histtype_step]"),
        ("plt.figure().add_subplot(projection='3d').scatter(x, y, z)", "scatter [3d]"),
    ],
)
def test_look_alikes_keep_their_call_and_get_a_flag(code, expected):
    assert read(code) == expected


@pytest.mark.parametrize(
    "code",
    [
        "sns.violinplot(df)",
        "from tools import decorate\ndecorate(plt.gca())",
        "plot_boundary(model)",
        "class Model:\n  def report(self): plt.bar(x, y)\nModel().report()",
        "%run figure.py",
    ],
)
def test_drawing_that_cannot_be_seen_drops_the_picture(code):
    assert read(f"plt.plot(x, y)\n{code}") == UNKNOWN_CODE


def test_comments_strings_and_styling_do_not_count():
    assert read("sns.set_style('dark')\n# plt.bar(x, y)\nplt.title('plt.pie(x)')\nplt.plot(x)") == "plot"


def test_each_figure_of_a_cell_gets_its_own_labels():
    assert read("plt.hist(x)\nplt.show()\nplt.pie(x)", pictures=2) == "hist / pie"
    assert read("_, a = plt.subplots()\n_, b = plt.subplots()\nb.pie(x)\na.hist(x)", pictures=2) == "hist / pie"
    assert read("for x in xs:\n  plt.hist(x)\n  plt.show()", pictures=3) == "hist / hist / hist"
    assert read("df.plot.bar()\ndf.plot.pie()", pictures=2) == f"{UNPAIRED} / {UNPAIRED}"


def test_a_figure_from_an_earlier_cell_is_dropped():
    assert "earlier cell" in read("fig, ax = plt.subplots()\nax.bar(x, y)", "ax.plot(x, y)\nfig")


def test_magics_and_python_2_are_read():
    assert read("%%time\n!ls\n%matplotlib inline\nprint 'n', len(x)\nplt.hist(x)") == "hist"
    assert read("%%R\nhist(x)") == UNREADABLE_CODE
    assert read("x = 1") == NO_KNOWN_CALL


def test_code_that_would_take_forever_is_given_up():
    functions = "\n".join(f"def f{n}(): f{n + 1}(); f{n + 1}()" for n in range(40))
    assert read(functions, "f0()") == UNREADABLE_CODE


def test_each_catalogue_example_is_read_as_its_own_label():
    catalogue = load_catalogue("matplotlib")
    for label in catalogue.described:
        assert label in read(sample_script(catalogue, [label])).split(), label


@pytest.mark.parametrize(
    "code",
    [
        "%%prun -l 10 -s cumulative\nplt.hist(x)",
        "%%timeit -n1 -r 1 x = load()\nplt.hist(x)",
        "%%capture --no-stderr out\n%time plt.hist(x)",
        "?plt.bar\nplt.pie??\nplt.hist(x)",
        "!pip install a \\\n    b\nfiles = !ls\nplt.hist(x)",
        "%timeit plt.hist(x)",
        "%timeit -n 10 -qo -r3 plt.hist(x)",
        "ax = %time plt.gca()\nax.hist(x)",
        "for x in xs:\n    %env A=1\nplt.hist(x)",
        "text = 'a %s' \\\n%name\nplt.hist(x)",
        ">>> plt.hist(x)",
    ],
)
def test_ipythons_syntax_is_read_as_ipython_reads_it(code):
    assert read(code) == "hist"
