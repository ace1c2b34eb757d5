"""A script as it grows: its data, its statements, and the imports that they turn out to need."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from plot2api_jax.figure.series import Origin
from plot2api_jax.writers.literals import Code, Raw, assign, comment, string, wrapped
from plot2api_jax.writers.names import Names
from plot2api_jax.writers.origin import SENTENCES

_IMPORTS = {
    "warnings": "import warnings\n",
    "mdates": "import matplotlib.dates as mdates",
    "plt": "import matplotlib.pyplot as plt",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "sns": "import seaborn as sns",
    "font_manager": "from matplotlib import font_manager",
    "ScalarMappable": "from matplotlib.cm import ScalarMappable",
    "LinearSegmentedColormap": "from matplotlib.colors import LinearSegmentedColormap",
    "Normalize": "from matplotlib.colors import Normalize",
    "FancyArrowPatch": "from matplotlib.patches import FancyArrowPatch",
    "ScalarFormatter": "from matplotlib.ticker import ScalarFormatter",
    "stats": "from scipy import stats",
}
# The statements' own variables, which no data may be named after.
_LOCALS = """
fig ax ax2 axes grid inset twin table i name values x y z angles positions width bars bottom below above total shares
lengths start end at value text color image row column ink boxes box flier far violins body stems lines bar counts
bins curve rng points density corners blocks handles handle label texts fonts scale dx dy group part colorbar spread
place words levels
"""
_QUOTED_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|#.*')
_CJK = re.compile("[\u2e80-\ud7af\uf900-\ufaff\uff00-\uffef]")
CJK_FONTS = ["Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Hiragino Sans GB", "Arial Unicode MS"]


def variables_in(source: str) -> set[str]:
    """The names that Python source uses, apart from attributes and keywords of calls."""
    return set(re.findall(r"(?<![\w.])[A-Za-z_]\w*\b(?!=[^=])", _QUOTED_OR_COMMENT.sub("", source)))


def plain(text: str) -> str:
    """Text that matplotlib prints as it is, where it would take a pair of dollar signs for mathematics."""
    return text.replace("$", r"\$") if text.count("$") > 1 or "\\$" in text else text


def entry(name: str) -> str:
    """A name for a legend, which would skip one that starts with an underscore."""
    return plain(f" {name}" if name.startswith("_") else name)


def entries(names: list) -> list[Raw]:
    """A column of names for a legend."""
    return [Raw(string(entry(name))) for name in names]


def cells(value: Any) -> Any:
    """Data for `literal`, with NaN for each gap and with plain text."""
    if isinstance(value, list):
        return [cells(item) for item in value]
    if value is None:
        return Raw("np.nan")
    return plain(value) if type(value) is str else value


class Script:
    def __init__(self) -> None:
        self.names = Names([*_LOCALS.split(), *_IMPORTS])
        self.data: list[str] = []
        self.lines: list[str] = []
        self.indent = ""
        self._origin: Origin | None = None
        self._shared: dict[str, Raw] = {}

    def declare(self, value: Any, *wishes: str, origin: Origin | None = None, shared: bool = False) -> Raw:
        """Puts `value` at the top, named after the chart's words or else the last wish. `shared` values appear once."""
        key = assign("_", value) if shared else ""
        if key in self._shared:
            return self._shared[key]
        self.tell(origin)
        *words, otherwise = wishes
        usable = [word if self.names.allows(word) else f"{word} values" for word in words if word.strip()]
        usable = [word for word in usable if self.names.allows(word) and word[:1].isascii()]
        name = Raw(self.names.new(*usable or [otherwise]))
        self.data.append(assign(name, value))
        if shared:
            self._shared[key] = name
        return name

    def tell(self, origin: Origin | None) -> None:
        """Says where the data that follows comes from, unless the comment above says so."""
        if origin and origin != self._origin:
            self.part()
            self.data.append(comment(SENTENCES[origin]))
            self._origin = origin

    def part(self) -> None:
        """A blank line in the data, as between panels."""
        if self.data and self.data[-1]:
            self.data.append("")

    def add(self, statement: Code | str, target: str = "") -> None:
        self.lines.append(wrapped(statement, self.indent, f"{target} = " if target else "") if statement else "")

    def remark(self, text: str) -> None:
        self.lines.append(comment(text, self.indent))

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.add(f"{header}:")
        self.indent += "    "
        yield
        self.indent = self.indent[:-4]

    def needs_fonts(self) -> bool:
        return any(map(_CJK.search, self.data + self.lines))

    def source(self, *, pyplot: bool = True) -> str:
        """The whole script. Without `pyplot`, it leaves `plt` to the caller and changes no setting."""
        parts = ["\n".join(self.data).rstrip(), "\n".join(self.lines)]
        if pyplot and self.needs_fonts():
            known = "[name for name in fonts if name in font_manager.get_font_names()]"
            fonts = [
                comment("matplotlib's own font lacks some of these characters."),
                assign("fonts", ["DejaVu Sans", *CJK_FONTS]),
            ]
            parts.insert(1, "\n".join([*fonts, f'plt.rcParams["font.family"] = {known}']))
        used = variables_in("\n".join(parts)) - (set() if pyplot else {"plt"})
        imports = "\n".join(line for name, line in _IMPORTS.items() if name in used)
        return "\n\n".join(filter(None, [imports, *parts])) + "\n"
