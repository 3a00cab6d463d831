"""The syntax trees of Rumbo's own functions, which the weaver and the lowering both read."""

import ast
from functools import cache
from types import CodeType

from rumbo.engine.parts import source_of


@cache
def definition(code: CodeType, file: str) -> ast.FunctionDef:
    """Only the function's own lines are parsed, which takes a third of the time that its whole file would."""
    lines, first = _lines(file), code.co_firstlineno - 1
    margin = _margin(lines[first])
    last = max(end or 0 for _, end, _, _ in code.co_positions())
    # A statement that Python found no use for, such as a docstring, has no position.
    while last < len(lines) and (not lines[last].strip() or _margin(lines[last]) > margin):
        last += 1
    # The empty lines keep the numbers of the others.
    opening = "\n" * (first - 1) + "if 1:\n" if margin else "\n" * first
    tree = ast.parse(opening + "".join(lines[first:last])).body[0]
    return tree.body[0] if isinstance(tree, ast.If) else tree  # type: ignore[return-value]


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())


@cache
def _lines(file: str) -> list[str]:
    return [f"{line}\n" for line in source_of(file).split("\n")]
