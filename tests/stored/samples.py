"""Things that users pickle, and all that can be asked of each.

Run this file with a release first on PYTHONPATH to write that release's archive beside it. An archive holds a
pickle of each sample, and what the release itself said of it. Never write an old archive with newer code.
"""

import json
import math
import pickle
import sys
import tempfile
import zipfile
from fractions import Fraction
from operator import itemgetter
from pathlib import Path

import rumbo
from rumbo import AndOr, Problem, best_move, plan, search
from rumbo.examples.games import pig
from rumbo.spaces import Graph, Grid, connect_four, read_graph, read_tsp, sliding_tiles

PATH_STRATEGIES = [
    "bfs", "dfs", "ucs", "greedy", "astar:weight=2", "beam:2", "museum", "bnb", "ids", "idastar", "focal:0.5",
    rumbo.HillClimbing(), rumbo.SMAStar(20), rumbo.Bidirectional(), rumbo.Climbing(), rumbo.Annealing(),
    rumbo.BestFirst(repr),
]  # fmt: skip
FERRIES = {
    "quay": {"isle": 2, "reef": 1}, "reef": {"isle": 3, "cove": 7}, "isle": {"cove": 2}, "cove": {},
}  # fmt: skip
EXERCISE = """
start = "p"
goal = "r"
edges = [["p", "q", 1], ["q", "r", 2], ["p", "r", 4]]
[heuristic]
p = 3
q = 2
r = 0
"""
LANES = {
    "type": "Feature",
    "properties": {"name": "Mill Lane"},
    "geometry": {"type": "LineString", "coordinates": [[0, 0], [300, 400], [300, 900]]},
}
TOLLS = [("a", "b", (30, 8)), ("a", "b", (50, 0)), ("b", "c", (10, 2))]
RECIPES = {"soup": [("cook", 2, ["stock", "salt"]), ("order", 9, [])], "stock": [("boil", 3, ["salt"])]}


def streets(side):
    """The edges of a square of blocks, with uneven costs."""
    for at in range(side * side):
        if at % side < side - 1:
            yield at, at + 1, 10 + at * 7 % 5
        if at + side < side * side:
            yield at, at + side, 10 + at * 3 % 4


