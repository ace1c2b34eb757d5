"""A user's text, made to stay text in Markdown."""

import re

# Markup anywhere, an underscore that is not inside a word, and what starts a list, a rule or a heading's underline.
_MARKUP = re.compile(r"[\\`*<>\[\]|&#~$]|(?<![^\W_])_|_(?![^\W_])|^[-+=](?=.)")


def markdown_text(value: object) -> str:
    """One line that shows as it is written, in a paragraph, a heading or a table's cell."""
    text = _MARKUP.sub(r"\\\g<0>", " ".join(str(value).split()))
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", text)
