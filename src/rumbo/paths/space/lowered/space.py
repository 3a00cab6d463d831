"""The space whose methods call a problem's lowered functions."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from math import inf
from typing import Any

from rumbo.core.errors import CompileError
from rumbo.core.numbers import DISTINCT_AS_FLOAT, EXACT_AS_FLOAT
from rumbo.core.totals import spread
from rumbo.core.types import Cost, Key, State
from rumbo.engine.engine import NEVER, Engine
from rumbo.engine.job import Outgrown
from rumbo.engine.parts import Fixed, Part
from rumbo.engine.policy import rehearsal
from rumbo.lowering.audit import Audit
from rumbo.lowering.calling import Caller, PackedMemory, as_float, as_word, call1, call4, set_word, word_at
from rumbo.lowering.defaultdicts.adding import MissedKeys, allow_misses
from rumbo.lowering.emit import unit
from rumbo.lowering.entries import STRIDE
from rumbo.lowering.model.likeness import is_alike
from rumbo.lowering.writes.unnoticed import unnoticed
from rumbo.paths.depth_first.moves import Moves
from rumbo.paths.space.base import Route, Space
from rumbo.paths.space.lowered.amounts import Vectors
from rumbo.paths.space.lowered.program import Lowered

_ROWS, _DEPTH = 8 * unit.ROWS, 8 * unit.DEPTH
_NOW, _LAST_TIME = 8 * unit.NOW, 8 * unit.LAST_TIME
# Looking ahead goes on while at least two guesses in three are right, and is tried again now and then.
_GAIN, _LOSS, _MOST_CREDIT = 16, 32, 1024
_SCANNED_AT_ONCE = 1 << 15  # states
_FIRST_UNFORESEEN = 20_000  # until then the index fits in the processor's cache


def lower_problem(problem: Any) -> Space:
    """Captured data is read anew for each search, but not when one only starts again with a wider packing."""
    outgrown = vars(problem).pop("outgrown", None)
    return LoweredSpace(outgrown or Lowered(problem, meanwhile=_rehearse if rehearsal() else None))


def _rehearse(lowered: Lowered) -> None:
    from rumbo.paths.space.lowered.stand_in import seems_small, standing_in

    if (
        (rehearse := rehearsal())
        and seems_small(lowered.problem.start)
        and not (lowered.program.defaultdicts or lowered.program.writes)
    ):
        rehearse(LoweredSpace(standing_in(lowered)))


class _Python:
    """Keeps from the weaver what only Python uses."""

    def __init__(self, lowered: Lowered, backward: bool):
        self.lowered = lowered
        self.program = lowered.program.fork() if backward else lowered.program
        # Packing a value for Python may empty the arena, so a world has a workspace of its own.
        self.searching = self.program.fork() if self.program.writes else self.program
        self.space: Any = lowered.python.backwards() if backward else lowered.python


class LoweredSpace(Space, Caller):
    dead_ends = signed = runs_unwoven = True

    def __init__(self, lowered: Lowered, backward: bool = False):
        self.backward = backward
        self.draws_lazily = False
        lowered.program.encode_all()
        self._link(lowered)
        python = self.python.space
        self.even, self.one_goal, self.informed = python.even, python.one_goal, python.informed
        self.keyed = lowered.key is not lowered.state
        self.states, self.keys = PackedMemory(lowered.state.words), PackedMemory(lowered.key.words)
        self.state_kind, self.key_kind = self.states.kind, self.keys.kind
        self.float_costs, self.float_estimates = lowered.cost.is_float, lowered.estimate.is_float
        self.cost_kind = "f8" if self.float_costs else "i8"
        self.estimate_kind = "f8" if self.float_estimates else "i8"
        self.mixed_costs = lowered.cost.is_mixed
        self.in_floats = False
        self.ceiling = Fixed(DISTINCT_AS_FLOAT if self.mixed_costs else NEVER)  # for integer costs
        self.many_ties = lowered.many_ties
        self.action_kind = "u1" if python.weighted else None  # it tells parallel edges apart
        self.in_tuples, self.negative = bool(lowered.width), bool(lowered.problem.negative)
        if self.in_tuples:
            self._read_tuples(lowered)
        self.resource_count, self.begins_with_cost = python.resource_count, python.begins_with_cost
        self.cost_offset = Fixed(8 * lowered.state.words)
        after_cost = self.cost_offset + 8 * len(lowered.costs)
        self.key_offset = Fixed(after_cost if self.keyed else 0)
        self.row_bytes = Fixed(after_cost + (8 * lowered.key.words if self.keyed else 0))
        self.tests_goal = "is_goal" in lowered.program.addresses
        self._encode_ends()
        self.end = self.spare_end = self.last_row = 0
        self.credit = -_FIRST_UNFORESEEN

    def _read_tuples(self, lowered: Lowered) -> None:
        self.python.space.require_cost_width(lowered.width, f"the first cost has {lowered.width} items")
        self.steps, self.estimates = Vectors(lowered.costs), Vectors(lowered.estimates)
        self.cost_kind = self.estimate_kind = self.steps.kind
        self.dead_end = spread(inf, lowered.width)
        self.mixed_costs = any(role.is_mixed for role in lowered.costs)
        self.many_ties = self.runs_unwoven = False

    def _link(self, lowered: Lowered) -> None:
        self.python = _Python(lowered, self.backward)
        workspace, routines = self.python.searching.workspace, lowered.program.addresses
        self.workspace, self.argument = workspace.address, workspace.arguments
        self.result, self.rows = workspace.result, workspace.rows
        self.spare_rows, self.foreseen = workspace.spare_rows, workspace.arguments + 8 * STRIDE
        # To know which keys a defaultdict gains, the functions are called just as the interpreted search calls them.
        self.notes_keys = bool(lowered.program.defaultdicts) and not self.backward
        self.cheap_edges = not self.notes_keys
        self.looks_ahead = not (self.notes_keys or lowered.program.writes or lowered.program.calls_python)
        self.guard = Audit(lowered, self.python.program, [self.argument, self.foreseen])
        if lowered.program.may_write and lowered.program.set_order_site is None:
            self.guard.writer = _Writer(self, self.guard)
        if self.notes_keys:
            self.guard.missed = MissedKeys(self.python.searching)
        self.set_order_site = lowered.program.set_order_site
        self.tuple_estimator, self.stopper, self.resourcer = (
            routines.get(name, 0) for name in ("tuple_estimate", "goal_cost", "resources")
        )
        self.expander = routines["expand_back" if self.backward else "expand"]
        self.keyer, self.goal_test, self.estimator, self.appraiser, self.valuer = (
            routines.get(name, 0) for name in ("key", "is_goal", "estimate", "worth", "value")
        )

    def _encode_ends(self) -> None:
        lowered = self.python.lowered
        goal = lowered.goal_keys[0] if self.one_goal else None
        self.goal = self._encoded(self.keys, lowered.key, goal) if self.one_goal else 0

    def _encoded(self, memory: PackedMemory, role: Any, value: Any) -> Any:
        words = self.python.program.fits(role, value)
        if words is None:
            raise CompileError("the function of the node changes the kind of the states; use compile=False")
        return memory.value_of(words)

    def expand(self, state: State) -> None:
        self.last_row = 0
        if self.notes_keys:
            self._expand_noting_keys(state)
        elif self.spare_end != 0 and self.states[self.foreseen] == state:
            self.rows, self.spare_rows = self.spare_rows, self.rows
            self.end, self.spare_end = self.spare_end, 0
            self.credit = min(self.credit + _GAIN, _MOST_CREDIT)
        else:
            set_word(self.workspace + _ROWS, self.rows)
            self.end = self.rows + self.row_bytes * self.ask(self.expander, state)
            self.credit += 1

    def _expand_noting_keys(self, state: State) -> None:
        """The routine moves the clock on with each move that it gives. It is put back, for `edges` to do the same."""
        now = word_at(self.workspace + _NOW) + 1
        allowed = word_at(self.workspace + _LAST_TIME)
        set_word(self.workspace + _NOW, now)
        if self.draws_lazily:  # Python is only sure to draw the first move.
            set_word(self.workspace + _LAST_TIME, min(allowed, now + 1))
        set_word(self.workspace + _ROWS, self.rows)
        self.end = self.rows + self.row_bytes * self.ask(self.expander, state)
        set_word(self.workspace + _LAST_TIME, allowed)
        set_word(self.workspace + _NOW, now)

    def foresee(self, state: State) -> Iterator[Any]:
        """Expand the likely next state now, while the index is fetched for this one, if guesses have been good."""
        if self.credit > 0 and (self.spare_end == 0 or self.states[self.foreseen] != state):
            if self.spare_end != 0:
                self.credit -= _LOSS
            self.states[self.foreseen] = state
            set_word(self.workspace + _ROWS, self.spare_rows)
            row = self.spare_rows
            self.spare_end = row + self.row_bytes * call1(self.expander, self.workspace, self.foreseen)
            if word_at(self.workspace) != 0:  # it may never be expanded, and will fail again if it is
                set_word(self.workspace, 0)
                set_word(self.workspace + _DEPTH, 0)
                self.spare_end, self.credit = 0, -_MOST_CREDIT
            while row < self.spare_end:
                yield self.keys[row + self.key_offset]
                row += self.row_bytes

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        row, number = self.rows, 0
        while row < self.end:
            if self.keyed:
                self.last_row = row
            yield self.states[row], self.cost_at(row + self.cost_offset), number & 255
            row += self.row_bytes
            number += 1
            if self.notes_keys:
                set_word(self.workspace + _NOW, word_at(self.workspace + _NOW) + 1)

    def cost_at(self, address: int) -> Cost:
        if self.in_tuples:
            return self.steps[address]
        return as_float(word_at(address)) if self.float_costs else word_at(address)

    def rows_aside(self, routine: int, state: State) -> int:
        """Call a routine that gives a few rows. They go to `result`, since the moves may still be in use."""
        set_word(self.workspace + _ROWS, self.result)
        return self.ask(routine, state)

    def goal_cost(self, state: State) -> Iterator[Cost]:
        if self.rows_aside(self.stopper, state) != 0:
            yield self.cost_at(self.result)

    def start_cost(self, start: State) -> Cost:
        if not self.begins_with_cost:
            return 0
        self.rows_aside(self.stopper, start)
        return self.cost_at(self.result)

    def resources(self, state: State) -> Iterator[Any]:
        self.rows_aside(self.resourcer, state)
        for at in range(self.resource_count):
            yield as_float(word_at(self.result + 8 * at))

    def key(self, state: State) -> Any:
        if not self.keyed:
            return state
        # A child's key was worked out along with it.
        place = self.last_row + self.key_offset
        if self.last_row == 0 or self.states[self.last_row] != state:
            self.ask(self.keyer, state)
            place = self.result
        return self.keys[place]

    def is_goal(self, state: State, key: Key) -> bool:
        if self.tests_goal:
            return self.ask(self.goal_test, state) != 0
        return self.one_goal and key == self.goal

    def estimate(self, state: State) -> Cost:
        if not self.informed:
            return 0
        if self.in_tuples:
            return (
                self.estimates[self.result] if self.rows_aside(self.tuple_estimator, state) else self.dead_end
            )
        word = self.ask(self.estimator, state)
        if self.in_floats and not self.float_estimates and abs(word) >= EXACT_AS_FLOAT:
            raise self.too_costly()
        return as_float(word) if self.float_estimates else word

    def worth(self, state: State) -> Any:
        return as_float(self.ask(self.appraiser, state))

    def total(self, cost: Any, step: Any) -> Cost:
        if self.in_tuples:
            if self.steps.might_round(cost + step):
                raise self.too_costly()
            return cost + step
        if self.negative and (self.mixed_costs or not self.float_costs) and cost + step <= -self.ceiling:
            raise self.too_costly()
        if not self.float_costs and cost + step >= self.ceiling:
            raise self.too_costly()
        # Among mixed costs, one that is over the ceiling already is a float in Python too.
        if self.mixed_costs and cost + step >= self.ceiling and max(cost, step) < self.ceiling:
            raise self.too_costly()
        return cost + step

    def prepare_for_floats(self) -> None:
        self.in_floats = True
        is_mixed = self.mixed_costs or self.python.lowered.estimate.is_mixed
        self.ceiling = Fixed(DISTINCT_AS_FLOAT if is_mixed else EXACT_AS_FLOAT)

    def too_costly(self) -> BaseException:
        limit = f"2**{self.ceiling.bit_length() - 1}"
        if self.in_tuples:
            message = (
                "an integer in a tuple of costs passed 2**38; use smaller costs, floats, or compile=False"
            )
        elif self.ceiling == NEVER:
            message = f"the cost of a path passed {limit}; use smaller costs, floats, or compile=False"
        else:
            message = (
                f"an integer cost or estimate passed {limit}, and compiled code would round it among the "
                "floats; use only integers, only floats, or compile=False"
            )
        problem = self.python.lowered.problem
        for function in (problem.cost, problem.edges, problem.heuristic):
            if (code := getattr(function, "__code__", None)) is not None:
                return CompileError(message, code.co_filename, code.co_firstlineno)
        return CompileError(message)

    def failure(self) -> BaseException:
        missed = self.guard.missed if isinstance(self.guard, Audit) else None
        try:
            if missed is not None:
                missed.collect()
        except CompileError as error:
            return error
        failure = self.python.lowered.failure(self.python.searching)
        if missed is not None and not isinstance(failure, CompileError | Outgrown):
            missed.add()  # The search ends with the user's own exception, and does not begin again.
        return failure

    def starts(self) -> list[Any]:
        role = self.python.lowered.state
        return [self._encoded(self.states, role, state) for state in self.python.space.starts()]

    def moves(self, engine: Engine, may_return: bool) -> Moves:
        self.draws_lazily = self.python.lowered.draws_lazily = True
        return super().moves(engine, may_return)

    def on_worker(self) -> None:
        allow_misses(self.python.program.workspace, False)

    def twin(self, problem: Any, engine: Engine) -> Space | None:
        lowered = copy(self.python.lowered)
        if self.notes_keys or lowered.program.writes or lowered.program.calls_python:
            return None
        lowered.program = lowered.program.fork()
        return LoweredSpace(lowered)

    def backwards(self) -> Space:
        lowered = self.python.lowered
        lowered.python.backwards()
        if lowered.backward_error:
            raise lowered.backward_error
        if lowered.program.writes:
            raise lowered.program.refusal_of_writes("in a search that also goes backwards")
        return LoweredSpace(lowered, backward=True)

    def replay(self, paused: Any) -> Any:
        from rumbo.paths.space.lowered.replay import Replay

        problem = self.python.lowered.problem
        if self.in_tuples or problem.goal_cost is not None or problem.resources is not None:
            return None
        return (
            Replay(self.python.lowered, paused)
            if self.set_order_site is None and not self.python.program.leaves_links_out
            else None
        )

    def require_cost_width(self, width: int, reason: str) -> None:
        if width != self.python.lowered.width:  # It is no mistake if there are no moves at all.
            self.python.space.find_cost_width()
            self.python.space.require_cost_width(width, reason)

    def stop_at_end(self, route: Route) -> Route:
        with unnoticed(self.python.program):
            stopped: Route = self.python.space.stop_at_end(route)
        return stopped

    def valuation(self, value: Callable[[Any], Any]) -> Part:
        lowered = self.python.lowered
        if lowered.value is not value:
            self._link(Lowered(lowered.problem, value, like=lowered))
            self._encode_ends()
        return _Valuation(self)

    def encode(self, value: Any) -> Any:
        """The inverse of `decode`, for a state that another worker's space gave."""
        lowered = self.python.lowered
        words = self.python.program.fits(lowered.state, value)
        if words is None:
            lowered.program = lowered.program.fork()
            lowered.program.encode(lowered.state, value)
            lowered.problem.outgrown = lowered
            raise Outgrown
        return self.states.value_of(words)

    def decode(self, state: State) -> Any:
        return self.python.program.decode(self.python.lowered.state, self.states.words_of(state))

    def decode_all(self, states: Any, nodes: Sequence[int]) -> list[Any]:
        view, size, words = states.view(), self.states.words, array("q")
        if isinstance(nodes, range) and nodes.step == 1:
            words.frombytes(view[size * nodes.start : size * nodes.stop].tobytes())
        elif size == 1:
            words.extend(map(view.__getitem__, nodes))
        else:
            words.frombytes(b"".join([view[size * node : size * node + size] for node in nodes]))
        return self.python.program.decode_all(self.python.lowered.state, words)

    def places_of(self, state: Any, states: Any) -> Iterator[int]:
        words = None if self.keyed else self.python.program.find_words(self.python.lowered.state, state)
        if words is None:
            return
        wanted = array("q", words).tobytes()
        for first in range(0, len(states), _SCANNED_AT_ONCE):
            block = states.view()[first * len(words) : (first + _SCANNED_AT_ONCE) * len(words)].tobytes()
            at = -1
            while (at := block.find(wanted, at + 1)) >= 0:
                if at % len(wanted) == 0:
                    yield first + at // len(wanted)

    def require_exact_values(self) -> None:
        if self.mixed_costs:
            raise CompileError("some costs are integers and some are floats; make them all floats")
        if not self.python.program.decodes_exactly(self.python.lowered.state):
            raise CompileError("the states hold values of several classes in one place, such as True and 1")

    def decode_cost(self, cost: Any) -> Any:
        if self.in_tuples and cost is not None:
            return self.steps.decoded(cost)
        return inf if type(cost) is int and cost >= NEVER else cost

    def decode_action(self, action: Any, state: State, child: State) -> Any:
        key = self.python.space.key
        wanted = key(self.decode(child))
        edges = enumerate(self.python.space.edges(self.decode(state)))
        return min(
            ((at % 256 != action, at, edge[2]) for at, edge in edges if key(edge[0]) == wanted),
            default=[None],
        )[-1]

    def reader(self) -> Callable[[], Space]:
        """A workspace takes 200 MB of address space, so it is let go, and each reading has a new one."""
        idle = copy(self)
        idle.guard, idle.python = None, copy(self.python)
        idle.python.program = idle.python.searching = program = copy(self.python.program)
        del program.workspace
        idle.python.lowered = copy(self.python.lowered)
        idle.python.lowered.program = program

        def reopened() -> Space:
            space = copy(idle)
            space.python = copy(idle.python)
            space.python.program = program.fork()
            return space

        return reopened

    def narrate(self, route: Route) -> Route:
        python, states = self.python, list(map(self.states.words_of, route.states))
        estimates = list(map(self.decode_cost, route.estimates))
        found = Route(states, route.actions, route.costs, estimates)
        with unnoticed(python.program):
            told = python.lowered.retell(python.program, python.space, found)
            # Compiled code keeps no actions, so nothing else would show that they count the calls.
            if python.program.writes and python.space.weighted:
                again = python.lowered.retell(python.program, python.space, found)
                if not is_alike(told.actions, again.actions):
                    raise python.program.refusal_of_writes("that the actions of the moves depend on")
        return told


