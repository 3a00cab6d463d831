"""All that a strategy is given to build its loop from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rumbo.core.errors import CompileError
from rumbo.core.freeze import freeze
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Column, Kind
from rumbo.paths.node import Node, Views
from rumbo.paths.space.base import Space
from rumbo.paths.trace import Record

Ties = str | Callable[[Node], Any] | None


@dataclass
class Setup:
    space: Space
    engine: Engine
    problem: Any = None
    prune: str = "paths"
    ties: Ties = None
    max_depth: int | None = None
    max_cost: Any = None
    goal_test: str = "taken"
    approximate: bool = False
    every: bool = False
    """Whether the search goes on to further solutions."""
    record: Record | None = None
    needs_views: bool = False
    budget: tuple[Any, ...] | None = None
    separate_items: tuple[int, ...] = ()
    """The items of a tuple cost in which a path must be no worse, to drop a dearer one."""

    @property
    def has_fronts(self) -> bool:
        """Whether a key may have several paths, each of which is the best in something."""
        return self.prune == "paths" and bool(self.separate_items or self.space.resource_count)

    @property
    def trusts_items(self) -> bool:
        """Whether each item of an estimate must be a lower bound by itself."""
        return bool(self.separate_items)

    @cached_property
    def views(self) -> Views:
        """The nodes as users see them. The loop keeps them only if this is read before the loop is built."""
        if self.engine.compiled:
            raise CompileError(
                "a tie function or an agenda of your own cannot be compiled; use compile=False"
            )
        self.needs_views = True
        return Views(self.space)

    @property
    def key_kind(self) -> Kind:
        return self.space.key_kind if self.space.keyed else self.space.state_kind

    def start_column(self) -> Column:
        """The starts, each once. Under prune="paths" the loops see to that themselves."""
        starts = self.space.starts()
        if len(starts) > 1 and self.prune == "cycles":
            starts = list({freeze(start): start for start in starts}.values())
        column = self.engine.column(self.space.state_kind)
        for start in starts:
            column.append(start)
        return column
