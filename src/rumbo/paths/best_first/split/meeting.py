"""What the threads of a split search share: a barrier, and a row each of reports that the others read."""

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Kind, Part, compiles_to

ROW = 32  # words, so that no two threads write to one line of the processor's cache
PHASE, WORK, TESTED, EXPANDED, WAITING, IS_CROWDED, KEYS, KEY_COUNT, BATCH = range(9)
"""The places in a row of `counts`. From BATCH on come the batch's size, and the address of each of its columns."""
LOWEST, NEXT_LEVEL, INCUMBENT = range(3)
"""The places in a row of `totals`, which are values of g + h."""
_SPINS = 100_000  # about a tenth of a millisecond


@compiles_to("load_acquire({0}, {1})")
def _load_acquire(address: int, at: int) -> int:
    raise NotImplementedError


@compiles_to("store_release({0}, {1}, {2})")
def _store_release(address: int, at: int, word: int) -> None:
    raise NotImplementedError


class Meeting(Part):
    """The threads go through phases together. What one of them writes in a phase, the others read in the next."""

    def __init__(self, engine: Engine, workers: int, total_kind: Kind):
        self.workers = workers
        self.counts = engine.column("i8", ROW * workers)
        self.totals = engine.column(total_kind, ROW * workers)

    def arrive(self, worker: int, phase: int) -> None:
        _store_release(self.counts.address, ROW * worker + PHASE, phase)

    def have_all_arrived(self, phase: int) -> bool:
        """Wait for a short while. Machine code cannot sleep, so a longer wait is left to the caller."""
        worker = spins = 0
        while worker < self.workers and spins < _SPINS:
            if _load_acquire(self.counts.address, ROW * worker + PHASE) >= phase:
                worker += 1
            else:
                spins += 1
        return worker == self.workers

    def sum(self, place: int) -> int:
        total = 0
        for worker in range(self.workers):
            total += self.counts[ROW * worker + place]
        return total

    def least(self, place: int) -> float:
        least = self.totals[place]
        for worker in range(1, self.workers):
            least = min(least, self.totals[ROW * worker + place])
        return least
