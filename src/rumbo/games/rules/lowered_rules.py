"""A game of ordinary functions, as rules for the compiled engine."""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import Any

from rumbo.core.types import State
from rumbo.engine.engine import NEVER, compiled_engine
from rumbo.engine.parts import Column, Fixed
from rumbo.games.game import Game
from rumbo.games.rules.base import Purpose, Rules
from rumbo.games.rules.function_rules import FunctionRules
from rumbo.lowering import primitives as low
from rumbo.lowering.adapter import Adapter, require_pure
from rumbo.lowering.audit import Audit
from rumbo.lowering.calling import Caller, PackedMemory, as_float, as_word, call2, word_at
from rumbo.lowering.entries import STRIDE
from rumbo.lowering.prelude.general import sorted_moves
from rumbo.lowering.program import Program
from rumbo.lowering.roles import Entry, Number, Packed, Rows

Function = Callable[..., Any]
_MAGNITUDE = (1 << 63) - 1

# These are lowered along with the user's functions. Where one raises, the interpreted rules are asked about
# the same state, and raise the error that says why.


def _identity(state: Any) -> Any:
    return state


def _in_range(score: Any) -> Any:
    if score != score:
        raise ValueError
    if not isinstance(score, float) and not -NEVER < score < NEVER:
        low.fail("an integer score must be below 2**60; for a sure win, use math.inf")
    return score


def _listing(moves: Function, order: Function | None) -> Function:
    def listed(state: Any) -> Iterator[Any]:
        if order is None:
            yield from moves(state)
        else:
            yield from sorted_moves(moves(state), lambda move: order(state, move))

    return listed


def _children(game: Game) -> Function:
    moves, play, is_over = game.moves, game.play, game.is_over

    def children(state: Any) -> Iterator[Any]:
        if is_over is None or not is_over(state):
            for move in moves(state):
                yield play(state, move), move

    return children


def _scoring(score: Function) -> Function:
    return lambda state: _in_range(score(state))


def _siding(turn: Function, first: Any, second: Any) -> Function:
    def side(state: Any) -> int:
        player = turn(state)
        if player == first:
            return 1
        if player != second:
            raise ValueError
        return -1

    return side


def _bounding(bounds: Function) -> Function:
    def both(state: Any) -> Iterator[Any]:
        least, most = bounds(state)
        if not least <= most:
            raise ValueError
        yield _in_range(least)
        yield _in_range(most)

    return both


class LoweredGame(Adapter):
    """The program of one game. Call it for rules, and again after they raise `Outgrown`."""

    walk = "children"

    def __init__(self, game: Game, states: Sequence[Any]):
        require_pure(game.key, states)
        self.game, self.python = game, FunctionRules(game)
        for state in states:
            self.python.code(self.python.key(state))  # raises if it cannot be hashed
        program = self._infer(states, game.key)
        if game.key is None and self.state.needs_key:
            program = self._infer(states, _identity)
        self.program = program.load()
        self.program.wander("children", ["key"] if "key" in program.entries else [])

    def __call__(self, purpose: Purpose) -> Rules:
        self.program.encode_all()
        return LoweredRules(self)

    def _infer(self, states: Sequence[Any], key: Function | None) -> Program:
        game, scoring = self.game, self.python.score_of
        self.state = state = Packed(states)
        self.key = Packed([key(each) for each in states], is_key=True) if key else state
        self.move, self.score = Packed(), Number()
        entries = {
            "moves": Entry(_listing(game.moves, game.order), (state,), Rows(self.move), game.moves),
            "children": Entry(_children(game), (state,), Rows(state, self.move), game.play),
            "play": Entry(game.play, (state, self.move), state),
            "score": Entry(_scoring(scoring), (state,), self.score, scoring),
        }
        if game.turn is not None:
            entries["side"] = Entry(_siding(game.turn, *game.players), (state,), int, game.turn)
        if game.is_over is not None:
            entries["is_over"] = Entry(game.is_over, (state,), bool)
        if key is not None:
            entries["key"] = Entry(key, (state,), self.key)
        if game.noisy is not None:
            entries["noisy"] = Entry(_listing(game.noisy, game.order), (state,), Rows(self.move), game.noisy)
        if game.bounds is not None:
            entries["bounds"] = Entry(_bounding(game.bounds), (state,), Rows(self.score), game.bounds)
        return Program(entries)

    def in_python(self, name: str, state: State, *others: Any) -> Any:
        python = self.python
        moves: Any = []
        if name == "children":
            return [(python.play(state, move), move) for move in self.game.legal_moves(state)]
        if name == "bounds":
            return [(bound,) for bound in python.bounds(state, 1)]
        if name == "moves":
            python.expand(state, moves, True)
        elif name == "noisy":
            python.expand_noisy(state, moves)
        else:
            return getattr(python, name)(state, *((0,) if name in ("score", "side") else others))
        return [(move,) for move in moves]


