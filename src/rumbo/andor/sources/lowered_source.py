"""An AND/OR problem of ordinary functions, as a source for the compiled engine."""

from collections import Counter
from collections.abc import Callable, Iterator
from copy import copy
from math import inf
from typing import Any

from rumbo.andor.sources.function_source import FunctionSource
from rumbo.andor.sources.source import Source
from rumbo.core.errors import CompileError, brief
from rumbo.core.types import Cost, State
from rumbo.engine.containers import Index
from rumbo.engine.parts import Fixed
from rumbo.engine.policy import is_unasked, rehearsal
from rumbo.lowering.adapter import Adapter, require_pure
from rumbo.lowering.audit import Audit
from rumbo.lowering.calling import Caller, PackedMemory, as_float, word_at
from rumbo.lowering.model.written import WHOLE_FUNCTIONS
from rumbo.lowering.program import Program
from rumbo.lowering.registry import minds_order
from rumbo.lowering.roles import Entry, Number, Packed, Rows
from rumbo.paths.space.lowered.functions import Function, as_function, estimation, identity

_FURTHER, _FIRST, _NO_PART = range(3)  # A row holds a further part of its option, the first, or none.


def lower_andor(problem: Any) -> Source:
    """Captured data is read anew for each search, but not when one only starts again with a wider packing."""
    return LoweredSource(vars(problem).pop("outgrown", None) or _Lowered(problem))


def _expansion(options: Function, is_solved: Function) -> Function:
    """A row for each part: the part, its option's cost, and its place. Actions are left to Python."""
    in_range = estimation(identity)

    @minds_order  # Any part of an option may be its first.
    def expand(state: Any) -> Iterator[Any]:
        if is_solved(state):  # Only the random walks that size the packing ask about a solved state.
            return
        for _action, cost, parts in options(state):
            if isinstance(parts, (str, dict)) or not cost >= 0:
                raise ValueError
            if isinstance(cost, int) or cost != inf:
                place, price = _FIRST, in_range(cost)
                for part in parts:
                    yield part, price, place
                    place = _FURTHER
                if place == _FIRST:
                    yield state, price, _NO_PART

    return expand


def _test(solved: Any) -> Function:
    if callable(solved):
        return solved
    return (lambda state: state in solved) if solved else lambda state: False


class _Lowered(Adapter):
    """The program of one problem, and all that is asked of it from Python."""

    walk = "options"

    def __init__(self, problem: Any):
        require_pure(problem.key, [problem.start])
        self.problem, self.python = problem, FunctionSource(problem)
        Index().claim(self.python.key(problem.start), 0)  # raises if it cannot be hashed
        try:
            program = self._infer(problem.key)
        except CompileError:
            if not is_unasked() and not self.python.is_solved(problem.start):
                self.replay("options", problem.start)  # A malformed option is the likelier cause.
            raise
        if problem.key is None and self.state.needs_key:
            program = self._infer(identity)
        if (rehearse := rehearsal()) and program.order():
            self._rehearse(program, rehearse)
        self.program = program.load()
        self.program.wander("options")
        self._listed: tuple[Any, list[Any]] = None, []

    def _rehearse(self, program: Program, rehearse: Callable[[Source], None]) -> None:
        """Compile the loop while another process compiles the functions."""
        from rumbo.paths.space.lowered.stand_in import StandIn, seems_small

        if seems_small(self.problem.start) and not program.defaultdicts:
            twin: Any = copy(self)
            twin.program = StandIn(program)
            source = LoweredSource(twin)
            source.program = program  # The woven text is looked up by the classes of the fields too.
            rehearse(source)

    def _infer(self, key: Function | None) -> Program:
        problem, is_solved = self.problem, _test(self.problem.is_solved)
        self.state = state = Packed([problem.start])
        self.key = Packed([key(problem.start)], is_key=True) if key else state
        self.cost, self.estimate = Number(summed=True), Number(summed=True)
        rows = Rows(state, self.cost, int)
        entries = {
            "options": Entry(_expansion(problem.options, is_solved), (state,), rows, problem.options),
            "is_solved": Entry(is_solved, (state,), bool),
        }
        if key:
            entries["key"] = Entry(key, (state,), self.key)
        if problem.heuristic is not None:
            estimate = estimation(as_function(problem.heuristic, 0))
            entries["estimate"] = Entry(estimate, (state,), self.estimate, problem.heuristic)
        return Program(entries, (WHOLE_FUNCTIONS,))

    def note_outgrown(self) -> None:
        self.problem.outgrown = self

    def in_python(self, name: str, state: State, *others: Any) -> Any:
        if name != "options":
            return getattr(self.python, name)(state)
        rows = []
        for _, cost, parts in () if self.python.is_solved(state) else self.python.options(state):
            rows += [(part, cost, _FURTHER if at else _FIRST) for at, part in enumerate(parts)]
            if not parts:
                rows.append((state, cost, _NO_PART))
        return rows

    def actions(self, program: Program, words: tuple[int, ...]) -> list[Any]:
        """The actions of a state's options. The user's function is run again, so they are its own objects."""
        if self._listed[0] != (program, words):
            state = program.decode(self.state, words)
            options = list(self.python.options(state))
            if program.orders_sets:
                options = self._in_compiled_order(program, state, options)
            self._listed = (program, words), [action for action, _, _ in options]
        return self._listed[1]

    def _in_compiled_order(self, program: Program, state: State, options: list[Any]) -> list[Any]:
        def outline(cost: Any, parts: Any) -> Any:
            return cost, frozenset(Counter(map(self.python.key, parts)).items())

        drawn: list[tuple[Any, list[Any]]] = []
        for part, cost, place in program.call("options", state):
            if place != _FURTHER:
                drawn.append((cost, []))
            if place != _NO_PART:
                drawn[-1][1].append(part)
        known = {outline(*option[1:]): option for option in reversed(options)}
        if any(outline(*option) not in known for option in drawn):
            raise CompileError(
                f"the options of {brief(state)} depend on the order of a set; use min() or sorted() on it"
            )
        return [known[outline(*option)] for option in drawn]


