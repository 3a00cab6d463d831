"""Small graphs, and their answers by brute force."""

import math
import random
import re
from dataclasses import dataclass

from rumbo import Problem


def arcs(text, start="S", goal="G", **parts):
    """A problem from text such as "S>A 2, A>G 3"."""
    edges, reverse = {}, {}
    for tail, head, cost in re.findall(r"(\w+)>(\w+) ([^,\s]+)", text):
        number = int(cost) if cost.lstrip("-").isdigit() else float(cost)
        edges.setdefault(tail, []).append((head, number))
        reverse.setdefault(head, []).append((tail, number))
    return Problem(start=start, goal=goal, edges=edges, reverse_edges=reverse, **parts)


@dataclass
class Sample:
    """Zero costs, cycles, loops, parallel edges, and a heuristic that is admissible but not consistent."""

    edges: dict
    starts: list
    goals: list
    heuristic: dict

    @property
    def problem(self):
        reverse = {state: [] for state in self.edges}
        for tail, leaving in self.edges.items():
            for head, cost, action in leaving:
                reverse[head].append((tail, cost, action))
        return Problem(
            starts=self.starts,
            goals=self.goals,
            edges=self.edges,
            reverse_edges=reverse,
            heuristic=self.heuristic,
        )

    def paths(self, max_depth=None, max_cost=None, starts=None):
        """(cost, states, actions) of every loop-free path within the bounds, cheapest first."""
        found, stack = [], [(0, (start,), ()) for start in starts or self.starts]
        while stack:
            cost, states, actions = stack.pop()
            if (max_depth is not None and len(actions) > max_depth) or (
                max_cost is not None and cost > max_cost
            ):
                continue
            if states[-1] in self.goals:
                found.append((cost, states, actions))
            for head, step, action in self.edges[states[-1]]:
                if head not in states:
                    stack.append((cost + step, (*states, head), (*actions, action)))
        return sorted(found)

    def lowest(self, **bounds):
        return min((cost for cost, _, _ in self.paths(**bounds)), default=math.inf)

    def check(self, result):
        """The result's path is one of this graph, at the cost that it says."""
        assert result.path[0] in self.starts and result.path[-1] in self.goals
        cost = 0
        for tail, head, action in zip(result.path[:-1], result.path[1:], result.actions, strict=True):
            (step,) = (step for to, step, name in self.edges[tail] if (to, name) == (head, action))
            cost += step
        assert result.cost == cost


def sample(seed, floats=False):
    rng = random.Random(seed)
    size = rng.randint(2, 8)
    costs = (
        [0.0, 0.25, 1.5, 2.75, 7.125] if floats else rng.choice([[0, 1, 2, 5, 9], [1], [0, 0, 1], [3, 4, 20]])
    )
    edges = {state: [] for state in range(size)}
    for action in range(rng.randint(size, 3 * size)):
        edges[rng.randrange(size)].append((rng.randrange(size), rng.choice(costs), action))
    ends = [rng.sample(range(size), rng.choice([1, 1, 2])) for _ in range(2)]
    graph = Sample(edges, *ends, {})
    for state in edges:
        left = graph.lowest(starts=[state])
        share = rng.choice([0, 0.5, 1, 1])
        graph.heuristic[state] = rng.choice([3, math.inf]) if left == math.inf else type(left)(left * share)
    return graph


def bounds(seed):
    rng = random.Random(-seed)
    return {
        "max_depth": rng.choice([None, None, 0, 1, 2, 3]),
        "max_cost": rng.choice([None, None, 0, 3, 6, 11]),
    }
