"""Plot-Adapter and the methods that it is compared with, on a backbone that is really frozen.

    plot2api --config paper:dataset=hdpy13,source=DOWNLOAD,backbone=in21k,method=plot_adapter_v2,size=64

`dataset` is python13, r32, r14 or hdpy13; `train=DIR,test=DIR` uses data folders in its place. 100 epochs of ViT-B/16
want a GPU. `recipe=printed` is the paper's, whose rate is far too low for a frozen backbone; `recipe=tuned` gives each
method its own. See `docs/papers.md`.
"""

from ml_collections import ConfigDict
from plot2api_jax.configs import defaults

# Adam's rate for all but the head. `sweep --config rates` searches around them on validation data.
RATES = {"full": 1e-4, "vpt": 3e-2, "adaptformer": 1e-3, "plot_adapter_v1": 1e-3, "plot_adapter_v2": 5e-3}
HEAD_RATE = 3e-3
IMAGENET = {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}


def get_config(
    dataset: str = "hdpy13",
    source: str = "",
    train: str = "",
    test: str = "",
    backbone: str = "in21k",
    method: str = "plot_adapter_v2",
    size: int = 64,
    recipe: str = "printed",
) -> ConfigDict:
    config = defaults.get_config()
    if train:
        config.data.train = ({"folder": train},)
    else:
        config.data.train = config.data.test = ({"dataset": dataset, "source": source},)
        config.catalogue = "ggplot2" if dataset.startswith("r") else "matplotlib"
    if test:
        config.data.test = ({"folder": test},)
    config.data.update(flip=True, erase=0.5, balance=0.0, cache_features=False)
    config.model.update(backbone=backbone, blocks=0, method=method, size=size, first_block=0, image_size=224)
    config.model.update(trim=False, head_dropout=0.0)
    config.model.head = "mean" if backbone == "siglip" else "cls"  # SigLIP has no CLS token
    config.train.update(epochs=100, min_steps=0, batch=32, evaluations=100, average=0.0, softmax_weight=0.0)
    config.train.update(loss="sigmoid", optimiser="adam", select="map")
    if method == "adaptformer":
        config.model.options.reads = "normed"  # as Plot-Adapter's section 4.1 has it, so all rows get one input
    if recipe == "printed":
        config.model.update(mean=(0.892, 0.894, 0.894), std=(0.207, 0.188, 0.196))
        config.model.options.scale = 0.1
        config.train.update(rate=1e-5, tuning_rate=1e-5, warmup=0.0, weight_decay=0.0, clip=0.0)
        config.train.update(prior_bias=False, calibrate=False)
    elif recipe == "tuned":
        config.model.update(IMAGENET if backbone == "mae" else {"mean": (0.5,) * 3, "std": (0.5,) * 3})
        config.model.options.scale = 1.0
        config.train.update(
            rate=HEAD_RATE, tuning_rate=RATES.get(method, 1e-3), warmup=0.05, weight_decay=0.05, clip=1.0
        )
        config.train.update(prior_bias=True, calibrate=True)
    else:
        raise ValueError(f"recipe must be printed or tuned, not {recipe!r}")
    return config
