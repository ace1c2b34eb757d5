"""A vector for each API's name: from an HDF5 file, a word2vec text file, or a public text embedding."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from jaxtyping import Float

from plot2api_jax.errors import ConfigError, MissingProgramError
from plot2api_jax.models.backbones.layouts import Arrays
from plot2api_jax.models.pretrained import open_safetensors

EMBEDDING = ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
# As the SPGNN authors' files spell them.
_SPELLINGS = {"density_2d": "density2d", "spoke": "spoken", "histogram": "histogarm"}


def word_vectors(labels: Sequence[str], file: str = "") -> Float[np.ndarray, "labels size"]:
    """A name without a vector of its own gets the mean of its words' vectors."""
    words = {label: re.findall(r"[^\W_]+", label.lower()) for label in labels}
    if file:
        wanted = {*labels, *_SPELLINGS.values(), *(word for parts in words.values() for word in parts)}
        table = _read(Path(file).expanduser(), wanted)
    else:
        table = _embedded({word for parts in words.values() for word in parts})
    rows, missing = [], []
    for label in labels:
        choices = ([label], [_SPELLINGS.get(label, label)], words[label])
        if keys := next((keys for keys in choices if all(key in table for key in keys)), None):
            rows.append(np.mean([table[key] for key in keys], axis=0))
        else:
            missing.append(label)
    if missing:
        raise ConfigError(f"{file or EMBEDDING[0]} has no word vector for {', '.join(missing)}")
    return np.array(rows, np.float32)


def _read(path: Path, wanted: set[str]) -> Arrays:
    try:
        with path.open("rb") as file:
            is_hdf5 = file.read(4) == b"\x89HDF"
        table = _read_hdf5(path, wanted) if is_hdf5 else _read_text(path, wanted)
        shapes = {vector.shape for vector in table.values()}
        if len(shapes) > 1 or not all(v.ndim == 1 and v.size and np.isfinite(v).all() for v in table.values()):
            raise ValueError("its vectors are not finite and of one length")
    except (OSError, ValueError, TypeError) as error:
        raise ConfigError(f"{path} cannot be read as word vectors in HDF5 or word2vec text ({error})") from None
    return table


def _read_hdf5(path: Path, wanted: set[str]) -> Arrays:
    try:
        import h5py
    except ModuleNotFoundError:
        raise MissingProgramError(f"reading {path} needs h5py: pip install h5py") from None
    with h5py.File(path) as file:
        return {key: np.array(file[key], np.float32) for key in file if key in wanted}


def _read_text(path: Path, wanted: set[str]) -> Arrays:
    """A word and its numbers on each line. word2vec's first line, two counts, is no word's."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        rows = (line.split(maxsplit=1) for line in file)
        return {row[0]: np.array(row[1].split(), np.float32) for row in rows if len(row) == 2 and row[0] in wanted}


def _embedded(words: set[str]) -> Arrays:
    """The mean of a word's pieces in the model's input table, scaled to the size of the authors' vectors."""
    from plot2api_jax.models.download import HubFile

    pieces = HubFile(*EMBEDDING, "vocab.txt").fetch().read_text("utf-8").split("\n")
    rows = {piece: row for row, piece in enumerate(pieces)}
    table = open_safetensors(HubFile(*EMBEDDING).fetch()).get_tensor("embeddings.word_embeddings.weight")
    means = {word: table[found].mean(0) for word in words if (found := word_pieces(word, rows))}
    return {word: mean / mean.std() for word, mean in means.items()}


def word_pieces(word: str, rows: dict[str, int], prefix: str = "") -> list[int]:
    """BERT's split: the longest known piece first. Empty if the word cannot be spelt."""
    for end in range(len(word), 0, -1):
        if (row := rows.get(prefix + word[:end])) is not None:
            rest = word_pieces(word[end:], rows, "##")
            return [row, *rest] if rest or end == len(word) else []
    return []
