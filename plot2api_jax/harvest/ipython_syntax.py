"""A cell's IPython syntax and Python 2's print, as plain Python that draws the same."""

import ast
import re
import tokenize
import warnings

from IPython.core.inputtransformer2 import TransformerManager

# The magics that only run their code, each with the letters of its options that take a value.
_RUNNERS = {"time": "", "timeit": "nrpv", "prun": "lsTD", "lprun": "fmuTD", "mprun": "fT", "memit": "rti"}
_RUNNERS |= {"capture": "", "debug": "b", "snakeviz": ""}
_OLD_PRINT = re.compile(r"^([ \t]*)print +(?=[^\s(=])", re.MULTILINE)


def parse_cell(code: str) -> ast.Module:
    """Raises SyntaxError, also for a cell in another language."""
    with warnings.catch_warnings(action="ignore"):  # LaTeX in plain strings is full of invalid escapes.
        try:
            plain = TransformerManager().transform_cell(code)  # type: ignore[no-untyped-call]
        except (RuntimeError, IndexError, tokenize.TokenError) as error:
            raise SyntaxError(str(error)) from None
        module = ast.parse(_OLD_PRINT.sub(r"\1_ = ", plain))
    return ast.fix_missing_locations(_Magics().visit(module))


class _Magics(ast.NodeTransformer):
    """Puts the code that a magic runs in the place of the call that IPython made of it."""

    def visit_Expr(self, node: ast.Expr) -> ast.stmt | list[ast.stmt]:
        statements = _run_by(node.value)
        return node if statements is None else statements or ast.Pass()

    def visit_Assign(self, node: ast.Assign) -> ast.stmt | list[ast.stmt]:
        if (statements := _run_by(node.value)) is None:
            return node
        last = statements.pop() if statements and isinstance(statements[-1], ast.Expr) else None
        return [*statements, ast.Assign(node.targets, last.value if isinstance(last, ast.Expr) else ast.Name("_"))]


def _run_by(node: ast.expr) -> list[ast.stmt] | None:
    """The statements that a call of IPython's runs; None for any other expression."""
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments):
            texts = [str(argument.value) for argument in arguments if isinstance(argument, ast.Constant)]
        case _:
            return None
    name, line, body = [*texts, "", "", ""][:3]
    if method == "run_cell_magic" and name not in _RUNNERS:
        raise SyntaxError(f"%%{name} is not Python")
    if method not in ("run_line_magic", "run_cell_magic"):
        return []
    if name == "pylab":
        return ast.parse("from pylab import *").body
    if name not in _RUNNERS:
        return []
    with_value = rf"-[a-zA-Z]*?[{_RUNNERS[name]}] *\S+|" if _RUNNERS[name] else ""
    line = re.sub(rf"^(\s*({with_value}--?[a-zA-Z-]+)(\s+|$))*", "", line)
    return parse_cell(line).body + parse_cell(body).body
