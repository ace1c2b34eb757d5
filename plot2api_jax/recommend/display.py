"""A recommendation as text for a terminal, and as HTML for a notebook. Adapters and file names are others' text."""

from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plot2api_jax.recommend.result import Answer, Api, Recommendation

_OTHER_LANGUAGE = {"python": "in R", "r": "in Python"}


def printable(text: str, keep: str = "") -> str:
    """Spells out control characters, but those in `keep`, so that text cannot steer a terminal or fake a line."""
    return "".join(c if c.isprintable() or c in keep else c.encode("unicode_escape").decode() for c in text)


def as_text(result: "Recommendation") -> str:
    lines = [_verdict(result)]
    if result.apis and not result.blank:
        width = max(len(_title(api)) for api in result.apis)
        lines.append("")
        for api in result.apis:
            lines.append(f"{'*' if api.recommended else ' '} {api.score:4.0%}  {_title(api):{width}}  {api.use or ''}")
            equivalent = api.equivalent and f"{_OTHER_LANGUAGE.get(result.language or '', 'or')}: {api.equivalent}"
            if details := [detail for detail in (api.docs, equivalent) if detail]:
                lines.append(" " * 8 + "  ".join(details))
    if result.panels:
        lines += ["", f"{len(result.panels)} panels (left,top,right,bottom):"]
        for panel in result.panels:
            lines.append(f"  {','.join(f'{edge:.3f}' for edge in panel.box)}  {_summary(panel)}")
    if result.code:
        lines += ["", *result.code.expandtabs(4).splitlines()]
    return "\n".join(printable(line).rstrip() for line in lines)


def as_html(result: "Recommendation") -> str:
    parts = [f"<p>{escape(_verdict(result))}</p>"]
    if not result.blank:
        heading = _cells("th", ["API", "confidence", "use", "equivalent"])
        parts.append(f"<table>{heading}{''.join(map(_row, result.apis))}</table>")
    if result.panels:
        parts.append(f"<p>Panels:</p><ol>{''.join(f'<li>{escape(_summary(p))}</li>' for p in result.panels)}</ol>")
    if result.code:
        parts.append(f"<pre><code>{escape(result.code)}</code></pre>")
    # Without these classes, a notebook would set text between dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _verdict(answer: "Answer") -> str:
    return f"Draw it with: {', '.join(answer.recommended)}" if answer.recommended else f"No answer: {answer.message}"


def _summary(answer: "Answer") -> str:
    scores = {api.name: f" {api.score:.0%}" for api in answer.apis}
    return ", ".join(name + scores.get(name, "") for name in answer.recommended) or answer.message or ""


def _title(api: "Api") -> str:
    return api.call or api.name


def _row(api: "Api") -> str:
    title = escape(_title(api))
    if api.docs:
        title = f'<a href="{escape(api.docs)}" target="_blank" rel="noopener noreferrer">{title}</a>'
    confidence = f'<meter value="{api.score:.3f}"></meter> {api.score:.0%}'
    texts = (escape(text or "") for text in (api.use, api.equivalent))
    return _cells("td", [f"<b>{title}</b>" if api.recommended else title, confidence, *texts])


def _cells(tag: str, cells: list[str]) -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align: left">{cell}</{tag}>' for cell in cells) + "</tr>"
