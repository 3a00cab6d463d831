"""Finds the captured objects that are reached from others, as the nodes of a graph are through `node.neighbours`.

A round of lowering reads an attribute of the members that are known, and so finds only those one link further.
A graph would take as many rounds as it is wide, so the links are followed to their end between two rounds.
"""

from collections.abc import Iterator
from typing import Any

from rumbo.engine.policy import afford_data
from rumbo.lowering.model import classes
from rumbo.lowering.model.captured import Captured

_SECONDS_A_VISIT = 2e-6  # to find an object here, and to copy it later
_VISITS_BETWEEN_CHECKS = 4096


def follow_links(captured: Captured) -> None:
    """Number every member that the functions could reach through the attributes that they were seen to read."""
    links = captured.links()
    pending = [member for cls in links for member in captured.members[cls]]
    seen = {id(member): member for member in pending}
    while pending:
        for value in _held_by(pending.pop(), links, captured):
            if type(value) in (int, float, str) or id(value) in seen:
                continue
            seen[id(value)] = value
            pending.append(value)
            if type(value) in captured.members:
                captured.member_kind(type(value), [value])
            if len(seen) % _VISITS_BETWEEN_CHECKS == 0:
                afford_data(len(seen) * _SECONDS_A_VISIT)


def _held_by(value: Any, links: dict[type, list[str]], captured: Captured) -> Iterator[Any]:
    """What compiled code would copy along with the value. None of the user's code runs to find it."""
    cls = type(value)
    if cls in captured.members:
        yield from (_stored(value, name) for name in links.get(cls, ()))
    elif issubclass(cls, dict):
        yield from dict.keys(value)
        yield from dict.values(value)
    elif base := next((each for each in (list, tuple, set, frozenset) if issubclass(cls, each)), None):
        yield from base.__iter__(value)
    elif captured.has_admitted(cls):
        yield from (_stored(value, name) for name in classes.attribute_names(value))


def _stored(value: Any, name: str) -> Any:
    if classes.is_slot(type(value), name):
        return getattr(value, name, None)
    return classes.instance_dict(value).get(name)
