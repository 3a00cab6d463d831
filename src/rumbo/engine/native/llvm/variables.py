"""The variables of one routine: their types, their places on the stack, and their values where these are known.

LLVM would turn the places into registers by itself. Reading a known value directly halves the text that it must
read first.
"""

import ast
from collections import Counter
from collections.abc import Iterator

from rumbo.engine.native.llvm.writer import (
    BOOL,
    INT,
    Label,
    Long,
    Scalar,
    Type,
    Value,
    Writer,
    type_of,
    wider,
)


class Variables:
    def __init__(self, writer: Writer, assigned_once: set[str], types: dict[str, Type], optimised: bool):
        self._writer, self._assigned_once, self._types = writer, assigned_once, types
        self._optimised = optimised
        self._in_memory: set[str] = set()
        self.widened = False
        """Whether a variable proved wider than it was taken for, so that the routine must be written again."""
        # For each variable, its last value, and the block and the depth among the dominators where it had it.
        self._latest: dict[str, tuple[Value, Label, int]] = {}
        self._loaded: set[str] = set()
        self._stores: list[tuple[str, int, int]] = []
        self._offsets: dict[str, int] = {}  # of the long tuples, in the routine's room

    def declare_field(self, name: str) -> None:
        """Quick code keeps these in memory. Finding registers for a hundred fields would double its compile time."""
        if not self._optimised:
            self._in_memory.add(name)

    def read(self, name: str) -> Value:
        dominators = self._writer.dominators
        if name in self._latest:
            value, block, depth = self._latest[name]
            if block is dominators[-1]:
                return value
            if (
                name not in self._in_memory
                and name in self._assigned_once
                and depth < len(dominators)
                and dominators[depth] is block
            ):
                return value
        self._loaded.add(name)
        value = self._load(name, self._types.setdefault(name, INT), self._access(name))
        if (name not in self._assigned_once or name in self._in_memory) and not _holds_long(type_of(value)):
            self._latest[name] = value, dominators[-1], len(dominators) - 1
        return value

    def write(self, name: str, value: Value) -> None:
        writer = self._writer
        kind = _stored_as(type_of(value))
        if (before := self._types.setdefault(name, kind)) != kind:
            kind = self._types[name] = wider(before, kind)
            self.widened |= kind != before
            value = writer.convert(value, kind)
        if not _holds_long(kind):  # A long tuple may change where it lies, so only the copy is safe to read.
            self._latest[name] = value, writer.dominators[-1], len(writer.dominators) - 1
        first = len(writer.lines)
        self._store(name, writer.convert(value, kind), self._access(name))
        self._stores.append((name, first, len(writer.lines)))

    def _access(self, name: str) -> str:
        return "volatile " if name in self._in_memory else ""

    def _long(self, place: str, kind: Long) -> Scalar:
        if place not in self._offsets:
            self._offsets[place] = self._writer.reserve(kind)
        return self._writer.in_room(kind, self._offsets[place])

    def _load(self, place: str, kind: Type, access: str) -> Value:
        if isinstance(kind, Long):
            return self._long(place, kind)
        if isinstance(kind, str):
            return self._writer.emit(kind, f"load {access}{kind}, {kind}* %.{place}")
        return [self._load(f"{place}.{at}", item, access) for at, item in enumerate(kind)]

    def _store(self, place: str, value: Value, access: str) -> None:
        if isinstance(value, Scalar) and isinstance(value.type, Long):
            self._writer.copy_long(self._long(place, value.type), value)
        elif isinstance(value, Scalar):
            self._writer.lines.append(f"store {access}{value.type} {value.text}, {value.type}* %.{place}")
        else:
            for at, item in enumerate(value):
                self._store(f"{place}.{at}", item, access)

    def finish(self) -> list[str]:
        """Drop the stores that nothing loads, and give the lines that make room for the others."""
        for name, first, last in self._stores:
            if name not in self._loaded:
                self._writer.lines[first:last] = [""] * (last - first)
        return [line for name in sorted(self._loaded) for line in _places(name, self._types[name])]


def _stored_as(kind: Type) -> Type:
    if isinstance(kind, str):
        return INT if kind == BOOL else kind
    return tuple(map(_stored_as, kind))


def _holds_long(kind: Type) -> bool:
    return isinstance(kind, Long) if isinstance(kind, str) else any(map(_holds_long, kind))


def _places(place: str, kind: Type) -> Iterator[str]:
    if isinstance(kind, Long):
        return
    if isinstance(kind, str):
        yield f"%.{place} = alloca {kind}"
    else:
        for at, item in enumerate(kind):
            yield from _places(f"{place}.{at}", item)


def assignment_counts(routine: ast.FunctionDef) -> Counter[str]:
    """How many places give each variable a value."""
    names = [parameter.arg for parameter in routine.args.args]
    statements, targets = list(routine.body), []
    for statement in statements:
        if isinstance(statement, ast.Assign):
            targets += statement.targets
        elif isinstance(statement, ast.AnnAssign | ast.AugAssign | ast.For):
            targets.append(statement.target)
        if isinstance(statement, ast.If | ast.While | ast.For):
            statements += statement.body + statement.orelse
    for target in targets:
        if isinstance(target, ast.Name):
            names.append(target.id)
        elif isinstance(target, ast.Tuple):
            targets += target.elts
    return Counter(names)
