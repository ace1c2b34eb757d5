import ast
import dataclasses
import errno
import json
import re
import resource
import shutil
import signal
import types

import jax
import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from plot2api_jax import storage
from plot2api_jax.adapters.files import load_adapter
from plot2api_jax.cli import main
from plot2api_jax.errors import AdapterError, ConfigError, StorageError, TrainingError
from plot2api_jax.evaluation.scoring import score_folder
from plot2api_jax.recommend.decision import recommended
from plot2api_jax.recommend.scorer import Scorer
from plot2api_jax.sources.generate import generate
from plot2api_jax.training import loop, naming, train
from plot2api_jax.training.checkpoints import Checkpoints
from plot2api_jax.training.devices import Devices
from plot2api_jax.training.train import train_and_evaluate
from plot2api_jax.training.workdir import Workdir


@dataclasses.dataclass
class Finished:
    folder: object
    results: dict
    loop: loop.Loop
    initial: dict
    steps: list  # the weights after each step
    test_logits: np.ndarray


@pytest.fixture(scope="module")
def finished(tiny_run, tmp_path_factory):
    """An unbroken run, watched from inside."""
    folder, seen, steps = tmp_path_factory.mktemp("finished"), {}, []

    def watch(module, name, note):
        original = getattr(module, name)
        patch.setattr(module, name, lambda *args: note(original(*args), *args))

    def watched_step(take_step, *_):
        def step(*args):
            state, loss = take_step(*args)
            steps.append({path: np.array(array, copy=True) for path, array in state["weights"].items()})
            return state, loss

        return step

    with pytest.MonkeyPatch.context() as patch:
        watch(train, "Loop", lambda made, *_: seen.setdefault("loop", made))
        watch(train, "scored_as", lambda made, _, logits, *__: seen.update(test_logits=logits) or made)
        watch(naming, "initial_weights", lambda made, *_: seen.update(initial=jax.tree.map(np.copy, made)) or made)
        watch(loop, "make_step", watched_step)
        results = train_and_evaluate(tiny_run.config(), folder)
    return Finished(folder, results, steps=steps, **seen)


def history(folder):
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


def saved(folder, kind):
    return sorted(path.name for path in (folder / "checkpoints" / kind).iterdir())


def assert_same_run(folder, finished):
    assert history(folder) == history(finished.folder)
    np.testing.assert_equal(load_adapter(folder / "adapter").weights, load_adapter(finished.folder / "adapter").weights)
    events = EventAccumulator(str(folder / "tensorboard")).Reload()
    for tag in ("loss", "real_map"):
        logged = [(row["step"], np.float32(row[tag])) for row in history(folder) if tag in row]
        assert [(event.step, event.value) for event in events.Scalars(tag)] == logged
    assert saved(folder, "last") == ["12"] and saved(folder, "best") == saved(finished.folder, "best")


def at_step(monkeypatch, step, action):
    """Calls `action` just before that step is logged."""
    log = Workdir.log
    monkeypatch.setattr(Workdir, "log", lambda self, row: (row["step"] == step and action(), log(self, row)))


def test_a_run_learns_and_keeps_the_checkpoint_that_validates_best(finished):
    rows = history(finished.folder)
    scores = {row["step"]: row["score"] for row in rows if "score" in row}
    assert [row["step"] for row in rows] == list(range(1, 13)) and list(scores) == [4, 8, 12]
    assert saved(finished.folder, "best") == [str(max(scores, key=scores.get))]
    assert list(finished.results.values())[1]["map"] > 90
    assert json.loads((finished.folder / "results.json").read_text()) == finished.results


def test_a_later_and_worse_checkpoint_is_not_exported(tiny_run, finished, tmp_path, monkeypatch):
    scores = iter([2.0, 3.0, 1.0])
    monkeypatch.setattr(naming, "validate", lambda *_: {"score": next(scores)})
    train_and_evaluate(tiny_run.config(), tmp_path)
    assert (saved(tmp_path, "best"), saved(tmp_path, "last")) == (["8"], ["12"])
    # What is exported is the bias-corrected moving average at that step.
    for path, array in load_adapter(tmp_path / "adapter").weights.items():
        expected = np.average([weights[path] for weights in finished.steps[:8]], 0, 0.5 ** np.arange(8)[::-1])
        np.testing.assert_allclose(array, expected, atol=1e-6)


