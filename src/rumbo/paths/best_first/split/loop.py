"""One thread's part of hash-distributed A* (Kishimoto, Fukunaga and Botea, 2009), run in rounds."""

from typing import Any

from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, SPENT
from rumbo.core.types import Key
from rumbo.engine.bits import GOLDEN, select, shift_down, wrapping_mul
from rumbo.engine.native.column import hasher
from rumbo.engine.parts import pad
from rumbo.paths.best_first.batch import Batch
from rumbo.paths.best_first.batch_loop import BatchLoop
from rumbo.paths.best_first.nodes import NONE
from rumbo.paths.best_first.pruning import Paths
from rumbo.paths.best_first.split import meeting as at
from rumbo.paths.best_first.split.meeting import ROW, Meeting
from rumbo.paths.run.setup import Setup

HELD_UP = 20  # a signal: another thread is late
_GO_ON = 21
_LEAST_SHARE, _MOST_SHARE = 8, 2048  # nodes that a thread takes in a round
_WORK_OF_A_ROUND = 4  # in nodes
_WORK_OF_GROWING = 50_000
_AHEAD = 12
_MOST_NAMES = (1 << 31) - 1


class SplitLoop(BatchLoop):
    """Each state belongs to one thread, which alone looks it up, estimates it and expands it.

    A round has two phases. First each thread takes its best few nodes, and gathers their successors in its batch.
    Then each admits, from all the batches, the successors that are its own. No path is under way between two rounds.
    So the best goal is proven once no thread holds a lower g + h.

    A node's name is its number times the number of threads, plus that of its thread.
    """

    pruning: Paths

    def __init__(self, setup: Setup, *parts: Any, meeting: Meeting, me: int):
        super().__init__(setup, *parts)
        column = setup.engine.column
        self.meeting, self.me, self.workers = meeting, me, meeting.workers
        self.hash: Any = hasher(setup.key_kind)
        self.owners = column("u1")  # of each successor in the batch
        self.mine = column("i4")  # the places of this thread's successors in one batch
        # These are pointed at the memory of each other thread in turn.
        self.their_batch, self.their_owners = Batch(setup, self.by_levels), column("u1")
        self.their_keys = column(setup.key_kind)
        self.sent = (self.owners, *self.batch.columns())
        self.received = (self.their_owners, *self.their_batch.columns())
        self.incumbent = (
            self.bounds.endless
        )  # g + h of `node`, which is the best goal that this thread has taken
        self.phase = self.work = 0

    def run(self, stop: int, most: int) -> int:
        """Go through rounds until the threads have together done so much work. Each takes `most` nodes in a round.

        All the threads decide by the same reports, so all return the same signal in the same phase.
        """
        while self.meeting.have_all_arrived(self.phase):
            if self.phase & 1:
                self.receive()
                self.report()
            else:
                signal = self.send(stop, most)
                if signal != _GO_ON:
                    return signal
                self.post()
            self.phase += 1
            self.meeting.arrive(self.me, self.phase)
        return HELD_UP

    def send(self, stop: int, most: int) -> int:
        meeting = self.meeting
        self.batch.size = 0
        if self.phase == 0:
            self.gather_starts()
            return _GO_ON
        lowest, next_level = meeting.least(at.LOWEST), meeting.least(at.NEXT_LEVEL)
        incumbent, allowed = meeting.least(at.INCUMBENT), self.allowed - meeting.sum(at.EXPANDED)
        if min(lowest, next_level) >= incumbent:
            return FOUND if incumbent < self.bounds.endless else EXHAUSTED
        if meeting.sum(at.WORK) >= stop:
            return RUNNING
        self.work += _WORK_OF_A_ROUND
        if meeting.sum(at.IS_CROWDED) > 0:
            # The tables grow at the same time, or each thread would have to wait for each of the others.
            self.pruning.index.tidy_early()
            self.work += _WORK_OF_GROWING
        elif self.by_levels and lowest >= next_level:
            self.finish_some(min(len(self.unfinished), _MOST_SHARE))
        elif allowed <= 0:
            return SPENT
        else:
            turn = (self.me + (self.phase >> 1)) % self.workers
            allowed = (allowed + turn) // self.workers
            self.expand_some(min(self.share(), min(most, allowed)), min(next_level, incumbent))
        return _GO_ON

    def share(self) -> int:
        """Nodes that are taken out of turn may prove useless, so a round takes few of all the nodes."""
        share = min(self.meeting.sum(at.TESTED) >> 9, self.meeting.sum(at.WAITING) >> 4) // self.workers
        return max(_LEAST_SHARE, min(share, _MOST_SHARE))

    def gather_starts(self) -> None:
        for start in self.starts:
            key, h = self.space.key(start), self.bounds.fresh_estimate(start) if self.by_levels else 0
            self.announce(key, 1)
            self.batch.add(NONE, start, key, self.space.start_cost(start), h, self.no_action, 1)

    def expand_some(self, count: int, below: Any) -> None:
        nodes = self.nodes
        while count > 0 and self.lowest_waiting() < min(below, self.incumbent):
            node = self.take()
            count -= 1
            self.work += 1
            if self.space.is_goal(nodes.states[node], nodes.keys[node]):
                self.node, self.incumbent = node, nodes.total(node)
            else:
                self.expanded += 1
                self.generated += self.gather(node, 1, 0)
                if self.by_levels:
                    self.leave_unfinished(node)
                    below = min(below, self.next_level)

    def finish_some(self, count: int) -> None:
        self.work += count
        for _ in range(count):
            self.finish_one()

    def name_of(self, node: int) -> int:
        return node * self.workers + self.me

    def parent_key(self, node: int) -> Any:
        """No thread adds a node in this phase, so its keys are safe to read."""
        parent = self.nodes.parents[node]
        parent = select(parent == NONE, self.name_of(node), parent)
        row = ROW * (parent % self.workers)
        self.their_keys.point_at(self.meeting.counts[row + at.KEYS], self.meeting.counts[row + at.KEY_COUNT])
        return self.their_keys[parent // self.workers]

    def announce(self, key: Key, count: int) -> None:
        # The hash is mixed again, since each table needs all of its high bits to itself.
        code = self.hash(key)
        code = shift_down(wrapping_mul(code ^ shift_down(code, 29), GOLDEN), 48)
        pad(self.owners, len(self.batch) + 1, 0)
        self.owners[len(self.batch)] = code * self.workers >> 16

    def post(self) -> None:
        place = ROW * self.me + at.BATCH
        self.meeting.counts[place] = len(self.batch)
        for column in self.sent:
            place += 1
            self.meeting.counts[place] = column.address

    def receive(self) -> None:
        for sender in range(self.workers):
            place = ROW * sender + at.BATCH
            size = self.meeting.counts[place]
            for column in self.received:
                place += 1
                column.point_at(self.meeting.counts[place], size)
            self.admit_mine(self.pick_mine(size))
        self.settle()

    def pick_mine(self, size: int) -> int:
        pad(self.mine, size + 1, 0)
        count = 0
        for place in range(size):
            self.mine[count] = place
            count += select(self.their_owners[place] == self.me, 1, 0)
        return count

    def admit_mine(self, count: int) -> None:
        """Each look-up has three stages, and the first two only start to fetch what the next will read."""
        batch, mine = self.their_batch, self.mine
        for place in range(-2 * _AHEAD if count else 0, count):
            self.pruning.prefetch(batch.keys[mine[min(place + 2 * _AHEAD, count - 1)]])
            if place >= -_AHEAD:
                self.pruning.prefetch_rival(batch.keys[mine[min(place + _AHEAD, count - 1)]])
            if place >= 0:
                self.admit(batch, mine[place])

    def report(self) -> None:
        counts, totals, row, keys = self.meeting.counts, self.meeting.totals, ROW * self.me, self.nodes.keys
        if self.name_of(len(keys)) > _MOST_NAMES:
            raise self.exhausted()
        counts[row + at.WORK], counts[row + at.TESTED] = self.work, self.tested
        counts[row + at.EXPANDED], counts[row + at.WAITING] = self.expanded, self.nodes.waiting
        counts[row + at.IS_CROWDED] = 1 if self.pruning.crowded() else 0
        counts[row + at.KEYS], counts[row + at.KEY_COUNT] = keys.address, len(keys)
        totals[row + at.LOWEST], totals[row + at.NEXT_LEVEL] = self.lowest_waiting(), self.next_level
        totals[row + at.INCUMBENT] = self.incumbent

    def exhausted(self) -> MemoryError:
        return MemoryError()
