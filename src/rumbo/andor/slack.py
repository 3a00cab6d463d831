"""How far AO* may overshoot before it changes a choice."""

from rumbo.andor.graph import Graph
from rumbo.core.engine import NEVER
from rumbo.core.parts import Part

_GRACE = 2000  # a search with no more weighing than this is the textbook's
_WINDOW = 64
_MOST_DOUBLINGS = 48


class Slack(Part):
    """Keeps the weighing of known options in proportion to the drawing of new ones.

    Between options of nearly equal cost, strict AO* would change its mind after each expansion, and pay
    for the way down each time. So `amount` doubles while the search is in debt, and halves again when it is
    not. It only adds expansions: what counts as solved never depends on it.
    """

    def charge(self, options: int) -> None:
        self.debt += 2 * options
        if self.debt > self.window:
            if len(self.earlier) == _MOST_DOUBLINGS:
                self.spent = 1
            self.debt = 0
            self.earlier.append(self.amount)
            self.amount += self.unit if self.unit > self.amount else self.amount
            if self.guarded and self.amount > NEVER:
                self.amount = NEVER
            self.window = _WINDOW + (self.graph.generated >> self.shift)

    def credit(self, options: int) -> None:
        self.debt -= self.rate * options
        if self.debt < -self.window:
            self.debt = 0
            if len(self.earlier) > 0:
                self.amount = self.earlier.pop()

    def __init__(self, graph: Graph):
        import os

        self.graph = graph
        self.guarded = graph.compiled and not graph.floating
        self.amount = self.unit = graph.zero  # `unit` is how much a value rose of late
        self.earlier = graph.engine.column(graph.value_kind)
        # Half-passes that a new option pays for. With an estimate, more weighing saves more expanding.
        self.rate = int(os.environ.get("RATE", 8 if graph.informed else 3))
        self.shift = int(os.environ.get("SHIFT", 6))
        self.spent = 0  # whether no amount seems to be enough
        self.debt, self.window = 0, 2 * _GRACE
