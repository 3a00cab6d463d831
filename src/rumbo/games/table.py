"""The transposition table of any game, and what keeps its values independent of the line."""

from typing import Any

from rumbo.core.engine import NEVER
from rumbo.core.parts import Column, Part
from rumbo.games.rules import Rules, zero
from rumbo.games.scales import TimedScale

_FIRST_SLOTS = 1 << 8
_MOST_SLOTS = {False: 1 << 19, True: 1 << 21}  # interpreted and compiled: 150 to 250 MB when full
_MOST_MARKS = 1 << 24
_EMPTY = (-1, 0, 0, 0, 0, 0, 0, 0)


class Table(Part):
    """Bounds on the worth of positions, and their best moves. Of each pair of slots, the first keeps
    what took more work, and the second the latest.

    A record is the key's code, a height, when its search began, its work, and the two bounds. Bounds that
    rest on no estimate hold for any depth from their height up. The others hold for just one depth, so that
    a search to a given depth has minimax's value; their height is -1 - depth.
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

    def find(self, key: Any, code: int) -> int:
        slot = code & self.mask
        if self.records[slot][0] == code and self.keys[slot] == key:
            return slot
        return slot + 1 if self.records[slot + 1][0] == code and self.keys[slot + 1] == key else -1

    def bounds(self, key: Any, code: int, ply: int, depth: int, trusted: int) -> tuple[Any, Any]:
        """Bounds that rest on estimates count only if their search began at `trusted` or later."""
        scale = self.scale
        lower, upper = scale.negated(scale.highest()), scale.highest()
        self.slot = self.find(key, code)
        if self.slot >= 0:
            _, height, began, _, low, low_tempo, high, high_tempo = self.records[self.slot]
            if 0 <= height <= depth or (height == -1 - depth and began >= trusted and began >= self.since):
                self.reach = ply + height if height >= 0 else NEVER
                lower = low, scale.sooner(low, low_tempo, -ply)
                upper = high, scale.sooner(high, high_tempo, -ply)
        return lower, upper

    def store(
        self,
        key: Any,
        code: int,
        ply: int,
        height: int,
        began: int,
        work: int,
        lower: Any,
        upper: Any,
        move: Any,
    ) -> None:
        records = self.records
        low, high = lower[0], upper[0]
        low_tempo, high_tempo = self.scale.sooner(low, lower[1], ply), self.scale.sooner(high, upper[1], ply)
        slot = self.find(key, code)
        if slot >= 0:
            _, old_height, _, old_work, old_low, old_low_tempo, old_high, old_high_tempo = records[slot]
            work += old_work
            if height == old_height >= 0:
                if (old_low, old_low_tempo) > (low, low_tempo):
                    low, low_tempo, move = old_low, old_low_tempo, self.moves[slot]
                if (old_high, old_high_tempo) < (high, high_tempo):
                    high, high_tempo = old_high, old_high_tempo
        else:
            self.added += 1
            slot = code & self.mask
            held = records[slot]
            if held[0] & self.mask == slot and held[3] > work:
                slot += 1
            elif held[0] & self.mask == slot:
                records[slot + 1], self.keys[slot + 1], self.moves[slot + 1] = (
                    held,
                    self.keys[slot],
                    self.moves[slot],
                )
        records[slot] = code, height, began, work, low, low_tempo, high, high_tempo
        self.keys[slot], self.moves[slot] = key, move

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
            self.marks = bytearray(size)
        self.mask = size - 1