class _Writer:
    """What a ledger asks of the space."""

    def __init__(self, space: LoweredSpace, audit: Audit):
        self._space, self._audit, self.searching = space, audit, space.python.searching
        self._shared: Any = None

    @property
    def is_full(self) -> bool:
        return self.searching.writes and bool(self.searching.workspace.world.is_full)

    def load_world(self) -> None:
        if self.searching.writes:
            self.searching.load_world()
            self._shared = self.searching.shared_with_python()

    def write_world_back(self) -> None:
        if self.searching.writes:
            self.searching.write_world_back()
            self._audit.forget_data()

    def check_shared_data(self) -> None:
        if self._shared is not None and not self._shared.is_current():
            raise self.searching.refusal_of_writes("that compiled code reads too")

    def check_history(self) -> None:
        self.searching.check_history(self._space.draws_lazily)


class _Valuation(Part):
    def __init__(self, space: LoweredSpace):
        self.space = space

    def value(self, state: State, g: Cost, h: Cost, depth: int) -> float:
        space = self.space
        space.states[space.argument] = state
        cost = as_word(g) if space.float_costs else g
        estimate = as_word(h) if space.float_estimates else h
        answer = call4(space.valuer, space.workspace, space.argument, cost, estimate, depth)
        if word_at(space.workspace) != 0:
            raise space.failure()
        return as_float(answer)
