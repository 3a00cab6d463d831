"""A student who has only an exercise's own file, and follows its rules to the letter.

Each function gives the paths that are taken, one for each step.
"""

import math
import tomllib
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import count

import networkx as nx

_clock = count()


def read(sheet):
    data = tomllib.loads(sheet.source, parse_float=Decimal)
    graph = nx.DiGraph() if data["directed"] else nx.Graph()
    graph.add_weighted_edges_from(data["edges"])
    return graph, data.get("heuristic"), data["start"], data["goals"][0]


@dataclass(eq=False)
class Node:
    path: list
    g: int
    born: int = field(default_factory=_clock.__next__)

    @property
    def state(self):
        return self.path[-1]

    def successors(self, graph):
        roads = graph[self.state]
        return [Node([*self.path, state], self.g + roads[state]["weight"]) for state in sorted(roads)]


class Agenda(list):
    """`reached` has the best node so far for each state."""

    def __init__(self, start, prune, by_cost):
        super().__init__([Node([start], 0)])
        self.prune, self.by_cost, self.reached = prune, by_cost, {start: self[0]}

    def admitted(self, successors):
        for node in successors:
            old = self.reached.get(node.state)
            if self.prune == "cycles" and node.state in node.path[:-1]:
                continue
            if self.prune == "paths" and old is not None:
                if not self.by_cost or old.g <= node.g:
                    continue
                if old in self:
                    self.remove(old)
            self.reached[node.state] = node
            yield node

    def keep(self, width):
        for node in self[width:]:
            if self.reached.get(node.state) is node:
                del self.reached[node.state]
        del self[width:]


def with_agenda(sheet, strategy, prune="paths", ties=None):
    graph, h, start, goal = read(sheet)
    weight = 2 if strategy.startswith("astar:2") else 1
    by = {"ucs": "g", "greedy": "h", "beam:2": "h", "beam:2,layers": "h", "hill": "h", "hill:by=g": "g"}
    by = by.get(strategy, None if strategy.startswith(("bfs", "dfs")) else "f")
    agenda, taken, batches = Agenda(start, prune, by in ("g", "f")), [], {}
    best, floor = math.inf, 0

    def order(node, by=by):
        value = node.g if by == "g" else h[node.state] + (by == "f") * (node.g + (weight - 1) * h[node.state])
        usual = (-node.g if by == "f" else node.g, -node.born)
        return value, {None: usual, "oldest": node.born, "newest": (-batches.get(node, 0), node.born)}[ties]

    while agenda:
        node = agenda[0]
        if strategy == "focal:0.5":
            floor = max(floor, node.g + h[node.state])
            node = min(
                (n for n in agenda if n.g + h[n.state] <= Decimal("1.5") * floor), key=lambda n: order(n, "h")
            )
        agenda.remove(node)
        if best < math.inf and node.g + h[node.state] >= best:
            continue
        taken.append(node.path)
        if node.state == goal and "anytime" not in strategy:
            break
        if node.state == goal:
            best = node.g
            continue
        hopeful = (n for n in node.successors(graph) if best == math.inf or n.g + h[n.state] < best)
        if strategy == "astar:reopen=no":
            hopeful = (n for n in hopeful if n.state not in [path[-1] for path in taken])
        new = list(agenda.admitted(hopeful))
        batches |= dict.fromkeys(new, len(taken))
        if strategy == "dfs:ordered":
            new.sort(key=lambda n: h[n.state])
        agenda[:] = new + agenda if strategy.startswith("dfs") else agenda + new
        if strategy == "beam:2,layers" and agenda and len(agenda[0].path) == len(node.path):
            continue
        if by:
            agenda.sort(key=order)
        agenda.keep({"beam": 2, "hill": 1}.get(strategy[:4], len(agenda)))
    return taken


def depth_first(sheet, strategy):
    graph, h, start, goal = read(sheet)
    taken, best = [], math.inf
    bound = {"ids": 0, "idastar": h and h[start]}.get(strategy, math.inf)

    def enter(node):
        nonlocal best
        f = len(node.path) - 1 if strategy == "ids" else node.g + h[node.state]
        if f > bound and node.state not in node.path[:-1]:
            over.append(f)
        if f > bound or node.state in node.path[:-1] or (strategy == "bnb:depth_first" and f >= best):
            return False
        taken.append(node.path)
        if node.state == goal:
            best = node.g
            return bound < math.inf
        return any(map(enter, node.successors(graph)))

    while True:
        over = []
        if enter(Node([start], 0)) or not over:
            return taken
        bound = min(over)


def both_ends(sheet):
    graph, _, start, goal = read(sheet)
    sides, counts, taken, best = [Agenda(end, "paths", True) for end in (start, goal)], [0, 0], [], math.inf
    turn_ends = 0
    while all(sides) and sides[0][0].g + sides[1][0].g < best:
        if len(taken) >= turn_ends:
            at = min((0, 1), key=lambda at: (len(sides[at]), counts[at]))
            turn_ends = len(taken) + 1 + len(taken) // 16
        node = sides[at].pop(0)
        counts[at] += 1
        taken.append(node.path)
        for new in list(sides[at].admitted(node.successors(graph))):
            sides[at].append(new)
            if new.state in sides[1 - at].reached:
                best = min(best, new.g + sides[1 - at].reached[new.state].g)
        sides[at].sort(key=lambda node: (node.g, -node.born))
    return taken


def bounded_memory(sheet, most):
    graph, h, start, goal = read(sheet)
    notes, parents, changed, taken = {}, {}, {}, []
    node, value = Node([start], 0), h[start]

    def lowest(holder):
        return min(notes[holder].values(), default=math.inf)

    while True:
        taken.append(node.path)
        if node.state == goal:
            return taken
        fitting = (n for n in node.successors(graph) if n.state not in node.path and len(n.path) <= most)
        notes[node] = {n: max(value, n.g + h[n.state]) for n in fitting}
        changed[node] = next(_clock)
        parent = min(notes, key=lambda n: (lowest(n), -len(n.path), -changed[n]))
        if lowest(parent) == math.inf:
            return taken
        node, value = min(notes[parent].items(), key=lambda note: (note[1], note[0].born))
        if len(notes) == most:
            leaves = notes.keys() - {parent} - {parents.get(n) for n in notes}
            leaf = min(leaves, key=lambda n: (-lowest(n), len(n.path), -changed[n]))
            notes[parents[leaf]][leaf] = lowest(leaf)
            changed[parents[leaf]] = next(_clock)
            del notes[leaf]
        del notes[parent][node]
        parents[node], changed[parent] = parent, next(_clock)


def bellman_ford(sheet):
    graph, _, start, _ = read(sheet)
    agenda, taken = Agenda(start, "paths", True), []
    while agenda:
        node = agenda.pop(0)
        taken.append(node.path)
        for new in agenda.admitted(node.successors(graph)):
            agenda[:] = [*(old for old in agenda if new.state not in old.path), new]
    return taken


def solve(sheet, strategy, **options):
    if strategy in ("ids", "idastar", "museum", "bnb:depth_first"):
        return depth_first(sheet, strategy)
    if strategy == "bellman-ford":
        return bellman_ford(sheet)
    if strategy.startswith("smastar"):
        return bounded_memory(sheet, int(strategy.partition(":")[2]))
    return both_ends(sheet) if strategy == "bidirectional" else with_agenda(sheet, strategy, **options)
