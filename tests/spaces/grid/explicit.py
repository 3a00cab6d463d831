"""Any kind of grid as an explicit graph, made from geometry alone, and SciPy's Dijkstra on it."""

import itertools
import math
from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from rumbo.spaces import Grid

LAYOUTS = ["odd-r", "even-r", "odd-q", "even-q"]
WORDS = [("back", "forward"), ("up", "down"), ("left", "right")]


class World:
    def __init__(self, costs, diagonal=False, wrap=False, cut_corners=0, hexagonal=None):
        self.costs = np.array(costs, float)
        self.diagonal, self.wrap, self.cut_corners, self.hexagonal = diagonal, wrap, cut_corners, hexagonal

    def grid(self):
        rules = {name: getattr(self, name) for name in ("diagonal", "wrap", "cut_corners", "hexagonal")}
        if np.isin(self.costs, (1, math.inf)).all():
            return Grid(walls=np.isinf(self.costs), **rules)
        return Grid(costs=self.costs, **rules)

    def on_map(self, cell):
        inside = tuple(at % side for at, side in zip(cell, self.costs.shape, strict=True))
        return inside if self.wrap or inside == cell else None

    def standing(self, size=1):
        """The cells at which a unit fits."""
        body = list(itertools.product(range(size), repeat=self.costs.ndim))
        free = {cell for cell in np.ndindex(self.costs.shape) if self.costs[cell] < math.inf}
        return {cell for cell in free if all(self.on_map(plus(cell, part)) in free for part in body)}

    def centre(self, cell):
        if self.hexagonal is None:
            return cell
        line, along = cell if self.hexagonal.endswith("r") else cell[::-1]
        shifted = line % 2 == self.hexagonal.startswith("odd")
        point = line * math.sqrt(3) / 2, along + shifted / 2
        return point if self.hexagonal.endswith("r") else point[::-1]

    def steps(self, size=1):
        """For each cell, a dictionary from the name of a step to where it leads and what it costs."""
        standing, found = self.standing(size), defaultdict(dict)
        for cell, step in itertools.product(standing, itertools.product((-1, 0, 1), repeat=self.costs.ndim)):
            target = self.on_map(plus(cell, step))
            if target not in standing or not any(step):
                continue
            change = [b - a for a, b in zip(self.centre(cell), self.centre(plus(cell, step)), strict=True)]
            length = math.hypot(*change)
            if length > 1.01:
                between = set(itertools.product(*[(0, along) for along in step]))
                brushed = sum(self.on_map(plus(cell, part)) not in standing for part in between)
                if not self.diagonal or brushed > self.cut_corners:
                    continue
            words = zip(WORDS[-len(step) :], change, strict=True)
            name = "-".join(pair[along > 0] for pair, along in words if along)
            found[cell][name] = target, self.costs[target] * length
        return found

    def costs_from(self, start, size=1, turn_cost=0):
        """The lowest cost of each cell that can be reached."""
        steps, edges = self.steps(size), []
        headings = {None, *(name for some in steps.values() for name in some)} if turn_cost else {None}
        for (cell, some), heading in itertools.product(steps.items(), headings):
            for name, (target, cost) in some.items():
                turning = turn_cost if heading not in (None, name) else 0
                edges.append(((cell, heading), (target, name if turn_cost else None), cost + turning))
        lowest = {}
        for (cell, _), cost in shortest(edges, [(start, None)]).items():
            lowest[cell] = min(cost, lowest.get(cell, math.inf))
        return lowest

    def costs_to(self, goals, size=1):
        steps = self.steps(size)
        return shortest([(to, cell, cost) for cell in steps for to, cost in steps[cell].values()], goals)

    def check(self, result, start, goals, costs, steps, turn_cost=0):
        """The result is a cheapest path, given the `costs` from the start and the `steps` of its unit."""
        best = min((costs.get(goal, math.inf) for goal in goals), default=math.inf)
        if best == math.inf:
            assert (result.status, result.path, result.optimal) == ("unsolvable", None, False)
            return
        taken = [steps[cell][name] for cell, name in zip(result.path[:-1], result.actions, strict=True)]
        assert [start, *(cell for cell, _ in taken)] == result.path
        turns = sum(a != b for a, b in itertools.pairwise(result.actions))
        assert result.cost == pytest.approx(sum(cost for _, cost in taken) + turns * turn_cost, rel=1e-11)
        assert result.path[-1] in goals and result.optimal
        assert result.cost == result.bound == pytest.approx(best, rel=1e-11)

    def sees(self, one, other, blocked):
        """Whether the line enters no blocked cell, and brushes at no point more of them than the rule allows."""
        touched = []
        for cell in blocked:
            if all(min(a, b) <= at <= max(a, b) for a, b, at in zip(one, other, cell, strict=True)):
                spans = [
                    sorted(Fraction(2 * (at - a) + side, 2 * (b - a)) for side in (-1, 1))
                    for a, b, at in zip(one, other, cell, strict=True)
                    if a != b
                ]
                enters, leaves = max(span[0] for span in spans), min(span[1] for span in spans)
                if enters < leaves:
                    return False
                if enters == leaves:
                    touched.append(enters)
        return all(touched.count(point) <= min(self.cut_corners, 1) for point in touched)

    def lines(self, size=1):
        """The visibility graph."""
        standing = self.standing(size)
        blocked = set(np.ndindex(self.costs.shape)) - standing
        pairs = [pair for pair in itertools.combinations(standing, 2) if self.sees(*pair, blocked)]
        return {ends: math.dist(*ends) * self.costs[ends[1]] for pair in pairs for ends in (pair, pair[::-1])}


def plus(cell, step):
    return tuple(a + b for a, b in zip(cell, step, strict=True))


def shortest(edges, sources):
    numbers, cheapest = defaultdict(itertools.count().__next__), {}
    firsts = [numbers[source] for source in sources]
    for tail, head, cost in edges:
        pair = numbers[tail], numbers[head]
        cheapest[pair] = min(cost, cheapest.get(pair, math.inf))
    tails, heads = np.array(list(cheapest), np.int32).reshape(-1, 2).T
    matrix = csr_array((list(cheapest.values()), (tails, heads)), (len(numbers),) * 2, float)
    costs = dijkstra(matrix, indices=firsts, min_only=True)
    return {node: costs[at] for node, at in numbers.items() if costs[at] < math.inf}


def random_world(rng, kind, palette=(1,), wrap=False, walled=None):
    """`kind` is "squares", "hexagons" or "cubes"."""
    shape = (
        [rng.randint(1, 5) for _ in range(3)] if kind == "cubes" else [rng.randint(1, 9) for _ in range(2)]
    )
    layout = rng.choice(LAYOUTS) if kind == "hexagons" else None
    if layout and wrap:
        shape[layout.endswith("q")] += shape[layout.endswith("q")] % 2
    walled = walled or rng.choice([0.05, 0.2, 0.4])
    costs = [math.inf if rng.random() < walled else rng.choice(palette) for _ in range(math.prod(shape))]
    costs[0] = palette[0]
    diagonal = layout is None and rng.random() < 0.7
    return World(np.reshape(costs, shape), diagonal, wrap, rng.randrange(3) * diagonal, layout)


def change(rng, world, grid, palette):
    """Give one cost to a cell or a small box, in both."""
    corner = tuple(rng.randrange(side) for side in grid.shape)
    where = rng.choice([corner, corner, tuple(slice(at, at + 2) for at in corner)])
    grid[where] = world.costs[where] = rng.choice([math.inf, *palette[:2]])
