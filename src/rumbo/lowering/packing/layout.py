"""How many bits each field of a packed value takes. It is data, so a wider layout needs no new compile."""

import math
from typing import Any

LOW, BITS, MASK, PER_WORD, LOWEST, HIGHEST = range(
    6
)  # a field's slots; the last two record values that did not fit
FIELD_SLOTS = 6
WORDS, MOST_BITS = range(2)  # a layout's own slots
MASKED_BITS = 6  # a set whose items take no more bits than this is a mask
MOST_INSERTED = 200  # a larger set is too slow to sort by insertion alone
MAX_WORDS = 8192
_SMALLEST, _LARGEST = -(2**63), 2**63 - 1


class Field:
    """One integer of a value, or the same one of each item of a container."""

    def __init__(self, slot: int, grows: bool, lowest: int = _LARGEST, highest: int = _SMALLEST):
        self.slot, self.grows, self.lowest, self.highest = slot, grows, lowest, highest
        self.in_set = self.is_text = False
        self.margin = 0  # bits beyond those that the values so far need
        self.spare = 0  # more of them, which would otherwise be unused

    def __copy__(self) -> "Field":
        twin = Field.__new__(Field)
        vars(twin).update(vars(self))
        return twin

    @property
    def bits(self) -> int:
        return min(64, max(self.highest - self.lowest, 0).bit_length() + self.margin + self.spare)

    def include(self, lowest: int, highest: int, generously: bool) -> None:
        self.lowest, self.highest = min(self.lowest, lowest), max(self.highest, highest)
        if self.in_set:  # a few letters stand for their alphabet, which still fits a mask
            for first, last in (b"az", b"AZ"):
                if self.is_text and first <= self.lowest <= self.highest <= last:
                    self.lowest, self.highest = first, last
        if generously:
            needed = (self.highest - self.lowest).bit_length()
            fits_mask = self.in_set and needed <= MASKED_BITS
            self.margin = min(1, MASKED_BITS - needed) if fits_mask else 1 + self.grows + needed // 4

    def slots(self) -> list[int]:
        mask = 2**self.bits - 1
        if self.lowest >= 0 and self.lowest <= self.highest <= mask:
            low = -((mask - self.highest) // 8) if self.spare > 3 else 0
        else:
            low = self.lowest - (mask - max(self.highest - self.lowest, 0)) // 2
        return [_signed(low), self.bits, _signed(mask), 64 // max(self.bits, 1), _LARGEST, _SMALLEST]


class Layout:
    def __init__(self, slot: int):
        self.slot = slot
        self.fields: dict[Any, Field] = {}
        self.words = 1
        self.settled = False
        self.has_signed_zeros = False  # whether -0.0 is packed differently from 0.0
        self._most_bits = self._spare_bits = self._times_outgrown = 0

    def __copy__(self) -> "Layout":
        twin = Layout(self.slot)
        vars(twin).update(vars(self), fields={path: field.__copy__() for path, field in self.fields.items()})
        return twin

    @property
    def varies(self) -> bool:
        """Whether some container has been seen with more than one length."""
        return any(
            path[-1] == "length" and field.highest > field.lowest for path, field in self.fields.items()
        )

    def write(self, slots: Any) -> None:
        slots[self.slot : self.slot + 2] = [self.words, 0]
        for field in self.fields.values():
            slots[field.slot : field.slot + FIELD_SLOTS] = field.slots()

    def _repeats(self, path: Any) -> int:
        """How often the field has been seen to occur in one value, at most."""
        lengths = (
            self.fields.get((*path[: at + 1], "length"))
            for at, step in enumerate(path[:-2])
            if step == "item"
        )
        return math.prod(max(length.highest, 1) for length in lengths if length)

    def widen(self, slots: Any) -> None:
        """Make room for whatever did not fit. Once that means searching again, leave more than is needed."""
        self._most_bits = max(self._most_bits, slots[self.slot + MOST_BITS] - self._spare_bits)
        for field in self.fields.values():
            lowest, highest = slots[field.slot + LOWEST], slots[field.slot + HIGHEST]
            if lowest <= highest:
                before = field.bits - field.spare
                field.include(lowest, highest, self.settled)
                self._most_bits += max(0, field.bits - field.spare - before)
        if self._most_bits > 64 * self.words:
            room = self._most_bits
            if self.settled and self.varies:
                # States that keep growing, as a path does, would have the search begin again dozens of times.
                room = room * 5 // 4 if self._times_outgrown < 2 else 2 * room
                self._times_outgrown += 1
            self.words = max(-(-self._most_bits // 64), min(-(-room // 64), MAX_WORDS))
        if self.settled:
            self._share_spare_bits()

    def adopt(self, other: "Layout") -> None:
        """Take the sizes of another program's layout for the same values."""
        self.words, self.settled, self._most_bits = other.words, other.settled, other._most_bits
        self._spare_bits = other._spare_bits
        for path, field in self.fields.items():
            vars(field).update(vars(other.fields.get(path, field)), slot=field.slot)

    def settle(self, slots: Any, words_before: int | None = None) -> None:
        """Each number of words needs a loop of its own, so a layout that outgrows earlier searches grows by half."""
        self.widen(slots)
        if words_before is not None and self.words > words_before:
            self.words = max(self.words, min(words_before * 3 // 2, MAX_WORDS))
        self.settled = True
        self._share_spare_bits()

    def unsettle(self) -> None:
        """Take back the spare bits, before the layout is sized again."""
        self.settled, self._spare_bits = False, 0
        for field in self.fields.values():
            field.spare = 0

    def _share_spare_bits(self) -> None:
        """A field that has already taken many values is the likeliest to take more."""
        growing = {path: field for path, field in self.fields.items() if field.grows and not field.in_set}
        weights = {path: min(field.bits - field.spare, 4) ** 2 + 1 for path, field in growing.items()}
        unused = (64 * self.words - self._most_bits) // (2 if self.varies else 1)
        for path, field in growing.items():
            share = unused * weights[path] // sum(weights.values()) // self._repeats(path)
            field.spare = 0
            field.spare = max(0, min(share, 64 - field.bits))
        self._spare_bits = sum(field.spare * self._repeats(path) for path, field in growing.items())


def _signed(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63
