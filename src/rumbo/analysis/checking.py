"""`check`: are the heuristic and the other functions what the strategies take them to be?"""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

from rumbo.analysis.purity import Misconduct, own_functions, watched
from rumbo.analysis.report import Finding, Report
from rumbo.analysis.survey import Survey, edges_of
from rumbo.analysis.variants import heuristic_of, require_paths, with_heuristic
from rumbo.core.errors import ProblemError
from rumbo.core.limits import checked_limit
from rumbo.core.numbers import exceeds
from rumbo.core.text import label, number
from rumbo.paths.problem import Problem
from rumbo.paths.run.posing import studied_space
from rumbo.paths.space.base import Space
from rumbo.paths.space.checks import checked_estimate
from rumbo.paths.space.cost_form import CostForm
from rumbo.paths.space.function_space import FunctionSpace

_SHARE_OF_EACH_SAMPLE = 0.1
_SHOWN_STATES = 8


def check(
    problem: Problem,
    heuristic: Any = None,
    *,
    against: Any = None,
    max_states: int | None = 500_000,
    max_seconds: float | None = 60,
    seed: int = 0,
) -> Report:
    """Look for the smallest counterexample to each property, on every reachable state or else on a sample.

    `heuristic` takes the place of the problem's own, and `against` is another to compare it with.

    >>> roads = {"S": {"A": 2, "C": 7}, "A": {"C": 2}, "C": {"G": 6}}
    >>> report = check(Problem(start="S", goal="G", edges=roads, heuristic={"A": 8}))
    >>> report.admissible.verdict, report.consistent.detail
    ('yes, proven', 'h falls from 8 at A to 0 at C, over a step that costs 2')
    """
    require_paths(problem, "check")
    max_states = checked_limit("max_states", max_states, whole=True)
    max_seconds = checked_limit("max_seconds", max_seconds)
    if heuristic is not None:
        problem = with_heuristic(problem, heuristic)
    rival = None if against is None else heuristic_of(with_heuristic(problem, against))
    watching = type(problem).space is Problem.space or getattr(problem, "own", None) is not None
    watching = watching and bool(own_functions(problem))
    try:
        inspection = Inspection(_safe_to_spoil(watched(problem)) if watching else problem)
        inspection.explore(max_states, max_seconds, seed)
        found = inspection.findings(rival)
    except Misconduct as fault:
        unasked = Finding(detail="the functions must be put right first")
        found = {"admissible": unasked, fault.kind: Finding(False, True, fault.text, fault.example)}
        return Report(0, False, problem.approximate, **found)
    if watching:
        found["pure"] = found["repeatable"] = Finding(True, inspection.whole)
    stops = 0 if problem.goal_cost is None else len(inspection.goals)  # They are no states to the user.
    return Report(len(inspection.survey) - stops, inspection.whole, problem.approximate, **found)


def _safe_to_spoil(problem: Problem) -> Problem:
    """Give the problem copies of its starts and goals, in case a function changes its argument."""

    def copied(state: Any) -> Any:  # not deepcopy, since an object in a state may equal only itself
        if type(state) in (list, tuple, set):
            return type(state)(map(copied, state))
        if type(state) is dict:
            return {name: copied(value) for name, value in state.items()}
        return state.copy() if hasattr(state, "__array__") else state

    problem.starts = list(map(copied, problem.starts))
    problem.goals = problem.goals and list(map(copied, problem.goals))
    return problem


