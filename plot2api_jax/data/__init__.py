"""TFDS preparation, splits, the Grain pipeline and augmentation."""
