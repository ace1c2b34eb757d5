import h5py
import numpy as np
import pytest

from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.errors import ConfigError
from plot2api_jax.models.tuning.word_vectors import EMBEDDING, word_vectors


def test_the_authors_hdf5_is_read_with_its_spellings(tmp_path):
    with h5py.File(tmp_path / "vectors.h5", "w") as file:
        for value, key in enumerate(("density", "density2d", "spoken", "histogarm")):
            file[key] = np.full(400, value, np.float32)
    vectors = word_vectors(("histogram", "density_2d", "spoke", "density"), str(tmp_path / "vectors.h5"))
    np.testing.assert_array_equal(vectors, np.repeat([[3], [1], [2], [0]], 400, axis=1))


@pytest.mark.parametrize(
    "text", ["3 2\nbroken 1 2\nbarh 3 6\npie 0 1\n", "\ufeffbroken 1 2 \r\nbarh\t3 6\r\n\r\npie 0 1"]
)
def test_a_name_of_several_words_gets_their_mean(text, tmp_path):
    (tmp_path / "vectors.txt").write_bytes(text.encode())
    np.testing.assert_array_equal(word_vectors(("pie", "broken_barh"), str(tmp_path / "vectors.txt")), [[0, 1], [2, 4]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"bar 1 2\n", "no word vector for pie"),
        (b"bar 1 2\npie 1\n", "of one length"),
        (b"bar 1 2\npie 1 nan\n", "not finite"),
        (b"2 2\nbar \x00\x80\x3f\xff\n", "cannot be read as word vectors"),
        (b"\x89HDF cut off", "cannot be read as word vectors"),
    ],
)
def test_bad_files_are_named(content, message, tmp_path):
    (tmp_path / "vectors").write_bytes(content)
    with pytest.raises(ConfigError, match=message):
        word_vectors(("bar", "pie"), str(tmp_path / "vectors"))


def test_default_vectors_are_the_embeddings_of_the_tokenisers_pieces(real_cache):
    transformers = pytest.importorskip("transformers")
    repository, revision = EMBEDDING
    tokeniser = transformers.AutoTokenizer.from_pretrained(repository, revision=revision)
    table = transformers.AutoModel.from_pretrained(repository, revision=revision).get_input_embeddings().weight.detach()
    labels = sorted({*load_catalogue("matplotlib").entries, *load_catalogue("ggplot2").entries})
    for label, vector in zip(labels, word_vectors(labels), strict=True):
        means = [table[tokeniser.encode(word, add_special_tokens=False)].mean(0).numpy() for word in label.split("_")]
        np.testing.assert_allclose(vector, np.mean([mean / mean.std() for mean in means], axis=0), atol=1e-4)
