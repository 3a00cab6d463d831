"""A transposition table of one word a position, for rules that are `compact`."""

from rumbo.engine.bits import leading_zeros, select, shift_down
from rumbo.engine.parts import Column, Part
from rumbo.games.loops.integers import integers
from rumbo.games.rules.base import Rules

FIRST_SLOTS = 1 << 11
MOST_SLOTS = 1 << 24
# From the top of a word: the key, the logarithm of the work, whether the bound is a lower one, the bound.
_KEY, _WORK, _IS_LOWER, _OFFSET = 13, 7, 64, 32


class PackedTable(Part):
    """One bound for each position. Of each pair of slots, the first keeps what took more work."""

    def __init__(self, rules: Rules, shared: Column | None = None):
        """`shared` are the words of several threads, which only their searcher may lengthen."""
        self.rules, self.compiled = rules, rules.compiled
        self.words = integers(rules.engine, "i8", FIRST_SLOTS) if shared is None else shared
        self.grows = shared is None
        self.mask = FIRST_SLOTS - 2
        self.stores = 0
        self.word = 0  # of the key last looked for

    def prefetch(self, code: int) -> None:
        if self.compiled:
            self.words.prefetch(code & self.mask)

    def knows(self, key: int, code: int) -> bool:
        first, second = self.words[code & self.mask], self.words[(code & self.mask) + 1]
        self.word = select(first >> _KEY == key, first, second)
        return self.word >> _KEY == key

    def bounds(self) -> tuple[int, int]:
        """The bounds of the key just found."""
        bound, is_lower = (self.word & _IS_LOWER - 1) - _OFFSET, self.word & _IS_LOWER != 0
        return select(is_lower, bound, -_OFFSET), select(is_lower, _OFFSET, bound)

    def store(self, key: int, code: int, work: int, bound: int, is_lower: bool) -> None:
        words, slot = self.words, code & self.mask
        work = 64 - leading_zeros(work)
        word = key << _KEY | work << _WORK | select(is_lower, _IS_LOWER, 0) | bound + _OFFSET
        held = words[slot]
        if held >> _KEY == key:
            words[slot] = word
        else:
            outranks = work >= held >> _WORK & 63
            words[slot], words[slot + 1] = select(outranks, word, held), select(outranks, held, word)
        self.stores += 1
        if self.grows and self.stores > self.mask and len(words) < MOST_SLOTS:
            self.double()

    def double(self) -> None:
        words, size = self.words, len(self.words)
        self.mask = 2 * size - 2
        for slot in range(size):
            words.append(self.evict(slot, size))

    def split(self, first: int, end: int, size: int) -> None:
        """Do a share of `double`, once the words have been made twice as long as `size`."""
        for slot in range(first, end):
            self.words[slot + size] = self.evict(slot, size)

    def evict(self, slot: int, size: int) -> int:
        """Take out the slot's word and give it, if it belongs in the new half. Otherwise give 0."""
        word = self.words[slot]
        moves = self.rules.code(shift_down(word, _KEY)) & size != 0
        self.words[slot] = select(moves, 0, word)
        return select(moves, word, 0)

    def clear(self) -> None:
        """Forget all. Only a compiled table is ever cleared."""
        self.words.renew(FIRST_SLOTS)
        self.mask, self.stores = FIRST_SLOTS - 2, 0
