"""The transposition table of any game, and what keeps its values independent of the line."""

from typing import Any

from rumbo.core.types import Key
from rumbo.engine.engine import NEVER
from rumbo.engine.parts import Column, Part
from rumbo.games.loops.scores import TimedScale
from rumbo.games.rules.base import Rules, zero

_FIRST_SLOTS = 1 << 8
_MOST_SLOTS = {False: 1 << 19, True: 1 << 21}  # interpreted and compiled: 150 to 250 MB when full
_MOST_MARKS = 1 << 24
_EMPTY = (-1, 0, 0, 0, 0, 0, 0, 0)
AT_LEAST, AT_MOST = 1, 2  # what a record says of its worth: either, both or neither


class Table(Part):
    """Bounds on the worth of positions, and their best moves. Of each pair of slots, the first keeps
    what took more work, and the second the latest.

    A record is the key's code, the work it took, when that began, its height, its ply, what it claims, and
    a worth. A claim that rests on no estimate holds for any depth from its height up. The others hold for just
    one depth, so that a search to a given depth has minimax's value; their height is -1 - depth.
    """

    def __init__(self, rules: Rules, scale: TimedScale):
        engine = rules.engine
        self.scale, self.compiled = scale, engine.compiled
        self.records = engine.column(8, _FIRST_SLOTS, _EMPTY)
        self.keys = engine.column(rules.key_kind, _FIRST_SLOTS, zero(rules.key_kind))
        self.moves = engine.column(rules.move_kind, _FIRST_SLOTS, zero(rules.move_kind))
        self.mask = _FIRST_SLOTS - 2
        self.added = 0
        self.since = 0  # no older bounds that rest on estimates are trusted
        self.slot = -1  # of the key last looked for
        self.reach = 0  # the deepest ply that the last bounds rest on; NEVER if on an estimate

    def find(self, key: Key, code: int) -> int:
        slot = code & self.mask
        if self.records[slot][0] == code and self.keys[slot] == key:
            return slot
        return slot + 1 if self.records[slot + 1][0] == code and self.keys[slot + 1] == key else -1

    def knows(self, key: Key, code: int) -> bool:
        self.slot = self.find(key, code)
        return self.slot >= 0

    def bounds(self, ply: int, depth: int, trusted: int) -> tuple[Any, Any]:
        """For the key just found. Estimates count only if their search began at `trusted` or later."""
        lower, upper = self.scale.lowest, self.scale.highest
        _, _, began, height, stored_ply, claim, score, tempo = self.records[self.slot]
        if 0 <= height <= depth or (height == -1 - depth and began >= trusted and began >= self.since):
            self.reach = ply + height if height >= 0 else NEVER
            worth = self.scale.later(score, tempo, ply - stored_ply)
            if claim & AT_LEAST:
                lower = worth
            if claim & AT_MOST:
                upper = worth
        return lower, upper

    def store(self, key: Key, record: Any, move: Any) -> None:
        code = record[0]
        slot = self.find(key, code)
        if slot < 0:
            self.added += 1
            slot = code & self.mask
            held = self.records[slot]
            if held[0] >= 0 and held[0] & self.mask == slot:  # and so is no copy left by `grow`
                if held[1] > record[1]:
                    slot += 1
                else:
                    self.put(slot + 1, self.keys[slot], held, self.moves[slot])
        elif record[3] >= 0:
            _, work, began, height, ply, claim, score, tempo = record
            _, _, _, old_height, old_ply, old_claim, old_score, old_tempo = self.records[slot]
            if old_height >= 0 and self.scale.later(old_score, old_tempo, ply - old_ply) == (score, tempo):
                record = code, work, began, max(height, old_height), ply, claim | old_claim, score, tempo
        self.put(slot, key, record, move)

    def put(self, slot: int, key: Key, record: Any, move: Any) -> None:
        self.keys[slot] = key
        self.records[slot] = record
        self.moves[slot] = move

    def grow(self) -> None:
        """Called from Python. Two copies of the table hold each record where the longer mask looks."""
        while self.added * 3 > len(self.records) < _MOST_SLOTS[self.compiled]:
            for column in (self.records, self.keys, self.moves):
                _double(column)
            self.mask = len(self.records) - 2


def _double(column: Column) -> None:
    if isinstance(column, list):
        column *= 2
    else:
        column.reserve(2 * len(column))
        column.size *= 2
        cells = column.view()
        cells[len(cells) // 2 :] = cells[: len(cells) // 2]


class Sightings(Part):
    """How near the horizon each position has been seen, erring towards nearer.

    If a position now on the line was once seen further down, a stored value may have passed through it
    where the search would now meet a repeat. Below it, older values that rest on estimates are not trusted.
    (Values that rest on none are proofs, which a repeat could only shorten.)
    """

    def __init__(self, rules: Rules):
        self.marks: Column = rules.engine.column("u1")
        self.compiled = rules.compiled
        self.mask = 0

    def is_suspect(self, code: int, depth: int) -> bool:
        """Note the position, and say whether it was seen at least two plies further down."""
        mark, held = 255 - depth if depth < 254 else 1, self.marks[code & self.mask]
        if held < mark:
            self.marks[code & self.mask] = mark
        return held > mark + 1 or (mark == 1 and held > 0)

    def note_leaf(self, code: int) -> None:
        self.marks[code & self.mask] = 255

    def wipe(self, now: int) -> None:
        """Called from Python. No value whose search began before now can be vouched for."""
        size = min(_MOST_MARKS, 1 << (now + 128).bit_length() + 5)
        if self.compiled:
            self.marks.renew(size)
        else:
            self.marks = bytearray(size)  # type: ignore[assignment]
        self.mask = size - 1
