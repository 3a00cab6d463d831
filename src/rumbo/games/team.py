"""A searcher whose threads share one table. It is for a search to the end, in machine code, of `compact` rules."""

from functools import partial

from rumbo.core.status import FOUND
from rumbo.engine.engine import NEVER
from rumbo.games.loops.packed_transposition import FIRST_SLOTS, MOST_SLOTS
from rumbo.games.loops.teamwork import SHARED_PLIES, TeamLoop
from rumbo.games.request import LoopFactory
from rumbo.games.searcher import Searcher
from rumbo.workers.lockstep import Lockstep

_LEAST_FOR_THREADS = 10_000  # positions in a slice; a shorter one is left to the first thread
_POSITIONS_A_STORE = 4  # roughly, to make room for a slice ahead of it


class TeamSearcher(Searcher):
    """The threads run slice by slice, and the table grows only while they all rest."""

    def __init__(self, loop_factory: LoopFactory, workers: int):
        engine, state = loop_factory.engine, loop_factory.request.state
        self.words = engine.column("i8", FIRST_SLOTS)
        self.notices = engine.column("i8", workers * SHARED_PLIES + 1)
        self.loops = [
            TeamLoop(loop_factory.rulebook("solving"), state, self.words, self.notices, number)
            for number in range(workers)
        ]
        for loop in self.loops:
            loop.prepare()
        self.split = [engine.weave(loop.table.split) for loop in self.loops]
        self.searches = [loop.search(NEVER) for loop in self.loops]
        for search in self.searches:
            next(search)
        self.loop, self.lockstep = self.loops[0], Lockstep(workers)
        self.deepens = self.done = False
        self.answer = None

    @property
    def counts(self) -> tuple[int, int, int]:
        visited, leaves, cutoffs = map(sum, zip(*(loop.counts for loop in self.loops), strict=True))
        return visited, leaves, cutoffs

    def advance(self, budget: int) -> None:
        loops = self.loops if budget >= _LEAST_FOR_THREADS else self.loops[:1]
        self.make_room(budget // _POSITIONS_A_STORE + sum(loop.table.stores for loop in self.loops))
        self.notices[len(self.notices) - 1] = 0
        signals = self.lockstep.run([partial(loop.run, budget // len(loops) + 1) for loop in loops])
        if FOUND in signals:
            try:
                next(self.searches[signals.index(FOUND)])
            except StopIteration as end:
                self.answer, self.done = end.value, True

    def make_room(self, stores: int) -> None:
        while (size := len(self.words)) < min(stores, MOST_SLOTS):
            self.words.reserve(size)  # which makes room for twice as many
            self.words.size = 2 * size
            ends = [size * number // len(self.split) for number in range(len(self.split) + 1)]
            shares = [partial(split, *ends[at : at + 2], size) for at, split in enumerate(self.split)]
            if size < _LEAST_FOR_THREADS:
                self.split[0](0, size, size)
            else:
                self.lockstep.run(shares)
            for loop in self.loops:
                loop.table.mask = 2 * size - 2

    def is_lost(self) -> bool:
        return False

    def close(self) -> None:
        self.lockstep.close()
        for loop, search in zip(self.loops, self.searches, strict=True):
            search.close()
            loop.release()
