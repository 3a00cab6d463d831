"""Writes a seeded stand-in for each public file of the benchmarks, into the folder that is its argument."""

import gzip
import random
import sys
import tempfile
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np

from benchmarks.inputs.tours import TOURS, tsplib
from rumbo import distances
from rumbo.spaces import Grid

MOVES_PLAYED = {"L3_R1": 32, "L2_R1": 24, "L2_R2": 18, "L1_R1": 16, "L1_R2": 12, "L1_R3": 7}


# Sliding tiles


def shuffled_board(rng):
    """Any solvable board of the 15-puzzle, each as likely as another, as Korf drew his."""
    while True:
        tiles = rng.sample(range(16), 16)
        inversions = sum(a > b > 0 for a, b in combinations(tiles, 2))
        if (inversions + tiles.index(0) // 4) % 2 == 0:
            return tiles


def walked_board(rng):
    """A board of the 24-puzzle after a random walk. A shuffled one could take hours to solve."""
    tiles, blank, before = list(range(25)), 0, None
    for _ in range(130):
        beside = [cell for cell in range(25) if abs(cell // 5 - blank // 5) + abs(cell % 5 - blank % 5) == 1]
        before, blank = blank, rng.choice([cell for cell in beside if cell != before])
        tiles[before], tiles[blank] = tiles[blank], 0
    return tiles


def write_boards(folder):
    for name, count, draw in (("korf100", 100, shuffled_board), ("korf24", 50, walked_board)):
        rng = random.Random(name)
        rows = [f"{number}\t{' '.join(map(str, draw(rng)))}\t\n" for number in range(1, count + 1)]
        (folder / f"{name}.tsv").write_text("id\ttiles\tlength\n" + "".join(rows))


# Graphs


def lattice(side, share):
    """Shaken crossings, and the two ends of this share of the streets between neighbouring ones."""
    rng, cells = np.random.default_rng(1), np.arange(side * side).reshape(side, side)
    points = np.column_stack(np.divmod(cells.ravel(), side)) + rng.uniform(0, 0.8, (side * side, 2))
    ends = np.array([np.r_[cells[:, :-1].flat, cells[:-1].flat], np.r_[cells[:, 1:].flat, cells[1:].flat]])
    return points, ends[:, rng.random(ends.shape[1]) < share]


def roads(side):
    """The positions in metres of a connected town, and its (tail, head, length), with nodes counted from 1."""
    points, ends = lattice(side, 0.7)
    kept = np.array(sorted(max(nx.connected_components(nx.Graph(ends.T.tolist())), key=len)))
    tails, heads = np.searchsorted(kept, ends[:, np.isin(ends[0], kept)])
    points = 100 * points[kept]
    lengths = np.ceil(np.hypot(*(points[tails] - points[heads]).T)).astype(int)
    arcs = np.column_stack([np.r_[tails, heads] + 1, np.r_[heads, tails] + 1, np.r_[lengths, lengths]])
    return points, arcs.tolist()


def dimacs(points, arcs):
    return f"p sp {len(points)} {len(arcs)}\n" + "".join(f"a {a} {b} {length}\n" for a, b, length in arcs)


def write_roads(folder):
    points, arcs = roads(517)
    (folder / "NY.gr.gz").write_bytes(gzip.compress(dimacs(points, arcs).encode(), 1))
    # At the equator, a metre is about nine millionths of a degree either way.
    rows = [f"v {node} {x} {y}\n" for node, (x, y) in enumerate((9 * points).astype(int).tolist(), 1)]
    positions = f"p aux sp co {len(points)}\n" + "".join(rows)
    (folder / "NY.co.gz").write_bytes(gzip.compress(positions.encode(), 1))
    (folder / "rome99.gr").write_text(dimacs(*roads(58)))
    points, arcs = roads(19)
    town = nx.DiGraph()
    town.add_nodes_from((node, {"x": x, "y": y}) for node, (x, y) in enumerate(points.tolist(), 1))
    town.add_weighted_edges_from(arcs, "length")
    nx.write_graphml(town, folder / "piedmont.graphml")


def write_small_graphs(folder):
    rows = [f"{a},{b},{length}\n" for a, b, length in roads(3)[1]]
    (folder / "europe_transport.csv").write_text("source,target,cost\n" + "".join(rows))
    rows = [f"{a} -> {b};\n" for a, b, _ in roads(5)[1]]
    (folder / "unix.gv").write_text("digraph {\n" + "".join(rows) + "}\n")


# Grids. Each function gives the walls.


def buildings(side, largest, rng):
    """Rectangles that cover about a quarter of the map."""
    walls = np.zeros((side, side), bool)
    for _ in range(side**2 // largest**2):
        (row, column), (height, width) = rng.integers(0, side, 2), rng.integers(1, largest + 1, 2)
        walls[row : row + height, column : column + width] = True
    return walls


def rooms(side, size, door, is_maze, rng):
    """Square rooms. A maze has just enough doors to join them all, and otherwise most walls have one."""
    plan = nx.grid_2d_graph(side // size, side // size)
    for edge in plan.edges.values():
        edge["weight"] = rng.random()
    doors = list(nx.minimum_spanning_tree(plan).edges)
    if not is_maze:
        doors += [(a, b) for a, b, weight in plan.edges(data="weight") if weight < 0.8]
    walls = np.zeros((side, side), bool)
    walls[::size] = walls[:, ::size] = True
    for first, (row, column) in map(sorted, doors):
        along = 1 + rng.integers(size - door)
        if first[0] == row:
            walls[row * size + along : row * size + along + door, column * size] = False
        else:
            walls[row * size, column * size + along : column * size + along + door] = False
    return walls


def scenarios(walls, count, rng):
    """Rows of a .scen file from short trips to long ones. Their lengths, which no job reads, are left at 0."""
    grid, open_cells, reached = Grid(walls=walls), np.argwhere(~walls), []
    while len(reached) < len(open_cells) / 2:
        start = tuple(rng.choice(open_cells).tolist())
        reached = list(distances(grid.problem(start, start)))
    pairs = [(reached[a], reached[b]) for a, b in rng.integers(0, len(reached), (count, 2)) if a != b]
    pairs.sort(key=lambda pair: np.hypot(*np.subtract(*pair)))
    side = len(walls)
    return [f"0\tmade-up.map\t{side}\t{side}\t{a[1]}\t{a[0]}\t{b[1]}\t{b[0]}\t0\n" for a, b in pairs]


def write_grids(folder):
    rng = np.random.default_rng(1)
    maps = {
        "arena": buildings(49, 5, rng),
        "Berlin_0_256": buildings(256, 20, rng),
        "den520d": rooms(256, 32, 8, False, rng),
        "brc202d": rooms(512, 32, 8, True, rng),
        "16room_000": rooms(512, 16, 1, False, rng),
        "random512-10-0": rng.random((512, 512)) < 0.1,
        "maze512-8-0": rooms(512, 9, 8, True, rng),
        "Berlin_0_1024": buildings(1024, 80, rng),
    }
    for name, walls in maps.items():
        side = len(walls)
        rows = ["".join(row) + "\n" for row in np.where(walls, "@", ".").tolist()]
        (folder / f"{name}.map").write_text(
            f"type octile\nheight {side}\nwidth {side}\nmap\n" + "".join(rows)
        )
        (folder / f"{name}.map.scen").write_text("version 1\n" + "".join(scenarios(walls, 4 * side, rng)))


# Tours


def write_tours(folder):
    for name, count in TOURS.items():
        (folder / f"{name}.tsp").write_text(tsplib(count, name))


# Connect Four. A player's discs are bits, seven for each column, of which the top one stays empty.


def has_four(discs):
    return any(discs & discs >> step & discs >> 2 * step & discs >> 3 * step for step in (1, 6, 7, 8))


def free_cells(filled):
    """The lowest empty cell of each column that has one."""
    heights = [(filled >> 7 * column & 63).bit_length() for column in range(7)]
    return {column: 1 << 7 * column + height for column, height in enumerate(heights) if height < 6}


def quiet_game(length, rng):
    """Random moves, none of which lets the other player win at once."""
    moves, mover, other = "", 0, 0
    while len(moves) < length:
        safe = [
            (column, cell)
            for column, cell in free_cells(mover | other).items()
            if not any(has_four(other | reply) for reply in free_cells(mover | other | cell).values())
        ]
        if safe:
            column, cell = rng.choice(safe)
            moves, mover, other = moves + str(column + 1), other, mover | cell
        else:
            moves, mover, other = "", 0, 0
    return moves


def write_positions(folder):
    for name, length in MOVES_PLAYED.items():
        rng = random.Random(name)
        (folder / f"Test_{name}").write_text("".join(quiet_game(length, rng) + "\n" for _ in range(500)))


WRITERS = {
    "tiles": write_boards,
    "roads": write_roads,
    "graphs": write_small_graphs,
    "grids": write_grids,
    "tsp": write_tours,
    "connect4": write_positions,
}

if __name__ == "__main__":
    target = Path(sys.argv[1])
    print(f"Writing made-up inputs to {target}, once.", file=sys.stderr)
    target.parent.mkdir(parents=True, exist_ok=True)
    # The folder gets its name last, so that an interrupted run leaves no half of it.
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        for kind, write in WRITERS.items():
            Path(scratch, "inputs", kind).mkdir(parents=True)
            write(Path(scratch, "inputs", kind))
        Path(scratch, "inputs").rename(target)
