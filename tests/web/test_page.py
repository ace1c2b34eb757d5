"""From a drawing to a chart of one's own, with the shipped adapters."""

import csv
import io
import math

import matplotlib
import numpy as np
import pytest
from matplotlib import collections, container, patches
from PIL import Image
from playwright.sync_api import expect

from plot2api_jax.recommend.scripts import sample_script

PHONE = {"size": (375, 553), "is_mobile": True, "has_touch": True}
AXES = [(0.12, 0.1), (0.118, 0.5), (0.12, 0.86), (0.5, 0.863), (0.9, 0.86)]
PLACES, TOPS = (0.24, 0.42, 0.6, 0.78), (0.55, 0.25, 0.42, 0.66)
COLUMNS = list(zip(PLACES, TOPS, strict=True))
UP_THE_AXIS = (0.125, 0.12), (0.125, 0.08)
TABLE = "fruit\tin 2020\tin 2021\r\nApples\t3,5\t4\r\nPears\t6\t7,25\r\n"


def box(left, top, right, bottom):
    return [(left, bottom), (left, top), (right, top), (right, bottom), (left, bottom)]


def rim(turns, radius=0.36):
    return [(0.5 + 0.75 * radius * math.cos(math.tau * t), 0.5 + radius * math.sin(math.tau * t)) for t in turns]


def whisker(x, top, bottom):
    return [[(x, top), (x, bottom)], *([(x - 0.02, y), (x + 0.02, y)] for y in (top, bottom))]


def bars(axes, lying=False):
    found = [one for one in axes.containers if isinstance(one, container.BarContainer)]
    return [bar for one in found if (one.orientation == "horizontal") == lying for bar in one]


def touching(axes):
    return [
        math.isclose(a.get_x() + a.get_width(), b.get_x()) for a, b in zip(bars(axes), bars(axes)[1:], strict=False)
    ]


def has(artists, kind):
    return any(isinstance(artist, kind) for artist in artists)


CLOUD = np.random.default_rng(0).uniform(0, 1, (30, 2)) @ [[0.65, -0.45], [0, 0.2]] + [0.18, 0.6]
BELL = [0.78, 0.66, 0.45, 0.22, 0.16, 0.3, 0.52, 0.7, 0.8]
STAIRS = [(0.15 + 0.14 * (n + side), y) for n, y in enumerate((0.75, 0.55, 0.62, 0.35, 0.2)) for side in (0, 1)]
# The strokes, and what must be true of the axes that the script draws.
KINDS = {
    "bars": (
        [AXES, *(box(x - 0.05, y, x + 0.05, 0.86) for x, y in COLUMNS)],
        lambda a: bars(a) and not any(touching(a)),
    ),
    "lying bars": ([AXES, *(box(0.12, y - 0.1, 1.1 - x, y) for y, x in COLUMNS)], lambda a: bars(a, lying=True)),
    "histogram": (
        [AXES, *(box(0.16 + 0.078 * n, y, 0.238 + 0.078 * n, 0.86) for n, y in enumerate(BELL))],
        lambda a: bars(a) and all(touching(a)),
    ),
    "line": (
        [AXES, [(0.15 + t / 42, 0.5 - 0.25 * math.sin(t / 3)) for t in range(30)]],
        lambda a: any(line.get_linestyle() != "None" and len(line.get_xdata()) > 3 for line in a.lines),
    ),
    "points": (
        [AXES, *([point] for point in CLOUD.tolist())],
        lambda a: has(a.collections, collections.PathCollection),
    ),
    "pie": (
        [rim(np.linspace(0, 1, 40)), *([(0.5, 0.5), end] for end in rim([0, 0.3, 0.55, 0.8]))],
        lambda a: has(a.patches, patches.Wedge),
    ),
    "boxes": (
        [AXES]
        + [box(x - 0.05, y - 0.07, x + 0.05, y + 0.09) for x, y in COLUMNS]
        + [[(x - 0.05, y), (x + 0.05, y)] for x, y in COLUMNS]
        + [line for x, y in COLUMNS for line in whisker(x, y - 0.16, y - 0.07) + whisker(x, y + 0.09, y + 0.17)],
        lambda a: len(a.lines) >= 15 and not a.containers,
    ),
    "error bars": (
        [
            AXES,
            COLUMNS,
            *([point] for point in COLUMNS),
            *(s for x, y in COLUMNS for s in whisker(x, y - 0.1, y + 0.1)),
        ],
        lambda a: has(a.containers, container.ErrorbarContainer),
    ),
    "stems": (
        [AXES]
        + [[(0.2 + 0.08 * n, 0.86), (0.2 + 0.08 * n, y)] for n, y in enumerate(BELL)]
        + [
            [(x - 0.3 + 0.08 * n, v - 0.5 + y) for x, v in rim(np.linspace(0, 1, 9), 0.014)] for n, y in enumerate(BELL)
        ],
        lambda a: has(a.containers, container.StemContainer),
    ),
    "steps": (
        [AXES, STAIRS],
        lambda a: any("steps" in line.get_drawstyle() for line in a.lines) or has(a.patches, patches.StepPatch),
    ),
}


