"""Reads and writes data folders and label files."""

from plot2api_jax.folders.example import Example, Listing
from plot2api_jax.folders.layout import read_folder
from plot2api_jax.folders.tables import write_labels

__all__ = ["Example", "Listing", "read_folder", "write_labels"]
