"""The default search to one horizon: alpha-beta with null windows, a table, and the best guess first."""

from typing import Any

from rumbo.core.status import FOUND, RUNNING
from rumbo.core.types import Key, State
from rumbo.engine.engine import NEVER
from rumbo.games.loops.ordering import Ordering
from rumbo.games.loops.scores import TimedScale
from rumbo.games.loops.sightings import Sightings
from rumbo.games.loops.transposition import AT_LEAST, AT_MOST, Table
from rumbo.games.loops.walk import EVERY, Passes, Walk
from rumbo.games.rules.base import Rules, zero
from rumbo.games.trace import BOUNDS, FINISHED, HORIZON, NOISY, OPEN, REPEAT, TABLE

UNSTORED = -1  # This is the code of a position that is not worth a place in the table.
_STANDS = -1  # This is the choice of a mover who makes none of the noisy moves.
_FIRST_UPKEEP, _LEAST_ROOM = 256, 1 << 15  # positions visited
_WEIGHED_OVER = 1 << 12  # positions visited
_LEAST_HITS = 0.025  # the share of them that the table must settle, to be kept up just short of the horizon


class PVSLoop(Walk):
    """The fields are those of the position in hand, and worths are for its mover.

    Two numbers say what a worth rests on. `reach` is the deepest ply that it needs, or NEVER if it needs an
    estimate. `taint` is the lowest ply of a position that repeated below it, or NEVER if none did.
    """

    compact = False
    frame_words = 10

    def __init__(self, rules: Rules, root: Any, history: list[Any], limited: bool | int, tracing: bool):
        super().__init__(rules, root, history, limited, tracing)
        column = rules.engine.column
        self.watchful = rules.repeats and limited
        self.skims = not rules.quiesces and limited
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
        self.is_sparing = 0  # whether the table has saved too little to be kept up next to the horizon
        self.hits = 0  # the positions that the table has settled since it was last weighed
        self.weighed = 0  # the positions visited by then
        self.notes = 0  # whether sightings are noted, which only an estimate needs

    # Called from Python

    def equipment(self) -> tuple[Any, Any]:
        scale = TimedScale(self.rules.top)
        return scale, Table(self.rules, scale)

    def search(self, horizon: int, only: int = EVERY, beat: Any = None) -> Passes:
        self.begin(horizon, only)
        self.found.clear()
        self.root_side = 1  # This stays if the root is a leaf.
        self.base = self.following = self.reach = self.trusted = 0
        self.is_sparing = self.is_sparing and self.is_last_pass
        if self.watchful:
            self.notes = 0
            self.wipe()
        self.beat = self.scale.lowest if beat is None else beat
        self.aim()
        yield
        value = self.scale.score(self.worth) * self.root_side
        return self.answer(self.worth, value, self.found[:], self.reach != NEVER)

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
        if self.skims and self.is_last_pass and self.visited >= self.weighed + _WEIGHED_OVER:
            self.weigh_table()
        if self.watchful:
            if self.sightings.room <= 0:
                self.wipe()
            room = min(room, self.sightings.room)
        # A visit adds at most one entry to each, so neither will be overfull by much.
        self.upkeep = self.visited + min(self.visited // 2, max(room, _LEAST_ROOM))

    def weigh_table(self) -> None:
        """Where positions seldom come twice, storing those next to the horizon costs more than it saves."""
        self.is_sparing = int(self.hits < _LEAST_HITS * (self.visited - self.weighed))
        self.hits, self.weighed = 0, self.visited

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
            state = self.rules.play(self.state, self.moves[self.cursor]) if ply > self.base else self.root
            worth = self.arrive(state, ply)
            if self.ply == ply:
                if not (self.skims and self.may_skim(ply)):
                    continue
                worth, self.cursor = self.skim(self.state, self.side, self.first, self.beta)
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

    def arrive(self, state: State, ply: int) -> Any:
        """Descend to the position, or give its worth for the mover in hand."""
        rules, scale = self.rules, self.scale
        self.visited += 1
        alpha, beta = self.alpha, self.beta
        if not self.compact:
            if self.best > alpha:
                alpha = self.best
            if self.scouting:
                beta = scale.step(alpha, 1)
            self.child_reach, self.child_taint = ply, NEVER
        if self.tracing:
            self.recorder.arrive(state, self.moves[self.cursor] if ply > self.base else None)
            self.recorder.window(self.side, scale.score(alpha), scale.score(beta))
        why, worth, key, code, side = self.recognise(state, ply, alpha, beta)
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
        if OPEN < why < TABLE:
            if not (self.stands_first and is_scored):
                worth = scale.of(0 if why == REPEAT else rules.score(state, ply) * self.side, ply)
            self.count_leaf(why)
            if rules.quiesces and why == NOISY and (worth >= beta if side == self.side else worth <= alpha):
                del self.moves[first:]
                why = HORIZON
        if why >= FINISHED:
            self.note_settled(key, code, ply, why)
            if self.tracing:
                slack = 0 if why < TABLE else 1 if worth >= beta else -1 if worth <= alpha else 0
                self.recorder.leave(scale.score(worth) * self.side, why, slack * self.side)
        elif self.skims and self.is_sparing and self.may_skim(ply):
            enough = beta if side == self.side else scale.negated(alpha)
            worth = self.glance(state, key, code, side, first, enough)
        else:
            if rules.quiesces and side != self.side:
                worth = scale.negated(worth)
            self.descend(state, key, code, side, first, alpha, beta)
            if rules.quiesces and why == NOISY:  # the mover may stand on the score
                self.best, self.reach = worth, NEVER
        return worth

    def count_leaf(self, why: int) -> None:
        self.leaves += 1
        if why != NOISY:
            self.scouting = 0  # it is exact, so needs no second search
        if self.limited and why != FINISHED and why != REPEAT:
            self.child_reach = NEVER
            self.guesses += 1
            if self.watchful and not self.notes:
                # Only the estimates of searches that begin from now on are vouched for by the sightings.
                self.notes, self.table.since = 1, self.visited + 1

    def note_settled(self, key: Key, code: int, ply: int, why: int) -> None:
        if self.watchful and self.notes:
            if why == HORIZON:
                self.sightings.note(key, code, 0)
            else:
                self.sightings.is_suspect(key, code, max(0, self.horizon - ply))

    def may_skim(self, ply: int) -> bool:
        return ply + 1 == self.horizon and self.estimated > 0 and ply > self.base

    def recognise(self, state: State, ply: int, alpha: Any, beta: Any) -> tuple[int, Any, Any, int, int]:
        """Try to settle the position without listing its moves.

        Give the reason to stop or OPEN, the worth, the key, its code, and the side or 0 if that was not needed.
        """
        rules, scale = self.rules, self.scale
        why, worth, key, code, side = OPEN, alpha, self.key, 0, 0
        # 1. It has come before.
        if rules.repeats:
            key = rules.key(state)
            code = rules.code(key)
            if self.watchful:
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
        elif not rules.bounded and (alpha[0] == rules.top or -beta[0] == rules.top) and why == OPEN:
            upper = scale.ceiling(rules.top, ply)
            why, worth = self.settle(BOUNDS, ply, self.side, scale.negated(upper), upper, alpha, beta)
        # 3. The table's bounds lie outside the window.
        if self.compact and why == OPEN and rules.is_forced(state):
            code = UNSTORED
        elif why == OPEN and not (self.limited and ply + self.is_sparing >= self.horizon):
            if not rules.repeats:
                key = rules.key(state)
                code = rules.code(key)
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
        table, why = self.table, OPEN
        claim, worth = table.claim(ply, self.horizon - ply, side == self.side)
        is_enough = worth <= alpha if claim == AT_MOST else worth >= beta if claim == AT_LEAST else claim > 0
        if is_enough and ply != self.base and not (self.limited and not table.is_trusted(self.trusted)):
            why = TABLE
            if self.limited:
                self.child_reach = table.reach
                self.hits += 1
        return why, worth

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
        self.states.append(self.state)
        self.keys.append(self.key)
        self.save()
        self.ply += 1
        if self.ply > self.deepest:
            self.deepest = self.ply
        self.state, self.key, self.code, self.side = state, key, code, side
        self.alpha, self.beta, self.best = alpha, beta, scale.lowest
        if self.following and self.ply == self.base:
            self.beta = scale.step(alpha, 1)
        self.first = self.cursor = first
        self.began = self.visited
        if not self.compact:
            self.choice, self.reach, self.taint = _STANDS, 0, NEVER
            self.scouting = 1 if self.ply == 0 and alpha > scale.lowest else 0  # there is a worth to beat
        self.reorder()
        if self.rules.repeats:
            self.line.push(key, code)
        if (
            self.watchful
            and self.notes
            and self.sightings.is_suspect(key, code, max(0, self.horizon - self.ply))
        ):
            self.trusted = self.visited
        if self.tracing:
            self.recorder.open(side, self.moves[first:])

    def glance(self, state: State, key: Key, code: int, side: int, first: int, beta: Any) -> Any:
        """Give the worth of a position just short of the horizon, without descending to it or storing it."""
        moves, ply = self.moves, self.horizon - 1
        self.ordering.meet(ply, moves[first])
        self.ordering.promote_killer(moves, first, ply)
        if self.rules.repeats:
            self.line.push(key, code)
            self.sightings.note(key, code, 0)
        if self.tracing:
            self.recorder.open(side, moves[first:])
        worth, last = self.skim(state, side, first, beta)
        if worth >= beta:
            self.ordering.note_cutoff(ply, moves[last])
        if last + 1 < len(moves):
            self.cutoffs += 1
        else:
            self.scouting = 0  # It is exact, so it needs no second search.
        if self.tracing:
            self.recorder.back_up(self.scale.score(worth) * side)
        if self.rules.repeats:
            self.line.pop()
        del moves[first:]
        return worth if side == self.side else self.scale.negated(worth)

    def skim(self, parent: State, side: int, first: int, beta: Any) -> tuple[Any, int]:
        """Try moves that lead to the horizon until one cuts off. Give the best worth and the last move's place.

        The best move is put in that place. Most positions are such leaves, and this is quicker for them than `arrive`.
        """
        rules, moves, ply = self.rules, self.moves, self.horizon
        best, choice, enough = -rules.top, first, self.scale.score(beta)
        self.child_reach, self.child_taint = NEVER, NEVER
        for at in range(first, len(moves)):
            state = rules.play(parent, moves[at])
            place = 0
            if rules.repeats:
                key = rules.key(state)
                code = rules.code(key)
                self.sightings.note(key, code, 0)
                place = self.line.find(key, code)
                if place and place > self.past + 1:
                    self.child_taint = min(self.child_taint, place - self.past - 1)
            score = 0 if place else rules.score(state, ply) * side
            if self.tracing:
                self.recorder.arrive(state, moves[at])
                self.recorder.leave(score * side, REPEAT if place else HORIZON)
            if score > best:
                best, choice = score, at
            if score >= enough and self.scale.of(score, ply) >= beta:
                break
        tried = at + 1 - first
        self.visited += tried
        self.leaves += tried
        self.guesses += tried
        if choice != at:
            moves[at], moves[choice] = moves[choice], moves[at]
        return self.scale.of(best, ply), at

    def reorder(self) -> None:
        """Put first the move that was best here before, and then the last to cause a cut-off at this ply."""
        self.ordering.meet(self.ply, self.moves[self.first])
        # Of equally good moves, the line takes the first as given, whatever the table holds.
        if not (self.following and self.ply == self.base):
            self.ordering.promote_killer(self.moves, self.first, self.ply)
            if self.table.slot and self.ply + self.is_sparing < self.horizon:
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
        worth, side, trusted = self.best, self.side, self.trusted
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
        self.state, self.key = self.states.pop(), self.keys.pop()
        self.restore()
        if self.watchful and self.base > self.ply:
            self.trusted = trusted
        self.ply -= 1
        return worth if side == self.side else scale.negated(worth)

    def remember(self) -> None:
        if self.limited and self.ply + self.is_sparing >= self.horizon:
            return
        move, claim, height = self.moves[self.choice], 0, 0
        if self.best >= self.beta:
            self.ordering.note_cutoff(self.ply, move)
            claim = AT_LEAST
        else:
            claim = AT_LEAST | AT_MOST if self.best > self.alpha else AT_MOST
        if self.rules.repeats and self.taint < self.ply:
            claim = 0  # it depended on the line, so only the move is kept
        if self.limited:
            height = self.ply - self.horizon - 1 if self.reach == NEVER else self.reach - self.ply
        score, tempo = self.best
        work = self.visited - self.began
        self.table.store(self.key, self.code, (work, self.began, height, self.ply, claim, score, tempo), move)

    def save(self) -> None:
        self.frames.append((
            self.side, self.first, self.cursor, self.code, self.began, self.choice, self.reach, self.taint,
            self.trusted, self.scouting,
        ))  # fmt: skip
        for worth in (self.alpha, self.beta, self.best):
            self.worths.append(worth)

    def restore(self) -> None:
        (
            self.side, self.first, self.cursor, self.code, self.began, self.choice, self.reach, self.taint,
            self.trusted, self.scouting,
        ) = self.frames.pop()  # fmt: skip
        self.best, self.beta, self.alpha = self.worths.pop(), self.worths.pop(), self.worths.pop()
