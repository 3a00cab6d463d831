"""The delivery robot of Alonso's notes, after Poole: from room 103's door into room 123."""

from rumbo import Problem
from rumbo.core.names import require_known

ARCS = {
    "f103": ["fe", "l2p3", "f109"],
    "fe": ["correo"],
    "f109": ["f111", "f119"],
    "f119": ["almacén", "f123"],
    "f123": ["h123", "f125"],
    "l2p1": ["l3p2", "l2p2"],
    "l2p2": ["l2p4"],
    "l2p3": ["l2p1", "l2p4"],
    "l2p4": ["f109"],
    "l3p2": ["l3p3", "l3p1"],
    "l3p1": ["l3p3"],
}
POSITIONS = {
    "correo": (17, 43), "fe": (23, 43), "f103": (31, 43), "f109": (43, 43), "f111": (47, 43),
    "f119": (42, 58), "f123": (33, 58), "f125": (29, 58), "h123": (33, 62), "l2p1": (33, 49),
    "l2p2": (39, 49), "l2p3": (32, 46), "l2p4": (39, 46), "l3p1": (34, 55), "l3p2": (33, 52),
    "l3p3": (39, 52), "almacén": (45, 62),
}  # fmt: skip


def distance(here: str, there: str) -> int:
    (x, y), (other_x, other_y) = POSITIONS[here], POSITIONS[there]
    return abs(x - other_x) + abs(y - other_y)


def build(start: str = "f103", goal: str = "h123") -> Problem:
    require_known(POSITIONS, start, goal)
    sources = {place: [other for other in ARCS if place in ARCS[other]] for place in POSITIONS}
    return Problem(
        start=start,
        goal=goal,
        successors=ARCS,
        predecessors=sources,
        cost=distance,
        heuristic=lambda place: distance(place, goal),
    )


problem = build()
