"""A node as users see it: in a trace, a tie rule, a value function or an agenda of their own."""

from numbers import Real
from typing import Any, Generic

from rumbo.core.errors import brief
from rumbo.core.pickles import pickled_in
from rumbo.core.types import Cost, State, StateT
from rumbo.paths.space.base import Route, Space


class Node(Generic[StateT]):
    """A path from a start, known by its last state.

    Attributes:
        state, g, h: where the path ends, what it cost, and the estimate of the rest. `h` is 0 under a
            strategy that uses no heuristic, and None in a node dropped before it was estimated.
        value: what the strategy ranks it by, or None.
        depth, parent, action: its number of steps, the node before it, and the last step's action.
        why: in a trace, why it was dropped; otherwise None.
    """

    __slots__ = ("action", "depth", "g", "h", "number", "parent", "state", "value", "why")

    def __init__(
        self, state: StateT, g: Cost, h: Cost, parent: "Node[StateT] | None" = None, action: Any = None
    ):
        self.state, self.g, self.h, self.parent, self.action = state, g, h, parent, action
        self.depth: int = 0 if parent is None else parent.depth + 1
        self.value: Any = None
        self.why: str | None = None
        self.number = -1  # its place in the loop's own table

    def lineage(self) -> list["Node[StateT]"]:
        """The nodes from the start to this one."""
        nodes, node = [], self
        while node.parent is not None:
            nodes.append(node)
            node = node.parent
        return [node, *reversed(nodes)]

    @property
    def path(self) -> list[StateT]:
        return [node.state for node in self.lineage()]

    def __repr__(self) -> str:
        return f"Node({brief(self.state)}, g={self.g}, h={self.h}, depth={self.depth})"

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle and deepcopy would recurse along the parents. Giving them some ancestors first, at halving
        # distances, keeps the recursion logarithmic.
        ancestors, node = [], self
        for distance in range(1, (self.depth & -self.depth) + 1):
            node = node.parent or node
            if distance & distance - 1 == 0:
                ancestors.append(node)
        return _blank, (ancestors[::-1],), (None, {name: getattr(self, name) for name in self.__slots__})


@pickled_in("rumbo.stored")
def _blank(_: list[Node]) -> Node:
    return Node.__new__(Node)


def last_node(route: Route) -> Node:
    node = Node(route.states[0], route.costs[0], route.estimates[0])
    for state, g, h, action in zip(
        route.states[1:], route.costs[1:], route.estimates[1:], route.actions, strict=True
    ):
        node = Node(state, g, h, node, action)
    return node


class Views:
    """A `Node` for each number in a loop's table, kept only where something will look at them."""

    def __init__(self, space: Space):
        self.space = space
        self.nodes: dict[int, Node] = {}
        self.states: dict[int, Any] = {}  # as the space has them

    def decoded(self, cost: Any) -> Any:
        return self.space.decode_cost(cost) if isinstance(cost, Real) else cost

    def make(self, parent: int, state: State, g: Cost, h: Cost, action: Any) -> Node:
        space = self.space
        node = Node(space.decode(state), space.decode_cost(g), self.decoded(h), self.nodes.get(parent))
        if parent >= 0:
            node.action = space.decode_action(
                action if space.action_kind else None, self.states[parent], state
            )
        return node

    def add(self, number: int, parent: int, state: State, g: Cost, h: Cost, action: Any) -> None:
        self.nodes[number] = self.make(parent, state, g, h, action)
        self.nodes[number].number = number
        self.states[number] = state
