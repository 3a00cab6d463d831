"""Graphs: each query through the Python call, path included, beside the C++ and Rust bindings.

The peers are `pip install w9-pathfinding networkit rustworkx igraph scipy pandas`. An answer is the cost of
each path returned, added up here from its nodes. None of them prepares a graph, so the topic `streets` has the
peers of the prepared rows.
"""

import itertools
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Job, Timing, command, timed
from benchmarks.inputs import called, data_file, either
from rumbo import search
from rumbo.spaces import Graph, read_graph


@dataclass
class Case:
    """Nodes count from 0, and no two arcs have the same ends."""

    size: int
    tails: np.ndarray
    heads: np.ndarray
    costs: np.ndarray
    points: np.ndarray | None  # scaled so that no arc costs less than its length
    pairs: list

    def matrix(self):
        from scipy.sparse import csr_array

        return csr_array((self.costs, (self.tails, self.heads)), shape=(self.size, self.size))

    def triples(self):
        return list(
            zip(self.tails.tolist(), self.heads.tolist(), self.costs.astype(float).tolist(), strict=True)
        )


def make_case(size, tails, heads, costs, points, pairs):
    order = np.lexsort((costs, heads, tails))
    order = order[np.unique(tails[order].astype(np.int64) * size + heads[order], return_index=True)[1]]
    order = order[tails[order] != heads[order]]
    tails, heads, costs = tails[order].astype(np.int32), heads[order].astype(np.int32), costs[order]
    if points is not None:
        points = points * (costs / np.hypot(*(points[tails] - points[heads]).T)).min() * (1 - 1e-9)
    return Case(size, tails, heads, costs, points, pairs)


def road(name, count, positioned=True):
    graph = read_graph(data_file(f"roads/{name}"))
    points = None
    if positioned and graph.coordinates:
        points = np.column_stack(graph.coordinates) * (graph.aspect, 1)
    pairs = np.random.default_rng(1).integers(0, len(graph), (count, 2)).tolist()
    arcs = map(np.asarray, (graph.arcs.tails(), graph.arcs.heads, graph.arcs.costs))
    return make_case(len(graph), *arcs, points, pairs)


def streets(side, count, short=False):
    """A shaken lattice with a fifth of its streets missing, whose costs are travel times."""
    random, cells = np.random.default_rng(1), np.arange(side * side).reshape(side, side)
    points = np.column_stack(np.divmod(cells.ravel(), side)) + random.uniform(0, 0.8, (side * side, 2))
    ends = np.array([np.r_[cells[:, :-1].flat, cells[:-1].flat], np.r_[cells[:, 1:].flat, cells[1:].flat]])
    tails, heads = ends[:, random.random(ends.shape[1]) < 0.8]
    costs = np.hypot(*(points[tails] - points[heads]).T) * random.uniform(1, 3, len(tails))
    pairs = random.integers(0, side * side - 5 * side, (count, 2))
    if short:
        pairs[:, 1] = pairs[:, 0] + 4 * side
    return make_case(
        side * side, np.r_[tails, heads], np.r_[heads, tails], np.r_[costs, costs], points, pairs.tolist()
    )


# Each solver gives a function from two nodes to the path, or to nothing.


def rumbo_graph(case):
    return Graph.from_scipy(case.matrix(), positions=case.points)


def rumbo(case, prepared=False, strategy=None):
    graph = rumbo_graph(case).prepare() if prepared else rumbo_graph(case)
    return lambda start, goal: search(graph.problem(start, goal), strategy).path


def w9(case, algorithm):
    from w9_pathfinding import envs, pf

    points = None if case.points is None else case.points.tolist()
    return getattr(pf, algorithm)(envs.Graph(case.size, coordinates=points, edges=case.triples())).find_path


def networkit(case):
    import networkit as nk

    ends = case.tails.astype(np.uint64), case.heads.astype(np.uint64)
    graph = nk.GraphFromCoo((case.costs.astype(float), ends), n=case.size, weighted=True, directed=True)
    # One finder that is reused some hundreds of times begins to miss paths.
    renewed = ([nk.distance.BidirectionalDijkstra(graph, 0, 1, True)] * 100 for _ in itertools.count())
    finders = itertools.chain.from_iterable(renewed)

    def path(start, goal):
        finder = next(finders)
        finder.setSource(start)
        finder.setTarget(goal)
        finder.run()
        if start == goal or finder.getDistance() == sys.float_info.max:
            return None
        return [start, *finder.getPath(), goal]

    return path


def rustworkx(case):
    import rustworkx as rx

    graph = rx.PyDiGraph()
    graph.add_nodes_from(range(case.size))
    graph.add_edges_from(case.triples())
    return lambda start, goal: next(
        iter(rx.dijkstra_shortest_paths(graph, start, goal, float).values()), None
    )


def igraph(case):
    import warnings

    import igraph as ig

    warnings.simplefilter("ignore")  # of each pair with no path
    graph = ig.Graph(case.size, np.column_stack([case.tails, case.heads]).tolist(), directed=True)
    return partial(graph.get_shortest_path, weights=case.costs.astype(float).tolist())


def scipy(case):
    from scipy.sparse.csgraph import dijkstra

    matrix = case.matrix().astype(float)

    def path(start, goal):
        parents, nodes = dijkstra(matrix, indices=start, return_predecessors=True)[1], [goal]
        while (parent := parents[nodes[-1]]) >= 0:
            nodes.append(parent)
        return nodes[::-1]

    return path


