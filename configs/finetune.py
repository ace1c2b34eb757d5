"""The tuned recipe, on your own data folders.

    plot2api --config finetune:train=DIR[,test=DIR][,start=python][,catalogue=FOLDER] --workdir W

`start` begins from an adapter that ships, so that a few hundred pictures are enough. `docs/speed.md` has its figures.
"""

from ml_collections import ConfigDict
from plot2api_jax.configs import defaults


def get_config(train: str = "", test: str = "", start: str = "", catalogue: str = "auto") -> ConfigDict:
    config = defaults.get_config()
    config.start = start
    config.catalogue = catalogue
    config.data.train = ({"folder": train},) if train else ()
    config.data.test = ({"folder": test},) if test else ()
    config.data.balance = 0.5
    config.train.update(rate=3e-3, weight_decay=0.3, patience=2)
    return config
