"""What every game loop shares: the root, the horizon, the moves in hand, and what makes a leaf."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any

from rumbo.core.types import State
from rumbo.engine.engine import NEVER
from rumbo.engine.parts import Column, Part, inline
from rumbo.games.loops.current_path import PositionStack, position_stack
from rumbo.games.rules.base import Rules, zero
from rumbo.games.trace import FINISHED, HORIZON, NOISY, OPEN, REPEAT, Recorder, Visit

EVERY = -1  # of the root's moves


@dataclass
class Answer:
    """What a finished pass found."""

    worth: Any
    """How good the result is for the root's mover, on the loop's own scale."""
    value: Any
    line: list[Any]
    exact: bool
    depth: int
    tree: Visit | None = None
    choices: int = 0
    """How many moves the root has."""
    values: list[tuple[Any, Any]] = field(default_factory=list)


# Each `yield` asks for `advance` to be called until it gives FOUND.
Passes = Generator[None, None, Answer]


@inline
def keep_line(lines: Column, start: int, end: int, move: Any) -> None:
    """The line from `end` on, with the move that leads to it, replaces that from `start`. Lines run backwards."""
    length = len(lines) - end
    if end > start:
        for at in range(length):
            lines[start + at] = lines[end + at]
        del lines[start + length :]
    lines.append(move)


class Walk(Part):
    """A subclass has `advance(budget)`, and `search`, which aims it.

    A `limited` loop has a horizon. That is woven in as a constant if it is a bool, and not if it is 0 or 1.
    """

    users_fields: tuple[str, ...] = ("root", "state", "key")
    grain = 128
    """How many positions the first compiled slice may visit."""
    tags_codes = False
    """Whether a code tells more than its key does, so that the line must compare the codes too."""
    routine: Callable[[int], int]

    def __init__(self, rules: Rules, root: Any, history: list[Any], limited: bool | int, tracing: bool):
        self.rules, self.limited, self.tracing = rules, limited, tracing
        self.recorder = Recorder(rules)
        self.given = [rules.encode(root)]
        self.root = self.state = self.given[0]
        self.key = zero(rules.key_kind)
        self.code = 0
        self.moves = rules.engine.column(rules.move_kind)  # those of each position on the line, end to end
        self.line = PositionStack(rules) if self.tags_codes else position_stack(rules)
        self.history = rules.engine.column(rules.state_kind)  # what has yet to go on the line
        for state in history if rules.repeats else ():
            self.history.append(rules.encode(state))
        self.past = len(self.history)
        self.horizon = NEVER
        self.only = EVERY  # the one move of the root to try, by its number
        self.choices = 0
        self.deepens_in_vain = 0  # whether the passes so far have been no help in ordering the moves
        self.estimated = 0  # whether this pass has met the horizon
        self.visited = self.leaves = self.cutoffs = self.deepest = 0
        self.guesses = 0  # leaves at the horizon, which only the default search counts

    def advance(self, budget: int) -> int:
        raise NotImplementedError

    def search(self, horizon: int, only: int = EVERY, beat: Any = None) -> Passes:
        """Find the root's value. If its worth is at most `beat`, showing just that is enough."""
        raise NotImplementedError

    # Woven

    def recall_history(self) -> None:
        while self.rules.repeats and len(self.history):
            key = self.rules.key(self.history.pop())
            self.line.push(key, self.rules.code(key))

    def ending(self, state: State, ply: int) -> int:
        """Why the search stops at this position, if that shows without its moves."""
        if self.limited and not self.rules.quiesces and ply >= self.horizon and self.estimated:
            return HORIZON  # Whether the game is over here changes neither the score nor `exact`.
        return FINISHED if self.rules.is_over(state) else OPEN

    def expand(self, state: State, ply: int) -> int:
        """Append the moves to try. Give OPEN, or NOISY past the horizon, or the reason why there are none."""
        return self.expand_at(state, ply, ply == 0)

    def expand_at(self, state: State, ply: int, is_root: bool) -> int:
        moves = self.moves
        first = len(moves)
        if not (self.limited and ply >= self.horizon and self.estimated):
            self.rules.expand(state, moves, is_root)
            if len(moves) == first:
                return FINISHED
        if self.limited and ply >= self.horizon:
            self.estimated = 1
            del moves[first:]
            if self.rules.quiesces:
                self.rules.expand_noisy(state, moves)
            return NOISY if len(moves) > first else HORIZON
        if is_root:
            self.choices = len(moves)
            if self.only != EVERY:
                moves[0] = moves[self.only]
                del moves[1:]
        return OPEN

    def examine(self, state: State, ply: int) -> int:
        """Count the position and `expand` it, as the textbooks do: with no table in between."""
        rules = self.rules
        self.visited += 1
        if ply > self.deepest:
            self.deepest = ply
        if rules.repeats:
            self.key = rules.key(state)
            self.code = rules.code_if_needed(self.key)
            if ply > 0 and self.line.find(self.key, self.code):
                return REPEAT
        why = self.ending(state, ply)
        return self.expand(state, ply) if why == OPEN else why

    # Called from Python

    @property
    def counts(self) -> tuple[int, int, int]:
        return self.visited, self.leaves, self.cutoffs

    def begin(self, horizon: int, only: int) -> None:
        self.horizon, self.only, self.estimated = horizon, only, 0
        self.root = self.given[0]
        while self.rules.repeats and len(self.line) > self.past:
            self.line.pop()
        if self.tracing:
            self.recorder = Recorder(self.rules)

    def prepare(self) -> None:
        """Compile now, before the clock starts."""
        self.routine = self.rules.engine.sliced(self.advance)

    def release(self) -> None:
        """The loop will not run again. Its routine refers to it, so its tables would wait for the collector."""
        vars(self).pop("routine", None)

    def run(self, budget: int) -> int:
        """Call the woven or compiled `advance`."""
        return self.routine(budget)

    def answer(self, worth: Any, score: Any, moves: Any, exact: bool) -> Answer:
        line = self.rules.decode_line(moves)
        depth = min(self.horizon, max(self.deepest, len(line))) if exact else self.horizon
        value = self.rules.decode_score(score)
        return Answer(worth, value, line, exact, depth, self.recorder.root, self.choices)
