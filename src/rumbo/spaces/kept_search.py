"""Answers many queries on one map with the general A* loop, which is built once and kept.

Building a general search takes far longer than a short query. On a small map, keeping it was measured to make a
query 68 times as fast.
"""

from array import array
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

from rumbo.core.limits import Limits
from rumbo.core.status import FOUND, RUNNING
from rumbo.core.types import Key
from rumbo.engine import policy
from rumbo.engine.containers import Index
from rumbo.engine.engine import Engine, compiled_engine
from rumbo.engine.kept import RESUME, SLICE, finish
from rumbo.engine.parts import Column, Part
from rumbo.paths.best_first.agendas import Ranked
from rumbo.paths.best_first.loop import AgendaLoop
from rumbo.paths.best_first.nodes import NONE, Nodes
from rumbo.paths.best_first.procedure import build_loop
from rumbo.paths.best_first.ranking import Ranking
from rumbo.paths.kept.result import KeptResult
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.run.setup import Setup
from rumbo.paths.search import Search

_SLOWEST_RATE = 500_000  # nodes a second
_LAST_BASE = 1 << 31
_SETTING_UP = 100  # interpreted steps that take as long as building a general search


class DenseIndex(Index):
    """An index for keys from 0 to `size`.

    A slot holds `base` plus a position, so raising `base` forgets all the keys at once.
    """

    def __init__(self, engine: Engine, keys: Column, size: int):
        self.keys = keys
        self.slots = engine.column("u4", size)
        self.base = 1

    def get(self, key: Key) -> int:
        return max(self.slots[key] - self.base, -1)

    def claim(self, key: Key, fresh: int) -> int:
        position = self.slots[key] - self.base
        if position < 0:
            position = fresh
            self.move(key, fresh)
        return position

    def move(self, key: Key, fresh: int) -> None:
        self.slots[key] = self.base + fresh

    def prefetch(self, key: Key) -> None:
        self.slots.prefetch(key)

    def release(self, key: Key) -> None:
        self.slots[key] = 0

    def clear(self) -> None:
        """Forget all the keys. Call this before the column of keys is cleared."""
        self.base += len(self.keys)
        if self.base >= _LAST_BASE:
            self.base = 1
            for key in range(len(self.slots)):
                self.slots[key] = 0


class AStarAgenda(Ranked):
    """The lowest g + h goes first."""

    def __init__(self, setup: Setup, nodes: Nodes):
        super().__init__(setup, Ranking(setup, nodes, "f"))


def a_star_loop(setup: Setup, agenda: Callable[[Setup, Nodes], AStarAgenda] = AStarAgenda) -> AgendaLoop:
    return build_loop(setup, partial(agenda, setup), informed=True, trusting=True, by_cost=True)


class Query(Part):
    """Compiled A* between two states, any number of times, for one thread at a time.

    The space has a woven `aim(start, goal)`, which takes the goal and gives the start's state, and an index
    that clears quickly. A subclass writes the path where Python can read it.
    """

    def __init__(self, space: Any, agenda: Callable[[Setup, Nodes], AStarAgenda] = AStarAgenda):
        engine = compiled_engine()
        self.space = space
        self.loop: Any = a_star_loop(Setup(space, engine), agenda)
        self.trail = engine.column("i4")  # the path's nodes, from the goal back
        self.tally = array("q", [0] * 5)
        self.counts = engine.table(self.tally)

    def write_path(self) -> None:
        """Write the path, whose nodes are in `trail`, where Python can read it. This method is woven."""
        raise NotImplementedError

    def advance(self, start: int, goal: int, budget: int) -> int:
        loop = self.loop
        if start != RESUME:
            self.trail.clear()
            loop.restart(self.space.aim(start, goal))
        signal = loop.advance(budget)
        if signal == FOUND:
            node = loop.node
            while node != NONE:
                self.trail.append(node)
                node = loop.nodes.parents[node]
            self.write_path()
        self.counts[0], self.counts[1], self.counts[2] = loop.tested, loop.expanded, loop.generated
        self.counts[3], self.counts[4] = loop.pruning.reopened, loop.peak_agenda
        return signal


class QueryRunner:
    """Runs a query as machine code. The query does not hold it, so both are freed with their map."""

    def __init__(self, query: Query):
        from rumbo.engine.native.kernel import resident

        self.advance, self.tally = resident(query.advance), query.tally

    def run(self, start: int, goal: int, result: KeptResult, most: int | None) -> int:
        """Search, and note the work in the result. With `most`, only one slice of so many nodes is run."""
        began = perf_counter()
        signal = self.advance(start, goal, SLICE if most is None else min(most, SLICE))
        if signal == RUNNING and most is None:
            signal = finish(self.advance, goal)
        result.work = self.tally[:], perf_counter() - began
        return signal


def surely_allowed(limits: Limits) -> int:
    """The number of nodes that machine code can take and stay well within the limits."""
    by_time = SLICE if limits.max_seconds is None else int(min(limits.max_seconds, 1) * _SLOWEST_RATE)
    return by_time if limits.max_expansions is None else min(by_time, limits.max_expansions)


def search_while_cheap(problem: Problem, step_time: int = 1) -> Result | None:
    """Search in the interpreter, or return None once such searches have cost as much as compiling would.

    `step_time` is the time of one of this problem's steps, as a multiple of an ordinary step.
    """
    account = policy.account_of(type(problem), policy.BuiltIn)
    if not (steps := account.steps_left()):
        return None
    result = Search(problem, compile=False, max_expansions=steps // step_time).run()
    account.note_steps(_SETTING_UP + step_time * result.stats.tested)
    return None if result.status == "limit" else result
