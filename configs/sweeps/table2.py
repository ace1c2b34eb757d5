"""Plot-Adapter's Table 2: other convolution blocks, in V2-64 on MAE.

plot2api sweep --config table2:hdpy13=PATH[,recipe=tuned]
"""

from plot2api_jax.configs.sweeps import downloads

PUBLISHED = {
    ("3x3+5x5+7x7", "channel", "single"): 79.44,
    ("3x3+5x5+7x7", "spatial", "single"): 77.93,
    ("3x3+5x5+7x7", "channel", "wide"): 77.94,
    ("3x3+5x5+7x7", "channel", "narrow"): 81.04,
    ("3x3", "channel", "narrow"): 81.22,
    ("stacked", "channel", "narrow"): 79.28,
}


def ablation(table: int, options: tuple[str, ...], published: dict, hdpy13: str, recipe: str) -> dict:
    """A row for each key of `published`, which holds values of `options`."""
    return {
        "title": f"Plot-Adapter, Table {table}",
        "note": f"mAP of V2-64 on MAE, with the {recipe} recipe. A row names its {', '.join(options)}.",
        "runs": [
            {
                "row": ", ".join(values),
                "config": "paper",
                "arguments": downloads(hdpy13=hdpy13)["HDpy-13"] | {"backbone": "mae", "recipe": recipe},
                "set": {f"model.options.{name}": value for name, value in zip(options, values, strict=True)},
                "columns": {"HDpy-13": "map"},
            }
            for values in published
        ],
        "published": {", ".join(values): {"HDpy-13": figure} for values, figure in published.items()},
    }


def get_config(hdpy13: str = "", recipe: str = "printed") -> dict:
    return ablation(2, ("token_mixer", "attention", "channel_mixer"), PUBLISHED, hdpy13, recipe)
