"""Turn restrictions, barriers and streets for local traffic, as the turns of a network."""

import math
from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np

from rumbo.spaces.graph.osm.access import VEHICLES, can_pass
from rumbo.spaces.graph.osm.extract import Relation, Tags
from rumbo.spaces.graph.osm.network import Network
from rumbo.spaces.graph.places.components import strong_components
from rumbo.spaces.graph.storage.vectors import first_of_groups, pack_vector
from rumbo.spaces.graph.turns.rules import with_bans, without_through_traffic
from rumbo.spaces.graph.turns.turns import Turns

Manoeuvre = tuple[int, ...]  # arcs, one after another

_OFF_THE_MAP = -1  # stands for an arc that lies outside the extract
MOST_VIA_WAYS, MOST_VIA_NODES = 100, 2000
# The change of heading, in degrees to the left, that each kind of turn is nearest to.
_ANGLES = {"straight_on": 0, "left_turn": 90, "right_turn": -90, "u_turn": 180}


class Restrictions:
    def __init__(self, network: Network, mode: str):
        self.network, self.mode, self.arcs = network, mode, network.arcs
        self.tails, self.ways = pack_vector(network.tails, "i4"), pack_vector(network.ways, "i4")
        self.way_numbers = {way_id: way for way, way_id in enumerate(network.extract.way_ids)}
        self.by_head = network.heads.argsort(kind="stable")
        self.first_by_head = first_of_groups(network.heads, len(network.names))
        self.bans: list[Manoeuvre] = []
        self.may_turn_round = network.is_junction.copy()
        self.closed_barriers: list[int] = []
        self.obeyed = self.skipped = 0

    def entering(self, node: int) -> list[int]:
        return self.by_head[self.first_by_head[node] : self.first_by_head[node + 1]].tolist()

    def add_barriers(self) -> None:
        """A barrier can be reached from either side, but not passed."""
        for node_id, tags in self.network.extract.barriers.items():
            node = self.network.names.number(node_id)
            if node >= 0 and not can_pass(tags, self.mode):
                self.may_turn_round[node] = True
                self.closed_barriers.append(node)
                for arc_in, arc_out in product(self.entering(node), self.arcs.leaving(node)):
                    if self.arcs.heads[arc_out] != self.tails[arc_in]:
                        self.bans.append((arc_in, arc_out))

    def add_relations(self) -> None:
        # For each way in, what is allowed. Two "only" rules for the same one can only be meant as alternatives.
        commanded: dict[int, list[Manoeuvre]] = {}
        for relation in self.network.extract.restrictions:
            if (rule := _rule(relation.tags, self.mode)) is None:
                continue
            verb, _, turn = rule.partition("_")
            manoeuvres = list(self.manoeuvres(relation, turn))
            if verb == "only" and not manoeuvres:
                manoeuvres = list(self.manoeuvres_off_the_map(relation))
            self.obeyed += bool(manoeuvres)
            self.skipped += not manoeuvres
            for manoeuvre in manoeuvres:
                if verb == "no":
                    self.bans.append(manoeuvre)
                else:
                    commanded.setdefault(manoeuvre[0], []).append(manoeuvre)
        for manoeuvres in commanded.values():
            self.ban_all_but(manoeuvres)

    def ban_all_but(self, manoeuvres: list[Manoeuvre]) -> None:
        """Ban every way of leaving these, which all begin with the same arc."""
        for manoeuvre in manoeuvres:
            alike = manoeuvres
            for at in range(1, len(manoeuvre)):
                alike = [other for other in alike if len(other) > at and other[at - 1] == manoeuvre[at - 1]]
                onward = set(self.arcs.leaving(self.arcs.heads[manoeuvre[at - 1]]))
                self.bans += [
                    (*manoeuvre[:at], arc) for arc in sorted(onward - {other[at] for other in alike})
                ]

    def manoeuvres(self, relation: Relation, turn: str) -> Iterator[Manoeuvre]:
        """The sequences of arcs that the relation speaks of. There is none if a member is missing or closed."""
        to_ways = set(self.ways_of(relation, "to"))
        by_ways: dict[tuple[int, int], list[Manoeuvre]] = {}
        for approach in self.approaches(relation):
            for arc in self.arcs.leaving(self.arcs.heads[approach[-1]]):
                if self.ways[arc] in to_ways:
                    by_ways.setdefault((self.ways[approach[0]], self.ways[arc]), []).append((*approach, arc))
        for found in by_ways.values():
            # There are several if a way runs through the junction, where it should have been split.
            fitting = [one for one in found if len(found) > 1 and self.kind_of_turn(one) == turn]
            yield from fitting or found

    def manoeuvres_off_the_map(self, relation: Relation) -> Iterator[Manoeuvre]:
        """Those whose last way leaves the extract at the junction. An "only" rule still bans the other turns."""
        to_ways = [way for way in self.ways_of(relation, "to") if way >= 0]
        for approach in self.approaches(relation):
            junction = self.arcs.heads[approach[-1]]
            for way in to_ways:
                if any({*ends} == {junction, -1} for ends in pairwise(self.network.way_nodes(way))):
                    yield (*approach, _OFF_THE_MAP)

    def ways_of(self, relation: Relation, role: str) -> list[int]:
        """The numbers of the ways in this role, with -1 for those that are missing or closed."""
        return [self.way_numbers.get(way_id, -1) for way_id in relation.ids("w", role)]

    def approaches(self, relation: Relation) -> Iterator[Manoeuvre]:
        """The sequences of arcs from a "from" way, through "via", up to the last junction."""
        if via_ways := self.ways_of(relation, "via"):
            passages = list(self.passages(via_ways))
        else:
            nodes = map(self.network.names.number, relation.ids("n", "via"))
            passages = [(node, ()) for node in nodes if node >= 0]
        from_ways = set(self.ways_of(relation, "from"))
        for start, via in passages:
            for arc in self.entering(start):
                if self.ways[arc] in from_ways:
                    yield arc, *via

    def passages(self, via_ways: list[int]) -> Iterator[tuple[int, Manoeuvre]]:
        """The first node and the arcs of each direction in which the ways can be followed."""
        if -1 in via_ways or len(via_ways) > MOST_VIA_WAYS:
            return
        line = _joined([self.network.way_nodes(way) for way in via_ways])
        if not 2 <= len(line) <= MOST_VIA_NODES or -1 in line:
            return
        for nodes in (line, line[::-1]):
            steps = [
                [arc for arc in self.arcs.between(*ends) if self.ways[arc] in via_ways]
                for ends in pairwise(nodes)
            ]
            if all(steps):
                yield nodes[0], tuple(step[0] for step in steps)

    def kind_of_turn(self, manoeuvre: Manoeuvre) -> str:
        first, last = manoeuvre[0], manoeuvre[-1]
        if self.arcs.heads[last] == self.tails[first]:
            return "u_turn"
        change = self.heading(last) - self.heading(first)
        return min(_ANGLES, key=lambda turn: abs((change - _ANGLES[turn] + 180) % 360 - 180))

    def heading(self, arc: int) -> float:
        xs, ys, tail, head = self.network.xs, self.network.ys, self.tails[arc], self.arcs.heads[arc]
        east = (xs[head] - xs[tail]) * math.cos(math.radians(ys[tail]))
        return math.degrees(math.atan2(ys[head] - ys[tail], east))

    def turns(self, keep_local: bool, u_turns_anywhere: bool) -> Turns | None:
        """None if no turn is banned."""
        network, size = self.network, len(self.network.names)
        turns = with_bans(self.arcs, self.tails, self.bans, self.may_turn_round | u_turns_anywhere)
        if keep_local and network.is_local.any():
            public = ~network.is_local
            # What lies behind a closed barrier is another part of the map, which a local street may lead to.
            through = public & ~np.isin(network.tails, self.closed_barriers)
            components = strong_components(
                first_of_groups(network.tails[through], size), pack_vector(network.heads[through], "i4")
            )
            entries = np.flatnonzero(public & np.isin(network.heads, network.tails[network.is_local]))
            local = set(np.flatnonzero(network.is_local).tolist())
            turns = without_through_traffic(turns, self.tails, local, entries.tolist(), components)
        return turns if len(turns.owners) > size else None


def _rule(tags: Tags, mode: str) -> str | None:
    """What a restriction says to this mode, such as "no_left_turn", or None if it does not apply."""
    vehicles = VEHICLES[mode]
    if any(excepted.strip() in vehicles for excepted in tags.get("except", "").split(";")):
        return None
    keys = [f"restriction:{vehicle}" for vehicle in vehicles]
    # Older data names the vehicle in the type. Walkers are bound only where they are named.
    if tags["type"] in keys or (tags["type"] == "restriction" and mode != "foot"):
        keys.append("restriction")
    rule = next((tags[key] for key in keys if key in tags), "")
    return rule if rule.startswith(("no_", "only_")) and not rule.endswith("_on_red") else None


def _joined(ways: list[list[int]]) -> list[int]:
    """The nodes of the ways end to end, in whatever order they are listed; or none if they do not join up."""
    if not all(ways):
        return []
    line, *rest = ways
    while rest:
        way = next((way for way in rest if {way[0], way[-1]} & {line[0], line[-1]}), None)
        if way is None:
            return []
        rest.remove(way)
        if line[-1] not in (way[0], way[-1]):
            line = line[::-1]
        line = line + (way if way[0] == line[-1] else way[::-1])[1:]
    return line
