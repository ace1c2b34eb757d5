"""Follows a notebook's Python statements, without running them, to find the figures that each cell draws."""

import ast
import re
from collections.abc import Sequence

from plot2api_jax.harvest.chunks import UNKNOWN_CODE, UNREADABLE_CODE, Drawing
from plot2api_jax.harvest.ipython_syntax import parse_cell
from plot2api_jax.harvest.python_expressions import Expressions
from plot2api_jax.harvest.python_figures import LABELS, Arguments, Figures
from plot2api_jax.harvest.python_values import Constant, Function, Imported, Options, Value, either, element

_PYPLOT_MODULES = ("pylab", "matplotlib.pylab", "matplotlib.pyplot")


class PythonReader:
    """Reads the cells of one notebook in order, remembering the names that they define."""

    def __init__(self) -> None:
        self._state = Expressions(self._apply)
        self._returned: list[Value] = []
        self._following: list[Function] = []

    @staticmethod
    def fingerprint(code: str) -> str:
        """The code without its comments and layout."""
        try:
            return ast.unparse(parse_cell(code))
        except SyntaxError, ValueError, RecursionError, MemoryError:
            return code

    def read(self, code: str) -> list[Drawing]:
        state = self._state
        state.figures, state.steps, self._following = Figures(), 0, []
        names = state.names
        try:
            self._block(parse_cell(code).body)
        except SyntaxError, ValueError, RecursionError, MemoryError:
            state.names = names
            return [Drawing(doubt=UNREADABLE_CODE)]
        if re.search(r"^\s*(%.* )?%run\b", code, re.MULTILINE):
            return [Drawing(doubt=UNKNOWN_CODE)]
        return state.figures.drawings()

    def _block(self, statements: Sequence[ast.stmt]) -> bool:
        """Follows statements in order, and says whether they surely jump out before their end."""
        return any(self._statement(statement) for statement in statements)

    def _statement(self, node: ast.stmt) -> bool:
        state = self._state
        match node:
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.FunctionDef(name=name):
                state.names[name] = Function(node)
            case ast.ClassDef():
                self._class(node)
            case ast.Assign(targets=targets, value=source):
                value = state.evaluate(source)
                for target in targets:
                    state.bind(target, value)
            case ast.AnnAssign(target=target, value=ast.expr() as source):
                state.bind(target, state.evaluate(source))
            case ast.AugAssign(target=target, value=source):
                state.evaluate(source)
                old = state.evaluate(target)
                state.bind(target, old if isinstance(old, Imported) else None)
            case ast.If(test=test, body=body, orelse=other):
                condition = state.evaluate(test)
                if isinstance(condition, Constant):
                    return self._block(body if condition.value else other)
                return self._one_of([body, other])
            case ast.Match(cases=cases):
                return self._one_of([*(case.body for case in cases), []])
            case ast.For() | ast.While():
                self._loop(node)
            case ast.With(items=items, body=body):
                for item in items:
                    value = state.evaluate(item.context_expr)
                    if item.optional_vars:
                        state.bind(item.optional_vars, value)
                return self._block(body)
            case ast.Try(body=body, handlers=handlers, orelse=other, finalbody=last):
                jumps = self._block([*body, *other])
                self._one_of([*(handler.body for handler in handlers), []])
                return self._block(last) or jumps
            case ast.Return(value=result):
                self._returned.append(state.evaluate(result) if result else None)
                return True
            case ast.Raise() | ast.Break() | ast.Continue():
                return True
            case ast.Expr(value=expression):
                state.evaluate(expression)
        return False

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                package = alias.name.partition(".")[0]
                self._state.names[alias.asname or package] = Imported(alias.name if alias.asname else package)
            elif alias.name == "*":
                self._state.pylab |= node.module in _PYPLOT_MODULES
            else:
                self._state.names[alias.asname or alias.name] = Imported(f"{node.module}.{alias.name}")

    def _class(self, node: ast.ClassDef) -> None:
        """Objects are not followed, so a call of any method that may draw casts doubt."""
        self._state.names[node.name] = None
        for method in node.body:
            used = {part.attr for part in ast.walk(method) if isinstance(part, ast.Attribute)}
            if isinstance(method, ast.FunctionDef) and used & (LABELS.keys() - {"step", "stem"}):
                self._state.drawing_methods.add(node.name if method.name == "__init__" else method.name)

    def _one_of(self, branches: Sequence[Sequence[ast.stmt]]) -> bool:
        """Follows every branch. What all of them draw is as certain as the statement itself; the rest is not."""
        state, figures = self._state, self._state.figures
        before, certain = state.names, figures.certain
        scopes, marks, jumps = [], [], []
        for branch in branches:
            state.names, figures.certain, start = dict(before), certain, len(figures.marks)
            jumps.append(self._block(branch))
            scopes.append(state.names)
            marks.append(figures.marks[start:])
        sure = [{(mark.figure, *sorted(mark.labels)) for mark in drawn if mark.certain} for drawn in marks]
        for mark in (mark for drawn in marks for mark in drawn):
            mark.certain = all((mark.figure, *sorted(mark.labels)) in drawn for drawn in sure)
        going_on = [scope for scope, jumped in zip(scopes, jumps, strict=True) if not jumped]
        for index, scope in enumerate(going_on):
            before.update({name: either(before.get(name), value) if index else value for name, value in scope.items()})
        # A check that raises did not fire, as the cell ran to its end; any other jump may have skipped what follows.
        skips = any(jumped and not isinstance(b[-1], ast.Raise) for b, jumped in zip(branches, jumps, strict=True))
        state.names, figures.certain = before, certain and not skips
        return all(jumps)

    def _loop(self, node: ast.For | ast.While) -> None:
        state, figures = self._state, self._state.figures
        match node:
            case ast.While(test=ast.Constant(value=False | 0)) | ast.For(iter=ast.List(elts=[]) | ast.Tuple(elts=[])):
                return
        items = state.evaluate(node.iter if isinstance(node, ast.For) else node.test)
        for part in ast.walk(node):
            changes = isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
            if changes and isinstance(part, ast.Name) and isinstance(state.names.get(part.id), Constant):
                state.names[part.id] = None
        if isinstance(node, ast.For):
            state.bind(node.target, element(items))
        in_loop, certain, returns = figures.in_loop, figures.certain, len(self._returned)
        figures.in_loop = True
        self._block(node.body)
        figures.in_loop, figures.certain = in_loop, certain and len(self._returned) == returns

    def _apply(self, function: Function, arguments: Arguments) -> Value:
        if function in self._following:
            return None
        state, body = self._state, function.definition.body
        outer = state.names, state.figures.certain, self._returned
        state.names, self._returned = state.names | self._parameters(function.definition.args, arguments), []
        self._following.append(function)
        if isinstance(body, list):
            self._block(body)
        else:
            self._returned.append(state.evaluate(body))
        self._following.pop()
        result, *others = self._returned or [None]
        for other in others:
            result = either(result, other)
        state.names, state.figures.certain, self._returned = outer
        return result

    def _parameters(self, signature: ast.arguments, arguments: Arguments) -> dict[str, Value]:
        by_position = [parameter.arg for parameter in (*signature.posonlyargs, *signature.args)]
        by_keyword = [parameter.arg for parameter in signature.kwonlyargs]
        names: dict[str, Value] = dict.fromkeys([*by_position, *by_keyword])
        if not arguments.incomplete:
            defaults = [
                *zip(reversed(by_position), reversed(signature.defaults), strict=False),
                *zip(by_keyword, signature.kw_defaults, strict=True),
            ]
            names |= {name: self._state.evaluate(default) for name, default in defaults if default}
        rest = {name: value for name, value in arguments.keywords.items() if name not in names}
        names |= dict(zip(by_position, arguments.positional, strict=False))
        names |= {name: value for name, value in arguments.keywords.items() if name not in rest}
        if signature.vararg:
            names[signature.vararg.arg] = None
        if signature.kwarg:
            names[signature.kwarg.arg] = None if arguments.incomplete else Options(rest)
        return names
