"""The builder for any data folder."""

from pathlib import Path

from plot2api_jax.tfds_builders.plots import PlotsBuilder

from plot2api_jax.folders import Listing, read_folder


class Folder(PlotsBuilder):
    """Pictures with a labels.csv, or with one sub-folder for each API."""

    def list_splits(self, source: Path) -> dict[str, Listing]:
        return {"train": read_folder(source)}
