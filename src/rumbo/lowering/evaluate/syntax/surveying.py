"""Goes on past a statement that is refused, so that all the refusals of a problem can be reported together.

This is done in further rounds, once the lowering has failed. Their code is never used. A variable that a refused
statement would have assigned has no value, and a statement that reads it is passed over in silence.
"""

import ast
from collections.abc import Callable, Sequence

from rumbo.lowering.emit.builder import Builder, Unreachable
from rumbo.lowering.emit.code import Code

Execute = Callable[[Builder, Sequence[ast.stmt]], None]


def pass_over_if_lost(b: Builder, variable: tuple[object, str]) -> None:
    """A variable without a value is read."""
    if variable in b.unit.lost:
        b.unit.passed_over += 1
        raise Unreachable


def run(b: Builder, node: ast.stmt, lower: Callable[[], None], execute: Execute) -> None:
    unit, variables, depth = b.unit, dict(b.variables), (b.code.depth, b.code.loops)
    troubles, entered = len(unit.refusals) + unit.passed_over, unit.statements_surveyed
    unit.statements_surveyed += 1
    try:
        lower()
    except Unreachable:
        is_troubled = len(unit.refusals) + unit.passed_over > troubles
        if not is_troubled or isinstance(node, ast.Return | ast.Raise):
            raise
        b.code, b.variables = Code(*depth), variables
        _lose_targets(b, node)
        is_in_head = unit.statements_surveyed == entered + 1 or isinstance(node, ast.With)
        for body in (getattr(node, name, ()) for name in ("body", "orelse")) if is_in_head else ():
            _try_body(b, body, execute)


def _lose_targets(b: Builder, node: ast.stmt) -> None:
    for each in ast.walk(node):
        is_target = isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
        if is_target and (owner := b.context.frame.owner(each.id)):  # type: ignore[attr-defined]
            b.variables.pop((owner, each.id), None)  # type: ignore[attr-defined]
            b.unit.lost.add((owner, each.id))  # type: ignore[attr-defined]


def _try_body(b: Builder, body: Sequence[ast.stmt], execute: Execute) -> None:
    """The body of an `if`, a loop or a `with` whose first line is refused."""

    def write(leave: object) -> None:
        with b.within(b.context._replace(loop=(leave, leave))):  # type: ignore[arg-type]
            b.branch(b.let("0"), lambda: execute(b, body), None)

    b.block(write)
