"""What keeps the values in the transposition table independent of the line that leads to a position."""

from typing import Any

from rumbo.core.types import Key
from rumbo.engine.parts import Part
from rumbo.games.rules.base import Rules, zero

MOST_SIGHTINGS = 1 << 20
_LEAST_CHAINS = 1 << 9
_FAR = 255  # This depth stands for all greater ones too.
_UNSEEN = _FAR + 1


class Sightings(Part):
    """How near the horizon each position has been seen.

    If a position now on the line was once seen further down, a stored value may have passed through it
    where the search would now meet a repeat. Below it, older values that rest on estimates are not trusted.
    (Values that rest on none are proofs, which a repeat could only shorten.)

    Compiled, entries count from 1, and are hashed into chains with the newest first. Interpreted, a dictionary has
    the newest entry of each key. Both count the same entries, so they are wiped at the same moment.
    """

    def __init__(self, rules: Rules):
        engine = rules.engine
        self.compiled = engine.compiled
        self.size = self.most = 0
        self.nearest: dict[Any, int] = {}
        self.keys = engine.column(rules.key_kind, 1, zero(rules.key_kind))
        self.depths, self.links = engine.column("u1", 1), engine.column("i4", 1)
        self.heads = engine.column("i4")
        self.mask = 0
        self.linked = 1  # The entries from here on wait with their chains in place of their links.

    def is_suspect(self, key: Key, code: int, depth: int) -> bool:
        """Note the position, and say whether it was seen at least two plies further down."""
        if depth > _FAR:
            depth = _FAR
        nearest = self.look_up(key, code)
        if depth < nearest:
            self.note(key, code, depth)
        return nearest < depth - 1 or (depth == _FAR and nearest != _UNSEEN)

    def look_up(self, key: Key, code: int) -> int:
        if not self.compiled:
            return self.nearest.get(key, _UNSEEN)
        self.link_waiting()
        entry = self.heads[code & self.mask]
        while entry and self.keys[entry] != key:
            entry = self.links[entry]
        return self.depths[entry] if entry else _UNSEEN

    def note(self, key: Key, code: int, depth: int) -> None:
        """Add an entry, which hides any older one. No depth is less than a leaf's, so a leaf needs no lookup."""
        self.size += 1
        if self.compiled:  # The chain is seldom in the processor's cache, but will be by the next lookup.
            self.heads.prefetch(code & self.mask)
            self.links.append(code & self.mask)
            self.keys.append(key)
            self.depths.append(depth)
        else:
            self.nearest[key] = depth

    def link_waiting(self) -> None:
        while self.linked < len(self.links):
            chain = self.links[self.linked]
            self.links[self.linked] = self.heads[chain]
            self.heads[chain] = self.linked
            self.linked += 1

    def expect(self, code: int) -> None:
        """Compiled only: the position is about to be looked up."""
        self.heads.prefetch(code & self.mask)

    # Called from Python

    @property
    def room(self) -> int:
        """How many more entries there may be before all must be wiped."""
        return self.most - self.size

    def wipe(self, visited: int) -> None:
        """Forget all, and make room for many times the positions that the search has visited so far."""
        chains = min(MOST_SIGHTINGS, max(_LEAST_CHAINS, 1 << visited.bit_length() + 3))
        self.size, self.most = 0, min(MOST_SIGHTINGS, 2 * chains)
        self.nearest.clear()
        if self.compiled:
            for column in (self.keys, self.depths, self.links):
                del column[1:]
            self.heads.renew(chains)
            self.mask, self.linked = chains - 1, 1
