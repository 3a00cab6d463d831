"""The whole planner against brute force."""

import math
import random
from fractions import Fraction

import pytest

from rumbo import distances, search
from rumbo.spaces.pddl.language.replay import InvalidPlan, replay
from tests.spaces.pddl.random_tasks import RandomTask, bindings, changes, filled

ADMISSIBLE = (None, "blind", "hmax", "lmcut", "patterns")


def check_costs(read, seed, compile=False):
    task = RandomTask(seed)
    lowest, problem = task.lowest_cost(), read(*task.texts())
    results = []
    for name in (*ADMISSIBLE, "hadd", "ff"):
        named = problem.with_heuristic(name) if name else problem
        result = search(named, None if name in ADMISSIBLE else "greedy", compile=compile)
        results.append((result.actions, result.stats.expanded, result.stats.generated))
        if lowest is None:
            assert result.status == "unsolvable"
            continue
        assert task.cost_of(result.actions) == pytest.approx(result.cost)
        assert result.optimal == (name in ADMISSIBLE)
        if result.optimal:
            assert result.cost == pytest.approx(float(lowest))
    return results


@pytest.mark.parametrize("seed", range(36))
def test_costs_are_those_of_brute_force(read, seed):
    check_costs(read, seed)


@pytest.mark.parametrize("seed", [7])
def test_both_engines_give_the_same_plans_and_counts(read, seed):
    assert check_costs(read, seed, compile=True) == check_costs(read, seed)


@pytest.mark.parametrize("seed", range(100, 115))
def test_no_state_is_overestimated(read, seed):
    problem = read(*RandomTask(seed).texts(), "blind")
    states = list(distances(problem, compile=False))
    hmax, lmcut, patterns = map(problem.with_heuristic, ("hmax", "lmcut", "patterns"))
    for state in random.Random(seed).sample(states, min(len(states), 8)):
        rest = search(problem.replace(start=state), compile=False)
        if rest:
            assert max(one.heuristic(state) for one in (hmax, lmcut, patterns)) <= rest.cost + 1e-9


def relaxed_cost(task, state, combine):
    """h-max or h-add of a STRIPS task, by iterating their equations."""
    costs = dict.fromkeys(state, 0)

    def cost_of(atoms):
        return combine([0, *(costs.get(atom, math.inf) for atom in set(atoms))])

    for _ in range(12):
        for scope, condition, effect, price in task.actions.values():
            for binding in bindings(scope, {}):
                cost = Fraction(price) + cost_of(filled(atom, binding) for atom in condition[1:])
                for adds, atom in changes(effect, state, binding):
                    if adds and cost < costs.get(atom, math.inf):
                        costs[atom] = cost
    return cost_of(task.goal[1:])


@pytest.mark.parametrize("seed", range(300, 360, 3))
def test_hmax_and_hadd_follow_their_definitions(read, seed):
    task = RandomTask(seed)
    task.goal = tuple(part for part in task.goal if part[0] != "not")
    problem = read(*task.texts())
    result, state = search(problem, compile=False), task.start
    for facts, action in zip(result.path or [], result.actions or [], strict=False):
        for name, combine in (("hmax", max), ("hadd", sum)):
            expected = float(relaxed_cost(task, state, combine))
            assert problem.with_heuristic(name).heuristic(facts) == pytest.approx(expected)
        state = next(child for child, _, name in task.edges(state) if name == action)


@pytest.mark.parametrize("seed", range(200, 225))
def test_the_replay_accepts_just_the_plans_that_work(read, seed):
    task, draw = RandomTask(seed), random.Random(seed)
    problem = read(*task.texts())
    plan = search(problem, compile=False).actions or []
    others = [action for _, _, action in task.edges(task.start)] + ["(act0)", "(fly a)", "(act1 p p p)"]
    for trial in (plan, plan[1:], plan[:-1], plan[::-1], *([*plan, draw.choice(others)] for _ in range(4))):
        try:
            cost = replay(problem.files.task, trial)
        except InvalidPlan:
            cost = None
        assert cost == task.cost_of(trial)
