"""A problem's functions in the one form that the space calls. These are lowered along with them.

Where one raises, the interpreted space is asked about the same state, and raises the error that says why.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from math import inf
from typing import Any, NamedTuple

from rumbo.engine.engine import NEVER
from rumbo.lowering import primitives as low
from rumbo.lowering.evaluate.operations import hooks
from rumbo.paths.space.lowered import amounts

Function = Callable[..., Any]
TUPLE_AMONG_NUMBERS = "cannot compile costs that mix tuples with numbers"


class CompiledNode(NamedTuple):
    """What a function of the node can read of it."""

    state: Any
    g: Any
    h: Any
    depth: int


def as_function(given: Any, *missing: Any) -> Any:
    if not isinstance(given, Mapping):
        return given
    # Copying the user's own mapping would run its methods, and a defaultdict may gain keys from other functions.
    is_users = bool(hooks.special_methods(type(given))) or hooks.is_users(type(given).get)
    is_copied = type(given) not in (dict, defaultdict) and not is_users
    table = dict(given) if is_copied else given

    def look_up(*keys: Any) -> Any:
        key = keys[0] if len(keys) == 1 else keys
        if missing:
            return table.get(key, missing[0])
        if type(table) is not dict and key not in table:
            raise KeyError
        return table[key]

    return look_up


def identity(state: Any) -> Any:
    return state


def _require_number(cost: Any) -> None:
    """Lowering leaves this fault out for a number, so its presence shows that the costs may be tuples."""
    if isinstance(cost, tuple):
        low.fail(TUPLE_AMONG_NUMBERS)


def _is_passable(step: Any, negative: bool) -> bool:
    low.each_case(_require_number, step)
    if not (step > -inf if negative else step >= 0):
        raise ValueError
    return isinstance(step, int) or step != inf


def _in_range(number: Any) -> Any:
    if number != number:
        raise ValueError
    if not isinstance(number, float) and not -NEVER < number < NEVER:
        low.fail("an integer cost or estimate must be below 2**60; for a dead end, use math.inf")
    return number


def _two_or_three(edge: Any) -> Any:
    if not isinstance(edge, (tuple, list)) or not 2 <= len(edge) <= 3:
        raise ValueError
    return edge[0], edge[1]


def _edges_in(found: Any) -> Any:
    return found.items() if isinstance(found, dict) else found


def expansion(
    moves: Function, weighted: bool, cost: Any, key: Any, backward: bool, in_tuples: bool, negative: bool
) -> Function:
    """Rows of a child, its cost, and its key if there is one."""

    def expand(state: Any) -> Iterator[Any]:
        if cost is not None:
            low.survey(cost, state, state)
        for move in low.each_case(_edges_in, moves(state)) if weighted else moves(state):
            if weighted:
                child, step = low.each_case(_two_or_three, move)
            else:
                child, step = (
                    move,
                    1 if cost is None else cost(move, state) if backward else cost(state, move),
                )
            if in_tuples:
                is_passable = low.each_case(amounts.is_finite, step, negative)
            else:
                is_passable = _is_passable(step, negative)
            if is_passable:
                row = (
                    (child, *low.each_case(amounts.items_of, step)) if in_tuples else (child, _in_range(step))
                )
                yield row if key is None else (*row, low.call_unseen(key, child))

    return expand


def estimation(heuristic: Function) -> Function:
    def estimate(state: Any) -> Any:
        found = heuristic(state)
        low.each_case(_require_number, found)
        return _in_range(found)

    return estimate


def stopping(goal_cost: Function, negative: bool) -> Function:
    def stop(state: Any) -> Iterator[Any]:
        cost = goal_cost(state)
        if _is_passable(cost, negative):
            yield _in_range(cost)

    return stop


def goal_test(goals: frozenset[Any], key: Function) -> Function:
    def is_goal(state: Any) -> Any:
        return low.call_unseen(key, state) in goals

    return is_goal


def valuation(value: Function) -> Function:
    def value_of(state: Any, g: Any, h: Any, depth: int) -> Any:
        found = value(CompiledNode(state, g, h, depth))
        if found != found:
            raise ValueError
        return found

    return value_of
