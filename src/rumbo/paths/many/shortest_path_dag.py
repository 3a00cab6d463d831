"""The edges that lie on cheapest paths: listing those paths, and counting them without a list."""

from collections.abc import Callable, Iterator

from rumbo.core.numbers import exceeds
from rumbo.paths.many.explored import SINK, SOURCE, Edge, Explored

Tight = dict[int, list[Edge]]


def tight_edges(graph: Explored) -> Tight:
    """For each vertex from which the sink is reached at the lowest cost, the edges that do so."""
    costs = graph.costs
    forward = [
        [
            edge
            for edge in edges
            if edge.head != tail and not exceeds(costs[tail] + edge.step, costs[edge.head])
        ]
        for tail, edges in enumerate(graph.edges)
    ]
    tails = _tails(dict(enumerate(forward)))
    useful = set(_finished(SINK, tails.__getitem__, set()))
    return {tail: [edge for edge in forward[tail] if edge.head in useful] for tail in useful}


def _tails(edges: Tight) -> dict[int, list[int]]:
    tails: dict[int, list[int]] = {vertex: [] for vertex in edges}
    for tail, leaving in edges.items():
        for edge in leaving:
            tails[edge.head].append(tail)
    return tails


def _finished(first: int, beyond: Callable[[int], list[int]], seen: set[int]) -> Iterator[int]:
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


def census(tight: Tight, go_on: Callable[[], bool]) -> tuple[int, set[int]] | None:
    """How many cheapest loop-free paths there are, and the vertices on them; None if `go_on` said no.

    Only inside a cycle of zero cost must paths be walked one by one.
    """
    tails = _tails(tight)
    order = list(_finished(SOURCE, lambda tail: [edge.head for edge in tight[tail]], set()))
    seen = set(tight) - set(order)
    components = [
        set(_finished(vertex, tails.__getitem__, seen)) for vertex in order[::-1] if vertex not in seen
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
