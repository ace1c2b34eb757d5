import json
from dataclasses import replace

import pytest

from benchmarks.redraw.__main__ import main
from benchmarks.redraw.drawing import Drawing, draw
from benchmarks.redraw.scores import score
from benchmarks.redraw.values import Value

SCRIPT = """
import matplotlib.pyplot as plt
fig, (left, right) = plt.subplots(1, 2)
left.bar(["a", "b"], [50, 100], yerr=1, color="#ff0000", label="Sales")
left.set(title="Two\\nlines", ylim=(0, 200))
left.legend()
right.semilogy([0, 1], [1, 100], color="#0000ff")
plt.savefig("figure.pdf")
plt.close()
"""


@pytest.fixture(scope="module")
def drawing():
    return draw(SCRIPT, picture=True)


def test_a_drawing_has_the_script_s_own_calls_and_no_tick_labels(drawing):
    assert sorted(drawing.text) == ["Sales", "Two", "lines"]
    assert drawing.layout == [((1, 2), range(1), range(1)), ((1, 2), range(1), range(1, 2))]
    assert drawing.types == ["bar", "plot"]  # not the `errorbar` that `bar` called
    assert drawing.colours == [("bar", "#ff0000"), ("line", "#0000ff")]
    assert drawing.values[:2] == [Value("bar", 0, (0, 50), 4), Value("bar", 1, (0, 100), 4)]
    assert [value.ends[0] for value in drawing.values[2:]] == pytest.approx(
        [100 ** (0.037 + k / 10) for k in range(10)]
    )
    assert drawing.png.startswith(b"\x89PNG")


def test_a_drawing_scores_100_against_itself(drawing):
    assert list(score(drawing, drawing).values()) == [100] * 7


def test_known_faults_cost_what_they_should(drawing):
    bars = [Value("bar", 0.03, (0, 53.9), 4), Value("bar", 1, (0, 104.1), 4)]
    answer = replace(drawing, text=["Sales"], types=["bar", "step"], colours=drawing.colours[:1], values=bars)
    expected = {"runs": 100, "text": 50, "layout": 100, "type": 50, "colour": 200 / 3, "values": 200 / 14}
    assert score(drawing, answer) == pytest.approx(expected | {"low_level": 200 / 3})


@pytest.mark.parametrize(
    ("true", "answer", "expected"),
    [
        (("bar", "#000000"), ("bar", "#777777"), 63.4),  # CIEDE2000 for lightnesses of 0 and 50: 50 / 1.37
        (("bar", "#ff0000"), ("pie", "#ff0000"), 0),
        (("imshow", "viridis"), ("imshow", "viridis"), 100),
        (("imshow", "viridis"), ("imshow", "magma"), 0),
    ],
)
def test_colours_earn_part_marks_within_one_call(true, answer, expected):
    assert score(Drawing(colours=[true]), Drawing(colours=[answer]))["colour"] == pytest.approx(expected, abs=0.2)


@pytest.mark.parametrize(
    ("script", "seconds", "why"),
    [
        ("1 / 0", 120, "ZeroDivision"),
        ("import os; os._exit(1)", 120, "died"),
        ("import time; time.sleep(60)", 0.1, "took"),
    ],
)
def test_a_script_that_fails_scores_nothing(drawing, script, seconds, why):
    failed = draw(script, seconds)
    assert why in failed.error and set(score(drawing, failed).values()) == {0}


def test_saved_answers_are_scored_and_a_missing_one_counts(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, script in {"bar_1": SCRIPT + "open('stray', 'w')", "bar_2": SCRIPT, "setup": "print(1)"}.items():
        (tmp_path / f"{name}.py").write_text(script)
    (tmp_path / "answers.jsonl").write_text(json.dumps({"image": "pictures/bar_1.png", "code": SCRIPT}))
    main([".", "--answers", "answers.jsonl"])
    printed = capsys.readouterr()
    assert printed.out.endswith("| 2 of 3 scripts |" + " 50.0 |" * 7 + "\n")
    assert "setup.py is left out" in printed.err and len(list(tmp_path.iterdir())) == 4
