"""Planning tasks on the general loops: heuristics, strategies, limits, pickles and the command."""

import csv
import pickle
import subprocess
import sys

import pytest

from rumbo import ProblemError, RumboError, check, count_solutions, search, solutions
from rumbo.spaces import read_pddl
from rumbo.spaces.pddl.grounded import Grounded
from rumbo.spaces.pddl.heuristics import stages
from tests.spaces.pddl.tasks import FERRY, LAMPS, crossing, crossing_cost, row_of_lamps


def test_states_are_sets_of_facts_and_actions_are_text(read):
    result = search(read(FERRY, crossing(1)))
    assert result.actions == ["(board car0 north)", "(sail north south)", "(land car0 south)"]
    assert result.path[1] == {"(aboard car0)", "(moored north)"}
    assert (result.cost, result.optimal, result.trusts_heuristic) == (7, True, False)


def test_mutex_groups_become_variables(read):
    # A car is at one of two ports or aboard, and the ferry is at one of two ports, and empty or not.
    assert sorted(read(FERRY, crossing(2)).files.catalogue().encoding.sizes) == [2, 2, 3, 3]


@pytest.mark.parametrize(
    ("name", "value"), [("blind", 1), ("hmax", 6), ("hadd", 21), ("ff", 11), ("lmcut", 11), ("patterns", 31)]
)
def test_estimates_of_the_start(read, name, value):
    """With nothing deleted, one trip serves all three cars. The whole task fits into one pattern."""
    problem = read(FERRY, crossing(3), name)
    assert problem.heuristic(problem.start) == value


@pytest.mark.parametrize("name", ["hadd", "ff"])
@pytest.mark.parametrize("strategy", ["astar", "idastar", "greedy"])
def test_a_heuristic_that_may_overestimate_proves_nothing(read, name, strategy):
    result = search(read(FERRY, crossing(2), name), strategy, compile=False)
    assert (result.status, result.optimal, result.bound) == ("solved", False, None)


@pytest.mark.parametrize("strategy", ["ucs", "idastar", "bnb:depth_first", "smastar:60", "astar:2,anytime"])
@pytest.mark.parametrize("name", [None, "lmcut"])
def test_strategies_that_find_a_cheapest_plan(read, strategy, name):
    assert search(read(FERRY, crossing(3), name), strategy, compile=False).cost == crossing_cost(3)


@pytest.mark.parametrize(
    "strategy", ["bfs", "dfs", "ids", "greedy", "beam:4", "focal:1", "greedy:deferred=no"]
)
def test_strategies_that_find_some_plan(read, strategy):
    assert search(read(FERRY, crossing(3)), strategy, compile=False).cost >= crossing_cost(3)


DETOUR = """(define (domain detour) (:predicates (a) (b) (c))
  (:action rush :effect (and (a) (b) (increase (total-cost) 10)))
  (:action first :effect (and (a) (increase (total-cost) 1)))
  (:action second :precondition (a) :effect (and (b) (increase (total-cost) 1)))
  (:action last :precondition (and (a) (b)) :effect (and (c) (increase (total-cost) 1))))"""


@pytest.mark.parametrize("options", [{}, {"trace": True}, {"goal_test": "generated"}, {"compile": True}])
def test_a_preferred_path_takes_the_place_of_a_waiting_node(read, options):
    """Rushing meets the state with a and b first, but FF prefers the two cheap steps to it."""
    task = "(define (problem t) (:domain detour) (:goal (c)) (:metric minimize (total-cost)))"
    result = search(read(DETOUR, task, "ff"), "greedy", **options)
    assert result.actions == ["(first)", "(second)", "(last)"]
    assert search(read(DETOUR, task, "ff"), "greedy:preferred=no", compile=False).cost == 11


def test_many_solutions_traces_and_checks(read):
    problem = read(FERRY, crossing(2))
    found = [result.cost for result in solutions(problem, compile=False)]
    assert found[:2] == [crossing_cost(2)] * 2
    assert len(found) == count_solutions(problem, compile=False)
    assert "(aboard car" in str(search(problem, trace=True).trace)
    assert all(check(problem.with_heuristic(name)).admissible for name in ("hmax", "lmcut", "patterns"))


