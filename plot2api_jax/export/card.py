"""An adapter's card: what it is, what it learnt from, and how well it does."""

import json
import re
from typing import Any

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.models.backbones import BACKBONES

# A class counts as a weak spot below this AP, if it has enough positives to tell.
_WEAK_AP, _ENOUGH = 70, 5


def write_card(
    adapter: Adapter, config: dict[str, Any], sources: list[dict], compute: str, results: dict[str, dict]
) -> str:
    spec = adapter.spec
    library = f"{_text(adapter.catalogue.name)} " if adapter.catalogue else ""
    backbone = f"`{spec.backbone}`" if spec.source.revision or spec.backbone in BACKBONES else "a local backbone"
    settings = {"seed": config["seed"], **config["train"]}
    settings |= {key: value for key, value in config["data"].items() if key not in ("train", "test")}
    model = {key: value for key, value in spec.to_dict().items() if key != "backbone"}
    lines = [
        f"# An adapter for {len(adapter.labels)} {library}APIs",
        f"It names the calls that draw a picture. It is a `{spec.method}` with {spec.head} head, "
        f"{sum(array.size for array in adapter.weights.values()):,} weights in all, on the first {spec.blocks} blocks "
        f"of {backbone}. Use it with `plot2api recommend --adapter FOLDER PICTURE`.",
        config["notes"],
        "## Results",
        "In percent, with 95% bootstrap intervals over pictures. Validation pictures chose the checkpoint and the "
        "thresholds. `core_map` and `top1` cover the papers' APIs; `extra_map` covers the others.",
        _table(
            ["split", "pictures", "core_map", "top1", "extra_map", "map"],
            [
                [name, result["images"], *(_figure(result, key) for key in ("core_map", "top1", "extra_map", "map"))]
                for name, result in results.items()
            ],
        ),
        "### AP (positives) of each class",
        _table(
            ["class", *results],
            [[label, *(_class_cell(r["classes"][label]) for r in results.values())] for label in adapter.labels],
        ),
        "### Weak spots",
        f"Classes with AP under {_WEAK_AP} and at least {_ENOUGH} positives:",
        "\n".join(f"- {_text(name)}: {_text(_weak(result['classes']))}" for name, result in results.items()),
        "## Data",
        _table(
            ["source", "training pictures", "validation pictures", "passes an epoch"],
            [[source[key] for key in ("name", "train", "validation", "repeat")] for source in sources],
        ),
        *(f"{_text(s['name'])} comes from: {_text(', '.join(s['credits']))}." for s in sources if s["credits"]),
        "## Recipe",
        f"{compute}. That time leaves out making the data, and any features that were already cached.",
        f"```\nmodel: {json.dumps(model)}\ntraining: {json.dumps(settings)}\n```",
    ]
    return "\n\n".join(filter(None, lines)) + "\n"


def _text(value: object) -> str:
    """Labels and names are the user's, and must stay text in Markdown."""
    return re.sub(r"([\\`*<>\[\]|&])", r"\\\1", " ".join(str(value).split()))


def _table(header: list[str], rows: list[list]) -> str:
    return "\n".join(f"| {' | '.join(map(_text, row))} |" for row in [header, ["---"] * len(header), *rows])


def _figure(result: dict, key: str) -> str:
    interval = result.get(f"{key}_interval")
    if result[key] is None:
        return "-"
    return f"{result[key]:.1f}" + (" ({:.1f} to {:.1f})".format(*interval) if interval else "")


def _class_cell(row: dict) -> str:
    return "-" if row["ap"] is None else f"{row['ap']:.1f} ({row['positives']})"


def _weak(classes: dict[str, dict]) -> str:
    weak = [(r["ap"], label) for label, r in classes.items() if r["positives"] >= _ENOUGH and r["ap"] < _WEAK_AP]
    return ", ".join(f"{label} {ap:.0f}" for ap, label in sorted(weak)) or "none"
