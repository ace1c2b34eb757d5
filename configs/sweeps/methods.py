"""The six tuning methods on all of ViT-S/16, each at a searched rate, with three seeds and paired intervals.

    plot2api generate --out SIMULATED --style sketch --count 4160 --non-plots 0
    plot2api sweep --config methods:train=DIR,test=DIR,sketches=DIR[,simulated=SIMULATED][,pixels=160][,epochs=10]

With `simulated`, each method is also trained on those sketches alone and scored on `sketches`, as Plot-Adapter trains
and scores on HDpy-13. `docs/papers.md` has what it costs.
"""

from plot2api_jax.configs import paper

ROWS = {
    "Linear": ("linear", 1),
    "VPT-8": ("vpt", 8),
    "AdaptFormer-64": ("adaptformer", 64),
    "Plot-Adapter-V1-64": ("plot_adapter_v1", 64),
    "Plot-Adapter-V2-64": ("plot_adapter_v2", 64),
    "Full tuning": ("full", 1),
}
FACTORS = (0.1, 0.3, 1, 3, 10)


def get_config(
    train: str = "", test: str = "", sketches: str = "", simulated: str = "", pixels: str = "160", epochs: str = "10"
) -> dict:
    if not (train and test and sketches):
        raise ValueError("name three data folders: train=DIR,test=DIR,sketches=DIR")
    shared = {
        "model.image_size": pixels,
        "train.epochs": epochs,
        "train.evaluations": epochs,
        "catalogue": "matplotlib",
    }
    tests = {"data.test": ({"folder": test}, {"folder": sketches})}
    protocols = [(train, {"plots": (0, "core_map"), "sketches": (1, "core_map")})]
    if simulated:
        protocols.append((simulated, {"sketches, from simulated": (1, "core_map")}))
    return {
        "title": "Tuning methods on ViT-S",
        "note": f"core_map, with the tuned recipe: {epochs} epoch{'s' * (epochs != '1')} at {pixels} pixels. The first "
        "two columns learnt from plots.",
        "seeds": 3,
        "baseline": "AdaptFormer-64",
        "runs": [
            {
                "row": row,
                "config": "paper",
                "arguments": {"train": folder, "backbone": "small", "method": method, "size": size, "recipe": "tuned"},
                "set": shared | tests,
                "search": _rates(method),
                "columns": columns,
            }
            for folder, columns in protocols
            for row, (method, size) in ROWS.items()
        ],
    }


def _rates(method: str) -> tuple[str, list[str]]:
    key, middle = ("train.rate", paper.HEAD_RATE) if method == "linear" else ("train.tuning_rate", paper.RATES[method])
    return key, [f"{middle * factor:g}" for factor in FACTORS]
