"""An adapter's card: what it is, what it learnt from, and how well it does."""

import json
import re
from typing import Any

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.export.markdown import markdown_text
from plot2api_jax.models.backbones import BACKBONES

# A class counts as a weak spot below this AP, if it has enough positives to tell.
_WEAK_AP, _ENOUGH = 70, 5


def write_card(
    adapter: Adapter, config: dict[str, Any], sources: list[dict], compute: str, results: dict[str, dict]
) -> str:
    spec = adapter.spec
    library = f"{markdown_text(adapter.catalogue.name)} " if adapter.catalogue else ""
    backbone = f"`{spec.backbone}`" if spec.source.revision or spec.backbone in BACKBONES else "a local backbone"
    base = f"base_model: {spec.source.id}\nbase_model_relation: adapter\n" if spec.source.revision else ""
    settings = {"seed": config["seed"], **config["train"]}
    settings |= {key: value for key, value in config["data"].items() if key not in ("train", "test")}
    model = {key: value for key, value in spec.to_dict().items() if key != "backbone"}
    lines = [
        f"---\nlicense: mit\nlibrary_name: plot2api\npipeline_tag: image-classification\n{base}"
        "tags:\n- jax\n- charts\n- multi-label-classification\n---",
        f"# An adapter for {len(adapter.labels)} {library}APIs",
        f"It names the calls that draw a picture. It is a `{spec.method}` with {spec.head} head, "
        f"{sum(array.size for array in adapter.weights.values()):,} weights in all, on the first {spec.blocks} blocks "
        f"of {backbone}. Use it with `plot2api recommend --adapter FOLDER PICTURE`.",
        *map(markdown_text, re.split(r"\n\s*\n", config["notes"])),
        adapter.calibration.floor
        and f"Where no API scores {adapter.calibration.floor:.0%}, it is not sure and recommends nothing.",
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
        "\n".join(
            f"- {markdown_text(name)}: {markdown_text(_weak(result['classes']))}" for name, result in results.items()
        ),
        "## Data",
        _table(
            ["source", "training pictures", "validation pictures", "passes an epoch"],
            [[source[key] for key in ("name", "train", "validation", "repeat")] for source in sources],
        ),
        *(
            f"{markdown_text(s['name'])} comes from: {markdown_text(', '.join(s['credits']))}."
            for s in sources
            if s["credits"]
        ),
        "## Recipe",
        f"{compute}. That time leaves out making the data, and any features that were already cached.",
        f"```\nmodel: {json.dumps(model)}\ntraining: {json.dumps(settings)}\n```",
        "## Licence and sharing",
        "The licence is MIT, as plot2api's is, unless the adapter's owner changes it here and in the first lines of "
        "this file. The backbone and the training pictures keep their own licences. To publish this folder on the "
        "Hugging Face hub, and to use it from there:",
        "```sh\nhf auth login\nhf upload OWNER/NAME FOLDER\nplot2api recommend --adapter hf://OWNER/NAME PICTURE\n```",
    ]
    return "\n\n".join(filter(None, lines)) + "\n"


def _table(header: list[str], rows: list[list]) -> str:
    lines = [map(markdown_text, header), ["---"] * len(header), *(map(markdown_text, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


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
