"""The compiled engine's side of rumbo.engine.engine.Engine."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rumbo.core.totals import spread
from rumbo.engine.engine import NEVER, Engine
from rumbo.engine.native import background, kernel, loader
from rumbo.engine.native.column import Column, Table
from rumbo.engine.native.lookups import Index, KeyStack
from rumbo.engine.native.queues import Buckets, Heap, Piles
from rumbo.engine.parts import Kind
from rumbo.engine.policy import SECONDS_TO_LOAD, Account, require_time
from rumbo.engine.vectors import width_of


class CompiledEngine(Engine):
    compiled = True

    def load(self) -> None:
        loader.load_linker()

    def expect(self, account: Account) -> None:
        if not account.was_compiled_before():
            loader.prepare_to_compile()

    @contextmanager
    def lowering(self, account: Account | None) -> Iterator[None]:
        if account is not None and not account.has_been_lowered:
            require_time(3 * SECONDS_TO_LOAD)
            account.has_been_lowered = True
        is_new = account is not None and not account.was_compiled_before()
        if is_new:
            loader.prepare_to_compile()
        try:
            yield
        finally:
            background.dismiss()
        if account is not None and is_new:
            account.note_for_later_runs()

    def column(self, kind: Kind, size: int = 0, fill: Any = 0) -> Column:
        return Column(kind, size, fill)

    def table(self, buffer: Any) -> Table:
        return Table(buffer)

    def index(self, keys: Column) -> Index:
        return Index(keys)

    def key_stack(self, kind: Kind) -> KeyStack:
        return KeyStack(kind)

    def heap(self, value_kind: Kind, tie_kind: Kind | None) -> Heap:
        return Heap(value_kind, tie_kind)

    def piles(self, value_kind: Kind, tie_kind: Kind | None) -> Piles:
        return Piles(value_kind, tie_kind)

    def buckets(self) -> Buckets:
        return Buckets()

    def infinity(self, kind: Kind) -> Any:
        if width := width_of(kind):
            return spread(math.inf, width)
        return math.inf if kind in ("f4", "f8") else NEVER

    def weave(self, method: Callable[..., Any]) -> Callable[..., Any]:
        return kernel.weave(method)

    def sliced(self, advance: Callable[[int], int]) -> Callable[[int], int]:
        return kernel.weave(advance)
