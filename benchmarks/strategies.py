"""Each path strategy on the 15-puzzle: beside the libraries that have it, and compiled beside interpreted."""

import random
from contextlib import suppress
from functools import partial
from itertools import islice

from benchmarks.harness import Counted, Job, Timing, timed
from benchmarks.paths import korf, plain

EXPANSIONS = 50_000
SLOW_EXPANSIONS = 1500  # for peers whose time grows with the square of it
STRATEGIES = ("bfs", "dfs", "dfs:ordered", "ucs", "greedy", "astar", "astar:2", "beam:100", "beam:1000,layers", "hill",
              "museum", "bnb:depth_first", "ids", "idastar", "focal:0.1", "smastar:10000", "bidirectional", "climb",
              "anneal")  # fmt: skip


class Enough(Exception):
    pass


def rationed(function, calls):
    """The function, until it has been called so often. `.used()` counts the calls."""
    left = calls

    def call(state):
        nonlocal left
        if left == 0:
            raise Enough
        left -= 1
        return function(state)

    call.used = lambda: calls - left
    return call


def per_expansion(solve, calls):
    """Every library gets the same functions, and is stopped in the same way."""
    moves, is_goal, manhattan = plain()
    board = korf(1)

    def run():
        edges = rationed(moves, calls)
        with suppress(Enough):
            solve(board, edges, is_goal, manhattan)
        return Counted(None, edges.used())

    return timed(run, 3)


def with_rumbo(strategy, board, edges, is_goal, manhattan):
    import rumbo

    end = (
        {"goal": tuple(range(16)), "reverse_edges": edges}
        if strategy == "bidirectional"
        else {"is_goal": is_goal}
    )
    rumbo.search(rumbo.Problem(start=board, edges=edges, heuristic=manhattan, **end), strategy, compile=False)


def functions_alone(strategy):
    """The very calls that Rumbo makes, in a bare loop."""
    moves, is_goal, manhattan = plain()
    expanded, tested, estimated = [], [], []

    def noting(function, states):
        return lambda state: states.append(state) or function(state)

    with suppress(Enough):
        edges = rationed(noting(moves, expanded), EXPANSIONS)
        with_rumbo(strategy, korf(1), edges, noting(is_goal, tested), noting(manhattan, estimated))

    def run():
        edges = rationed(moves, EXPANSIONS)
        for state in expanded:
            for _ in edges(state):
                pass
        for function, states in ((is_goal, tested), (manhattan, estimated)):
            for state in states:
                function(state)
        return Counted(None, len(expanded))

    return timed(run, 3)


def with_nographs(strategy, board, edges, is_goal, manhattan):
    import nographs

    def step(state, _):
        return edges(state)

    if strategy == "bidirectional":
        return nographs.BSearchShortestPath((step, step)).start_from(
            (board, tuple(range(16))), build_path=True
        )
    if strategy == "astar":
        walk = nographs.TraversalAStar(step).start_from(manhattan, board, build_paths=True)
    else:
        kind = {"bfs": "BreadthFirst", "dfs": "DepthFirst", "ucs": "ShortestPaths"}[strategy]
        walk = getattr(nographs, f"Traversal{kind}")(next_edges=step).start_from(board, build_paths=True)
    return next(filter(is_goal, walk))


def with_simpleai(strategy, board, edges, is_goal, manhattan):
    from simpleai import search

    class Puzzle(search.SearchProblem):
        def actions(self, state):
            return [child for child, _ in edges(state)]

        def result(self, state, action):
            return action

    Puzzle.is_goal, Puzzle.heuristic = staticmethod(is_goal), staticmethod(manhattan)
    solvers = {
        "greedy": partial(search.greedy, graph_search=True),
        "ids": search.iterative_limited_depth_first,
    }
    solvers[strategy](Puzzle(board))


def with_aima(strategy, board, edges, is_goal, manhattan):
    from aima3 import search

    class Puzzle(search.Problem):
        def actions(self, state):
            return [child for child, _ in edges(state)]

        def result(self, state, action):
            return action

    Puzzle.goal_test = staticmethod(is_goal)
    if strategy == "ids":
        return search.iterative_deepening_search(Puzzle(board))
    return search.greedy_best_first_graph_search(Puzzle(board), lambda node: manhattan(node.state))


PEERS = {
    "nographs": (with_nographs, EXPANSIONS, ("bfs", "dfs", "ucs", "astar", "bidirectional")),
    "simpleai": (with_simpleai, SLOW_EXPANSIONS, ("greedy", "ids")),
    "aima3": (with_aima, SLOW_EXPANSIONS, ("greedy", "ids")),
}


def on_tiles(strategy, compile):
    """The built-in space, over as many of Korf's boards as it takes to reach the expansions."""
    from rumbo import search
    from rumbo.spaces import sliding_tiles

    timing = Timing(0.0, [], 0)
    search(sliding_tiles(korf(1), heuristic="manhattan"), strategy, compile=compile, max_expansions=9000)
    for number in range(1, 101):
        problem, left = sliding_tiles(korf(number), heuristic="manhattan"), 2 * EXPANSIONS - timing.work
        if left > 0:
            stats = search(problem, strategy, compile=compile, max_expansions=left).stats
            timing.seconds, timing.work = timing.seconds + stats.seconds, timing.work + stats.expanded
            timing.answer.append(stats.generated)
    return timing


def lattice():
    """100 by 100 nodes, joined both ways at seeded random costs."""
    rng, edges = random.Random(1), {(x, y): {} for x in range(100) for y in range(100)}
    for x, y in edges:
        for other in ((x + 1, y), (x, y + 1)):
            if other in edges:
                edges[x, y][other] = edges[other][x, y] = rng.randint(1, 100)
    return edges


def hundred_paths(library):
    edges, ends = lattice(), ((30, 30), (70, 70))
    if library == "rumbo":
        import rumbo

        problem = rumbo.Problem(start=ends[0], goal=ends[1], edges=edges)
        return timed(lambda: [result.cost for result in islice(rumbo.solutions(problem), 100)])
    import networkx

    graph = networkx.DiGraph((a, b, {"weight": cost}) for a in edges for b, cost in edges[a].items())
    paths = islice(networkx.shortest_simple_paths(graph, *ends, "weight"), 100)
    return timed(lambda: [networkx.path_weight(graph, path, "weight") for path in paths])


def jobs():
    for strategy in STRATEGIES:
        entries = {
            "rumbo": partial(per_expansion, partial(with_rumbo, strategy), EXPANSIONS),
            "the functions alone": partial(functions_alone, strategy),
        }
        for name, (solve, calls, has) in PEERS.items():
            if strategy in has:
                entries[name] = partial(per_expansion, partial(solve, strategy), calls)
        yield Job(f"own functions, {strategy}", entries, not_peers=("the functions alone",))
    for strategy in STRATEGIES:
        entries = {
            "compiled": partial(on_tiles, strategy, True),
            "interpreted": partial(on_tiles, strategy, False),
        }
        yield Job(f"both engines, {strategy}", entries)
    yield Job("100 cheapest paths", {name: partial(hundred_paths, name) for name in ("rumbo", "networkx")})
