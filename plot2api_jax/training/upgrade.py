"""Lets a run that release 0.1.0 began go on by the recipe that it began with."""

import copy
import json
import logging
from pathlib import Path
from typing import Any

from ml_collections import ConfigDict

log = logging.getLogger(__name__)

# A workdir's record has this under "recipes"; one from 0.1.0 has nothing there.
RECIPES = 2
# The keys that 0.1.0 lacked, with the values that do what it did.
ADDED = {
    "data.non_plots": 0,
    "train.grow": 0,
    "train.schedule": "cosine",
    "train.select": "blend",
    "train.patience": 0,
    "train.thresholds": "f1",
}


def has_progress(folder: Path) -> bool:
    """Until something is saved there is nothing to lose, so a corrected command may use the same folder."""
    return any(folder.glob("checkpoints/*/*")) or (folder / "adapter").exists()


def as_begun(config: ConfigDict, folder: Path) -> ConfigDict:
    """`config`, unless `folder` holds a run of 0.1.0: then without the changes that the recipes have had since."""
    try:
        record = json.loads((folder / "config.json").read_bytes())
        model = record["config"]["model"]
        earlier: dict[str, Any] = {f"model.{key}": tuple(model[key]) for key in ("mean", "std")}
    except OSError, ValueError, KeyError, TypeError:
        return config  # the workdir's own checks say what is wrong
    if "recipes" in record or not has_progress(folder):
        return config
    begun = copy.deepcopy(config)
    begun.update_from_flattened_dict(ADDED | (earlier if "alpha" in model["options"] else {}))  # SPGNN's recipe
    with begun.unlocked():
        begun.model.options = ConfigDict({k: v for k, v in config.model.options.items() if k != "reads"})
    if begun.to_dict() != config.to_dict():
        log.info(f"{folder} was begun by release 0.1.0, so it keeps that release's recipe")
    return begun


def completed(stored: dict[str, Any]) -> dict[str, Any]:
    """A stored config of an adapter, with the keys that it lacks."""
    stored = copy.deepcopy(stored)
    for key, value in ADDED.items() if "task" not in stored else ():
        section, name = key.split(".")
        stored[section].setdefault(name, value)
    return stored
