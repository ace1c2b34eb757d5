"""A whole run: data, training, calibration, test scores, the adapter and the report."""

import json
import logging
import os
from collections.abc import Collection
from pathlib import Path

from ml_collections import ConfigDict

from plot2api_jax.adapters.adapter import Adapter, Calibration
from plot2api_jax.adapters.files import find_adapter, load_adapter, save_adapter
from plot2api_jax.catalogue import LANGUAGES, Catalogue, load_catalogue
from plot2api_jax.data.corpus import Corpus, load_corpus
from plot2api_jax.errors import ConfigError
from plot2api_jax.evaluation.calibration import calibrated
from plot2api_jax.evaluation.metrics import resampled, summarise
from plot2api_jax.evaluation.report import write_report
from plot2api_jax.evaluation.scoring import evaluate, is_foreign, scored_as
from plot2api_jax.export.card import write_card
from plot2api_jax.models.classifier import Classifier
from plot2api_jax.models.outputs import joined
from plot2api_jax.models.spec import ModelSpec
from plot2api_jax.training import hosts
from plot2api_jax.training.config import check_config
from plot2api_jax.training.devices import Devices
from plot2api_jax.training.keeping import unless_edited
from plot2api_jax.training.loop import Loop
from plot2api_jax.training.naming import Naming
from plot2api_jax.training.runner import Runner
from plot2api_jax.training.starting import grown
from plot2api_jax.training.step import kept_weights
from plot2api_jax.training.upgrade import as_begun
from plot2api_jax.training.validation import picture_weights
from plot2api_jax.training.workdir import Workdir

log = logging.getLogger(__name__)


def model_spec(config: ConfigDict) -> tuple[ModelSpec, Adapter | None]:
    """The model to train, and the adapter that it starts from. That adapter's shape replaces the config's."""
    start = load_adapter(find_adapter(config.start)) if config.start else None
    if config.train.grow:
        return grown(start, config.train.grow), start
    return start.spec if start else ModelSpec.from_dict(config.model.to_dict()), start


def corpus_of(config: ConfigDict, folder: Path) -> Corpus:
    """The pictures of the run in `folder`."""
    spec, start = model_spec(config)
    catalogue, detects_plots = _named_catalogue(config.catalogue), bool(start and start.detects_plots)
    return load_corpus(config.data, spec.preprocessing, folder / "generated", config.seed, catalogue, detects_plots)


