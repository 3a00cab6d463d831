"""The option `children`: a space with its successors in another order. Interpreted only."""

from collections.abc import Iterator
from copy import copy
from functools import cache
from typing import Any

from rumbo.engine.parts import outside
from rumbo.paths.depth_first.moves import LazyMoves
from rumbo.paths.space.base import Space


def reordered(space: Space, order: Any) -> Space:
    """`order` is "reversed", "sorted", or a function of the state to sort by."""
    changed: Any = copy(space)
    changed.__class__ = _reordering(changed.__class__)
    changed.order = order
    return changed


@cache
def _reordering(kind: Any) -> Any:
    class Reordered(kind):
        @outside
        def edges(self, state: Any) -> Iterator[tuple[Any, Any, Any]]:
            edges = list(super().edges(state))
            if self.order == "reversed":
                return reversed(edges)
            rank = self.order if callable(self.order) else lambda child: child
            return iter(sorted(edges, key=lambda edge: rank(self.decode(edge[0]))))

        def moves(self, *_: Any, **__: Any) -> LazyMoves:
            return LazyMoves(self)

    return Reordered
