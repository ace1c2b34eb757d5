"""The page in Chromium, on a tiny random model."""

import io
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

LINE = (0.2, 0.5), (0.8, 0.5)
WHITE, BLACK, RED = [255, 255, 255], [0x22, 0x26, 0x2B], [0xD8, 0x37, 0x2F]


@pytest.fixture
def page(visit, url):
    return visit(url)


def pixel(page, x, y, canvas="#ink"):
    read = "(c, [x, y]) => [...c.getContext('2d').getImageData(x * c.width, y * c.height, 1, 1).data]"
    return page.locator(canvas).evaluate(read, [x, y])[: 3 if canvas == "#ink" else 4]


def names(page):
    expect(page.locator("#results")).to_have_attribute("aria-busy", "false")
    return page.locator("#apis li").evaluate_all("rows => rows.map(row => row.dataset.name)")


def ranked(answer):
    return [api.name for api in answer.apis]


def choose(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "application/octet-stream", "buffer": content})


def asks(language="python"):
    return lambda request: "api/recommend" in request.url and f"language={language}" in request.url


def hold_requests(page):
    """Python's requests wait until the test answers them."""
    held = []
    page.route("**/api/recommend?language=python*", lambda route: held.append(route))
    return held


def wait_for(page, held, count):
    while len(held) < count:
        page.wait_for_timeout(10)


def reply(route, message):
    answer = {"apis": [], "recommended": [], "panels": [], "code": None, "message": message}
    route.fulfill(json=answer)


def test_pen_colours_eraser_undo_and_clear(page, drag, recommender):
    page.get_by_label("Red", exact=True).check()
    with page.expect_request(asks()) as sent:
        drag(page, *LINE)
    file = sent.value.post_data_buffer
    picture = np.asarray(Image.open(io.BytesIO(file)).convert("RGB"))
    assert [picture[240, 320].tolist(), picture[100, 320].tolist()] == [RED, WHITE]
    assert names(page) == ranked(recommender.recommend(file))
    page.get_by_label("Eraser").check()
    drag(page, (0.5, 0.3), (0.5, 0.7))
    assert [pixel(page, 0.5, 0.5), pixel(page, 0.3, 0.5)] == [WHITE, RED]
    page.click("#clear")
    expect(page.locator("#steps")).to_be_visible()
    assert pixel(page, 0.3, 0.5) == WHITE
    page.click("#undo")
    page.keyboard.press("Control+z")
    assert pixel(page, 0.5, 0.5) == RED
    assert names(page) == ranked(recommender.recommend(file))


def test_a_blank_picture_gets_no_guesses(page, drag):
    page.get_by_label("Eraser").check()
    drag(page, *LINE)
    expect(page.locator("#verdict")).to_have_text("The picture is blank.")
    expect(page.locator("#results")).to_be_hidden()


def test_the_keyboard_draws_and_keeps_its_place(page):
    page.focus("#sheet")
    for key in ("Space", *["ArrowRight"] * 5, "Space", "Space", "ArrowDown", "ArrowDown", "Escape"):
        page.keyboard.press(key)
    assert [pixel(page, 0.2, 0.1), pixel(page, 0.3, 0.15)] == [BLACK, WHITE]
    where = page.locator("#apis button").first
    where.press("Enter")
    expect(where).to_have_attribute("aria-pressed", "true")
    expect(where).to_be_focused()
    expect(page.get_by_role("status").last).to_contain_text("This looks like")


def test_a_finger_draws_on_a_phone_and_nothing_sticks_out(visit, url):
    page = visit(url, viewport={"width": 320, "height": 640}, is_mobile=True, has_touch=True)
    expect(page.get_by_role("button", name="Take a photo")).to_be_visible()
    box, session = page.locator("#sheet").bounding_box(), page.context.new_cdp_session(page)
    for kind, heights in (("touchStart", [0.8]), ("touchMove", [0.5]), ("touchMove", [0.2]), ("touchEnd", [])):
        points = [{"x": box["x"] + box["width"] / 2, "y": box["y"] + y * box["height"]} for y in heights]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page.locator("#apis li")).to_have_count(5)
    assert max(pixel(page, 0.5, 0.35)) < 160
    assert page.evaluate("[document.documentElement.scrollWidth, scrollY]") == [320, 0]


def test_strokes_that_are_overtaken_are_never_sent(page, drag):
    held = hold_requests(page)
    for y in (0.2, 0.4, 0.6):
        drag(page, (0.2, y), (0.8, y))
    wait_for(page, held, 1)
    reply(held[0], "first")
    expect(page.locator("#verdict")).to_have_text("First.")
    wait_for(page, held, 2)
    assert Image.open(io.BytesIO(held[1].request.post_data_buffer)).getpixel((320, 288))[:3] == tuple(BLACK)
    reply(held[1], "third")
    expect(page.locator("#verdict")).to_have_text("Third.")
    assert len(held) == 2


