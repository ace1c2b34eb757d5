"""What can be known about a Python value without running the code. None stands for a value that is unknown."""

import ast
from dataclasses import dataclass


@dataclass(frozen=True)
class Constant:
    value: object


@dataclass(frozen=True)
class Items:
    """A tuple or list, as it was written."""

    values: tuple[Value, ...]


@dataclass(frozen=True)
class Options:
    """A dict with strings for keys, as it was written."""

    values: dict[str, Value]


@dataclass(frozen=True)
class Imported:
    """Something reached from an import, by the names that lead to it: `pandas.read_csv.head`."""

    path: str

    @property
    def package(self) -> str:
        return self.path.partition(".")[0]


@dataclass(frozen=True)
class Function:
    definition: ast.FunctionDef | ast.Lambda


@dataclass(eq=False)
class Figure:
    doubt: str = ""
    made_in_loop: bool = False
    may_be_several: bool = False
    extra_marks: bool = False


@dataclass(frozen=True)
class Axes:
    """One pair of axes, or an array of them."""

    figure: Figure
    projection: str = ""


Value = Constant | Items | Options | Imported | Function | Figure | Axes | None


def constant(value: Value) -> object:
    return value.value if isinstance(value, Constant) else None


def either(one: Value, other: Value) -> Value:
    """What is known about a value that is one of two."""
    if one == other or (isinstance(one, Imported) and isinstance(other, Imported) and one.package == other.package):
        return one
    axes = [value for value in (one, other) if isinstance(value, Axes)]
    return axes[0] if len(axes) == 1 else None


def element(value: Value) -> Value:
    """What is known about any one element."""
    if isinstance(value, Items):
        first = value.values[0] if value.values else None
        alike = all(item == first for item in value.values)
        # A list may have grown since it was written, so its constants prove nothing.
        return first if alike and not isinstance(first, Constant) else None
    return value if isinstance(value, Axes | Imported) else None


def derived(values: list[Value]) -> Value:
    """The origin of a value that is computed from others. Those that change what `.plot` or `imshow` means prevail."""
    origins = [value for value in values if isinstance(value, Imported)]
    return min(origins, key=lambda origin: (origin.package == "numpy", origin.package == "pandas"), default=None)
