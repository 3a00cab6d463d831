"""Depth-first search that holds only the current path, and draws successors one at a time."""

from typing import Any

from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, SPENT
from rumbo.core.types import Cost, Key, State
from rumbo.engine.engine import NEVER
from rumbo.engine.parts import Part
from rumbo.paths.depth_first.current_path import CurrentPath, Seen
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.observers import DepthFirstObserver
from rumbo.paths.run.setup import Setup

# The stage that the path's last node is at.
TESTED = 0  # It has been tested, and not yet expanded.
OPEN = 1  # Its successors are being drawn.
BARREN = 2  # No more of its successors are wanted, so the search backtracks.


class DepthFirstLoop(Part):
    """One round goes through every path with g + h up to `threshold` and at most `horizon` steps.

    `line` is the current path. The observer changes nothing in the search.
    """

    def __init__(self, setup: Setup, bounds: Bounds, by_cost: bool, by_depth: bool, has_threshold: bool):
        space, engine = setup.space, setup.engine
        self.space, self.bounds = space, bounds
        self.has_threshold = has_threshold
        self.has_horizon = by_depth or bounds.depth_bounded
        self.moves = space.moves(engine, may_return=setup.prune == "none")
        self.knows_girth = has_threshold and self.moves.girth > 0
        self.line: Any = CurrentPath(setup, bounds)
        may_sweep = self.knows_girth and engine.compiled and setup.prune == "cycles" and not self.has_horizon
        self.sweeper: Any = self.moves.sweeper(engine) if may_sweep and not bounds.limits_cost else None
        self.sweeps = self.sweeper is not None
        if setup.has_fronts:
            from rumbo.paths.run.dominance import SeenFronts

            self.seen: Seen = SeenFronts(setup, self.has_horizon)
        else:
            self.seen = Seen(setup, by_cost or bounds.limits_cost, self.has_horizon)
        self.tests_goal = setup.goal_test != "never"
        self.observer = DepthFirstObserver(setup, bounds, self.line)
        self.starts = setup.start_column()
        self.no_action = 0 if engine.compiled else None
        self.threshold = bounds.endless
        self.beyond = bounds.endless  # the lowest g + h that was over the threshold
        self.horizon = bounds.max_depth
        self.beyond_horizon = 0  # whether the horizon has cut a path short
        self.started = 0  # how many of the starts this round has taken
        self.stage = OPEN
        self.allowed = NEVER  # the number of expansions at which to give SPENT
        self.tested = self.expanded = self.generated = 0

    def advance(self, budget: int) -> int:
        """Draw up to `budget` successors. After FOUND the path ends in a goal, and the search can go on."""
        line, space = self.line, self.space
        self.seen.tidy()
        stop = self.generated + budget
        state, g, h = line.last()
        while self.generated < stop and not self.seen.crowded():
            # 1. With no path, take the next start. With none left, the round is over.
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
                if self.sweeps and self.sweep(state, g, h, stop):
                    self.stage = BARREN
                else:
                    self.open(state, g, h)
            # 3. Go down to its next successor that is not dropped, and test that.
            if self.stage == OPEN:
                for child, step, action in self.moves.rest(state):
                    self.generated += 1
                    key, child_g = space.key(child), space.total(g, step)
                    entered, child_h = self.enter(state, h, child, key, child_g, action)
                    if self.tests_goal and entered and space.is_goal(child, key):
                        return FOUND
                    if entered:
                        state, g, h = child, child_g, child_h
                        break
                    if self.generated >= stop:
                        break
                else:
                    self.stage = BARREN
                    self.observer.finished()
            # 4. With no successor left, backtrack.
            if self.stage == BARREN:
                self.moves.resume(line.pop(self.may_recur(g, h)))
                self.stage = OPEN
                state, g, h = line.last()
        return RUNNING

    def open(self, state: State, g: Cost, h: Cost) -> None:
        """Begin to draw the successors of the last node. The moves may leave out those over the threshold."""
        self.stage = OPEN
        self.expanded += 1
        self.observer.expanding()
        rise = self.moves.open(state, h, self.threshold - g - h if self.has_threshold else NEVER)
        if self.has_threshold and g + h + rise < self.beyond and rise:
            self.beyond = g + h + rise

    def sweep(self, state: State, g: Cost, h: Cost, stop: int) -> bool:
        """Try to count the last node's subtree in bulk. That fails if anything but the counts would change."""
        sweeper, line = self.sweeper, self.line
        slack = self.threshold - g - h
        if slack > sweeper.most_slack or self.bounds.is_beaten(self.threshold, 0):
            return False
        if self.beyond > self.threshold + sweeper.least_rise - slack % sweeper.least_rise:
            return False
        most = min(stop - self.generated, self.allowed - self.expanded)
        if not sweeper.sweep(state, h, slack, max(line.lowest_estimate, 1), most, line):
            return False
        self.tested += sweeper.expanded - 1
        self.expanded += sweeper.expanded
        self.generated += sweeper.generated
        while line.longest < len(line) + sweeper.depth:
            line.lengthen()
        return True

    def enter(
        self, state: State, h: Cost, child: State, key: Key, g: Cost, action: Any, is_start: bool = False
    ) -> tuple[bool, Any]:
        """Extend the path from `state` to `child`, unless pruning or a bound drops the longer path.

        Returns whether the path was extended, and if so the child's estimate.
        """
        line, bounds = self.line, self.bounds
        if line.holds(key):
            self.observer.dropped(child, g, None, action, "cycle")
            return False, 0
        child_h = bounds.first_estimate(child) if is_start else bounds.estimate(state, h, action, child)
        if bounds.refuses(g, child_h):
            self.observer.out_of_bounds(child, g, child_h, action)
            return False, 0
        if self.has_threshold and g + child_h > self.threshold:
            self.overshoot(g + child_h)
            self.observer.dropped(child, g, child_h, action, "bound")
            return False, 0
        if self.seen.drops(child, key, g, len(line)):
            self.observer.dropped(child, g, child_h, action, self.seen.why)
            return False, 0
        self.observer.entering(child, g, child_h, action)
        line.push(child, key, g, child_h, action, self.moves.cursor, self.may_recur(g, child_h))
        self.tested += 1
        self.stage = TESTED
        return True, child_h

    def enter_start(self) -> bool:
        """Begin the path at the next start. Returns whether that is a solution already."""
        start = self.starts[self.started]
        self.started += 1
        self.moves.begin(start)
        key = self.space.key(start)
        entered, _ = self.enter(start, 0, start, key, 0, self.no_action, is_start=True)
        return self.tests_goal and entered and self.space.is_goal(start, key)

    def overshoot(self, total: Any) -> None:
        """Note a g + h that is over the threshold. The lowest of them is the next round's threshold."""
        if total < self.beyond:
            self.beyond = total

    def may_recur(self, g: Cost, h: Cost) -> bool:
        """Whether a cycle could lead back to this node within the threshold.

        Most nodes are too near the threshold for even the cheapest cycle, so their keys need not be kept.
        """
        return not self.knows_girth or g + h + self.moves.girth <= self.threshold

    def new_round(self) -> None:
        """Called from Python, once a round is over."""
        self.started = self.beyond_horizon = 0
        self.beyond = self.bounds.endless
        self.seen.forget()
