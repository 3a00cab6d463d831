"""Seeded random graphs with zero costs, cycles, loops and parallel edges, and their answers by brute force."""

import math
import random
from dataclasses import dataclass

from rumbo import Problem
from rumbo.spaces import Graph


def plus(a, b):
    return tuple(x + y for x, y in zip(a, b, strict=True)) if isinstance(a, tuple) else a + b


@dataclass
class Sample:
    edges: dict  # each state's (next, cost, action)
    starts: list
    goals: list
    zero: object

    def problem(self, **parts):
        return Problem(starts=self.starts, goals=self.goals, edges=self.edges, **parts)

    def reverse_edges(self):
        reverse = {state: [] for state in self.edges}
        for tail, leaving in self.edges.items():
            for head, cost, action in leaving:
                reverse[head].append((tail, cost, action))
        return reverse

    def query(self, **options):
        rows = [(tail, *edge) for tail, leaving in self.edges.items() for edge in leaving]
        return Graph.from_edges(rows, nodes=self.edges, **options).problem(
            starts=self.starts, goals=self.goals
        )

    def paths(self, starts=None, goals=None, goal_cost=None):
        """(cost, states) of every loop-free path, cheapest first."""
        found, stack = [], [(self.zero, (start,)) for start in starts or self.starts]
        while stack:
            cost, states = stack.pop()
            if states[-1] in (goals or self.goals):
                stop = (goal_cost or {}).get(states[-1], self.zero)
                if stop != math.inf:
                    found.append((plus(cost, stop), states))
            for head, step, _ in self.edges[states[-1]]:
                if head not in states:
                    stack.append((plus(cost, step), (*states, head)))
        return sorted(found)

    def costs(self, **how):
        return [cost for cost, _ in self.paths(**how)]

    def heuristic(self):
        """It never overestimates in any item, and is not consistent."""
        table = {}
        for state in self.edges:
            costs = self.costs(starts=[state])
            if not costs:
                table[state] = math.inf
            elif state % 3 and isinstance(self.zero, tuple):
                table[state] = tuple(map(min, zip(*costs, strict=True)))
            elif state % 3:
                table[state] = costs[0]
        return table

    def check(self, result, goal_cost=None):
        """The result's path is one of this graph, at the cost that it says."""
        assert result.path[0] in self.starts and result.path[-1] in self.goals
        cost = self.zero
        for tail, head, action in zip(result.path[:-1], result.path[1:], result.actions, strict=True):
            [step] = [step for to, step, name in self.edges[tail] if (to, name) == (head, action)]
            cost = plus(cost, step)
        assert result.cost == plus(cost, (goal_cost or {}).get(result.path[-1], self.zero))
        assert type(result.cost) is tuple or not isinstance(self.zero, tuple)


def sample(seed, width=0, costs=(0, 0, 1, 2, 5, 9), most=8, acyclic=False):
    """With a width, costs are tuples, whose last item is a float."""
    rng = random.Random(seed)
    size = rng.randint(2, most)
    edges = {state: [] for state in range(size)}
    for action in range(rng.randint(size, 3 * size)):
        ends = sorted(rng.sample(range(size), 2)) if acyclic else [rng.randrange(size) for _ in range(2)]
        items = [rng.choice(costs) for _ in range(width or 1)]
        edges[ends[0]].append((ends[1], (*items[:-1], items[-1] / 4) if width else items[0], action))
    starts, goals = (rng.sample(range(size), rng.choice([1, 1, 2])) for _ in range(2))
    return Sample(edges, starts, goals, (0,) * width if width else 0)


def counts(result):
    stats = result.stats
    return result.path, stats.tested, stats.expanded, stats.generated, stats.reopened
