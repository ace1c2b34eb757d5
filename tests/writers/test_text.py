"""Whatever the words of a description are, every library prints them, and no script fails or runs them."""

import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from plot2api_jax.figure import Axis, Figure, Legend, Panel, Series, Table
from plot2api_jax.writers import LIBRARIES, write
from tests.writers import artists, read_ggplot2, read_plotly
from tests.writers.drawn import SEEDS
from tests.writers.test_on_axes import EXCUSED, wordy

PIECES = [*"$\\\"'`{}%_\n#<>&; x\x00é売\u202e\uffff", "% d", "N{", "<b>", "&amp;", "%{x}", "\\u", "NA", "\U0001f600"]
ALWAYS = [
    "_$a^$ \\$ {x}% d \"' <b>&amp;</b> %{y} \x00\u202e\uffff売",
    # Each would end a literal or a comment, and then stop the script.
    '"); stop(\'ran\') #\n"""\nraise SystemExit #`',
]


def texts():
    found = list(ALWAYS)

    @settings(max_examples=len(SEEDS) // 8 + 1, phases=[Phase.generate], derandomize=True, database=None, deadline=None)
    @given(st.text(min_size=1, max_size=12) | st.lists(st.sampled_from(PIECES), min_size=2, max_size=8).map("".join))
    def collect(text):
        found.append(text)

    collect()  # all at once, for R is slow to start
    return found


def alike(text):
    """One panel of like series, whose words also become the headings of a data frame."""
    marks = [f"{text}{index:02}" for index in range(7)]
    series = [Series(mark="bar", name=name, data=Table(place=marks[:2], value=[1, 2])) for name in marks[2:4]]
    panel = Panel(series=series, x=Axis(label=marks[4]), y=Axis(label=marks[5]), legend=Legend(title=marks[6]))
    return Figure(panels=[panel]), marks


def printed(scripts, library, folder):
    if library == "ggplot2":
        drawings = map(read_ggplot2.drawn, read_ggplot2.run(scripts, folder))
    elif library == "plotly":
        drawings = (read_plotly.drawn(read_plotly.run(script)) for script in scripts)
    else:
        return [artists.run(script, excused=EXCUSED).printed for script in scripts]
    return [[*drawn.words, *(word for panel in drawn.panels for word in panel.words)] for drawn in drawings]


@pytest.mark.parametrize("library", LIBRARIES)
def test_text_stays_text(library, tmp_path):
    cases = [wordy(text) for text in texts()] + [alike(text) for text in texts()[: max(1, len(SEEDS) // 16)]]
    scripts = [write(figure, library) for figure, _ in cases]
    for (_, marks), words in zip(cases, printed(scripts, library, tmp_path), strict=True):
        # A control character is printed as a space, and in R what is no character as the sign for that.
        lines = (re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", mark.split("\n")[-1]).strip() for mark in marks)
        lines = (re.sub("[\ufffe\uffff]", "\ufffd", line) if library == "ggplot2" else line for line in lines)
        assert [line for line in lines if line not in "\n".join(words)] == []
