"""What a type checker must make of a user's program. mypy checks this file, and nothing runs it.

A line that must be refused has an `ignore`, which mypy reports as unused if the line is accepted.
"""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple, assert_type

import rumbo
from rumbo import AndOr, AStar, Game, Problem, Result, Search, best_move, plan, search, solutions
from rumbo.spaces import Grid, sliding_tiles


class Jugs(NamedTuple):
    small: int
    large: int


def pour(jugs: Jugs) -> Iterator[Jugs]:
    yield Jugs(3, jugs.large)


def paths() -> None:
    problem = Problem(start=Jugs(0, 0), successors=pour, is_goal=lambda jugs: jugs.large == 4)
    result = search(problem, AStar(weight=2), max_seconds=1, prune="cycles", trace=True)
    assert_type(result.path, list[Jugs] | None)
    assert result.trace and result.closest
    assert_type(result.trace[0].node.state, Jugs)
    assert_type(result.closest.path, list[Jugs])
    assert_type(Search(problem, "bfs").run(max_expansions=9), Result[Jugs])
    assert_type(next(solutions(problem)), Result[Jugs])
    assert_type(next(rumbo.best_paths(problem)), Result[Jugs])
    assert_type(list(rumbo.distances(problem)), list[Jugs])
    assert_type(rumbo.search_many([problem], executor=ProcessPoolExecutor()), list[Result[Jugs]])
    assert_type(rumbo.maximize(start=Jugs(0, 0), successors=pour, value=sum).state, Jugs | None)

    search(problem, max_second=1)  # type: ignore[call-arg]
    search(problem, prune="all")  # type: ignore[arg-type]
    Problem(start=Jugs(0, 0), successors=pour, heuristic=lambda jugs: jugs.medium)  # type: ignore[attr-defined]


def mappings_and_spaces() -> None:
    roads = {"A": {"B": 1}}
    assert_type(search(Problem(start="A", goal="B", edges=roads)).path, list[str] | None)
    assert_type(search(Problem(start=1, goal=9, successors=lambda n: [n + 1])).path, list[int] | None)
    assert_type(search(sliding_tiles("1 0 2 3")).path, list[tuple[int, ...]] | None)
    assert_type(search(Grid(walls=[[0]]).problem((0, 0), (0, 0))).path, list[tuple[Any, ...]] | None)


def takes(heap: int) -> list[str]:
    return ["one", "two"]


def games_and_plans() -> None:
    nim = Game(start=7, moves=takes, play=lambda heap, move: heap - len(move), mover_score=lambda heap: -1)
    assert_type(best_move(nim, max_depth=3).move, str | None)
    best_move(nim, state="seven")  # type: ignore[misc]

    tree = plan(AndOr(start="tea", options={"tea": [("buy", 5, [])]}), max_seconds=1).tree
    assert tree
    assert_type(tree.parts[0].problem, str)
