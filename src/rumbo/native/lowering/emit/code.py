"""A tree of low-level statements with jumps, and its text in Python, which has none.

Every path through the tree ends in a jump, a return or a failure.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_VARIABLE = re.compile(r"\bt\d+\b")


class Code(list[Any]):
    """Statements in order. `depth` counts what encloses them, and `loops` the loops among that."""

    def __init__(self, depth: int = 0, loops: int = 0):
        self.depth, self.loops = depth, loops


class Assign(NamedTuple):
    """An assignment that can be left out if nothing reads the variable."""

    variable: str
    expression: str


class Fail(NamedTuple):
    fault: int


class If(NamedTuple):
    condition: str
    then: Code
    otherwise: Code


class Block(NamedTuple):
    """A jump to the label goes on after the block."""

    label: object
    body: Code


class Loop(NamedTuple):
    """A jump to the label runs the body again."""

    label: object
    body: Code


class Jump(NamedTuple):
    label: object


class _Exits(NamedTuple):
    """Where control goes by falling off the end, by `break` and by `continue`."""

    falls: frozenset[object] = frozenset()
    breaks: frozenset[object] = frozenset()
    repeats: object = None
    flag: str = ""  # the variable that tells, after a `break`, which of `far` to go on to
    far: list[object] = []  # noqa: RUF012


def render(body: Code) -> list[str]:
    writer = _Writer(_live_variables(body))
    writer.write(body, "    ", _Exits())
    return writer.lines


def _walk(code: Code) -> Iterator[Any]:
    pending = list(code)
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, If):
            pending += node.then + node.otherwise
        elif isinstance(node, Block | Loop):
            pending += node.body
        elif isinstance(node, Code):
            pending += node


def _live_variables(body: Code) -> set[str]:
    sources: dict[str, list[str]] = {}
    pending = []
    for node in _walk(body):
        if isinstance(node, Assign):
            sources.setdefault(node.variable, []).append(node.expression)
        elif isinstance(node, str | If):
            pending.append(node if isinstance(node, str) else node.condition)
    live: set[str] = set()
    while pending:
        for variable in _VARIABLE.findall(pending.pop()):
            if variable not in live:
                live.add(variable)
                pending += sources.get(variable, ())
    return live


class _Writer:
    def __init__(self, live: set[str]):
        self._live = live
        self._flags = 0
        self.lines: list[str] = []

    def _flat(self, code: Code) -> list[Any]:
        nodes = []
        for node in code:
            if isinstance(node, Code):
                nodes += self._flat(node)
            elif isinstance(node, If) and (check := self._as_check(node)):
                nodes += check
            elif not isinstance(node, Assign) or node.variable in self._live:
                nodes.append(node)
        return nodes

    def _as_check(self, node: If) -> list[Any]:
        for failing, rest, test in ((node.then, node.otherwise, "not "), (node.otherwise, node.then, "")):
            while len(failing) == 1 and isinstance(failing[0], Code):
                failing = failing[0]
            if len(failing) == 1 and isinstance(failing[0], Fail):
                return [f"require(w, {test}{node.condition}, {failing[0].fault})", *self._flat(rest)]
        return []

    def write(self, code: Code, indent: str, exits: _Exits) -> None:
        nodes = self._flat(code)
        for at, node in enumerate(nodes):
            if isinstance(node, str):
                self.lines.append(indent + node)
            elif isinstance(node, Assign):
                self.lines.append(f"{indent}{node.variable} = {node.expression}")
            elif isinstance(node, Fail):
                self.lines.append(f"{indent}require(w, False, {node.fault})")
            elif isinstance(node, Jump):
                self._jump(node.label, indent, exits)
            elif isinstance(node, If):
                self._choose(node, indent, exits)
            elif isinstance(node, Loop):
                self._repeat(
                    node.body, indent, exits, _Exits(frozenset([node.label]), exits.falls, node.label)
                )
            else:
                onward = _only_jump(nodes[at + 1 :]) in exits.falls
                falls = exits.falls | {node.label} if onward else frozenset([node.label])
                if self._falls_to(node.label, node.body):
                    self.write(node.body, indent, exits._replace(falls=falls))
                else:
                    self._repeat(node.body, indent, exits._replace(falls=falls), _Exits(falls, falls))

    def _jump(self, label: object, indent: str, exits: _Exits) -> None:
        if label in exits.falls:
            return
        if label is not exits.repeats and label not in exits.breaks:
            if label not in exits.far:
                exits.far.append(label)
            self.lines.append(f"{indent}{exits.flag} = {exits.far.index(label) + 1}")
        self.lines.append(indent + ("continue" if label is exits.repeats else "break"))

    def _choose(self, node: If, indent: str, exits: _Exits) -> None:
        start = len(self.lines)
        self.lines.append(f"{indent}if {node.condition}:")
        self.write(node.then, indent + " ", exits)
        if len(self.lines) == start + 1:
            self.lines[start] = f"{indent}if not {node.condition}:"
        elif self.lines[-1] in (indent + " break", indent + " continue"):
            return self.write(node.otherwise, indent, exits)
        else:
            start = len(self.lines)
            self.lines.append(f"{indent}else:")
        self.write(node.otherwise, indent + " ", exits)
        if len(self.lines) == start + 1:
            self.lines.pop()

    def _repeat(self, body: Code, indent: str, outer: _Exits, inner: _Exits) -> None:
        self._flags += 1
        inner = inner._replace(flag=f"exit{self._flags}", far=[])
        start = len(self.lines)
        self.lines.append(f"{indent}while True:")
        self.write(body, indent + " ", inner)
        self.lines.append(indent + (" continue" if inner.repeats else " break"))
        if inner.far:
            self.lines.insert(start, f"{indent}{inner.flag} = 0")
        for number, label in enumerate(inner.far, 1):
            self.lines.append(f"{indent}if {inner.flag} == {number}:")
            self._jump(label, indent + " ", outer)

    def _falls_to(self, label: object, code: Code) -> bool:
        """Whether every jump to the label is the last thing that the code does."""
        nodes = self._flat(code)
        for at, node in enumerate(nodes):
            if isinstance(node, If):
                return self._falls_to(label, node.then) and self._falls_to(label, node.otherwise)
            if isinstance(node, Block):
                if _only_jump(nodes[at + 1 :]) is label:
                    return self._falls_to(label, node.body)
                if any(isinstance(inner, Jump) and inner.label is label for inner in _walk(node.body)):
                    return False
        return True


def _only_jump(nodes: list[Any]) -> object:
    return nodes[0].label if len(nodes) == 1 and isinstance(nodes[0], Jump) else None
