"""The real command and the shipped adapters, in Chromium."""

from playwright.sync_api import expect

from plot2api_jax.web.app import STATIC

MARKUP = "<img src=x onerror=\"document.title='broken'\">&amp;.webp"


def test_draw_bars_switch_to_r_upload_and_copy(real_cache, serving, visit, drag):
    with serving() as (_, url):
        page = visit(url, permissions=["clipboard-read", "clipboard-write"])
        first, title = page.locator("#apis .name").first, page.title()

        drag(page, (0.12, 0.1), (0.115, 0.5), (0.12, 0.86), (0.5, 0.865), (0.9, 0.86))
        for left, top in ((0.19, 0.55), (0.37, 0.25), (0.55, 0.42), (0.73, 0.66)):
            drag(page, (left, 0.86), (left + 0.004, top), (left + 0.11, top + 0.006), (left + 0.112, 0.86))
        expect(page.locator("#results")).to_have_attribute("aria-busy", "false")
        assert first.inner_text() == "Axes.bar"
        assert "ax.bar(" in page.text_content("#code")

        page.get_by_label("R", exact=True).check()
        expect(first).to_have_text("geom_bar")

        file = (STATIC / "examples" / "boxes.webp").read_bytes()
        page.set_input_files("#file", {"name": MARKUP, "mimeType": "image/webp", "buffer": file})
        expect(first).to_have_text("geom_boxplot")
        assert page.text_content("#file-name") == MARKUP
        assert (page.locator("#file-name *").count(), page.title()) == (0, title)

        page.get_by_role("button", name="Copy code").click()
        expect(page.locator("#copy")).to_have_text("Copied")
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied == page.text_content("#code")
        assert "library(ggplot2)" in copied
        assert "geom_boxplot(" in copied
