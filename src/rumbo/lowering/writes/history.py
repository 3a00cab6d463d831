"""Stops compiled code where the order of its calls, or their number, would show in the world or in the answer.

Compiled code makes all the moves of a state at once, where Python may ask for an estimate between two of them, or
never draw the later ones. And a search repeats some calls, to catch up and to tell its path, so no answer may rest
on how many calls came before. Each place has a bit. Running code sets it in a few masks, and `check` reads those.
"""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from rumbo.core.errors import CompileError
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.emit.unit import Unit
from rumbo.lowering.model.kinds import Member
from rumbo.lowering.model.values import Known, Word

_PHASE = 0  # which pair of the masks below is in use: what is read, and then what is changed
_ASSIGNED = 1  # given a value by this call, which owes nothing to earlier calls
_RELIED_ON = 2  # read, for more than bookkeeping, while it held what an earlier call had left
_CHANGED_ONCE, _CHANGED_OFTEN = 3, 4
FIRST_MOVE, LATER_MOVES, BETWEEN_MOVES, REMEMBERED = 5, 7, 9, 11
_LATELY = 13  # the pair since the phase began; as its place is fixed, LLVM can keep it in registers
_WORDS = 15
_BITS = 62


class _Bookkeeping(NamedTuple):
    """A statement that only assigns to attributes, items and outer variables, or raises."""

    is_stale: Word  # whether it has read what an earlier call left
    is_update: bool


_statements: WeakKeyDictionary[Builder, _Bookkeeping | None] = WeakKeyDictionary()


def _is_watched(b: Builder) -> bool:
    return bool(b.captured.guesses.written or b.captured.guesses.python_writes)


def _slot(unit: Unit, word: int) -> int:
    return unit.reserve("history", _WORDS) + word


def _load(b: Builder, word: int) -> Word:
    return b.let(f"load_state(w, {_slot(b.unit, word)})")


def _store(b: Builder, word: int, value: object) -> None:
    b.do(f"store_state(w, {_slot(b.unit, word)}, {value})")


def _bit(b: Builder, place: Any) -> int:
    return 1 << b.unit.place_numbers.setdefault(place, len(b.unit.place_numbers)) % _BITS


def _enter(b: Builder, phase: Word | int) -> None:
    for is_change in (False, True):
        at = b.let(f"{_load(b, _PHASE)} + {_slot(b.unit, is_change)}")
        b.do(f"store_state(w, {at}, load_state(w, {at}) | {_load(b, _LATELY + is_change)})")
        _store(b, _LATELY + is_change, 0)
    _store(b, _PHASE, phase)


def begin_call(b: Builder, phase: int) -> None:
    if _is_watched(b):
        _enter(b, phase)
        _store(b, _ASSIGNED, 0)


def note_row(b: Builder) -> None:
    if _is_watched(b):
        b.branch(f"({_load(b, _PHASE)} != {LATER_MOVES})", lambda: _enter(b, LATER_MOVES))


@contextmanager
def remembered(b: Builder) -> Iterator[None]:
    """For a function that Python calls less or more often, as it keeps the results. It must leave the world alone."""
    if not _is_watched(b):
        yield
        return
    phase = _load(b, _PHASE)
    _enter(b, REMEMBERED)
    yield
    _enter(b, phase)


@contextmanager
def read_only(b: Builder, method: str) -> Iterator[None]:
    """For a special method that compiled code calls more or less often than Python does."""
    outer, b.unit.read_only = b.unit.read_only, method
    try:
        yield
    finally:
        b.unit.read_only = outer


@contextmanager
def statement(b: Builder, node: ast.stmt) -> Iterator[None]:
    if b.context.frame.is_ours or not _is_watched(b):
        yield
        return
    outer = _statements.get(b)
    is_update = isinstance(node, ast.AugAssign) or (isinstance(node, ast.Assign) and _reads_its_target(node))
    _statements[b] = _Bookkeeping(b.let("0"), is_update) if _is_bookkeeping(b, node) else None
    try:
        yield
    finally:
        _statements[b] = outer


def _is_bookkeeping(b: Builder, node: ast.AST) -> bool:
    frame = b.context.frame
    if isinstance(node, ast.If):
        return all(_is_bookkeeping(b, each) for each in (*node.body, *node.orelse))
    if isinstance(node, ast.Assign):
        return all(_is_bookkeeping(b, each) for each in node.targets)
    if isinstance(node, ast.AugAssign | ast.AnnAssign):
        return _is_bookkeeping(b, node.target)
    if isinstance(node, ast.Tuple):
        return all(_is_bookkeeping(b, each) for each in node.elts)
    if isinstance(node, ast.Expr):  # such as `self.log.append(self.count)`
        method = getattr(node.value, "func", None)
        return isinstance(method, ast.Attribute) and _is_bookkeeping(b, method.value)
    if isinstance(node, ast.Subscript):
        return _is_bookkeeping(b, node.value)
    if isinstance(node, ast.Attribute):
        return _is_captured(b, node.value)
    if isinstance(node, ast.Name):
        return node.id in frame.definition.globals or frame.owner(node.id) is None or _is_place(b, node.id)
    return isinstance(node, ast.Raise | ast.Assert | ast.Pass)


