"""Reads and writes data folders and label files."""

from plot2api_jax.folders.example import Example, Listing
from plot2api_jax.folders.label_file import write_labels
from plot2api_jax.folders.layout import image_files, read_folder

__all__ = ["Example", "Listing", "image_files", "read_folder", "write_labels"]
