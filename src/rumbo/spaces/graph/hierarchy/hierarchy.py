"""A contraction hierarchy (Geisberger, Sanders, Schultes and Delling, 2008): what `prepare` leaves."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from rumbo.core.pickles import pickled_in
from rumbo.spaces.graph.storage.arcs import Arcs
from rumbo.spaces.graph.storage.buffers import Numbers


@pickled_in("rumbo.stored")
@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy:
    """The nodes in ranks, with shortcuts such that some cheapest path only climbs and then only descends.

    `up` has the arcs that climb, and `down` those that descend, turned round; both number nodes by rank.
    Each arc has a way: `~node` for an edge into that node, or the number s of a shortcut, which stands for
    the ways `halves[2 * s]` and `halves[2 * s + 1]`.
    """

    ranks: Numbers
    up: Arcs
    down: Arcs
    up_ways: Numbers
    down_ways: Numbers
    halves: Numbers

    @cached_property
    def core_table(self) -> Any:
        from rumbo.spaces.graph.hierarchy.core import core_table

        return core_table(self)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}