def _is_captured(b: Builder, node: ast.expr) -> bool:
    if isinstance(node, ast.Name) and (owner := b.context.frame.owner(node.id)):
        value = b.variables.get((owner, node.id))
        return isinstance(value, Known) or isinstance(getattr(value, "kind", None), Member)
    return _is_bookkeeping(b, node)


def _is_place(b: Builder, name: str) -> bool:
    """Whether a local variable, such as a parameter, holds a container that may belong to the world."""
    value = b.variables.get((b.context.frame.owner(name), name))
    if isinstance(value, Known):
        return True
    return any(place.kind == getattr(value, "kind", None) for place in b.unit.places.values())


def _reads_its_target(node: ast.Assign) -> bool:
    """As `counts[key] = counts.get(key, 0) + 1` does."""
    target = node.targets[0]
    if not isinstance(target, ast.Subscript):
        return False
    whole, index = ast.unparse(target.value), ast.unparse(target.slice)
    text = ast.unparse(node.value)
    return ast.unparse(target) in text or f"{whole}.get({index}," in text


def _touch(b: Builder, bit: Word | int, is_change: bool) -> None:
    _store(b, _LATELY + is_change, f"{_load(b, _LATELY + is_change)} | {bit}")


def note_read(b: Builder, place: Any, is_in_world: Word = "1") -> None:
    bit = b.let(f"select({is_in_world}, {_bit(b, place)}, 0)")
    _touch(b, bit, is_change=False)
    stale = b.let(f"{bit} & ~{_load(b, _ASSIGNED)}")
    if bookkeeping := _statements.get(b):
        b.assign(bookkeeping.is_stale, f"{bookkeeping.is_stale} | {stale}")
    elif b in _statements:  # Otherwise this is a routine of the prelude, whose caller has noted the reading.
        _store(b, _RELIED_ON, f"{_load(b, _RELIED_ON)} | {stale}")


def note_change(b: Builder, place: Any, name: str, is_variable: bool = False) -> None:
    """A variable that is set once is a value worked out on first use, and a table that only gains items is a memo."""
    if b.unit.read_only:
        reason = f"a change to {name} inside `{b.unit.read_only}`, which compiled code does not call as often"
        b.refuse(f"{reason}; move it to the moves or the heuristic", python_could=False)
    bit, bookkeeping = _bit(b, place), _statements.get(b)
    b.unit.first_changes.setdefault(bit, (name, b.context.file, b.context.line))
    _touch(b, bit, is_change=True)
    assigned = _load(b, _ASSIGNED)
    is_update = bookkeeping is not None and bookkeeping.is_update
    if is_variable and bookkeeping is not None:
        _store(b, _ASSIGNED, f"select({bookkeeping.is_stale} == 0, {assigned} | {bit}, {assigned} & ~{bit})")
    elif not is_update:
        _store(b, _ASSIGNED, f"{assigned} | {bit}")
    if is_variable or is_update:
        once = _load(b, _CHANGED_ONCE)
        # One call may set a value on first use in several steps.
        _store(b, _CHANGED_OFTEN, f"{_load(b, _CHANGED_OFTEN)} | {once} & {bit} & ~{assigned}")
        _store(b, _CHANGED_ONCE, f"{once} | {bit}")


def forget(unit: Unit, slots: Any) -> None:
    if unit.place_numbers:
        slots[_slot(unit, 0) : _slot(unit, _WORDS)] = [0] * _WORDS


def check(unit: Unit, slots: Any, draws_lazily: bool) -> None:
    """Raise CompileError unless the calls so far have done to the world just what Python's would have."""
    if not unit.place_numbers:
        return
    masks = list(slots[_slot(unit, 0) : _slot(unit, _WORDS)])
    for is_change in (False, True):
        masks[masks[_PHASE] + is_change] |= masks[_LATELY + is_change]
    (late_reads, late_changes), (reads, changes) = (masks[at : at + 2] for at in (LATER_MOVES, BETWEEN_MOVES))
    ever_changed = masks[FIRST_MOVE + 1] | late_changes | changes
    faults = {
        "a result that rests on what earlier calls left in {}; keep that in the state": (
            masks[_RELIED_ON] & masks[_CHANGED_OFTEN]
        ),
        "a use of {}, which changes, in a `key` or a cached function, since compiled code does not call those as "
        "often as Python does; move it to the moves or the heuristic": (
            masks[REMEMBERED + 1] | (masks[REMEMBERED] & ever_changed)
        ),
        "a change to {} after the first move of a state, since this strategy may never draw the later ones; make "
        "it before the first move, or return a list of the moves": (
            late_changes | late_reads & ever_changed if draws_lazily else 0
        ),
        "a change to {} that both the later moves of a state and its heuristic or goal test meet, since Python "
        "takes turns between them; return a list of the moves": (
            late_changes & (reads | changes) | late_reads & changes
        ),
    }
    for message, bits in faults.items():
        if bits:
            name, file, line = unit.first_changes[bits & -bits]
            raise CompileError(f"cannot compile {message.format(name)}", file, line)
