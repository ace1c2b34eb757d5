"""SPGNN and the networks that it is compared with, by the authors' recipe.

    plot2api --config spgnn:dataset=python13,source=DOWNLOAD[,augment=true][,vectors=FILE]
    plot2api --config spgnn:train=DIR,test=DIR,network=resnet50,method=full

`network` is efficientnet_b3, resnet50, vgg16 or inception_v1; `method=full` leaves the semantic branch out. `weights`
names a checkpoint to start from, without which Inception-V1 starts from scratch. `recipe=tuned` suits short runs.
See `docs/papers.md`.
"""

from ml_collections import ConfigDict
from plot2api_jax.configs import paper


def get_config(
    dataset: str = "python13",
    source: str = "",
    train: str = "",
    test: str = "",
    network: str = "efficientnet_b3",
    method: str = "spgnn",
    augment: bool = False,
    vectors: str = "",
    weights: str = "",
    recipe: str = "printed",
) -> ConfigDict:
    config = paper.get_config(dataset, source, train, test, network, method, recipe=recipe)
    config.data.update(flip=augment, erase=0.5 * augment)
    config.model.image_size = 300 if network == "efficientnet_b3" else 224
    config.model.options = ConfigDict(
        {"alpha": 10.0 if dataset == "r32" else 1.0, "vectors": vectors, "weights": weights}
    )
    if recipe == "printed":
        config.train.update(rate=1e-4, tuning_rate=1e-4, schedule="constant")
    else:
        config.model.update({"mean": (0.5,) * 3, "std": (0.5,) * 3} if network == "inception_v1" else paper.IMAGENET)
        # BatchNorm lets a network take a higher rate.
        config.train.tuning_rate = 1e-4 if network == "vgg16" else 1e-3
    return config
