import copy
import json
import math
import pickle
from decimal import Decimal
from fractions import Fraction
from itertools import islice

import pytest

from benchmarks.andor import chain, ladder, matrices, tree
from rumbo import AndOr, AOStar, BestFirst, CompileError, Problem, ProblemError, freeze, plan, search
from rumbo.andor import Planner, labelling
from rumbo.examples import hanoi_parts

TEA = {
    "tea": [("buy", 9, []), ("brew", 2, ["water", "leaves"]), ("steal", 0, ["nerve"])],
    "water": [("boil", 1, ["kettle"])],
}


def tea(**changes):
    return AndOr(start="tea", options=TEA, is_solved={"leaves", "kettle"}).replace(**changes)


def endless():
    return AndOr(start=0, options=lambda n: [("on", 1, [n + 1])])


def test_a_result():
    result = plan(tea())
    assert (result.status, result.cost, result.optimal) == ("solved", 3, True)
    assert result.labels == {"tea": "S", "water": "S", "leaves": "S", "kettle": "S", "nerve": "N"}
    assert result.tree.policy == {"tea": "brew", "water": "boil"}
    assert result.tree.after("water").action == "boil"
    assert [step.action for step in result.tree.steps()] == ["boil", "brew"]
    assert [step.action for step in result.tree.steps(parts_first=False)] == ["brew", "boil"]
    assert [option.label for option in result.explored[0].options] == ["S", "S", "N"]
    with pytest.raises(ProblemError, match="no outcome"):
        result.tree.after("milk")


def test_depth_first_takes_the_first_option_that_works():
    ways = {"a": [("x", 1, ["b", "dead", "c"]), ("y", 5, ["b"]), ("z", 1, [])], "b": [("w", 1, [])]}
    result = plan(AndOr(start="a", options=ways), "dfs")
    assert (result.tree.action, result.cost, result.optimal) == ("y", 6, False)
    assert [one.problem for one in result.explored if one.order] == ["a", "b", "dead"]


@pytest.mark.parametrize("strategy", ["aostar", "dfs", "bfs", "idastar"])
def test_a_part_that_failed_inside_a_cycle_is_solved_later(strategy):
    ways = {
        "top": [("both", 0, ["a", "b"])],
        "a": [("by b", 0, ["b"]), ("alone", 1, [])],
        "b": [("by a", 0, ["a"])],
    }
    assert plan(AndOr(start="top", options=ways), strategy).cost == 2


@pytest.mark.parametrize("compile", [False, True])
def test_values_that_feed_on_each_other_end_as_unsolvable(compile):
    ways = {0: [("a", 1, [1]), ("b", 1, [2])], 1: [("c", 1, [2] * 9)], 2: [("d", 1, [1] * 9)]}
    result = plan(AndOr(start=0, options=ways, heuristic={}), compile=compile)
    assert (result.status, result.labels) == ("unsolvable", {0: "N", 1: "N", 2: "N"})


@pytest.mark.parametrize("strategy", ["aostar", "dfs", "bfs"])
@pytest.mark.parametrize("start", [0, "", (), None])
def test_a_solved_start(strategy, start):
    result = plan(AndOr(start=start, options={}, is_solved=[start]), strategy, max_expansions=0)
    assert (bool(result), result.cost, result.tree.problem, result.tree.parts) == (True, 0, start, [])


@pytest.mark.parametrize("strategy", ["aostar", "dfs", "bfs"])
def test_thirty_discs_are_never_unfolded(strategy):
    result = plan(hanoi_parts.build(30), strategy)
    assert result.cost == 2**30 - 1 and result.stats.expanded < 100
    assert len(str(result.tree).split("\n")) < 400
    assert len(json.dumps(result.to_dict())) < 30_000
    assert str(pickle.loads(pickle.dumps(result)).tree) == str(result.tree)
    assert len(list(islice(result.tree.steps(), 5))) == 5


def test_costs_beyond_any_float():
    assert plan(hanoi_parts.build(1100)).cost == 2**1100 - 1


def test_a_large_plan_in_json_refers_to_its_shared_parts():
    data = plan(hanoi_parts.build(15)).tree.to_dict()

    def moves(node):
        node = data["shared"][node["ref"]] if "ref" in node else node
        return sum(map(moves, node["parts"])) or node["cost"]

    assert moves(data) == 2**15 - 1
    assert "ref" not in json.dumps(plan(hanoi_parts.build(5)).tree.to_dict())


