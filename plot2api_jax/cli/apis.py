"""List the known APIs, with their equivalents in the other libraries."""

import argparse
import json
from typing import TYPE_CHECKING, Any

from plot2api_jax.cli.options import add_adapter_options
from plot2api_jax.recommend.display import equivalents, printable

if TYPE_CHECKING:
    from plot2api_jax.adapters.adapter import Adapter

_WORDS = ("call", "use", "docs", "install", "equivalent", "seaborn", "plotly")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="API", help="show these alone, with their links and an example")
    add_adapter_options(parser)
    parser.add_argument("--library", metavar="NAME", help="of the examples: matplotlib, seaborn, plotly or ggplot2")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each API")


def run(args: argparse.Namespace) -> int:
    from plot2api_jax.adapters.files import find_adapter, load_adapter, shipped_adapter
    from plot2api_jax.catalogue import find_label
    from plot2api_jax.recommend.scripts import language_for, sample_script

    adapter = load_adapter(
        find_adapter(args.adapter) if args.adapter else shipped_adapter(language_for(args.language, args.library)),
        args.backbone,
    )
    catalogue = adapter.catalogue
    labels = [find_label(name, adapter.labels, catalogue) for name in args.names]
    rows = [
        _row(label, adapter) for label in labels or sorted({*adapter.labels, *(catalogue.entries if catalogue else ())})
    ]
    for row in rows if labels else ():
        row["example"] = (sample_script(catalogue, [row["name"]], args.library) or None) if catalogue else None
    if args.json:
        print("\n".join(map(json.dumps, rows)))
        return 0
    width = max(len(row["name"]) for row in rows) + 2
    for row in rows:
        limits = ["not recognised in pictures; ask for it with --with"] * (not row["recognised"])
        limits += ["not redrawn: it has an example"] * bool(
            catalogue and catalogue.described and row["call"] and not row["redrawn"]
        )
        details = ["  ".join(equivalents(row, catalogue.language if catalogue else None)), "; ".join(limits)]
        details += [row["docs"]] * bool(labels)
        lines = [row["name"].ljust(width) + ": ".join(filter(None, (row["call"], row["use"])))]
        lines += [" " * width + detail for detail in details if detail]
        lines += ["", *row["example"].splitlines(), ""] if row.get("example") else []
        print("\n".join(printable(line).rstrip() for line in lines))
    return 0


def _row(label: str, adapter: Adapter) -> dict[str, Any]:
    entry = adapter.catalogue.entries.get(label) if adapter.catalogue else None
    words = {key: getattr(entry, key, "") or None for key in _WORDS}
    return {"name": label, **words, "recognised": label in adapter.labels, "redrawn": bool(entry and entry.draws)}
