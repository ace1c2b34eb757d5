"""TFDS builders that need no TensorFlow: the papers' four data sets, and any data folder."""
