"""Writes panels out as one script, with only the imports and sample data that they use."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from plot2api_jax.catalogue.document import LayoutSection
from plot2api_jax.catalogue.scenes import Arranger, Casting

PLACEHOLDER = re.compile(r"<(\w+)>")
_STRING = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
_NAME_READ = re.compile(r"(?<![\w.])[A-Za-z_]\w*\b(?!\s*=[^=])")
_PANELS_IN_A_ROW = 3
_PANEL_INCHES = (5, 4)


@dataclass(frozen=True)
class ScriptWriter:
    """`imports` and `data` map the names that a statement defines, separated by commas, to that statement."""

    arranger: Arranger
    layout: LayoutSection
    imports: Mapping[str, str]
    data: Mapping[str, str]

    def write(self, labels: Sequence[str]) -> str:
        panels = self.arranger.arrange(labels)
        if not panels:
            return ""
        if len(panels) > 1 and self.layout.grid:
            figure = self._grid(panels)
        else:
            figure = self._panel(self.layout.single, panels[0], {})
        data = _definitions(self.data, figure)
        imports = _definitions(self.imports, f"{data}\n{figure}")
        return "\n\n".join(part for part in (imports, data, figure) if part) + "\n"

    def _grid(self, panels: Sequence[Casting]) -> str:
        rows = math.ceil(len(panels) / _PANELS_IN_A_ROW)
        columns = math.ceil(len(panels) / rows)
        shape = {"rows": rows, "columns": columns}
        blocks = []
        for index, panel in enumerate(panels):
            place = {"number": index + 1, "row": index // columns + 1, "column": index % columns + 1}
            blocks.append(self._panel(self.layout.panel, panel, shape | place))
        size = {"width": _PANEL_INCHES[0] * columns, "height": _PANEL_INCHES[1] * rows}
        return _substitute(self.layout.grid, {**shape, **size, "panels": "\n\n".join(blocks)})

    def _panel(self, template: str, panel: Casting, place: Mapping[str, int]) -> str:
        values = {**self.layout.values, **panel.scene.values, **place}
        code = self.layout.join.join(step.strip() for step in panel.scene.steps(panel.labels))
        return _substitute(template, {**values, "code": _substitute(code, values)})


def _substitute(template: str, values: Mapping[str, object]) -> str:
    return PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), template.strip())


def _names_read(code: str) -> set[str]:
    return set(_NAME_READ.findall(_STRING.sub('""', code)))


def _definitions(statements: Mapping[str, str], code: str) -> str:
    """The statements that `code` needs. Each may use those before it, so one pass backwards finds them all."""
    wanted = _names_read(code)
    kept = []
    for names, statement in reversed(list(statements.items())):
        if wanted.intersection(name.strip() for name in names.split(",")):
            kept.append(statement.strip())
            wanted |= _names_read(statement)
    return "\n".join(reversed(kept))
