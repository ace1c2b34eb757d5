"""An adapter's card: what it is, what it learnt from, and how well it does."""

import json
import re
from collections.abc import Sequence
from typing import Any

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.export.markdown import markdown_text
from plot2api_jax.models.backbones import BACKBONES

# A class counts as a weak spot below this AP, if it has enough positives to tell.
_WEAK_AP, _ENOUGH = 70, 5
_FIGURES = ("core_map", "top1", "extra_map", "map", "exact")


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
        f"Where no API scores {adapter.calibration.floor:.0%}, it is not sure and recommends nothing."
        if adapter.calibration.floor
        else "",
        "## Results",
        "In percent, with 95% bootstrap intervals over pictures. Validation pictures chose the checkpoint and the "
        "thresholds. `core_map` and `top1` cover the papers' APIs; `extra_map` covers the others. `exact` counts the "
        "pictures whose recommended APIs are just their labels.",
        _table(
            ["split", "pictures", *_FIGURES],
            [[name, r["images"], *(figure_text(r, key) for key in _FIGURES)] for name, r in results.items()],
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


def figure_text(result: dict, key: str) -> str:
    if result.get(key) is None:
        return "-"
    return f"{result[key]:.1f} {interval_text(result.get(f'{key}_interval'))}".rstrip()


def interval_text(interval: Sequence[float] | None) -> str:
    """Nothing for an interval of no width: a flawless ranking stays so in every resample, which proves no certainty."""
    ends = [f"{end:z.1f}" for end in interval or ()]
    return f"({' to '.join(ends)})" if len(set(ends)) > 1 else ""


def _class_cell(row: dict) -> str:
    return "-" if row["ap"] is None else f"{row['ap']:.1f} ({row['positives']})"


def _weak(classes: dict[str, dict]) -> str:
    weak = [(r["ap"], label) for label, r in classes.items() if r["positives"] >= _ENOUGH and r["ap"] < _WEAK_AP]
    return ", ".join(f"{label} {ap:.0f}" for ap, label in sorted(weak)) or "none"
