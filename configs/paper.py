"""The Plot-Adapter paper's recipe as printed, with a backbone that is really frozen.

    plot2api --config paper:dataset=hdpy13,source=DOWNLOAD,backbone=in21k,method=plot_adapter_v2,size=64

`dataset` is python13, r32, r14 or hdpy13; `train=DIR,test=DIR` uses data folders in its place. 100 epochs of ViT-B/16
want a GPU. The printed rate is far too low for a frozen backbone: see `docs/papers.md`.
"""

from ml_collections import ConfigDict
from plot2api_jax.configs import defaults


def get_config(
    dataset: str = "hdpy13",
    source: str = "",
    train: str = "",
    test: str = "",
    backbone: str = "in21k",
    method: str = "plot_adapter_v2",
    size: int = 64,
) -> ConfigDict:
    config = defaults.get_config()
    if train:
        config.data.train = ({"folder": train},)
    else:
        config.data.train = config.data.test = ({"dataset": dataset, "source": source},)
        config.catalogue = "ggplot2" if dataset.startswith("r") else "matplotlib"
    if test:
        config.data.test = ({"folder": test},)
    config.data.update(flip=True, erase=0.5, cache_features=False)
    config.model.update(backbone=backbone, blocks=0, method=method, size=size, first_block=0, trim=False)
    config.model.update(mean=(0.892, 0.894, 0.894), std=(0.207, 0.188, 0.196), head_dropout=0.0)
    config.model.head = "mean" if backbone == "siglip" else "cls"  # SigLIP has no CLS token
    config.model.options.scale = 0.1
    config.train.update(epochs=100, min_steps=0, batch=32, rate=1e-5, tuning_rate=1e-5, warmup=0.0, evaluations=100)
    config.train.update(weight_decay=0.0, clip=0.0, softmax_weight=0.0, prior_bias=False, calibrate=False)
    return config
