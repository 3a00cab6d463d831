"""The positions from the root to the one in hand, to tell when one repeats."""

from typing import Any

from rumbo.core.types import Key
from rumbo.engine.containers import unhashable
from rumbo.engine.parts import Part
from rumbo.games.rules.base import Rules

_CHAINS = 1 << 12


class PositionStack(Part):
    """A stack of keys, hashed into chains with the newest first. The history lies at the bottom.

    Unlike the engine's `key_stack`, it says where a key is, and takes a hash that the table needs anyway.
    """

    def __init__(self, rules: Rules):
        engine = rules.engine
        self.keys = engine.column(rules.key_kind)
        self.links = engine.column(2)  # the key's code, and the next of its chain
        self.heads = engine.column("i4", _CHAINS if rules.repeats else 0)

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, key: Key, code: int) -> int:
        """The key's place, counted from 1, or 0 if it is not on the stack."""
        place = self.heads[code & _CHAINS - 1]
        while place:
            held, older = self.links[place - 1]
            if held == code and self.keys[place - 1] == key:
                break
            place = older
        return place

    def has(self, key: Key, code: int) -> bool:
        return self.find(key, code) > 0

    def push(self, key: Key, code: int) -> None:
        self.keys.append(key)
        self.links.append((code, self.heads[code & _CHAINS - 1]))
        self.heads[code & _CHAINS - 1] = len(self.keys)

    def pop(self) -> None:
        self.keys.pop()
        code, older = self.links.pop()
        self.heads[code & _CHAINS - 1] = older


class PositionDictionary(Part):
    """The same for the interpreted engine, where a dictionary is quicker than chains. It ignores the codes.

    Only the history and the root can hold a key twice. Such a key has its first place.
    """

    def __init__(self) -> None:
        self.places: dict[Any, int] = {}
        self.size = 0

    def __len__(self) -> int:
        return self.size

    def find(self, key: Key, code: int) -> int:
        return self.places[key] if self.has(key, code) else 0

    def has(self, key: Key, code: int) -> bool:
        try:
            return key in self.places
        except TypeError:
            raise unhashable(key) from None

    def push(self, key: Key, code: int) -> None:
        self.size += 1
        try:
            self.places.setdefault(key, self.size)
        except TypeError:
            raise unhashable(key) from None

    def pop(self) -> None:
        key, place = self.places.popitem()
        if place != self.size:
            self.places[key] = place
        self.size -= 1


def position_stack(rules: Rules) -> PositionStack | PositionDictionary:
    return PositionStack(rules) if rules.compiled else PositionDictionary()