def queries(make, solver, repeat=2):
    case = make()
    find, paths = solver(case), []
    timing = timed(lambda: paths.append([find(*pair) for pair in case.pairs]), repeat)
    matrix = case.matrix()
    found = [list(path) for path in paths[-1] if path and len(path) > 1]
    costs = [float(matrix[path[:-1], path[1:]].sum()) for path in found]
    return Timing(timing.seconds, costs, len(case.pairs))


def query_job(name, make, positioned, ours=("rumbo", "prepared"), repeat=2):
    solvers = {
        "rumbo": rumbo,
        "prepared": partial(rumbo, prepared=True),
        "astar": partial(rumbo, strategy="astar"),
    }
    solvers = {name if name == "rumbo" else f"rumbo, {name}": solvers[name] for name in ours}
    for algorithm in ["BiDijkstra", "AStar", "BiAStar"][: 3 if positioned else 1]:
        solvers[f"w9-pathfinding {algorithm}"] = partial(w9, algorithm=algorithm)
    solvers["networkit"] = networkit
    if (
        name.startswith("roads") and "without" not in name
    ):  # these three are far behind wherever they are tried
        solvers |= {"rustworkx": rustworkx, "igraph": igraph, "scipy": scipy}
    entries = {label: partial(queries, make, solver, repeat) for label, solver in solvers.items()}
    return Job(name, entries)


def preparing(workers):
    rumbo_graph(road("rome99.gr", 0)).prepare()  # compiles
    return timed(
        partial(lambda graph: graph.prepare(workers) and None, read_graph(data_file("roads/NY.gr.gz")))
    )


def batch(method, count, workers, prepared):
    graph = read_graph(data_file("roads/NY.gr.gz"))
    graph = graph.prepare() if prepared else graph
    pairs = np.random.default_rng(1).integers(1, len(graph), (count, 2)).tolist()
    timing = timed(lambda: getattr(graph, method)(pairs, workers), 2)
    return Timing(timing.seconds, [getattr(answer, "cost", answer) for answer in timing.answer], count)


def matrix(count, how):
    case = road("NY.gr.gz", count)
    sources, targets = np.array(case.pairs).T
    if how == "scipy":
        from scipy.sparse.csgraph import dijkstra

        return timed(lambda: dijkstra(case.matrix(), indices=sources)[:, targets].tolist())
    graph = rumbo_graph(case).prepare() if how == "rumbo, prepared" else rumbo_graph(case)
    return timed(lambda: graph.matrix(sources, targets, workers=1).tolist(), 2)


def loading(kind, reader, edges=1_000_000):
    import pandas as pd

    random = np.random.default_rng(1)
    ends = random.integers(0, edges // 4, (2, edges))
    if kind == "words":
        ends = np.char.add("station_", ends.astype(str))
    costs = random.uniform(1, 1000, edges) if kind == "floats" else random.integers(1, 1000, edges)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.csv")
        pd.DataFrame({"source": ends[0], "target": ends[1], "weight": costs}).to_csv(path, index=False)
        if reader == "pandas":
            return timed(lambda: len(pd.read_csv(path)), 3)
        return timed(lambda: read_graph(path).edge_count, 3)


def jobs():
    ours, new_york = ("rumbo", "prepared", "astar"), called("New York")
    yield query_job(f"roads: {new_york} with positions", partial(road, "NY.gr.gz", 20), True, ours)
    yield query_job(
        f"roads: {new_york} without positions", partial(road, "NY.gr.gz", 20, False), False, ours[:1]
    )
    yield query_job("roads: " + called("Rome"), partial(road, "rome99.gr", 200), False, repeat=3)
    yield query_job("roads: " + called("Piedmont"), partial(road, "piedmont.graphml", 500), True, repeat=3)
    yield query_job("made-up streets: 250,000 nodes", partial(streets, 500, 10), True)
    yield query_job("short trips: 1,000,000 nodes", partial(streets, 1000, 500, True), True, ours[:1])
    yield Job(f"prepare {new_york}", {f"workers={count}": partial(preparing, count) for count in (2, 1)})
    for method, count, prepared in (("paths", 200, False), ("paths", 4000, True), ("costs", 4000, True)):
        entries = {
            f"workers={workers}": partial(batch, method, count, workers, prepared) for workers in (2, 1)
        }
        yield Job(f"batch of {method}, {new_york}{', prepared' * prepared}", entries)
    yield Job(
        f"matrix of 50 by 50, {new_york}",
        {how: partial(matrix, 50, how) for how in ("rumbo", "rumbo, prepared", "scipy")},
    )
    for kind in ("integers", "floats", "words"):
        entries = {reader: partial(loading, kind, reader) for reader in ("rumbo", "pandas")}
        yield Job(f"load a million edges: {kind}", entries)
    solve = partial(command, "python", "-m", "rumbo", "solve")
    files = {
        "graphs/europe_transport.csv": ("Amsterdam", "London"),
        "graphs/unix.gv": ("5th Edition", "Ultrix-32"),
        "roads/piedmont.graphml": (53025057, 53126000),
        "roads/rome99.gr": (551, 2332),
        "roads/NY.gr.gz": (70446, 33087),
    }
    for name, ends in files.items():
        start, goal = either(ends, (1, 5) if name.startswith("graphs") else (1, 300))
        entry = partial(solve, data_file(name), "--start", start, "--goal", goal)
        yield Job(f"command: {called(Path(name).name)}", {"rumbo": entry})
