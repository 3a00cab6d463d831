"""The default search to a far horizon. If lines seldom meet, it searches the last three plies without the table."""

from typing import Any

from rumbo.core.types import State
from rumbo.engine.parts import Part
from rumbo.games.loops.scores import FAR
from rumbo.games.loops.shortcuts import ShortcutLoop
from rumbo.games.loops.walk import EVERY, Passes
from rumbo.games.trace import FINISHED, REPEAT

LEAST_HORIZON = 7  # With a nearer one, glancing would hide the plies at which transpositions first show.
_SPARSE = 0.05  # With fewer transpositions for each position in the table, storing costs more than it saves.
_WELL_ORDERED = (
    0.35  # If the first move makes a lesser share of the cut-offs, the nearer horizons are no guide.
)


class GlancingLoop(ShortcutLoop):
    """It takes a third longer to compile than its base class, so it serves only a search with a far horizon."""

    def __init__(self, *arguments: Any, last_horizon: int):
        super().__init__(*arguments)
        self.last_horizon = last_horizon
        self.glance = Glance(self, Glance(self, None))
        self.is_sparse = 0
        self.refutations = self.first_refutations = 0  # cut-offs, and those by the first move that was tried
        self.glanced_ply = -1  # Positions at this ply are left to `glance`.

    def try_next(self, ply: int, stop: int) -> Any:
        if self.skims and ply == self.glanced_ply and self.estimated and ply > self.base:
            # The window is not a null one, so the move needs no second search.
            self.child_reach, self.child_taint, self.scouting = ply, FAR, 0
            move, first = self.moves[self.cursor], len(self.moves)
            return self.glance.worth(self.state, move, first, ply, self.side, self.floor(), self.beta)
        return super().try_next(ply, stop)

    def remember(self) -> None:
        if self.estimated and self.best >= self.beta:
            self.refutations += 1
            if self.choice == self.first:
                self.first_refutations += 1
        super().remember()

    # Called from Python

    def search(self, horizon: int, only: int = EVERY, beat: Any = None) -> Passes:
        self.choose_ply(horizon)
        return super().search(horizon, only, beat)

    def weigh_table(self) -> None:
        super().weigh_table()
        self.is_sparse = int(self.transpositions < _SPARSE * len(self.table.keys))
        self.deepens_in_vain = self.is_sparse and int(
            self.first_refutations < _WELL_ORDERED * self.refutations
        )
        self.choose_ply(self.horizon)

    def choose_ply(self, horizon: int) -> None:
        """A glance stores no best moves, which a deeper pass would miss if they are any guide."""
        may_glance = self.is_sparse and (horizon == self.last_horizon or self.deepens_in_vain)
        self.glanced_ply = horizon - 2 if may_glance and horizon >= LEAST_HORIZON else -1

    def release(self) -> None:
        super().release()
        vars(self).pop("glance", None)  # It refers to the loop too.


class Glance(Part):
    """One ply of plain alpha-beta, with no table and no frame. Woven code cannot recurse, so each ply is a part."""

    def __init__(self, loop: ShortcutLoop, deeper: Any):
        """`deeper` is the next ply's part, or None if the horizon comes next."""
        self.loop, self.is_last, self.deeper = loop, deeper is None, deeper

    def worth(self, parent: State, move: Any, first: int, ply: int, asker: int, alpha: Any, beta: Any) -> Any:
        """The worth of the move for `asker`, who makes it. `first` is the length of the loop's `moves`."""
        loop = self.loop
        rules, scale, moves = loop.rules, loop.scale, loop.moves
        state, key, code = rules.play(parent, move), loop.key, 0
        loop.visited += 1
        if loop.tracing:
            loop.recorder.arrive(state, move)
            loop.recorder.window(asker, scale.score(alpha), scale.score(beta))
        if rules.repeats:
            key = rules.key(state)
            code = rules.code_if_needed(key)
            if loop.line.has(key, code):
                loop.note_repeat(key, code)
                return self.leaf(0, ply, asker, REPEAT)
        if not rules.is_over(state):
            rules.expand(state, moves, False)
        end = len(moves)
        if end == first:
            return self.leaf(rules.score(state, ply), ply, asker, FINISHED)
        side = -asker if rules.alternates else rules.side(state, ply)
        is_own = not rules.alternates and side == asker
        if rules.repeats and loop.notes:
            loop.sightings.note(key, code, 0)
        loop.ordering.promote_killer(moves, first, ply)
        if loop.tracing:
            loop.recorder.open(side, moves[first:])
        if self.is_last:
            score, choice, last = loop.skim(state, key, side, first, end, beta if is_own else alpha, is_own)
            worth = scale.of(score if is_own else -score, loop.horizon)
        else:
            if rules.repeats:
                loop.line.push(key, code)
            if not is_own:
                alpha, beta = scale.negated(beta), scale.negated(alpha)
            worth, choice = scale.lowest, first
            for last in range(first, end):
                reply = self.deeper.worth(state, moves[last], end, ply + 1, side, alpha, beta)
                if reply > worth:
                    worth, choice = reply, last
                    if reply > alpha:
                        alpha = reply
                        if reply >= beta:
                            break
            if rules.repeats:
                loop.line.pop()
            if not is_own:
                worth = scale.negated(worth)
        if last + 1 < end:
            loop.cutoffs += 1
            loop.ordering.note_cutoff(ply, moves[choice])
        if loop.tracing:
            loop.recorder.back_up(scale.score(worth) * asker)
        del moves[first:]
        return worth

    def leaf(self, score: Any, ply: int, asker: int, why: int) -> Any:
        loop = self.loop
        loop.leaves += 1
        loop.child_reach = max(loop.child_reach, ply)
        if loop.tracing:
            loop.recorder.leave(score, why)
        return loop.scale.of(score * asker, ply)
