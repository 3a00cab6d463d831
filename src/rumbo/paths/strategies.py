"""The strategies. Most only choose an agenda for the one loop."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in
from rumbo.paths.best_first import agendas
from rumbo.paths.best_first.loop import AgendaLoop
from rumbo.paths.best_first.nodes import Nodes
from rumbo.paths.best_first.procedure import AgendaProcedure, build_loop
from rumbo.paths.best_first.ranking import Ranking
from rumbo.paths.depth_first.procedure import OneRound, Rounds
from rumbo.paths.node import Node
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.setup import Setup
from rumbo.paths.strategy import Properties, Strategy

FINITE = "in a finite space"
EVEN = "if all steps cost the same"
TRUE_H = "if h never overestimates"


def _ranked(setup: Setup, by: Any, weight: float = 1) -> Callable[[Nodes], agendas.Ranked]:
    return lambda nodes: agendas.Ranked(setup, Ranking(setup, nodes, by, weight))


@pickled_in("rumbo")
class BreadthFirst(Strategy):
    """Successors go to the back of the agenda. It finds a path of fewest steps."""

    name = "bfs"
    takes_negative_costs = True
    properties = Properties("yes", EVEN, "b^d", "b^d")

    def procedure(self, setup: Setup) -> Procedure:
        return AgendaProcedure(setup, build_loop(setup, lambda _: agendas.Queue()), "steps")


@pickled_in("rumbo")
@dataclass(frozen=True)
class DepthFirst(Strategy):
    """Successors go to the front, the first one first. `ordered` sorts them by h."""

    ordered: bool = False
    name = "dfs"
    takes_negative_costs = True
    properties = Properties(FINITE, "no", "b^m", "b·m")

    def __post_init__(self) -> None:
        self._require_choice("ordered", False, True)

    def procedure(self, setup: Setup) -> Procedure:
        def stack(nodes: Nodes) -> agendas.Stack:
            if not self.ordered:
                return agendas.Stack(setup, nodes, None)
            self._require_heuristic(setup, "use DepthFirst()")
            ties = setup.ties if callable(setup.ties) else "oldest"
            return agendas.Stack(setup, nodes, agendas.Ranked(setup, Ranking(setup, nodes, "h", ties=ties)))

        return AgendaProcedure(setup, build_loop(setup, stack, informed=self.ordered))


@pickled_in("rumbo")
class UniformCost(Strategy):
    """The lowest g goes first. With prune="paths" this is Dijkstra's algorithm, or dynamic programming."""

    name = "ucs"
    properties = Properties("yes", "yes", "nodes with g ≤ C", "nodes with g ≤ C")

    def procedure(self, setup: Setup) -> Procedure:
        return AgendaProcedure(setup, build_loop(setup, _ranked(setup, "g"), by_cost=True), "order")


@pickled_in("rumbo")
@dataclass(frozen=True, repr=False)
class Greedy(Strategy):
    """The lowest h goes first; among equals, the lowest g.

    With `deferred`, a node waits under its parent's h, and is estimated only when it is taken. With `preferred`, a
    function of the node, those for which it is true get every other turn, and many more after progress. Both are off
    unless the problem itself asks for them, as a planning task with FF does.
    """

    deferred: bool | None = None
    preferred: Callable[[Node], Any] | bool | None = None
    name = "greedy"
    takes_negative_costs = True
    properties = Properties(FINITE, "no", "b^m", "b^m")

    def __post_init__(self) -> None:
        self._require_choice("deferred", None, False, True)
        if not callable(self.preferred):
            self._require_choice("preferred", None, False, True)

    def __repr__(self) -> str:
        given = (f"{name}={value!r}" for name, value in vars(self).items() if value is not None)
        return f"Greedy({', '.join(given)})"

    def procedure(self, setup: Setup) -> Procedure:
        self._require_heuristic(setup, "use UniformCost()")
        space = setup.space
        deferred = space.dear_estimates if self.deferred is None else bool(self.deferred)
        preferred = space.prefers_moves if self.preferred is None else self.preferred
        agenda: Callable[[Nodes], agendas.Agenda] = _ranked(setup, "h")
        if preferred:
            from rumbo.paths.best_first.guidance import preferring

            agenda = preferring(setup, preferred if callable(preferred) else None, deferred)
        return AgendaProcedure(setup, build_loop(setup, agenda, informed=True, deferred=deferred))