class LoweredSource(Source, Caller):
    def __init__(self, lowered: _Lowered):
        lowered.program.encode_all()
        self.lowered, self.program = lowered, lowered.program
        workspace, routines = self.program.workspace, self.program.addresses
        self.workspace, self.argument = workspace.address, workspace.arguments
        self.result, self.rows = workspace.result, workspace.rows
        self.expander, self.test, self.keyer, self.estimator = (
            routines.get(name, 0) for name in ("options", "is_solved", "key", "estimate")
        )
        self.keyed, self.informed = lowered.key is not lowered.state, lowered.python.informed
        self.states, self.keys = PackedMemory(lowered.state.words), PackedMemory(lowered.key.words)
        self.state_kind, self.key_kind = self.states.kind, self.keys.kind
        self.float_costs, self.float_estimates = lowered.cost.is_float, lowered.estimate.is_float
        self.cost_kind = "f8" if self.float_costs else "i8"
        self.estimate_kind = "f8" if self.float_estimates else "i8"
        self.mixed_costs = lowered.cost.is_mixed
        self.cost_offset = Fixed(8 * lowered.state.words)
        self.row = self.end = 0
        self.guard, self.set_order_site = (
            Audit(lowered, self.program, [self.argument]),
            self.program.set_order_site,
        )

    def start(self) -> Any:
        return self.states.value_of(self.lowered.program.fits(self.lowered.state, self.lowered.problem.start))

    def options(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        self.row = self.rows
        self.end = self.rows + (self.cost_offset + 16) * self.ask(self.expander, state)
        while self.row < self.end:
            cost = word_at(self.row + self.cost_offset)
            yield 0, as_float(cost) if self.float_costs else cost, 0

    def parts(self, option: int) -> Iterator[Any]:
        """Yield the parts of the option in hand. This also moves `row` on to the next option."""
        while True:
            if word_at(self.row + self.cost_offset + 8) != _NO_PART:
                yield self.states[self.row]
            self.row += self.cost_offset + 16
            if self.row == self.end or word_at(self.row + self.cost_offset + 8) != _FURTHER:
                break

    def is_solved(self, state: State) -> bool:
        return self.ask(self.test, state) != 0

    def key(self, state: State) -> Any:
        if not self.keyed:
            return state
        self.ask(self.keyer, state)
        return self.keys[self.result]

    def estimate(self, state: State) -> Cost:
        word = self.ask(self.estimator, state)
        return as_float(word) if self.float_estimates else word

    def failure(self) -> BaseException:
        return self.lowered.failure(self.program)

    def reader(self) -> Callable[[], Source]:
        """A workspace takes 200 MB of address space, so it is let go, and each reading has a new one."""
        idle = copy(self)
        idle.guard, idle.lowered = None, copy(self.lowered)
        idle.program = idle.lowered.program = copy(self.program)
        del idle.program.workspace
        idle.lowered._listed = None, []

        def reopened() -> Source:
            source = copy(idle)
            source.lowered, source.program = copy(idle.lowered), idle.program.fork()
            return source

        return reopened

    def decode(self, state: State) -> Any:
        return self.program.decode(self.lowered.state, self.states.words_of(state))

    def decode_action(self, action: Any, state: State, ordinal: int) -> Any:
        return self.lowered.actions(self.program, self.states.words_of(state))[ordinal]