def test_a_chain_far_deeper_than_pythons_stack():
    result = plan(chain(20_000))
    assert result.cost == 20_000 and len(result.labels) == 20_001
    assert len(str(result.tree)) < 2_000_000
    assert json.loads(json.dumps(result.tree.to_dict()))["cost"] == 20_000
    assert pickle.loads(pickle.dumps(result.tree)).cost == 20_000


@pytest.mark.parametrize("strategy", ["aostar", "dfs", "bfs"])
def test_a_deep_chain_with_ways_back(strategy):
    def options(n):
        return [("back", 0, [max(n - 1, 0)]), ("on", 1, [n + 1])]

    result = plan(AndOr(start=0, options=options, is_solved=lambda n: n == 4000), strategy)
    assert copy.deepcopy(result.tree).cost == 4000


def broad(size):
    rivals = [("these", 0, range(1, size)), ("those", 0, range(size, 2 * size))]
    return AndOr(start=0, options=lambda n: rivals if n == 0 else [("end", 1, [])])


def star(size):
    def options(n):
        return [(k, k, [k]) for k in range(1, size)] if n == 0 else [("end", 3 * size - 2 * n, [])]

    return AndOr(start=0, options=options)


@pytest.mark.parametrize("problem", [ladder(5000), tree(7), star(5000), broad(5000)])
def test_revising_stays_in_proportion_to_the_graph(problem):
    planner = Planner(problem)
    result = planner.run()
    assert result.optimal and planner._way.steps < 10 * planner.graph.whole_bulk()


def test_an_endless_graph_is_searched_no_further_than_needed():
    def edges(cell):
        x, y = cell
        return [((x + 1, y), 1 + (x * 7919 + y * 104729) % 31), ((x, y + 1), 1 + (x * 104723 + y * 79) % 29)]

    path = search(Problem(start=(0, 0), goal=(60, 60), edges=edges))
    problem = AndOr(start=(0, 0), options=lambda s: [(n, c, [n]) for n, c in edges(s)], is_solved=[(60, 60)])
    assert plan(problem, max_expansions=4 * path.stats.expanded).cost == path.cost


def test_an_exact_estimate_expands_only_the_plan():
    blind = tree(6)
    costs = {one.problem: 0 for one in plan(blind).explored}

    def exact(node):
        if node < 4**6 and not costs.get(node):
            costs[node] = min(cost + sum(map(exact, parts)) for _, cost, parts in blind.options(node))
        return costs.get(node, 0)

    assert plan(blind.replace(heuristic=exact)).stats.expanded == 2**6 - 1


@pytest.mark.parametrize("strategy", ["aostar", "dfs", "ucs"])
@pytest.mark.parametrize("limit", ["max_expansions", "max_seconds", "max_memory", "max_depth", "max_cost"])
def test_a_limit_of_zero_is_a_limit(strategy, limit):
    result = plan(tea(options={"tea": [("brew", 1, ["leaves"])]}), strategy, **{limit: 0})
    assert (result.status, result.reason, result.tree) == ("limit", limit, None)
    assert "N" not in result.labels.values()


def test_an_endless_search_stops_and_goes_on():
    seen = []
    planner = Planner(endless(), progress=seen.append)
    assert planner.run(max_expansions=50).stats.expanded == 50
    assert planner.run(max_expansions=50).stats.expanded == seen[-1].expanded == 100
    assert planner.run(max_seconds=0.01).reason == "max_seconds"
    assert plan(endless(), max_cost=20).reason == "max_cost"


def test_a_search_goes_on_after_an_interrupt():
    fuse = [KeyboardInterrupt]

    def options(n):
        if n == 7 and fuse:
            raise fuse.pop()
        return [("on", 1, [n + 1])]

    planner = Planner(AndOr(start=0, options=options, is_solved=[20]))
    with pytest.raises(KeyboardInterrupt):
        planner.run()
    assert planner.run().cost == 20


def test_an_overestimate_withdraws_the_proof():
    result = plan(tea(heuristic={"water": 4}))
    assert (result.cost, result.optimal, result.bound) == (3, False, None)
    assert plan(tea(heuristic={"tea": math.inf}, approximate=True)).status == "gave_up"