def train_and_evaluate(config: ConfigDict, folder: Path, force: bool = False) -> dict[str, dict]:
    """Trains or resumes in `folder`, and returns the figures for the validation split and each test source.

    Results that someone edited there are kept, unless `force` is set.
    """
    check_config(config)
    config = as_begun(config, folder.expanduser())
    train = config.train
    spec, start = model_spec(config)
    devices = Devices(train.batch, train.micro_batch, train.devices, train.shard)
    catalogue = _named_catalogue(config.catalogue)
    workdir = Workdir(folder, config)
    with workdir.claimed():
        corpus = corpus_of(config, workdir.folder)
        log.info(f"{len(corpus.train)} pictures of {len(corpus.labels)} APIs train; {len(corpus.validation)} validate")
        if config.catalogue == "auto":
            catalogue = _matching_catalogue(corpus.labels, start)
        elif catalogue and (strangers := set(corpus.labels) - set(catalogue.entries)):
            log.warning(f"The {catalogue.name} catalogue has no code for {', '.join(sorted(strangers))}")
        languages = _test_languages(config, corpus, catalogue)
        outputs = len(corpus.labels) + corpus.detects_plots
        model = Classifier(spec, outputs, train.dtype, labels=corpus.labels, remat=train.remat)
        augmented = config.data.flip or config.data.erase
        runner = Runner(model, devices, config.data.cache_features and not augmented)
        if from_scratch := spec.from_scratch:
            log.warning(f"{spec.backbone} is trained from scratch, without pretrained weights")
        workdir.bind(f"{corpus.fingerprint()}-{runner.backbone_fingerprint}")
        task = Naming(config, corpus, runner, start)
        last, best = Loop(config, task, workdir).run()

        splits = {"validation": corpus.validation, **corpus.tests}
        given = {name: runner.outputs(kept_weights(best), pictures) for name, pictures in splits.items()}
        weights = devices.fetch({path: array for path, array in kept_weights(best).items() if model.is_exported(path)})
        plain = Calibration.identity(outputs)
        adapter = Adapter(
            spec, runner.backbone_fingerprint, corpus.labels, corpus.detects_plots, catalogue, plain, weights
        )
        if train.calibrate:
            logits, targets = joined(given["validation"]), corpus.targets(corpus.validation)
            adapter = calibrated(adapter, logits, targets, picture_weights(corpus), train.thresholds)
        results, scores = {}, {}
        for name, pictures in splits.items():
            logits = adapter.calibration(joined(given[name]))
            labelled = ([picture.labels for picture in pictures], languages.get(name))
            scores[name] = scored_as(adapter, logits, *labelled)
            results[name] = evaluate(adapter, logits, *labelled) | {"from_scratch": from_scratch}
            for output in model.auxiliary_weights:
                ranked = scored_as(adapter, given[name][output], *labelled)
                results[name][output] = summarise(ranked, None if name in languages else catalogue)
        if hosts.leads():
            compute = (
                f"{int(last['step'])} steps of {train.batch} pictures{' from scratch' * from_scratch}, of which step "
                f"{int(best['step'])} is kept, in {float(last['seconds']) / 60:.1f} minutes on {devices.description} "
                f"({os.cpu_count()} cores)"
            )
            sources = _data_rows(corpus)
            card = write_card(adapter, config.to_dict(), sources, compute, results)
            with unless_edited(workdir.folder / "adapter"):
                save_adapter(adapter, card, workdir.folder / "adapter", force)
            resamples = {
                name: resampled(scored, None if name in languages else catalogue) for name, scored in scores.items()
            }
            files = {
                "report.html": write_report(compute, workdir.history(), splits, scores, results, adapter, sources),
                "resamples.json": json.dumps(resamples) + "\n",
                "results.json": json.dumps(results, indent=1) + "\n",
            }
            workdir.write_results(files, force)
    return results


def _test_languages(config: ConfigDict, corpus: Corpus, catalogue: Catalogue | None) -> dict[str, str]:
    """The test sources that are labelled in the other language."""
    for source, entry in zip(corpus.sources, config.data.train, strict=False):
        if is_foreign(catalogue, entry.get("labels_in")) and config.catalogue == "auto":
            raise ConfigError(
                f"{source.name} is labelled in {entry['labels_in']}; to learn from it, "
                "name the library to translate its labels into, with --config.catalogue=matplotlib or ggplot2"
            )
    tests = zip(corpus.tests, config.data.test, strict=True)
    return {name: entry["labels_in"] for name, entry in tests if is_foreign(catalogue, entry.get("labels_in"))}


def _named_catalogue(name: str) -> Catalogue | None:
    if name in ("auto", "none"):
        return None
    if name not in LANGUAGES.values() and not Path(name).expanduser().is_dir():
        raise ConfigError(f"the catalogue must be auto, none, matplotlib, ggplot2 or a folder, not {name!r}")
    return load_catalogue(name if name in LANGUAGES.values() else Path(name).expanduser())


def _matching_catalogue(labels: Collection[str], start: Adapter | None) -> Catalogue | None:
    """Libraries share names such as boxplot, so a match needs every label, and a start or most of the core."""
    if start and start.catalogue and set(labels) <= set(start.catalogue.entries):
        return start.catalogue
    for catalogue in map(load_catalogue, LANGUAGES.values()):
        if set(labels) <= set(catalogue.entries) and len(set(labels) & set(catalogue.core)) > len(catalogue.core) / 2:
            log.info(f"The labels are taken to be {catalogue.name}'s; if they are not, pass --config.catalogue=none")
            return catalogue
    log.info("The adapter will give names and scores; for docs and code too, pass --config.catalogue=NAME")
    return None


def _data_rows(corpus: Corpus) -> list[dict]:
    return [
        {
            "name": source.name,
            "train": len(source.train),
            "validation": len(source.validation),
            "repeat": source.repeat,
            "credits": sorted({picture.credit for picture in source.train + source.validation} - {""}),
        }
        for source in corpus.sources
    ]
