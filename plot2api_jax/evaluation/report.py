"""`report.html`: one file with no outside links."""

import base64
import io
import math
from html import escape
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from plot2api_jax.adapters.adapter import Adapter, sigmoid
from plot2api_jax.data.prepare import Picture
from plot2api_jax.evaluation.metrics import Scored, precision_recall
from plot2api_jax.evaluation.scoring import FIGURES, auxiliary_results
from plot2api_jax.export.card import figure_text, interval_text

_MISTAKES = 24
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid #ccc } h2, p, figure { overflow-wrap: anywhere }
.wide { overflow-x: auto; margin: 1.5rem 0 } table { border-collapse: collapse; white-space: nowrap }
th, td { padding: .3rem 1.5rem .3rem 0; text-align: left; border-bottom: 1px solid #ddd }
.grid { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(var(--cell), 1fr)) }
figure { margin: 0; font-size: 13px } img, svg { width: 100%; box-sizing: border-box }
figure img, svg { border: 1px solid #ccc } small { color: #666 } em { color: #b3261e; font-style: normal }
polygon { fill: #1f77b422; stroke: #1f77b4; stroke-width: 1.2; stroke-linejoin: round }
"""
_PANELS = {
    "loss": {"loss": "training", "validation_loss": "validation (sigmoid)"},
    "percent, on validation pictures": {
        "real_map": "mAP",
        "real_top1": "top-1",
        "generated_map": "mAP, generated",
        "generated_top1": "top-1, generated",
    },
}


def write_report(
    compute: str,
    history: list[dict[str, Any]],
    splits: dict[str, list[Picture]],
    scores: dict[str, Scored],
    results: dict[str, dict],
    adapter: Adapter,
    sources: list[dict],
) -> str:
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
        f"<title>Training report</title><style>{_STYLE}</style><h1>Training report</h1>",
        *(f"<p>{escape(text)}</p>" for text in _about(adapter, sources, compute)),
        "<p>Figures are in percent, with 95% intervals. Validation pictures chose the checkpoint, so only test figures "
        "are unbiased.</p>",
        f'<div class="wide">{_summary(results)}</div><div class="grid" style="--cell: min(26rem, 100%)">',
        *(f'<img alt="{unit}, by step" src="{_curves(history, unit)}">' for unit in _PANELS),
        "</div>",
    ]
    for number, (name, pictures) in enumerate(splits.items()):
        scored = scores[name]
        notes = {
            "Labelled in the other language, so scored on the shared APIs": results[name].get("shared"),
            "Without positives, so not in the mean": [label for label, n in scored.positives.items() if not n],
            "Unscored, because the model never saw them": results[name]["unscored"],
        }
        parts += [
            f'<h2 id="split{number}">{escape(name)}</h2>',
            *_flawless(results[name]),
            *(f"<p>{note}: {escape(', '.join(labels))}.</p>" for note, labels in notes.items() if labels),
            "<h3>Precision (up) against recall (across); the shaded area is AP</h3>",
            f'<div class="grid" style="--cell: 8.5rem">{_classes(scored, results[name])}</div>',
            "<h3>Worst mistakes, as the model saw them</h3>",
            f'<div class="grid" style="--cell: 10.5rem">{_mistakes(scored, pictures)}</div>',
        ]
    return "\n".join(parts)


def _about(adapter: Adapter, sources: list[dict], compute: str) -> list[str]:
    spec = adapter.spec
    model = (
        f"Model: {spec.method} with {spec.head} head, on {spec.blocks} blocks of {spec.backbone} at {spec.image_size} "
        f"pixels; {sum(array.size for array in adapter.weights.values()):,} weights for {len(adapter.labels)} APIs."
    )
    data = "; ".join(f"{s['name']} ({s['train']:,} to train, {s['validation']:,} to validate)" for s in sources)
    left = [label for label in adapter.labels if adapter.thresholds[label] == 0.5]
    thresholds = "Validation pictures chose the thresholds"
    if len(left) == len(adapter.labels):
        thresholds = "Every threshold was left at 0.5"
    elif left:
        thresholds += f", but for those left at 0.5: {', '.join(left)}"
    if floor := adapter.calibration.floor:
        thresholds += f". Where no API scores {floor:.0%}, nothing is recommended"
    return [model, f"Data: {data}.", f"Training: {compute}.", f"{thresholds}."]


def _flawless(result: dict) -> list[str]:
    if result["map"] is None or interval_text(result["map_interval"]):
        return []
    return [
        f"<p>Resampling these {result['images']} pictures gives no interval; more would be needed to find errors.</p>"
    ]


def _summary(results: dict[str, dict]) -> str:
    keys = [key for key in FIGURES if any(result.get(key) is not None for result in results.values())]
    rows = [["split", "pictures", *keys]]
    for number, (name, result) in enumerate(results.items()):
        rankings = {f'<a href="#split{number}">{escape(name)}</a>': result}
        rankings |= {f"by {output} scores": figures for output, figures in auxiliary_results(result).items()}
        rows += [[title, r["images"], *(figure_text(r, key) for key in keys)] for title, r in rankings.items()]
    tags = ["th", *["td"] * (len(rows) - 1)]
    lines = ("".join(f"<{tag}>{cell}</{tag}>" for cell in row) for tag, row in zip(tags, rows, strict=True))
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _curves(history: list[dict[str, Any]], unit: str) -> str:
    figure = Figure(figsize=(5.6, 3.3), layout="constrained")
    axes = figure.subplots(subplot_kw={"xlabel": "step", "ylabel": unit})
    for key, label in _PANELS[unit].items():
        if points := [(row["step"], row[key]) for row in history if key in row]:
            # Single steps are too noisy to read, so neighbours are averaged.
            means = [part.mean(0) for part in np.array_split(np.array(points), min(len(points), 100))]
            axes.plot(*np.transpose(means), "-" if key == "loss" else "o-", label=label, linewidth=1, markersize=4)
    kept = max(history, key=lambda row: np.float32(row.get("score", -math.inf)), default={"step": 0})
    axes.axvline(kept["step"], color="grey", linestyle=":", label="kept")
    axes.legend()
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=130)
    return _data_url(buffer, "png")


def _classes(scored: Scored, result: dict) -> str:
    cells = []
    for column, (label, positives) in enumerate(scored.positives.items()):
        if not positives:
            continue
        precision, recall = precision_recall(scored.logits[:, column], scored.truth[:, column])
        steps = zip([0, *recall], recall, precision, strict=False)
        corners = [(0, 0), *((x, y) for start, end, y in steps if end > start for x in (start, end)), (1, 0)]
        points = " ".join(f"{100 * x:.1f},{100 - 100 * y:.1f}" for x, y in corners)
        caption = f"AP {result['classes'][label]['ap']:.1f}, {positives} positive" + "s" * (positives > 1)
        for output, figures in auxiliary_results(result).items():
            caption += f"<br>by {output} scores {figures['classes'][label]['ap']:.1f}"
        cells.append(
            f'<figure><svg viewBox="-3 -3 106 106"><polygon points="{points}"/></svg>'
            f"<figcaption><b>{escape(label)}</b><br>{caption}</figcaption></figure>"
        )
    return "".join(cells)


def _mistakes(scored: Scored, pictures: list[Picture]) -> str:
    logits = scored.logits[:, : len(scored.labels)]
    wrongness = np.where(scored.truth, -logits, logits)
    worst = wrongness.max(1, initial=-math.inf)
    cells = []
    for row in np.argsort(-worst)[: min(_MISTAKES, (worst > 0).sum())]:
        picture, buffer, wrong = pictures[row], io.BytesIO(), wrongness[row].argmax()
        Image.fromarray(picture.pixels()).save(buffer, "JPEG", quality=85)
        said = [
            f"{escape(label)} {score:.2f}" for label, score in zip(scored.labels, sigmoid(logits[row]), strict=True)
        ]
        others = ", ".join([said[column] for column in np.argsort(-logits[row]) if column != wrong][:2])
        cells.append(
            f'<figure><img alt="" src="{_data_url(buffer, "jpeg")}"><figcaption>'
            f"<b>{escape(', '.join(picture.labels) or 'no plot')}</b><br>"
            f"<em>{'missed' if scored.truth[row, wrong] else 'wrongly'} {said[wrong]}</em><br>{others}<br>"
            f"<small>{escape(picture.name)}</small></figcaption></figure>"
        )
    return "".join(cells) or "None."


def _data_url(buffer: io.BytesIO, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(buffer.getvalue()).decode()}"
