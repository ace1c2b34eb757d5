"""Plot-Adapter's Table 1: every tuning method, on two backbones and three data sets.

plot2api sweep --config table1:python13=PATH,r32=PATH,hdpy13=PATH[,recipe=tuned]
"""

from plot2api_jax.configs.sweeps import downloads

BACKBONES = {"MAE": "mae", "IN21K": "in21k"}
COLUMNS = [f"{backbone} {data}" for backbone in BACKBONES for data in ("Python-13", "R-32", "HDpy-13")]
# The method, its size, and the paper's figure for each column.
ROWS = {
    "Full tuning": ("full", 1, (64.49, 40.73, 78.73, 67.65, 43.73, 80.12)),
    "Linear": ("linear", 1, (62.78, 40.78, 76.65, 66.90, 40.34, 79.23)),
    "VPT-4": ("vpt", 4, (60.14, 38.67, 76.81, 66.84, 42.53, 76.18)),
    "VPT-8": ("vpt", 8, (61.53, 39.13, 74.00, 66.95, 42.76, 75.90)),
    "VPT-16": ("vpt", 16, (61.16, 39.16, 75.24, 65.85, 41.53, 79.44)),
    "AdaptFormer-4": ("adaptformer", 4, (61.40, 38.85, 75.38, 67.02, 42.41, 79.09)),
    "AdaptFormer-16": ("adaptformer", 16, (62.05, 39.83, 75.32, 66.62, 41.78, 76.67)),
    "AdaptFormer-64": ("adaptformer", 64, (61.13, 39.41, 73.22, 66.71, 42.67, 78.59)),
    "Plot-Adapter-V1-4": ("plot_adapter_v1", 4, (68.90, 40.50, 77.62, 68.16, 44.47, 81.36)),
    "Plot-Adapter-V1-16": ("plot_adapter_v1", 16, (67.02, 40.30, 78.47, 68.29, 43.36, 81.07)),
    "Plot-Adapter-V1-64": ("plot_adapter_v1", 64, (67.33, 40.78, 81.22, 67.86, 43.38, 83.05)),
    "Plot-Adapter-V2-4": ("plot_adapter_v2", 4, (69.10, 40.89, 79.24, 67.26, 43.62, 82.05)),
    "Plot-Adapter-V2-16": ("plot_adapter_v2", 16, (69.12, 40.35, 79.09, 68.16, 44.30, 81.89)),
    "Plot-Adapter-V2-64": ("plot_adapter_v2", 64, (69.09, 40.92, 79.90, 68.78, 44.32, 83.40)),
}


def get_config(python13: str = "", r32: str = "", hdpy13: str = "", recipe: str = "printed") -> dict:
    return {
        "title": "Plot-Adapter, Table 1",
        "note": f"mAP, with the {recipe} recipe.",
        "runs": [
            {
                "row": row,
                "config": "paper",
                "arguments": data | {"backbone": backbone, "method": method, "size": size, "recipe": recipe},
                "columns": {f"{name} {title}": "map"},
            }
            for row, (method, size, _) in ROWS.items()
            for name, backbone in BACKBONES.items()
            for title, data in downloads(python13=python13, r32=r32, hdpy13=hdpy13).items()
        ],
        "published": {row: dict(zip(COLUMNS, figures, strict=True)) for row, (_, _, figures) in ROWS.items()},
    }
