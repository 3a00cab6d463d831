"""A problem, as the user describes it."""

from collections.abc import Callable, Iterable, Mapping
from types import FunctionType
from typing import TYPE_CHECKING, Any, Generic

from rumbo.core.errors import ProblemError, brief
from rumbo.core.limits import Limits
from rumbo.core.pickles import pickled_in
from rumbo.core.searchable import Searchable
from rumbo.core.types import StateT
from rumbo.engine.engine import Engine
from rumbo.engine.policy import Account, account_of_functions
from rumbo.paths.space.base import Space
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.paths.space.mappings import Estimates, checked
from rumbo.paths.space.overestimates import Overestimate, overestimate_in

if TYPE_CHECKING:
    from rumbo.paths.options import Options
    from rumbo.paths.result import Result
    from rumbo.paths.strategy import Strategy

Function = Callable[..., Any] | Mapping[Any, Any]
Successors = Callable[[StateT], Iterable[StateT]] | Mapping[StateT, Iterable[StateT]]
OfState = Callable[[StateT], Any] | Mapping[StateT, Any]
_ABSENT: Any = object()  # None is a state like any other
_FUNCTIONS = (
    "is_goal",
    "successors",
    "cost",
    "edges",
    "heuristic",
    "key",
    "predecessors",
    "reverse_edges",
    "resources",
    "goal_cost",
)


