"""The nodes and edges that one query may not use."""

from collections.abc import Iterable

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part, inline


@inline
def edge_code(tail: int, head: int) -> int:
    """One integer for an edge. It is higher than any node's number, so both can share a set."""
    return tail + 1 << 32 | head


class Members(Part):
    """A sorted set of integers. Its size depends on what it holds, and not on the size of the graph."""

    def __init__(self, engine: Engine, codes: Iterable[int] = ()):
        self.codes = engine.column("i8")
        self.hold(codes)

    def hold(self, codes: Iterable[int]) -> None:
        self.codes.clear()
        for code in sorted(codes):
            self.codes.append(code)

    def has(self, code: int) -> bool:
        low, high = 0, len(self.codes)
        while high - low > 1:
            middle = low + high >> 1
            if self.codes[middle] <= code:
                low = middle
            else:
                high = middle
        return high > 0 and self.codes[low] == code


class Hidden(Members):
    def bar(self, tail: int, head: int, entered: int) -> bool:
        """Whether the edge is hidden, or `entered` is, which is the end of it that the search would enter."""
        return len(self.codes) > 0 and (self.has(entered) or self.has(edge_code(tail, head)))
