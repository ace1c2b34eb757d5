"""The pictures whose statistics quantisation goes by."""

import numpy as np
from jaxtyping import UInt8

from plot2api_jax.catalogue import LANGUAGES, load_catalogue
from plot2api_jax.images import Preprocessing, read_image

_SAMPLES = 12


def sample_plots(preprocessing: Preprocessing) -> UInt8[np.ndarray, "pictures size size 3"]:
    """An even choice of the catalogues' previews, so that quantising needs no data."""
    entries = [entry for name in LANGUAGES.values() for entry in load_catalogue(name).entries.values() if entry.draws]
    previews = [entry.preview for entry in entries if entry.preview]
    return np.stack([preprocessing(read_image(previews[i * len(previews) // _SAMPLES])) for i in range(_SAMPLES)])
