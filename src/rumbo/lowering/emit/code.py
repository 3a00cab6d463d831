"""The statements of a routine while it is being lowered. More can be added at the end of any branch.

Every path through them ends in a jump, a return or a failure.
"""

from typing import Any, NamedTuple

from rumbo.engine.code import Block, If, Loop, Statement


class Code(list[Any]):
    """Statements, and further `Code`, in order. `depth` counts what encloses them, and `loops` the loops among that."""

    def __init__(self, depth: int = 0, loops: int = 0):
        self.depth, self.loops = depth, loops


class Assign(NamedTuple):
    variable: str
    expression: str


class Fail(NamedTuple):
    fault: int


def finished(code: list[Any]) -> list[Statement]:
    """The same as plain statements, with each branch that only fails turned into a check."""
    statements: list[Statement] = []
    for node in code:
        if isinstance(node, Code):
            statements += finished(node)
        elif isinstance(node, Assign):
            statements.append(f"{node.variable} = {node.expression}")
        elif isinstance(node, Fail):
            statements.append(f"require(w, False, {node.fault})")
        elif isinstance(node, If):
            if (fault := _only_fault(node.body)) is not None:
                statements += [f"require(w, not {node.test}, {fault})", *finished(node.orelse)]
            elif (fault := _only_fault(node.orelse)) is not None:
                statements += [f"require(w, {node.test}, {fault})", *finished(node.body)]
            else:
                statements.append(If(node.test, finished(node.body), finished(node.orelse)))
        elif isinstance(node, Block | Loop):
            statements.append(node._replace(body=finished(node.body)))
        else:
            statements.append(node)
    return statements


def _only_fault(code: list[Any]) -> int | None:
    while len(code) == 1 and isinstance(code[0], Code):
        code = code[0]
    return code[0].fault if len(code) == 1 and isinstance(code[0], Fail) else None
