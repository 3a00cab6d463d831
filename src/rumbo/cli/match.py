"""A person against the engine, in the terminal."""

import re
from random import Random
from typing import Any

from rumbo.cli.output import say, tell
from rumbo.core.text import label, number
from rumbo.games.game import Game
from rumbo.games.playthrough import Player, Playthrough

_MOST_LISTED = 30
_LONGEST_PROMPT = 60  # more moves than fit go on a line of their own, once
_HELP = "Type a move, or hint, undo or quit. Case, brackets and commas do not matter."


class Match:
    def __init__(self, game: Game, engine: Player, place: int | None, dice: Random):
        """The person is the first to move if `place` is 0, and so on round the table. With None, they only watch."""
        self.game, self.engine, self.dice = game, engine, dice
        self.course = Playthrough(game)
        first = 0 if self.course.is_over else self.course.mover or 0
        self.person = None if place is None else (first + place) % len(game.players)

    def run(self) -> None:
        game, course = self.game, self.course
        if self.person is not None:
            if len(game.players) > 2 or (game.turn is not None and game.players != (0, 1)):
                say(f"You are {self.name_of(self.person)}.")
            say(_HELP)
        while True:
            is_over = course.is_over
            if not is_over and course.mover is None:
                say(f"Chance gives {label(course.roll(self.dice))}.")
                continue
            say(f"\n{game.name_of(course.state)}\n")
            if is_over:
                return say(self.verdict())
            if course.mover != self.person:
                self.let_engine_move()
            elif not self.ask(game.legal_moves(course.state)):
                return say("The game is left unfinished.")

    def let_engine_move(self) -> None:
        seat, move = self.course.mover, self.engine.think(self.course).move
        seats = len(self.game.players) - (self.person is not None)
        say(f"Rumbo plays {label(move)}{f' for {self.name_of(seat or 0)}' if seats > 1 else ''}.")
        self.course.make(move)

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
                self.course.make(meant[0])
                return True
            if typed.lower() in ("quit", "q", "exit"):
                return False
            if typed.lower() == "hint":
                say(f"Try {label(self.engine.think(self.course).move)}.")
            elif typed.lower() in ("help", "?", ""):
                say(f"{_HELP}\nMoves: {listed}")
            elif typed.lower() != "undo":
                tell(f"{typed!r} is not one of the moves.")
            elif self.undo():
                return True
            else:
                tell("You have no move to take back.")

    def undo(self) -> bool:
        own = [at for at, seat in enumerate(self.course.movers) if seat == self.person]
        if own:
            self.course.go_back_to(own[-1])
        return bool(own)

    def name_of(self, seat: int) -> str:
        player = self.game.players[seat]
        return f"player {player}" if type(player) is int else label(player)

    def verdict(self) -> str:
        if self.course.has_repeated:
            return "The position has come back: a draw."
        scores = self.course.scores()
        if len(scores) == 1:
            return f"The game is over, with a score of {number(scores[0])}."
        if len(scores) > 2 or self.person is None:
            listed = ", ".join(f"{self.name_of(seat)} {number(score)}" for seat, score in enumerate(scores))
            return f"The game is over. Scores: {listed}."
        score = scores[self.person]
        if score == 0:
            return "A draw."
        margin = "" if abs(score) == 1 else f", with {number(abs(score))}"
        return f"{'You win' if score > 0 else 'Rumbo wins'}{margin}."


def _words(text: str) -> list[str]:
    """What is left of a move without its case, brackets, quotes and commas."""
    return re.findall(r"""[^\s,()\[\]{}'"]+""", text.lower())
