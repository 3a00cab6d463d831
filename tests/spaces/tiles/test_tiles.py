import random
from itertools import count, pairwise, permutations

import pytest

import rumbo
from rumbo import ProblemError, search
from rumbo.spaces import sliding_tiles
from rumbo.spaces.tiles.moves import TileMoves


def slides(board, columns):
    blank = board.index(0)
    for cell in range(len(board)):
        if abs(cell // columns - blank // columns) + abs(cell % columns - blank % columns) == 1:
            yield tuple(
                0 if at == cell else board[cell] if at == blank else tile for at, tile in enumerate(board)
            )


def rows(board, columns):
    return [board[at : at + columns] for at in range(0, len(board), columns)]


@pytest.mark.parametrize(("cells", "columns"), [(1, 1), (4, 4), (3, 1), (4, 2), (6, 2), (6, 3)])
def test_every_small_board(cells, columns):
    far = rumbo.distances(
        rumbo.Problem(start=tuple(range(cells)), successors=lambda board: slides(board, columns))
    )
    for board in list(permutations(range(cells)))[:: 1 + cells // 6 * 4]:
        result = search(sliding_tiles(rows(board, columns)), compile=False)
        assert result.cost == far.get(board)
        assert result or (result.status, result.stats.tested) == ("unsolvable", 0)


@pytest.mark.parametrize(("cells", "columns"), [(12, 4), (16, 4), (20, 4), (25, 5)])
@pytest.mark.parametrize("strategy", ["astar", "idastar"])
def test_engines_and_heuristics_agree(cells, columns, strategy):
    rng = random.Random(cells)
    goal = board = tuple(rng.sample(range(cells), cells))
    for _ in range(40):
        board = rng.choice(list(slides(board, columns)))
    problems = [sliding_tiles(rows(board, columns), goal, name) for name in ("manhattan", "misplaced")]
    results = [
        search(problem, strategy, compile=compile) for problem in problems for compile in (False, True)
    ]
    for plain, compiled in (results[:2], results[2:]):
        assert (plain.path, plain.stats.generated) == (compiled.path, compiled.stats.generated)
        assert plain.path[0] == board and plain.path[-1] == goal
        assert all(after in slides(before, columns) for before, after in pairwise(plain.path))
    assert results[0].cost == results[2].cost == search(problems[0], "bidirectional", compile=False).cost


def test_the_whole_8_puzzle():
    far = rumbo.distances(sliding_tiles(range(9)), compile=True)
    assert (len(far), max(far.values())) == (181_440, 31)


@pytest.mark.parametrize("strategy", ["astar", "idastar"])
def test_korf_instances(shared_data, strategy):
    lines = (shared_data / "tiles/korf100.tsv").read_text().splitlines()
    for _, board, length in (lines[number].split("\t") for number in (9, 12, 42, 55, 79)):
        result = search(sliding_tiles(board, heuristic="manhattan"), strategy)
        assert (result.cost, result.optimal, result.stats.compiled) == (int(length), True, True)


def test_unsolvable_board_points_to_the_other_goal():
    assert "blank last" in search(sliding_tiles([*range(1, 16), 0])).reason
    assert "blank last" not in search(sliding_tiles("0 2 1 3 4 5 6 7 8")).reason


@pytest.mark.parametrize(
    "text", ["1 2 0 3 4 5 6 7 8", "1,2,0;3,4,5;6,7,8", "120345678", "[[1, 2, 0], [3, 4, 5], [6, 7, 8]]"]
)
def test_boards_as_text(text):
    assert search(sliding_tiles(text)).actions == ["left", "left"]


@pytest.mark.parametrize(
    ("board", "words"),
    [("1 2 3 4 5 0", "no square"), ("1 1 2 3", "lacks 0"), ("1 x 2 0", "no tile"),
     (range(36), "1 to 5"), ("", "0 cells"), ([[0, 1], [2]], "differ in length")],
)  # fmt: skip
def test_bad_boards(board, words):
    with pytest.raises(ProblemError, match=words):
        sliding_tiles(board)


@pytest.mark.parametrize(("cells", "columns"), [(4, 2), (6, 3), (9, 3)])
def test_no_cycle_is_shorter_than_the_girth(cells, columns):
    def shortest_cycle(start):
        walks = [(start, None)]
        for length in count(1):
            walks = [(b, a) for a, before in walks for b in slides(a, columns) if b != before]
            if any(board == start for board, _ in walks):
                return length

    boards = [(*range(1, blank + 1), 0, *range(blank + 1, cells)) for blank in range(cells)]
    assert min(map(shortest_cycle, boards)) == TileMoves.girth


@pytest.mark.parametrize("compile", [False, True])
def test_idastar_lists_the_loop_free_paths_and_no_others(compile):
    start, goal = (1, 2, 0, 3, 4, 5), tuple(range(6))
    plain = rumbo.Problem(start=start, goal=goal, successors=lambda board: slides(board, 3))
    board = sliding_tiles(rows(start, 3), heuristic="manhattan")
    expected = sorted(result.path for result in rumbo.solutions(plain, "museum", max_cost=26))
    found = rumbo.solutions(board, "idastar", max_cost=26, compile=compile)
    assert sorted(result.path for result in found) == expected and len(expected) > 5
