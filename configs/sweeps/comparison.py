"""Both papers' methods on your data folders, at a size for two cores, scored on plots and on sketches.

plot2api sweep --config comparison:train=DIR,test=DIR,sketches=DIR --jobs 2
"""

# The same for every run.
SIZE = {"model.image_size": 80, "train.epochs": 2, "train.batch": 16, "train.evaluations": 1}
DATA = {"data.flip": True, "data.erase": 0.0, "catalogue": "matplotlib"}
# Half of ViT-S. The CLS token says little half-way up, so the head reads the mean token; in so few steps it
# needs a higher rate, which a cross-validated linear probe chose.
VIT = {"model.blocks": 6, "model.head": "mean", "train.rate": 1e-2}
ROWS: dict[str, tuple[str, dict]] = {
    "Linear": ("paper", {"backbone": "small", "method": "linear"}),
    "VPT-8": ("paper", {"backbone": "small", "method": "vpt", "size": 8}),
    "AdaptFormer-64": ("paper", {"backbone": "small", "method": "adaptformer"}),
    "Plot-Adapter-V1-64": ("paper", {"backbone": "small", "method": "plot_adapter_v1"}),
    "Plot-Adapter-V2-64": ("paper", {"backbone": "small", "method": "plot_adapter_v2"}),
    "Full tuning": ("paper", {"backbone": "small", "method": "full"}),
    "EfficientNet-B3": ("spgnn", {"method": "full"}),
    "SPGNN": ("spgnn", {"method": "spgnn"}),
}


def get_config(train: str = "", test: str = "", sketches: str = "") -> dict:
    if not (train and test and sketches):
        raise ValueError("name three data folders: train=DIR,test=DIR,sketches=DIR")
    shared = SIZE | DATA | {"data.test": ({"folder": test}, {"folder": sketches})}
    return {
        "title": "The papers' methods at a small size",
        "note": f"core_map and top-1, with the tuned recipe: {SIZE['train.epochs']} epochs at "
        f"{SIZE['model.image_size']} pixels. Rows 1 to 6 use the first {VIT['model.blocks']} blocks of ViT-S/16.",
        "runs": [
            {
                "row": row,
                "config": config,
                "arguments": {"train": train, "recipe": "tuned"} | arguments,
                "set": shared | (VIT if config == "paper" else {}),
                "columns": {
                    "plots": (0, "core_map"),
                    "sketches": (1, "core_map"),
                    "plots, top-1": (0, "top1"),
                    "sketches, top-1": (1, "top1"),
                },
            }
            for row, (config, arguments) in ROWS.items()
        ],
    }
