"""Works out what can be known about Python expressions, and passes their calls on."""

import ast
from collections.abc import Callable

from plot2api_jax.harvest.chunks import UNKNOWN_CODE
from plot2api_jax.harvest.python_calls import PYPLOT, call_built_in, call_method
from plot2api_jax.harvest.python_figures import Arguments, Figures
from plot2api_jax.harvest.python_values import (
    Axes,
    Constant,
    Figure,
    Function,
    Imported,
    Items,
    Options,
    Value,
    constant,
    derived,
    either,
    element,
)

_MAX_STEPS = 200_000
# Notebooks often get these from a star import or a start-up file.
_USUAL_NAMES: dict[str, Value] = {
    "plt": PYPLOT,
    "np": Imported("numpy"),
    "pd": Imported("pandas"),
    "sns": Imported("seaborn"),
    "__name__": Constant("__main__"),
}


class Expressions:
    """`apply` follows a call into a function that the notebook defines."""

    def __init__(self, apply: Callable[[Function, Arguments], Value]) -> None:
        self.names = dict(_USUAL_NAMES)
        self.figures = Figures()
        self.pylab = False
        self.drawing_methods: set[str] = set()
        self.steps = 0
        self._apply = apply

    def bind(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(id=name):
                self.names[name] = value
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                fits = isinstance(value, Items) and len(value.values) == len(parts)
                for index, part in enumerate(parts):
                    self.bind(part, value.values[index] if fits and isinstance(value, Items) else element(value))
            case ast.Starred(value=inner):
                self.bind(inner, value)
            case ast.Subscript(value=ast.Name(id=name)) if isinstance(self.names.get(name), Items | Options):
                self.names[name] = None

    def evaluate(self, node: ast.AST) -> Value:
        self.steps += 1
        if self.steps > _MAX_STEPS:
            raise RecursionError
        match node:
            case ast.Constant(value=value):
                return Constant(value)
            case ast.Name(id=name):
                return self.names.get(name)
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                return Items(tuple(map(self.evaluate, parts)))
            case ast.Dict(keys=keys, values=values):
                items = zip(keys, [self.evaluate(value) for value in values], strict=True)
                known = {str(key.value): value for key, value in items if isinstance(key, ast.Constant)}
                return Options(known) if len(known) == len(keys) else None
            case ast.Attribute(value=owner, attr=name):
                return _attribute(self.evaluate(owner), name)
            case ast.Subscript(value=owner, slice=index):
                return _subscript(self.evaluate(owner), self.evaluate(index))
            case ast.Lambda():
                return Function(node)
            case ast.Call():
                return self._call(node)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                known_value = self.evaluate(operand)
                return Constant(not known_value.value) if isinstance(known_value, Constant) else None
            case ast.Compare(left=left, ops=[operator], comparators=[right]):
                return _compare(self.evaluate(left), operator, self.evaluate(right))
            case ast.IfExp(test=test, body=body, orelse=other):
                condition = self.evaluate(test)
                if isinstance(condition, Constant):
                    return self.evaluate(body if condition.value else other)
                return either(self._perhaps(body), self._perhaps(other))
            case ast.BoolOp():
                return self._short_circuit(node)
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp():
                return self._comprehension(node)
        return derived([self.evaluate(child) for child in ast.iter_child_nodes(node)])

    def _perhaps(self, node: ast.expr) -> Value:
        certain, self.figures.certain = self.figures.certain, False
        value = self.evaluate(node)
        self.figures.certain = certain
        return value

    def _short_circuit(self, node: ast.BoolOp) -> Value:
        value = self.evaluate(node.values[0])
        for operand in node.values[1:]:
            truth = bool(value.value) if isinstance(value, Constant) else True if isinstance(value, Axes) else None
            if truth == isinstance(node.op, ast.Or):
                return value
            value = either(value, self._perhaps(operand)) if truth is None else self.evaluate(operand)
        return value

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp) -> Value:
        outer, self.names = self.names, dict(self.names)
        for loop in node.generators:
            self.bind(loop.target, element(self.evaluate(loop.iter)))
        value = self._perhaps(node.elt) if any(loop.ifs for loop in node.generators) else self.evaluate(node.elt)
        self.names = outer
        return value if isinstance(value, Axes | Imported) else None

    def _call(self, node: ast.Call) -> Value:
        if isinstance(node.func, ast.Attribute):
            return self._method(node, node.func)
        function, arguments = self.evaluate(node.func), self._arguments(node)
        if isinstance(function, Function):
            return self._apply(function, arguments)
        self._call_back(arguments)
        if isinstance(function, Imported):
            module, _, name = function.path.rpartition(".")
            return call_method(self.figures, Imported(module), name, arguments, via_plot=False)
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        if name in self.drawing_methods:
            self.figures.doubt(UNKNOWN_CODE)
        return call_built_in(self.figures, name, arguments, pylab=self.pylab and name not in self.names)

    def _method(self, node: ast.Call, method: ast.Attribute) -> Value:
        receiver, via_plot = method.value, False
        if isinstance(receiver, ast.Attribute) and receiver.attr == "plot":
            receiver, via_plot = receiver.value, True
        owner, arguments = self.evaluate(receiver), self._arguments(node)
        self._call_back(arguments)
        if isinstance(owner, Items | Options) and isinstance(receiver, ast.Name):
            added = arguments.positional[0] if method.attr == "append" and arguments.positional else None
            self.names[receiver.id] = added if isinstance(added, Axes) else None
        if method.attr in self.drawing_methods and not isinstance(owner, Axes | Figure | Imported):
            self.figures.doubt(UNKNOWN_CODE)
        return call_method(self.figures, owner, method.attr, arguments, via_plot=via_plot)

    def _call_back(self, arguments: Arguments) -> None:
        """A function that is handed to another may or may not be called."""
        certain, self.figures.certain = self.figures.certain, False
        for value in (*arguments.positional, *arguments.keywords.values()):
            if isinstance(value, Function):
                self._apply(value, Arguments([], {}, incomplete=True))
        self.figures.certain = certain

    def _arguments(self, node: ast.Call) -> Arguments:
        positional = [self.evaluate(argument) for argument in node.args]
        keywords: dict[str, Value] = {}
        incomplete = False
        for keyword in node.keywords:
            value = self.evaluate(keyword.value)
            if keyword.arg:
                keywords[keyword.arg] = value
            elif isinstance(value, Options):
                keywords |= value.values
            else:
                incomplete = True
        empty = bool(node.args) and isinstance(node.args[0], ast.List | ast.Tuple) and not node.args[0].elts
        return Arguments(positional, keywords, incomplete, empty)


def _attribute(owner: Value, name: str) -> Value:
    if isinstance(owner, Imported):
        return Imported(f"{owner.path}.{name}")
    if isinstance(owner, Axes):
        return owner.figure if name == "figure" else owner if name in ("flat", "T") else None
    return Axes(owner) if isinstance(owner, Figure) and name == "axes" else None


def _subscript(owner: Value, index: Value) -> Value:
    position = constant(index)
    if isinstance(owner, Items) and isinstance(position, int) and position < len(owner.values):
        return owner.values[position]
    return owner if isinstance(owner, Figure) else element(owner)


def _compare(left: Value, operator: ast.cmpop, right: Value) -> Value:
    comparable = isinstance(left, Constant | Axes | Figure) and isinstance(right, Constant)
    if comparable and isinstance(operator, ast.Is | ast.IsNot | ast.Eq | ast.NotEq):
        return Constant((left == right) == isinstance(operator, ast.Is | ast.Eq))
    return derived([left, right])