def axes_of(script):
    matplotlib.use("agg")
    from matplotlib import pyplot

    exec(script.replace("plt.show()", ""), {})
    axes = pyplot.gcf().axes[0]
    pyplot.close("all")
    return axes


def heights(script):
    return [bar.get_height() for bar in bars(axes_of(script))]


def download(user, name):
    with user.page.expect_download() as started:
        user.page.get_by_label(f"Download the {name}").click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def switch(user, name):
    return user.page.get_by_role("switch", name=name, exact=True)


def test_drawings_of_ten_kinds_get_scripts_that_draw_them(user):
    wrong = {}
    for kind, (strokes, is_drawn) in KINDS.items():
        user.draw(strokes)
        if not (user.code() and is_drawn(axes_of(user.code()))):
            wrong[kind] = user.page.inner_text("#verdict")
        user.page.click("#clear")
    assert wrong == {}


@pytest.mark.parametrize("options", [{}, {**PHONE, "color_scheme": "dark"}], ids=["desktop", "phone"])
def test_edit_paste_switch_and_come_back(visit, server, options):
    user = visit(server.url, **options)
    page = user.page
    user.show_bars()
    user.drag(*UP_THE_AXIS)
    first, before = user.chart(), heights(user.code())
    expect(page.locator("#verdict")).to_contain_text("Axes.bar")
    assert page.inner_text(".origin") == "measured"

    page.fill("#cell-0-1-1", "1234")
    page.get_by_label("Title", exact=True).fill("Mine, <b>$5</b>")
    assert heights(user.code()) == [1234, *before[1:]]
    assert axes_of(user.code()).get_title().replace("\\", "") == "Mine, <b>$5</b>"
    assert user.chart() != first

    user.paste(TABLE, "#cell-0-1-0")
    expect(page.locator(".origin")).to_have_text(["yours", "yours"])
    assert heights(user.code()) == [3.5, 6, 4, 7.25]
    page.fill("#cell-0-2-2", "9")
    chart = user.chart()
    for library, call in (("seaborn", "sns."), ("plotly", "plotly"), ("ggplot2", "library(ggplot2)")):
        page.get_by_label(library, exact=True).check()
        assert (call in user.code(), "Pears" in user.code(), user.chart() == chart) == (True, True, True)
    expect(page.locator("#verdict")).to_contain_text("geom_")

    script = user.code()
    page.reload()
    assert (user.code(), user.chart(), page.input_value("#cell-0-2-2")) == (script, chart, "9")
    assert max(user.pixel(0.125, 0.1)) < 255
    page.get_by_role("link", name="JSON API").click()
    page.wait_for_selector("dl")
    page.evaluate("setTimeout(() => history.back())")  # going back at once can end the call before it returns
    expect(page.get_by_label("ggplot2", exact=True)).to_be_checked()
    assert user.code() == script


