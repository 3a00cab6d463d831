"""A matrix, whose cell in row A and column B is the cost of the edge from A to B."""

import math
from dataclasses import replace

from rumbo.files.matrices import read_matrix
from rumbo.files.tables import Table
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.storage.edges import Edges, number_edges
from rumbo.spaces.graph.storage.names import CountedNames
from rumbo.spaces.graph.storage.records import edge_complaint


def read(table: Table, options: Options) -> Edges:
    matrix = read_matrix(table, options.header)
    count = len(matrix.values)
    sources, targets = matrix.sources or range(count), matrix.targets or range(count)
    is_triangle = matrix.is_triangle()
    cells = [
        (line, source, target, value)
        for line, source, row in zip(matrix.lines, sources, matrix.values, strict=True)
        for target, value in zip(targets, row, strict=True)
        if value or source != target
    ]
    others = {value for _, source, target, value in cells if source != target}
    has_gaps = sum(value is None for *_, value in cells) > is_triangle * count * (count - 1) // 2
    notes = ["from a matrix" if matrix.sources else "from a matrix whose nodes count from 0"]
    zero_is_a_cost = math.inf in others
    if 0 in others:
        if has_gaps and not zero_is_a_cost:
            raise table.error(
                "the matrix has both empty cells and zeros, so a 0 may be a free edge or none. If it is none, "
                "empty its cell too; if it is free, write inf in the empty cells"
            )
        notes.append("0 is a free edge" if zero_is_a_cost else "0 is no edge")
    cells = [cell for cell in cells if cell[3] not in (None, math.inf) and (cell[3] or zero_is_a_cost)]
    lines, tails, heads, costs = zip(*cells, strict=True) if cells else ((), (), (), ())
    complain = edge_complaint(tails, heads, table.path, lines.__getitem__)
    weighted = options.weight is not False
    edges = number_edges(tails, heads, costs if weighted else None, complain, [*sources, *targets])
    if matrix.sources is None:
        edges = replace(edges, names=CountedNames(0, count))
    if is_triangle and has_gaps and options.directed is None:
        raise table.error(
            "only one half of the matrix is filled in, so its edges may go one way or both. "
            "Give --directed or --undirected (directed=)"
        )
    edges.directed = not is_triangle  # a full triangle is a chart of distances, as in a road atlas
    edges.direction_is_assumed = edges.directed
    edges.notes += notes if weighted else [*notes, "every edge costs 1"]
    return edges