def test_weight_decay_leaves_the_backbone_bit_identical_and_out_of_checkpoints(finished):
    runner, last = finished.loop.task.runner, finished.steps[-1]
    assert finished.loop.config.train.weight_decay > 0
    np.testing.assert_equal(jax.device_get(runner.frozen), runner.model.pretrained())
    moved = {path for path in last if (last[path] != finished.initial[path]).any()}
    assert moved == {path for path in last if path.startswith(("params/tuning/", "params/head/"))} < set(last)
    stored = (finished.folder / "checkpoints/last/12/_METADATA").read_text()
    assert "params/tuning/" in stored and "backbone" not in stored


def test_a_checkpoint_has_the_layout_of_format_1(finished):
    stored = json.loads((finished.folder / "checkpoints/last/12/_METADATA").read_text())["tree_metadata"]
    places = {"/".join(key for key in ast.literal_eval(keys) if "/" not in key) for keys in stored}
    rule = ("0/count", "0/mu", "0/nu", "1/inner_state", "2/count")
    moments = {f"optimiser/1/inner_states/{group}/inner_state/{key}" for group in ("head", "tuning") for key in rule}
    rest = {"step", "weights", "average", "best_score", "seconds", "optimiser/0"}
    assert places == moments | rest | {"optimiser/1/inner_states/fixed/inner_state"}


def test_the_adapter_gives_the_trainers_scores_in_a_fresh_process(tiny_run, finished, spawn):
    code = """
import json, sys
from pathlib import Path
from plot2api_jax import Recommender
from plot2api_jax.cli import main
from plot2api_jax.evaluation.scoring import score_folder
print(json.dumps(score_folder(Recommender(adapter=sys.argv[1]).scorer, Path(sys.argv[2]))[0].tolist()))
sys.exit(main(["evaluate", "--adapter", sys.argv[1], "--data", sys.argv[2], "--json"]))
"""
    status, out, err = spawn(code, finished.folder / "adapter", tiny_run.test)()
    assert status == 0, err
    logits, result = map(json.loads, out.splitlines())
    np.testing.assert_allclose(logits, finished.test_logits, atol=5e-3)  # the trainer read float16 features
    assert result["map"] == pytest.approx(list(finished.results.values())[1]["map"])


def test_sigkill_between_saves_and_during_one_resumes_exactly(tiny_run, finished, spawn, tmp_path, capsys):
    code = """
import os, signal, sys
from plot2api_jax.cli import main
from plot2api_jax.training.workdir import Workdir
die = lambda: os.kill(os.getpid(), signal.SIGKILL)
if sys.argv[1] == "between":
    log = Workdir.log
    Workdir.log = lambda self, row: (log(self, row), row["step"] == 6 and die())
else:  # all of last/8 is written, and is about to be moved into place
    sys.addaudithook(lambda event, args: event == "os.rename" and str(args[1]).endswith("last/8") and die())
main(sys.argv[2:])
"""
    folder = tmp_path / "run"
    for when, left in (("between", 1), ("during", 2)):
        status, _, err = spawn(code, when, *tiny_run.words(folder))()
        assert status == -signal.SIGKILL, err
        assert saved(folder, "last")[0] == "4" and len(saved(folder, "last")) == left
    assert main(tiny_run.words(folder)) == 0
    assert "Resuming from step 4 of 12" in capsys.readouterr().err
    assert_same_run(folder, finished)


def test_signals_and_a_full_disk_stop_a_run_that_then_resumes_exactly(tiny_run, finished, tmp_path, capsys):
    def fill_disk():
        with (tmp_path / "metrics.jsonl").open("a") as file:
            file.write('{"step": 10, "lo')
        raise OSError(errno.ENOSPC, "No space left on device")

    for step, action, status, words in (
        (1, lambda: signal.raise_signal(signal.SIGTERM), 130, "Saved step 2"),
        (5, lambda: signal.raise_signal(signal.SIGINT), 130, "Saved step 6"),
        (10, fill_disk, 1, f"the disk is full; the last good checkpoint is {tmp_path}/checkpoints/last/8"),
    ):
        with pytest.MonkeyPatch.context() as patch:
            at_step(patch, step, action)
            assert main(tiny_run.words(tmp_path)) == status
        assert words in capsys.readouterr().err
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    assert main(tiny_run.words(tmp_path, "train.save_seconds=0")) == 0
    assert_same_run(tmp_path, finished)


