"""From NumPy arrays to a graph's own, without a loop in Python."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np

from rumbo.spaces.graph.storage.buffers import TYPECODES, Numbers, zeros
from rumbo.spaces.graph.storage.edges import MAX_TOTAL, Edges, check_size, checked_costs, pack_costs
from rumbo.spaces.graph.storage.names import CountedNames
from rumbo.spaces.graph.storage.records import edge_complaint


def join_vectors(pieces: Sequence[Any], kind: str) -> Numbers:
    numbers = zeros(TYPECODES[kind], sum(map(len, pieces)))
    np.concatenate(pieces, out=np.asarray(numbers), casting="unsafe")
    return numbers


def pack_vector(vector: Any, kind: str) -> Numbers:
    return join_vectors([vector], kind)


def pack_cost_vector(*pieces: Any) -> Numbers:
    """As `pack_costs`, for the costs of all these vectors, one after another."""
    if any(piece.dtype.kind == "O" for piece in pieces):
        return pack_costs(np.concatenate(pieces).tolist())
    if any(piece.dtype.kind == "f" for piece in pieces):
        return join_vectors(pieces, "f8")
    if any(piece.min(initial=0) < 0 for piece in pieces):
        return pack_costs(np.concatenate(pieces).tolist())
    if sum(piece.sum(dtype=float) for piece in pieces) >= MAX_TOTAL:
        return np.concatenate(pieces).tolist()
    return join_vectors(
        pieces, "i4" if max(int(piece.max(initial=0)) for piece in pieces) < 1 << 31 else "i8"
    )


def cost_vector(costs: Numbers) -> Any:
    """Finite costs as a vector in which sums are exact. Fractions and huge integers stay Python's objects."""
    if isinstance(costs, list):
        costs = pack_costs(costs)
    if isinstance(costs, list):
        return np.array(costs, object)
    return np.asarray(costs, np.float64 if costs.typecode == "d" else np.int64)


def first_of_groups(groups: Any, count: int) -> Numbers:
    """Where each of so many groups would begin if the items, whose groups these are, were sorted; and the end."""
    return join_vectors([[0], np.bincount(groups, minlength=count).cumsum()], "i4")


def tail_vector(first: Numbers) -> Any:
    """The node that each arc leaves."""
    return np.arange(len(first) - 1, dtype=np.int32).repeat(np.diff(first))


def grouped_vectors(node_count: int, tails: Numbers, heads: Numbers, costs: Numbers) -> tuple[Numbers, ...]:
    """The fields of `Arcs`, for one-way edges."""
    order = np.argsort(tails, kind="stable")
    sorted_costs = array(costs.typecode, np.take(costs, order).tobytes())
    return first_of_groups(tails, node_count), pack_vector(np.take(heads, order), "i4"), sorted_costs


def matrix_edges(matrix: Any, weighted: bool) -> Edges:
    """The stored entries of a square SciPy matrix. Entries for the same cell add up, as they do in SciPy."""
    check_size(matrix.shape[0], matrix.nnz)
    entries = matrix.tocoo()
    if not getattr(matrix, "has_canonical_format", True):
        # Converting to CSR sums the entries of a cell, in which small integers must not wrap round.
        wide = entries.data.astype(np.int64) if matrix.dtype.char in "bBhHiI" else entries.data
        summed = type(entries)((wide, (entries.row, entries.col)), shape=entries.shape).tocsr()
        if summed.nnz < entries.nnz:  # otherwise the edges keep the order given
            entries = summed.tocoo()
    tails, heads, costs = (
        entries.row,
        entries.col,
        entries.data if weighted else np.ones(entries.nnz, np.int32),
    )
    if costs.dtype.kind not in "biuf" or not (costs >= 0).all():
        checked_costs(costs.tolist(), edge_complaint(tails.tolist(), heads.tolist()))
    if not (passable := costs != np.inf).all():
        tails, heads, costs = tails[passable], heads[passable], costs[passable]
    names = CountedNames(0, matrix.shape[0])
    return Edges(names, pack_vector(tails, "i4"), pack_vector(heads, "i4"), pack_cost_vector(costs))
