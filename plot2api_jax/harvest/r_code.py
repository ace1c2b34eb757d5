"""Follows a document's R code, without running it, to find the plots that each chunk prints."""

import re
from dataclasses import dataclass, replace

from plot2api_jax.harvest.chunks import ONLY_SHOWN, UNKNOWN_BRANCH, UNKNOWN_CODE, UNREADABLE_CODE, Drawing
from plot2api_jax.harvest.r_layers import Layers, layers_of
from plot2api_jax.harvest.r_syntax import Call, Literal, Name, Node, parse, tokens

_STOCK_DATA = {"mpg", "mtcars", "diamonds", "iris", "economics", "faithful", "faithfuld", "midwest", "ToothGrowth"}
_ASSIGNMENTS = ("<-", "<<-", "=", "->", "->>")
_SILENT = ("invisible", "ggsave", "for", "while", "repeat", "library", "saveRDS", "save")
_PANELS_RETURNED = ("plot_grid", "ggarrange", "wrap_plots", "arrangeGrob")
_PANELS_DRAWN = ("grid.arrange", "multiplot")
_BASE_GRAPHICS = re.compile(
    r"hist|pairs|image|contour|persp|curve|pie|heatmap|acf|qqnorm|(bar|box|mat|mosaic|dot)?plot"
)
_MAX_STEPS = 200_000
_UNKNOWN_PLOT = Layers(doubt=UNKNOWN_CODE, whole=True)


@dataclass(frozen=True)
class _Function:
    definition: Call


class _Stock:
    """A data set that comes with R, or a table made from one."""


class _Return(Exception):
    def __init__(self, value: Value) -> None:
        self.value = value


Value = Layers | Literal | _Function | _Stock | None


