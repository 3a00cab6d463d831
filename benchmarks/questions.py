"""The longest path, counting, dominance, budgets and negative costs, beside plain Python and compiled libraries.

All inputs are made up here, but for New York's roads, which are public or a stand-in. Rumbo's rows have no
options, so they begin interpreted and their time includes compiling. Bellman-Ford's rows are the best of a few runs.
"""

import gzip
import math
import random
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.harness import Job, command, timed
from benchmarks.inputs import called, data_file

# The longest path through a maze of 36 junctions


def maze(seed=1):
    """Junctions on a square of 6 by 6, less two corners, with an entrance and an exit. Corridors go both ways."""
    rng = random.Random(seed)
    spots = [(x, y) for x in range(6) for y in range(6) if (x, y) not in ((0, 5), (5, 0))]
    pairs = [(a, b) for a in spots for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in spots]
    pairs += [((0, 4), (1, 5)), ((4, 0), (5, 1)), ((-1, 0), (0, 0)), ((5, 5), (6, 5))]
    numbers = {spot: number for number, spot in enumerate([(-1, 0), *spots, (6, 5)])}
    edges = {number: [] for number in numbers.values()}
    for a, b in pairs:
        length = rng.randint(40, 450)
        edges[numbers[a]].append((numbers[b], length))
        edges[numbers[b]].append((numbers[a], length))
    return edges


def longest_by_rumbo():
    def solve():
        from rumbo import Problem, longest_path

        return longest_path(Problem(start=0, goal=35, edges=maze())).cost

    return timed(solve)


def longest_by_recursion():
    edges, seen = maze(), set()

    def longest(here):
        if here == 35:
            return 0
        seen.add(here)
        best = -math.inf
        for there, length in edges[here]:
            if there not in seen:
                best = max(best, length + longest(there))
        seen.remove(here)
        return best

    return timed(lambda: longest(0))


def longest_by_command():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "maze.csv"
        rows = [f"j{a},j{b},{length}" for a, leaving in maze().items() for b, length in leaving]
        file.write_text("\n".join(["from,to,length", *rows]), encoding="utf-8")
        return command(
            "python", "-m", "rumbo", "solve", file, "--start", "j0", "--goal", "j35", "--longest", repeat=2
        )


# Counting the paths of a lattice


def lattice_steps(size):
    return lambda cell: [
        step for step in ((cell[0] + 1, cell[1]), (cell[0], cell[1] + 1)) if max(step) <= size
    ]


def count_by_rumbo(size):
    from rumbo import Problem, count_solutions

    return timed(
        lambda: count_solutions(Problem(start=(0, 0), goal=(size, size), successors=lattice_steps(size)))
    )


def count_by_memo(size):
    steps, known = lattice_steps(size), {(size, size): 1}
    sys.setrecursionlimit(10 * size + 1000)

    def count(cell):
        if cell not in known:
            known[cell] = sum([count(step) for step in steps(cell)])
        return known[cell]

    return timed(lambda: count((0, 0)))


# The travelling salesman with time windows. Both models have didppy's own example's pruning and bounds.


def time_windows(size, width, seed=1):
    """Windows around the times of a random tour, as in the instances of Dumas and others."""
    rng = random.Random(seed)
    points = [(rng.uniform(0, 50), rng.uniform(0, 50)) for _ in range(size)]
    far = [[math.ceil(math.dist(a, b)) for b in points] for a in points]
    opens, closes, time, here = [0] * size, [10**6] * size, 0, 0
    for city in rng.sample(range(1, size), size - 1):
        time, here = time + far[here][city], city
        opens[city], closes[city] = max(0, time - rng.randint(0, width)), time + rng.randint(0, width)
    least_in = [min(far[a][b] for a in range(size) if a != b) for b in range(size)]
    least_out = [min(far[a][b] for b in range(size) if a != b) for a in range(size)]
    return far, opens, closes, least_in, least_out


