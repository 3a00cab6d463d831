"""Removes the copies from one local to another that inlining leaves behind.

LLVM does this for compiled code, but Python runs every one of them. They were a third of the agenda loop's bytecode.
The statements keep their line numbers, so a traceback shows each line as it was woven.
"""

import ast
from collections import defaultdict
from collections.abc import Container, Iterator

from rumbo.engine.weave.terms import names_in


def remove_copies(function: ast.FunctionDef, fields: Container[str]) -> None:
    """Simplify the routine in place. The locals in `fields` stand for the parts' variables, and all stay."""
    _Simplifier(function, fields).simplify(function.body)


class _Simplifier:
    def __init__(self, function: ast.FunctionDef, fields: Container[str]):
        self.fields = fields
        self.reads: dict[str, list[ast.Name]] = defaultdict(list)
        self.writes: dict[str, list[ast.Name]] = defaultdict(list)
        # Names are numbered in the order of the text, so a run of statements is a range of numbers.
        self.places: dict[ast.Name, int] = {}
        self.ends: dict[ast.stmt, int] = {}
        self.number(function.body)

    def number(self, body: list[ast.stmt]) -> None:
        for statement in body:
            blocks = _blocks(statement)
            own = [item for item in vars(statement).values() if not isinstance(item, list)]
            for name in names_in([own, getattr(statement, "targets", [])] if blocks else statement):
                self.places[name] = len(self.places)
                (self.reads if isinstance(name.ctx, ast.Load) else self.writes)[name.id].append(name)
            for block in blocks:
                self.number(block)
            self.ends[statement] = len(self.places)

    def simplify(self, body: list[ast.stmt]) -> None:
        for statement in body:
            for block in _blocks(statement):
                self.simplify(block)
            if isinstance(statement, ast.Try):  # On a line of its own, `try` would be an instruction.
                statement.lineno, statement.col_offset = statement.body[0].lineno, 0
        at = len(body) - 1
        while at >= 0:
            if self.removes_one(body, at):
                at = min(at, len(body) - 1)
            else:
                at -= 1

    def removes_one(self, body: list[ast.stmt], at: int) -> bool:
        """Do away with the statement at this place, or with the next, if that changes nothing."""
        statement, rest = body[at], body[at + 1 :]
        target = _target(statement)
        if rest and self.assigns_directly(statement, rest[0]):
            del body[at + 1]
            return True
        if target is None or not rest or target.id in self.fields:
            return False
        assert isinstance(statement, ast.Assign)
        if self.joins_condition(statement, target.id, rest[0]):
            self.ends[statement] = self.ends[rest[0]]
            del body[at + 1]
            return True
        if len(self.writes[target.id]) == 1 and (
            self.renames(statement, target.id, rest) or self.substitutes(statement.value, target.id, rest[0])
        ):
            del body[at]
            return True
        return False

    def renames(self, copy: ast.Assign, name: str, rest: list[ast.stmt]) -> bool:
        """After `a = b`, read `b` in place of `a`, if `b` does not change before the last such read."""
        source, reads = copy.value, self.reads[name]
        if not isinstance(source, ast.Name) or source.id == name:
            return False
        if reads:
            begin, last = self.ends[copy], max(map(self.places.__getitem__, reads))
            end = next((self.ends[later] for later in rest if self.ends[later] > last), None)
            if end is None or any(self.places[read] < begin for read in reads):
                return False
            if any(begin <= self.places[write] < end for write in self.writes[source.id]):
                return False
        for read in reads:
            read.id = source.id
        self.reads[source.id].remove(source)
        self.reads[source.id] += reads
        return True

    def substitutes(self, value: ast.expr, name: str, following: ast.stmt) -> bool:
        """Put the value in the place of its only read, if the next statement does nothing before that read."""
        if len(self.reads[name]) != 1:
            return False
        if isinstance(following, ast.AugAssign) and not isinstance(following.target, ast.Name):
            return False
        field = _FIRST_EVALUATED.get(type(following))
        return field is not None and _replaced(following, field, self.reads[name][0], value) is True

    def joins_condition(self, first: ast.Assign, name: str, second: ast.stmt) -> bool:
        """`t = a`, followed by `if t: t = b`, is `t = a and b`. With `if not t` it is `t = a or b`."""
        if not name.removeprefix("t_").isdigit():  # Only the weaver's own names are never read by a handler.
            return False
        if not isinstance(second, ast.If) or second.orelse or len(second.body) != 1:
            return False
        test, inner = second.test, second.body[0]
        is_negated = isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)
        tested = test.operand if is_negated else test  # type: ignore[attr-defined]
        target = _target(inner)
        if target is None or target.id != name or not isinstance(tested, ast.Name) or tested.id != name:
            return False
        assert isinstance(inner, ast.Assign)
        if any(read.id == name for read in names_in(inner.value)):
            return False
        joined = ast.BoolOp(ast.Or() if is_negated else ast.And(), [first.value, inner.value])
        first.value = ast.copy_location(joined, first.value)
        self.reads[name].remove(tested)
        self.writes[name].remove(target)
        return True

    def assigns_directly(self, compound: ast.stmt, copy: ast.stmt) -> bool:
        """Where each way through a statement ends in `t = …`, and `a = t` follows, assign to `a` at once."""
        target = _target(copy)
        if target is None or not _blocks(compound):
            return False
        assert isinstance(copy, ast.Assign)
        source = copy.value
        if not isinstance(source, ast.Name) or source.id in self.fields or len(self.reads[source.id]) != 1:
            return False
        last_targets = list(map(_target, _last_statements([compound])))
        writes = self.writes[source.id]
        if set(last_targets) != set(writes):
            return False
        for write in writes:
            write.id = target.id
        self.writes[target.id].remove(target)
        self.writes[target.id] += writes
        return True


