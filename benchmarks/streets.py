"""Street maps: a prepared graph beside another contraction hierarchy, and a file's first route beside OSMnx.

The peers are `pip install pandana w9-pathfinding osmnx`. The maps are New York and Andorra, or made-up ones where
the public data is absent. RoutingKit is not on PyPI. On New York its query with the path ran 310 times as fast as
w9-pathfinding's A*, so that row stands in for it.
"""

import os
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import graphs
from benchmarks.harness import SHARED, Job, Timing, command, timed
from rumbo import search
from rumbo.spaces import read_graph

NEW_YORK = SHARED / "data" / "roads" / "NY.gr.gz"
ANDORRA = SHARED / "data" / "streets" / "andorra.osm.pbf"
TRIP = (1.52, 42.51), (1.73, 42.54)

RUMBO_SCRIPT = """
import sys
from rumbo import search
from rumbo.spaces import read_graph
graph = read_graph(sys.argv[1])
assert search(graph.problem(*graph.nearest({trip}, role="both"))).path
"""
OSMNX_SCRIPT = """
import sys, osmnx
graph = osmnx.graph_from_xml(sys.argv[1])
graph = osmnx.add_edge_travel_times(osmnx.add_edge_speeds(graph, fallback=30))
assert osmnx.shortest_path(graph, *osmnx.nearest_nodes(graph, *zip(*{trip})), weight="travel_time")
"""


def city(count):
    if NEW_YORK.exists():
        return graphs.road(NEW_YORK.name, count)
    case = graphs.streets(300, count)
    case.costs, case.points = np.ceil(1000 * case.costs).astype(int), 1000 * case.points
    return case


def warm(graph):
    """Run every loop for long enough that its optimised code is in place."""
    pairs = np.random.default_rng(0).integers(0, len(graph), (20_000, 2)).tolist()
    graph.costs(pairs)
    for pair in pairs:
        search(graph.problem(*pair))
    return graph


@contextmanager
def silenced():
    """pandana reports its progress from C++."""
    kept = os.dup(1)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(kept, 1)


def pandana_network(case):
    import pandana
    import pandas as pd

    xs, ys = map(pd.Series, case.points.T)
    costs = pd.DataFrame({"cost": case.costs / 1000})  # It keeps a thousand times each cost, as an integer.
    with silenced():
        return pandana.Network(xs, ys, pd.Series(case.tails), pd.Series(case.heads), costs, twoway=False)


def routes(count, how):
    case = city(count)
    if how == "pandana":  # Its call for a single pair is far slower than that for many.
        paths = partial(pandana_network(case).shortest_paths, *np.array(case.pairs).T)
        return Timing(timed(paths).seconds, None, count)
    if how == "w9":
        find = graphs.w9(case, "AStar")
    else:
        graph = warm(graphs.rumbo_graph(case).prepare())

        def find(start, goal):
            return search(graph.problem(start, goal)).path

    def run():
        for start, goal in case.pairs:
            find(start, goal)

    return Timing(timed(run, 2).seconds, None, count)


def costs(count, workers):
    case = city(count)
    if workers is None:
        network = pandana_network(case)
        timing = timed(lambda: network.shortest_path_lengths(*np.array(case.pairs).T), 2)
        found = [1000 * cost if cost < 4e6 else float("inf") for cost in timing.answer]
        return Timing(timing.seconds, found, count)
    graph = warm(graphs.rumbo_graph(case).prepare())
    timing = timed(lambda: graph.costs(case.pairs, workers), 3)
    return Timing(timing.seconds, timing.answer, count)


