"""Rewrites the CSS that browsers know and resvg does not: variables, newer colours and selectors."""

import contextlib
import functools
from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

_COLOURS = {"rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch", "color"}
_PAINTS = ("fill", "stroke", "color", "stop-color", "flood-color", "filter")
# A variable may name another, or itself.
_MAX_DEPTH = 16


def simplify(root: Element) -> None:
    """Moves what the style sheets say into each element's own style, in plain values."""
    matcher = cssselect2.Matcher()
    for sheet in root.iter("style"):
        for rule in _rules(tinycss2.parse_stylesheet(sheet.text or "")):
            with contextlib.suppress(cssselect2.SelectorError):  # a browser skips such a rule too
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, _declarations(rule.content))
        sheet.text = ""
    waiting: list[tuple[Any, Mapping[str, str]]] = [(cssselect2.ElementWrapper.from_xml_root(root), {})]
    while waiting:
        node, variables = waiting.pop()
        element = node.etree_element
        given = [entry for _, _, pseudo, entries in matcher.match(node) if not pseudo for entry in entries]
        given += _declarations(element.get("style", ""))
        style = {name: value for _, name, value in sorted(given, key=lambda entry: entry[0])}
        if own := {name: style.pop(name) for name in list(style) if name.startswith("--")}:
            variables = {**variables, **own}
        if "background" in style:
            style.setdefault("background-color", style.pop("background"))
        for name, value in list(element.attrib.items()):
            if "var(" in value or (name in _PAINTS and "(" in value):
                element.set(name, _plain(value, variables) or _fallback(name))
        plain = {name: _plain(value, variables) or _fallback(name) for name, value in style.items()}
        element.set("style", ";".join(f"{name}:{value}" for name, value in plain.items()))
        waiting += [(child, variables) for child in node.iter_children()]


def _fallback(name: str) -> str:
    """A chart saved from a page has lost that page's variables; its lines should still show."""
    return {"stroke": "currentColor", "filter": "none", "background-color": "transparent"}.get(name, "inherit")


def _rules(nodes: list[Any]) -> Iterator[Any]:
    """Those that apply on a screen with a light theme."""
    for node in nodes:
        if node.type == "qualified-rule":
            yield node
        elif node.type == "at-rule" and node.lower_at_keyword in ("media", "layer", "supports") and node.content:
            condition = tinycss2.serialize(node.prelude).lower()
            if node.lower_at_keyword == "layer" or not any(
                word in condition for word in ("dark", "print", "max-", "not")
            ):
                yield from _rules(tinycss2.parse_rule_list(node.content))


def _declarations(block: Any) -> list[tuple[bool, str, str]]:
    found = (node for node in tinycss2.parse_blocks_contents(block) if node.type == "declaration")
    return [
        (node.important, node.name if node.name.startswith("--") else node.lower_name, tinycss2.serialize(node.value))
        for node in found
    ]


def _plain(value: str, variables: Mapping[str, str], depth: int = 0) -> str | None:
    """None if it names a variable that has no value."""
    if "(" not in value:
        return value.strip()
    parts = [
        _evaluate(token, variables, depth) if token.type == "function" else token.serialize()
        for token in tinycss2.parse_component_value_list(value, skip_comments=True)
    ]
    return None if None in parts else "".join(map(str, parts)).strip()


def _evaluate(call: Any, variables: Mapping[str, str], depth: int) -> str | None:
    name, inside = call.lower_name, tinycss2.serialize(call.arguments)
    if depth > _MAX_DEPTH or name == "drop-shadow":
        return None
    if name == "var":
        variable, _, default = inside.partition(",")
        choices = (variables.get(variable.strip(), ""), default)
        return next(filter(None, (_plain(choice, variables, depth + 1) for choice in choices)), None)
    if (arguments := _plain(inside, variables, depth + 1)) is None:
        return None
    if name in _COLOURS or name in ("color-mix", "light-dark"):
        return _colour(name, arguments)
    return f"{call.name}({arguments})"


@functools.lru_cache(4096)
def _colour(name: str, arguments: str) -> str | None:
    """In hexadecimal. Colours among the arguments already are, so a comma parts two arguments."""
    from coloraide import Color

    try:
        if name == "light-dark":
            return arguments.partition(",")[0]
        if name == "color-mix":
            method, first, second = (part.split() for part in arguments.split(","))
            share = 1 - float(first[1][:-1]) / 100 if first[1:] else float(second[1][:-1]) / 100 if second[1:] else 0.5
            colour = Color(first[0]).mix(second[0], share, space=method[1])
        else:
            colour = Color(f"{name}({arguments})")
    except ValueError, IndexError:
        return None
    return colour.convert("srgb").to_string(hex=True, fit="clip")
