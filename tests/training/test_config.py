import re
import types
from pathlib import Path

import numpy as np
import pytest

from plot2api_jax import configs
from plot2api_jax.cli import main
from plot2api_jax.data.entries import check_entry
from plot2api_jax.models.segmenter import SegmenterSpec
from plot2api_jax.models.spec import ModelSpec
from plot2api_jax.sources.generate import STYLES, Series
from plot2api_jax.training.config import differing_keys, is_segmenter, load_config
from plot2api_jax.training.optimisers import tuning_optimiser


def test_arguments_and_overrides_take_the_type_of_what_they_replace():
    overrides = ["--config.train.epochs=2", "--config.data.flip", "true", "--config.model.mean=(0.1,0.2,0.3)"]
    config = load_config("finetune:train=C:/my plots,v2/a=b,test=t", overrides)
    assert config.data.train == ({"folder": "C:/my plots,v2/a=b"},) and config.data.test == ({"folder": "t"},)
    assert (config.train.epochs, config.data.flip, config.model.mean) == (2.0, True, (0.1, 0.2, 0.3))


def test_a_methods_options_can_be_added():
    options = {"alpha": 10.0, "normed": False, "weights": "My.pth"}
    config = load_config("defaults", [f"--config.model.options.{name}={value}" for name, value in options.items()])
    assert options.items() < config.model.options.to_dict().items()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--config nowhere.py", "there is no config file nowhere.py"),
        ("--config finetune:trian=x", "not 'trian'"),
        ("--config finetune:x", "a=b,c=d"),
        ("--config finetune", "no training data"),
        ("--config finetune:train=nowhere", "there is no data folder at nowhere"),
        ("--config finetune:train=x,start=nowhere", "there is no adapter at nowhere"),
        ("--config finetune:train=x,catalogue=seaborn", "the catalogue must be"),
        ("--config paper:size=big", "size needs a value of type int"),
        ("--config paper:method=lora", "model.method must be one of"),
        ("--config finetune --config.epochs=3", "did you mean train.epochs?"),
        ("--config.train.batch=x --config finetune", "train.batch needs a value of type int"),
        ("--config finetune --config.train.rate=nan", "train.rate must be above 0"),
        ("--config finetune --config.train.average=1", "train.average must be at least 0 and below 1"),
        ("--config finetune --config.train.loss=hinge", "one of sigmoid, focal, balanced_softmax"),
        ("--config finetune --config.train.optimiser=lion", "one of adam, sgd"),
        ("--config finetune --config.train.micro_batch=5", "must divide train.batch"),
        ("--config finetune --config.seed=99999999999999999999", "seed must be"),
        ("--config finetune --config.data.train=plots", "data.train needs a value of type tuple"),
        ("--config finetune --config.model.mean=('a','b','c')", "model.mean must be"),
        ("--config finetune --processes 2", "go together"),
        ("--config broken.py", "broken.py gave no config: NameError"),
        ("--config misspelt.py", "the unknown key train.epoch"),
    ],
)
def test_a_mistake_gets_one_line(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("broken.py").write_text("def get_config():\n    return config\n")
    Path("misspelt.py").write_text(
        "from plot2api_jax.configs import defaults\n"
        "def get_config():\n    config = defaults.get_config()\n    config.train.epoch = 3\n    return config\n"
    )
    assert main(words.split()) == 1
    out, err = capsys.readouterr()
    assert not out and err.startswith("error: ") and err.count("\n") == 1 and cause in err


@pytest.mark.parametrize("name", sorted(path.stem for path in Path(configs.__file__).parent.glob("[!_]*.py")))
def test_every_shipped_config_loads(name):
    config = load_config(name)
    if is_segmenter(config):
        SegmenterSpec.from_dict(config.model.to_dict())
        return
    ModelSpec.from_dict(config.model.to_dict())
    for entry in config.data.train:
        check_entry(entry, "train")


@pytest.mark.parametrize("language", ["python", "r"])
def test_the_large_recipe_has_50000_different_pictures_of_every_style(language):
    sources = load_config(f"large:language={language},train=a,other=b,sketches=c").data.train
    for entry in sources:
        check_entry(entry, "train")
    wanted = [dict(source["generate"]) for source in sources[2:]]
    assert sum(settings.pop("count") for settings in wanted) >= 50_000
    series = [Series(**settings, non_plots=0) for settings in wanted]
    assert {one.style for one in series} == set(STYLES) and len({one.seed for one in series}) == len(series)


def test_spgnns_printed_rate_is_constant():
    config, weights = load_config("spgnn"), {"params/head/bias": np.zeros(1, np.float32)}
    config.train.optimiser = "sgd"
    optimiser = tuning_optimiser(types.SimpleNamespace(is_trained=bool), config.train, steps=3)
    state, momentum = optimiser.init(weights), 0
    for _ in range(3):
        (updates, state), momentum = (
            optimiser.update({"params/head/bias": np.ones(1)}, state, weights),
            0.9 * momentum + 1,
        )
        assert updates["params/head/bias"][0] == pytest.approx(-1e-4 * momentum)
    assert config.model.mean == (0.892, 0.894, 0.894)


@pytest.mark.parametrize("config", ["defaults", "segmenter"])
def test_the_manual_names_only_keys_that_exist(config):
    manual = (Path(__file__).parents[2] / "docs/training.md").read_text("utf-8").split("## The segmenter")
    named = set(re.findall(r"`(?:--config\.)?((?:train|data|model)\.\w+)[`=]", manual[config == "segmenter"]))
    assert named - {"model.options"} <= set(differing_keys(load_config(config).to_dict(), {})) and named