_FIRST_EVALUATED: dict[type, str] = {
    ast.Assign: "value", ast.AugAssign: "value", ast.Expr: "value", ast.If: "test", ast.For: "iter"
}  # fmt: skip


def _blocks(statement: ast.stmt) -> list[list[ast.stmt]]:
    """The lists of statements that it holds, in the order of the text."""
    if isinstance(statement, ast.If | ast.For | ast.While):
        return [statement.body, statement.orelse]
    if isinstance(statement, ast.Try):
        return [statement.body, *(handler.body for handler in statement.handlers), statement.finalbody]
    return []


def _target(statement: ast.stmt | None) -> ast.Name | None:
    """The local, if the statement is a plain assignment to one."""
    if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
        target = statement.targets[0]
        return target if isinstance(target, ast.Name) else None
    return None


def _last_statements(body: list[ast.stmt]) -> Iterator[ast.stmt | None]:
    """The statements after which control runs off the end of the body. None stands for a way that has none."""
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        yield from _last_statements(last.body)
        yield from _last_statements(last.orelse)
    elif isinstance(last, ast.Try) and not last.finalbody:
        for block in _blocks(last)[:-1]:
            yield from _last_statements(block)
    elif isinstance(last, ast.For | ast.While):
        yield from _statements_before_break(last.body)
        yield from _last_statements(last.orelse)
    elif not isinstance(last, ast.Raise | ast.Break | ast.Continue):
        yield last


def _statements_before_break(body: list[ast.stmt]) -> Iterator[ast.stmt | None]:
    for at, statement in enumerate(body):
        if isinstance(statement, ast.Break):
            yield from _last_statements(body[:at])
        blocks = _blocks(statement)
        # A `break` in the body of an inner loop leaves that loop only.
        for block in blocks[1:] if isinstance(statement, ast.For | ast.While) else blocks:
            yield from _statements_before_break(block)


def _replaced(owner: ast.AST, field: str, read: ast.Name, value: ast.expr) -> bool | None:
    """Replace `read` within this field, if only names and constants are evaluated before it.

    Gives None if the field holds nothing but names and constants, so that the caller may look further.
    """
    held = getattr(owner, field)
    for at, node in enumerate(held if isinstance(held, list) else [held]):
        if node is read and isinstance(held, list):
            held[at] = value
            return True
        if node is read:
            setattr(owner, field, value)
            return True
        if not isinstance(node, ast.Name | ast.Constant):
            return _replaced_within(node, read, value)
        if isinstance(owner, ast.BoolOp | ast.Compare) and isinstance(held, list):
            return False  # The later operands may not be evaluated at all.
    return None


def _replaced_within(node: ast.expr, read: ast.Name, value: ast.expr) -> bool:
    for field in _OPERANDS.get(type(node), ()):
        if (outcome := _replaced(node, field, read, value)) is not None:
            return outcome
    return False


_OPERANDS: dict[type, tuple[str, ...]] = {
    ast.Attribute: ("value",),
    ast.BinOp: ("left", "right"),
    ast.BoolOp: ("values",),
    ast.Call: ("func", "args"),
    ast.Compare: ("left", "comparators"),
    ast.IfExp: ("test",),
    ast.Subscript: ("value", "slice"),
    ast.Tuple: ("elts",),
    ast.UnaryOp: ("operand",),
}
"""The fields of each kind of expression, in the order in which Python evaluates them."""
