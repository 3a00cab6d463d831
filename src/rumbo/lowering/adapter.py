"""What the lowerings of a problem, a game and an AND/OR problem have in common."""

from collections.abc import Callable, Sequence
from typing import Any

from rumbo.core.errors import CompileError
from rumbo.engine import policy
from rumbo.engine.job import MustInterpret, Outgrown
from rumbo.lowering.evaluate.operations import hooks
from rumbo.lowering.program import Program
from rumbo.lowering.roles import Entry, Packed
from rumbo.lowering.writes.unnoticed import unnoticed


class Adapter:
    program: Program
    state: Packed
    walk: str
    """The entry that takes a state, and gives rows that each begin with a successor."""

    def in_python(self, name: str, state: Any, *others: Any) -> Any:
        """What the entry should give, by the interpreted engine's own reading of the user's functions."""
        raise NotImplementedError

    def applies(self, name: str, state: Any) -> bool:
        """Whether a search could ask that entry about the state, so that the audit may too."""
        return True

    def failure(self, program: Program) -> BaseException:
        """What to raise for the fault in this fork of the program."""
        raised: list[Exception] = []

        def replay(name: str, *arguments: Any) -> None:
            try:
                with unnoticed(program):
                    self.replay(name, *arguments)
            except Exception as error:
                raised.append(error)
                raise

        fault = program.fault_of(program.workspace)
        if program.writes and fault.raises:
            # Only an interpreted search leaves the user's objects as they are when the exception comes.
            return MustInterpret(fault.message, fault.file, fault.line)
        self.program = self.program.fork()
        try:
            self.program.recover(program.workspace, replay)
        except Exception as error:
            if raised and program.writes:
                return MustInterpret(fault.message, fault.file, fault.line)
            if raised or isinstance(error, CompileError | MemoryError):
                return error
            return CompileError(f"compiling again for wider values failed: {error!r}")
        self.note_outgrown()
        return Outgrown()

    def replay(self, name: str, state: Any, *others: Any) -> None:
        """Run in Python the call that compiled code could not finish, for the exception that it raises."""
        self.in_python(name, state, *others)

    def note_outgrown(self) -> None:
        """The search will begin again, and should find this wider packing."""


def require_pure(key: Callable[..., Any] | None, states: Sequence[Any]) -> None:
    """Lowering a problem begins by hashing the keys of some states. Unless that was asked for, it must go unnoticed."""
    if not policy.is_unasked():
        return
    if key is None and not hooks.any_within(states, {"__hash__"}.intersection):
        return
    role = Packed(states)
    program = Program({"key": Entry(key or _itself, (role,), Packed(is_key=True))})
    if program.may_hide_side_effects():
        program.load()
        for state in states:
            program.call("key", state)


def _itself(state: Any) -> Any:
    return state
