"""An answer as text for a terminal, and as HTML for a notebook. Adapters and file names are others' text."""

from collections.abc import Mapping
from html import escape
from typing import Any

_OTHER_LANGUAGE = {"python": "in R", "r": "in Python"}

type Fields = Mapping[str, Any]  # an answer, or one of its APIs, as JSON has it


def printable(text: str, keep: str = "") -> str:
    """Spells out control characters, but those in `keep`, so that text cannot steer a terminal or fake a line."""
    return "".join(c if c.isprintable() or c in keep else c.encode("unicode_escape").decode() for c in text)


def equivalents(api: Fields, language: str | None) -> list[str]:
    titles = {"install": "install", "equivalent": _OTHER_LANGUAGE.get(language or "", "or")}
    return [f"{titles.get(key, key)}: {api[key]}" for key in (*titles, "seaborn", "plotly") if api[key]]


def as_text(result: Fields) -> str:
    lines = [result["headline"]]
    if apis := result["apis"]:
        width = max(len(_title(api)) for api in apis)
        lines.append("")
        for api in apis:
            star = "*" if api["recommended"] else " "
            lines.append(f"{star} {api['score']:4.0%}  {_title(api):{width}}  {api['use'] or ''}")
            details = (api["docs"], "  ".join(equivalents(api, result["language"])))
            lines += [" " * 8 + detail for detail in details if detail]
    if panels := result["panels"]:
        lines += ["", f"{len(panels)} panels (left,top,right,bottom):"]
        lines += [f"  {','.join(f'{edge:.3f}' for edge in panel['box'])}  {_summary(panel)}" for panel in panels]
    if result["code"]:
        lines += ["", *result["code"].expandtabs(4).splitlines()]
    return "\n".join(printable(line).rstrip() for line in lines)


def as_html(result: Fields) -> str:
    parts = [f"<p>{escape(result['headline'])}</p>"]
    if result["apis"]:
        heading = _cells("th", ["API", "confidence", "use", "equivalents"])
        parts.append(f"<table>{heading}{''.join(_row(api, result['language']) for api in result['apis'])}</table>")
    if panels := result["panels"]:
        parts.append(f"<p>Panels:</p><ol>{''.join(f'<li>{escape(_summary(panel))}</li>' for panel in panels)}</ol>")
    if result["code"]:
        parts.append(f"<pre><code>{escape(result['code'])}</code></pre>")
    # Without these classes, a notebook would set text between dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _summary(answer: Fields) -> str:
    scores = {api["name"]: f" {api['score']:.0%}" for api in answer["apis"]}
    return ", ".join(name + scores.get(name, "") for name in answer["recommended"]) or answer["message"] or ""


def _title(api: Fields) -> str:
    return api["call"] or api["name"]


def _row(api: Fields, language: str | None) -> str:
    title = escape(_title(api))
    if api["docs"]:
        title = f'<a href="{escape(api["docs"])}" target="_blank" rel="noopener noreferrer">{title}</a>'
    confidence = f'<meter value="{api["score"]:.3f}"></meter> {api["score"]:.0%}'
    others = "<br>".join(map(escape, equivalents(api, language)))
    return _cells(
        "td", [f"<b>{title}</b>" if api["recommended"] else title, confidence, escape(api["use"] or ""), others]
    )


def _cells(tag: str, cells: list[str]) -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align: left">{cell}</{tag}>' for cell in cells) + "</tr>"
