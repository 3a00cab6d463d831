"""A Monte Carlo search as the driver sees it: one tree for each worker, all grown slice by slice."""

from collections.abc import Callable, Hashable
from functools import partial
from random import Random

from rumbo.core.status import FOUND, RUNNING
from rumbo.engine.driver import Driver
from rumbo.engine.engine import NEVER, Engine
from rumbo.engine.job import Guard, Job
from rumbo.games.loops.walk import Answer
from rumbo.games.monte_carlo import branches
from rumbo.games.monte_carlo.branches import Branch
from rumbo.games.monte_carlo.loop import MonteCarloLoop
from rumbo.games.monte_carlo.tree import ROOT
from rumbo.games.request import Request
from rumbo.games.result import GameStats
from rumbo.games.rules.base import CHANCE, Purpose, Rules
from rumbo.games.rules.playouts import MODULUS
from rumbo.games.strategies import MonteCarlo
from rumbo.workers.lockstep import Lockstep

_SHARE_TO_GROW = 0.7  # of max_memory; the rest is for the last slice, and for columns that move as they grow
_SECONDS_ALONE = (
    0.003  # The first slices are so short that handing them to threads would take longer than they do.
)


class _Trees:
    """The loops of one attempt."""

    def __init__(
        self, engine: Engine, rulebooks: list[Callable[[Purpose], Rules]], loops: list[MonteCarloLoop]
    ):
        self.engine, self.rulebooks, self.loops = engine, rulebooks, loops
        self.routines = [engine.sliced(loop.advance) for loop in loops]
        self.running: list[Callable[[int], int]] | None = None  # None until the trees are planted


