"""From a strategy and a seed, or a teacher's own problem, to exercises."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any
from unicodedata import normalize

from rumbo.andor.strategy import AOStar
from rumbo.core.errors import ProblemError, brief
from rumbo.core.names import named
from rumbo.exercises.dice import Dice
from rumbo.exercises.games.setter import GameSetter
from rumbo.exercises.literals import require_distinct
from rumbo.exercises.paths.setter import PathSetter
from rumbo.exercises.plans.setter import PlanSetter
from rumbo.exercises.sheet import Exercise, Setter
from rumbo.games.strategies import AlphaBeta, Minimax, Scout, SSSStar
from rumbo.paths.strategy_names import STRATEGIES, as_strategy

MOST_STUDENTS = 1_000
_MOST_TRIES = 10_000
_MOST_REPEATS = 100  # of exercises that other students have already
_GAME_STRATEGIES = (Minimax, AlphaBeta, Scout, SSSStar)
_KINDS: dict[str, Any] = {**STRATEGIES, **{kind.name: kind for kind in (*_GAME_STRATEGIES, AOStar)}}


def exercise(
    strategy: Any,
    problem: Any = None,
    *,
    seed: int = 0,
    size: int | None = None,
    inconsistent: bool = False,
    prune: str | None = None,
    ties: str | None = None,
) -> Exercise:
    """An exercise in a strategy, with its key.

    Args:
        strategy: one for paths, minimax, alpha-beta, SCOUT, SSS* or AO*; or its short name.
        problem: your own small `Problem`, game tree or `AndOr`. Without it, a fresh one is made up.
        seed: the same seed gives the same exercise everywhere.
        size: the number of states, leaves or subproblems of a fresh exercise.
        inconsistent: its heuristic is not consistent, though it never overestimates.
        prune: for paths, which repeated states are dropped: "paths", "cycles" or "none".
        ties: for paths, whether the "newest" or the "oldest" of equal nodes goes first.

    >>> exercise("alphabeta", seed=1)
    <Exercise: Alpha-beta, ... steps>
    """
    setter = _setter(strategy, prune, ties)
    model = _own_model(setter, problem, size, inconsistent)
    if model is not None:
        return setter.exercise(model)
    made = setter.exercise(next(_invented(setter, Dice(str(seed)), size, inconsistent)))
    made.remarks.append(f"Made from the seed {seed}.")
    return made


def exercises(
    strategy: Any,
    problem: Any = None,
    *,
    students: int | Iterable[str],
    seed: int = 0,
    size: int | None = None,
    inconsistent: bool = False,
    prune: str | None = None,
    ties: str | None = None,
) -> list[Exercise]:
    """A different exercise for each of the `students`, who are given by their number or their names.

    The other arguments are those of `exercise`. Your own problem keeps its shape: each student gets costs that
    are a little higher, or the leaves in another order.
    """
    setter = _setter(strategy, prune, ties)
    model = _own_model(setter, problem, size, inconsistent)
    made: dict[str, Exercise] = {}
    for student in _names(students):
        # The dice depend on the name, and not on its place in the list, so a class can change.
        dice = Dice(f"{seed} {student}")
        if model is None:
            models = _invented(setter, dice, size, inconsistent)
        else:
            models = (setter.varied(model, dice) for _ in range(_MOST_REPEATS))
        sheets = map(setter.exercise, islice(models, _MOST_REPEATS))
        sheet = next((sheet for sheet in sheets if sheet.source not in made), None)
        if sheet is None:
            raise ProblemError(f"only {len(made)} different exercises were found; make the problem larger")
        sheet.student = student
        sheet.remarks.append(f"Made from the seed {seed}.")
        made[sheet.source] = sheet
    return list(made.values())


def _setter(strategy: Any, prune: str | None, ties: str | None) -> Setter[Any]:
    if isinstance(strategy, str):
        strategy = named(strategy, _KINDS)
    elif strategy in (*_GAME_STRATEGIES, AOStar):
        strategy = strategy()
    if not isinstance(strategy, (*_GAME_STRATEGIES, AOStar)):
        return PathSetter(as_strategy(strategy), prune, ties)
    if prune is not None or ties is not None:
        raise ProblemError(f"prune and ties apply to searches for a path, and not to {strategy}")
    return PlanSetter() if isinstance(strategy, AOStar) else GameSetter(strategy)


def _own_model(setter: Setter[Any], problem: Any, size: int | None, inconsistent: bool) -> Any:
    if problem is None:
        return None
    if size is not None or inconsistent:
        raise ProblemError("size and inconsistent apply to a fresh exercise, and not to your own problem")
    return setter.written_out(problem)


def _invented(setter: Setter[Any], dice: Dice, size: int | None, inconsistent: bool) -> Iterator[Any]:
    """Yield random problems that are worth doing."""
    size = setter.usual_size if size is None else size
    if type(size) is not int or size not in setter.sizes:
        sizes = f"{setter.sizes[0]} to {setter.sizes[-1]} {setter.unit}"
        raise ProblemError(f"the size must be from {sizes}, not {brief(size)}")
    if inconsistent and not setter.uses_heuristic:
        raise ProblemError("this strategy uses no heuristic, so it cannot have an inconsistent one")
    for _ in range(_MOST_TRIES):
        if (model := setter.invented(dice, size, inconsistent)) is not None:
            yield model
    raise ProblemError(
        f"no exercise of {size} {setter.unit} was found that is worth doing; try another size, or other parameters"
    )


def _names(students: int | Iterable[str]) -> list[str]:
    if isinstance(students, str):
        raise ProblemError(f"students takes a number or a list of names, not {brief(students)}")
    given: Iterable[Any] = range(1, students + 1) if isinstance(students, int) else students
    names = [normalize("NFC", str(name).strip()) for name in islice(given, MOST_STUDENTS + 1)]
    if not 1 <= len(names) <= MOST_STUDENTS:
        raise ProblemError(f"there must be 1 to {MOST_STUDENTS:,} students")
    require_distinct(names, "students")
    return names