def test_a_checkpoint_that_cannot_be_written_leaves_the_one_before(tmp_path):
    checkpoints, devices = Checkpoints(tmp_path), Devices(1)
    first, second = ({"w": np.random.default_rng(seed).random(2**20, np.float32)} for seed in range(2))
    checkpoints.save("last", 1, devices.put(first))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**21, limits[1]))
    try:
        with pytest.raises(TrainingError, match=r"^[^\n]* at step 2; the last good checkpoint is .*last/1$"):
            checkpoints.save("last", 2, devices.put(second))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    np.testing.assert_equal(jax.device_get(checkpoints.restore("last", first, devices.shardings(first))), first)
    wrong = {"w": first["w"][:-1]}
    with pytest.raises(TrainingError, match="missing or damaged"):
        checkpoints.restore("last", wrong, devices.shardings(wrong))


def test_a_loss_that_is_not_finite_stops_the_run_before_it_is_saved(tiny_run, tmp_path, monkeypatch):
    make_step = loop.make_step

    def poisoned(*args):
        step = make_step(*args)
        return lambda state, frozen, batch: step(
            state, frozen, batch | {"inputs": jax.tree.map(lambda x: x / (int(state["step"]) != 5), batch["inputs"])}
        )

    monkeypatch.setattr(loop, "make_step", poisoned)
    with pytest.raises(TrainingError, match=r"not finite at step 6.*last good checkpoint is .*last/4"):
        train_and_evaluate(tiny_run.config(), tmp_path)
    assert saved(tmp_path, "last") == ["4"] and len(history(tmp_path)) == 5 and not (tmp_path / "adapter").exists()


def test_a_workdir_that_is_not_this_runs_is_refused_and_left_whole(tiny_run, finished, tmp_path):
    data, folder = (
        shutil.copytree(tiny_run.train, tmp_path / "data"),
        shutil.copytree(finished.folder, tmp_path / "run"),
    )
    before = contents(tmp_path)
    with pytest.raises(StorageError, match=r"another config \(train\.rate\)"):
        train_and_evaluate(tiny_run.config("train.rate=0.5"), folder)
    with storage.locked(folder), pytest.raises(StorageError, match="in use"):
        train_and_evaluate(tiny_run.config(), folder)
    with pytest.raises(StorageError, match="is not a workdir"):
        train_and_evaluate(tiny_run.config(), data)
    with pytest.raises(StorageError, match="is a file"):
        train_and_evaluate(tiny_run.config(), data / "labels.csv")
    labels = tiny_run.train / "labels.csv"
    try:
        labels.write_text(labels.read_text().replace("\n0.png,", "\n0.png,pie "))
        with pytest.raises(StorageError, match="other data"):
            train_and_evaluate(tiny_run.config(), folder)
    finally:
        shutil.copy(data / "labels.csv", labels)
    assert contents(tmp_path) == before


