"""The program of one problem, and all that is asked of it from Python."""

from array import array
from collections import deque
from collections.abc import Iterable, Mapping
from itertools import chain, islice, pairwise
from math import inf
from typing import Any

from rumbo.core.errors import CompileError, ProblemError, brief
from rumbo.core.totals import spread
from rumbo.core.types import State
from rumbo.engine.containers import unhashable
from rumbo.engine.policy import is_unasked
from rumbo.lowering.adapter import Adapter, require_pure
from rumbo.lowering.defaultdicts.adding import allow_misses
from rumbo.lowering.evaluate.operations import hooks
from rumbo.lowering.model.written import WHOLE_FUNCTIONS, WRITES
from rumbo.lowering.program import Program
from rumbo.lowering.roles import Entry, Number, Packed, Rows
from rumbo.lowering.writes.unnoticed import unnoticed
from rumbo.paths.run import ledger
from rumbo.paths.space.base import Route
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.paths.space.lowered import amounts, functions

_FIRST_MOVES = 100


class Lowered(Adapter):
    """`value` is a function of the node, and `like` an earlier lowering whose packing is to be kept.

    `meanwhile(self)` is called while another process compiles the program.
    """

    walk = "expand"
    draws_lazily = False
    """Whether the interpreted search would draw the moves of a state one at a time."""

    def __init__(self, problem: Any, value: Any = None, like: "Lowered | None" = None, meanwhile: Any = None):
        self.problem, self.value = problem, value
        require_pure(functions.as_function(problem.key), problem.starts + (problem.goals or []))
        self.python = FunctionSpace(problem)
        self.wide: tuple[str, ...] = (WHOLE_FUNCTIONS, WRITES) if ledger.is_kept() else (WHOLE_FUNCTIONS,)
        if like:
            self.wide = like.program.wide
        self.many_ties = True  # until a first cost or estimate is seen to have a fraction
        self.backward_error: CompileError | None = None
        self.key_function = functions.as_function(problem.key)
        if self.key_function is None and hooks.is_users(type(problem.start).__eq__):
            self.key_function = functions.identity  # Inference would find that out, and have to begin again.
        self.goal_keys = [self.python.key(goal) for goal in problem.goals or ()]
        for key in (*self.python.origin_keys, *self.goal_keys):
            _require_hashable(key)
        two_way = problem.goals is not None and (problem.predecessors or problem.reverse_edges) is not None
        self.width: int = like.width if like else self.python.form.width or 0  # the items in a tuple cost
        self.program = self._infer_as_needed(two_way)
        if not self.width and self.program.may_fail_with(functions.TUPLE_AMONG_NUMBERS):
            with unnoticed(self.program):
                self.width = self._find_cost_width(two_way)
            if self.width:
                self.program = self._infer_as_needed(two_way)
        if meanwhile is not None and self.program.order():
            meanwhile(self)
        self.program.load()
        if like:
            self.program.adopt_layouts(like.program)
            self.many_ties = like.many_ties
        else:
            allow_misses(self.program.workspace)
            with unnoticed(self.program):
                self.program.wander("expand")
                self._look_at_first_moves()

    def _find_cost_width(self, two_way: bool) -> int:
        width = self.python.find_cost_width()
        if width is None and two_way:
            width = FunctionSpace(self.problem, backward=True).find_cost_width()
        return width or 0

    def _look_at_first_moves(self) -> None:
        """The first search decides for those that follow, since another kind of queue would need another loop."""
        program = self.program
        if "many_ties" in program.learnt:
            self.many_ties = program.learnt["many_ties"]
            return
        program.call_words("expand", program.encode(self.state, self.problem.start))
        if not program.workspace.fault:  # so it is known to end
            self._check_first_moves(program)
            program.learnt["many_ties"] = self.many_ties
        program.workspace.clear_fault()

    def _infer_as_needed(self, two_way: bool) -> Program:
        try:
            program = self._infer(two_way)
        except CompileError as error:
            if two_way:  # the moves backwards may never be used
                self.backward_error = error
                return self._infer_as_needed(False)
            # These are most likely costs under successors=, and actions in the place of the costs.
            if ("nest ever deeper" in error.message or "`>=` between" in error.message) and not is_unasked():
                self._check_first_moves()
            raise
        if self.key_function is None and self.state.needs_key:
            self.key_function = functions.identity
            return self._infer(two_way)
        return program

    def _check_first_moves(self, program: Program | None = None) -> None:
        """Some mistakes would compile, such as costs under successors=, or a list where a tuple was meant."""
        try:
            for child, cost, _ in islice(self.python.edges(self.problem.start), _FIRST_MOVES):
                _require_hashable(self.python.key(child))
                estimate = self.python.estimate(child) if self._may_estimate(program, child) else 0
                self.many_ties &= not self.width and all(
                    number == inf or number % 1 == 0 for number in (cost, estimate)
                )
        except ProblemError:
            raise
        except Exception:  # the search raises it, if it gets that far
            pass

    def _may_estimate(self, program: Program | None, state: State) -> bool:
        """Whether Python can be asked unnoticed, since compiled code has run to its end without a side effect."""
        if not (self.python.informed and program is not None and is_unasked()):
            return self.python.informed
        if (words := program.fits(self.state, state)) is not None:
            program.call_words("tuple_estimate" if self.width else "estimate", words)
        return words is not None and not program.workspace.fault

    def _infer(self, two_way: bool) -> Program:
        problem, key = self.problem, self.key_function
        one_goal = (
            [_named_like(self.goal_keys[0], self.python.origin_keys[0])] if self.python.one_goal else []
        )
        self.state = state = Packed(problem.starts + (problem.goals if two_way else [] if key else one_goal))
        self.key = Packed(self.python.origin_keys + one_goal, is_key=True) if key else state
        self.costs, self.estimates = ([Number(summed=True) for _ in range(self.width or 1)] for _ in range(2))
        self.cost, self.estimate = self.costs[0], self.estimates[0]
        rows = Rows(state, *self.costs, self.key) if key else Rows(state, *self.costs)

        def moves(states: Any, edges: Any, backward: bool) -> Entry:
            given = states if edges is None else edges
            given_parts = (
                functions.as_function(given, ()),
                edges is not None,
                functions.as_function(problem.cost),
            )
            expand = functions.expansion(*given_parts, key, backward, bool(self.width), problem.negative)
            return Entry(expand, (state,), rows, given)

        entries = {"expand": moves(problem.successors, problem.edges, False)}
        if two_way:
            entries["expand_back"] = moves(problem.predecessors, problem.reverse_edges, True)
        if key:
            entries["key"] = Entry(key, (state,), self.key)
        if problem.is_goal is not None:
            entries["is_goal"] = Entry(functions.as_function(problem.is_goal, False), (state,), bool)
        elif len(self.goal_keys) > 1:
            test = functions.goal_test(frozenset(self.goal_keys), key or functions.identity)
            entries["is_goal"] = Entry(test, (state,), bool, key)
        entries.update(self._entries_of_amounts())
        if problem.heuristic is not None and not self.width:
            estimate = functions.estimation(functions.as_function(problem.heuristic, 0))
            entries["estimate"] = Entry(estimate, (state,), self.estimate, problem.heuristic)
        if (worth := getattr(problem, "value", None)) is not None:
            entries["worth"] = Entry(
                functions.estimation(functions.as_function(worth)), (state,), float, worth
            )
        if self.value is not None and self.width:
            raise CompileError(
                "a function of the node cannot be compiled with tuple costs; use compile=False"
            )
        if self.value is not None:
            parameters = state, self.cost, self.estimate, int
            entries["value"] = Entry(functions.valuation(self.value), parameters, float, self.value)
        return Program(entries, self.wide)

    def _entries_of_amounts(self) -> dict[str, Entry]:
        problem, state, entries = self.problem, (self.state,), {}

        def tuple_rows(given: Any, signed: bool) -> Any:
            function = functions.as_function(given, 0)
            return amounts.tuple_rows(function, self.width, signed, isinstance(given, Mapping))

        if problem.heuristic is not None and self.width:
            estimate = tuple_rows(problem.heuristic, True)
            entries["tuple_estimate"] = Entry(estimate, state, Rows(*self.estimates), problem.heuristic)
        if problem.goal_cost is not None:
            if self.width:
                stop = tuple_rows(problem.goal_cost, problem.negative)
            else:
                stop = functions.stopping(functions.as_function(problem.goal_cost, 0), problem.negative)
            entries["goal_cost"] = Entry(stop, state, Rows(*self.costs), problem.goal_cost)
        if problem.resources is not None:
            rows = amounts.resource_rows(
                functions.as_function(problem.resources), int(self.python.resource_count)
            )
            entries["resources"] = Entry(rows, state, Rows(float), problem.resources)
        return entries

    def note_outgrown(self) -> None:
        self.problem.outgrown = self

    def in_python(self, name: str, state: State, *others: Any) -> Any:
        python: Any = self.python.backwards() if name == "expand_back" else self.python
        if name == "value":
            return self.value(functions.CompiledNode(state, *others))
        if name == "is_goal":
            return python.is_goal(state, python.key(state))
        if name.startswith("expand"):
            return [(child, *self._items(step), python.key(child)) for child, step, _ in python.edges(state)]
        if name == "tuple_estimate":
            estimate = python.estimate(state)
            return [] if estimate == inf else [self._items(estimate)]
        if name == "goal_cost":
            return list(map(self._items, python.goal_cost(state)))
        if name == "resources":
            return [(amount,) for amount in python.resources(state)]
        return getattr(python, name)(state)

    def _items(self, cost: Any) -> tuple[Any, ...]:
        return spread(cost, self.width or 1)

    def replay(self, name: str, state: State, *others: Any) -> None:
        if not (name == "expand" and self.draws_lazily):
            return super().replay(name, state, *others)
        edges = self.python.edges(state)
        if any(True for _ in islice(edges, 1)):
            try:
                deque(edges, maxlen=0)
            except Exception as error:
                # Python might find its goal below an earlier move, and never come to this one.
                raise CompileError(
                    f"compiled code draws all the moves of {brief(state)} at once, and a later one raises {error!r}"
                ) from error
        super().replay(name, state)

    def retell(self, program: Program, python: Any, route: Route) -> Route:
        """The user's own functions are run along the path, which gives their very objects, actions and costs."""
        first, decoded = route.states[0], program.decode_all(self.state, array("q", chain(*route.states)))
        start = next(
            (each for each in python.starts() if program.fits(self.state, each) == first), decoded[0]
        )
        states, actions, costs = [start], [], [route.costs[0] or 0]
        steps = zip(route.states[1:], decoded[1:], route.actions, pairwise(route.costs), strict=True)
        for words, wanted, number, (before, after) in steps:
            # This is the usual case. The edge's number tells parallel edges apart.
            for at, edge in enumerate(python.edges(states[-1])):
                if number not in (None, at % 256) or before + edge[1] != after:
                    continue
                if program.fits(self.state, edge[0]) == words if self.key_function else edge[0] == wanted:
                    break
            else:
                edges = list(python.edges(states[-1]))
                fitting = [edge for edge in edges if before + edge[1] == after]
                edge = self._edge_to(program, words, wanted, fitting) or self._unseen(
                    program, wanted, edges, after - before
                )
            states.append(edge[0])
            actions.append(edge[2])
            costs.append(costs[-1] + edge[1])
        return Route(
            states, actions, list(map(python.decode_cost, costs)) if self.width else costs, route.estimates
        )

    def _edge_to(self, program: Program, words: Any, wanted: Any, edges: list[Any]) -> Any:
        """Any edge to the very state. Failing that, one to its equal."""
        exact = (edge for edge in edges if self.key_function and program.fits(self.state, edge[0]) == words)
        return next(chain(exact, (edge for edge in edges if edge[0] == wanted)), None)

    def _unseen(self, program: Program, child: Any, edges: Iterable[Any], step: Any) -> Any:
        """A step that Python does not take. It is a sound one if it came of taking any one item of a set."""
        if not program.orders_sets or any(action is not None for _, _, action in edges):
            raise CompileError(
                f"compiled code reached {brief(child)}, but the same functions do not when Python runs them. They "
                "must give the same moves each time, whatever the order of a set; use min() or sorted() on one"
            )
        return child, step, None


def _named_like(goal: Any, start: Any) -> Any:
    """The goal is only compared, so a plain tuple may stand for the NamedTuple that the states have in its place."""
    is_tuple = isinstance(start, tuple) and type(start).__eq__ is tuple.__eq__
    if is_tuple and type(goal) is tuple and len(goal) == len(start):
        return tuple.__new__(type(start), map(_named_like, goal, start))
    return goal


def _require_hashable(key: Any) -> None:
    try:
        hash(key)
    except TypeError:
        raise unhashable(key) from None
