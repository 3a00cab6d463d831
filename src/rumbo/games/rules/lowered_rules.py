"""A game of ordinary functions, as rules for the compiled engine."""

from array import array
from collections.abc import Callable, Sequence
from math import inf
from typing import Any

from rumbo.core.errors import CompileError
from rumbo.core.types import State
from rumbo.engine.engine import compiled_engine
from rumbo.engine.parts import Column, Fixed
from rumbo.games.game import Game
from rumbo.games.rules import entries as calls
from rumbo.games.rules.base import Purpose, Rules
from rumbo.games.rules.function_rules import FunctionRules
from rumbo.lowering.adapter import Adapter, require_pure
from rumbo.lowering.audit import Audit
from rumbo.lowering.calling import Caller, PackedMemory, as_float, as_word, call2, call4, word_at
from rumbo.lowering.entries import STRIDE
from rumbo.lowering.model.written import WHOLE_FUNCTIONS
from rumbo.lowering.program import Program
from rumbo.lowering.roles import Entry, Number, Packed, Rows

_MAGNITUDE = (1 << 63) - 1


class LoweredGame(Adapter):
    """The program of one game. Call it for rules, and again after they raise `Outgrown`."""

    walk = "children"

    def __init__(self, game: Game, states: Sequence[Any]):
        require_pure(game.key, states)
        self.game, self.python = game, FunctionRules(game, play=game.undo and game.after)
        for state in states:
            self.python.code(self.python.key(state))  # raises if it cannot be hashed
        program = self._infer(states, game.key)
        if game.key is None and self.state.needs_key:
            program = self._infer(states, calls.identity)
        if game.plays_out and program.orders_sets:
            raise CompileError("a playout picks a move by its place, so go through sorted(...) and not a set")
        self.program = program.load()
        self.program.wander("children", ["key"] if "key" in program.entries else [])

    def __call__(self, purpose: Purpose) -> Rules:
        self.program.encode_all()
        return LoweredRules(self)

    def _infer(self, states: Sequence[Any], key: Callable[[Any], Any] | None) -> Program:
        game, python, score = self.game, self.python, self.python.score_of
        self.state = state = Packed(states)
        self.key = Packed([key(each) for each in states], is_key=True) if key else state
        self.move, self.score = Packed(), Number()
        moves, scores = Rows(self.move), Rows(self.score)
        checked = calls.in_range if game.is_minimax and not game.plays_out else calls.fit_to_be_real
        entries = {
            "moves": Entry(calls.listing(game.moves, game.order), (state,), moves, game.moves),
            "children": Entry(calls.branching(game), (state,), Rows(state, self.move), game.play),
            "play": Entry(calls.copying(game), (state, self.move), state, game.play),
        }
        if python.many:
            entries["scores"] = Entry(calls.scoring_each(score, len(game.players)), (state,), scores, score)
        else:
            entries["score"] = Entry(calls.scoring(score, checked), (state,), self.score, score)
        if game.turn is not None:
            first, last = game.players[0], game.players[-1]
            side = (
                calls.seating(game.turn, game.players)
                if python.many
                else calls.siding(game.turn, first, last)
            )
            entries["side"] = Entry(side, (state,), int, game.turn)
        if game.is_over is not None:
            entries["is_over"] = Entry(game.is_over, (state,), bool)
        if key is not None:
            entries["key"] = Entry(key, (state,), self.key)
        if game.chance is not None:
            entries["outcomes"] = Entry(
                calls.drawing(game.chance), (state,), Rows(self.move, float), game.chance
            )
        if game.noisy is not None:
            entries["noisy"] = Entry(calls.listing(game.noisy, game.order), (state,), moves, game.noisy)
        if game.null_move is not None:
            entries["null"] = Entry(calls.listing_null(game.null_move), (state,), moves, game.null_move)
        if python.bounded:
            entries["bounds"] = Entry(
                calls.bounding(python.bounds_of, checked), (state,), scores, game.bounds
            )
        if game.plays_out:
            ending = Rows(state, int, int, int)
            entries["playout"] = Entry(calls.playing_out(game), (state, int, int), ending, game.play)
        return Program(entries, (WHOLE_FUNCTIONS,))

    def applies(self, name: str, state: State) -> bool:
        if name in ("moves", "side", "noisy", "null"):
            return not self.game.outcomes(state)
        if name in ("score", "scores") and self.game.plays_out:
            return not (self.game.legal_moves(state) or self.game.outcomes(state))
        return True

    def in_python(self, name: str, state: State, *others: Any) -> Any:
        python, game = self.python, self.game
        moves: Any = []
        if name == "children":
            moves = [move for move, _ in game.outcomes(state)] or game.legal_moves(state)
            return [(python.play(state, move), move) for move in moves]
        if name == "bounds":
            return [(bound,) for bound in python.bounds(state, 1)]
        if name == "scores":
            return [(score,) for score in python.scores(state)]
        if name == "moves":
            python.expand(state, moves, True)
        elif name in ("noisy", "null"):
            getattr(python, f"expand_{name}")(state, moves)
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
        for flag in (
            "alternates",
            "repeats",
            "ends",
            "ranks",
            "quiesces",
            "bounded",
            "has_chance",
            "many",
            "seats",
        ):
            setattr(self, flag, getattr(lowered.python, flag))
        self.alone = lowered.python.alone
        self.keyed, self.floats = lowered.key is not lowered.state, bool(lowered.score.is_float)
        if self.floats:
            self.top = as_word(inf)
        workspace, routines = lowered.program.workspace, lowered.program.addresses
        self.workspace, self.argument = workspace.address, workspace.arguments
        self.result, self.rows = workspace.result, workspace.rows
        self.guard = Audit(lowered, lowered.program, [self.argument])
        self.follows_sets = lowered.program.orders_sets
        self.move_bytes = Fixed(8 * lowered.move.words)
        self.state_bytes = Fixed(8 * lowered.state.words)
        self.lister, self.player = routines["moves"], routines["play"]
        self.scorer = routines["scores" if self.many else "score"]
        self.drawer, self.null_lister, self.finisher = (
            routines.get(name, 0) for name in ("outcomes", "null", "playout")
        )
        self.sider, self.ender, self.keyer, self.noisy_lister, self.bounder = (
            routines.get(name, 0) for name in ("side", "is_over", "key", "noisy", "bounds")
        )

    def _ordered(self, word: int) -> int:
        return -(word & _MAGNITUDE) if self.floats and word < 0 else word

    def failure(self) -> BaseException:
        return self.lowered.failure(self.lowered.program)

    def is_over(self, state: State) -> Any:
        return self.ends and self.ask(self.ender, state) != 0

    def side(self, state: State, ply: int) -> int:
        if self.alone:
            return 1
        return 1 - 2 * (ply & 1) if self.alternates else self.ask(self.sider, state)

    def score(self, state: State, ply: int) -> Any:
        score = self._ordered(self.ask(self.scorer, state))
        return -score if self.alternates and ply & 1 else score

    def expand(self, state: State, moves: Column, whole: bool) -> None:
        self._extend(moves, self.ask(self.lister, state))

    def expand_noisy(self, state: State, moves: Column) -> None:
        self._extend(moves, self.ask(self.noisy_lister, state))

    def expand_null(self, state: State, moves: Column) -> None:
        self._extend(moves, self.ask(self.null_lister, state))

    def expand_chance(self, state: State, moves: Column, probabilities: Column) -> None:
        for row in range(self.ask(self.drawer, state)):
            address = self.rows + row * (self.move_bytes + 8)
            moves.append(self.moves[address])
            probabilities.append(as_float(word_at(address + self.move_bytes)))

    def real(self, score: Any) -> Any:
        if self.floats:
            return as_float(score) if score >= 0 else -as_float(-score)
        return float(score)

    def write_scores(self, state: State, ply: int, reals: Column, at: int) -> None:
        if self.many:
            self.ask(self.scorer, state)
            for seat in self.seats:
                reals[at + seat] = self.real(self._ordered(word_at(self.rows + 8 * seat)))
        else:
            reals[at] = self.real(self.score(state, ply))

    def playout(self, state: State, luck: int, most: int) -> tuple[Any, int, int, int]:
        self.states[self.argument] = state
        call4(self.finisher, self.workspace, self.argument, luck, most, 0)
        if word_at(self.workspace) != 0:
            raise self.failure()
        rest = self.rows + self.state_bytes
        return self.states[self.rows], word_at(rest), word_at(rest + 8), word_at(rest + 16)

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

    def decode_line(self, moves: Sequence[Any]) -> list[Any]:
        words = array("q", [word for move in moves for word in self.moves.words_of(move)])
        return self.lowered.program.decode_all(self.lowered.move, words)

    def decode_score(self, score: Any) -> Any:
        return self.real(score) if self.floats else score

    def decode_real(self, real: Any) -> Any:
        return real + 0.0 if self.floats or self.has_chance else int(real)
