"""Compares a program's machine code with Python while a search runs, so that a fault of ours is never an answer."""

from collections import Counter
from collections.abc import Iterable, Sequence
from time import perf_counter
from typing import Any

from rumbo.core.errors import CompileError, brief
from rumbo.core.freeze import freeze
from rumbo.lowering.adapter import Adapter
from rumbo.lowering.defaultdicts.adding import MissedKeys, allow_misses
from rumbo.lowering.model.memory import float_of, words_at
from rumbo.lowering.model.readings import Differs
from rumbo.lowering.premises import Watch
from rumbo.lowering.program import Program, Words
from rumbo.lowering.roles import Number, Packed, Rows
from rumbo.lowering.snapshots import TooLarge
from rumbo.lowering.writes.unnoticed import unnoticed

_SHARE = 0.02  # of the search's time
_STATES_BEFORE_PROOF = 16
_STATES_AT_ONCE = 200
_LEAST_CREDIT = 0.0005  # seconds; each round begins with a new workspace, which is not worth less


class Audit:
    """`places` are the addresses at which the search leaves the states that it last asked about."""

    def __init__(self, adapter: Adapter, program: Program, places: Sequence[int]):
        self.adapter, self._program, self.places = adapter, program, places
        # Lowering anew is part of what the user waits for, so it earns a first look.
        self._credit = _SHARE * program.take_seconds_lowering()
        self._starts_seen = False
        self._watch: Watch | None = None
        self._unwatchable = False
        self.missed: MissedKeys | None = None
        self.writer: Any = None
        self.concurrent = False
        """Whether other threads run the search, so that nothing may be read until they have ended."""
        start = program.fits(adapter.state, adapter.state.samples[0]) or ()
        for place in places:  # They may hold a state in an earlier packing.
            program.workspace.put(place, start)

    def remember_data(self) -> None:
        if self._watch is None:
            try:
                self._watch = self._program.watch()
            except (TooLarge, Differs):  # The data nest too deeply to be looked at, or have changed already.
                self._unwatchable = True

    def forget_data(self) -> None:
        """The search itself has changed them."""
        self._watch = None

    def data_has_changed(self) -> bool:
        return self._unwatchable or (self._watch is not None and self._watch.sees_change())

    def after_slice(self, seconds: float, proves: bool) -> None:
        self._program.library.note_use(seconds)
        if self.missed is not None and self.missed.add():
            self._watch = None  # The change is not the user's.
        self._credit += _SHARE * seconds
        if not proves and (self._credit < _LEAST_CREDIT or self.concurrent):
            return
        began = perf_counter()
        try:
            program = self.adapter.program.fork(small=True)
        except (OSError, MemoryError) as error:
            if proves:
                raise MemoryError from error
            return  # There is no room for a second workspace just now.
        allow_misses(program.workspace, self.missed is not None and not self.concurrent)
        role, states = self.adapter.state, []
        if not self.concurrent:
            states += [program.decode(role, words_at(place, role.words)) for place in self.places]
        if proves or not self._starts_seen:
            states += role.samples[:_STATES_BEFORE_PROOF]
        self._starts_seen = True
        with unnoticed(program):
            self._walk_from(
                program, states, began + self._credit, _STATES_BEFORE_PROOF if proves else len(self.places)
            )
        self._credit -= perf_counter() - began

    def _walk_from(self, program: Program, states: list[Any], deadline: float, least: int) -> None:
        """Compare on these states and then on their successors, nearest first, for as long as there is time."""
        seen: set[Words] = set()
        for state in states:
            if len(seen) >= _STATES_AT_ONCE or (len(seen) >= least and perf_counter() > deadline):
                return
            words = program.fits(self.adapter.state, state)
            if words is None or words in seen:
                continue
            seen.add(words)
            for name, entry in program.entries.items():
                if entry.parameters == (self.adapter.state,) and self.adapter.applies(name, state):
                    expected = self._compare(program, name, state, words)
                    if name == self.adapter.walk and expected is not None:
                        states += [row[0] for row in expected[:_STATES_AT_ONCE]]

    def _compare(self, program: Program, name: str, state: Any, words: Words) -> Any:
        """What Python gives for the entry, which compiled code must give too."""
        result = program.entries[name].result
        if (found := _answer(program, name, words)) is None:
            return None  # The search may never make this call, and deals with the fault if it does.
        if program.writes and _answer(program, name, words) not in (found, None):
            raise _depends_on_earlier_calls(program, name, state)
        roles = result.columns if isinstance(result, Rows) else (result,)
        columns = _columns(roles, found)
        try:
            expected = self.adapter.in_python(name, state)
        except RecursionError:
            return None
        except Exception as error:
            raise _mismatch(
                program, name, state, f"Python raises {error!r}, and compiled code does not"
            ) from error
        rows = expected if isinstance(result, Rows) else [(expected,)]
        for at, (role, column) in enumerate(zip(roles, columns, strict=True)):
            values = [row[at] for row in rows]
            if not _agree(program, role, column, values):
                shown = [program.decode(role, each) for each in column] if _is_state(role) else column
                raise _mismatch(
                    program, name, state, f"Python gives {brief(values)}, and compiled code {brief(shown)}"
                )
        return expected


def _answer(program: Program, name: str, state: Words) -> list[int] | None:
    """The words that the entry gives, or None after a fault."""
    result, workspace = program.entries[name].result, program.workspace
    word = program.call_words(name, state)
    if workspace.fault:
        workspace.clear_fault()
        return None
    if isinstance(result, Rows):
        return words_at(workspace.rows, word * result.width)
    return words_at(workspace.result, result.words) if isinstance(result, Packed) else [word]


def _is_state(role: Any) -> bool:
    return isinstance(role, Packed) and not role.is_key


def _columns(roles: Sequence[Any], words: Iterable[int]) -> list[list[Any]]:
    """For each role, what compiled code gave in each row: a number, or the words of a packed value."""
    columns: list[list[Any]] = [[] for _ in roles]
    given, at = list(words), 0
    while at < len(given):
        for role, column in zip(roles, columns, strict=True):
            if isinstance(role, Packed):
                column.append(tuple(given[at : at + role.words]))
                at += role.words
            else:
                is_float = role is float or (isinstance(role, Number) and role.is_float)
                column.append(float_of(given[at]) if is_float else given[at])
                at += 1
    return columns


def _agree(program: Program, role: Any, compiled: list[Any], values: list[Any]) -> bool:
    arranged: Any = Counter if program.orders_sets else list
    if not isinstance(role, Packed):
        return bool(arranged(compiled) == arranged(map(bool, values) if role is bool else values))
    if arranged(compiled) == arranged(program.fits(role, value) for value in values):
        return True
    # Equal values can differ in their packing, as 1 and 1.0 do.
    decoded = (freeze(program.decode(role, words)) for words in compiled)
    return _is_state(role) and arranged(decoded) == arranged(map(freeze, values))


def _mismatch(program: Program, name: str, state: Any, difference: str) -> CompileError:
    return CompileError(
        f"compiled code disagrees with Python about {brief(state)}: {difference}. If the function gives the same "
        "answer each time, this is a fault in Rumbo; use compile=False",
        *program.entries[name].site,
    )


def _depends_on_earlier_calls(program: Program, name: str, state: Any) -> CompileError:
    return CompileError(
        f"cannot compile a function that gives another answer when it is asked about {brief(state)} again; keep "
        "what it remembers in the state. A search skips the states that it has seen by itself",
        *program.entries[name].site,
    )