@pickled_in("rumbo")
@dataclass(frozen=True, repr=False)
class AStar(Strategy):
    """The lowest g + weight·h goes first; among equals, the highest g, then the newest.

    A state is taken again when a cheaper path reaches it, so h need not be consistent. The cost is at most
    `weight` times the lowest. With `anytime` the search goes on to better and better solutions.

    Without `reopen` no state is expanded twice. That gives up those guarantees unless h is consistent, and the
    result's `optimal` and `bound` say what is still proven.
    """

    weight: float = 1
    anytime: bool = False
    reopen: bool = True
    name = "astar"

    def __post_init__(self) -> None:
        self._require_number("weight", 0)
        self._require_choice("anytime", False, True)
        self._require_choice("reopen", False, True)

    def __repr__(self) -> str:
        """The fingerprint of a stored batch covers this text, so `reopen` appears only if it was switched off."""
        reopen = "" if self.reopen else f", reopen={self.reopen!r}"
        return f"{type(self).__qualname__}(weight={self.weight!r}, anytime={self.anytime!r}{reopen})"

    @property
    def properties(self) -> Properties:
        if not self.reopen:
            return Properties("yes", "if h is consistent" if self.weight <= 1 else "no", "b^d", "b^d")
        if self.weight <= 1 or self.anytime:
            return Properties("yes", TRUE_H, "nodes with f ≤ C", "nodes with f ≤ C")
        return Properties("yes", "no: within weight·C", "b^d", "b^d")

    def procedure(self, setup: Setup) -> Procedure:
        if not self.reopen and (setup.prune != "paths" or setup.has_fronts or setup.max_depth is not None):
            raise ProblemError(
                'AStar(reopen=False) keeps one path to each state, so it needs prune="paths", and cannot honour '
                "max_depth, budget= or resources="
            )
        agenda = _ranked(setup, "f", self.weight)
        loop = build_loop(
            setup,
            agenda,
            informed=True,
            trusting=True,
            by_cost=True,
            improving=self.anytime,
            reopens=self.reopen,
            loop_kind=self._loop_kind(setup),
        )
        in_order = self.weight == 1 or not loop.bounds.informed
        return AgendaProcedure(setup, loop, "order" if in_order else "scan")

    def _loop_kind(self, setup: Setup) -> Callable[..., AgendaLoop]:
        if setup.space.cheap_estimates and self == AStar():
            from rumbo.paths.best_first.batch_loop import LevelLoop, goes_by_levels, suits_batches

            if suits_batches(setup) and goes_by_levels(setup):
                return LevelLoop
        return AgendaLoop


@pickled_in("rumbo")
@dataclass(frozen=True)
class BestFirst(Strategy):
    """The lowest `value(node)` goes first. A cheaper path to a state replaces the one known."""

    value: Callable[[Node], Any]
    properties = Properties(FINITE, "no", "b^m", "b^m")

    def __post_init__(self) -> None:
        if not callable(self.value):
            raise ProblemError(f"BestFirst needs a function of the node, not {brief(self.value)}")

    def procedure(self, setup: Setup) -> Procedure:
        return AgendaProcedure(
            setup, build_loop(setup, _ranked(setup, self.value), informed=True, by_cost=True)
        )


@pickled_in("rumbo")
@dataclass(frozen=True)
class Beam(Strategy):
    """Keep the `width` best of the agenda by "h", "g" or "f". With `layers`, go level by level."""

    width: int
    by: str = "h"
    layers: bool = False
    name = "beam"
    properties = Properties("no", "no", "width·b·m", "width·b·m")

    def __post_init__(self) -> None:
        self._require_number("width", 1, whole=True)
        self._require_choice("by", "h", "g", "f")
        self._require_choice("layers", False, True)

    def procedure(self, setup: Setup) -> Procedure:
        if self.by == "h":
            self._require_heuristic(setup, 'rank by="g"')
        kind, width = agendas.Layers if self.layers else agendas.Beam, min(self.width, 1 << 31)
        loop = build_loop(
            setup,
            lambda nodes: kind(setup, nodes, Ranking(setup, nodes, self.by), width),
            informed=self.by != "g",
            by_cost=self.by != "h",
        )
        return AgendaProcedure(setup, loop)


@pickled_in("rumbo")
@dataclass(frozen=True)
class AnytimeBeam(Strategy):
    """Complete anytime beam search: a beam by g + h, level by level, whose `width` doubles with each round.

    It finds better and better solutions, and ends once a round has thrown away nothing that could beat the best.
    """

    width: int = 1
    name = "cabs"
    properties = Properties(FINITE, TRUE_H, "b^m", "the last width·b·m")

    def __post_init__(self) -> None:
        self._require_number("width", 1, whole=True)

    def procedure(self, setup: Setup) -> Procedure:
        from rumbo.paths.best_first.anytime_beam import Widening

        return Widening(setup, self.width)


@pickled_in("rumbo")
@dataclass(frozen=True)
class HillClimbing(Strategy):
    """Keep only the best successor by "h", "g" or "f": a beam of one."""

    by: str = "h"
    name = "hill"
    properties = Properties("no", "no", "b·m", "b·m")

    def __post_init__(self) -> None:
        self._require_choice("by", "h", "g", "f")

    def procedure(self, setup: Setup) -> Procedure:
        if self.by == "h":
            self._require_heuristic(setup, 'rank by="g"')
        return Beam(1, self.by).procedure(setup)


@pickled_in("rumbo")
class BritishMuseum(Strategy):
    """Visit every loop-free path, and return the cheapest."""

    name = "museum"
    takes_negative_costs = True
    prune = "cycles"
    properties = Properties(FINITE, "yes", "b^m", "m")

    def procedure(self, setup: Setup) -> Procedure:
        return OneRound(setup, informed=False, improving=False)


