import numpy as np
import pytest
from plot2api_jax.configs import defaults

from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.data import corpus as corpus_module
from plot2api_jax.data.corpus import load_corpus
from plot2api_jax.data.prepare import Picture
from plot2api_jax.data.splits import pick_validation
from plot2api_jax.errors import ConfigError, DataError


def pictures_of(count, prefix="", labels=("bar",), group=""):
    return [Picture(f"{prefix}{n}", labels, group, "", f"{prefix}{n}") for n in range(count)]


@pytest.fixture
def load(monkeypatch, tmp_path):
    """Loads sources whose "folder" is a list of pictures."""
    monkeypatch.setattr(corpus_module, "load_entry", lambda entry, *_: ("source", entry["folder"]))

    def load(train, test=(), seed=0, **options):
        data = defaults.get_config().data
        data.update(train=tuple(train), test=tuple(test))
        return load_corpus(data, None, tmp_path, seed, **options)

    return load


@pytest.mark.parametrize("seed", range(25))
def test_validation_keeps_groups_and_copies_together_and_every_class_in_training(seed, load):
    random = np.random.default_rng(seed)
    count = random.integers(40, 200)
    labels = [tuple(sorted(set(random.choice(list("abcde"), 2, p=[0.6, 0.3, 0.07, 0.02, 0.01])))) for _ in range(count)]
    groups = [f"g{random.integers(count)}" if random.random() < 0.6 else "" for _ in range(count)]
    pictures = [Picture(str(n), labels[n], groups[n], "", str(random.integers(3 * count))) for n in range(count)]
    corpus = load([{"folder": pictures[::2]}, {"folder": pictures[1::2]}], seed=seed)
    assert sorted(corpus.train + corpus.validation, key=lambda picture: int(picture.name)) == pictures
    assert not {p.digest for p in corpus.train} & {p.digest for p in corpus.validation}
    assert not {p.group for p in corpus.train} & {p.group for p in corpus.validation} - {""}
    assert set(corpus.labels) == {label for picture in pictures for label in picture.labels}


def test_validation_is_about_the_share_of_each_class_and_follows_the_seed():
    pictures = pictures_of(270) + pictures_of(30, "p", ("pie",))
    held = pick_validation(pictures, 0.1, seed=1)
    assert len(held) == 30 and sum(picture.labels == ("pie",) for picture in held) == 3
    assert held == pick_validation(pictures, 0.1, seed=1) != pick_validation(pictures, 0.1, seed=2)


def test_a_source_may_train_whole(load):
    whole = pictures_of(20, "whole")
    corpus = load([{"folder": whole, "validation": 0}, {"folder": pictures_of(20)}])
    assert corpus.sources[0].train == whole and len(corpus.validation) == 3


def test_only_takes_a_seeded_subset_and_the_same_test_pictures_for_every_seed(load):
    train, test = pictures_of(100), pictures_of(50, "test")

    def used(only, seed):
        corpus = load([{"folder": train, "only": only}], [{"folder": test, "only": 7}], seed)
        return set(corpus.train + corpus.validation), corpus.tests["source"]

    assert [len(part) for part in used(20, 0)] == [20, 7]
    assert used(20, 0)[0] < used(40, 0)[0] < used(500, 0)[0] == set(train)
    assert used(20, 0)[0] != used(20, 1)[0] and used(20, 0)[1] == used(20, 1)[1]


def test_test_pictures_are_reported_and_never_trained_on(load, monkeypatch):
    warnings = []
    monkeypatch.setattr(corpus_module.log, "warning", warnings.append)
    corpus = load([{"folder": pictures_of(30)}], [{"folder": pictures_of(4), "only": 1}])
    assert {int(picture.name) for picture in corpus.train + corpus.validation} == set(range(4, 30))
    assert warnings == ["source: 4 pictures are also test pictures, so are not trained on: 0, 1, 2, 3"]


def test_pictures_without_labels_teach_what_is_no_plot(load):
    plots = pictures_of(30) + pictures_of(30, "p", ("pie",))
    assert not load([{"folder": plots + pictures_of(5, "n", ())}]).detects_plots
    corpus = load([{"folder": plots + pictures_of(40, "n", ())}])
    targets = corpus.targets([plots[0], plots[-1], *pictures_of(1, "n", ())])
    assert targets["apis"].values.tolist() == [[1, 0], [0, 1], [0, 0]]
    assert targets["plot"].values.tolist() == [[1], [1], [0]]


def test_labels_in_the_other_language_train_with_unknown_targets_and_never_validate(load):
    own = pictures_of(10, "a", ("point",)) + pictures_of(10, "b", ("ribbon",)) + pictures_of(10, "c", ("bar",))
    other = pictures_of(30, "d", ("fill_between",)) + pictures_of(5, "e", ("scatter",))
    corpus = load([{"folder": own}, {"folder": other, "labels_in": "python"}], catalogue=load_catalogue("ggplot2"))
    assert corpus.labels == ("bar", "point", "ribbon") and not corpus.sources[1].validation
    assert not corpus.detects_plots, "plots without a sure label were taken for non-plots"
    values, known = corpus.targets(corpus.sources[1].train[29:31])["apis"]
    assert values.tolist() == [[0, 0, 0], [0, 1, 0]] and known.tolist() == [[True, True, False], [True] * 3]


@pytest.mark.parametrize(
    ("train", "error", "words"),
    [
        ([], ConfigError, "no training data"),
        (["plots/"], ConfigError, "'plots/' does not fit"),
        ([{"folder": [], "repeats": 2}], ConfigError, "does not fit"),
        ([{"folder": [], "repeat": 0.5}], ConfigError, "'repeat' must be a whole number"),
        ([{"folder": [], "only": 0}], ConfigError, "'only' must be a whole number"),
        ([{"folder": [], "validation": 12}], ConfigError, "'validation' must be from 0 to 0.5"),
        ([{"folder": [], "labels_in": "R"}], ConfigError, "'labels_in' must be python or r"),
        ([{"generate": {"language": "r"}}], ConfigError, "needs language, style, count and seed"),
        ([{"folder": pictures_of(9, labels=())}], DataError, "no training picture has a label"),
        ([{"folder": pictures_of(9, group="one")}], DataError, "no validation pictures"),
        ([{"folder": pictures_of(9), "validation": 0}], DataError, "no validation pictures"),
    ],
)
def test_unusable_sources_are_refused(train, error, words, load):
    with pytest.raises(error, match=words):
        load(train)
