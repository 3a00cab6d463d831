"""What an expression comes to while weaving: a value known now, or source to run later."""

import ast
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from rumbo.core.errors import CompileError
from rumbo.engine import definitions


@dataclass
class Known:
    value: Any


@dataclass
class Pack:
    """A tuple whose items are still apart, so that unpacking it builds nothing."""

    items: list["Term"]


Term = Known | Pack | str


def literal(value: Any) -> str | None:
    """The source of a plain value, or None."""
    if type(value) is tuple:
        items = [literal(item) for item in value]
        return None if None in items else "(" + "".join(f"{item}, " for item in items) + ")"
    if value is None or type(value) in (bool, str):
        return repr(value)
    if isinstance(value, int | float) and type(value).__name__ in ("int", "Fixed", "float"):
        text = repr(value)
        return f"({text})" if math.copysign(1, value) < 0 else text
    return None


@dataclass
class Scope:
    """One inlined call: what its names stand for, and where its jumps go."""

    function: Callable[..., Any]
    suffix: int
    end: int
    on_return: Callable[[Term], None]
    on_yield: Callable[[Term], None] | None
    names: dict[str, Term] = field(default_factory=dict)
    loops: list[tuple[int, int]] = field(default_factory=list)  # labels for continue and for break
    returns: int = 0  # how many jumps lead to its end
    tries: int = 0  # how many of its own `try` statements are open

    def local(self, name: str) -> str:
        """The routine's own names, such as `argument_1`, have a single underscore, so none can be the same."""
        return f"{name}__{self.suffix}"

    def error(self, message: str, node: ast.AST) -> CompileError:
        return CompileError(message, self.function.__code__.co_filename, getattr(node, "lineno", None))


def definition(function: Callable[..., Any]) -> ast.FunctionDef:
    code = function.__code__
    return definitions.definition(code, code.co_filename)


@cache
def assignments(node: ast.AST) -> Counter[str]:
    """How many places in the node assign each name."""
    return Counter([name.id for name in _names_in(node) if isinstance(name.ctx, ast.Store)])


@cache
def _names_in(node: ast.AST) -> list[ast.Name]:
    return names_in(node)


def names_in(node: ast.AST | list[Any]) -> list[ast.Name]:
    """This walk takes a quarter of the time that `ast.walk` does."""
    names: list[ast.Name] = []
    pending: list[Any] = [node]
    for inner in pending:
        if type(inner) is ast.Name:
            names.append(inner)
        elif type(inner) is list:
            pending += inner
        elif isinstance(inner, ast.AST):
            pending += vars(inner).values()
    return names


@cache
def steady_names(function: ast.FunctionDef) -> frozenset[str]:
    """The locals that are assigned in one place, and whose readers always see the latest weaving of that place.

    A loop's body may be woven several times, each with its own constants. Code that reads the name after such a
    loop, or before the assignment, could get the value of any of them.
    """
    parameters = {parameter.arg for parameter in function.args.args}
    steady = {name for name, places in assignments(function).items() if places == 1} - parameters
    reads = _reads([function])

    def require_read_in(targets: list[ast.expr], statements: list[ast.stmt]) -> None:
        inside = _reads(statements)
        for target in targets:
            steady.difference_update(name for name in assignments(target) if inside[name] != reads[name])

    def visit(body: list[ast.stmt], in_loop: bool) -> None:
        for at, node in enumerate(body):
            if isinstance(node, ast.For):
                require_read_in([node.target], node.body)
            elif in_loop and isinstance(node, ast.Assign):
                require_read_in(node.targets, body[at + 1 :])
            elif in_loop and isinstance(node, ast.AnnAssign):
                require_read_in([node.target], body[at + 1 :])
            for clause in (node, *getattr(node, "handlers", ())):
                visit(getattr(clause, "body", []), in_loop or isinstance(node, ast.For | ast.While))
            visit(getattr(node, "orelse", []), in_loop)

    visit(function.body, in_loop=False)
    return frozenset(steady)


def _reads(statements: Sequence[ast.stmt]) -> Counter[str]:
    return Counter(name for statement in statements for name in _names_read(statement))


@cache
def _names_read(node: ast.AST) -> list[str]:
    return [name.id for name in _names_in(node) if isinstance(name.ctx, ast.Load)]
