import json

import pytest

from plot2api_jax.adapters.files import load_adapter, shipped_adapter
from plot2api_jax.cli import main


@pytest.mark.parametrize("language", ["python", "R"])
def test_it_says_which_apis_the_adapter_recognises(language, capsys):
    assert main(["apis", "--language", language, "--json"]) == 0
    rows = {row["name"]: row for row in map(json.loads, capsys.readouterr().out.splitlines())}
    assert {name for name, row in rows.items() if row["recognised"]} == set(
        load_adapter(shipped_adapter(language.lower())).labels
    )
    assert (rows["bar"]["plotly"], rows["bar"]["redrawn"], rows["sankey"]["redrawn"]) == ("px.bar()", True, False)


def test_one_api_comes_with_its_link_limits_and_example(tiny_adapter, capsys):
    assert main(["apis", "venn", "--adapter", str(tiny_adapter)]) == 0
    out = capsys.readouterr().out
    assert all(words in out for words in ("pip install matplotlib-venn", "not recognised", "https://", "venn2(["))
    assert "Axes.bar" not in out
