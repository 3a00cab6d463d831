"""Exercises in games and in AO*, against recursions written from their rules, and against the searches."""

import math
import tomllib

import pytest

from rumbo import AndOr, best_move, game_tree, plan, read_andor
from rumbo.examples import hanoi_parts
from rumbo.exercises import exercise, exercises

TREE = [[6, 8], [4, 9, 7], [2, 5, 3]]


def alpha_beta(game, node, name, alpha, beta, arrivals):
    arrivals.append([name, f"[{alpha}, {beta}]".replace("inf", "∞")])
    values = []
    for move in game.moves(node):
        values.append(alpha_beta(game, game.play(node, move), move, alpha, beta, arrivals))
        if game.turn(node) == "MAX":
            alpha = max(alpha, values[-1])
        else:
            beta = min(beta, values[-1])
        if alpha >= beta:
            break
    return (max if game.turn(node) == "MAX" else min)(values, default=game.score(node))


def evaluate(game, node, name, rows):
    rows.append(row := [name, "evaluate", None])
    value, sign = game.score(node), ">" if game.turn(node) == "MAX" else "<"
    for at, move in enumerate(game.moves(node)):
        if at == 0 or passes(game, game.play(node, move), move, sign, value, rows):
            value = evaluate(game, game.play(node, move), move, rows)
    row[2] = str(value)
    return value


def passes(game, node, name, sign, limit, rows):
    rows.append(row := [name, f"test {sign} {limit}", None])
    answers = (passes(game, game.play(node, move), move, sign, limit, rows) for move in game.moves(node))
    if not game.moves(node):
        answer = game.score(node) > limit if sign == ">" else game.score(node) < limit
    else:
        answer = any(answers) if (game.turn(node) == "MAX") == (sign == ">") else all(answers)
    row[2] = "yes" if answer else "no"
    return answer


@pytest.mark.parametrize("size", [6, 12, 17, 40])
def test_alpha_beta_and_scout_follow_their_rules_and_cut_something(size):
    for seed in range(3):
        sheet, arrivals = exercise("alphabeta", seed=seed, size=size), []
        value = alpha_beta(game_tree(sheet.source), 0, "root", -math.inf, math.inf, arrivals)
        assert [row[1:3] for row in sheet.steps.rows] == arrivals
        assert sheet.answers["Value of the root"] == str(value)
        assert best_move(game_tree(sheet.source), "minimax").stats.leaves == size
        assert sheet.answers["Leaves never scored"] != "none"
        sheet, rows = exercise("scout", seed=seed, size=size), []
        evaluate(game_tree(sheet.source), 0, "root", rows)
        assert [row[1:4] for row in sheet.steps.rows] == rows


def test_sss_star_takes_live_nodes_in_the_order_of_the_search():
    for seed in range(8):
        sheet = exercise("sss", seed=seed, size=6 + 4 * seed)
        assert best_move(game_tree(sheet.source), "sss").stats.leaves < (
            best_move(game_tree(sheet.source), "alphabeta").stats.leaves
        )
        swapped = sheet.source.replace("max", "MIN").replace("min", "max")
        for game in map(game_tree, (sheet.source, swapped)):
            result = best_move(game, "sss", trace=True)
            taken = [row[1].strip("()").split(", ") for row in exercise("sss", game).steps.rows]
            visits = sorted(result.trace, key=lambda visit: visit.order)
            assert [name for name, stage, _ in taken if stage == "L"] == [
                one.move or "root" for one in visits
            ]
            assert taken[-1] == ["root", "S", str(result.value)]


def test_a_teachers_tree_is_named_by_its_moves():
    sheet = exercise("alphabeta", game_tree(TREE))
    assert sheet.answers == {
        "Value of the root": "6",
        "Best move": "a",
        "Leaves never scored": "bb, bc, cb, cc",
    }
    assert sheet.steps.rows[4] == ["5", "b", "[6, ∞]", ["[6, 4]"], "≤ 4", "bb, bc, since 4 ≤ α = 6"]
    rows = exercise("minimax", game_tree(TREE)).steps.rows
    assert [(row[1], row[4]) for row in rows] == [("a", "6"), ("b", "4"), ("c", "2"), ("root", "6")]
    assert len({sheet.source for sheet in exercises("sss", game_tree(TREE), students=9)}) == 9


def cheapest(data, name):
    ways = data["options"].get(name, [])
    totals = (cost + sum(cheapest(data, part) for part in parts) for _, cost, parts in ways)
    return 0 if name in data["is_solved"] else min(totals, default=math.inf)


@pytest.mark.parametrize(("size", "inconsistent"), [(6, False), (12, False), (12, True), (24, False)])
def test_ao_star_finds_the_cheapest_plan_in_the_order_of_the_search(size, inconsistent, tmp_path):
    for seed in range(3):
        sheet = exercise("aostar", seed=seed, size=size, inconsistent=inconsistent)
        data = tomllib.loads(sheet.source)
        assert len(data["options"]) + len(data["is_solved"]) == size
        assert sheet.answers["Cost"] == str(cheapest(data, "A"))
        assert all(h <= cheapest(data, name) for name, h in data["heuristic"].items())
        assert ("not consistent" in sheet.remarks[0]) == inconsistent
        (tmp_path / "own.toml").write_text(sheet.source)
        problem = read_andor(tmp_path / "own.toml")
        expanded = sorted((one.order, one.problem) for one in plan(problem).explored if one.order)
        assert [(int(row[0]), row[1]) for row in sheet.steps.rows] == expanded
        assert exercise("aostar", problem).steps == sheet.steps


def test_ao_star_revises_values_and_moves_its_mark():
    ways = {
        "A": [("a", 1, ["B", "C"]), ("b", 5, ["D"])],
        "B": [("c", 4, ["A"]), ("d", 6, [])],
        "D": [("e", 2, [])],
    }
    problem = AndOr(start="A", options=ways, is_solved=["C"], heuristic={"A": 3, "B": 2, "D": 1})
    assert exercise("aostar", problem).steps.rows == [
        ["1", "A", ["a = 3", "b = 6"], [], ["A: a"], []],
        ["2", "B", ["c = 10", "d = 6"], ["B = 6", "A = 6"], ["B: d", "A: b"], ["B"]],
        ["3", "D", ["e = 2"], ["D = 2", "A = 7"], ["D: e", "A: a"], ["D", "A"]],
    ]
    assert (
        exercise("aostar", problem.replace(options={"A": [("a", 1, ["A"])]})).answers["Plan"]
        == "There is none."
    )
    assert exercise("aostar", problem.replace(combine="max")).answers["Cost"] == "7"
    assert exercise("aostar", hanoi_parts.build(3)).answers["Cost"] == "7"


def test_a_dead_end_is_worth_infinity():
    problem = AndOr(start="A", options={"A": [("a", 0.5, ["B"]), ("b", 2, [])]})
    assert exercise("aostar", problem).steps.rows[1][3] == ["B = ∞", "A = 2"]
