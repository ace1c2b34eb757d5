"""A description's number format in parts, for libraries that do not take Python's."""

from plot2api_jax.figure.series import FORMAT


def format_parts(form: str) -> dict[str, str]:
    """Words `before` and `after` the number, and its `sign`, `thousands`, `digits` and `kind`; any may be empty."""
    found = FORMAT.fullmatch(form)
    assert found
    return {key: text.replace("{{", "{").replace("}}", "}") for key, text in found.groupdict("").items()}
