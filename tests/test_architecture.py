"""Imports point down the list in docs/architecture.md, are declared, and are paid for only when needed."""

import ast
import configparser
import importlib.metadata
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = re.findall(r"^\| `(\w+)(?:/|\.py)` \|", (ROOT / "docs" / "architecture.md").read_text(), re.MULTILINE)
TRAINING_LIBRARIES = {"array_record", "grain", "optax", "orbax", "tensorflow", "tensorflow_datasets", "torch"}


def imports():
    """Each source file's layer, with the dotted name of each thing that it imports, in functions too."""
    for package in ("plot2api_jax", "configs", "tfds_builders"):
        for path in (ROOT / package).rglob("*.py"):
            place = path.relative_to(ROOT).with_suffix("").parts
            layer = place[1] if package == "plot2api_jax" else package
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    start = [node.module] if isinstance(node, ast.ImportFrom) else []
                    yield from ((path, layer, ".".join([*start, alias.name]).split(".")) for alias in node.names)


def loaded_by(*words):
    """The top-level modules that a command has imported by its end."""
    code = "import atexit, sys\natexit.register(lambda: print(*sys.modules))\n"
    code += "from plot2api_jax.cli import main\nsys.exit(main())"
    done = subprocess.run([sys.executable, "-c", code, *words], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return {name.partition(".")[0] for name in done.stdout.splitlines()[-1].split()}


def test_imports_point_down_the_list_of_layers():
    upward = [
        f"{path} imports {'.'.join(name)}"
        for path, layer, name in imports()
        if name[0] == "plot2api_jax" and not layer.startswith("__") and name[1:] not in ([], ["__version__"])
        if LAYERS.index(name[1]) < LAYERS.index(layer)
    ]
    assert upward == []


def test_every_imported_library_is_declared():
    def plain(requirement):
        return re.match(r"[\w.-]*", requirement)[0].lower().replace("-", "_")

    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    extras = [lines for name, lines in setup["options.extras_require"].items() if name != "test"]
    declared = set(map(plain, "\n".join([setup["options"]["install_requires"], *extras]).splitlines()))
    providers = importlib.metadata.packages_distributions()
    modules = {name[0] for _, _, name in imports()} - sys.stdlib_module_names - {"plot2api_jax"}
    assert {module for module in modules if not declared & set(map(plain, providers.get(module, [module])))} == set()


def test_help_imports_nothing_heavy():
    assert not loaded_by("--help") & {"jax", "numpy", "PIL", "fastapi", "matplotlib", "ml_collections"}


def test_recommending_imports_no_training_library(tiny_adapter):
    loaded = loaded_by("recommend", "examples/sketch.png", "--adapter", tiny_adapter)
    assert "jax" in loaded
    assert not loaded & TRAINING_LIBRARIES
