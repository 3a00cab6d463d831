"""The value that orders an agenda, and the rule among equal values."""

from collections.abc import Callable
from typing import Any

from rumbo.core.numbers import plain_number
from rumbo.core.types import Cost
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Kind, Part, outside
from rumbo.engine.vectors import width_of
from rumbo.paths.best_first.nodes import Nodes
from rumbo.paths.node import Node
from rumbo.paths.run.bounds import sum_kind
from rumbo.paths.run.setup import Setup, Ties


class Ranking(Part):
    """Lowest value first; then lowest tie; then the newest node.

    `by` is "g", "h", "f" or the user's function of the node. The default tie is the highest g for "f", which
    is the nearest to a goal, and the lowest g for the others.
    """

    def __init__(
        self,
        setup: Setup,
        nodes: Nodes,
        by: str | Callable[[Node], Any],
        weight: float = 1,
        ties: Ties = None,
    ):
        space, ties = setup.space, ties or setup.ties
        self.nodes = nodes
        self.by_user = callable(by)
        self.by_g = by == "g" or (by == "f" and not nodes.informed)
        self.by_h = by == "h"
        self.weighted = weight != 1
        self.weight = float(weight)
        self.newest, self.oldest, self.user_ties = ties == "newest", ties == "oldest", callable(ties)
        self.tied = ties is not None or not self.by_g
        self.user_value, self.user_tie = by, ties
        self.compiled_value = self.by_user and setup.engine.compiled
        if self.compiled_value:
            self.valuation: Any = space.valuation(by)  # type: ignore[arg-type]
            nodes.has_depths = True
        if self.user_ties or (self.by_user and not self.compiled_value):
            self.views = setup.views.nodes
        self.batch = 0  # the number of the first sibling now being added

        if self.by_g:
            self.value_kind: Kind = sum_kind(space.cost_kind)
        elif self.by_h:
            self.value_kind = sum_kind(space.estimate_kind)
        elif self.by_user or (self.weighted and not width_of(space.cost_kind)):
            self.value_kind = "f8"
            space.prepare_for_floats()
        else:
            self.value_kind = sum_kind(space.cost_kind, space.estimate_kind)
        self.tie_kind = None if not self.tied else sum_kind(space.cost_kind) if ties is None else "i8"
        self.piled = space.many_ties and ties is None and not self.by_user

    def queue(self, engine: Engine) -> Any:
        return (engine.piles if self.piled else engine.heap)(self.value_kind, self.tie_kind)

    def value(self, node: int, g: Cost, h: Cost) -> Any:
        if self.compiled_value:
            return self.valuation.value(self.nodes.states[node], g, h, self.nodes.depths[node])
        if self.by_user:
            return self.ask_value(node)
        if self.by_g:
            return g
        if self.by_h:
            return h
        return g + self.weight * h if self.weighted else g + h

    def tie(self, node: int, g: Cost, value: Any) -> Any:
        if self.user_ties:
            return self.ask_tie(node, value)
        if self.newest:
            return node - (self.batch << 32)
        if self.oldest:
            return node
        if not self.tied:
            return 0
        return g if self.by_h or self.by_user else -g

    def settle(self) -> None:
        if self.newest:
            self.batch = len(self.nodes)

    @outside
    def ask_value(self, number: int) -> Any:
        node = self.views[number]
        value = self.user_value(node)  # type: ignore[operator]
        node.value = (
            value
            if isinstance(value, tuple | list | str)
            else plain_number(value, lambda: f"the value of {node}")
        )
        return node.value

    @outside
    def ask_tie(self, number: int, value: Any) -> Any:
        self.views[number].value = value
        return self.user_tie(self.views[number])  # type: ignore[misc, operator]