@pickled_in("rumbo")
@dataclass(frozen=True)
class BranchAndBound(Strategy):
    """Go on after a solution while anything cheaper, by "g" or "f", may remain.

    Best first, nothing cheaper remains when a goal is taken, so it is `UniformCost()` or `AStar()`.
    """

    by: str = "f"
    depth_first: bool = False
    name = "bnb"

    def __post_init__(self) -> None:
        self._require_choice("by", "g", "f")
        self._require_choice("depth_first", False, True)

    @property
    def prune(self) -> str:
        return "cycles" if self.depth_first else "paths"

    @property
    def properties(self) -> Properties:
        if self.depth_first:
            return Properties(FINITE, TRUE_H if self.by == "f" else "yes", "b^m", "m")
        return self._best_first().properties

    def _best_first(self) -> Strategy:
        return AStar() if self.by == "f" else UniformCost()

    def procedure(self, setup: Setup) -> Procedure:
        if self.depth_first:
            return OneRound(setup, informed=self.by == "f", improving=True)
        return self._best_first().procedure(setup)


@pickled_in("rumbo")
class IterativeDeepening(Strategy):
    """Depth-first with a growing bound on depth. It finds the leftmost of the shallowest solutions."""

    name = "ids"
    takes_negative_costs = True
    prune = "cycles"
    properties = Properties("yes", EVEN, "b^d", "d")

    def procedure(self, setup: Setup) -> Procedure:
        return Rounds(setup, "depth")


@pickled_in("rumbo")
class IDAStar(Strategy):
    """Depth-first with a growing bound on g + h."""

    name = "idastar"
    prune = "cycles"
    properties = Properties("yes", TRUE_H, "paths with f ≤ C", "d")

    def procedure(self, setup: Setup) -> Procedure:
        return Rounds(setup, "cost")


@pickled_in("rumbo")
@dataclass(frozen=True)
class Focal(Strategy):
    """A*ε: of the nodes within 1 + `epsilon` times the lowest g + h, the lowest h goes first."""

    epsilon: float
    name = "focal"
    properties = Properties("yes", "no: within (1 + ε)·C", "b^d", "b^d")

    def __post_init__(self) -> None:
        self._require_number("epsilon", 0)

    def procedure(self, setup: Setup) -> Procedure:
        self._require_heuristic(setup, "use UniformCost()")
        factor = 1.0 + float(self.epsilon)
        loop = build_loop(
            setup,
            lambda nodes: agendas.Focal(setup, nodes, factor),
            informed=True,
            trusting=True,
            by_cost=True,
        )
        return AgendaProcedure(setup, loop, "scan")


@pickled_in("rumbo")
@dataclass(frozen=True)
class SMAStar(Strategy):
    """A* that forgets its worst leaves to hold at most `max_nodes`. It finds the best path that fits."""

    max_nodes: int
    name = "smastar"
    uses_dominance = False
    properties = Properties("if a path fits", "if a cheapest path fits", "b^d", "max_nodes")

    def __post_init__(self) -> None:
        self._require_number("max_nodes", 1, whole=True)

    def procedure(self, setup: Setup) -> Procedure:
        from rumbo.paths.best_first.sma_star import BoundedMemory

        return BoundedMemory(setup, self.max_nodes)


@pickled_in("rumbo")
class Bidirectional(Strategy):
    """Uniform cost from both ends, until no meeting can be cheaper than the best so far."""

    name = "bidirectional"
    properties = Properties("yes", "yes", "b^(d/2)", "b^(d/2)")

    def procedure(self, setup: Setup) -> Procedure:
        from rumbo.paths.best_first.bidirectional import BothEnds

        return BothEnds(setup)


@pickled_in("rumbo")
class BellmanFord(Strategy):
    """Successors go to the back, and a cheaper path reopens a state. Costs may be negative.

    It goes through every reachable state. A negative cycle on the way to a goal is a ProblemError, whose `cycle`
    lists the states.
    """

    name = "bellman-ford"
    takes_negative_costs = True
    uses_dominance = False
    properties = Properties(FINITE, "yes", "states·edges", "states·edges")

    def procedure(self, setup: Setup) -> Procedure:
        from rumbo.paths.best_first.bellman_ford import LabelCorrecting

        return LabelCorrecting(setup)


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class OwnAgenda(Strategy):
    """A user's agenda: a class, or an empty instance to copy, with `add(nodes)` and `take()`.

    `add` gets each list of successors. `take` gives the next node, or None if it has thrown the rest away.
    """

    agenda: Any
    takes_negative_costs = True
    properties = Properties("unknown", "unknown", "unknown", "unknown")

    def procedure(self, setup: Setup) -> Procedure:
        own = self.agenda() if isinstance(self.agenda, type) else deepcopy(self.agenda)
        loop = build_loop(setup, lambda nodes: agendas.Borrowed(setup, nodes, own), informed=True)
        return AgendaProcedure(setup, loop)