@pickled_in("rumbo")
class Problem(Searchable, Generic[StateT]):
    """Where to begin, where to end, and the moves between. A mapping may stand for any function.

    Args:
        start, starts: a state, or several.
        goal, goals, is_goal: a state, several, or a test `f(state)`.
        successors: `f(state)` gives states. Each step costs 1, or `cost(state, next)`.
        edges: `f(state)` gives `(next, cost)` or `(next, cost, action)`.
            A cost is a number, or a tuple of numbers that are added item by item and compared in order.
        goal_cost: `f(state)` is paid on stopping at that goal.
        negative: costs may be negative. The default strategy is then `BellmanFord()`.
        heuristic: `f(state)` estimates the cost left, and `inf` marks a dead end. A result is only proven
            best if it never overestimates. That is checked where it and the moves are both mappings.
        key: `f(state)`, hashable. States with equal keys count as one.
        resources: `f(state)` gives a tuple of numbers. Of two nodes with one key, one that costs no more and
            has at least as much of each drops the other.
        approximate: the heuristic may overestimate, or the key merges unlike states.
        predecessors, reverse_edges: as `successors` and `edges`, for the moves that lead to a state.
        show: `f(state)` gives the text that stands for a state when a result is printed.

    >>> from rumbo import search
    >>> search(Problem(start=1, goal=10, successors=lambda n: [n + 1, 2 * n])).path
    [1, 2, 4, 5, 10]
    """

    family = "path"
    # A built-in space, and a problem that release 0.1.0 pickled, do not set these.
    resources: OfState[StateT] | None = None
    goal_cost: OfState[StateT] | None = None
    negative = False

    def __init__(
        self,
        *,
        start: StateT = _ABSENT,
        starts: Iterable[StateT] | None = None,
        goal: StateT = _ABSENT,
        goals: Iterable[StateT] | None = None,
        is_goal: OfState[StateT] | None = None,
        successors: Successors[StateT] | None = None,
        cost: Function | None = None,
        edges: OfState[StateT] | None = None,
        heuristic: OfState[StateT] | None = None,
        key: OfState[StateT] | None = None,
        approximate: bool = False,
        predecessors: Successors[StateT] | None = None,
        reverse_edges: OfState[StateT] | None = None,
        show: Callable[[StateT], str] | None = None,
        resources: OfState[StateT] | None = None,
        goal_cost: OfState[StateT] | None = None,
        negative: bool = False,
    ):
        # Some programs make millions of problems, so nothing is called for the parts that are usually left out.
        if starts is not None:
            _at_most_one(start=start is not _ABSENT, starts=True)
        if goals is not None or (is_goal is not None and goal is not _ABSENT):
            _at_most_one(goal=goal is not _ABSENT, goals=goals is not None, is_goal=is_goal is not None)
        if edges is not None and successors is not None:
            _at_most_one(successors=True, edges=True)
        if predecessors is not None and reverse_edges is not None:
            _at_most_one(predecessors=True, reverse_edges=True)
        if edges is not None and cost is not None:
            _at_most_one(cost=True, edges=True)
        if successors is None and edges is None:
            raise ProblemError("give the moves: successors=f(state), or edges=f(state) with their costs")
        if predecessors is not None and edges is not None:
            raise ProblemError("predecessors= would lose the costs of edges=; give reverse_edges= instead")
        is_plain = starts is None and start is not _ABSENT and not callable(start)
        self.starts: list[StateT] = [start] if is_plain else _states("start", start, starts) or []
        if not self.starts:
            raise ProblemError("give where to begin: start=state, or starts=[...] with at least one")
        self.goals: list[Any] | None = None if goal is _ABSENT else [goal]
        if goals is not None or callable(goal):
            self.goals = _states("goal", goal, goals)
        self.is_goal, self.successors, self.cost, self.edges = is_goal, successors, cost, edges
        self.heuristic, self.key, self.approximate = heuristic, key, bool(approximate)
        self.predecessors, self.reverse_edges, self.show = predecessors, reverse_edges, show
        self.resources, self.goal_cost, self.negative = resources, goal_cost, bool(negative)
        is_usual = cost is key is predecessors is reverse_edges is resources is goal_cost is None
        if not (
            is_usual
            and type(successors if edges is None else edges) is FunctionType
            and (heuristic is None or type(heuristic) is FunctionType)
            and (is_goal is None or type(is_goal) is FunctionType)
        ):
            self._check_functions()
        if heuristic is not None and hasattr(heuristic, "check_start"):  # as a pattern database has
            heuristic.check_start(self.starts[0])

    def _check_functions(self) -> None:
        for name in _FUNCTIONS:
            given = getattr(self, name)
            if given is None or type(given) is FunctionType:
                continue
            if not (callable(given) or isinstance(given, Mapping)):
                hint = "; states go under goals=" if name == "is_goal" else ""
                raise ProblemError(f"{name}= takes a function or a mapping, not {brief(given)}{hint}")
            if isinstance(given, Mapping) and name not in ("is_goal", "key", "resources"):
                setattr(self, name, checked(name, given, self.starts + (self.goals or []), self.negative))

    @property
    def start(self) -> StateT:
        return self.starts[0]

    def replace(self, **changes: Any) -> "Problem[StateT]":
        """A problem like this one, but for the parts given.

        What they would make untrue goes, unless it is given again: the heuristic with a new end, and the
        moves backwards with new moves.
        """
        parts = {
            name: getattr(self, name)
            for name in ("starts", "goals", *_FUNCTIONS, "approximate", "show", "negative")
        }
        for rivals in (
            ("start", "starts"),
            ("goal", "goals", "is_goal"),
            ("successors", "edges"),
            ("predecessors", "reverse_edges"),
        ):
            if changes.keys() & rivals:
                parts = {name: part for name, part in parts.items() if name not in rivals}
        if changes.keys() & {"goal", "goals", "is_goal"}:
            parts["heuristic"] = None
        if changes.keys() & {"successors", "edges"}:
            parts["predecessors"] = parts["reverse_edges"] = None
        if "edges" in changes:
            parts["cost"] = None
        return Problem(**{**parts, **changes})

    @property
    def has_checkable_heuristic(self) -> bool:
        """Whether the moves and the heuristic are both tables, so that nothing need be taken on trust."""
        moves = self.successors if self.edges is None else self.edges
        owner = getattr(moves, "__self__", None)  # `replace` gives a graph's moves as a method of its problem
        listed = isinstance(moves, Mapping) or (isinstance(owner, Problem) and owner.moves_are_listed)
        return listed and isinstance(self.heuristic, Mapping) and self.resources is None

    def overestimate(self) -> Overestimate | None:
        """Where the heuristic overestimates, if anywhere. Only for a problem with a checkable heuristic."""
        table = self.heuristic
        assert isinstance(table, Mapping)
        if not isinstance(table, Estimates):  # The problem was pickled by release 0.1.0.
            table = Estimates(table)
        parts = self.successors, self.edges, self.cost, self.goal_cost, list(self.goals or ())
        if self.is_goal is not None or self.key is not None or any(map(callable, parts)):
            return overestimate_in(table, FunctionSpace(self))  # they may answer differently next time
        if table.last_check is None or table.last_check[0] != parts:
            table.last_check = parts, overestimate_in(table, FunctionSpace(self))
        return table.last_check[1]

    # A built-in space is a subclass that overrides what follows.

    heuristic_is_proven = False  # the space makes its own heuristic, which never overestimates
    dead_ends_are_proven = (
        False  # though it is approximate, a search that runs out of states proves that there is no path
    )
    limit_met: str | None = None  # the limit that `prepared_for` met, with which the search ends at once
    moves_are_listed = False  # `edges` only reads a table, such as a graph or a grid
    outward: Callable[[Any], Any] | None = None
    """Turns a state into what results list, where several states are the same place to the user."""

    def space(self, engine: Engine) -> Space:
        """The problem as the loops see it. Each search asks for its own."""
        if engine.compiled:
            with engine.lowering(self.account()):
                from rumbo.paths.space.lowered.space import lower_problem

                return lower_problem(self)
        return FunctionSpace(self)

    def cost_width(self) -> int | None:
        """The items in a tuple cost, 0 for numbers, or None if no start has a move to tell by."""
        return FunctionSpace(self).find_cost_width()

    def with_bounds(self, compile: bool | None) -> "Problem":
        """This problem with a heuristic for each item of its costs, if the space can work one out."""
        return self

    def account(self) -> Account | None:
        """With compile=None, this decides when the search goes over to machine code. None means never."""
        if type(self).space is not Problem.space:  # A space of its own is compiled unchecked, so it must ask.
            return None
        return account_of_functions(self.successors, self.edges, self.heuristic, self.is_goal)

    def prepared_for(self, strategy: "Strategy", options: "Options") -> "Problem":
        """The problem to search, for a space with work to do first. What that takes comes off the options' limits."""
        return self

    def strategy_for(self, options: "Options") -> "Strategy | None":
        """As `default_strategy`, for a space whose own way does not take every option."""
        return self.default_strategy()

    def default_strategy(self) -> "Strategy | None":
        """The fastest way to a cheapest path, where the space knows better than the general rule."""
        return None

    def trial(self, strategy: "Strategy") -> int | None:
        """The steps to search before `sharper` is first asked, or None never to ask."""
        return None

    def sharper(self, seconds: float, seconds_left: float, max_memory: int | None) -> "Problem | None":
        """This problem with a better heuristic, if that pays now that the search has taken `seconds` more.

        The search then begins again, and so do its counts.
        """
        return None

    def refutation(self) -> str | None:
        """Why there is no path, if that is known without a search."""
        return None

    def shortcut(self, compile: bool = False) -> "Result | None":
        """The answer to `search(problem)` with no strategy or option, if there is a leaner way to it."""
        return None

    def shortcut_within(self, limits: Limits) -> "Result | None":
        """As `shortcut`, or None if the answer does not come well within the limits."""
        return None

    # How it is studied and drawn

    heuristic_names: tuple[str, ...] = ()
    """The heuristics that `with_heuristic` knows by name."""
    drawn_without_trace = False
    """Whether a notebook shows a picture of a result that has no trace, and not a table."""
    strategy_to_draw: str | None = None
    """The strategy of `rumbo show`, where the default one would leave little to see."""
    tile_columns: int | None = None
    """The width of the board, if a state is a flat tuple of numbered tiles in which 0 is the blank."""

    def with_heuristic(self, heuristic: Any) -> "Problem":
        """This problem with another heuristic: a function, a mapping, None, or one of `heuristic_names`."""
        if isinstance(heuristic, str):
            raise ProblemError(
                f"this problem has no heuristics by name; give a function for {brief(heuristic)}"
            )
        return self.replace(heuristic=heuristic)

    def with_start(self, start: Any) -> "Problem":
        """This problem from another start."""
        return self.replace(start=start)

    @property
    def is_listed(self) -> bool:
        return isinstance(self.edges or self.successors, Mapping)

    def pictures(self) -> list[str]:
        """The kinds of picture that it has, the best first.

        Any problem can have "tree", "graph" and "steps". A "map" is drawn from its `grid` or its `graph`, and
        a "tour" from its `cities`, `coordinates` and `distance`.
        """
        return ["tree", "graph", "steps"]

    def sketch(self, result: "Result") -> list[str] | None:
        """Lines of text that show a solution better than the list of its states does."""
        return None

    def street_map(self) -> Any:
        """The graph whose nodes a result's path lists, if there is one."""
        return None


def _at_most_one(**given: bool) -> None:
    if sum(given.values()) > 1:
        raise ProblemError("give only one of " + " and ".join(f"{name}=" for name in given if given[name]))


def _states(name: str, one: Any, several: Iterable[Any] | None) -> list[Any] | None:
    if several is None:
        if callable(one) and hasattr(one, "__code__"):
            hint = "; a test goes under is_goal=" if name == "goal" else ""
            raise ProblemError(f"{name}= takes a state, not a function{hint}")
        return None if one is _ABSENT else [one]
    if isinstance(several, str | bytes) or not isinstance(several, Iterable):
        raise ProblemError(f"{name}s= takes a list of states; for the one state {brief(several)} use {name}=")
    return list(several)
