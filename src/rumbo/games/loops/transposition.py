"""The transposition table of any game.

Lookups are exact, and records are forgotten by their age and their work. A hash only makes a lookup quick, so the
table holds the same positions in both engines, although their hashes differ.
"""

from typing import Any

from rumbo.core.types import Key
from rumbo.engine.containers import unhashable
from rumbo.engine.parts import Part
from rumbo.games.loops.integers import integers, refill
from rumbo.games.loops.scores import FAR, later
from rumbo.games.rules.base import Rules, zero

MOST_RECORDS = 1 << 21
_FIRST_CHAINS = 1 << 10
_SAMPLES = 1024  # records that are read to estimate the median work
_AHEAD = 32  # A sweep prefetches the chain of the record that lies so far ahead.
_SWEPT_AT_ONCE = {False: 1 << 13, True: 1 << 18}  # interpreted and compiled: a few milliseconds of each
ESTIMATED = FAR  # This stands for the deepest ply that a worth rests on, if it rests on an estimate.


class Records(Part):
    """A move and a record for each position. Slots count from 1, and 0 ends a chain.

    A record is a few words, of which the first is the work that its search took. Unless the records are
    `chained` by their codes, a dictionary finds them, which is quicker in the interpreted engine.
    """

    def __init__(self, rules: Rules, words: int, chained: bool):
        engine = rules.engine
        self.compiled, self.chained = engine.compiled, chained
        self.slots: dict[Any, int] = {}
        self.keys = engine.column(rules.key_kind, 1, zero(rules.key_kind))
        self.moves = engine.column(rules.move_kind, 1, zero(rules.move_kind))
        self.records = engine.column(words, 1)
        self.codes, self.links = integers(engine, "i4", 1), integers(engine, "i4", 1)
        self.heads = integers(engine, "i4", _FIRST_CHAINS)
        self.mask = _FIRST_CHAINS - 1
        self.slot = 0  # of the key last looked for
        # A sweep drops the records before `young` that took less than `least_work`, and links the rest anew.
        self.unswept = self.kept = self.young = self.least_work = 0
        self.swept_at_once = _SWEPT_AT_ONCE[engine.compiled]

    def find(self, key: Key, code: int) -> int:
        if self.chained:
            return self.find_in_chain(key, code)
        try:
            slot = self.slots.get(key, 0)
        except TypeError:
            raise unhashable(key) from None
        return slot

    def find_in_chain(self, key: Key, code: int) -> int:
        slot = self.heads[code & self.mask]
        if self.compiled:  # A hit reads all of these, and their cache misses can overlap.
            for column in (self.links, self.keys, self.records, self.moves):
                column.prefetch(slot)
        while slot and not (self.codes[slot] == code and self.keys[slot] == key):
            slot = self.links[slot]
        return slot

    def knows(self, key: Key, code: int) -> bool:
        self.slot = self.find(key, code)
        return self.slot > 0

    def add(self, key: Key, code: int, record: Any, move: Any) -> None:
        if self.chained:
            self.links.append(self.heads[code & self.mask])
            self.heads[code & self.mask] = len(self.keys)
            self.codes.append(code)
        else:
            self.slots[key] = len(self.keys)
        self.keys.append(key)
        self.records.append(record)
        self.moves.append(move)

    def shift(self, slot: int, to: int) -> None:
        self.keys[to], self.records[to], self.moves[to] = (
            self.keys[slot],
            self.records[slot],
            self.moves[slot],
        )
        if self.chained:
            self.codes[to] = self.codes[slot]

    def link(self, slot: int) -> None:
        if self.chained:
            chain = self.codes[slot] & self.mask
            self.links[slot] = self.heads[chain]
            self.heads[chain] = slot
        else:
            self.slots[self.keys[slot]] = slot

    def shorten(self, size: int) -> None:
        for column in (self.keys, self.codes, self.records, self.moves, self.links):
            del column[size:]

    def sweep(self) -> None:
        """Do a share of the sweep, so that the clock is not kept waiting. Nothing is looked up until it ends."""
        first = len(self.keys) - self.unswept
        share = min(self.unswept, self.swept_at_once)
        for slot in range(first, first + share):
            if self.compiled:
                self.heads.prefetch(self.codes[min(slot + _AHEAD, first + share - 1)] & self.mask)
            if slot >= self.young or self.records[slot][0] >= self.least_work:
                if self.kept != slot:
                    self.shift(slot, self.kept)
                self.link(self.kept)
                self.kept += 1
        self.unswept -= share
        if self.unswept == 0:
            self.shorten(self.kept)

    # Called from Python

    @property
    def room(self) -> int:
        return MOST_RECORDS - len(self.keys)

    def tidy(self) -> None:
        """Begin a sweep, if the table is full or its chains have grown long.

        A full table keeps the newer half of its records, and of the older half those that took more work.
        On Kalah, forgetting by work alone made the search up to a third longer.
        """
        size, chains = len(self.keys), len(self.heads)
        if self.room <= 0:
            self.young = size // 2
            works = sorted(self.records[slot][0] for slot in range(1, self.young, 1 + self.young // _SAMPLES))
            self.least_work = works[len(works) // 2] + 1
        elif self.chained and 2 * size > chains:
            self.young, chains = 0, 8 * chains
        else:
            return
        self.slots.clear()
        refill(self.heads, chains)
        self.mask, self.unswept, self.kept = chains - 1, size - 1, 1


class Table(Records):
    """Bounds on the worth of positions, and their best moves.

    A record has the work that a search took, when it began, and its height. Then come the least and the most that the
    position is worth to its mover, as if it were at ply 0. Last is when the search of its parent began.

    Bounds that rest on no estimate hold for any depth from their height up. The others hold for just one depth, so
    that a search to a given depth has minimax's value. Their height is -1 - depth.
    """

    def __init__(self, rules: Rules):
        super().__init__(rules, 8, chained=rules.compiled)
        self.since = 0  # Older bounds that rest on estimates are not trusted.

    # These read the record just found. `is_own` asks for a bound as its mover sees it, and not as the other does.

    def most(self, ply: int, is_own: bool) -> tuple[int, Any]:
        """The height, and the most that the position is worth at this ply."""
        record = self.records[self.slot]
        if is_own:
            return record[2], later(record[5], record[6], ply)
        return record[2], later(-record[3], -record[4], ply)

    def least(self, ply: int, is_own: bool) -> Any:
        record = self.records[self.slot]
        return later(record[3], record[4], ply) if is_own else later(-record[5], -record[6], ply)

    def began(self) -> int:
        return self.records[self.slot][1]

    def height(self) -> int:
        return self.records[self.slot][2]

    def parent(self) -> int:
        return self.records[self.slot][7]

    def is_trusted(self, trusted: int) -> bool:
        """Whether its estimates may be used, as their search began at `trusted` or later."""
        began = self.records[self.slot][1]
        return began >= trusted and began >= self.since

    def store(
        self,
        key: Key,
        code: int,
        move: Any,
        work: int,
        began: int,
        parent: int,
        height: int,
        depth: int,
        least: Any,
        most: Any,
    ) -> None:
        slot = self.find(key, code)
        if slot == 0:
            self.add(key, code, (work, began, height, least[0], least[1], most[0], most[1], parent), move)
        else:
            old_work, _, old_height, low_score, low_tempo, high_score, high_tempo, _ = self.records[slot]
            if height >= 0 and 0 <= old_height <= depth:  # Two proofs add up.
                if least < (low_score, low_tempo) <= most:
                    least, height = (low_score, low_tempo), max(height, old_height)
                if least <= (high_score, high_tempo) < most:
                    most, height = (high_score, high_tempo), max(height, old_height)
            self.records[slot] = work + old_work, began, height, least[0], least[1], most[0], most[1], parent
            self.moves[slot] = move
