"""Draws random descriptions, reads their pictures back, and counts what came back right.

    python -m benchmarks.read_back --count 300
    python -m benchmarks.read_back --count 40 --marks box violin --keep /tmp/boxes --each

A word is right if it is spelt exactly and has its role; a category must also be in order, and a legend's name on its
series. A number is right within 2% of the axis as it was drawn. Only the numbers called `printed` or `measured` are
judged, so beside them stands the share of the true numbers that came back at all.
"""

from benchmarks.read_back.comparison import compare
from benchmarks.read_back.pictures import Case, cases, read_back
from benchmarks.read_back.tally import Tally, report, worst

__all__ = ["Case", "Tally", "cases", "compare", "read_back", "report", "worst"]
