"""What a user's options must be, with the errors that say so."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import plain_number


def each_option(problem: Any, found: Any) -> Iterator[Any]:
    if isinstance(found, str | bytes | Mapping) or not isinstance(found, Iterable):
        raise ProblemError(
            f"the options of {brief(problem)} are {brief(found)}; give a list of "
            "(action, cost, [subproblems]), which is empty if there are none"
        )
    return iter(found)


def malformed(problem: Any, option: Any) -> ProblemError:
    return ProblemError(
        f"an option of {brief(problem)} is {brief(option)}, not (action, cost, [subproblems])"
    )


def checked_cost(problem: Any, action: Any, cost: Any) -> Any:
    def what() -> str:
        return f"the cost of the option {brief(action)} of {brief(problem)}"

    number = plain_number(cost, what)
    if number < 0:
        raise ProblemError(f"{what()} is negative, {cost}. Costs must be zero or more")
    return number


def checked_parts(problem: Any, action: Any, parts: Any) -> list[Any]:
    if isinstance(parts, str | bytes | Mapping) or not isinstance(parts, Iterable):
        raise ProblemError(
            f"the subproblems of the option {brief(action)} of {brief(problem)} are {brief(parts)}; "
            "give a list, even of one, and name a subproblem as many times as it is needed"
        )
    return list(parts)


def checked_options(given: Mapping[Any, Any]) -> dict[Any, list[tuple[Any, Any, list[Any]]]]:
    """Check every option in the mapping, and give a copy of it."""
    table: dict[Any, list[Any]] = {}
    for problem, found in given.items():
        table[problem] = options = []
        for option in each_option(problem, found):
            if not (isinstance(option, tuple | list) and len(option) == 3):
                raise malformed(problem, option)
            action, cost, parts = option
            if type(cost) is not int or cost < 0:
                checked_cost(problem, action, cost)
            parts = parts.copy() if type(parts) is list else checked_parts(problem, action, parts)
            options.append((action, cost, parts))
    return table
