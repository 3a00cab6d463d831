"""Attributes that are worked out on first use: the flips of a stack of pancakes, and its goal."""


class Kitchen:
    def __init__(self, count):
        self.count, self._flips = count, None

    @property
    def flips(self):
        if self._flips is None:
            sizes = range(2, self.count + 1)
            self._flips = [[*reversed(range(size)), *range(size, self.count)] for size in sizes]
        return self._flips

    def successors(self, stack):
        return [tuple(stack[at] for at in flip) for flip in self.flips]

    def is_sorted(self, stack):
        if not hasattr(self, "goal"):
            self.goal = tuple(range(self.count))
        return stack == self.goal


def build(large):
    start = (1, 3, 5, 0, 8, 2, 7, 4, 6) if large else (1, 3, 0, 4, 2)
    kitchen = Kitchen(len(start))
    return {
        "start": start,
        "is_goal": kitchen.is_sorted,
        "successors": kitchen.successors,
    }, lambda: kitchen.goal