def test_a_finished_run_is_scored_again_and_not_trained_again(tiny_run, finished, tmp_path, monkeypatch, capsys):
    folder = shutil.copytree(finished.folder, tmp_path / "moved")
    monkeypatch.delattr(loop, "make_step")
    assert main([*tiny_run.words(folder), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == finished.results


def test_repeating_a_finished_run_keeps_what_was_edited_until_forced(tiny_run, finished, tmp_path, capsys):
    folder = shutil.copytree(finished.folder, tmp_path / "run")
    config = json.loads((folder / "adapter/adapter_config.json").read_text())
    config["scores"]["bar"]["threshold"] = 0.99
    (folder / "adapter/adapter_config.json").write_text(json.dumps(config))
    for name in ("report.html", "results.json", "config.json"):
        (folder / name).write_text((folder / name).read_text() + "\n ")
    before = {path: content for path, content in contents(folder).items() if not path.name.startswith(".")}
    assert main(tiny_run.words(folder)) == 0
    assert before.items() <= contents(folder).items() and capsys.readouterr().err.count("Kept ") == 3
    assert main([*tiny_run.words(folder), "--force"]) == 0
    for name in ("adapter/adapter_config.json", "report.html", "results.json"):
        assert (folder / name).read_text() == (finished.folder / name).read_text()


def test_a_run_of_release_0_1_0_keeps_its_recipe_and_its_files(tiny_run, finished, tmp_path):
    folder = shutil.copytree(finished.folder, tmp_path / "run", ignore=shutil.ignore_patterns(".*.sha256", "checksum"))
    record = json.loads((folder / "config.json").read_text())
    del record["recipes"], record["config"]["data"]["non_plots"]
    for key in ("schedule", "select", "patience", "thresholds"):
        del record["config"]["train"][key]
    (folder / "config.json").write_text(json.dumps(record))
    (folder / "report.html").write_text("perhaps edited")
    todays = tiny_run.config("train.patience=2", "train.select=map", "model.options.reads=normed")
    for _ in range(2):
        assert train_and_evaluate(todays, folder) == finished.results
    assert (folder / "report.html").read_text() == "perhaps edited"
    with pytest.raises(StorageError, match=r"another config \(train\.patience"):
        train_and_evaluate(tiny_run.config("train.patience=2"), shutil.copytree(finished.folder, tmp_path / "new"))


@pytest.mark.parametrize("line", [b"\0" * 9, b"\xff\n", b"[1]\n", b'{"step": "one", "loss": 1}\n', b'{"step": 3\n'])
def test_damaged_metrics_get_one_line(line, tiny_run, tmp_path):
    (tmp_path / "metrics.jsonl").write_bytes(b'{"step": 1, "loss": 0.5}\n\n' + line)
    with pytest.raises(
        StorageError, match=r"^line 3 of \S*metrics.jsonl is damaged; delete that line or the file[^\n]*$"
    ):
        Workdir(tmp_path, tiny_run.config()).rewind(1)


def test_a_damaged_checkpoint_gets_one_line_whose_remedy_works(tiny_run, finished, tmp_path, capsys):
    folder = shutil.copytree(finished.folder, tmp_path / "run")
    last, (best,) = folder / "checkpoints/last/12", (folder / "checkpoints/best").iterdir()
    largest = max(last.glob("**/d/*"), key=lambda path: path.stat().st_size)
    content = bytearray(largest.read_bytes())
    content[len(content) // 2] ^= 1
    largest.write_bytes(content)
    assert main(tiny_run.words(folder)) == 1
    line = capsys.readouterr().err.splitlines()[-1]
    assert line.startswith(f"error: the checkpoint {last} is missing or damaged") and f"copy {best} into" in line
    shutil.rmtree(last)
    shutil.copytree(best, last.parent / best.name)
    assert main(tiny_run.words(folder)) == 0
    assert_same_run(folder, finished)


def test_a_small_run_stops_when_it_has_stopped_improving_and_stays_stopped(tiny_run, tmp_path, monkeypatch):
    scores = iter([1.0, 2.0, 2.001, 2.002, 3.0, 4.0])
    monkeypatch.setattr(naming, "validate", lambda *_: {"score": next(scores)})
    for _ in range(2):
        train_and_evaluate(tiny_run.config("train.patience=2", "train.evaluations=6"), tmp_path)
        assert (saved(tmp_path, "best"), saved(tmp_path, "last")) == (["4"], ["8"])
    assert "8 steps of 8 pictures, of which step 4 is kept" in (tmp_path / "report.html").read_text()


def test_an_adapter_from_a_start_that_turns_non_plots_away_still_does(tiny_run, tiny_adapter, tmp_path):
    changes = [f"start={tiny_adapter}", "data.non_plots=24", "train.min_steps=60", "train.evaluations=1"]
    _, result = train_and_evaluate(tiny_run.config(*changes), tmp_path / "run").values()
    adapter = load_adapter(tmp_path / "run/adapter")
    generate(tmp_path / "others", language="python", style="non-plot", count=10, seed=5, workers=1)
    logits, _ = score_folder(Scorer(adapter), tmp_path / "others")
    # Most is all that a random backbone can manage.
    assert adapter.detects_plots and recommended(adapter, logits).any(1).mean() < 0.5 and result["plots_refused"] < 20


def test_start_takes_over_the_adapter_and_the_outputs_of_labels_in_common(
    tiny_run, finished, write_pictures, tmp_path, monkeypatch
):
    pictures = write_pictures(tmp_path / "new", 30, ["hist", "plot", "bar"], seed=2)
    changes = [f"start={finished.folder}", "catalogue=auto", f"data.train=[{{'folder': '{pictures}'}}]", "model.size=3"]
    seen, initial_weights = {}, naming.initial_weights
    monkeypatch.setattr(naming, "initial_weights", lambda *args: seen.update(initial_weights(*args)) or dict(seen))
    results = train_and_evaluate(tiny_run.config(*changes), tmp_path / "run")
    old, new = load_adapter(finished.folder / "adapter"), load_adapter(tmp_path / "run/adapter")
    assert (new.labels, new.spec, new.catalogue.name) == (("bar", "hist", "plot"), old.spec, "matplotlib")
    assert list(results.values())[1]["unscored"] == ["boxplot"]
    for path, array in old.weights.items():
        columns = [0, 2] if path.startswith("params/head/") else slice(None)
        np.testing.assert_array_equal(seen[path][..., columns], array[..., columns])
    assert not seen["params/head/linear/kernel"][:, 1].any()

    monkeypatch.setattr(train, "load_adapter", lambda _: dataclasses.replace(old, backbone_fingerprint="other"))
    with pytest.raises(AdapterError, match="other weights"):
        train_and_evaluate(tiny_run.config(*changes), tmp_path / "other")


def test_a_grown_head_begins_with_the_starts_scores_and_leaves_its_weights_alone(
    tiny_run, write_pictures, tmp_path, monkeypatch
):
    train_and_evaluate(tiny_run.config("model.head=attention", "model.head_size=4"), tmp_path / "first")
    pictures = write_pictures(tmp_path / "new", 30, ["hist", "plot", "bar"], seed=2)
    changes = [f"start={tmp_path / 'first'}", "train.grow=3", f"data.train=[{{'folder': '{pictures}'}}]"]
    seen, initial_weights = {}, naming.initial_weights
    monkeypatch.setattr(naming, "initial_weights", lambda *args: seen.update(initial_weights(*args)) or dict(seen))
    train_and_evaluate(tiny_run.config(*changes), tmp_path / "run")
    old, new = (load_adapter(tmp_path / name / "adapter") for name in ("first", "run"))

    def logits(adapter):
        pixels = np.random.default_rng(0).integers(0, 256, (1, 32, 32, 3), np.uint8)
        return Scorer(adapter).model(pixels)[0][0, [adapter.labels.index("bar"), adapter.labels.index("plot")]]

    votes = new.weights["params/head/votes/kernel"]
    assert votes.shape == (7, 3) and votes[4:].all() and votes[:4, 1].all()
    silenced = new.weights | {"params/head/votes/kernel": votes * (np.arange(7) < 4)[:, None]}
    for weights in (seen, silenced):
        np.testing.assert_allclose(logits(dataclasses.replace(new, weights=weights)), logits(old), atol=1e-4)
    with pytest.raises(ConfigError, match="needs a start"):
        train_and_evaluate(tiny_run.config("train.grow=3"), tmp_path / "other")


def test_labels_in_the_other_language_need_a_named_catalogue_to_train(tiny_run, finished, write_pictures, tmp_path):
    pictures = write_pictures(tmp_path / "<i>r", 20, ["bar", "<b>point", "line"], seed=3)
    source = f"[{{'folder': '{pictures}', 'labels_in': 'r'}}]"
    shared = [{"folder": str(write_pictures(tmp_path / "shared", 20, ["bar", "boxplot", "step"], 4)), "labels_in": "r"}]
    with pytest.raises(ConfigError, match="name the library to translate"):
        train_and_evaluate(
            tiny_run.config("catalogue=auto", f"start={finished.folder}", f"data.train={shared}"), tmp_path / "run"
        )
    # Nothing was saved, so the corrected command may have the same workdir.
    _, result = train_and_evaluate(tiny_run.config(f"data.test={source}"), tmp_path / "run").values()
    assert result["shared"] == ["bar", "boxplot", "plot"] and result["classes"]["plot"]["ap"] > 80
    report = (tmp_path / "run/report.html").read_text()
    assert "&lt;i&gt;r" in report and "<i>" not in report and "<b>point" not in report


def test_the_report_stands_alone_and_shows_every_class(finished):
    report = (finished.folder / "report.html").read_text()
    assert all(link.startswith(("data:image/", "#")) for link in re.findall(r'(?:src|href)="([^"]*)', report))
    assert report.count("<polygon") == 2 * 3
    assert re.search(r"Model: plot_adapter_v2 with mean head, on 2 blocks of \S*tiny-backbone", report)
    assert re.search(r"Data: \S*/train \(\d+ to train, \d+ to validate\)", report) and "left at 0.5" in report
    assert not re.search(r"\(([\d.]+) to \1\)", report)
    for result in finished.results.values():
        assert all(f"AP {row['ap']:.1f}" in report for row in result["classes"].values())


def test_features_that_would_not_fit_the_disk_are_refused_before_any_is_made(tiny_run, tmp_path, monkeypatch):
    monkeypatch.setenv("PLOT2API_CACHE", str(tmp_path / "cache"))
    needed = 50 * 2 * 5 * 32 * 2  # pictures, two arrays, tokens, width, bytes
    monkeypatch.setattr(shutil, "disk_usage", lambda _: types.SimpleNamespace(free=needed - 1))
    with pytest.raises(TrainingError, match=r"no room.*cache_features=false"):
        train_and_evaluate(tiny_run.config(), tmp_path / "run")
    assert not list(tmp_path.glob("cache/features/*/*"))