def tour_by_rumbo(strategy, size, width):
    from rumbo import Problem, search

    far, opens, closes, least_in, least_out = time_windows(size, width)

    def members(cities):
        while cities:
            yield (cities & -cities).bit_length() - 1
            cities &= cities - 1

    def edges(state):
        left, here, time = state
        for city in members(left):
            arrival = max(time + far[here][city], opens[city])
            rest = left ^ 1 << city
            if arrival <= closes[city] and all(arrival + far[city][to] <= closes[to] for to in members(rest)):
                yield (rest, city, arrival), far[here][city]

    def heuristic(state):
        left, here, _ = state
        entering = least_in[0] + sum(least_in[city] for city in members(left))
        return max(entering, least_out[here] + sum(least_out[city] for city in members(left)))

    problem = Problem(
        start=((1 << size) - 2, 0, 0),
        edges=edges,
        is_goal=lambda state: state[0] == 0,
        goal_cost=lambda state: far[state[1]][0],
        heuristic=heuristic,
        key=lambda state: (state[0], state[1]),
        resources=lambda state: (-state[2],),
    )
    return timed(lambda: search(problem, strategy).cost)


def tour_by_didppy(solver, size, width):
    import didppy as dp

    far, opens, closes, least_in, least_out = time_windows(size, width)
    model = dp.Model()
    cities = model.add_object_type(number=size)
    left = model.add_set_var(object_type=cities, target=list(range(1, size)))
    here = model.add_element_var(object_type=cities, target=0)
    time = model.add_int_resource_var(target=0, less_is_better=True)
    distance = model.add_int_table(far)
    for city in range(1, size):
        arrival = time + distance[here, city]
        model.add_transition(
            dp.Transition(
                name=str(city),
                cost=distance[here, city] + dp.IntExpr.state_cost(),
                preconditions=[left.contains(city), arrival <= closes[city]],
                effects=[(left, left.remove(city)), (here, city), (time, dp.max(arrival, opens[city]))],
            )
        )
        model.add_state_constr(~left.contains(city) | (arrival <= closes[city]))
    model.add_base_case([left.is_empty()], cost=distance[here, 0])
    entering, leaving = model.add_int_table(least_in), model.add_int_table(least_out)
    model.add_dual_bound(entering[left] + least_in[0])
    model.add_dual_bound(leaving[left] + leaving[here])
    return timed(lambda: getattr(dp, solver)(model, quiet=True).search().cost)


# A knapsack whose worths are near its weights, which makes the bounds weak


def items(count, seed=1):
    """The best for their weight come first. The bounds are all that is left, and the room at the best rate left."""
    rng = random.Random(seed)
    pairs = [(weight, weight + 100) for weight in (rng.randint(1, 1000) for _ in range(count))]
    pairs.sort(key=lambda pair: pair[0] / pair[1])
    weights, worths = map(list, zip(*pairs, strict=True))
    rest = [sum(worths[at:]) for at in range(count + 1)]
    return weights, worths, sum(weights) // 2, rest


