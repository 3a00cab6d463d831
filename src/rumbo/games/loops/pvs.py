"""The default search to one horizon: alpha-beta with null windows, a table, and the best guess first."""

from typing import Any

from rumbo.core.status import FOUND, RUNNING
from rumbo.core.types import Key, State
from rumbo.engine.engine import NEVER
from rumbo.games.loops.ordering import Ordering
from rumbo.games.loops.scores import FAR, TimedScale, later
from rumbo.games.loops.sightings import Sightings
from rumbo.games.loops.transposition import ESTIMATED, Table
from rumbo.games.loops.walk import EVERY, Passes, Walk
from rumbo.games.rules.base import Rules, zero
from rumbo.games.trace import BOUNDS, FINISHED, HORIZON, NOISY, OPEN, REPEAT, TABLE

UNSTORED = -1  # This is the code of a position that is not worth a place in the table.
_STANDS = -1  # This is the choice of a mover who makes none of the noisy moves.
_BEGAN = 4  # This is the place of `began` in a frame.
_FIRST_UPKEEP, _LEAST_ROOM = 1024, 1 << 15  # positions visited
_FIRST_WEIGHING = 1 << 12  # positions visited
_FEW = 0.01  # With fewer transpositions for each position in the table, a game counts as a tree.


class PVSLoop(Walk):
    """The fields are those of the position in hand, and worths are for its mover.

    Two numbers say what a worth rests on. `reach` is the deepest ply that it needs, or ESTIMATED if it needs
    an estimate. `taint` is the lowest ply of a position that repeated below it, or FAR if none did.

    `began` is the count of visits when the position was first entered by way of this line, so it also names the line.
    An estimate that was found on the same line is always safe to use again. One from another line needs `sightings`.
    """

    compact = False
    frame_words = 10

    def __init__(self, rules: Rules, root: Any, history: list[Any], limited: bool | int, tracing: bool):
        super().__init__(rules, root, history, limited, tracing)
        column = rules.engine.column
        self.watchful = rules.repeats and limited
        # A finished game need not have a turn, so this asks that either be known without listing the moves.
        self.stands_first = rules.quiesces and (rules.alternates or rules.ends) and limited
        self.scale, self.table = self.equipment()
        self.sightings, self.ordering = Sightings(rules), Ordering(rules)
        self.states, self.keys = column(rules.state_kind), column(rules.key_kind)
        self.frames = column(self.frame_words)
        self.worths = column(self.scale.kind)
        self.found = column(rules.move_kind)
        self.ply, self.side = -1, 1
        self.alpha = self.beta = self.best = self.beat = self.worth = zero(self.scale.kind)
        self.first = self.cursor = self.choice = self.began = self.trusted = self.reach = self.taint = 0
        self.child_reach = self.child_taint = 0
        self.root_side = 1
        self.scouting = 0  # whether the next move is tried with a null window
        self.base = 0  # the ply of `root`, which goes down the best line when `following`
        self.following = 0
        self.upkeep = _FIRST_UPKEEP
        self.transpositions = 0  # how many estimates the table has offered that were found on another line
        self.is_tree = 0  # whether those are so few that the game may as well be searched as a tree
        self.notes = 0  # whether sightings are noted, which only an estimate needs

    # Called from Python

    def equipment(self) -> tuple[Any, Any]:
        return TimedScale(self.rules.top), Table(self.rules)

    def search(self, horizon: int, only: int = EVERY, beat: Any = None) -> Passes:
        self.begin(horizon, only)
        self.found.clear()
        self.root_side = 1  # This stays if the root is a leaf.
        self.base = self.following = self.reach = self.trusted = self.began = 0
        if self.watchful:
            self.notes = 0
            self.wipe()
        self.beat = self.scale.lowest if beat is None else beat
        self.aim()
        yield
        value = self.scale.score(self.worth) * self.root_side
        return self.answer(self.worth, value, self.found[:], self.reach != ESTIMATED)

    def aim(self) -> None:
        self.restart(self.beat, self.scale.highest)

    def run(self, budget: int) -> int:
        if self.visited >= self.upkeep:
            self.tidy()
        return super().run(min(budget, self.upkeep - self.visited))

    def tidy(self) -> None:
        """Make room in the tables. This comes at fixed counts, so that the slices do not change the search."""
        self.table.tidy()
        room = self.table.room
        if self.limited and self.visited >= _FIRST_WEIGHING:
            self.weigh_table()
        if self.watchful:
            if self.sightings.room <= 0:
                self.wipe()
            room = min(room, self.sightings.room)
        # A visit adds at most one entry to each, so neither will be overfull by much.
        self.upkeep = self.visited + min(self.visited // 2, max(room, _LEAST_ROOM))

    def weigh_table(self) -> None:
        """In a tree it is quicker to note no sightings, and so to trust only the estimates of the same line."""
        is_tree = int(self.transpositions < _FEW * len(self.table.keys))
        if is_tree != self.is_tree:
            self.is_tree = is_tree
            if self.watchful:
                self.notes = int(self.estimated and not is_tree)
                self.wipe()

    def wipe(self) -> None:
        """Forget the sightings, and so stop trusting the estimates that they vouched for."""
        self.sightings.wipe(self.visited)
        self.table.since = self.visited + 1 if self.notes else NEVER

    # Woven

    def advance(self, budget: int) -> int:
        if not self.compact and self.table.unswept:
            self.table.sweep()
            if self.table.unswept:
                return RUNNING
        self.recall_history()
        stop = self.visited + budget
        while self.visited < stop:
            # 1. Make the next move, and go down unless its worth is plain.
            ply = self.ply + 1
            worth = self.try_next(ply, stop)
            if self.ply == ply:
                continue
            # 2. Back the worth up through every position that it completes.
            base = self.base
            while self.ply >= base and self.completes(worth):
                worth = self.ascend()
            if self.ply < base:
                self.reach = max(self.reach, self.child_reach)
                self.ply = self.base - 1
                if self.base == base and self.concludes(worth):
                    return FOUND
        return RUNNING

    def concludes(self, worth: Any) -> bool:
        """Take the root's worth, and say whether the pass is over. If not, begin to find the best line.

        At each position, the line takes the first move that is worth as much. The table makes this quick.
        """
        if self.following:
            return True
        self.worth, self.following = worth, 1
        if self.tracing:
            self.recorder.close()
        self.restart(self.scale.step(worth, -1), self.scale.step(worth, 1))
        return worth <= self.beat

    def restart(self, alpha: Any, beta: Any) -> None:
        """Search the root with this window, which is held by a mock parent that has the same mover."""
        self.ply, self.side, self.scouting = -1, 1, 0
        self.alpha, self.beta, self.best = alpha, beta, self.scale.lowest

    def try_next(self, ply: int, stop: int) -> Any:
        """Make the next move and `arrive`. A subclass may go on to later moves, until it has visited `stop`."""
        state = self.rules.play(self.state, self.moves[self.cursor]) if ply > self.base else self.root
        return self.arrive(state, ply)

    def floor(self) -> Any:
        """The worth that the next move has to beat."""
        return self.best if not self.compact and self.best > self.alpha else self.alpha

    def arrive(self, state: State, ply: int) -> Any:
        """Descend to the position, or give its worth for the mover in hand."""
        rules, scale = self.rules, self.scale
        self.visited += 1
        alpha, beta = self.floor(), self.beta
        if not self.compact:
            if self.scouting:
                beta = scale.step(alpha, 1)
            self.child_reach, self.child_taint = ply, FAR
        if self.tracing:
            self.recorder.arrive(state, self.moves[self.cursor] if ply > self.base else None)
            self.recorder.window(self.side, scale.score(alpha), scale.score(beta))
        why, worth, key, code, side = self.recognise(state, ply, alpha, beta)
        if why >= TABLE:
            self.note_settled(key, code, ply, why, worth, alpha, beta)
            return worth
        first = len(self.moves)
        is_scored = False
        if self.stands_first and why == OPEN and ply >= self.horizon and self.estimated:
            # Standing on the score is often enough, and then the noisy moves need not be listed.
            worth, is_scored = scale.of(rules.score(state, ply) * self.side, ply), True
            if worth >= beta if rules.side(state, ply) == self.side else worth <= alpha:
                why = NOISY
        if why == OPEN:
            self.prepare_for(state)
            why = self.expand(state, ply)
        if why < FINISHED:
            if not rules.bounded and side == 0:
                side = rules.side(state, ply)
            if ply == 0:
                self.side = self.root_side = side
                if self.tracing:
                    self.recorder.window(side, scale.score(alpha), scale.score(beta))
        if why != OPEN:
            if not (self.stands_first and is_scored):
                worth = scale.of(0 if why == REPEAT else rules.score(state, ply) * self.side, ply)
            self.count_leaf(why)
            if rules.quiesces and why == NOISY and (worth >= beta if side == self.side else worth <= alpha):
                del self.moves[first:]
                why = HORIZON
            if why >= FINISHED:
                self.note_settled(key, code, ply, why, worth, alpha, beta)
                return worth
        if rules.quiesces and side != self.side:
            worth = scale.negated(worth)
        self.descend(state, key, code, side, first, alpha, beta)
        if rules.quiesces and why == NOISY:  # the mover may stand on the score
            self.best, self.reach = worth, ESTIMATED
        return worth

    def count_leaf(self, why: int) -> None:
        self.leaves += 1
        if why != NOISY:
            self.scouting = 0  # it is exact, so needs no second search
        if self.limited and why != FINISHED and why != REPEAT:
            self.child_reach = ESTIMATED
            self.guesses += 1
            if self.watchful and not (self.notes or self.is_tree):
                # Only the estimates of searches that begin from now on are vouched for by the sightings.
                self.notes, self.table.since = 1, self.visited + 1

    def note_settled(
        self, key: Key, code: int, ply: int, why: int, worth: Any, alpha: Any, beta: Any
    ) -> None:
        if self.watchful and self.notes:
            if why == HORIZON:
                self.sightings.note(key, code, 0)
            else:
                self.sightings.is_suspect(key, code, self.depth_at(ply))
        if self.tracing:
            slack = 0 if why < TABLE else 1 if worth >= beta else -1 if worth <= alpha else 0
            self.recorder.leave(self.scale.score(worth) * self.side, why, slack * self.side)

    def depth_at(self, ply: int) -> int:
        return self.horizon - ply if ply < self.horizon else 0

    def recognise(self, state: State, ply: int, alpha: Any, beta: Any) -> tuple[int, Any, Any, int, int]:
        """Try to settle the position without listing its moves.

        Give the reason to stop or OPEN, the worth, the key, its code, and the side or 0 if that was not needed.
        """
        rules, scale = self.rules, self.scale
        why, worth, key, code, side = OPEN, alpha, self.key, 0, 0
        # 1. It has come before.
        if rules.repeats:
            key = rules.key(state)
            code = rules.code_if_needed(key)
            if self.watchful and rules.compiled and self.notes:
                self.sightings.expect(code)
            place = self.line.find(key, code)
            if place and ply:
                why = REPEAT
                if place > self.past + 1:  # the history and the root are on every line
                    self.child_taint = place - self.past - 1
        # 2. Its bounds lie outside the window. Even with no bounds, it cannot beat a quicker infinite win.
        if rules.bounded and why == OPEN:
            why = self.ending(state, ply)
            if why == OPEN:
                side = rules.side(state, ply)
                low, high = rules.bounds(state, side)
                lower, upper = scale.negated(scale.ceiling(-low, ply)), scale.ceiling(high, ply)
                why, worth = self.settle(BOUNDS, ply, side, lower, upper, alpha, beta)
        elif not rules.bounded and abs(alpha[0]) == rules.top and why == OPEN:
            upper = scale.ceiling(rules.top, ply)
            why, worth = self.settle(BOUNDS, ply, self.side, scale.negated(upper), upper, alpha, beta)
        # 3. The table's bounds lie outside the window.
        if self.compact and why == OPEN and rules.is_forced(state):
            code = UNSTORED
        elif why == OPEN and not (self.limited and ply >= self.horizon):
            if not rules.repeats:
                key = rules.key(state)
                code = rules.code_if_needed(key)
            if self.table.knows(key, code):
                if not rules.bounded:
                    side = rules.side(state, ply)
                why, worth = self.consult(ply, side, alpha, beta)
        # 4. The game is over, which is never so of a position in the table.
        if not rules.bounded and why == OPEN and side == 0:
            why = self.ending(state, ply)
        return why, worth, key, code, side

    def consult(self, ply: int, side: int, alpha: Any, beta: Any) -> tuple[int, Any]:
        """Give TABLE and a worth if the record just found leaves nothing to search; or OPEN."""
        table, is_own = self.table, not self.rules.alternates and side == self.side
        height, worth = table.most(ply, is_own)
        if ply == self.base or not (0 <= height <= self.horizon - ply or height == ply - self.horizon - 1):
            return OPEN, worth
        if worth > alpha:
            most, worth = worth, table.least(ply, is_own)
            if worth < beta and worth != most:
                return OPEN, worth
        if self.limited:
            if height < 0 and table.parent() != self.began:
                self.transpositions += 1
                if self.watchful and not table.is_trusted(self.trusted):
                    return OPEN, worth
            self.child_reach = ply + height if height >= 0 else ESTIMATED
        return TABLE, worth

    def settle(self, why: int, ply: int, side: int, lower: Any, upper: Any, alpha: Any, beta: Any) -> Any:
        """Gives `why` and a worth if these bounds, which are for `side`, leave nothing to search; or OPEN."""
        if self.compact or side != self.side:
            lower, upper = self.scale.negated(upper), self.scale.negated(lower)
        if ply == self.base or (alpha < upper and lower < beta and (self.compact or lower != upper)):
            return OPEN, upper
        return why, lower if lower >= beta else upper

    def descend(
        self, state: State, key: Key, code: int, side: int, first: int, alpha: Any, beta: Any
    ) -> None:
        scale = self.scale
        if side != self.side:
            alpha, beta = scale.negated(beta), scale.negated(alpha)
        self.save()
        self.ply += 1
        if self.ply > self.deepest:
            self.deepest = self.ply
        self.state, self.key, self.code, self.side = state, key, code, side
        self.alpha, self.beta, self.best = alpha, beta, scale.lowest
        if self.following and self.ply == self.base:
            self.beta = scale.step(alpha, 1)
        self.first = self.cursor = first
        if self.limited and self.estimated and self.table.slot and self.is_back_on_line():
            self.began = self.table.began()
        else:
            self.began = self.visited
        if not self.compact:
            self.choice, self.reach, self.taint = _STANDS, 0, FAR
            self.scouting = 1 if self.ply == 0 and alpha > scale.lowest else 0  # there is a worth to beat
        self.reorder()
        if self.rules.repeats:
            self.line.push(key, code)
        if self.watchful and self.notes and self.sightings.is_suspect(key, code, self.depth_at(self.ply)):
            self.trusted = self.visited
        if self.tracing:
            self.recorder.open(side, self.moves[first:])

    def is_back_on_line(self) -> bool:
        """Whether the position being entered was last searched by way of the same line, to the same horizon."""
        table = self.table
        return (
            self.ply < self.horizon
            and table.parent() == self.began
            and table.height() == self.ply - self.horizon - 1
        )

    def reorder(self) -> None:
        """Put first the move that was best here before, and then the last to cause a cut-off at this ply."""
        self.ordering.meet(self.ply, self.moves[self.first])
        # Of equally good moves, the line takes the first as given, whatever the table holds.
        if not (self.following and self.ply == self.base):
            self.ordering.promote_killer(self.moves, self.first, self.ply)
            if self.table.slot and self.ply < self.horizon:
                self.ordering.promote(self.moves, self.first, self.table.moves[self.table.slot])

    def prepare_for(self, state: State) -> None:
        """The position is about to be expanded."""

    def completes(self, worth: Any) -> bool:
        """Take the worth of the move just tried, and say whether no other need be."""
        if not self.compact:
            if self.scouting and worth > self.best and self.alpha < worth < self.beta:
                self.scouting = 0  # it beat the null window, so search it again for its worth
                return False
            self.scouting = 1
            # A cut-off rests on its one move alone. At the root, the choice of move rests on all.
            if worth >= self.beta and self.ply > self.base:
                self.reach, self.taint = self.child_reach, self.child_taint
            else:
                if self.limited and self.child_reach > self.reach:
                    self.reach = self.child_reach
                if self.rules.repeats and self.child_taint < self.taint:
                    self.taint = self.child_taint
        self.cursor += 1
        if worth > self.best:
            self.best, self.choice = worth, self.cursor - 1
            if worth >= self.beta:
                return True
        return self.cursor == len(self.moves)

    def ascend(self) -> Any:
        """Return to the parent, with this position's worth as the parent sees it."""
        scale, moves = self.scale, self.moves
        worth, side, trusted, began = self.best, self.side, self.trusted, self.began
        if self.cursor < len(moves):
            self.cutoffs += 1
        self.remember()
        if self.tracing:
            self.recorder.back_up(scale.score(worth) * side)
        if self.following and self.ply == self.base and self.choice != _STANDS:
            self.found.append(moves[self.choice])
            self.root = self.rules.play(self.state, moves[self.choice])
            self.base += 1
        elif self.rules.repeats:
            self.line.pop()
        del moves[self.first :]
        if not self.compact:
            self.child_reach, self.child_taint = self.reach, self.taint
        self.restore()
        if self.limited and self.base > self.ply:  # The mock parent stands for this position from now on.
            self.trusted, self.began = trusted, began
        self.ply -= 1
        return worth if side == self.side else scale.negated(worth)

    def remember(self) -> None:
        if self.limited and self.ply >= self.horizon:
            return
        move, least, most, height = self.moves[self.choice], self.scale.lowest, self.scale.highest, 0
        if self.best >= self.beta:
            self.ordering.note_cutoff(self.ply, move)
        if not (self.rules.repeats and self.taint < self.ply):  # Otherwise it depended on the line.
            if self.best > self.alpha:
                least = later(self.best[0], self.best[1], -self.ply)
            if self.best < self.beta:
                most = later(self.best[0], self.best[1], -self.ply)
        depth = self.horizon - self.ply
        if self.limited:
            height = -1 - depth if self.reach == ESTIMATED else self.reach - self.ply
        parent = self.frames[len(self.frames) - 1][_BEGAN] if self.limited and self.estimated else -1
        work = self.visited - self.began
        self.table.store(self.key, self.code, move, work, self.began, parent, height, depth, least, most)

    def save(self) -> None:
        self.frames.append((
            self.side, self.first, self.cursor, self.code, self.began, self.choice, self.reach, self.taint,
            self.trusted, self.scouting,
        ))  # fmt: skip
        if self.rules.compiled:
            self.states.append(self.state)
            self.keys.append(self.key)
            for worth in (self.alpha, self.beta, self.best):
                self.worths.append(worth)
        else:  # A list takes any tuple, and one call is quicker than five.
            self.states.append((self.state, self.key, self.alpha, self.beta, self.best))

    def restore(self) -> None:
        (
            self.side, self.first, self.cursor, self.code, self.began, self.choice, self.reach, self.taint,
            self.trusted, self.scouting,
        ) = self.frames.pop()  # fmt: skip
        if self.rules.compiled:
            self.state, self.key = self.states.pop(), self.keys.pop()
            self.best, self.beta, self.alpha = self.worths.pop(), self.worths.pop(), self.worths.pop()
        else:
            self.state, self.key, self.alpha, self.beta, self.best = self.states.pop()
