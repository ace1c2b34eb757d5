"""What is known about each API of a plotting library: its docs, its equivalents, and code that runs."""

from plot2api_jax.catalogue.entries import Catalogue, Entry, find_label
from plot2api_jax.catalogue.loading import LANGUAGES, load_catalogue

__all__ = ["LANGUAGES", "Catalogue", "Entry", "find_label", "load_catalogue"]