def test_a_late_answer_does_not_replace_a_newer_one(page, drag):
    held = hold_requests(page)
    drag(page, *LINE)
    wait_for(page, held, 1)
    reply(held[0], "kept")
    expect(page.locator("#verdict")).to_have_text("Kept.")
    drag(page, (0.5, 0.2), (0.5, 0.8))
    wait_for(page, held, 2)
    page.click("#undo")
    reply(held[1], "late")
    drag(page, (0.1, 0.1))  # its request waits for the late answer, and so shows that this has arrived
    wait_for(page, held, 3)
    assert page.inner_text("#verdict") == "Kept."
    held[2].abort()
    expect(page.locator("#verdict")).to_contain_text("The server does not answer")


def test_the_other_language_is_ready_and_needs_no_catalogue(page, own_recommender, two_panels):
    with page.expect_request_finished(asks("custom")):
        choose(page, "a.png", two_panels)
    sent = []
    page.on("request", lambda request: asks("custom")(request) and sent.append(request))
    page.get_by_label("custom").check()
    labels = ranked(own_recommender.recommend(two_panels))
    expect(page.locator("#apis .name")).to_have_text(labels)
    assert not sent
    expect(page.locator("#answer i, #apis img, #apis a, #script:visible")).to_have_count(0)
    page.get_by_role("button", name=f"Show where: {labels[0]}").click()
    expect(page.locator("#heat-tip")).to_be_visible()


def test_panels_heat_examples_and_crop(page, drag, recommender, two_panels):
    choose(page, "a.png", two_panels)
    page.get_by_label("Panel 2").check()
    panel = recommender.recommend(two_panels).panels[1]
    assert (names(page), page.text_content("#code")) == (ranked(panel), panel.code)
    api = panel.apis[-1]
    page.get_by_role("button", name=f"Show where: {api.call}", exact=True).click()
    left, top, right, bottom = panel.region
    for (row, column), heat in np.ndenumerate(api.heat):
        x, y = left + (right - left) * (column + 0.5) / 2, top + (bottom - top) * (row + 0.5) / 2
        assert pixel(page, x, y, "#overlay")[3] / 170 == pytest.approx(heat, abs=0.25)
    page.get_by_role("button", name=f"Example: {api.call}", exact=True).click()
    assert page.text_content("#code") == recommender.adapter.catalogue.entries[api.name].example
    expect(page.get_by_role("link", name=f"Docs: {api.call} ")).to_have_attribute("href", api.docs)

    for points, crop in (
        ([(0.9, 0.9), (0.5, 0.2)], (0.5, 0.2, 0.9, 0.9)),
        ([(0.5, 0.2), (0.6, 0.1)], (0.6, 0.1, 0.9, 0.9)),
    ):
        with page.expect_request(asks()) as sent:
            drag(page, *points)
        found = tuple(map(float, dict(parse_qsl(urlsplit(sent.value.url).query))["crop"].split(",")))
        assert found == pytest.approx(crop, abs=0.01)
        assert names(page) == ranked(recommender.recommend(two_panels, crop=found))
    page.click("#uncrop")
    expect(page.get_by_label("Panel 2")).to_be_visible()


def test_drop_paste_examples_pages_and_a_bad_file(page, two_panels):
    bring = """([kind, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], kind + ".png"));
        const options = { bubbles: true, clipboardData: data, dataTransfer: data };
        document.body.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, options));
    }"""
    for kind in ("drop", "paste"):
        page.evaluate(bring, [kind, list(two_panels)])
        expect(page.locator("#file-name")).to_have_text(f"{kind}.png")
    page.get_by_role("button", name="Simulated sketch of bars").click()
    expect(page.locator("#file-name")).to_have_text("Simulated sketch of bars")
    assert page.locator("#examples img").evaluate_all("all => all.every(image => image.naturalWidth)")

    file = io.BytesIO()
    Image.new("RGB", (60, 40)).save(file, "PDF", save_all=True, append_images=[Image.new("RGB", (40, 60), "red")])
    choose(page, "paper.pdf", file.getvalue())
    expect(page.get_by_label("Page")).to_be_visible()
    with page.expect_request(lambda request: "api/recommend?page=2" in request.url):
        page.get_by_label("Page").press("ArrowUp")
    page.get_by_label("Page").press("ArrowUp")
    expect(page.get_by_role("alert")).to_contain_text("paper.pdf: there is no page 3")
    expect(page.get_by_label("Page")).to_have_value("2")
    choose(page, "<b>notes</b>.png", b"words")
    expect(page.get_by_role("alert")).to_contain_text("<b>notes</b>.png: the file is not a picture")
    assert pixel(page, 0.5, 0.5) == pytest.approx([255, 0, 0], abs=8)


def test_copy_works_without_the_clipboard_api(visit, url, drag):
    page = visit(url, permissions=["clipboard-read"])
    page.evaluate("window.real = navigator.clipboard; delete Navigator.prototype.clipboard")
    drag(page, *LINE)
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("real.readText()").strip() == page.text_content("#code").strip()


def test_the_api_s_page_shows_every_endpoint(visit, url):
    headings = visit(url + "docs").get_by_role("heading", level=2).all_inner_texts()
    assert headings[:3] == ["POST /api/recommend", "POST /api/picture", "GET /api/settings"]
    assert "Recommendation" in headings
