"""What a part asks of the engine that runs it: containers, and a way to call its methods fast."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from time import perf_counter
from typing import Any

from rumbo.core.errors import CompileError
from rumbo.engine import containers, policy
from rumbo.engine.parts import Column, Kind, SourceMissing, Table, source_of

NEVER = 1 << 60  # infinity among compiled integers; a few of them can be added without overflow


class Engine:
    """The interpreted engine: columns are lists, and a state is anything."""

    compiled = False

    def load(self) -> None:
        """Raise CompileError if this machine, or this installation, cannot run the engine."""

    def expect(self, account: policy.Account) -> None:
        """The user's functions, whose account this is, will probably be lowered soon."""

    def lowering(self, account: policy.Account | None) -> AbstractContextManager[None]:
        """The context in which the user's functions, whose account this is, are made ready for the engine."""
        return nullcontext()

    def column(self, kind: Kind, size: int = 0, fill: Any = 0) -> Column:
        """A sequence that grows: index, `len`, `append`, `pop()`, `clear` and `del column[n:]`."""
        return [fill] * size  # type: ignore[return-value]

    def table(self, buffer: Any) -> Table:
        """A flat `array`, `bytes` or NumPy array as a column of fixed size, without a copy."""
        return memoryview(buffer)  # type: ignore[return-value]

    def index(self, keys: Any) -> containers.Index:
        """Finds a key's position in `keys`, which is one of this engine's columns."""
        return containers.Index()

    def key_stack(self, kind: Kind) -> containers.KeyStack:
        """A stack of distinct keys that knows what it holds."""
        return containers.KeyStack()

    def heap(self, value_kind: Kind, tie_kind: Kind | None) -> containers.Heap:
        """A priority queue of integers. With no kind for ties, they are ignored."""
        return containers.Heap(tie_kind is not None)

    def piles(self, value_kind: Kind, tie_kind: Kind | None) -> containers.Heap:
        """As `heap`, and faster where many priorities are equal. Items come in ascending order."""
        return containers.Piles(tie_kind is not None)

    def buckets(self) -> containers.Heap:
        """As `piles`, and faster still, for small whole values from 0 up. Value plus tie must be 0 to 255."""
        return containers.Piles(tied=True)

    def infinity(self, kind: Kind) -> Any:
        return math.inf

    def weave(self, method: Callable[..., Any]) -> Callable[..., Any]:
        """The bound method of a part, made fast. Its constants are read now, its variables at each call."""
        from rumbo.engine.weave.interpreted import weave

        try:
            return weave(method)
        except SourceMissing:
            return method  # It gives the same results, only more slowly.

    def sliced(self, advance: Callable[[int], int]) -> Callable[[int], int]:
        """As `weave` for a loop's `advance(budget)`, except that little work is not worth weaving."""
        return _WovenOnceItPays(advance)


class _WovenOnceItPays:
    def __init__(self, advance: Any):
        self.advance = advance
        self.account = policy.account_of(advance.__func__, policy.Unwoven)
        self.woven: Callable[[int], int] | None = None

    def __call__(self, budget: int) -> int:
        if self.woven is None:
            if not self.account.pays_to_weave():
                began = perf_counter()
                signal = int(self.advance(budget))
                self.account.spent += perf_counter() - began
                self.account.steps += budget
                return signal
            self.woven = INTERPRETED.weave(self.advance)
        return self.woven(budget)


INTERPRETED = Engine()


@cache
def compiled_engine() -> Engine:
    """LLVM is not loaded until there is code for it, since lowering may refuse the user's functions first."""
    source_of(Engine.weave.__code__.co_filename)  # If this file has no source, neither have the loops.
    try:
        from rumbo.engine.native.engine import CompiledEngine
    except (ImportError, OSError) as error:
        raise CompileError(f"machine code cannot be made here ({error}); use compile=False") from error
    return CompiledEngine()


@cache
def can_compile() -> bool:
    """Whether there is a compiled engine. This loads it, so ask only when about to compile unasked."""
    try:
        compiled_engine().load()
    except CompileError:
        return False
    return True


def fastest_engine() -> Engine:
    """The engine for a long job that nobody asked to have compiled."""
    return compiled_engine() if can_compile() else INTERPRETED
