import math
import pickle
import random
from collections import deque
from functools import cache

import pytest

from rumbo import AStar, BreadthFirst, IDAStar, Problem, Search, pattern_database, search
from rumbo.spaces import sliding_tiles
from rumbo.spaces.tiles.patterns import choice, tables
from rumbo.spaces.tiles.patterns.partitions import DRAWINGS, LEVELS, patterns_of, views


def slides(board, columns):
    blank = board.index(0)
    row, column = divmod(blank, columns)
    for y, x in ((row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)):
        if 0 <= x < columns and 0 <= y < len(board) // columns:
            tiles = list(board)
            tiles[blank], tiles[y * columns + x] = tiles[y * columns + x], 0
            yield tuple(tiles)


@cache
def true_costs(goal, columns):
    costs, waiting = {goal: 0}, deque([goal])
    while waiting:
        board = waiting.popleft()
        for child in slides(board, columns):
            if child not in costs:
                costs[child] = costs[board] + 1
                waiting.append(child)
    return costs


def puzzle(board, goal, columns, heuristic=None):
    return sliding_tiles([board[at : at + columns] for at in range(0, len(board), columns)], goal, heuristic)


def scrambled(goal, columns, moves, seed=0):
    path, choose = [goal], random.Random(seed).choice
    for _ in range(moves):
        path.append(choose([one for one in slides(path[-1], columns) if one not in path[-2:]] or path[-1:]))
    return path[-1]


@pytest.fixture
def no_tables(tmp_path, monkeypatch):
    """An empty cache. Code that this process has already compiled stays loaded."""
    monkeypatch.setenv("RUMBO_CACHE", str(tmp_path))
    monkeypatch.setattr(tables, "_kept", {})
    choice._spent_without.clear()
    return tmp_path / "tiles"


@pytest.mark.parametrize("name", ["linear-conflict", "patterns"])
def test_admissible_on_a_fifth_of_the_boards_of_the_8_puzzle(name):
    goal = tuple(range(9))
    estimate, costs = sliding_tiles(goal, heuristic=name).heuristic, true_costs(goal, 3)
    assert len(costs) == 181_440
    costs = dict(list(costs.items())[::5])
    estimates = list(map(estimate, costs))
    assert all(h <= cost and (cost - h) % 2 == 0 for h, cost in zip(estimates, costs.values(), strict=True))
    assert sum(estimates) > 15 * len(costs)  # Manhattan distance has a mean of 14


def test_three_reversed_tiles_cost_two_detours_and_not_three():
    board = (0, 1, 2, 5, 4, 3, 6, 7, 8)
    assert sliding_tiles(board, heuristic="linear-conflict").heuristic(board) == 4 + 2 * 2


@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 4), (5, 1), (2, 2), (2, 3), (3, 2), (4, 2)])
@pytest.mark.parametrize("name", ["linear-conflict", "patterns"])
def test_any_goal_on_any_small_rectangle(rows, columns, name):
    for seed in range(3):
        draw = random.Random(seed)
        goal = tuple(draw.sample(range(rows * columns), rows * columns))
        costs = true_costs(goal, columns)
        for board in draw.choices(list(costs), k=4):
            problem = puzzle(board, goal, columns, name)
            found = Search(problem, AStar(), compile=False)
            result = found.run()
            assert (result.cost, result.optimal, result.path[-1]) == (costs[board], True, goal)
            assert all(b in slides(a, columns) for a, b in zip(result.path, result.path[1:], strict=False))
            # What was updated move by move is what a fresh look gives.
            assert found.findings.best.estimates == list(map(problem.heuristic, result.path))


@pytest.mark.parametrize(
    "goal", [(0, 1, 2, 3, 4, 5, 6, 7, 8), (1, 2, 3, 8, 0, 4, 7, 6, 5), (3, 8, 1, 2, 5, 0, 4, 7, 6)]
)
def test_the_tables_are_what_the_general_machinery_gives(goal):
    def database(view, pattern):
        kept = {tile for tile, cell in zip(goal, view.cells, strict=True) if pattern.homes >> cell & 1}

        def project(board):
            return tuple(tile if tile in kept or tile == 0 else -1 for tile in board)

        def edges(board):
            return [(child, int(child[board.index(0)] > 0)) for child in slides(board, 3)]

        return pattern_database(Problem(start=(), goal=project(goal), edges=edges), project, reversible=True)

    sums = [sum(database(view, one) for one in view.patterns) for view in views(goal, 3, "patterns")]
    estimate = sliding_tiles(goal, goal, "patterns").heuristic
    for board in (scrambled(goal, 3, 40, seed) for seed in range(200)):
        assert estimate(board) == max(total(board) for total in sums)


@pytest.mark.parametrize("shape", DRAWINGS)
def test_each_view_splits_all_the_tiles_wherever_the_blank_belongs(shape):
    cells = math.prod(shape)
    for columns in shape:
        for blank in range(cells):
            goal = (*range(1, blank + 1), 0, *range(blank + 1, cells))
            for view in (view for level in LEVELS for view in views(goal, columns, level)):
                sizes = [one.size for one in view.patterns]
                assert sum(one.homes for one in view.patterns) + (1 << view.cells[blank]) == (1 << cells) - 1
                assert sum(sizes) == cells - 1 and max(sizes) <= 8 and sizes[3:] < [8] and len(sizes) <= 4


