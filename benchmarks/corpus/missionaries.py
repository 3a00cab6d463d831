"""Missionaries and cannibals, as a class with its own __eq__ and __hash__ and a note of its last move."""

from rumbo import Problem


class State:
    __slots__ = ("boat", "cannibals", "missionaries", "note")
    total = seats = 0

    def __init__(self, missionaries, cannibals, boat, note=None):
        self.missionaries, self.cannibals, self.boat, self.note = missionaries, cannibals, boat, note

    def is_valid(self):
        m, c, n = self.missionaries, self.cannibals, type(self).total
        return 0 <= m <= n and 0 <= c <= n and not 0 < m < c and not 0 < n - m < n - c

    def children(self):
        sign = -1 if self.boat == "left" else +1
        for m in range(self.seats + 1):
            for c in range(not m, self.seats + 1 - m):
                note = f"{m} missionaries and {c} cannibals, {(m + c) / self.seats:.0%} full"
                side = {"left": "right", "right": "left"}[self.boat]
                child = State(self.missionaries + sign * m, self.cannibals + sign * c, side, note)
                if child.is_valid():
                    yield child

    def __eq__(self, other):
        if not isinstance(other, State):
            return NotImplemented
        return (self.missionaries, self.cannibals, self.boat) == (
            other.missionaries,
            other.cannibals,
            other.boat,
        )

    def __hash__(self):
        return hash((self.missionaries, self.cannibals, self.boat))


def build(large):
    State.total, State.seats = (9000, 20) if large else (3, 2)
    return Problem(
        start=State(State.total, State.total, "left"), goal=State(0, 0, "right"), successors=State.children
    )