class Sampling(Job):
    """Each worker has its own tree and its own share of the simulations, and the root's moves are pooled.

    Nothing passes between the trees, so a seed fixes the result for any given number of workers.
    """

    attempt: _Trees
    may_run_late = True

    def __init__(self, request: Request, driver: Driver, horizon: int, workers: int):
        assert isinstance(request.strategy, MonteCarlo)
        self.request, self.strategy, self.driver, self.horizon = request, request.strategy, driver, horizon
        self.game = request.game.for_playouts(self.strategy.policy)
        self.changes_users_state = request.game.undo is not None
        self.is_timed = driver.seconds_left != float("inf")
        self.quota = self.strategy.simulations or (
            NEVER if self.is_timed else self.strategy.usual_simulations
        )
        self.workers = min(workers, self.quota)
        self.on_many_threads = self.workers > 1
        self.rooms: list[int] = []  # the sizes at which the trees stopped growing, if they did
        self.lockstep = Lockstep(self.workers)

    def run(self, compile: bool | None) -> str | None:
        """Search, and give the name of the limit that stopped it, if one did."""
        driver, max_memory = self.driver, self.driver.max_memory
        if max_memory is not None:
            driver.max_memory = int(max_memory * _SHARE_TO_GROW)
        try:
            driver.begin(self, compile, self.game.account() if compile is None else None)
            signal = driver.drive(self)
            if signal == "max_memory" and max_memory is not None and not driver.needs_restart:
                driver.max_memory = max_memory
                self.stop_growing()
                signal = driver.drive(self)
            driver.note_end(self)
        finally:
            self.lockstep.close()
        return signal if isinstance(signal, str) else None

    def stop_growing(self) -> None:
        for loop in self.attempt.loops:
            loop.room = len(loop.tree.moves)
            self.rooms.append(loop.room)

    def begin(self, engine: Engine) -> None:
        request, before = self.request, self.attempt
        if before is not None and before.engine is engine:
            rulebooks = before.rulebooks  # After a widening, the rules are made again from the same lowering.
        elif engine.compiled:  # Each thread needs a workspace of its own.
            rulebooks = [self.game.rulebook(engine, request.states) for _ in range(self.workers)]
        else:
            rulebooks = [self.game.rulebook(engine, request.states)] * self.workers
        loops = [self._loop(rulebook("sampling"), number) for number, rulebook in enumerate(rulebooks)]
        self.attempt = _Trees(engine, rulebooks, loops)
        self.least_budget = 128 if engine.compiled else 1

    def _loop(self, rules: Rules, number: int) -> MonteCarloLoop:
        strategy = self.strategy
        luck = Random(f"{strategy.seed} {number}").randrange(1, MODULUS)
        quota = (self.quota + self.workers - 1 - number) // self.workers
        depth = NEVER if strategy.playout_depth is None else min(strategy.playout_depth, NEVER)
        loop = MonteCarloLoop(
            rules, luck, min(quota, NEVER), float(strategy.exploration), self.horizon, depth
        )
        loop.tracing = self.request.tracing
        if self.rooms:
            loop.room = self.rooms[number]
        return loop

    def _plant(self) -> None:
        kept = [] if self.strategy.kept is None else self.strategy.kept.roots
        for number, loop in enumerate(self.attempt.loops):
            root, *history = map(loop.rules.encode, self.request.states)
            loop.plant(root, history)
            if number < len(kept):
                branches.graft(loop, kept[number])

    # What the driver calls

    @property
    def steps(self) -> int:
        return sum(loop.visited for loop in self.attempt.loops)

    def advance(self, budget: int) -> int:
        trees = self.attempt
        try:
            if trees.running is None:
                self._plant()
                trees.running = trees.routines
            share = max(1, budget // len(trees.running))
            if trees.engine.compiled and len(trees.running) > 1 and self.driver.seconds > _SECONDS_ALONE:
                signals = self.lockstep.run([partial(routine, share) for routine in trees.running])
            else:
                signals = [routine(share) for routine in trees.running]
        finally:
            trees.loops[0].rules.put_back()
        pairs = zip(trees.running, signals, strict=True)
        trees.running = [routine for routine, signal in pairs if signal == RUNNING]
        return RUNNING if trees.running else FOUND

    def stats(self, seconds: float) -> GameStats:
        simulations = sum(loop.simulations for loop in self.attempt.loops)
        compiled, why = self.attempt.engine.compiled, self.driver.why_interpreted
        return GameStats(self.steps, simulations, 0, seconds, compiled, why, simulations)

    @property
    def guard(self) -> Guard | None:
        return self.attempt.loops[0].rules.guard

    def may_go_over(self) -> bool:
        return not self.rooms  # There is no memory for a second tree.

    def position(self) -> Hashable | None:
        loop = self.attempt.loops[0]
        return (
            None
            if self.on_many_threads
            else (loop.visited, loop.simulations, loop.luck, len(loop.tree.moves))
        )

    def answer(self) -> Answer | None:
        """None if no simulation has been made."""
        loops = [loop for loop in self.attempt.loops if self.attempt.running is not None]
        roots = [Branch.of(loop.tree, ROOT) for loop in loops]
        if not any(root.visits for root in roots):
            return None
        root = branches.pooled(roots)
        children = list(map(branches.pooled, zip(*(each.children for each in roots), strict=True)))
        answer = Answer(None, root.value, [], root.solved, max(loop.deepest for loop in loops))
        if root.side != CHANCE:
            best = branches.best_of(root, children, root.side)
            answer.line = branches.line_from(best)
            answer.value = root.value if root.solved or not best.visits else best.value
            if self.request.every_move:
                answer.values = [(child.move, child.value) for child in children if child.visits]
        if self.request.tracing:
            answer.tree = branches.visits_of(root, loops[0].log)
            loops[0].rules.put_back()
        return answer

    def keep_trees(self) -> None:
        if self.strategy.kept is not None:
            is_planted = self.attempt.running is not None
            self.strategy.kept.roots = [
                Branch.of(loop.tree, ROOT) for loop in self.attempt.loops if is_planted
            ]