def matrix(side, how):
    case = city(side)
    sources, targets = np.array(case.pairs).T
    if (
        how == "pandana"
    ):  # It has no matrix, so it answers the pairs of the first rows, and its rate is compared.
        network, rows = pandana_network(case), sources[: side // 20]
        timing = timed(lambda: network.shortest_path_lengths(rows.repeat(side), np.tile(targets, len(rows))))
        return Timing(timing.seconds, None, len(rows) * side)
    graph = graphs.rumbo_graph(case).prepare()
    return Timing(timed(lambda: graph.matrix(sources, targets), 3).seconds, None, side * side)


def preparing(how):
    """Each of Rumbo's rows ends with a query, which makes the table of the top nodes."""
    case = city(1)
    if how == "pandana":
        return Timing(timed(partial(pandana_network, case)).seconds)
    graph = graphs.rumbo_graph(case).prepare()
    traffic = np.array(graph.arcs.costs) * np.random.default_rng(1).integers(2, 5, graph.edge_count) // 2
    graph.with_costs(traffic).costs(case.pairs)

    def again():
        if how == "first":
            del graph.skeleton
        fresh = graphs.rumbo_graph(case).prepare() if how == "prepare" else graph.with_costs(traffic)
        fresh.costs(case.pairs)

    return timed(again, 2)


def dimacs_file(folder):
    if NEW_YORK.exists():
        return NEW_YORK
    case, path = city(0), Path(folder, "city.gr")
    arcs = "".join(f"a {tail + 1} {head + 1} {cost:.0f}\n" for tail, head, cost in case.triples())
    path.write_text(f"p sp {case.size} {len(case.tails)}\n{arcs}")
    return path


def opening(how, as_command=False):
    with tempfile.TemporaryDirectory() as folder:
        source, saved = dimacs_file(folder), Path(folder, "city.rumbo")
        read_graph(source).prepare().save(saved)
        if as_command and how == "saved":
            return command("python", "-m", "rumbo", "solve", saved, "--start", 1, "--goal", 3000, repeat=3)
        if as_command:
            return command("python", "-m", "rumbo", "prepare", source, "-o", saved, repeat=2)
        return timed(lambda: len(read_graph(saved) if how == "saved" else read_graph(source).prepare()), 2)


def street_file(folder, ending):
    """Only the highways, since OSMnx would take every way of a file for a street."""
    import osmium

    path = Path(folder, f"map{ending}")
    if ANDORRA.exists():
        with osmium.BackReferenceWriter(path, ANDORRA) as writer:
            for way in osmium.FileProcessor(ANDORRA, osmium.osm.WAY).with_filter(
                osmium.filter.KeyFilter("highway")
            ):
                writer.add(way)
        return path
    side = 200
    nodes = np.arange(1, side * side + 1).reshape(side, side)
    with osmium.SimpleWriter(path) as writer:
        for (row, column), node in np.ndenumerate(nodes):
            writer.add_node(
                osmium.osm.mutable.Node(id=int(node), location=(1.5 + column / 800, 42.4 + row / 1000))
            )
        for way, line in enumerate([*nodes[::2], *nodes.T[::20]], 1):
            writer.add_way(
                osmium.osm.mutable.Way(id=way, nodes=line.tolist(), tags={"highway": "residential"})
            )
    return path


def first_route(how, ending):
    """A whole process. Rumbo's has an empty cache."""
    if how == "osmnx":
        import osmnx  # noqa: F401

    with tempfile.TemporaryDirectory() as folder:
        path, timings = street_file(folder, ending), []
        arguments = ["-c", (OSMNX_SCRIPT if how == "osmnx" else RUMBO_SCRIPT).format(trip=TRIP), path]
        if how == "command":
            start, goal = (f"near:{x},{y}" for x, y in TRIP)
            arguments = [
                "-m",
                "rumbo",
                "solve",
                path,
                "--start",
                start,
                "--goal",
                goal,
                "-o",
                f"{folder}/a.geojson",
            ]
        for run in range(1 if how == "osmnx" else 3):
            os.environ["RUMBO_CACHE"] = f"{folder}/cache-{run}"
            timings.append(command(sys.executable, *arguments, repeat=1))
        return min(timings, key=lambda timing: timing.seconds)


def jobs():
    yield Job(
        "a prepared route with its path",
        {
            "rumbo": partial(routes, 5000, "rumbo"),
            "pandana": partial(routes, 1000, "pandana"),
            "w9-pathfinding AStar": partial(routes, 100, "w9"),
        },
    )
    entries = {"rumbo, one thread": 1, "rumbo, two threads": 2, "pandana": None}
    yield Job(
        "a batch of costs", {name: partial(costs, 20_000, n) for name, n in entries.items()}, tolerance=1e-3
    )
    yield Job(
        "from a file to the first route",
        {
            "rumbo, script, XML": partial(first_route, "script", ".osm"),
            "rumbo, script, PBF": partial(first_route, "script", ".osm.pbf"),
            "rumbo, command, PBF": partial(first_route, "command", ".osm.pbf"),
            "osmnx, script, XML": partial(first_route, "osmnx", ".osm"),
        },
    )
    entries = {"rumbo": "prepare", "rumbo, new costs, the first time": "first", "rumbo, new costs": "later"}
    yield Job(
        "preparing",
        {name: partial(preparing, how) for name, how in {**entries, "pandana": "pandana"}.items()},
    )
    yield Job("a matrix of 1,000 by 1,000", {how: partial(matrix, 1000, how) for how in ("rumbo", "pandana")})
    yield Job(
        "opening a saved graph",
        {
            "open the .rumbo file": partial(opening, "saved"),
            "read and prepare": partial(opening, "source"),
            "command: solve the .rumbo file": partial(opening, "saved", True),
            "command: prepare": partial(opening, "source", True),
        },
    )
