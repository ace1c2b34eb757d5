import csv
import html
import json
import re
import shlex
import shutil
import statistics
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from markdown_it import MarkdownIt
from PIL import Image
from plot2api_jax.configs import sweeps
from plot2api_jax.tfds_builders.papers import PAPER_BUILDERS

from plot2api_jax.cli import main
from plot2api_jax.export.card import figure_text
from plot2api_jax.training.sweeps import launch
from plot2api_jax.training.sweeps.grid import load_sweep
from plot2api_jax.training.train import corpus_of
from tests.training.conftest import quick_compiles  # noqa: F401

pytestmark = pytest.mark.usefixtures("quick_compiles")
TINY = ["model.image_size=32", "model.blocks=1", "train.epochs=0.1", "train.batch=4", "train.evaluations=1"]
TINY = [f"--config.{change}" for change in (*TINY, "train.devices=1", "train.calibrate=false")]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The papers' four layouts and three data folders, of noise. Every one has bar, boxplot, and plot or line."""
    root, rng = tmp_path_factory.mktemp("sweep-data"), np.random.default_rng(0)

    def noise(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(rng.integers(256, size=(32, 32, 3), dtype=np.uint8)).save(path)

    for name, builder in PAPER_BUILDERS.items():
        shared = ("bar", "boxplot", "line" if "line" in builder.columns else "plot")
        for split in ("train", "val"):
            lines = []
            for number in range(12):
                noise(root / name / "pic" / f"{split}{number}.png")
                flags = (str(int(column == shared[number % 3])) for column in builder.columns)
                lines.append(f"{split}{number}.png {' '.join(flags)}")
            (root / name / f"{split}_label.txt").write_text("\n".join(lines))
    for name in ("train", "test", "sketches"):
        for number in range(15):
            noise(root / name / ("bar", "boxplot", "plot")[number % 3] / f"{number}.png")
    (root / "vectors.txt").write_text("bar 1 0\nboxplot 0 1\nplot 1 1\nline 1 1\n")
    return root


def cells(folder):
    with (folder / "table.csv").open(newline="") as file:
        return {(row["row"], row["column"]): row for row in csv.DictReader(file)}


# The arguments that a sweep takes, its number of runs, the one that is trained here, and a published figure.
SHIPPED = {
    "table1": ("python13 r32 hdpy13", 84, 7, ("Plot-Adapter-V2-64", "IN21K HDpy-13", "83.4")),
    "table2": ("hdpy13", 6, 1, ("stacked, channel, narrow", "HDpy-13", "79.28")),
    "table3": ("hdpy13", 4, 3, ("zeros, zeros", "HDpy-13", "75.44")),
    "figure2": ("python13 hdpy13", 4, 2, ("ResNet-50 on Python-13", "top-1", "30")),
    "spgnn_networks": ("python13 r32 r14", 18, 11, ("SPGNN + MSTIL", "R-32", "49.41")),
    "spgnn_alpha": ("python13 r32 r14", 15, 6, None),
    "spgnn_languages": ("python13 r32 r14", 3, 0, ("Python-13", "R-32 line", "96.7")),
    "rates": ("train", 5, 0, None),
    "comparison": ("train test sketches", 8, 0, None),
}


def test_every_shipped_sweep_is_listed_here():
    assert {*SHIPPED, "methods"} == {path.stem for path in Path(sweeps.__file__).parent.glob("[!_]*.py")}


def test_the_methods_sweep_searches_five_rates_for_each_method_and_protocol(tmp_path):
    runs = load_sweep("methods:train=a,test=b,sketches=c,simulated=d", [], 1, tmp_path).runs
    assert len({run.config.to_json_best_effort() for run in runs}) == 6 * 5 * 2
    assert {(run.config.model.image_size, run.config.model.blocks) for run in runs} == {(160, 0)}


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_sweep_runs_to_its_table(name, data, tiny_backbone, tmp_path, capsys):
    """Every run's config is checked; one is trained, by the command that `--list` gives for it."""
    arguments, count, index, published = SHIPPED[name]
    text = f"{name}:{','.join(f'{key}={data / key}' for key in arguments.split())}" + ",method=linear" * (
        name == "rates"
    )
    full_size = load_sweep(text, [], 1, tmp_path).runs
    assert len(full_size) == len({run.config.to_json_best_effort() for run in full_size}) == count
    if convolutional := name.startswith(("spgnn", "figure")):
        changes = ["--config.model.options.weights=none", f"--config.model.options.vectors={data / 'vectors.txt'}"]
    else:
        changes = [f"--config.model.backbone={tiny_backbone}"]
    words = ["sweep", "--config", text, "--workdir", str(tmp_path), "--shard", f"{index}/{count}", *TINY, *changes]
    assert main([*words, "--list"]) == 0
    assert main(shlex.split(capsys.readouterr().out)[1:]) == 0
    assert main(words) == 0

    assert not list(tmp_path.glob("runs/*.log")), "a finished run was started again"
    table, run, suffix = cells(tmp_path), full_size[index], " (from scratch)" * convolutional
    assert {key for key, cell in table.items() if cell["mean"]} == {
        (run.row + suffix, column) for column in run.columns
    }
    if published:
        row, column, figure = published
        assert table[row + suffix * (row == run.row), column]["published"] == figure
    assert capsys.readouterr().out.endswith((tmp_path / "table.md").read_text("utf-8"))
    assert Image.open(tmp_path / "plot.png").width > 500


def test_the_sweep_in_the_docs_loads(tmp_path):
    page = (Path(__file__).parents[2] / "docs/sweeps.md").read_text("utf-8")
    (tmp_path / "losses.py").write_text(page.partition("```python\n")[2].partition("```")[0])
    runs = load_sweep(f"{tmp_path / 'losses.py'}:train=a,test=b", [], None, tmp_path).runs
    assert [(run.config.train.loss, run.config.seed) for run in runs[3:5]] == [("sigmoid", 1), ("focal", 1)]


OWN = """
def get_config(train, test):
    def run(row, **arguments):
        arguments = {"train": train, "test": test, "method": "linear"} | arguments
        return {"row": row, "config": "paper", "arguments": arguments, "columns": {"mAP": "map"}}

    runs = [run("broken", train=train + "-absent"), run("=a|b")]
    return {"title": "Mine", "seeds": 1, "runs": runs, "published": {"=a|b": {"mAP": 12.5}}}
"""


@pytest.fixture
def own(data, tiny_backbone, tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    text = f"{tmp_path / 'own.py'}:train={data / 'train'},test={data / 'test'}"
    return [
        "sweep",
        "--config",
        text,
        "--workdir",
        str(tmp_path / "w"),
        *TINY,
        f"--config.model.backbone={tiny_backbone}",
    ]


def test_a_failed_run_is_reported_and_the_others_go_on(own, tmp_path, capsys):
    assert main([*own, "--jobs", "2"]) == 1
    output, log = capsys.readouterr()
    assert "broken-map-seed-0 failed: error:" in log
    results = json.loads(next(tmp_path.glob("w/runs/a-b*/results.json")).read_text())
    figures = list(results.values())[1]
    assert f"| \\=a\\|b | 0 | {figure_text(figures, 'map')} *12.5* |" in output
    assert "| broken |  | not run |" in output

    assert main([*own, "--table", "--config.train.rate=0.5"]) == 0
    assert not cells(tmp_path / "w")["'=a|b", "mAP"]["mean"], "a run with another config was counted"


def finish(run, figure, validation=0, resamples=None):
    """Leaves what a run with these figures would."""
    (run.folder / "adapter").mkdir(parents=True)
    record = {"recipes": 2, "config": json.loads(run.config.to_json_best_effort())}
    record["data"] = corpus_of(run.config, run.folder).fingerprint() + "-backbone"
    test = {"map": figure, "classes": {"bar": {"ap": figure + 1}, "pie": {"ap": None}}}
    files = {"config": record, "results": {"validation": {"from_scratch": False, "map": validation}, "test": test}}
    for name, content in (files | ({"resamples": {"test": {"map": resamples}}} if resamples else {})).items():
        (run.folder / f"{name}.json").write_text(json.dumps(content))
    weights = {"params/head/bias": np.ones(3), "params/tuning/Ws": np.ones((40, 50)), "batch_stats/a": np.ones(7)}
    safetensors.numpy.save_file(weights, run.folder / "adapter/adapter_model.safetensors")


def runs_of(own, seeds=None):
    return load_sweep(own[2], own[5:], seeds, Path(own[4])).runs


def test_seeds_give_a_mean_and_a_spread(own, tmp_path, capsys):
    runs = [run for run in runs_of(own, 4) if run.row != "broken"]
    assert [run.config.seed for run in runs] == [0, 1, 2, 3]
    for run, figure in zip(runs, (50, 60, 76), strict=False):
        finish(run, figure)
    assert main([*own, "--seeds", "4", "--table"]) == 0
    assert "| 2,000 | 62.0 ± 13.1 from 3 of 4 seeds *12.5* |" in capsys.readouterr().out
    assert float(cells(tmp_path / "w")["'=a|b", "mAP"]["spread"]) == pytest.approx(
        statistics.stdev((50, 60, 76)), abs=1e-3
    )


@pytest.mark.parametrize("split", ["train", "test"])
def test_no_figure_is_printed_once_its_data_has_changed(split, own, data, tmp_path, capsys):
    copy = shutil.copytree(data / split, tmp_path / "copy")
    own[2] = own[2].replace(str(data / split), str(copy))
    finish(runs_of(own)[1], 77)
    assert main([*own, "--table"]) == 0 and "77.0" in capsys.readouterr().out
    (copy / "bar/0.png").rename(copy / "plot/0.png")
    for words in (own, [*own, "--table"]):
        assert main(words) == 1
        out, err = capsys.readouterr()
        assert not out and "the data has changed" in err.splitlines()[-1]
    shutil.rmtree(copy)
    assert main([*own, "--table"]) == 1 and "cannot be checked" in capsys.readouterr().err


def test_titles_stay_text_and_an_edited_table_is_kept(own, tmp_path, capsys):
    title = "<img src=x> [a](b)\n# *c*"
    (tmp_path / "own.py").write_text(OWN.replace('"Mine"', f'{title!r}, "note": {title!r}'))
    assert main([*own, "--table"]) == 0
    page, text = MarkdownIt().render(capsys.readouterr().out), html.escape(title.replace("\n", " "))
    assert page.startswith(f"<h1>{text}</h1>\n<p>{text} Changed in every run")
    (tmp_path / "w/table.md").write_text("my notes")
    assert main([*own, "--table"]) == 0 and (tmp_path / "w/table.md").read_text() == "my notes"
    assert main([*own, "--table", "--force"]) == 0 and (tmp_path / "w/table.md").read_text().startswith("# ")


SEARCHING = """
def get_config(train, test):
    run = {"config": "paper", "arguments": {"train": train, "test": test}, "columns": {"mAP": "map"}}
    runs = [run | {"row": "base"}, run | {"row": "new", "search": ("train.rate", [0.1, 0.2, 0.3])}]
    return {"title": "Mine", "seeds": 2, "runs": runs, "baseline": "base", "by_api": True}
"""


def test_a_search_goes_by_validation_and_gains_are_paired(own, tmp_path, monkeypatch, capsys):
    (tmp_path / "own.py").write_text(SEARCHING)
    shared, trained = np.random.default_rng(0).normal(0, 9, 201), []

    def train_all(runs, jobs):
        trained.append([(run.row, run.trial[-3:], run.seed) for run in runs])
        for run in runs:
            if run.trial.endswith("0.3"):
                run.log_file.write_text("error: the loss is not finite at step 2")
            elif run.trial.endswith("0.1"):
                finish(run, 99, validation=40)
            else:
                own_part = np.linspace(-1, 1, 201) * bool(run.trial)
                finish(run, 50 + run.seed + 3 * bool(run.trial), 60, (shared + own_part).tolist())
        return [run for run in runs if run.results() is None]

    monkeypatch.setattr(launch, "train_all", train_all)
    assert main([*own, "--shard", "1/8"]) == 0
    assert "99.0" not in capsys.readouterr().out, "an undecided search showed a trial's test figure"
    assert main(own) == 0
    assert trained[1:] == [
        [("base", "", 0), ("new", "0.2", 0), ("new", "0.3", 0), ("base", "", 1)],
        [("new", "0.2", 1)],
    ]
    out = capsys.readouterr().out
    assert re.search(r"\| new \| \+3\.0 \(2\.[01] to (3\.9|4\.0)\) \|", out)
    assert "| new | mAP | train.rate=0.2 |" in out and "| bar | 51.5 | 54.5 |" in out and "pie" not in out


def test_shards_share_the_runs_out(own, capsys):
    def listed(*words):
        assert main([*own, "--seeds", "4", "--list", *words]) == 0
        return capsys.readouterr().out.splitlines()

    assert sorted(line for index in range(3) for line in listed("--shard", f"{index}/3")) == sorted(set(listed()))
    assert len(listed()) == 8


def test_each_gpu_has_one_run_at_a_time(own, tmp_path, monkeypatch):
    """A stand-in for Python holds its GPU as a folder, which only one process can make."""
    script = tmp_path / "python"
    held = f"{tmp_path}/gpu$CUDA_VISIBLE_DEVICES"
    script.write_text(f"#!/bin/sh\nmkdir {held} && sleep 0.2 && rmdir {held} && echo $CUDA_VISIBLE_DEVICES")
    script.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(script))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")
    assert main([*own, "--seeds", "3"]) == 0
    used = [path.read_text().strip() for path in tmp_path.glob("w/runs/*.log")]
    assert (len(used), set(used)) == (6, {"3", "5"})


def test_sigterm_reaches_the_run_and_waits_for_it(own, tmp_path, monkeypatch):
    script = tmp_path / "python"
    script.write_text(
        "#!/bin/sh\ntrap 'sleep 0.2; echo saved; exit' TERM\nkill $PPID\nfor i in $(seq 200); do sleep 0.1; done"
    )
    script.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(script))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert main(own) == 130
    assert [path.read_text() for path in tmp_path.glob("w/runs/*.log")] == ["saved\n"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--config", "table9"], "those that ship are"),
        (["--config", "table1"], "python13=PATH or r32=PATH"),
        (["--config", "table2:hdpy=x"], "'hdpy'"),
        (["--config", "table2:hdpy13=x,recipe=best"], "printed or tuned"),
        (["--config", "table2:hdpy13=x", "--config.model.options.attention=both"], "channel, spatial"),
        (["--config", "table2:hdpy13=x", "--config.seed=1"], "--seeds"),
        (["--config", "table2:hdpy13=x"], "holds other files"),
    ],
)
def test_mistakes_get_one_line_and_touch_nothing(words, message, tmp_path, capsys):
    (tmp_path / "table.md").write_text("mine")
    assert main(["sweep", "--workdir", str(tmp_path), *words]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
