"""Plot-Adapter's Figure 2: networks trained on plots or on sketches, and scored on sketches.

plot2api sweep --config figure2:python13=PATH,hdpy13=PATH
"""

from plot2api_jax.configs.sweeps import downloads

NETWORKS = {"ResNet-50": "resnet50", "EfficientNet-B3": "efficientnet_b3"}


def get_config(python13: str = "", hdpy13: str = "", recipe: str = "printed") -> dict:
    return {
        "title": "Plot-Adapter, Figure 2",
        "note": f"Scores on HDpy-13's test split, with SPGNN's {recipe} recipe. The paper's round figures are "
        "for an accuracy that it does not define; they stand beside top-1.",
        "runs": [
            {
                "row": f"{row} on {title}",
                "config": "spgnn",
                "arguments": data | {"network": network, "method": "full", "augment": True, "recipe": recipe},
                "set": {"data.test": tuple(downloads(hdpy13=hdpy13).values())},
                "columns": {"top-1": "top1", "mAP": "map"},
            }
            for row, network in NETWORKS.items()
            for title, data in downloads(python13=python13, hdpy13=hdpy13).items()
        ],
        "published": {
            "ResNet-50 on Python-13": {"top-1": 30},
            "ResNet-50 on HDpy-13": {"top-1": 70},
            "EfficientNet-B3 on Python-13": {"top-1": 40},
            "EfficientNet-B3 on HDpy-13": {"top-1": 80},
        },
    }
