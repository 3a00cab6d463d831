"""Which patterns are worth a table: small ones that add something to each other, and larger ones that mend flaws."""

from collections.abc import Iterator
from random import Random

from rumbo.spaces.pddl.heuristics.patterns import Pattern, index_of
from rumbo.spaces.pddl.heuristics.projection import ProjectionTables
from rumbo.spaces.pddl.heuristics.projector import Projector

_MOST_IDLE_TRIES = 8  # refinements in a row that end in a known pattern


def small_patterns(projector: Projector, effort: int) -> list[Pattern]:
    """Go through the patterns by size, and keep each that has a use for the costs that those before it have left.

    This is the systematic selection of Seipp (2019).
    """
    end = projector.work + effort
    chosen: list[Pattern] = []
    passed_over: list[Pattern] = []
    candidates = _connected_patterns(projector.tables)
    for share in (0.7, 0.2, 0.1):
        projector.restore_costs()
        stop = min(end, projector.work + share * effort)
        for pattern in candidates:
            (chosen if projector.measure(pattern, saturates=True) else passed_over).append(pattern)
            if projector.work > stop:
                break
        candidates, passed_over = iter(passed_over), []
    return chosen


def _connected_patterns(tables: ProjectionTables) -> Iterator[Pattern]:
    """Each pattern is a smaller one, with a variable that its changes need, or a goal that it bears on."""
    encoding = tables.encoding
    variable_of = encoding.variable_of
    neighbours: list[set[int]] = [set() for _ in encoding.sizes]
    for variable, changers in enumerate(tables.changers.lists):
        operators = [encoding.operators[operator] for operator in changers]
        needed = set().union(*(operator.precondition for operator in operators))
        needed.update(fact for operator in operators for when, _ in operator.conditional for fact in when)
        for other in {variable_of[fact] for fact in needed if encoding.is_stored(fact)}:
            neighbours[variable].add(other)
            if variable in tables.goal:
                neighbours[other].add(variable)
    level: dict[Pattern, None] = {(variable,): None for variable in tables.goal}
    yield from level
    while level:
        smaller, level = level, {}
        for pattern in smaller:
            for variable in sorted(set().union(*(neighbours[one] for one in pattern)).difference(pattern)):
                if (larger := tuple(sorted((*pattern, variable)))) not in level:
                    level[larger] = None
                    yield larger


def refined_patterns(projector: Projector, effort: int, random: Random) -> list[Pattern]:
    """Grow a pattern from each goal in turn, by the variables on which its plan fails in the real task.

    This is the counterexample-guided refinement of Rovner, Sievers and Helmert (2019). The first pattern, and
    those after the first turn, also take in the other goals.
    """
    end = projector.work + effort
    goals = list(projector.tables.goal)
    random.shuffle(goals)
    found: dict[Pattern, None] = {}
    projector.restore_costs()
    turn = idle = 0
    while goals and projector.work < end and idle < len(goals) + _MOST_IDLE_TRIES:
        is_single = 0 < turn <= len(goals)
        share = effort / (2 * len(goals)) if is_single else effort / 3
        stop = min(end, projector.work + share)
        pattern = _refined(projector, goals[turn % len(goals)], not is_single, stop, random)
        idle = idle + 1 if pattern in found else 0
        found[pattern] = None
        turn += 1
    return list(found)


def _refined(projector: Projector, goal: int, takes_goals: bool, stop: float, random: Random) -> Pattern:
    encoding = projector.encoding
    pattern: Pattern = (goal,)
    ignored = set(range(encoding.stored, len(encoding.sizes)))
    if projector.measure(pattern, saturates=False) is None:
        return pattern
    plan = projector.plan(index_of(encoding, pattern, encoding.start))
    while projector.work < stop and (flaws := _flaws(projector, plan, ignored, takes_goals, random)):
        variable = random.choice(flaws)
        ignored.add(variable)
        larger = tuple(sorted({*pattern, variable}))
        if larger != pattern and projector.measure(larger, saturates=False) is not None:
            pattern, plan = larger, projector.plan(index_of(encoding, larger, encoding.start))
    return pattern


def _flaws(
    projector: Projector, plan: list[list[int]], ignored: set[int], takes_goals: bool, random: Random
) -> list[int]:
    """The variables that keep the plan's first failing step from applying, or else the goals that it misses."""
    encoding = projector.encoding
    variable_of, facts = encoding.variable_of, list(encoding.start)

    def unmet(condition: list[int]) -> list[int]:
        return [
            variable_of[f] for f in condition if variable_of[f] not in ignored and facts[variable_of[f]] != f
        ]

    for step in plan:
        flaws: list[int] = []
        first = random.randrange(len(step))
        for number in step[first:] + step[:first]:
            projector.count_python(1)
            operator = encoding.operators[number]
            if not (lacking := unmet(operator.precondition)):
                break
            flaws += lacking
        else:
            return flaws
        for fact in operator.effects + [fact for when, fact in operator.conditional if not unmet(when)]:
            facts[variable_of[fact]] = fact
    return unmet(encoding.goal) if takes_goals else []
