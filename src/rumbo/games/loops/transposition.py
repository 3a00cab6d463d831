"""The transposition table of any game.

Lookups are exact, and records are forgotten by their age and their work. A hash only makes a lookup quick, so the
table holds the same positions in both engines, although their hashes differ.
"""

from typing import Any

from rumbo.core.types import Key
from rumbo.engine.engine import NEVER
from rumbo.engine.parts import Part
from rumbo.games.loops.integers import integers, refill
from rumbo.games.loops.scores import TimedScale
from rumbo.games.rules.base import Rules, zero

MOST_RECORDS = 1 << 21
_FIRST_CHAINS = 1 << 10
_SAMPLES = 1024  # records that are read to estimate the median work
_AHEAD = 32  # A sweep prefetches the chain of the record that lies so far ahead.
_SWEPT_AT_ONCE = {False: 1 << 13, True: 1 << 18}  # interpreted and compiled: a few milliseconds of each
AT_LEAST, AT_MOST, EXACTLY = 1, 2, 3  # what a record claims of its worth, unless it claims nothing
_MIRRORED = AT_MOST << 2 | AT_LEAST << 4 | EXACTLY << 6  # each claim as the other player sees it, in two bits


class Records(Part):
    """A move and a record for each position. Slots count from 1, and 0 ends a chain.

    A record is a few words, of which the first is the work that its search took.
    """

    def __init__(self, rules: Rules, words: int):
        engine = rules.engine
        self.compiled = engine.compiled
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
        self.links.append(self.heads[code & self.mask])
        self.heads[code & self.mask] = len(self.keys)
        self.keys.append(key)
        self.codes.append(code)
        self.records.append(record)
        self.moves.append(move)

    def shift(self, slot: int, to: int) -> None:
        self.keys[to], self.codes[to] = self.keys[slot], self.codes[slot]
        self.records[to], self.moves[to] = self.records[slot], self.moves[slot]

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
                kept, code = self.kept, self.codes[slot]
                if kept != slot:
                    self.shift(slot, kept)
                self.links[kept] = self.heads[code & self.mask]
                self.heads[code & self.mask] = kept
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
        elif 2 * size > chains:
            self.young, chains = 0, 8 * chains
        else:
            return
        refill(self.heads, chains)
        self.mask, self.unswept, self.kept = chains - 1, size - 1, 1


class Table(Records):
    """Bounds on the worth of positions, and their best moves.

    A record is the work that a search took, when it began, its height, its ply, what it claims, and a worth.
    A claim that rests on no estimate holds for any depth from its height up. The others hold for just one
    depth, so that a search to a given depth has minimax's value. Their height is -1 - depth.
    """

    def __init__(self, rules: Rules, scale: TimedScale):
        super().__init__(rules, 7)
        self.scale = scale
        self.since = 0  # Older bounds that rest on estimates are not trusted.
        self.reach = 0  # the deepest ply that the last claim rests on, or NEVER if it rests on an estimate
        self.began = 0  # when the search of that claim began

    def claim(self, ply: int, depth: int, is_own: bool) -> tuple[int, Any]:
        """What the record just found claims at this depth, and its worth: for its own mover, or for the other."""
        _, self.began, height, stored_ply, claim, score, tempo = self.records[self.slot]
        if 0 <= height <= depth:
            self.reach = ply + height
        elif height == -1 - depth:
            self.reach = NEVER
        else:
            claim = 0
        if not is_own:
            claim, score, tempo = _MIRRORED >> 2 * claim & EXACTLY, -score, -tempo
        return claim, self.scale.later(score, tempo, ply - stored_ply)

    def is_trusted(self, trusted: int) -> bool:
        """Whether that claim may be used. An estimate may only if its search began at `trusted` or later."""
        return self.reach != NEVER or (self.began >= trusted and self.began >= self.since)

    def store(self, key: Key, code: int, record: Any, move: Any) -> None:
        slot = self.find(key, code)
        if slot == 0:
            self.add(key, code, record, move)
            return
        work, began, height, ply, claim, score, tempo = record
        old_work, _, old_height, old_ply, old_claim, old_score, old_tempo = self.records[slot]
        are_proofs = height >= 0 and old_height >= 0
        if are_proofs and self.scale.later(old_score, old_tempo, ply - old_ply) == (score, tempo):
            height, claim = max(height, old_height), claim | old_claim  # Two proofs about one worth add up.
        self.records[slot] = work + old_work, began, height, ply, claim, score, tempo
        self.moves[slot] = move
