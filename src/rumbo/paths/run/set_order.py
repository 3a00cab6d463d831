"""Where moves may come in the order of a set, which compiled code goes through in another order than Python."""

from typing import Any

from rumbo.core.errors import CompileError
from rumbo.paths.run.setup import Setup
from rumbo.paths.strategies import EVEN, TRUE_H
from rumbo.paths.strategy import Strategy

# The nodes generated, at which such a search goes over to machine code unasked. Either takes about 30 ms.
_WITH_SETS_IN_STATES, _OTHERWISE = 5_000, 50_000


def fixed_count(start: Any) -> int:
    parts = start if isinstance(start, tuple) else getattr(start, "__dict__", {}).values()
    holds_sets = any(isinstance(part, set | frozenset) for part in (start, *parts))
    return _WITH_SETS_IN_STATES if holds_sets else _OTHERWISE


def require_any_order(setup: Setup, strategy: Strategy, counts_decide: bool) -> None:
    """Raise CompileError unless the status and the cost are the same in whatever order the moves come.

    `counts_decide` means that a limit on expansions must stop the search just where it would stop Python's.
    """
    admissible, even = strategy.properties.admissible, setup.space.even
    finds_cheapest = admissible in ("yes", TRUE_H) or (admissible == EVEN and even)
    if not finds_cheapest:
        what = f"the path that {strategy} finds"
    elif setup.approximate:
        what = "the answer to an approximate problem"
    elif setup.goal_test == "generated" and not (admissible == EVEN and even):
        what = 'the answer under goal_test="generated"'
    elif counts_decide:
        what = "where max_expansions stops the search"
    else:
        return
    raise CompileError(
        f"cannot compile moves that come in the order of a set, since {what} depends on it; use sorted()",
        *setup.space.set_order_site or (),
    )
