"""The captured variables and containers that the functions have been seen to change."""

import sys
from collections import deque
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import chain
from types import CellType, MappingProxyType
from typing import Any, NamedTuple

from rumbo.lowering.model import classes, kinds
from rumbo.lowering.model.kinds import Unbound

WRITES = "writes"  # Among the guesses of a lowering: its search will write changes back.
INNER_WRITES = "inner writes"  # Compiled code has met a change to a container that lies inside captured data.
WHOLE_FUNCTIONS = "whole functions"  # Python may run the functions that cannot be compiled.
CHANGEABLE = (list, deque, bytearray, set, dict)
HOLDERS = (*CHANGEABLE, tuple, frozenset, MappingProxyType, *kinds.VIEWS)


class Variable(NamedTuple):
    """A global of a module's dict, a cell of a closure, or an attribute that an object or a class holds itself."""

    owner: Any
    name: str

    @property
    def key(self) -> tuple[int, str]:
        return id(self.owner), self.name

    def get(self) -> Any:
        """Its value, or `Unbound`. This runs no code of the user's."""
        owner, name = self
        if type(owner) is dict:
            return owner.get(name, Unbound)
        with suppress(ValueError, AttributeError):
            if type(owner) is CellType:
                return owner.cell_contents
            if classes.is_slot(type(owner), name):
                return object.__getattribute__(owner, name)
            return (vars(owner) if isinstance(owner, type) else classes.instance_dict(owner)).get(
                name, Unbound
            )
        return Unbound

    def set(self, value: Any) -> None:
        owner, name = self
        if value is self.get():
            return
        if type(owner) is dict:
            if value is Unbound:
                del owner[name]
            else:
                owner[name] = value
            return
        base: Any = type if isinstance(owner, type) else object
        name = "cell_contents" if type(owner) is CellType else name
        if value is Unbound:
            base.__delattr__(owner, name)
        else:
            base.__setattr__(owner, name, value)


class Written:
    def __init__(self) -> None:
        self.variables: dict[tuple[int, str], Variable] = {}
        self.columns: set[tuple[type, str]] = set()
        """The attributes that are assigned to on whichever object of their class a value is."""
        self.names: set[str] = set()
        self.containers: dict[int, Any] = {}
        self.arrays: dict[int, Any] = {}
        """NumPy's. Compiled code has no copy of these, and changes them where they are."""
        self.has_grown = False
        """Whether this round has taken for a constant something that it later found to change."""
        self._reaches: dict[int, tuple[Any, bool]] = {}

    def __bool__(self) -> bool:
        return bool(self.names or self.containers or self.arrays)

    def add_variable(self, variable: Variable) -> None:
        self.variables[variable.key] = variable
        self.names.add(variable.name)

    def add_column(self, cls: type, name: str) -> None:
        self.columns.add((cls, name))
        self.names.add(name)

    def add_containers(self, values: Iterable[Any], by_value: Collection[type]) -> bool:
        """Add the containers among and inside these values, and tell whether any was new."""
        found = containers_within(values, by_value)
        if found.keys() <= self.containers.keys():
            return False
        self.containers |= found
        self._reaches.clear()
        return True

    def shares_memory(self, value: Any) -> bool:
        """Whether it is an array that changes, or a view of one."""
        if not self.arrays or not isinstance(value, (numpy := sys.modules["numpy"]).ndarray):
            return False
        return any(numpy.may_share_memory(value, each) for each in self.arrays.values())

    def reaches(self, value: Any, by_value: Collection[type]) -> bool:
        """Whether a copy of the value would hold a container that changes."""
        if id(value) in self.containers:
            return True
        if id(value) not in self._reaches:
            inside = containers_within([value], by_value) if self.containers else {}
            self._reaches[id(value)] = value, not self.containers.keys().isdisjoint(inside)
        return self._reaches[id(value)][1]


def containers_within(values: Iterable[Any], by_value: Collection[type]) -> dict[int, Any]:
    """The lists, sets and dicts that compiled code copies along with these values, by their ids."""
    found: dict[int, Any] = {}
    seen: dict[int, Any] = {}
    level = list(values)
    while level:
        present, below = set(map(type, level)), list[Any]()
        for cls in present:
            is_record = classes.is_plain_class(cls) and (cls in by_value or cls.__eq__ is not object.__eq__)
            if not (issubclass(cls, HOLDERS) or (is_record and cls is not object)):
                continue
            alike = level if len(present) == 1 else [each for each in level if type(each) is cls]
            if cls not in (tuple, frozenset):  # These cannot hold themselves, and may be very many.
                new = {id(each): each for each in alike if id(each) not in seen}
                seen |= new
                alike = list(new.values())
                if issubclass(cls, CHANGEABLE):
                    found |= new
            below += _contents(cls, alike)
        level = below
    return found


def _contents(cls: type, alike: list[Any]) -> Iterable[Any]:
    """What the objects hold that may be changeable, which a key or an item of a set is not."""
    if issubclass(cls, dict):
        return chain.from_iterable(map(dict.values, alike))
    if cls is MappingProxyType:
        return chain.from_iterable(each.values() for each in alike)
    if issubclass(cls, set | frozenset | bytearray):
        return ()
    if issubclass(cls, HOLDERS):
        base: Any = next(base for base in HOLDERS if issubclass(cls, base))
        return chain.from_iterable(map(base.__iter__, alike))
    return [object.__getattribute__(each, name) for each in alike for name in classes.attribute_names(each)]
