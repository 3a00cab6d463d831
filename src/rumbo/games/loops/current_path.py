"""The positions from the root to the one in hand, to tell when one repeats."""

from rumbo.core.types import Key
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

    def push(self, key: Key, code: int) -> None:
        self.keys.append(key)
        self.links.append((code, self.heads[code & _CHAINS - 1]))
        self.heads[code & _CHAINS - 1] = len(self.keys)

    def pop(self) -> None:
        self.keys.pop()
        code, older = self.links.pop()
        self.heads[code & _CHAINS - 1] = older
