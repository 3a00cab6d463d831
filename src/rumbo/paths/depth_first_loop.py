"""Depth-first search that holds only the current line, and draws successors one at a time."""

from typing import Any

from rumbo.core.engine import NEVER
from rumbo.core.parts import Part
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, SPENT
from rumbo.paths.bounds import Bounds
from rumbo.paths.line import LeapingLine, Line, Seen
from rumbo.paths.setup import Setup
from rumbo.paths.trace import Recorder

# The stage of the line's last node: not yet expanded; giving its successors; or to be left.
TESTED, OPEN, BARREN = range(3)


class DepthFirstLoop(Part):
    """One round goes through every path with g + h up to `threshold` and at most `horizon` steps."""

    def __init__(self, setup: Setup, bounds: Bounds, by_cost: bool, by_depth: bool, has_threshold: bool):
        space, engine = setup.space, setup.engine
        self.space, self.bounds = space, bounds
        self.has_threshold = has_threshold
        self.has_horizon = by_depth or bounds.depth_bounded
        self.moves = space.moves(engine, may_return=setup.prune == "none")
        self.knows_girth = has_threshold and self.moves.girth > 0
        self.leaps = self.knows_girth and engine.compiled and self.moves.peeks
        self.line: Any = LeapingLine(setup, bounds, self.moves) if self.leaps else Line(setup, bounds)
        self.seen = Seen(setup, by_cost or bounds.cost_bounded, self.has_horizon)
        self.starts = setup.start_column()
        self.no_action = 0 if engine.compiled else None
        self.tracing = setup.record is not None
        self.recorder: Any = setup.record and Recorder(setup.record, setup.views)
        self.threshold = self.beyond = bounds.endless  # `beyond` is the least g + h that was over it
        self.horizon = bounds.max_depth
        self.beyond_horizon = 0
        self.started = 0
        self.stage = OPEN
        self.allowed = NEVER
        self.tested = self.expanded = self.generated = 0

    def advance(self, budget: int) -> int:
        """Draw up to `budget` successors. After FOUND the line ends in a goal, and the search can go on."""
        line, space = self.line, self.space
        self.seen.tidy()
        stop = self.generated + budget
        state, g, h = line.last()
        while self.generated < stop and not self.seen.crowded():
            # 1. With no line, take the next start. With none left, the round is over.
            if len(line) == 0:
                if self.started == len(self.starts):
                    return EXHAUSTED
                if self.enter_start():
                    return FOUND
                state, g, h = line.last()
                continue
            # 2. Expand the newest node, unless it lies at the horizon.
            if self.has_horizon and len(line) > self.horizon:
                self.beyond_horizon = 1
                self.stage = BARREN
            if self.stage == TESTED:
                if self.expanded == self.allowed:
                    return SPENT
                self.open(state, g, h)
                if self.leaps and line.can_leap():
                    state, g, h = line.leap(state, g, h)
            # 3. Go down to its next successor that is worth it, and test that.
            if self.stage == OPEN:
                for child, step, action in self.moves.rest(state):
                    self.generated += 1
                    key, child_g = space.key(child), space.total(g, step)
                    entered, child_h = self.enter(state, h, child, key, child_g, action, False)
                    if entered and space.is_goal(child, key):
                        return FOUND
                    if entered:
                        state, g, h = child, child_g, child_h
                        break
                    if self.generated >= stop:
                        break
                else:
                    self.stage = BARREN
                    if self.tracing:
                        self.recorder.finished(len(line) - 1)
            # 4. With none left, backtrack.
            if self.stage == BARREN:
                self.moves.resume(line.pop(self.may_recur(g, h)))
                self.stage = OPEN
                state, g, h = line.last()
        return RUNNING

    def enter_start(self) -> bool:
        """Whether the next start is a solution already."""
        start = self.starts[self.started]
        self.started += 1
        self.moves.begin(start)
        key = self.space.key(start)
        entered, _ = self.enter(start, 0, start, key, 0, self.no_action, True)
        return entered and self.space.is_goal(start, key)

    def enter(
        self, state: Any, h: Any, child: Any, key: Any, g: Any, action: Any, root: bool
    ) -> tuple[bool, Any]:
        """Lengthen the line, unless pruning or a bound drops the new path. Gives whether, and the child's h."""
        line, bounds = self.line, self.bounds
        if line.holds(key):
            return self.refuse(child, g, None, action, "cycle"), 0
        child_h = bounds.first_estimate(child) if root else bounds.estimate(state, h, action, child)
        if bounds.refuses(g, child_h):
            return self.refuse(child, g, child_h, action, bounds.why(g, child_h) if self.tracing else ""), 0
        if self.has_threshold and g + child_h > self.threshold:
            self.overshoot(g + child_h)
            return self.refuse(child, g, child_h, action, "bound"), 0
        if self.seen.drops(key, g, len(line)):
            return self.refuse(child, g, child_h, action, "reached before"), 0
        if self.tracing:
            self.recorder.views.add(len(line), len(line) - 1, child, g, child_h, action)
            self.recorder.queued(len(line), len(line) - 1, g + child_h, None)
            self.recorder.taken(len(line))
        line.push(child, key, g, child_h, action, self.moves.cursor, self.may_recur(g, child_h))
        self.tested += 1
        self.stage = TESTED
        return True, child_h

    def may_recur(self, g: Any, h: Any) -> bool:
        """Whether a cycle can lead back to this node within the threshold. Of most nodes, none can."""
        return not self.knows_girth or g + h + self.moves.girth <= self.threshold

    def refuse(self, child: Any, g: Any, h: Any, action: Any, why: str) -> bool:
        if self.tracing:
            self.recorder.refused(len(self.line) - 1, child, g, h, action, why)
        return False

    def overshoot(self, total: Any) -> None:
        if total < self.beyond:
            self.beyond = total

    def open(self, state: Any, g: Any, h: Any) -> None:
        self.stage = OPEN
        self.expanded += 1
        if self.tracing:
            self.recorder.expanding(len(self.line) - 1)
        rise = self.moves.open(state, h, self.threshold - g - h if self.has_threshold else NEVER)
        if self.has_threshold and g + h + rise < self.beyond and rise:
            self.beyond = g + h + rise

    def new_round(self) -> None:
        """From Python, once a round is over."""
        self.started = self.beyond_horizon = 0
        self.beyond = self.bounds.endless
        self.seen.forget()
