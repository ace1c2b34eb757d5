"""A parser for R. As in R itself, operators and keywords come out as calls: `a + b` is a call of `+`."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Literal:
    value: str | float | bool | None


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Call:
    """Each argument has a name, which is empty when it is given by position."""

    function: Node
    arguments: tuple[tuple[str, Node], ...]

    @property
    def name(self) -> str:
        """The function's name without its package, or "" for a function that is computed."""
        function = self.function
        if isinstance(function, Call) and function.name in ("::", ":::"):
            function = function.operands[1]
        return function.name if isinstance(function, Name) else ""

    @property
    def operands(self) -> list[Node]:
        return [node for _, node in self.arguments]


Node = Literal | Name | Call
MISSING = Name("")

_TOKEN = re.compile(
    r"""[^\S\n]+ | \#.*
    | (?P<raw>[rR](?P<quote>["'])(?P<dashes>-*)[(\[{](?s:.*?)[)\]}](?P=dashes)(?P=quote))
    | (?P<string>"(?:\\(?s:.)|[^"\\])*" | '(?:\\(?s:.)|[^'\\])*')
    | (?P<number>(?:0[xX][\da-fA-F]+ | (?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)[Li]?)
    | (?P<name>[\w.]+ | `[^`]*`)
    | (?P<symbol>%[^%\n]*% | <<- | ->> | ::: | <- | -> | :: | := | \|> | && | \|\| | \*\* | [<>=!]= | (?s:.))""",
    re.VERBOSE,
)
_LEVELS = (
    "?",
    "=",
    "<- <<- :=",
    "-> ->>",
    "~",
    "| ||",
    "& &&",
    "!",
    "== != < > <= >=",
    "+ -",
    "* /",
    "|>",
    ":",
    "sign",
)
_POWER = {operator: power for power, level in enumerate((*_LEVELS, "^ **"), 1) for operator in level.split()}
_RIGHT_TO_LEFT = ("=", "<-", "<<-", ":=", "^", "**")
_CONSTANTS = {"TRUE": True, "T": True, "FALSE": False, "F": False, "NULL": None}
_END = ("end", "")


def tokens(code: str) -> list[tuple[str, str]]:
    """The kind and text of each token, without spaces and comments."""
    return [(match.lastgroup, match[0]) for match in _TOKEN.finditer(code) if match.lastgroup]


def parse(code: str) -> list[Node]:
    """The top-level expressions. Raises SyntaxError."""
    return _Parser(tokens(code)).statements("")


def _call(name: str, *operands: Node) -> Call:
    return Call(Name(name), tuple(("", operand) for operand in operands))


class _Parser:
    def __init__(self, stream: list[tuple[str, str]]) -> None:
        self._tokens = [*stream, _END]
        self._position = 0
        self._in_brackets = False

    def statements(self, closer: str) -> list[Node]:
        outer, self._in_brackets = self._in_brackets, False
        found = []
        while self._peek() != closer:
            if self._peek() in ("\n", ";"):
                self._take()
                continue
            found.append(self._expression())
            if self._peek() not in ("\n", ";", closer):
                raise SyntaxError(f"unexpected {self._peek()!r}")
        self._in_brackets = outer
        return found

    def _peek(self) -> str:
        if self._in_brackets:
            self._skip_lines()
        return self._tokens[self._position][1]

    def _skip_lines(self) -> None:
        while self._tokens[self._position][1] == "\n":
            self._position += 1

    def _take(self, expected: str = "") -> tuple[str, str]:
        token = self._tokens[self._position]
        if token == _END or (expected and token[1] != expected):
            raise SyntaxError(f"unexpected {token[1]!r}")
        self._position += 1
        return token

    def _expression(self, floor: int = 0) -> Node:
        left = self._operand()
        while True:
            operator = self._peek()
            power = _POWER.get("|>" if operator.startswith("%") else operator, 0)
            if operator == "(":
                left = Call(left, self._arguments("(", ")"))
            elif operator == "[":
                left = Call(Name("["), (("", left), *self._arguments("[", "]")))
            elif operator in ("$", "@", "::", ":::"):
                self._take()
                self._skip_lines()
                left = _call(operator, left, Name(self._take()[1].strip("`\"'")))
            elif power > floor and operator not in ("!", "sign"):
                self._take()
                left = _call(operator, left, self._expression(power - (operator in _RIGHT_TO_LEFT)))
            else:
                return left

    def _operand(self) -> Node:
        self._skip_lines()
        if self._peek() == "(":
            return Call(Name("("), self._arguments("(", ")"))
        if self._peek() == "[":  # The inner pair of `x[[i]]`.
            return Call(Name("[["), self._arguments("[", "]"))
        kind, text = self._take()
        if kind in ("string", "raw"):
            return Literal(text[1:-1])
        if kind == "number":
            digits = text.rstrip("Li")
            return Literal(float.fromhex(digits) if digits[:2].lower() == "0x" else float(digits))
        if text in ("function", "\\", "if", "while", "for", "repeat"):
            return self._construct(text)
        if kind == "name":
            return Literal(_CONSTANTS[text]) if text in _CONSTANTS else Name(text.strip("`"))
        if text == "{":
            block = _call("{", *self.statements("}"))
            self._take("}")
            return block
        if text in ("-", "+", "!", "~", "?"):
            return _call(text, self._expression(_POWER["sign" if text in "+-" else text]))
        raise SyntaxError(f"unexpected {text!r}")

    def _construct(self, keyword: str) -> Call:
        self._skip_lines()
        header = () if keyword == "repeat" else self._arguments("(", ")")
        if keyword in ("function", "\\"):
            return Call(Name("function"), (*header, ("", self._expression(_POWER["="]))))
        if keyword != "repeat" and len(header) != 1:
            raise SyntaxError(f"{keyword} takes one condition")
        parts = [*header, ("", self._expression())]
        before_lines = self._position
        self._skip_lines()
        if keyword == "if" and self._peek() == "else":
            self._take()
            parts.append(("", self._expression()))
        else:
            self._position = before_lines
        return Call(Name(keyword), tuple(parts))

    def _arguments(self, opener: str, closer: str) -> tuple[tuple[str, Node], ...]:
        """Also reads a function's parameters, and `i in values` as an argument named `i`."""
        self._take(opener)
        outer, self._in_brackets = self._in_brackets, True
        found: list[tuple[str, Node]] = []
        while self._peek() != closer:
            name, value = "", MISSING if self._peek() == "," else self._expression(_POWER["="])
            if self._peek() in ("=", "in") and not isinstance(value, Call):
                self._take()
                name = value.name if isinstance(value, Name) else str(value.value)
                value = MISSING if self._peek() in (",", closer) else self._expression(_POWER["="])
            found.append((name, value))
            if self._peek() != closer:
                self._take(",")
        self._take(closer)
        self._in_brackets = outer
        return tuple(found)