@pytest.mark.parametrize("lamps", [100, 2100])
def test_states_of_several_words_in_both_engines(read, lamps):
    problem = read(LAMPS, row_of_lamps(lamps), "blind")
    result = search(problem, "bfs", compile=True, max_expansions=110)
    expected = search(problem, "bfs", compile=False, max_expansions=110)
    assert (result.path, result.stats.generated) == (expected.path, expected.stats.generated)


def test_a_path_whose_cost_outgrows_32_bits(read, monkeypatch, never_woven):
    # A loop that an earlier test wove would still hold the real limit.
    monkeypatch.setattr("rumbo.spaces.pddl.space._MOST_NARROW", 20)
    problem = read(FERRY, crossing(3), "blind")
    assert search(problem, compile=False).cost == crossing_cost(3)
    assert problem.files.catalogue().task.has_dear_paths
    assert search(read(FERRY, crossing(3, 10**9)), compile=True).cost == crossing_cost(3, 10**9)


def test_the_default_heuristic_goes_through_its_stages(read, monkeypatch):
    brief = stages.Stage(100, -100, 100)
    monkeypatch.setattr(stages, "_STAGES", {stages.FIRST_EFFORT: brief, 2 * stages.FIRST_EFFORT: brief})
    result = search(read(FERRY, crossing(5)), compile=False)
    assert (result.cost, result.optimal) == (crossing_cost(5), True)
    assert result.problem.choice == ("both", 2 * stages.FIRST_EFFORT)


@pytest.mark.parametrize("limit", [{"max_memory": 20 << 20}, {"max_seconds": 0}])
def test_grounding_keeps_to_the_limits(read, limit):
    domain = """(define (domain d) (:predicates (p ?a ?b ?c ?d ?e))
      (:action go :parameters (?a ?b ?c ?d ?e) :effect (p ?a ?b ?c ?d ?e)))"""
    objects = " ".join(f"o{at}" for at in range(300))
    problem = read(
        domain, f"(define (problem t) (:domain d) (:objects {objects}) (:goal (p o1 o2 o3 o4 o5)))"
    )
    for result in (search(problem, **limit), *solutions(problem, **limit)):
        assert (result.status, result.reason) == ("limit", *limit)


def test_a_wrong_plan_is_never_returned(read, monkeypatch):
    monkeypatch.setattr(Grounded, "name_of", lambda *_: "(sail north south)")
    with pytest.raises(RumboError, match=r"step 2, \(sail north south\), does not apply"):
        search(read(FERRY, crossing(1)))


def test_bad_requests(read):
    with pytest.raises(ProblemError, match="did you mean lmcut"):
        read(FERRY, crossing(1), "lm-cut")
    problem = read(FERRY, crossing(1))
    with pytest.raises(ProblemError, match="cannot be searched backwards"):
        search(problem, "bidirectional")
    with pytest.raises(ProblemError, match="no state of this task has both"):
        problem.heuristic({*problem.start, "(moored south)"})


def test_a_result_and_its_problem_can_be_pickled(read):
    result = search(read(FERRY, crossing(2), "lmcut"))
    problem = pickle.loads(pickle.dumps(result.problem))
    assert pickle.loads(pickle.dumps(result)).path == result.path == search(problem).path


def test_the_command(read, tmp_path):
    def solve(*arguments):
        words = [sys.executable, "-m", "rumbo", "solve", *arguments]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, encoding="utf-8")

    read(FERRY, crossing(1))
    assert "cost 7, optimal" in solve("task.pddl").stdout
    (tmp_path / "domain.pddl").rename(tmp_path / "ferry.txt")
    assert "--domain" in solve("task.pddl").stderr
    assert solve("task.pddl", "--domain", "ferry.txt", "-o", "ferry.txt").returncode == 2
    assert solve("task.pddl", "--domain", "ferry.txt", "-s", "greedy", "-o", "plan").returncode == 0
    plan = "(board car0 north)\n(sail north south)\n(land car0 south)\n; cost = 7 (general cost)\n"
    assert (tmp_path / "plan").read_text() == plan


def test_the_first_public_task_of_each_domain(shared_data):
    with open(shared_data / "pddl" / "answers.tsv") as file:
        rows = {row["folder"]: row for row in reversed(list(csv.DictReader(file, delimiter="\t")))}
    for name, row in rows.items():
        folder = shared_data / "pddl" / name
        assert search(read_pddl(folder / row["domain"], folder / row["task"])).cost == int(row["cost"]), name
