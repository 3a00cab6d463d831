import math
import pickle
from functools import partial

import pytest
from hypothesis import given, strategies as st

from rumbo import Problem, ProblemError, UniformCost, distances, pattern_database, search
from rumbo.examples import fitted, subgoals
from rumbo.heuristics import maximum


def hanoi_moves(pegs):
    """A state is the peg of each disc, smallest first, on four pegs."""
    for disc, peg in enumerate(pegs):
        if peg not in pegs[:disc]:
            for other in range(4):
                if other != peg and other not in pegs[:disc]:
                    yield (*pegs[:disc], other, *pegs[disc + 1 :])


def hanoi(discs):
    return Problem(start=(0,) * discs, goal=(3,) * discs, successors=hanoi_moves)


def large_discs(pegs):
    return pegs[2:]


def small_discs(pegs):
    return pegs[:2]


@pytest.fixture(scope="module")
def databases():
    build = partial(pattern_database, reversible=True)
    return build(hanoi(4), large_discs), build(hanoi(2), small_discs)


def test_the_sum_and_the_maximum_never_overestimate(databases):
    large, small = databases
    total, higher = sum(databases), maximum(large, small, lambda _: 0)
    for pegs, cost in distances(hanoi(6).replace(start=(3,) * 6)).items():
        assert higher(pegs) == max(large(pegs), small(pegs))
        assert total(pegs) == large(pegs) + small(pegs) <= cost


def test_it_serves_both_engines_and_pickles(databases):
    large, small = databases
    problem = hanoi(6).replace(heuristic=pickle.loads(pickle.dumps(maximum(large + small, large))))
    slow, fast = search(problem), search(problem, compile=True)
    assert slow.cost == 17  # Frame and Stewart's number
    assert (fast.path, fast.stats.expanded, fast.stats.compiled) == (slow.path, slow.stats.expanded, True)
    assert slow.stats.expanded < search(hanoi(6)).stats.expanded / 2


arcs = st.dictionaries(st.tuples(st.integers(0, 7), st.integers(0, 7)), st.integers(0, 9), max_size=20)


@given(arcs, st.booleans(), st.none() | st.integers(0, 6))
def test_on_one_way_arcs_it_gives_the_cost_left_and_a_limit_keeps_it_below(costs, as_mapping, limit):
    problem = Problem(
        start=0,
        goals=[0, 1],
        successors={a: [b for one, b in costs if one == a] for a in range(8)},
        predecessors={b: [a for a, one in costs if one == b] for b in range(8)},
        cost=costs if as_mapping else lambda a, b: costs[a, b],
    )
    table = pattern_database(problem, lambda state: state, max_expansions=limit)
    for state in range(8):
        result = search(problem.replace(start=state), UniformCost())
        cost = result.cost if result else math.inf
        assert table(state) == cost if table.complete else table(state) <= cost


def test_simple_states_may_have_a_key():
    simple = Problem(
        start=[0], goal=[2], successors=lambda s: [[(s[0] + 1) % 6], [(s[0] - 1) % 6]], key=tuple
    )
    assert pattern_database(simple, lambda n: [n % 6], reversible=True)(11) == 3


@pytest.mark.parametrize(
    ("changes", "options", "words"),
    [
        ({}, {}, "reversible=True"),
        ({"is_goal": bool}, {"reversible": True}, "not is_goal"),
        ({"approximate": True}, {"reversible": True}, "approximate"),
        ({}, {"reversible": True, "max_depth": 3}, "use max_cost"),
    ],
)
def test_what_could_give_a_wrong_table_is_refused(changes, options, words):
    with pytest.raises(ProblemError, match=words):
        pattern_database(hanoi(2).replace(**changes), small_discs, **options)


def test_the_subgoals_bound_never_overestimates_and_saves_work():
    blind = subgoals.problem.replace(heuristic=None)
    assert all(subgoals.bound(state) <= search(blind.replace(start=state)).cost for state in distances(blind))
    informed, plain = search(subgoals.problem), search(blind)
    assert informed.cost == plain.cost and informed.stats.expanded < plain.stats.expanded


def test_the_fitted_estimate_is_quicker_and_claims_nothing():
    quick = search(fitted.problem)
    exact = search(fitted.problem.replace(heuristic=fitted.manhattan, approximate=False))
    assert (exact.cost, exact.optimal, quick.optimal) == (26, True, False)
    assert quick.cost >= 26 and quick.stats.expanded < exact.stats.expanded


@pytest.mark.parametrize("project", [lambda pegs: pegs[1:], lambda pegs: pegs[0], str])
def test_a_projection_of_another_form_is_refused(project):
    """It would call every state a dead end."""
    simple = Problem(start=(0, 0), goal=(3, 3), successors=hanoi_moves)
    wrong = pattern_database(simple, project, reversible=True)
    for heuristic in (wrong, maximum(len, wrong), wrong + len):
        with pytest.raises(ProblemError, match="must give states of the simpler problem"):
            Problem(start=(0,) * 4, goal=(3,) * 4, successors=hanoi_moves, heuristic=heuristic)


def test_a_real_dead_end_of_another_length_is_not_refused():
    shrinking = {(1, 1, 1): [(1, 1)], (1, 1): [(1,)], (1,): []}
    growing = {(1,): [(1, 1)], (1, 1): [(1, 1, 1)]}
    simple = Problem(start=(1, 1, 1), goal=(1,), successors=shrinking, predecessors=growing)
    stuck = simple.replace(start=(), heuristic=pattern_database(simple, tuple))
    assert search(stuck).status == "unsolvable"
