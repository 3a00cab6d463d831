"""The edges that lie on cheapest paths: listing those paths, and counting them without a list."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain

from rumbo.core.numbers import exceeds
from rumbo.core.system.collector import collector_paused
from rumbo.paths.best_first.nodes import NONE
from rumbo.paths.many.explored import Edge, Explored
from rumbo.paths.many.links import SINK, SOURCE


class Tight(dict[int, list[Edge]]):
    """For each vertex from which the sink is reached at the lowest cost, the edges that do so.

    They are found by going back from the sink, and the lists of edges are made when they are first read.
    """

    def __init__(self, graph: Explored):
        self.graph = graph
        self.tails = _tight_tails(graph)
        """For each of those vertices, the tail of each such edge that leads to it."""

    def __missing__(self, tail: int) -> list[Edge]:
        costs = self.graph.costs
        edges = self[tail] = [
            edge
            for edge in self.graph.edges(tail)
            if edge.head in self.tails
            and edge.head != tail
            and not exceeds(costs[tail] + edge.step, costs[edge.head])
        ]
        return edges


@collector_paused()
def _tight_tails(graph: Explored) -> dict[int, list[int]]:
    costs, steps, tails, last_into, earlier = (
        graph.costs,
        graph.steps,
        graph.tails,
        graph.last_into,
        graph.earlier,
    )
    found = {SOURCE: [], SINK: [goal for goal in graph.goals if not exceeds(costs[goal], costs[SINK])]}
    waiting = list(found[SINK])
    while waiting:
        head = waiting.pop()
        if head in found:
            continue
        found[head] = own = []
        edge, cost = last_into[head], costs[head]
        while edge != NONE:
            tail = tails[edge]
            total = costs[tail] + steps[edge]
            if tail != head and (total <= cost or not exceeds(total, cost)):
                own.append(tail)
            edge = earlier[edge]
        waiting += own
    for start in graph.starts:
        if start in found:
            found[start].append(SOURCE)
    return found


def finished(first: int, beyond: Callable[[int], list[int]], seen: set[int]) -> Iterator[int]:
    """The unseen vertices reached from `first`, each after all that it leads to."""
    seen.add(first)
    stack = [(first, iter(beyond(first)))]
    while stack:
        vertex = next((other for other in stack[-1][1] if other not in seen), None)
        if vertex is None:
            yield stack.pop()[0]
        else:
            seen.add(vertex)
            stack.append((vertex, iter(beyond(vertex))))


def walks(tight: Tight, first: int, within: Callable[[int], bool]) -> Iterator[list[Edge] | None]:
    """Yield each loop-free path from `first` that ends by leaving `within`.

    None is yielded at each step back, so that the caller can check its limits. The same list is used for
    every path, so copy one to keep it.
    """
    path: list[Edge] = []
    passed, stack = {first}, [iter(tight[first])]
    while stack:
        edge = next((edge for edge in stack[-1] if edge.head not in passed), None)
        if edge is None:
            stack.pop()
            if path:
                passed.remove(path.pop().head)
            yield None
        elif within(edge.head):
            path.append(edge)
            passed.add(edge.head)
            stack.append(iter(tight[edge.head]))
        else:
            path.append(edge)
            yield path
            path.pop()


def _count_without_cycles(tails: dict[int, list[int]]) -> int | None:
    """The paths from SOURCE to SINK, or None if there is a cycle. A vertex is counted after all that it leads to."""
    uncounted = dict(Counter(chain.from_iterable(tails.values())))
    ways, ready = dict.fromkeys(tails, 0), [SINK]
    ways[SINK] = 1
    for head in ready:
        for tail in tails[head]:
            ways[tail] += ways[head]
            uncounted[tail] -= 1
            if not uncounted[tail]:
                ready.append(tail)
    begins_at_source = all(map(tails.get, ready[:-1]))
    return ways[SOURCE] if len(ready) == len(tails) and begins_at_source else None


def census(tight: Tight, go_on: Callable[[], bool]) -> tuple[int, set[int]] | None:
    """How many cheapest loop-free paths there are, and the vertices on them; None if `go_on` said no.

    Only inside a cycle of zero cost must paths be walked one by one.
    """
    tails = tight.tails
    if (total := _count_without_cycles(tails)) is not None:
        return total, set(tails) - {SOURCE, SINK}
    order = list(finished(SOURCE, lambda tail: [edge.head for edge in tight[tail]], set()))
    seen = set(tails) - set(order)
    components = [
        set(finished(vertex, tails.__getitem__, seen)) for vertex in order[::-1] if vertex not in seen
    ]
    ways = {SINK: 1}
    used: set[int] = set()
    for component in components[-2::-1]:  # the last is the sink
        for entry in component:
            if len(component) == 1:
                ways[entry] = sum(ways[edge.head] for edge in tight[entry])
            elif component.issuperset(tails[entry]):
                continue
            else:
                ways[entry] = 0
                for path in walks(tight, entry, component.__contains__):
                    if not go_on():
                        return None
                    if path:
                        ways[entry] += ways[path[-1].head]
                        used.update(edge.head for edge in path)
            used.add(entry)
    return ways[SOURCE], used - {SOURCE, SINK}
