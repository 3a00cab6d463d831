"""What the lowerings of a problem, a game and an AND/OR problem have in common."""

from collections.abc import Callable, Sequence
from typing import Any

from rumbo.core.errors import CompileError
from rumbo.engine import policy
from rumbo.engine.job import Outgrown
from rumbo.lowering.program import Program
from rumbo.lowering.roles import Entry, Packed


class Adapter:
    program: Program
    state: Packed
    walk: str
    """The entry that takes a state, and gives rows that each begin with a successor."""

    def in_python(self, name: str, state: Any, *others: Any) -> Any:
        """What the entry should give, by the interpreted engine's own reading of the user's functions."""
        raise NotImplementedError

    def failure(self, program: Program) -> BaseException:
        """What to raise for the fault in this fork of the program."""
        raised: list[Exception] = []

        def replay(name: str, *arguments: Any) -> None:
            try:
                self.replay(name, *arguments)
            except Exception as error:
                raised.append(error)
                raise

        self.program = self.program.fork()
        try:
            self.program.recover(program.workspace, replay)
        except Exception as error:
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
    """Lowering a problem begins by calling its key. Unless that was asked for, the call must go unnoticed."""
    if key is not None and policy.is_unasked():
        Program({"key": Entry(key, (Packed(states),), Packed(is_key=True))})
