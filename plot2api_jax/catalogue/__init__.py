"""What is known about each API of a plotting library: its docs, its equivalents, and code that runs."""

from plot2api_jax.catalogue.entries import Catalogue, Entry
from plot2api_jax.catalogue.loading import LANGUAGES, load_catalogue

__all__ = ["LANGUAGES", "Catalogue", "Entry", "load_catalogue"]
