"""SPGNN's study of alpha, the weight of its semantic loss.

plot2api sweep --config spgnn_alpha:python13=PATH,r32=PATH,r14=PATH[,vectors=FILE]
"""

from plot2api_jax.configs.sweeps import downloads


def get_config(python13: str = "", r32: str = "", r14: str = "", vectors: str = "", recipe: str = "printed") -> dict:
    return {
        "title": "SPGNN's alpha",
        "note": f"mAP of the head and of the relation scores, with the {recipe} recipe. "
        "The paper finds 1 best on Python-13 and R-14, and 10 on R-32.",
        "runs": [
            {
                "row": f"alpha {alpha}",
                "config": "spgnn",
                "arguments": data | {"vectors": vectors, "recipe": recipe},
                "set": {"model.options.alpha": alpha},
                "columns": {title: "map", f"{title}, relations": "relation/map"},
            }
            for alpha in (0.01, 0.1, 1, 10, 100)
            for title, data in downloads(python13=python13, r32=r32, r14=r14).items()
        ],
    }
