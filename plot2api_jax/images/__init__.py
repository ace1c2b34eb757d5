"""Any file to an upright RGB image, and that to model input: once, for training and use alike."""

from plot2api_jax.images.folder import IMAGE_SUFFIXES, Walk, visible, walk
from plot2api_jax.images.preprocess import Preprocessing
from plot2api_jax.images.read import MAX_BYTES, Box, ImageSource, read_image

__all__ = ["IMAGE_SUFFIXES", "MAX_BYTES", "Box", "ImageSource", "Preprocessing", "Walk", "read_image", "visible", "walk"]