def knapsack_by_rumbo(count):
    from rumbo import maximize

    weights, worths, capacity, rest = items(count)

    def choices(state):
        at, room, worth = state
        if at < count:
            if weights[at] <= room:
                yield at + 1, room - weights[at], worth + worths[at]
            yield at + 1, room, worth

    def upper_bound(state):
        at, room, worth = state
        return worth + (min(rest[at], room * worths[at] // weights[at]) if at < count else 0)

    parts = {
        "value": lambda state: state[2],
        "key": lambda state: state[0],
        "resources": lambda state: (state[1],),
    }
    return timed(
        lambda: maximize(start=(0, capacity, 0), successors=choices, upper_bound=upper_bound, **parts).value
    )


def knapsack_by_didppy(count):
    import didppy as dp

    weights, worths, capacity, rest = items(count)
    model = dp.Model(maximize=True)
    at = model.add_element_var(object_type=model.add_object_type(number=count + 1), target=0)
    room = model.add_int_resource_var(target=capacity, less_is_better=False)
    weight, worth = model.add_int_table([*weights, 1]), model.add_int_table([*worths, 0])
    later = dp.IntExpr.state_cost()
    packing = [(room, room - weight[at]), (at, at + 1)]
    model.add_transition(
        dp.Transition(
            name="pack", cost=worth[at] + later, preconditions=[room >= weight[at]], effects=packing
        )
    )
    model.add_transition(dp.Transition(name="leave", cost=later, effects=[(at, at + 1)]))
    model.add_base_case([at == count])
    model.add_dual_bound(model.add_int_table(rest)[at])
    model.add_dual_bound(room * worth[at] // weight[at])
    return timed(lambda: dp.CABS(model, quiet=True).search().cost)


# Roads


def new_york():
    """(from, to, length), with nodes counted from 0."""
    with gzip.open(data_file("roads/NY.gr.gz"), "rt") as lines:
        rows = [line.split() for line in lines if line[0] == "a"]
    return [(int(tail) - 1, int(head) - 1, int(length)) for _, tail, head, length in rows]


def with_times(arcs):
    """The second cost is a time: each road has one of five speeds, by its ends, and each junction takes a while."""
    return [(a, b, length, 50 + length * 10 // (5 + 3 * ((a ^ b) * 2654435761 % 5))) for a, b, length in arcs]


def budget_queries(arcs, hops):
    """Three queries whose ends are so many edges apart. Each budget lies halfway between the two extreme routes."""
    import numpy as np
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    tails, heads, lengths, times = np.array(list({arc[:2]: arc for arc in arcs}.values())).T
    by_length, by_time = (csr_array((costs, (tails, heads))) for costs in (lengths, times))
    queries = []
    for start in (1000, 100_000, 200_000):
        goal = int(np.flatnonzero(dijkstra(by_length, indices=start, unweighted=True) == hops)[0])
        _, parents = dijkstra(by_length, indices=start, return_predecessors=True)
        node, slowest = goal, 0
        while node != start:
            node, slowest = parents[node], slowest + by_time[parents[node], node]
        queries.append((start, goal, int(slowest + dijkstra(by_time, indices=start)[goal]) // 2))
    return queries


def budget_by_rumbo(hops):
    from rumbo import search
    from rumbo.spaces import Graph

    arcs = with_times(new_york())
    queries, graph = budget_queries(arcs, hops), Graph.from_edges([(a, b, (x, y)) for a, b, x, y in arcs])
    return timed(lambda: [search(graph.problem(a, b), budget=(None, most)).cost[0] for a, b, most in queries])


def budget_by_didppy(hops):
    """didppy is given the same bounds, from SciPy's searches backwards, and a table of each node's roads."""
    import didppy as dp
    import numpy as np
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    arcs = with_times(new_york())
    queries = budget_queries(arcs, hops)
    tails, heads, lengths, times = np.array(
        sorted({arc[:2]: arc for arc in sorted(arcs, reverse=True)}.values())
    ).T
    backwards = [csr_array((costs, (heads, tails))) for costs in (lengths, times)]
    size = int(tails.max()) + 1
    firsts = np.searchsorted(tails, np.arange(size + 1))
    columns = [column.tolist() for column in (firsts, heads, lengths, times)]

    def solve(start, goal, most):
        model = dp.Model()
        here = model.add_element_var(object_type=model.add_object_type(number=size), target=start)
        spent = model.add_int_resource_var(target=0, less_is_better=True)
        first, head = map(model.add_element_table, columns[:2])
        length, time = map(model.add_int_table, columns[2:])
        bounds = [
            model.add_int_table(dijkstra(each, indices=goal).astype(int).tolist()) for each in backwards
        ]
        for road in range(int(np.diff(firsts).max())):
            arc = first[here] + road
            model.add_transition(
                dp.Transition(
                    name=str(road),
                    cost=length[arc] + dp.IntExpr.state_cost(),
                    preconditions=[arc < first[here + 1]],
                    effects=[(here, head[arc]), (spent, spent + time[arc])],
                )
            )
        model.add_state_constr(spent + bounds[1][here] <= most)
        model.add_base_case([here == goal])
        model.add_dual_bound(bounds[0][here])
        return dp.CAASDy(model, quiet=True).search().cost

    return timed(lambda: [solve(*query) for query in queries])


def shifted(kind):
    """Costs shifted by a height at each node, so that many are negative and no cycle is."""
    rng = random.Random(1)
    if kind == "New York":
        arcs = new_york()
    else:
        arcs = [(a, rng.randrange(kind), rng.randint(1, 1000)) for a in range(kind) for _ in range(5)]
    heights = [rng.randint(0, 2000) for _ in range(max(max(arc[:2]) for arc in arcs) + 1)]
    costs = {(a, b): cost + heights[a] - heights[b] for a, b, cost in arcs if a != b}
    return len(heights), [(a, b, cost) for (a, b), cost in costs.items()]


def bellman_ford_by_rumbo(kind):
    from rumbo import search
    from rumbo.spaces import Graph

    size, arcs = shifted(kind)
    graph = Graph.from_edges(arcs, nodes=range(size), negative=True)
    return timed(lambda: search(graph.problem(0, arcs[-1][1])).cost, repeat=3)


def bellman_ford_by_rustworkx(kind):
    import rustworkx

    size, arcs = shifted(kind)
    graph = rustworkx.PyDiGraph()
    graph.add_nodes_from(range(size))
    graph.add_edges_from(arcs)
    goal = arcs[-1][1]
    return timed(
        lambda: rustworkx.bellman_ford_shortest_path_lengths(graph, 0, float, goal=goal)[goal], repeat=2
    )


def bellman_ford_by_scipy(kind):
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import bellman_ford

    size, arcs = shifted(kind)
    tails, heads, costs = zip(*arcs, strict=True)
    matrix = csr_array((list(map(float, costs)), (tails, heads)), shape=(size, size))
    return timed(lambda: bellman_ford(matrix, indices=0)[arcs[-1][1]])


def jobs():
    yield Job(
        "longest path through a maze of 36 junctions",
        {
            "rumbo, with its import": longest_by_rumbo,
            "plain recursion": longest_by_recursion,
            "rumbo solve --longest": longest_by_command,
        },
    )
    for strategy, solver in (("cabs", "CABS"), ("astar", "CAASDy")):
        size, width = 40, 330
        yield Job(
            f"time windows: {size} cities, by {strategy}",
            {
                "rumbo": partial(tour_by_rumbo, strategy, size, width),
                f"didppy {solver}": partial(tour_by_didppy, solver, size, width),
            },
        )
    yield Job(
        "knapsack of 70 items",
        {"rumbo": partial(knapsack_by_rumbo, 70), "didppy CABS": partial(knapsack_by_didppy, 70)},
    )
    yield Job(
        "Bellman-Ford on 10,000 random nodes",
        {
            name: partial(entry, 10_000)
            for name, entry in (
                ("rumbo", bellman_ford_by_rumbo),
                ("rustworkx", bellman_ford_by_rustworkx),
                ("scipy", bellman_ford_by_scipy),
            )
        },
    )
    yield Job(  # SciPy always makes a pass for each node, which would take many minutes here and below.
        "Bellman-Ford on 200,000 random nodes",
        {
            "rumbo": partial(bellman_ford_by_rumbo, 200_000),
            "rustworkx": partial(bellman_ford_by_rustworkx, 200_000),
        },
    )
    yield Job(
        "Bellman-Ford on " + called("New York"),
        {
            "rumbo": partial(bellman_ford_by_rumbo, "New York"),
            "rustworkx": partial(bellman_ford_by_rustworkx, "New York"),
        },
    )
    for hops in (
        200,
        400,
    ):  # The first is mostly the searches backwards, and the second mostly the search itself.
        yield Job(
            f"budget on {called('New York')}: three queries of {hops} edges",
            {"rumbo": partial(budget_by_rumbo, hops), "didppy CAASDy": partial(budget_by_didppy, hops)},
        )
    yield Job(
        "counting the paths of a lattice of 700 by 700",
        {"rumbo": partial(count_by_rumbo, 700), "plain memoised recursion": partial(count_by_memo, 700)},
    )
