"""Drawing and bringing pictures, in Chromium."""

import io
from urllib.parse import parse_qsl, urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

LINE = (0.2, 0.5), (0.8, 0.5)
WHITE, BLACK, RED = [255, 255, 255], [0x22, 0x26, 0x2B], [0xD8, 0x37, 0x2F]
PHONE = {"size": (375, 553), "is_mobile": True, "has_touch": True}
MARKUP = "<img src=x onerror=\"document.title='broken'\">&amp;.png"


def hold_requests(user):
    """Requests about the picture wait until the test answers them."""
    held = []
    user.page.route("**/api/recommend?*", lambda route: held.append(route))
    return held


def reply(user, held, number, message):
    while len(held) <= number:
        user.page.wait_for_timeout(10)
    held[number].fulfill(json={"apis": [], "recommended": [], "panels": [], "message": message})


def sent(request):
    return Image.open(io.BytesIO(request.post_data_buffer)).convert("RGB")


def is_on_screen(user, selector):
    """Whole, and with nothing over its middle."""
    return user.page.locator(selector).evaluate("""node => {
        const { left, top, right, bottom } = node.getBoundingClientRect();
        const inside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight && bottom > top;
        return inside && node.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
    }""")


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_pen_eraser_undo_redo_and_clear(visit, server, device):
    user = visit(server.url, **device)
    page, _ = user.page, hold_requests(user)
    page.get_by_label("Red", exact=True).check()
    with user.asking() as asked:
        user.drag(*LINE)
    assert [list(sent(asked.value).getpixel((320, y))) for y in (240, 100)] == [RED, WHITE]

    def is_red(x, y):
        red, green, _ = user.pixel(x, y)
        return red - green > 50

    user.drag((0.2, 0.8), (0.8, 0.8), release=False)
    page.keyboard.press("Control+z")
    page.mouse.up()
    assert (is_red(0.5, 0.5), is_red(0.5, 0.8)) == (True, False)

    page.get_by_label("Eraser").check()
    user.drag((0.5, 0.5))
    assert [is_red(0.5 + offset, 0.5) for offset in (0.015, 0.03)] == [False, True]
    assert [user.pixel(0.5 + offset, 0.5, "#overlay")[3] > 0 for offset in (0.015, 0.03)] == [True, False]
    page.click("#undo")
    assert is_red(0.5, 0.5)
    page.keyboard.press("Control+Shift+z")
    assert not is_red(0.5, 0.5)
    page.click("#clear")
    expect(page.locator("#steps")).to_be_visible()
    page.click("#undo")
    page.click("#undo")
    page.click("#redo")
    page.reload()
    page.wait_for_selector("body[data-ready]")
    assert (is_red(0.3, 0.5), is_red(0.5, 0.5)) == (True, False)


def test_a_stroke_that_leaves_the_board_does_not_run_along_its_edge(user):
    with user.asking() as asked:
        user.drag((0.8, 0.2), (1.1, 0.2), (1.1, 0.8), (0.8, 0.8))
    assert [list(sent(asked.value).getpixel((639, y))) for y in (96, 240)] == [BLACK, WHITE]