def graphs(folder):
    def read(name, text):
        (folder / name).write_text(text, encoding="utf-8")
        return read_graph(folder / name)

    corners = {at: (at % 12, at // 12) for at in range(144)}
    placed = Graph.from_edges(streets(12), directed=False, positions=corners)
    search(placed.problem(0, 143))  # which calibrates its geometry
    arcs = "".join(f"a {tail + 1} {head + 1} {cost}\n" for tail, head, cost in streets(4))
    # A file must be long for its names to be packed.
    pad = "stop" * 15
    long = "from,to,cost\n" + "".join(f"{pad}{at % 9},{pad}{at % 9 + 1},3\n" for at in range(40_000))
    return {
        "actions": Graph.from_edges([("a", "b", 1.5, "walk"), ("b", "ç", 2, "sail"), ("a", "ç", 9, "fly")]),
        "fractions": Graph.from_edges([((0, 0), (0, 1), Fraction(1, 3)), ((0, 1), None, Fraction(1, 2))]),
        "placed": placed,
        "prepared": Graph.from_edges(streets(12), directed=False).prepare(),
        "dimacs": read("roads.gr", f"p sp 16 24\n{arcs}"),
        "exercise": read("sheet.toml", EXERCISE),
        "labelled": read("names.dot", 'digraph { a [label="Alpha"]; a -> b [weight=2]; b -> c [weight=1] }'),
        "packed": read("long.csv", long),
        "turns": placed.with_turns({(0, 1, 2): math.inf, (0, 12, 13): 4}).prepare(),
        "new-costs": Graph.from_edges(streets(12), directed=False).prepare().with_costs({(0, 1): 50}),
        "streets": read("lanes.geojson", json.dumps(LANES)),
        "tuples": Graph.from_edges(TOLLS),
        "negative": Graph.from_edges([("a", "b", 4), ("b", "c", -3), ("a", "c", 2)], negative=True),
    }


def grids():
    changed = Grid(costs=[[1, 4, 1], [1, 2.5, 1], [1, math.inf, 1]], wrap=True).prepare()
    changed[0, 1] = 3
    return {
        "walls": Grid(walls=[[0, 1, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0]], diagonal=True, cut_corners=1),
        "costs": changed,
        "hexagons": Grid(walls=[[0, 1, 0], [0, 0, 0], [1, 0, 0]], hexagonal="odd-r"),
        "maze": Grid.from_text(["S.#.", "..#.", "...G"]),
    }


def path_results(graph, grid):
    back = {to: {at: FERRIES[at][to] for at in FERRIES if to in FERRIES[at]} for to in FERRIES}
    guesses = {"quay": 3, "reef": 3, "isle": 2, "cove": 0}
    trip = Problem(start="quay", goal="cove", edges=FERRIES, reverse_edges=back, heuristic=guesses)
    return {
        **{f"strategy-{at}": search(trip, one, trace=True) for at, one in enumerate(PATH_STRATEGIES)},
        "limit": search(trip, max_expansions=1),
        "unsolvable": search(trip.replace(start="cove", goal="quay")),
        "overestimate": search(trip.replace(heuristic={"isle": 9})),
        "listed": next(rumbo.solutions(trip)),
        "best": next(rumbo.best_paths(trip)),
        "maximum": rumbo.maximize(start=0, successors={0: [1, 2], 1: [3]}, value={1: 5, 2: 4, 3: 1}),
        "tiles": search(sliding_tiles("1 2 5 3 4 0 6 7 8"), trace=True),
        "tour": search(read_tsp({"w": (0, 0), "x": (5, 1), "y": (4, 4), "z": (0, 3)})),
        "graph": search(graph.problem(0, 143)),
        "grid": search(grid.problem((0, 0), (0, 3)), compile=True),
        "jumps": search(Grid(walls=[[0] * 3] * 3, diagonal=True).problem((0, 0), (2, 1))),
        "budget": search(Graph.from_edges(TOLLS).problem("a", "c"), budget=(None, 5)),
        "pareto": next(rumbo.pareto(Graph.from_edges(TOLLS).problem("a", "c"))),
        "longest": rumbo.longest_path(trip),
        "negative": search(Problem(start="quay", goal="cove", edges=FERRIES, negative=True)),
        "cabs": search(trip, "cabs"),
        "turns": search(graph.with_turns({(0, 1, 2): 5}).problem(0, 3), "ucs", trace=True),
        "headings": search(grid.problem((0, 0), (0, 3), turn_cost=1), trace=True),
        "any-angle": search(grid.problem((0, 0), (0, 3), any_angle=True)),
    }


def game_results():
    tree = rumbo.game_tree([[[4, 6], [7, 9]], [[1, 2], [0, 8]]])
    return {
        **{name: best_move(tree, name, trace=True) for name in ("minimax", "alphabeta", "scout", "sss")},
        "default": best_move(tree, every_move=True),
        "mcts": best_move(tree, "mcts:20", trace=True),
        "chance": best_move(pig.build(target=6), max_depth=2, trace=True),
        "connect-four": best_move(connect_four(), "alphabeta", max_depth=2, trace=True),
    }


def plan_results():
    soup = AndOr(start="soup", options=RECIPES, is_solved={"salt"})
    return {
        "default": plan(soup),
        "depth-first": plan(soup, "dfs", combine="max"),
        "traced": plan(soup, "astar", trace=True),
        "unsolvable": plan(AndOr(start="stock", options=RECIPES)),
    }


def databases():
    ring = Problem(start=0, goal=0, successors={at: [(at + 1) % 6, (at - 1) % 6] for at in range(6)})
    first = rumbo.pattern_database(ring, itemgetter(0), reversible=True)
    keyed = rumbo.pattern_database(ring.replace(key=str), itemgetter(1), reversible=True)
    return {
        "plain": first,
        "keyed": keyed,
        "partial": rumbo.pattern_database(ring, itemgetter(0), reversible=True, max_expansions=2),
        "combined": rumbo.maximum(first + keyed, first),
    }


def problems(graph, grid):
    return {
        "mappings": Problem(start="quay", goal="cove", edges=FERRIES, heuristic={"quay": 1}),
        "graph": graph.problem(0, 30, hide_nodes=[1]),
        "grid": grid.problem((0, 0), (0, 3)),
        "nearest": grid.problem((0, 0), goals=[(0, 3), (2, 3)]),
        "wide": grid.problem((1, 2), (0, 2), size=2, turn_cost=1),
        "approach": grid.problem((0, 0), (0, 1), nearest=True),
        "turns": graph.with_turns({(0, 1, 2): 5}).problem(0, 3),
        "tiles": sliding_tiles("1 2 5 3 4 0 6 7 8"),
        "tour": read_tsp([(0, 0), (5, 1), (4, 4), (0, 3)]),
    }


def samples(folder):
    """Each sample by its name, which is its kind, a slash, and what sets it apart."""
    kinds = {"graph": graphs(folder), "grid": grids()}
    maps = kinds["graph"]["placed"], kinds["grid"]["walls"]
    kinds |= {"path": path_results(*maps), "game": game_results(), "plan": plan_results()}
    kinds |= {"database": databases(), "problem": problems(*maps)}
    kinds["field"] = {"goals": maps[1].field([(0, 3), (2, 0)])}
    return {f"{kind}/{name}": thing for kind, things in kinds.items() for name, thing in things.items()}


def facts(name, thing):
    """What a user can learn from a sample, as plain data."""
    kind = name.partition("/")[0]
    if kind == "graph":
        nodes = list(thing)
        found = {
            "nodes": nodes,
            "edges": [thing.edge_count, sorted(set(map(repr, thing.edges())))],
            "positions": thing.positions and list(thing.positions.values()),
            "labels": thing.labels,
            "ways": [thing.directed, thing.prepared, thing.hierarchy is not None],
            "costs": thing.costs([(nodes[0], node) for node in nodes]),
            "actions": search(thing.problem(nodes[0], nodes[-1])).actions if thing.actions else None,
            "exercise": search(thing.problem()).path if thing.exercise.goals else None,
        }
    elif kind == "grid":
        found = {
            "costs": thing.costs.tolist(),
            "rules": [thing.diagonal, thing.wrap, thing.cut_corners, thing.starts, thing.goals],
            "cost": round(search(thing.problem((0, 0), (2, 2)), compile=True).cost, 9),
        }
    elif kind == "field":
        found = {"costs": thing.costs.round(9).tolist(), "next": thing.next_cells.tolist()}
    elif kind == "database":
        found = {"estimates": [thing((row, column)) for row in range(7) for column in range(6)]}
    elif kind == "problem":
        found = {"cost": round(search(thing).cost, 9), "starts": len(thing.starts)}
    else:
        strategy = {name: repr(value) for name, value in vars(thing.strategy).items()}
        found = {**thing.to_dict(), "strategy": [type(thing.strategy).__name__, strategy]}
        if kind == "plan":
            found["explored"] = [[one.problem, one.label, len(one.options)] for one in thing.explored]
    return json.loads(json.dumps(found, default=repr))


def write_archive(path):
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(path, "x", zipfile.ZIP_LZMA) as archive:
        known = {}
        for name, thing in samples(Path(folder)).items():
            stored = pickle.dumps(thing)
            archive.writestr(f"{name}.pickle", stored)
            known[name] = facts(name, pickle.loads(stored))
        archive.writestr("facts.json", json.dumps(known))


if __name__ == "__main__":
    write_archive(Path(__file__).with_name(f"release-{sys.argv[1]}.zip"))
