"""Shares one round of a depth-first search among a pool, and gives its solutions in their usual order."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Any

from rumbo.core.freeze import freeze
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, SPENT
from rumbo.engine.engine import NEVER
from rumbo.paths.depth_first.loop import DepthFirstLoop
from rumbo.paths.depth_first.split.branches import Branch, Found, Order, Outcome
from rumbo.paths.depth_first.split.walker import walk
from rumbo.workers.pool import WorkerPool
from rumbo.workers.remote import Failure

# The overhead of a task, and the shortest and the longest, in seconds: for threads, and for other processes.
_NEAR, _FAR = (0.003, 0.004, 0.25), (0.02, 0.04, 0.6)
_HANDLING = 0.003  # seconds of a distant task for each other one, or the scheduler could not keep up
_WAIT = 0.01
_MOST_BRANCHES = 4096  # in a task
_MOST_WAITING = 20_000  # solutions that wait for what lies to their left


@dataclass(eq=False)
class Task:
    branches: list[Branch]
    expansions: int
    seconds: float
    is_full: bool  # by the weights of its branches, and not for want of more


class Scheduler:
    """`plan` is what is left of the round, from left to right: branches, tasks, solutions and failures.

    The leftmost branches go out first, so the pool does little that one thread would not have done. `ledger`
    is a loop that never runs: it holds the bounds that the strategy sets, and the sum of the workers' counts.
    """

    def __init__(self, ledger: DepthFirstLoop, worker_pool: WorkerPool, wanted: str):
        self.ledger, self.worker_pool, self.wanted = ledger, worker_pool, wanted
        self.plan: list[Any] = []
        self.ready: deque[Found | Failure] = deque()
        self.in_round = False
        self.latest: Found | None = None
        self.closest: Found | None = None
        self.lowest_estimate = ledger.bounds.dead_end
        self.longest = self.solutions = 0
        self.promised = 0  # expansions that tasks may still make
        self.branches = 0  # in the plan
        self.boldness = 1.0  # it grows while branches prove lighter than they were thought
        self.began: float | None = None

    def advance(self, onward: bool) -> int:
        if not self.in_round:
            self.in_round, self.plan, self.branches = True, [Branch([], 0, None, 0.0)], 1
        if self._deliver():
            return FOUND
        self._hand_out(onward)
        if self.worker_pool.busy:
            if self.worker_pool.busy < self.worker_pool.size:
                self.worker_pool.hurry()
            if ended := self.worker_pool.collect(_WAIT):
                self._take_in(*ended)
                if not (self.plan and isinstance(self.plan[0], Found | Failure)):
                    self._hand_out(onward)
            return RUNNING
        if self.plan:
            return SPENT if isinstance(self.plan[0], Branch) else RUNNING
        self.in_round = False
        return EXHAUSTED

    def pause(self) -> None:
        """Call the tasks back, and keep what they had done."""
        try:
            for task, outcome in self.worker_pool.close():
                self._take_in(task, outcome)
        finally:
            parts = (item.branches if isinstance(item, Task) else [item] for item in self.plan)
            self.plan = [one for part in parts for one in part]
            self.branches = sum(isinstance(item, Branch) for item in self.plan)
            self.promised = 0

    def _deliver(self) -> bool:
        if not self.ready:
            plan = self.plan
            end = next((at for at, item in enumerate(plan) if isinstance(item, Branch | Task)), len(plan))
            self.ready.extend(plan[:end])
            del plan[:end]
        while self.ready:
            item = self.ready.popleft()
            if isinstance(item, Failure):
                raise item.error
            if self._stands(item) and (self.wanted != "cheaper" or item.costs[-1] < self._to_beat()):
                self.latest = item
                return True
        return False

    def _to_beat(self) -> Any:
        return self.latest.costs[-1] if self.latest else math.inf

    def _stands(self, item: Branch | Found) -> bool:
        """Whether one thread would get here, now that solutions to the left have drawn the bounds in."""
        ledger, bounds = self.ledger, self.ledger.bounds
        if self.latest is None or self.wanted != "first":
            return True
        steps = item.steps()
        if ledger.has_horizon and len(steps) - 1 > ledger.horizon:
            return False
        beaten = [at for at, (_, _, g, h) in enumerate(steps) if bounds.is_beaten(g, h)]
        if not beaten:
            return True
        # The steps that it shares with the last solution were taken before that was known.
        shared = zip(steps[: beaten[-1] + 1], self.latest.steps(), strict=False)
        return beaten[-1] < min(len(steps), len(self.latest.states)) - 1 and all(
            ours[2:] == theirs[2:] and freeze(ours[0]) == freeze(theirs[0]) for ours, theirs in shared
        )

    def _hand_out(self, onward: bool) -> None:
        plan, at, waiting = self.plan, 0, 0
        while at < len(plan) and self._free() > 0 and waiting < _MOST_WAITING:
            item = plan[at]
            if isinstance(item, Branch):
                if self._expansions_left() <= 0 and item.tip is not None:
                    return
                at += self._start_task(at, onward)
            elif isinstance(item, Task):
                at += 1
            elif isinstance(item, Found) and not self._stands(item):
                del plan[at]
            elif isinstance(item, Failure) or self.wanted == "first":
                return  # what lies beyond is likely to be moot
            else:
                at, waiting = at + 1, waiting + 1

    def _free(self) -> int:
        """No task is queued for a thread. By its turn, branches further to the left would have been handed back."""
        worker_pool = self.worker_pool
        return worker_pool.size - worker_pool.busy if worker_pool.local else worker_pool.free

    def _expansions_left(self) -> int:
        return self.ledger.allowed - self.ledger.expanded - self.promised

    def _start_task(self, at: int, onward: bool) -> bool:
        plan, ledger, seconds = self.plan, self.ledger, self._task_seconds()
        branches: list[Branch] = []
        end, weight = at, 0.0
        idle = self.worker_pool.size - self.worker_pool.busy  # they must get some too
        most = min(_MOST_BRANCHES, self.branches / max(2, idle))
        while end < len(plan) and isinstance(plan[end], Branch) and len(branches) < most:
            self.branches -= 1
            if self._stands(plan[end]):
                branches.append(plan[end])
                weight += plan[end].weight
            end += 1
            if weight >= seconds * self.boldness:
                break
        if not branches:
            del plan[at:end]
            return False
        limited = ledger.allowed < NEVER
        share = -(-max(0, self._expansions_left()) // self._free()) * limited
        task = Task(branches, share, seconds, weight >= seconds * self.boldness)
        plan[at:end] = [task]
        self.promised += task.expansions
        bounds = ledger.threshold, ledger.horizon, ledger.bounds.incumbent, self.lowest_estimate
        expansions = task.expansions if limited else NEVER
        order = Order(branches, seconds, expansions, self.wanted, onward, self._to_beat(), *bounds)
        self.worker_pool.start(task, walk, order)
        return True

    def _task_seconds(self) -> float:
        """A long task saves overhead, but more is done in vain: the two balance at √(time so far × overhead)."""
        worker_pool, now = self.worker_pool, self.worker_pool.clock()
        self.began = now if self.began is None else self.began
        overhead, shortest, longest = _NEAR if worker_pool.local else _FAR
        seconds = max(shortest, min(longest, math.sqrt((now - self.began) * overhead)))
        if worker_pool.local:
            return seconds
        # A distant task cannot be hurried, so it is short while there is little to share out.
        return max(shortest if self.branches < worker_pool.size else seconds, worker_pool.busy * _HANDLING)

    def _take_in(self, task: Task, outcome: Outcome) -> None:
        untouched = task.branches[len(task.branches) - outcome.untouched :]
        if (
            self.worker_pool.local
        ):  # or one thread would take them all again, and the others work far to the right
            for branch in untouched:
                branch.weight = max(branch.weight, outcome.seconds / 2)
        items = outcome.items + untouched
        at = self.plan.index(task)
        self.plan[at : at + 1] = items
        self.branches += sum(isinstance(item, Branch) for item in items)
        self.promised -= task.expansions
        if outcome.untouched:
            self.boldness = max(1.0, self.boldness / 2)
        elif outcome.seconds < task.seconds / 4 and task.is_full:
            self.boldness = min(self.boldness * 1.5, _MOST_BRANCHES)
        self._count(outcome)

    def _count(self, outcome: Outcome) -> None:
        ledger, bounds = self.ledger, self.ledger.bounds
        ledger.tested += outcome.tested
        ledger.expanded += outcome.expanded
        ledger.generated += outcome.generated
        ledger.started = len(ledger.starts)
        ledger.overshoot(outcome.beyond)
        ledger.beyond_horizon |= outcome.beyond_horizon
        bounds.too_dear |= outcome.too_dear
        bounds.lowest_start = min(bounds.lowest_start, outcome.lowest_start)
        self.longest = max(self.longest, outcome.longest)
        self.solutions += outcome.solutions
        if outcome.closest is not None and outcome.closest.estimates[-1] < self.lowest_estimate:
            self.closest, self.lowest_estimate = outcome.closest, outcome.closest.estimates[-1]