class LoweredRules(Rules, Caller):
    """A float score travels as an integer in the same order: its bits, negated if it is negative."""

    def __init__(self, lowered: LoweredGame):
        self.states, self.keys, self.moves = (
            PackedMemory(role.words) for role in (lowered.state, lowered.key, lowered.move)
        )
        super().__init__(compiled_engine(), self.states.kind, self.keys.kind, self.moves.kind)
        self.lowered = lowered
        for flag in ("alternates", "repeats", "ends", "ranks", "quiesces", "bounded"):
            setattr(self, flag, getattr(lowered.python, flag))
        self.keyed, self.floats = lowered.key is not lowered.state, bool(lowered.score.is_float)
        if self.floats:
            self.top = as_word(inf)
        workspace, routines = lowered.program.workspace, lowered.program.addresses
        self.workspace, self.argument = workspace.address, workspace.arguments
        self.result, self.rows = workspace.result, workspace.rows
        self.guard = Audit(lowered, lowered.program, [self.argument])
        self.follows_sets = lowered.program.orders_sets
        self.move_bytes = Fixed(8 * lowered.move.words)
        self.lister, self.player, self.scorer = routines["moves"], routines["play"], routines["score"]
        self.sider, self.ender, self.keyer, self.noisy_lister, self.bounder = (
            routines.get(name, 0) for name in ("side", "is_over", "key", "noisy", "bounds")
        )

    def _ordered(self, word: int) -> int:
        return -(word & _MAGNITUDE) if self.floats and word < 0 else word

    def failure(self) -> BaseException:
        return self.lowered.failure(self.lowered.program)

    def is_over(self, state: State) -> Any:
        return self.ends and self.ask(self.ender, state) != 0  # type: ignore[attr-defined]

    def side(self, state: State, ply: int) -> int:
        return 1 - 2 * (ply & 1) if self.alternates else self.ask(self.sider, state)

    def score(self, state: State, ply: int) -> Any:
        score = self._ordered(self.ask(self.scorer, state))
        return -score if self.alternates and ply & 1 else score

    def expand(self, state: State, moves: Column, whole: bool) -> None:
        self._extend(moves, self.ask(self.lister, state))

    def expand_noisy(self, state: State, moves: Column) -> None:
        self._extend(moves, self.ask(self.noisy_lister, state))

    def _extend(self, moves: Column, count: int) -> None:
        for row in range(count):
            moves.append(self.moves[self.rows + row * self.move_bytes])

    def play(self, state: State, move: Any) -> Any:
        self.states[self.argument] = state
        self.moves[self.argument + 8 * STRIDE] = move
        call2(self.player, self.workspace, self.argument, self.argument + 8 * STRIDE)
        if word_at(self.workspace) != 0:
            raise self.failure()
        return self.states[self.result]

    def key(self, state: State) -> Any:
        if not self.keyed:
            return state
        self.ask(self.keyer, state)
        return self.keys[self.result]

    def bounds(self, state: State, side: int) -> tuple[Any, Any]:
        self.ask(self.bounder, state)
        least, most = self._ordered(word_at(self.rows)), self._ordered(word_at(self.rows + 8))
        return (least, most) if self.alternates or side > 0 else (-most, -least)

    def encode(self, state: State) -> Any:
        return self.states.value_of(self.lowered.program.fits(self.lowered.state, state))

    def decode_move(self, move: Any) -> Any:
        return self.lowered.program.decode(self.lowered.move, self.moves.words_of(move))

    def decode_score(self, score: Any) -> Any:
        return (as_float(score) if score >= 0 else -as_float(-score)) if self.floats else score
