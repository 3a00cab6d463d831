"""Generated code, as a tree of statements with forward jumps. The weaver and the lowering both write it."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple


class Leave(NamedTuple):
    """Go to the end of the block with this label."""

    label: Hashable


class Block(NamedTuple):
    label: Hashable
    body: list["Statement"]


class If(NamedTuple):
    test: str
    body: list["Statement"]
    orelse: list["Statement"]


class Loop(NamedTuple):
    header: str
    body: list["Statement"]


class Try(NamedTuple):
    clauses: list[tuple[str, list["Statement"]]]


class Raise(str):
    """A line of Python that raises an exception."""


Statement = str | Leave | Block | If | Loop | Try


def indent(lines: list[str]) -> list[str]:
    return ["    " + line for line in lines or ["pass"]]


def always_leaves(body: list[Statement]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, If):
        return always_leaves(last.body) and always_leaves(last.orelse)
    if isinstance(last, Try):
        return all(always_leaves(inner) for _, inner in last.clauses)
    return isinstance(last, Leave | Raise)


def leaving(body: list[Statement]) -> Iterator[Hashable]:
    """The labels outside `body` to which it jumps."""
    for statement in body:
        match statement:
            case Leave(label):
                yield label
            case Block(label, inner):
                yield from (other for other in leaving(inner) if other != label)
            case If(_, inner, orelse):
                yield from leaving(inner + orelse)
            case Loop(_, inner):
                yield from leaving(inner)
            case Try(clauses):
                yield from leaving([line for _, inner in clauses for line in inner])


def low_level_lines(body: list[Statement]) -> list[str]:
    """The body of a low-level routine. That language has `goto`, so the jumps stay as they are."""
    printer = _Printer()
    printer.write(body, " ", ())
    return printer.lines


class _Printer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._numbers: dict[Hashable, int] = {}
        self._count = 0

    def write(self, body: list[Statement], margin: str, ends: tuple[Hashable, ...]) -> bool:
        """`ends` are the labels at the end of the body. Gives whether control can run off that end."""
        goes_on = True
        for at, statement in enumerate(body, 1):
            if isinstance(statement, str):
                self.lines.append(margin + statement)
                goes_on = True
                continue
            following = body[at] if at < len(body) else None
            after = ends if following is None else ()
            if isinstance(statement, Leave):
                return self._leave(statement.label, margin, ends)
            if isinstance(statement, If):
                goes_on = self._branch(statement, margin, after)
            elif isinstance(statement, Block):
                goes_on = self.write(statement.body, margin, (*after, statement.label))
                if statement.label in self._numbers:
                    self.lines.append(f"{margin}label({self._numbers.pop(statement.label)})")
                    goes_on = True
            else:
                assert isinstance(statement, Loop), "low-level source has no try"
                self._indented(statement.header, statement.body, margin, ())
                goes_on = True
        return goes_on

    def _leave(self, label: Hashable, margin: str, ends: tuple[Hashable, ...]) -> bool:
        if label in ends:
            return True
        if label not in self._numbers:
            self._numbers[label] = self._count = self._count + 1
        self.lines.append(f"{margin}goto({self._numbers[label]})")
        return False

    def _branch(self, statement: If, margin: str, ends: tuple[Hashable, ...]) -> bool:
        if not self._indented(f"if {statement.test}:", statement.body, margin, ends):
            return self.write(statement.orelse, margin, ends)  # which keeps the nesting shallow
        self._indented("else:", statement.orelse, margin, ends)
        if self.lines[-2:] == [f"{margin}else:", f"{margin} pass"]:
            del self.lines[-2:]
        return True

    def _indented(self, header: str, body: list[Statement], margin: str, ends: tuple[Hashable, ...]) -> bool:
        self.lines.append(margin + header)
        before = len(self.lines)
        goes_on = self.write(body, margin + " ", ends)
        if len(self.lines) == before:
            self.lines.append(f"{margin} pass")
        return goes_on
