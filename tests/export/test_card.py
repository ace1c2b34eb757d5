"""An adapter's card is a hub model card, in which the user's words stay text."""

import dataclasses
import random

from huggingface_hub import ModelCard
from markdown_it import MarkdownIt
from plot2api_jax.configs import defaults

from plot2api_jax.adapters.files import load_adapter, shipped_adapter
from plot2api_jax.export.card import write_card
from plot2api_jax.export.markdown import markdown_text

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def test_any_text_shows_as_it_is_written():
    dice = random.Random(0)
    pieces = [*"\\`*_<>[]()|&#~!-+=.) a1", "\n", "<b>", "&amp;", "1. ", "---", "```", "![a](b)", "__"]
    for _ in range(1000):
        text = "".join(dice.choices(pieces, k=dice.randint(1, 6)))
        if len(shown := " ".join(text.split())) > 1:
            for start, tag in (("", "p"), ("# ", "h1")):
                opening, inline, _ = MARKDOWN.parse(start + markdown_text(text))
                assert (opening.tag, [(c.type, c.content) for c in inline.children]) == (tag, [("text", shown)])
    assert markdown_text("core_map 93.1 (a-b)") == "core_map 93.1 (a-b)"


def test_the_card_has_the_hubs_front_matter_and_its_notes_stay_text():
    adapter = dataclasses.replace(load_adapter(shipped_adapter("python")), labels=("bar",))
    config = defaults.get_config().to_dict() | {"notes": "<script>x</script>\n\n# ![a](b.png)"}
    card = ModelCard(write_card(adapter, config, [], "A minute", {}))
    assert (card.data.license, card.data.base_model) == ("mit", adapter.spec.source.id)
    html = MARKDOWN.render(card.text)
    assert "<p>&lt;script&gt;x&lt;/script&gt;</p>\n<p># ![a](b.png)</p>" in html
    assert "hf upload OWNER/NAME FOLDER" in html and "--adapter hf://OWNER/NAME" in html
