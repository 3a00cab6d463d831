"""A maze where turning costs more than walking, with complex numbers and a set of open cells."""

from benchmarks.corpus._mazes import maze
from rumbo import Problem


def build(large):
    size = 1001 if large else 21
    grid = {x + y * 1j for y, row in enumerate(maze(size, 1)) for x, cell in enumerate(row) if cell != "#"}
    end = (size - 2) * (1 + 1j)

    def edges(state):
        position, facing = state
        if position + facing in grid:
            yield (position + facing, facing), 1
        yield (position, facing * 1j), 1000
        yield (position, facing * -1j), 1000

    return Problem(start=(1 + 1j, 1), is_goal=lambda state: state[0] == end, edges=edges)