class RReader:
    """Reads the chunks of one document in order, remembering the plots and functions that they define."""

    def __init__(self) -> None:
        self._names: dict[str, Value] = dict.fromkeys(_STOCK_DATA, _Stock())
        self._printed: list[Drawing] = []
        self._last_plot = _UNKNOWN_PLOT
        self._visible = True
        self._in_loop = False
        self._steps = 0

    @staticmethod
    def fingerprint(code: str) -> str:
        """The code without its comments and layout."""
        return " ".join(text for _, text in tokens(code) if text != "\n")

    def read(self, code: str) -> list[Drawing]:
        self._printed, self._steps, self._in_loop = [], 0, False
        names = self._names
        try:
            for statement in parse(code):
                value = self._evaluate(statement)
                if self._visible and isinstance(value, Layers) and value.whole:
                    self._print(value)
        except SyntaxError, RecursionError, _Return:
            # The chunk may have changed any plot that it names.
            self._names = names | {text: None for _, text in tokens(code) if isinstance(names.get(text), Layers)}
            return [Drawing(doubt=UNREADABLE_CODE)]
        return self._printed

    def _print(self, plot: Layers) -> None:
        self._last_plot = plot
        marks = plot.labels - {"facet", "coord_flip", "coord_polar"}
        self._printed.append(Drawing(plot.labels if marks else frozenset(), plot.flags, plot.doubt, self._in_loop))

    def _evaluate(self, node: Node) -> Value:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise RecursionError
        self._visible = True
        if isinstance(node, Literal):
            return node
        if isinstance(node, Name):
            value = self._names.get(node.name)
            return value + Layers(flags=frozenset({"resolved"})) if isinstance(value, Layers) else value
        value = self._call(node)
        if node.name in (*_ASSIGNMENTS, *_SILENT, *_PANELS_DRAWN, "print", "plot"):
            self._visible = False
        elif node.name not in ("{", "if", "%>%", "|>") and not isinstance(self._names.get(node.name), _Function):
            self._visible = True
        return value

    def _call(self, call: Call) -> Value:
        match call.name, call.operands:
            case (("<-" | "<<-" | "="), [target, source]) | (("->" | "->>"), [source, target]):
                return self._assign(target, self._evaluate(source))
            case (("%>%" | "|>"), [left, right]):
                piped = right if isinstance(right, Call) else Call(right, ())
                return self._evaluate(Call(piped.function, (("", left), *piped.arguments)))
            case "function", _:
                return _Function(call)
            case "if", [condition, *branches]:
                return self._branch(condition, branches)
            case (("for" | "while" | "repeat"), [*_, body]):
                self._loop(call, body)
                return None
            case (("{" | "("), statements):
                return [None, *map(self._evaluate, statements)][-1]
            case "~", _:
                return None
        values = [self._evaluate(operand) for operand in call.operands]
        function = self._names.get(call.name)
        if isinstance(function, _Function) and call.name not in _PANELS_DRAWN:
            return self._apply(function, list(zip((name for name, _ in call.arguments), values, strict=True)))
        return self._built_in(call, values)

    def _assign(self, target: Node, value: Value) -> Value:
        if isinstance(target, Name):
            self._names[target.name] = value
            return value
        while isinstance(target, Call) and target.operands:
            target = target.operands[0]
        # `p$layers[[1]] <- NULL` edits a plot in a way that is not followed.
        if isinstance(target, Name) and not isinstance(self._names.get(target.name), _Stock):
            self._names[target.name] = None
        return value

    def _built_in(self, call: Call, values: list[Value]) -> Value:
        name, first = call.name, values[0] if values else None
        pieces = [value for value in values if isinstance(value, Layers)]
        if name == "return":
            raise _Return(first)
        if name == "include_graphics":
            self._printed.append(Drawing(doubt=ONLY_SHOWN, repeated=self._in_loop))
            return None
        if name == "ggplot":
            return Layers(flags=frozenset({"stock_data"} if isinstance(first, _Stock) else ()), whole=True)
        if name == "last_plot":
            return self._last_plot
        if name == "%+%" and isinstance(first, Layers):
            return sum(pieces, Layers())
        if name in ("+", "/", "|", "&", "%+%") and pieces:
            return _add(values)
        if name in ("list", "c") and pieces and not any(piece.whole for piece in pieces):
            return _add([Layers(), *values])
        if name in (*_PANELS_RETURNED, *_PANELS_DRAWN):
            first = _add(
                [Layers(whole=True), *(v for (key, _), v in zip(call.arguments, values, strict=True) if not key)]
            )
        if name in ("print", "plot", *_PANELS_DRAWN) and isinstance(first, Layers):
            self._print(first)
        elif _BASE_GRAPHICS.fullmatch(name):
            self._print(_UNKNOWN_PLOT)
        if name in ("print", "invisible", "suppressWarnings", "suppressMessages", *_PANELS_RETURNED):
            return first
        if name == "!" and isinstance(first, Literal):
            return Literal(not first.value)
        if (layers := self._layers(call, values)) is not None:
            return layers
        if "plot" in name.lower() or any(piece.whole for piece in pieces):
            return _UNKNOWN_PLOT if name[:1].isalpha() else None
        return first if isinstance(first, _Stock) else None

    def _layers(self, call: Call, values: list[Value]) -> Layers | None:
        arguments = [
            (name, value if isinstance(value, Literal) else node)
            for (name, node), value in zip(call.arguments, values, strict=True)
        ]
        return layers_of(call.name, dict(arguments), next((node for name, node in arguments if not name), None))

    def _apply(self, function: _Function, arguments: list[tuple[str, Value]]) -> Value:
        *parameters, (_, body) = function.definition.arguments
        by_position = [value for name, value in arguments if not name]
        outer, self._names = self._names, self._names | {name: value for name, value in arguments if name}
        for name, default in parameters:
            parameter = name or (default.name if isinstance(default, Name) else "")
            if parameter == "...":
                by_position = []
            elif parameter not in dict(arguments):
                fallback = self._evaluate(default) if name else None
                self._names[parameter] = by_position.pop(0) if by_position else fallback
        try:
            return self._evaluate(body)
        except _Return as returned:
            return returned.value
        finally:
            self._names = outer

    def _branch(self, condition: Node, branches: list[Node]) -> Value:
        known = self._evaluate(condition)
        branches = [*branches, Literal(None)][:2]
        if isinstance(known, Literal):
            return self._evaluate(branches[not known.value])
        before, printed = self._names, self._printed
        values, scopes, prints, returns = [], [], [], False
        for branch in branches:
            self._names, self._printed = dict(before), []
            try:
                values.append(self._evaluate(branch))
            except _Return as returned:
                values.append(returned.value)
                returns = True
            scopes.append(self._names)
            prints.append(self._printed)
        before.update({name: _either(scopes[0].get(name), scopes[1].get(name)) for name in scopes[0] | scopes[1]})
        self._names, self._printed = before, printed
        self._printed += prints[0] if prints[0] == prints[1] else [Drawing(doubt=UNKNOWN_BRANCH)]
        value = _either(*values)
        if returns and isinstance(value, Layers):
            raise _Return(value)
        return value

    def _loop(self, call: Call, body: Node) -> None:
        self._names[call.arguments[0][0]] = None
        before = dict(self._names)
        outer, self._in_loop = self._in_loop, True
        start = len(self._printed)
        self._evaluate(body)
        first_pass = self._printed[start:]
        # A second pass shows plots that grow, and conditions that change, from one turn to the next.
        del self._printed[start:]
        for name, value in self._names.items():
            if isinstance(value, Literal) and value != before.get(name, value):
                self._names[name] = None
        self._evaluate(body)
        if self._printed[start:] != first_pass:
            self._printed[start:] = [Drawing(doubt=UNKNOWN_BRANCH)]
        self._in_loop = outer


def _add(values: list[Value]) -> Layers:
    """The sum of pieces. One that is unknown may draw anything, and if it comes first it may be a plot."""
    total = Layers() if isinstance(values[0], Layers) else _UNKNOWN_PLOT
    for value in values:
        if value != Literal(None):
            total += value if isinstance(value, Layers) else Layers(doubt=UNKNOWN_CODE)
    return total


def _either(one: Value, other: Value) -> Value:
    if isinstance(one, Layers) and isinstance(other, Layers) and one.labels == other.labels:
        return one + other
    pieces = [value for value in (one, other) if isinstance(value, Layers)]
    if pieces:
        return replace(sum(pieces, Layers()), doubt=UNKNOWN_BRANCH)
    return one if one == other else None
