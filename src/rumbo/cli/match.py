"""A person against the engine, in the terminal."""

import re
from typing import Any

from rumbo.cli.output import say, tell
from rumbo.core.text import label, number
from rumbo.engine.engine import INTERPRETED
from rumbo.games import Game, GameResult, best_move

_MOST_LISTED = 30
_LONGEST_PROMPT = 60  # more moves than fit go on a line of their own, once
_HELP = "Type a move, or hint, undo or quit. Case, brackets and commas do not matter."


class Match:
    def __init__(self, game: Game, options: dict[str, Any], person_begins: bool):
        self.game, self.options = game, options
        self.rules = game.rulebook(INTERPRETED, [game.start])("textbook")
        self.states = [game.start]
        self.person = (self.side() if game.legal_moves(game.start) else 1) * (1 if person_begins else -1)

    def run(self) -> None:
        game = self.game
        if game.turn is not None and game.players != (0, 1):
            say(f"You are {label(game.players[self.person < 0])}.")
        say(_HELP)
        while True:
            state = self.states[-1]
            say(f"\n{label(state) if game.show is None else game.show(state)}\n")
            moves = game.legal_moves(state)
            if not moves:
                return say(self.verdict())
            if game.repeats and self.key(state) in map(self.key, self.states[:-1]):
                return say("The position has come back: a draw.")
            if self.side() != self.person:
                move = self.think().move
                say(f"Rumbo plays {label(move)}.")
                self.states.append(game.play(state, move))
            elif not self.ask(moves):
                return say("The game is left unfinished.")

    def ask(self, moves: list[Any]) -> bool:
        """Make the person's move, or take the last one back. Gives False to quit."""
        listed = ", ".join(map(label, moves[:_MOST_LISTED]))
        if len(moves) > _MOST_LISTED:
            listed += ", …"
        prompt = f"Your move [{listed}]: "
        if len(prompt) > _LONGEST_PROMPT:
            say(f"Moves: {listed}")
            prompt = "Your move: "
        while True:
            try:
                typed = input(prompt).strip()
            except EOFError:
                say()
                return False
            meant = [move for move in moves if label(move) == typed]
            meant = meant or [move for move in moves if _words(label(move)) == _words(typed)]
            if meant and len(set(map(label, meant))) == 1:
                self.states.append(self.game.play(self.states[-1], meant[0]))
                return True
            if typed.lower() in ("quit", "q", "exit"):
                return False
            if typed.lower() == "hint":
                say(f"Try {label(self.think().move)}.")
            elif typed.lower() in ("help", "?", ""):
                say(f"{_HELP}\nMoves: {listed}")
            elif typed.lower() != "undo":
                tell(f"{typed!r} is not one of the moves.")
            elif self.undo():
                return True
            else:
                tell("You have no move to take back.")

    def undo(self) -> bool:
        own = [ply for ply in range(len(self.states) - 1) if self.side(ply) == self.person]
        if own:
            del self.states[own[-1] + 1 :]
        return bool(own)

    def think(self) -> GameResult:
        history = self.states[:-1] if self.game.repeats else None
        return best_move(self.game, state=self.states[-1], history=history, **self.options)

    def side(self, ply: int | None = None) -> int:
        ply = len(self.states) - 1 if ply is None else ply
        return self.rules.side(self.rules.encode(self.states[ply]), ply)

    def key(self, state: Any) -> Any:
        return self.rules.key(self.rules.encode(state))

    def verdict(self) -> str:
        score = self.rules.score(self.rules.encode(self.states[-1]), len(self.states) - 1) * self.person
        if score == 0:
            return "A draw."
        margin = abs(self.rules.decode_score(score))
        return ("You win" if score > 0 else "Rumbo wins") + (
            "." if margin == 1 else f", with {number(margin)}."
        )


def _words(text: str) -> list[str]:
    """What is left of a move without its case, brackets, quotes and commas."""
    return re.findall(r"""[^\s,()\[\]{}'"]+""", text.lower())
