"""`report.html`: one file with no outside links."""

import base64
import html
import io
import math
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from plot2api_jax.adapters.adapter import sigmoid
from plot2api_jax.data.prepare import Picture
from plot2api_jax.training.evaluation import headline
from plot2api_jax.training.metrics import Scored, precision_recall

_MISTAKES = 24
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
img { max-width: 100% } h2 { margin-top: 2.5rem }
.grid { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(var(--cell), 1fr)) }
figure { margin: 0; font-size: 13px; overflow-wrap: anywhere } figure img, svg { width: 100%; border: 1px solid #ccc }
polyline { fill: none; stroke: #1f77b4; stroke-width: 2 } small { color: #666 }
"""


def write_report(
    compute: str,
    history: list[dict[str, Any]],
    splits: dict[str, list[Picture]],
    scores: dict[str, Scored],
    results: dict[str, dict],
) -> str:
    parts = [
        f"<h1>Training report</h1><p>{html.escape(compute)}.</p>",
        f'<img alt="Loss and validation curves" src="{_curves(history)}">',
    ]
    for name, pictures in splits.items():
        scored = scores[name]
        unscored = ", ".join(results[name]["unscored"])
        parts += [
            f"<h2>{html.escape(name)}</h2><p>{headline(results[name])}</p>",
            f"<p>Unscored, because the model never saw them: {html.escape(unscored)}</p>" if unscored else "",
            "<h3>Precision (up) against recall (across)</h3>",
            f'<div class="grid" style="--cell: 7.5rem">{_classes(scored, results[name]["classes"])}</div>',
            f'<h3>Worst mistakes</h3><div class="grid" style="--cell: 10.5rem">{_mistakes(scored, pictures)}</div>',
        ]
    head = '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    return f"{head}<title>Training report</title><style>{_STYLE}</style>\n" + "\n".join(parts)


def _curves(history: list[dict[str, Any]]) -> str:
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    panels = {
        "loss": ("loss", "validation_loss"),
        "percent, on validation pictures": ("real_map", "real_top1", "generated_map", "generated_top1"),
    }
    for axes, (unit, keys) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for key in keys:
            if points := [(row["step"], row[key]) for row in history if key in row]:
                axes.plot(*zip(*points, strict=True), "-" if key == "loss" else "o-", label=key, linewidth=1)
        axes.set(xlabel="step", ylabel=unit, yscale="log" if unit == "loss" else "linear")
        axes.legend()
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png")
    return _data_url(buffer, "png")


def _classes(scored: Scored, classes: dict[str, dict]) -> str:
    cells = []
    for column, label in enumerate(scored.labels):
        row = classes[label]
        points, caption = "", "no positives, so no AP"
        if row["positives"]:
            precision, recall = precision_recall(scored.logits[:, column], scored.truth[:, column])
            corners = zip([0, *recall], [precision[0], *precision], strict=True)
            points = " ".join(dict.fromkeys(f"{100 * x:.0f},{100 - 100 * y:.0f}" for x, y in corners))
            caption = f"AP {row['ap']:.1f}, {row['positives']} positives"
        cells.append(
            f'<figure><svg viewBox="-3 -3 106 106"><polyline points="{points}"/></svg>'
            f"<figcaption><b>{html.escape(label)}</b><br>{caption}</figcaption></figure>"
        )
    return "".join(cells)


def _mistakes(scored: Scored, pictures: list[Picture]) -> str:
    logits = scored.logits[:, : len(scored.labels)]
    wrongness = np.where(scored.truth, -logits, logits).max(1, initial=-math.inf)
    cells = []
    for row in np.argsort(-wrongness)[: min(_MISTAKES, (wrongness > 0).sum())]:
        picture, buffer = pictures[row], io.BytesIO()
        Image.fromarray(picture.pixels()).save(buffer, "JPEG", quality=85)
        said = ", ".join(f"{scored.labels[i]} {sigmoid(logits[row, i]):.2f}" for i in np.argsort(-logits[row])[:3])
        cells.append(
            f'<figure><img alt="" src="{_data_url(buffer, "jpeg")}"><figcaption>'
            f"<b>{html.escape(', '.join(picture.labels) or 'no plot')}</b><br>scored {html.escape(said)}<br>"
            f"<small>{html.escape(picture.name)}</small></figcaption></figure>"
        )
    return "".join(cells) or "None."


def _data_url(buffer: io.BytesIO, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(buffer.getvalue()).decode()}"
