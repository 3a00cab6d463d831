"""The rules by which nodes are split: users' turn costs, banned sequences of arcs, and no through traffic."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError, brief
from rumbo.spaces.graph.storage.arcs import Arcs
from rumbo.spaces.graph.storage.edges import checked_costs
from rumbo.spaces.graph.turns.turns import Memory, Turns

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph

TurnCosts = Mapping[tuple[Any, Any, Any], Any] | Callable[[Any, Any, Any], Any]
Rows = dict[int, tuple[Any, ...]]  # for an arc, the cost of turning into each arc that leaves its head
Check = Callable[[list[Any], Callable[[int], Any]], Sequence[Any]]  # is given costs, and the turn of each

MOST_TURNS = 100_000_000
_ROOT, _OUTSIDE = 0, -1


def checked_turn_costs(costs: list[Any], turn_at: Callable[[int], Any]) -> Sequence[Any]:
    return checked_costs(costs, lambda place, what: ProblemError(f"the turn {brief(turn_at(place))} {what}"))


def with_turn_costs(graph: "Graph", costs: TurnCosts) -> Turns:
    return split_by_rows(graph.turns or Turns.free(graph.arcs), graph.arcs, turn_rows(graph, costs))


def turn_rows(graph: "Graph", costs: TurnCosts, check: Check = checked_turn_costs) -> Rows:
    if isinstance(costs, Mapping):
        return _rows_of_mapping(graph, costs, check)
    if callable(costs):
        return _rows_of_function(graph, costs, check)
    raise ProblemError(f"with_turns takes a mapping or a function of (before, at, after), not {brief(costs)}")


def split_by_rows(turns: Turns, arcs: Arcs, rows: Rows, item: int | None = None) -> Turns:
    """Arcs into a node after which every turn costs the same share a vertex.

    Where the costs are tuples, the penalties are this `item` of them.
    """
    first, heads = arcs.first, arcs.heads
    entering = {arc: (first[heads[arc]], row) for arc, row in rows.items() if any(row)}

    def step(memory: tuple[int, tuple[Any, ...]], arc: int) -> tuple[Memory, Any] | None:
        first_arc, row = memory
        cost = row[arc - first_arc]
        if cost == math.inf:
            return None
        return entering.get(arc), (cost[item] if item is not None and cost != 0 else cost)

    return turns.split(entering, step)


def _rows_of_mapping(graph: "Graph", costs: Mapping[Any, Any], check: Check) -> Rows:
    arcs, turns = graph.arcs, list(costs)
    rows: dict[int, list[Any]] = {}
    for turn, cost in zip(turns, check(list(costs.values()), turns.__getitem__), strict=True):
        if not isinstance(turn, tuple) or len(turn) != 3:
            raise ProblemError(f"a turn is three nodes, (before, at, after), not {brief(turn)}")
        before, at, after = graph.numbers(turn)
        arcs_in, arcs_out = arcs.between(before, at), arcs.between(at, after)
        is_u_turn = before == after  # On a one-way edge there is none to make, so its cost does no harm.
        if not (arcs_in and (arcs_out or is_u_turn)):
            tail, head = turn[1:] if arcs_in else turn[:2]
            raise ProblemError(
                f"there is no turn {brief(turn)}: no edge leads from {brief(tail)} to {brief(head)}"
            )
        for arc_in in arcs_in:
            row = rows.setdefault(arc_in, [0] * len(arcs.leaving(at)))
            for arc_out in arcs_out:
                row[arc_out - arcs.first[at]] = cost
    return {arc: tuple(row) for arc, row in rows.items()}


def _rows_of_function(graph: "Graph", cost: Callable[[Any, Any, Any], Any], check: Check) -> Rows:
    names, first, heads = list(graph.nodes), graph.arcs.first, graph.arcs.heads
    count = sum(first[head + 1] - first[head] for head in heads)
    if count > MOST_TURNS:
        raise ProblemError(f"the graph has {count:,} turns, past the limit of {MOST_TURNS:,}; give a mapping")
    head_names, rows = graph.nodes.take(heads), {}
    for tail, before in enumerate(names):
        for arc in range(first[tail], first[tail + 1]):
            at, afters = head_names[arc], head_names[first[heads[arc]] : first[heads[arc] + 1]]
            row = [cost(before, at, after) for after in afters]
            rows[arc] = tuple(check(row, lambda place: (before, at, afters[place])))  # noqa: B023
    return rows


def with_bans(
    arcs: Arcs, tails: Sequence[int], bans: Iterable[tuple[int, ...]], may_turn_round: Sequence[Any]
) -> Turns:
    """Ban each of these sequences of arcs.

    A traveller could get round a ban by turning round a few metres past it. So one who leaves a restricted place
    also remembers the last arc, up to a node where `may_turn_round` is true. Elsewhere, turning round gains nothing.
    """
    matcher, heads = _Matcher(bans), arcs.heads

    def step(memory: tuple[int, int], arc: int) -> tuple[Memory, Any] | None:
        state, last_arc = memory
        if heads[arc] == tails[last_arc] and not may_turn_round[tails[arc]]:
            return None
        state = matcher.after(state, arc)
        if state in matcher.banned:
            return None
        return (None if state == _ROOT and may_turn_round[heads[arc]] else (state, arc)), 0

    entering = {arc: (state, arc) for arc, state in matcher.children[_ROOT].items()}
    return Turns.free(arcs).split(entering, step)


class _Matcher:
    """Aho and Corasick's automaton. A state is the longest beginning of a ban that has just been followed."""

    def __init__(self, bans: Iterable[tuple[int, ...]]):
        self.children: list[dict[int, int]] = [{}]
        self.banned: set[int] = set()
        for ban in bans:
            state = _ROOT
            for arc in ban:
                state = self.children[state].setdefault(arc, len(self.children))
                if state == len(self.children):
                    self.children.append({})
            self.banned.add(state)
        self.fallbacks = [_ROOT] * len(self.children)  # the next longest such beginning
        waiting = list(self.children[_ROOT].values())
        for state in waiting:
            for arc, child in self.children[state].items():
                self.fallbacks[child] = self.after(self.fallbacks[state], arc)
                if self.fallbacks[child] in self.banned:
                    self.banned.add(child)
                waiting.append(child)

    def after(self, state: int, arc: int) -> int:
        while state != _ROOT and arc not in self.children[state]:
            state = self.fallbacks[state]
        return self.children[state].get(arc, _ROOT)


def without_through_traffic(
    turns: Turns,
    tails: Sequence[int],
    local: Container[int],
    entries: Collection[int],
    components: Sequence[int],
) -> Turns:
    """Let the `local` arcs serve only trips that begin or end on them, or that have no other way.

    `entries` are the other arcs that lead to a local one, and `components` are the strongly connected
    components without the local arcs. The memory is the component that the traveller has left. One who has left
    the largest remembers it for good, or a public driveway among the local streets would open a way through them.
    """
    entering = dict.fromkeys(entries, _OUTSIDE)
    main = Counter(components).most_common(1)[0][0]

    def step(left: int, arc: int) -> tuple[Memory, Any] | None:
        if arc in local:
            return (components[tails[arc]] if left == _OUTSIDE else left), 0
        if left == components[tails[arc]]:
            return None
        return (left if left == main else entering.get(arc)), 0

    return turns.split(entering, step)
