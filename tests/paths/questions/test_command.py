"""The same questions on the command line, and their examples."""

import math

import pytest
from click.testing import CliRunner

from rumbo import AStar, check, compare, estimate, search
from rumbo.cli.app import app
from rumbo.examples.questions import hasty_driver, metro, parking, time_windows, trades


def solve(*words):
    result = CliRunner().invoke(app, ["solve", *map(str, words)])
    return result.exit_code, result.output


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("metro", 0, "cost (1, 27), optimal"),
        ("tolls --budget none,6 --trace", 0, "Tunnel (budget)"),
        ("tolls --budget 10,0", 3, "stopped by --budget"),
        ("tolls --pareto", 0, "4. cost (75, 0)"),
        ("scenic-walk --longest", 0, "33 moves, cost 33, optimal"),
        ("lattice --count", 0, f"{math.comb(36, 18):,} solutions"),
        ("lattice --count --max-expansions 9", 3, "stopped by --max-expansions"),
        ("time-windows --no-compile", 0, "cost 42, optimal"),
        ("parking", 0, "cost 26, optimal"),
        ("downhill --distances to-goal", 0, "65  Summit"),
        ("trades", 0, "cost 20, optimal"),
        ("tolls --budget cheap", 2, "--budget takes"),
        ("tolls --pareto --longest", 2, "does not go with"),
        ("tolls --count -s bfs", 2, "does not go with"),
        ("nim --count", 2, "only to path problems"),
        ("crafting --budget 3,4", 2, "budget"),
    ],
)
def test_examples(line, status, said):
    code, output = solve(*line.split())
    assert code == status and said in output


@pytest.mark.parametrize(
    ("line", "drawn"),
    [
        ("tolls --budget none,6", "(45, 5)"),
        ("trades", "cost 20"),
        ("parking -s cabs", "26"),
        ("metro", "(1, 27)"),
        ("tolls --pareto", "(75, 0)"),
        ("trades --longest", "longest"),
    ],
)
def test_pictures(line, drawn, tmp_path):
    for file in (tmp_path / "picture.svg", tmp_path / "page.html"):
        assert CliRunner().invoke(app, ["show", *line.split(), "-o", str(file)]).exit_code == 0
    assert drawn in (tmp_path / "picture.svg").read_text(encoding="utf-8")


def test_files(tmp_path):
    file, ends = tmp_path / "roads.csv", ("--start", "A", "--goal", "C")
    file.write_text("from,to,minutes,toll\nA,B,30,8\nA,B,50,0\nB,C,5,-1\n")
    code, output = solve(file, *ends, "--weight", "minutes,toll")
    assert code == 2 and "--negative" in output and "line 4" in output
    code, output = solve(file, *ends, "--weight", "toll,minutes", "--negative", "--json")
    assert code == 0 and '"cost": [-1, 55]' in output


def test_reopening_costs_the_hasty_driver_time():
    closed, reopening = (
        search(hasty_driver.problem, AStar(reopen=on), compile=False) for on in (False, True)
    )
    assert closed.stats.reopened == 0 and closed.stats.expanded < reopening.stats.expanded / 2


def test_the_tools_of_analysis_allow_for_them():
    assert check(parking.problem).states == check(parking.problem.replace(goal_cost=None)).states
    assert check(parking.problem, lambda place: 5 if place == 16 else 0).admissible.holds
    assert check(parking.problem, lambda place: 11 if place == 16 else 0).admissible.holds is False
    assert check(metro.problem, lambda ride: (0, 4), against=lambda ride: (0, 0)).admissible.holds is False
    assert check(time_windows.problem, lambda state: len(state[0])).admissible.holds
    assert estimate(trades.problem, compile=False).advice.strategy == "bellman-ford"
    assert min(run.cost for run in compare(trades.problem, compile=False)) == 20