def test_a_picture_survives_a_reload_in_its_own_tab_only(user, server, paper):
    user.show("paper.pdf", paper)
    script = user.code()
    user.page.reload()
    assert (user.code(), user.page.inner_text("#pages")) == (script, "of 3")
    user.show("large.bmp", large_photo())
    user.page.reload()
    expect(user.page.locator("#file-name")).to_have_text("large.bmp")
    assert user.pixel(0.5, 0.5) == pytest.approx([255, 0, 0], abs=8)
    other = user.page.context.new_page()
    other.goto(server.url)
    expect(other.locator("body[data-ready] main")).to_have_class("blank")
    assert other.evaluate("async () => localStorage.length + (await indexedDB.databases()).length") == 0


def large_photo():
    """Too large for a browser to keep as it is."""
    file = io.BytesIO()
    Image.new("RGB", (1600, 1200), "red").save(file, "BMP")
    return file.getvalue()


def test_cells_rows_and_pastes_that_do_not_fit(user):
    page = user.page
    user.show_bars()
    before = heights(user.code())
    user.paste("day,sold\nMon,1\nTue,2\nWed,3\nThu,4\n")
    expect(page.locator("#cell-0-4-0")).to_have_value("Thu")
    page.fill("#cell-0-2-1", "lots")
    expect(page.locator("#problem")).to_contain_text("line 2 has 'lots'")
    expect(page.locator("#copy")).to_be_disabled()
    user.paste("7\n8\n", "#cell-0-2-1")
    page.get_by_label("Remove row 1").click()
    page.get_by_role("button", name="Add a row").click()
    page.keyboard.type("Fri")
    page.keyboard.press("Tab")
    page.keyboard.type("2.5")
    wanted = [7, 8, 4, 2.5]
    assert heights(user.code()) == wanted
    user.paste("name\tvalue\nApples\tmany\nPears\tfew\n")
    expect(page.locator("#notice")).to_contain_text("That does not fit")
    assert heights(user.code()) == wanted

    assert download(user, "script") == ("chart.py", user.code().encode())
    rows = csv.DictReader(io.StringIO(download(user, "table")[1].decode()))
    assert [float(row["value"]) for row in rows] == wanted
    assert max(Image.open(io.BytesIO(download(user, "chart")[1])).size) == pytest.approx(1920, abs=2)
    page.click("#reset")
    assert heights(user.code()) == before


def test_names_are_switched_and_an_example_ends_with_the_next_stroke_all_by_keyboard(user, shipped):
    page = user.page
    user.show_bars()
    switch(user, "Axes.bar").press("Space")
    expect(page.locator("#verdict")).to_have_text("Every call is switched off.")
    expect(switch(user, "Axes.bar")).to_be_focused()
    if switch(user, "Axes.pie").count():
        switch(user, "Axes.pie").press("Space")
    else:
        page.select_option("#more", "pie")
    expect(page.locator("#verdict")).to_have_text("Draw it with Axes.pie")
    assert has(axes_of(user.code()).patches, patches.Wedge)

    example = page.get_by_label("Example: Axes.bar", exact=True)
    example.press("Enter")
    expect(page.locator("#code")).to_have_text(sample_script(shipped["python"].adapter.catalogue, ["bar"]))
    page.focus("#sheet")
    for key in ("Space", *["ArrowRight"] * 2, "Space", "Space", "ArrowDown", "ArrowDown", "Escape"):
        page.keyboard.press(key)
    assert [max(user.pixel(*point)) < 200 for point in ((0.15, 0.1), (0.18, 0.15))] == [True, False]
    expect(example).to_have_attribute("aria-pressed", "false")
    assert has(axes_of(user.code()).patches, patches.Wedge)


