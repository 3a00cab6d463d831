"""How far AO* may overshoot before it changes a choice."""

from rumbo.andor.loops.graph import Graph
from rumbo.engine.engine import NEVER
from rumbo.engine.parts import Part

_GRACE = 5000  # A search that weighs no more options and parts than this expands as the textbook does.
_DEEPEST_DIVE = 2500  # A graph that goes deeper may be endless.
_WINDOW = 256
_PASS = 4  # what weighing an option or a part adds to the debt
_MOST_PASSES = 8  # After so many passes over the whole graph, settling it in rounds is cheaper.


class Slack(Part):
    """Keeps the time spent weighing known options in proportion to the time spent expanding new nodes.

    Between options of nearly equal cost, strict AO* would change its mind after each expansion, and pay
    for the way down each time. So `amount` doubles while the search is in debt, and halves again when it is
    not. Once it passes the cost of the whole plan it becomes unbounded, and the search then solves each part
    outright. Slack only adds expansions. It never decides what counts as solved.
    """

    def __init__(self, graph: Graph):
        self.graph = graph
        self.amount = graph.zero
        self.unit = graph.zero  # how much a value last rose
        self.most = graph.zero  # a lower bound on the whole plan
        self.boundless = graph.zero + NEVER
        self.may_dive = 1
        self.earlier = graph.engine.column(graph.value_kind)
        # What a new option or part pays off. With an estimate, more weighing saves more expanding.
        self.rate = 3 * _PASS if graph.informed else _PASS + 1
        self.spent = 0  # whether no amount seems to be enough
        self.weighed, self.debt, self.window = 0, -_PASS * _GRACE, _WINDOW

    def charge(self, bulk: int) -> None:
        self.weighed += bulk
        self.debt += _PASS * bulk
        while self.debt > self.window:
            self.debt -= self.window
            self.window = _WINDOW + self.graph.whole_bulk() // 8
            self.earlier.append(self.amount)
            self.amount += max(self.amount, self.unit)
            if self.amount > self.most:
                self.amount = max(self.most, self.boundless) if self.may_dive else self.most
            if self.weighed > _MOST_PASSES * (self.graph.whole_bulk() + _GRACE):
                self.spent = 1

    def credit(self, bulk: int, depth: int) -> None:
        self.debt -= self.rate * bulk
        if depth > _DEEPEST_DIVE and self.amount > self.most:
            self.may_dive, self.amount = 0, self.most
        while self.debt < -self.window and len(self.earlier) > 0:
            self.debt += self.window
            self.amount = self.earlier.pop()
            if self.amount > self.most and not self.may_dive:
                self.amount = self.most
