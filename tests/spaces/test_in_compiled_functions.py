"""A user's compiled function can read a Grid or a Graph."""

import math

import pytest

from rumbo import Problem, search
from rumbo.spaces import Graph, Grid, read_graph
from tests.lowering.agreement import check

CELLS = [(0, 1), (1, 2), (0, 2), (2, 0), (-1, 0), (1,)]


@pytest.mark.parametrize("dear", [2, 2.5])
def test_the_cells_of_a_grid(dear):
    grid = Grid(costs=[[1, dear, math.inf], [3, 1, 1]])
    check(lambda cell: (cell in grid, grid.shape), *CELLS)
    check(lambda cell: grid[cell], *CELLS)


def test_the_cells_of_a_volume():
    volume = Grid(walls=[[[0, 1]], [[1, 0]]])
    check(lambda cell: cell in volume and volume[cell], (0, 0, 0), (1, 0, 0), (1, 0, 1), (2, 0, 0))


def test_each_search_sees_the_grid_as_it_is_then():
    grid = Grid(walls=[[0] * 90] * 90)

    def knight(cell):
        for dr, dc in (1, 2), (2, 1):
            if (to := (cell[0] + dr, cell[1] + dc)) in grid:
                yield to, grid[to]

    problem = Problem(start=(0, 0), goal=(3, 3), edges=knight)
    costs = [search(problem, compile=True).cost]
    for cell, cost in ((1, 2), math.inf), ((2, 1), 5), ((3, 3), 0.5):
        grid[cell] = cost
        costs.append(search(problem, compile=True).cost)
    assert costs == [2, 2, 6, 5.5]


def test_the_arrays_of_a_grid():
    grid = Grid(walls=[[0, 1, 0], [0, 0, 0]])

    def steps(cell):
        for to in (cell[0] + 1, cell[1]), (cell[0], cell[1] + 1):
            if to in grid and not grid.walls[to]:
                yield to, grid.costs[to]

    problem = Problem(start=(0, 0), goal=(1, 2), edges=steps)
    costs = [search(problem, compile=True).cost]
    for cell, cost in ((1, 1), 5), ((0, 1), 1), ((0, 2), math.inf):
        grid[cell] = cost
        costs.append(search(problem, compile=True).cost)
    assert costs == [3, 7, 3, 7]


@pytest.mark.parametrize(
    "names", [[0, 1, 2, 3], [5, 90, 700, 9], ["a", "bb", "c", "z"], [(0, 1), (1, 1), (2, 0), (3, 3)]]
)
def test_the_neighbours_in_a_graph(names):
    a, b, c, _ = names
    graph = Graph.from_edges([(a, b, 2.5), (b, c, 3), (a, c, 9)])
    check(lambda node: (node in graph, len(graph)), *names)
    check(lambda node: graph.neighbours(node), *names)


@pytest.mark.parametrize("prefix", ["", "town "])
def test_a_graph_from_a_large_file(tmp_path, prefix):
    path = tmp_path / "roads.csv"
    path.write_text(
        "".join(f"{prefix}{3 * n},{prefix}{n * 7 % 9001 * 3},{n % 9 + 1}\n" for n in range(200_000))
    )
    graph = read_graph(path)
    problem = Problem(start=graph.nodes[1], goal=graph.nodes[50], edges=graph.neighbours)
    assert search(problem, compile=True).cost == search(graph.problem(problem.start, graph.nodes[50])).cost