def test_the_blank_first_and_the_blank_last_share_tables_with_their_reflections():
    first, last = (patterns_of(views(goal, 4, "patterns")) for goal in (tuple(range(16)), (*range(1, 16), 0)))
    assert first == last and len(first) == 3


@pytest.mark.parametrize("name", ["linear-conflict", "patterns"])
def test_both_engines_take_the_same_steps(name):
    goal = (5, 1, 2, 3, 4, 0, 6, 7, 8, 9, 10, 11)
    problem = puzzle(scrambled(goal, 3, 34), goal, 3, name)
    slow, fast = (search(problem, IDAStar(), compile=compile) for compile in (False, True))
    assert (slow.path, slow.actions, slow.stats.expanded) == (fast.path, fast.actions, fast.stats.expanded)
    assert slow.path == search(puzzle(problem.start, goal, 3, "manhattan"), IDAStar(), compile=False).path


def test_four_groups_on_a_board_of_twenty_cells(no_tables, monkeypatch):
    monkeypatch.setitem(DRAWINGS, (4, 5), [".aabb aaabb ccddb cccdd"])  # smaller than the real ones
    goal = tuple(random.Random(1).sample(range(20), 20))
    for board in (scrambled(goal, 4, 26, seed) for seed in range(5)):
        result = search(puzzle(board, goal, 4, "patterns"))
        assert result.path == search(puzzle(board, goal, 4, "manhattan"), compile=False).path


@pytest.mark.parametrize("strategy", ["bfs", "bidirectional", "ids", "greedy", "smastar:500", "focal:0.5"])
def test_other_strategies_work_on_the_patterns_states(strategy):
    board = scrambled(tuple(range(9)), 3, 8)
    result = search(sliding_tiles(board, heuristic="patterns"), strategy, compile=False, trace=True)
    assert result.path[0] == result.trace[0].node.state == board and result.path[-1] == tuple(range(9))
    assert all(b in slides(a, 3) for a, b in zip(result.path, result.path[1:], strict=False))


def test_a_damaged_table_is_built_again(no_tables):
    board = (8, 0, 6, 5, 4, 7, 2, 3, 1)
    estimate = sliding_tiles(board, heuristic="patterns").heuristic(board)
    files = {file: file.read_bytes() for file in no_tables.iterdir()}
    first, second = files
    first.write_bytes(files[first][:100])
    second.write_bytes(bytes(len(files[second])))
    tables._kept.clear()
    assert sliding_tiles(board, heuristic="patterns").heuristic(board) == estimate
    assert {file: file.read_bytes() for file in files} == files


def test_an_easy_board_never_waits_for_a_table(no_tables):
    for side in (4, 5):
        assert search(sliding_tiles(scrambled(tuple(range(side**2)), side, 24)), compile=False).cost <= 24
    assert not no_tables.exists() and not tables._kept


def test_a_long_search_moves_on_to_tables(no_tables, monkeypatch):
    monkeypatch.setattr(choice, "SECONDS_TO_COMPILE_A_LOOP", 0)
    board = (7, 9, 5, 4, 2, 1, 10, 0, 11, 3, 6, 8)
    problem, plain = (puzzle(board, None, 4, name) for name in (None, "linear-conflict"))
    assert search(problem, compile=False, max_memory=100 << 20, max_expansions=30_000).status == "limit"
    assert search(problem, BreadthFirst(), compile=False, max_expansions=30_000).status == "limit"
    assert not no_tables.exists()
    result, expected = search(problem, compile=False), search(plain)
    assert (result.path, result.optimal) == (expected.path, True)
    assert result.stats.expanded < expected.stats.expanded / 10 and no_tables.exists()


def test_threads_find_the_same_path():
    problem = sliding_tiles("15 14 0 4 11 1 6 13 7 5 8 9 3 2 10 12", heuristic="patterns")  # Korf's 17th
    alone, shared = search(problem), search(problem, workers=2)
    assert (shared.cost, shared.path) == (66, alone.path)


def test_a_users_own_database_compiles_with_the_built_in_moves():
    def project(board):
        return tuple(tile if tile < 4 else 9 for tile in board)

    simple = Problem(start=(), goal=project(range(9)), successors=lambda board: slides(board, 3))
    problem = sliding_tiles("7 2 4 5 0 6 8 3 1", heuristic=pattern_database(simple, project, reversible=True))
    slow, fast = search(problem), search(problem, compile=True)
    assert (fast.cost, fast.actions, fast.stats.compiled) == (26, slow.actions, True)


def test_a_problem_pickles_without_its_tables():
    problem = sliding_tiles("8 0 6 5 4 7 2 3 1", heuristic="patterns")
    assert search(problem).cost == 31
    assert len(pickle.dumps(problem)) < 300 and search(pickle.loads(pickle.dumps(problem))).cost == 31


def test_korfs_hundred(shared_data):
    rows = [line.split("\t") for line in (shared_data / "tiles/korf100.tsv").read_text().splitlines()[1:]]
    costs = [search(sliding_tiles(board, heuristic="patterns")).cost for _, board, _ in rows]
    assert costs == [int(length) for _, _, length in rows] and sum(costs) == 5305