def test_a_pen_draws_while_a_palm_rests_and_a_finger_draws_alone(visit, server):
    user = visit(server.url, **PHONE)
    session, _ = user.page.context.new_cdp_session(user.page), hold_requests(user)

    def touch(kind, *points):
        places = [dict(zip("xy", user.at(*point), strict=True)) for point in points]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": places})

    def pen(kind, point):
        x, y = user.at(*point)
        buttons = {"button": "left", "buttons": int(kind != "mouseReleased"), "clickCount": 1}
        session.send("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, "pointerType": "pen", **buttons})

    for kind, *points in (
        ("touchStart", (0.1, 0.9)),
        ("touchMove", (0.1, 0.5)),
        ("touchMove", (0.1, 0.1)),
        ("touchEnd",),
    ):
        touch(kind, *points)
    touch("touchStart", (0.6, 0.8))
    touch("touchMove", (0.8, 0.8))
    pen("mousePressed", LINE[0])
    touch("touchMove", (0.9, 0.8))
    pen("mouseMoved", LINE[1])
    pen("mouseReleased", LINE[1])
    touch("touchEnd")
    assert [max(user.pixel(*point)) < 200 for point in ((0.1, 0.3), (0.5, 0.5), (0.7, 0.8))] == [True, True, False]
    assert user.page.evaluate("scrollY") == 0


def test_overtaken_strokes_are_never_sent_and_a_late_answer_replaces_no_newer_one(user):
    held, verdict = hold_requests(user), user.page.locator("#verdict")
    for y in (0.2, 0.4, 0.6):
        user.drag((0.2, y), (0.8, y))
    reply(user, held, 0, "first")
    expect(verdict).to_have_text("First.")
    reply(user, held, 1, "third")
    expect(verdict).to_have_text("Third.")
    assert list(sent(held[1].request).getpixel((320, 288))) == BLACK
    user.drag((0.5, 0.2), (0.5, 0.8))
    user.page.click("#undo")
    reply(user, held, 2, "late")
    with user.asking():  # this request waits for the late answer, and so shows that it has arrived
        user.drag((0.1, 0.1))
    assert verdict.inner_text() == "Third."


def test_a_real_drag_opens_the_first_file_and_says_so(user, two_panels, tmp_path):
    files = [tmp_path / f"{name}.png" for name in "abc"]
    for file in files:
        file.write_bytes(two_panels)
    session, _ = user.page.context.new_cdp_session(user.page), hold_requests(user)

    def drag(data, moves):
        x, y = user.at(0.5, 0.5)
        for step, kind in enumerate(["dragEnter", *["dragOver"] * moves, "drop"]):
            place = {"x": x + min(step, moves), "y": y}
            session.send("Input.dispatchDragEvent", {"type": kind, "data": {"dragOperationsMask": 1, **data}, **place})
            user.page.evaluate("new Promise(requestAnimationFrame)")

    # The fault came and went with the number of moves.
    for moves, file in enumerate(files, 1):
        drag({"items": [], "files": [str(file)]}, moves)
        expect(user.page.locator("#file-name")).to_have_text(file.name)
    drag({"items": [], "files": list(map(str, files))}, 4)
    expect(user.page.locator("#notice")).to_have_text("One picture at a time: this is a.png, the first of 3.")
    drag({"items": [{"mimeType": "text/uri-list", "data": "https://example.invalid/plot.png"}]}, 1)
    expect(user.page.locator("#notice")).to_contain_text("That is an address")
    assert len(user.page.context.pages) == 1


def test_whatever_is_pasted_or_chosen_gets_a_picture_or_a_word(user):
    notice, title = user.page.locator("#notice"), user.page.title()
    for text, message in (("https://example.invalid/plot.png", "That is an address"), ("Hello", "not a picture")):
        user.paste(text)
        expect(notice).to_contain_text(message)
    user.paste('<svg width="40" height="30"><rect width="40" height="30" fill="red"/></svg>')
    expect(user.page.locator("#file-name")).to_have_text("Pasted SVG")
    user.choose(MARKUP, b"words")
    expect(notice).to_contain_text(f"{MARKUP} was not opened: the file is not a picture")
    assert (notice.locator("*").count(), user.page.title()) == (0, title)
    assert user.pixel(0.5, 0.5) == pytest.approx([255, 0, 0], abs=8)
    assert user.page.locator("#examples img").evaluate_all("all => all.every(image => image.naturalWidth)")


def test_the_board_the_verdict_and_messages_are_on_every_screen(user, two_panels):
    user.show("a.png", two_panels)
    for width, height in ((1366, 650), (860, 700), (844, 390), (667, 320), (375, 553), (320, 568)):
        user.page.set_viewport_size({"width": width, "height": height})
        user.page.evaluate("scrollTo(0, 0)")
        assert (is_on_screen(user, "#board"), is_on_screen(user, "#verdict")) == (True, True), width
        assert is_on_screen(user, "#chart") == (width > height), width
        assert user.page.evaluate("document.documentElement.scrollWidth") == width
        sheet, tip = (user.page.locator(part).bounding_box() for part in ("#sheet", "#tip"))
        assert tip["y"] >= sheet["y"] + sheet["height"]
        user.page.evaluate("scrollTo(0, 9999)")
        user.choose("empty.png", b"")
        expect(user.page.locator("#notice")).to_have_text("empty.png was not opened: the file is empty.")
        assert (is_on_screen(user, "#notice"), is_on_screen(user, "#verdict")) == (True, False), width
        user.page.keyboard.press("Escape")


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_panels_are_clicked_and_a_crop_is_drawn_moved_and_resized(visit, server, shipped, two_panels, device):
    user = visit(server.url, **device)
    user.show("a.png", two_panels)
    panel = shipped["python"].recommend(two_panels).panels[1]
    x, y = user.at(*panel.box[:2])
    user.page.mouse.click(x + 10, y + 10)
    expect(user.page.get_by_label("Panel 2", exact=True)).to_be_checked()
    assert user.code() == panel.code
    for points, crop in (
        ([(1.01, -0.2), (0.5, 0.8)], (0.5, 0, 1, 0.8)),
        ([(0.75, 0.4), (0.55, 0.5)], (0.3, 0.1, 0.8, 0.9)),
        ([(0.3, 0.1), (0.1, 0.2)], (0.1, 0.2, 0.8, 0.9)),
        ([(0.5, 0.5), (0.1, 0.5)], (0, 0.2, 0.7, 0.9)),
    ):
        with user.asking() as asked:
            user.drag(*points)
        found = tuple(map(float, dict(parse_qsl(urlsplit(asked.value.url).query))["crop"].split(",")))
        assert found == pytest.approx(crop, abs=0.015)


def test_a_pdf_opens_on_its_first_plot_turns_its_pages_and_enlarges_a_crop(user, paper):
    page, number = user.page, user.page.get_by_label("Page", exact=True)
    user.show("paper.pdf", paper)
    assert (number.input_value(), page.inner_text("#pages")) == ("2", "of 3")
    expect(page.locator("#verdict")).to_contain_text("Axes.bar")
    with page.expect_response(lambda response: "api/picture?page=2&crop=" in response.url):
        user.drag((0.1, 0.05), (0.9, 0.5))
    box = page.locator("#sheet").bounding_box()
    assert box["width"] > box["height"]
    assert user.pixel(0.58, 0.5) == pytest.approx([0x1F, 0x77, 0xB4], abs=8)
    page.get_by_label("Next page").click()
    expect(page.locator("#verdict")).to_have_text("The picture is blank.")
    expect(page.locator("#calls")).to_be_hidden()
    expect(page.get_by_label("Next page")).to_be_disabled()
    number.fill("9")
    number.press("Enter")
    expect(page.locator("#notice")).to_have_text("There is no page 9: the file has 3.")
    page.get_by_label("Previous page").click()
    expect(page.locator("#verdict")).to_contain_text("Axes.bar")
