"""One method at five rates, scored on validation data alone.

plot2api sweep --config rates:train=DIR,method=vpt[,size=8][,backbone=in21k]
"""

from plot2api_jax.configs import paper


def get_config(train: str = "", method: str = "plot_adapter_v2", size: int = 64, backbone: str = "in21k") -> dict:
    if not train:
        raise ValueError("name a data folder: train=DIR")
    arguments = {"train": train, "method": method, "size": size, "backbone": backbone, "recipe": "tuned"}
    key = "train.rate" if method == "linear" else "train.tuning_rate"
    middle = paper.get_config(**arguments).train[key.removeprefix("train.")]  # type: ignore[arg-type]
    return {
        "title": f"Rates for {method}",
        "note": f"Validation mAP for each {key}.",
        "runs": [
            {
                "row": f"{middle * factor:g}",
                "config": "paper",
                "arguments": arguments,
                "set": {key: middle * factor},
                "columns": {"validation": ("validation", "map")},
            }
            for factor in (0.1, 0.3, 1, 3, 10)
        ],
    }