def test_show_where_lights_the_marks_or_says_not_seen(user):
    page, heat = user.page, [[1, 1, 0, 0, 1, 1, 0, 0]] * 6

    def with_masks(route):
        answer = route.fetch().json() | {"region": [0, 0, 1, 1]}
        route.fulfill(json=answer | {"apis": [api | {"heat": heat} for api in answer["apis"]]})

    def veil():
        return [user.pixel(x, 0.5, "#overlay")[3] > 0 for x in (0.12, 0.37, 0.62, 0.87)]

    page.route("**/api/recommend?*occlude=true*", with_masks)
    user.show_bars()
    page.get_by_label("Show where: Axes.bar", exact=True).click()
    expect(page.locator("#tip")).to_have_text("The bright parts are Axes.bar.")
    assert veil() == [False, True, False, True]
    page.locator("#apis li", has_text="<1%").last.get_by_text("Show where").click()
    expect(page.locator("#tip")).to_contain_text("is not seen here")
    assert not any(veil())
    heat = [[0.02, 0]]
    user.drag(*UP_THE_AXIS)
    page.get_by_label("Show where: Axes.bar", exact=True).click()
    expect(page.locator("#tip")).to_have_text("Axes.bar is not seen here.")


@pytest.mark.parametrize("leave", ["stop", "suspend"])
def test_the_page_waits_for_a_server_that_is_away_and_recovers(user, server, leave):
    user.show_bars()
    user.page.get_by_label("Title", exact=True).fill("Kept")
    user.settle()
    getattr(server, leave)()
    try:
        user.drag(*UP_THE_AXIS)
        expect(user.page.locator("#verdict")).to_contain_text("Waiting for the server")
        expect(user.page.locator("#copy")).to_be_disabled()
    finally:
        server.start()
    assert "Kept" in user.code()
    expect(user.page.locator("#verdict")).to_contain_text("Axes.bar")
    expect(user.page.locator("#copy")).to_be_enabled()


@pytest.mark.parametrize(("host", "secure"), [("127.0.0.1", True), ("laptop.test", False)])
def test_copy_works_over_plain_http_too(visit, server, host, secure):
    user = visit(f"http://{host}:{server.port}/")
    assert user.page.evaluate("isSecureContext") == secure
    user.show_bars()
    user.page.click("#copy")
    expect(user.page.locator("#copy")).to_have_text("Copied")
    user.page.evaluate("addEventListener('paste', (event) => (window.pasted = event.clipboardData.getData('text')))")
    user.page.get_by_label("Title", exact=True).focus()
    script = user.code()
    user.page.keyboard.press("Control+v")
    assert user.page.evaluate("pasted") == script


def test_every_recommended_call_has_a_row_and_a_user_s_labels_stay_text(visit, tiny_server, recommender, two_panels):
    user = visit(tiny_server.url)
    user.page.route("**/api/chart", lambda route: route.fulfill(status=422, json={"error": "not needed here"}))
    user.show("a.png", two_panels)
    calls = [api.call for api in recommender.recommend(two_panels, top=None, code=False).apis if api.recommended]
    assert len(calls) > 5
    for shown in ("#apis .drawn .name", "#verdict code"):
        expect(user.page.locator(shown)).to_have_text(calls)
    user.page.get_by_label("custom").check()
    expect(user.page.locator("#apis .name").first).to_contain_text("<i>")
    expect(user.page.locator("#no-chart")).to_have_text("These names come with no chart or script.")
    expect(user.page.locator("main i, #apis img, #apis a, #script:visible")).to_have_count(0)


def test_the_api_s_page_names_values_and_shows_a_query_and_its_answer(visit, server):
    page = visit(server.url + "docs").page
    names, _, picture = (page.locator("section").nth(number).inner_text() for number in range(3))
    for part in ("python | r", "ggplot2 | matplotlib", "api/recommend?language=python&top=2'", '"call": "Axes.bar"'):
        assert part in names
    assert "--data-binary @plot.png -o picture.jpg" in picture