def test_an_estimate_for_partial_plans():
    seen = []

    def fewest_open(partial):
        seen.append((partial.choices, partial.open, partial.cost))
        return 10 * len(partial.open)

    assert plan(tea(plan_heuristic=fewest_open), "greedy").tree.action == "buy"
    assert ([("tea", "brew")], ["water"], 2) in seen
    assert plan(tea(), BestFirst(lambda node: node.g + len(node.state.open))).cost == 3


@pytest.mark.parametrize("number", [Fraction(1, 10), Decimal("0.1")])
@pytest.mark.parametrize("strategy", ["aostar", "bfs"])
def test_exact_costs_stay_exact(number, strategy):
    result = plan(AndOr(start=3, options=lambda n: [("on", number, [n - 1])], is_solved=[0]), strategy)
    assert result.cost == result.tree.cost == 3 * number and type(result.cost) is type(number)


def test_lists_need_a_key():
    problem = AndOr(
        start=[1, 2, 3], options=lambda s: [("cut", 1, [s[:1], s[1:]])], is_solved=lambda s: len(s) == 1
    )
    with pytest.raises(ProblemError, match="cannot be hashed"):
        plan(problem)
    result = plan(problem.replace(key=freeze))
    assert (result.cost, result.labels[2, 3]) == (2, "S")


@pytest.mark.parametrize(
    ("found", "message"),
    [
        (None, "options of 'a' are None"),
        ([("x", ["b"])], "not \\(action, cost"),
        (("x", 1, ["b"]), "not \\(action, cost"),
        ([("x", 1, "bc")], "give a list"),
        ([("x", 1, 7)], "give a list"),
        ([("x", -1, [])], "'x' of 'a' is negative"),
        ([("x", math.nan, [])], "NaN"),
        ([(1, "x", [])], "not a number"),
    ],
)
def test_bad_options(found, message):
    with pytest.raises(ProblemError, match=message):
        AndOr(start="a", options={"a": found})
    with pytest.raises(ProblemError, match=message):
        plan(AndOr(start="a", options=lambda _: found))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"combine": "min"}, "sum"),
        ({"strategy": "bidirectional"}, "no AND/OR form"),
        ({"strategy": "greedy"}, "heuristic"),
        ({"ties": "oldest"}, "does not apply"),
        ({"workers": 2}, "one thread"),
    ],
)
def test_bad_requests(options, message):
    with pytest.raises(ProblemError, match=message):
        plan(tea(), **options)


def test_aostar_is_not_for_paths():
    with pytest.raises(ProblemError, match="AStar"):
        search(Problem(start=0, goal=1, successors={0: [1]}), AOStar())


def test_an_option_of_infinite_cost_is_none():
    assert plan(AndOr(start=0, options={0: [("x", math.inf, [])]})).status == "unsolvable"


def test_compiled_costs_never_overflow_in_silence():
    ways = {n: [("double", 1, [n + 1, n + 1])] for n in range(70)}
    problem = AndOr(start=0, options=ways, is_solved=[70], heuristic={})
    with pytest.raises(CompileError, match="count exactly"):
        plan(problem, compile=True)
    assert plan(problem.replace(start=11), compile=True).cost == 2**59 - 1


def test_a_table_that_must_be_filled_is_weighed_little_more_than_once():
    planner = Planner(matrices(70))
    planner.run()
    assert planner._way.attempt.loop.slack.weighed < 1.6 * planner.graph.whole_bulk()


@pytest.mark.parametrize("max_expansions", [None, 25])
def test_labels_are_the_same_when_they_are_compiled(max_expansions, monkeypatch):
    def options(number):
        if number % 7 == 3:
            return []
        return [(step, step, [(number * step + 1) % 90, (number + step) % 90]) for step in (2, 3, 5)]

    problem = AndOr(start=1, options=options, is_solved=lambda number: number % 11 == 0)
    expected = plan(problem, compile=False, max_expansions=max_expansions).labels
    assert set(expected.values()) == {"S", "N"}
    for is_worth_it in (False, True):
        monkeypatch.setattr(labelling, "_is_worth_compiling", lambda graph, answer=is_worth_it: answer)
        assert plan(problem, compile=True, max_expansions=max_expansions).labels == expected
