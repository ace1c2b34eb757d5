"""SPGNN's comparison with four plain networks.

plot2api sweep --config spgnn_networks:python13=PATH,r32=PATH,r14=PATH[,inception=FILE][,vectors=FILE]
"""

from plot2api_jax.configs.sweeps import downloads


def get_config(
    python13: str = "", r32: str = "", r14: str = "", inception: str = "", vectors: str = "", recipe: str = "printed"
) -> dict:
    rows: dict[str, dict] = {
        "VGG-16": {"network": "vgg16", "method": "full"},
        "ResNet-50": {"network": "resnet50", "method": "full"},
        "Inception-V1": {"network": "inception_v1", "method": "full", "weights": inception},
        "EfficientNet-B3": {"method": "full"},
        "SPGNN": {"vectors": vectors},
        "SPGNN + DA": {"vectors": vectors, "augment": True},
    }
    return {
        "title": "SPGNN and the networks that it is compared with",
        "note": f"mAP, with the {recipe} recipe.",
        "by_api": True,  # the paper's Tables III to V
        "runs": [
            {
                "row": row,
                "config": "spgnn",
                "arguments": data | arguments | {"recipe": recipe},
                "columns": {title: "map"},
            }
            for row, arguments in rows.items()
            for title, data in downloads(python13=python13, r32=r32, r14=r14).items()
        ],
        "published": {
            "SPGNN, as MSTIL reports it": {"Python-13": 75.95, "R-32": 47.76},
            "SPGNN + MSTIL": {"Python-13": 79.12, "R-32": 49.41},
        },
    }