class Inspection:
    def __init__(self, problem: Problem):
        self.problem = problem
        self.space = studied_space(problem)
        self.survey = Survey(self.space)
        self.back = _backwards(problem, self.space)
        self.whole = False

    def explore(self, states: int | None, seconds: float | None, seed: int) -> None:
        """Explore breadth first from the start.

        If the space is too large, also sample near the goals and at random.
        """
        survey = self.survey
        survey.allow(states, seconds and seconds / 2)
        survey.spread(survey.starts)
        self.whole = survey.whole
        if self.whole:
            return
        share = _SHARE_OF_EACH_SAMPLE
        room = (len(survey) + 10) * share, seconds and seconds * share, share
        goals = survey.add_all(self._listed_goals())
        survey.allow(*room)
        if self.space.informed and (met := survey.head_for_goal()) is not None and met not in goals:
            goals.append(met)
        survey.allow(*room)
        survey.spread(goals, self.back)
        survey.allow(*room)
        survey.wander(survey.starts + goals, int(room[0]), random.Random(seed))

    def _listed_goals(self) -> list[Any]:
        if isinstance(self.space, FunctionSpace):
            return self.problem.goals or []
        return self.back.starts() if self.back else []

    @cached_property
    def estimates(self) -> list[Any]:
        return list(map(self.space.estimate, self.survey.states)) if self.space.informed else []

    @cached_property
    def goals(self) -> list[int]:
        return list(filter(self.survey.is_goal, range(len(self.survey))))

    def findings(self, rival: Callable[[Any], Any] | None) -> dict[str, Finding]:
        found = {"admissible": Finding(detail="the problem has no heuristic")}
        if self.space.informed and self.problem.negative:
            found = {"admissible": Finding(detail="with negative costs, no result rests on the heuristic")}
        elif self.space.informed:
            found = {
                "admissible": self.admissible(),
                "consistent": self.consistent(),
                "zero_at_goal": self.zero_at_goal(),
            }
        else:
            _ = self.goals  # so that is_goal is watched too
        if rival is not None:
            found["dominates"], found["dominated"] = self.dominance(rival)
        if self.back is not None:
            found["reverse_edges"] = self.reverse_edges(self.back)
        return found

    def admissible(self) -> Finding:
        """Whether h never overestimates. The counterexample is the one with the fewest steps to a goal."""
        if not self.goals:
            return self._no_goal()
        h, ways = self.estimates, self.survey.ways_to(self.goals)
        over = [(steps, cost, at) for at, (cost, steps, _) in ways.items() if exceeds(h[at], cost)]
        if not over:
            sample = f"on the {len(ways):,} states with a known path to a goal"
            return Finding(True, self.whole, "" if self.whole else sample)
        steps, cost, at = min(over)
        line = [at]
        for _ in range(steps):
            line.append(ways[line[-1]][2])
        path = list(map(self.survey.named, line))
        estimate, cost = self.space.decode_cost(h[at]), self.space.decode_cost(cost)
        detail = f"h is {number(estimate)} at {label(path[0])}, but {_arrows(path)} costs {number(cost)}"
        if len(over) > 1:
            detail += f"; it overestimates at {len(over):,} states"
        return _refuted(
            detail,
            state=path[0],
            h=estimate,
            cost=cost,
            path=path,
        )

    def consistent(self) -> Finding:
        """Whether h is consistent. The counterexample is the one nearest to the start."""
        h, decode, named = self.estimates, self.space.decode_cost, self.survey.named
        for at, edges in enumerate(self.survey.edges):
            for other, cost in edges or ():
                if h[at] > cost + h[other] and exceeds(h[at], cost + h[other]):
                    here, there, step = decode(h[at]), decode(h[other]), decode(cost)
                    return _refuted(
                        f"h falls from {number(here)} at {label(named(at))} to {number(there)} at "
                        f"{label(named(other))}, over a step that costs {number(step)}",
                        state=named(at),
                        h=here,
                        next=named(other),
                        next_h=there,
                        cost=step,
                    )
        return Finding(True, self.whole)

    def zero_at_goal(self) -> Finding:
        for at in self.goals:
            if self.estimates[at] != 0:
                state, h = self.survey.named(at), self.space.decode_cost(self.estimates[at])
                return _refuted(f"h is {number(h)} at the goal {label(state)}", state=state, h=h)
        all_known = self.whole or bool(self._listed_goals())
        return Finding(True, all_known) if self.goals else self._no_goal()

    def _no_goal(self) -> Finding:
        if self.whole:
            return Finding(True, True, "but only because no goal can be reached")
        return Finding(detail="the sample holds no goal")

    def dominance(self, rival: Callable[[Any], Any]) -> tuple[Finding, Finding]:
        """Whether h is nowhere below the rival, and whether it is nowhere above."""
        states = list(map(self.survey.named, range(len(self.survey))))
        ours = list(map(self.space.decode_cost, self.estimates)) or [0] * len(states)
        form = CostForm(negative=True)
        theirs = [checked_estimate(state, rival(state), form) for state in states]
        below = [at for at in range(len(states)) if exceeds(theirs[at], ours[at])]
        above = [at for at in range(len(states)) if exceeds(ours[at], theirs[at])]

        def finding(contrary: list[int], strict: list[int], word: str) -> Finding:
            if not contrary:
                return Finding(True, self.whole, f"{word} at {len(strict):,} states, equal at the rest")
            state, h, other = states[contrary[0]], ours[contrary[0]], theirs[contrary[0]]
            text = f"h is {number(h)} at {label(state)}, and the other is {number(other)}"
            return _refuted(text, state=state, h=h, other=other)

        return finding(below, above, "higher"), finding(above, below, "lower")

    def reverse_edges(self, back: Space) -> Finding:
        """Each edge must come back reversed at its cost, and nothing else may."""
        survey, space = self.survey, self.space
        sources: list[list[tuple[int, Any]]] = [[] for _ in survey.states]
        for at, edges in enumerate(survey.edges):
            for other, cost in edges or ():
                sources[other].append((at, cost))
        for at, state in enumerate(survey.states):
            if survey.edges[at] is None and not self.whole:
                continue
            claimed = [(source, space.key(source), cost) for source, cost, _ in edges_of(back, state)]
            for source, key, cost in claimed:
                known = survey.numbers.get(key)
                if known is not None and _among(known, cost, sources[at]):
                    continue
                forward = [(space.key(child), step) for child, step, _ in edges_of(space, source)]
                if not _among(survey.keys[at], cost, forward):
                    return self._bad_edge(source, state, cost, "is given backwards, but not forwards")
            keys = [(key, cost) for _, key, cost in claimed]
            for known, cost in sources[at]:
                if not _among(survey.keys[known], cost, keys):
                    return self._bad_edge(survey.states[known], state, cost, "is missing backwards")
        return Finding(True, self.whole)

    def _bad_edge(self, source: Any, target: Any, cost: Any, fault: str) -> Finding:
        source, target = map(self.space.decode, (source, target))
        cost = self.space.decode_cost(cost)
        text = f"the edge from {label(source)} to {label(target)} at cost {number(cost)} {fault}"
        return _refuted(text, state=source, next=target, cost=cost)


def _backwards(problem: Problem, space: Space) -> Space | None:
    if isinstance(space, FunctionSpace):
        given = problem.predecessors is not None or problem.reverse_edges is not None
        return FunctionSpace(space.problem, backward=True) if given else None
    with suppress(ProblemError):
        return space.backwards()
    return None


def _among(key: Any, cost: Any, edges: list[tuple[Any, Any]]) -> bool:
    return (key, cost) in edges or any(
        key == other and not exceeds(cost, step) and not exceeds(step, cost) for other, step in edges
    )


def _refuted(text: str, **example: Any) -> Finding:
    return Finding(False, True, text, example)


def _arrows(path: list[Any]) -> str:
    if len(path) == 1:
        return "it is a goal, so what is left"
    shown = path if len(path) <= _SHOWN_STATES else [*path[: _SHOWN_STATES - 2], "…", path[-1]]
    return " → ".join(map(label, shown))
