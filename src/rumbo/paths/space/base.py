"""What the loops need from a problem, in either engine."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import CompileError, ProblemError
from rumbo.core.types import Cost, Key, State
from rumbo.engine.containers import Index
from rumbo.engine.engine import Engine
from rumbo.engine.job import Guard
from rumbo.engine.parts import Column, Kind, Part
from rumbo.engine.vectors import width_of

if TYPE_CHECKING:
    from rumbo.paths.depth_first.moves import Moves

ROUTE_STEP_BYTES = 150  # about what one step of a Route takes, as Python's objects


@dataclass
class Route:
    """A path, with the cost so far and the estimate at each of its states."""

    states: list[Any]
    actions: list[Any]
    costs: list[Any]
    estimates: list[Any]


def gathered(column: Any, places: Sequence[int]) -> list[Any]:
    """The items at these places of a column of either engine."""
    if isinstance(places, range) and places.step == 1:
        return list(column[places.start : places.stop])
    return list(map(indexable(column).__getitem__, places))


def indexable(column: Any) -> Any:
    """The column, or a view of it that Python indexes far more quickly. The view lasts until the column grows."""
    return column if getattr(column, "words", 1) else column.view()


class Space(Part):
    """A problem as the loops see it. Only `starts`, `edges` and `is_goal` must be written.

    A space may store states in its own form, which `decode` turns into the user's. In compiled code that
    form is an integer or a tuple of integers.
    """

    state_kind: Kind = "i8"
    key_kind: Kind = "i8"
    cost_kind: Kind = "i8"  # it must hold the cost of a whole path
    estimate_kind: Kind = "i8"
    action_kind: Kind | None = None  # None: actions are not stored, and `narrate` may work them out

    keyed = False  # `key` differs from the state
    informed = False  # there is an `estimate`
    dead_ends = False  # an estimate may be `engine.infinity(estimate_kind)`
    signed = False  # an estimate may be negative
    even = False  # all steps cost the same
    one_goal = False  # just one key is a goal, so a loop-free path that passes it ends nowhere
    many_ties = True  # costs and estimates take few distinct values
    cheap_edges = False  # going through `edges` twice costs less than a miss of the cache
    cheap_estimates = False  # `estimate_after` is as cheap, and `edges` works without a call of `expand`
    looks_ahead = False  # there is a `foresee`
    resource_count = 0  # how many numbers `resources` yields
    dear_estimates = False  # a greedy search does better to estimate only the nodes that it takes
    prefers_moves = False  # there is an `is_preferred`
    has_free_steps = False  # no step costs anything, and `worth` is what counts
    stores_edges = (
        False  # `edges` only reads tables, without a call of `expand`, and there is a `prefetch_edges`
    )
    undoable = False  # most states have their parent among their successors
    decodes_alike = False  # several keys are one state to the user, as a cell is whatever the heading

    runs_unwoven = False
    """Whether its methods also work as plain Python in the compiled engine."""
    guard: Guard | None = None
    set_order_site: tuple[str | None, int | None] | None = None
    """The file and line at which the moves take an order that is not Python's, if they do."""

    def starts(self) -> list[Any]:
        """Called from Python."""
        raise NotImplementedError

    def expand(self, state: State) -> None:
        """Called once for a state, before `edges`."""

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        """Yield (successor, cost, action). A cost is finite and not negative."""
        raise NotImplementedError

    def foresee(self, state: State) -> Iterator[Any]:
        """Yield the keys of the successors of a state that will probably be expanded next, or nothing."""
        raise NotImplementedError

    def prefetch_edges(self, later: State, sooner: State) -> None:
        """The edges of these two states will be wanted. Only called in compiled code."""
        raise NotImplementedError

    def is_goal(self, state: State, key: Key) -> bool:
        raise NotImplementedError

    def key(self, state: State) -> Any:
        return state

    def estimate(self, state: State) -> Cost:
        return 0

    def estimate_after(self, state: State, estimate: Any, action: Any, child: State) -> Cost:
        """The child's estimate, for a space that can work it out sooner from its parent's."""
        return self.estimate(child)

    def advise(self, state: State) -> Cost:
        """The estimate of a state that is about to be expanded. This also gets `is_preferred` ready."""
        return self.estimate(state)

    def is_preferred(self, action: Any) -> bool:
        """Whether a move from the state that was last advised on looks better than the others."""
        raise NotImplementedError

    def total(self, cost: Any, step: Any) -> Cost:
        """The cost after one more step, for a space that must guard against overflow."""
        return cost + step

    def start_cost(self, start: State) -> Cost:
        """What a path has cost when it begins."""
        return 0

    def goal_cost(self, state: State) -> Iterator[Cost]:
        """Yield the cost of stopping at this goal, unless that is infinite. Only `Stopping` asks."""
        raise NotImplementedError

    def resources(self, state: State) -> Iterator[Any]:
        """Yield the amounts of which it is better to have more."""
        raise NotImplementedError

    def worth(self, state: State) -> Any:
        """The value to maximize, where the problem has one."""
        raise NotImplementedError

    # The rest is called from Python.

    def require_cost_width(self, width: int, reason: str) -> None:
        """Raise ProblemError, now or when one is met, for costs that do not have so many items. A number has 0."""
        if (own := width_of(self.cost_kind)) != width:
            raise ProblemError(f"each cost is {f'a tuple of {own}' if own else 'a number'}, but {reason}")

    def stop_at_end(self, route: Route) -> Route:
        """A narrated route, with the cost of stopping at its last state added to that state's own."""
        raise NotImplementedError

    def prepare_for_floats(self) -> None:
        """The loop will hold costs or estimates as floats. A compiled space must not let that round an integer."""

    def moves(self, engine: Engine, may_return: bool) -> "Moves":
        """How the depth-first loop draws successors. Unless `may_return`, a step back can be left out."""
        from rumbo.paths.depth_first.moves import BufferedMoves, LazyMoves

        return BufferedMoves(self, engine) if engine.compiled else LazyMoves(self)

    def on_worker(self) -> None:
        """This copy of the space serves a worker, whose slices no guard looks at."""

    def twin(self, problem: Any, engine: Engine) -> "Space | None":
        """A space that stores each state just as this one does, and can work beside it on another thread.

        None means that A* is not to be split, because it cannot be or would gain nothing.
        """
        return None

    def index(self, engine: Engine, keys: Column) -> Index:
        """What finds a key among those reached. A space with dense keys may know better than hashing."""
        return engine.index(keys)

    def backwards(self) -> "Space":
        """The same states and keys, with the goals as starts and every edge turned round."""
        raise ProblemError(
            "searching from the goal needs the moves backwards: give predecessors= or reverse_edges="
        )

    def replay(self, paused: Any) -> Any:
        """For the user's compiled functions, a `Replay` that leads an interpreted search to this procedure's place."""
        return None

    def valuation(self, value: Callable[[Any], Any]) -> Part:
        """A part whose `value(state, g, h, depth)`, a float, is the user's `value(node)` compiled."""
        raise CompileError("a function of the node cannot be compiled for this problem; use compile=False")

    def decode(self, state: State) -> Any:
        return state

    def decode_all(self, states: Column, nodes: Sequence[int]) -> list[Any]:
        """The states at these places of the column, in the user's terms."""
        return list(map(self.decode, gathered(states, nodes)))

    def places_of(self, state: Any, states: Column) -> Iterator[int]:
        """Some places at which the column holds this state of the user's, if they can be found without decoding."""
        return iter(())

    def require_exact_values(self) -> None:
        """Raise CompileError if a decoded state or cost might be of another class than Python's, as 1.0 for 1."""

    def decode_action(self, action: Any, state: State, child: State) -> Any:
        """`action` is None where actions are not stored."""
        return action

    def decode_cost(self, cost: Any) -> Any:
        return cost

    def narrate(self, route: Route) -> Route:
        """The route in the user's terms."""
        states = route.states
        return Route(
            list(map(self.decode, states)),
            list(map(self.decode_action, route.actions, states, states[1:])),
            list(map(self.decode_cost, route.costs)),
            list(map(self.decode_cost, route.estimates)),
        )

    def reader(self) -> Callable[[], "Space"]:
        """A function that gives a space fit to `decode` and `narrate`. It is all that a result keeps of this one."""
        return lambda: self

    def audit(self) -> None:
        """Raise if the user's functions are seen to have misbehaved. Called before each result."""
