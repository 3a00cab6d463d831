"""Seeded random games with chance and any number of players, and brute force to hold Rumbo's answers to."""

import math
import random
from fractions import Fraction

from rumbo import Game


def dice_game(seed, players=2, size=18, dice=0.35, exact=False, cycles=False, **parts):
    """A graph of numbered positions, with transpositions, ties, extra turns and chance after chance."""
    rng = random.Random(seed)
    moves, odds = [], []
    for node in range(size):
        others = range(size) if cycles and rng.random() < 0.4 else range(node + 1, min(size, node + 7))
        count = 0 if node and rng.random() < 0.2 else rng.randint(1, 3)
        moves.append(tuple(rng.sample(others, min(count, len(others)))))
        shares = [rng.randint(1, 4) for _ in moves[-1] if dice] if rng.random() < dice else []
        shares = [Fraction(share, sum(shares)) if exact else share / sum(shares) for share in shares]
        odds.append(list(zip(moves[-1], shares, strict=False)))
    turns = [rng.randrange(players) for _ in range(size)]
    scores = [tuple(rng.randint(-5, 5) for _ in range(players)) for _ in range(size)]
    if players < 3:
        scores = [score[0] for score in scores]

    def unless_chance(table):
        def look_up(node):
            if odds[node]:
                raise ValueError("chance moves here")
            return table[node]

        return look_up

    return Game(
        start=0,
        players=players,
        moves=unless_chance(moves),
        turn=unless_chance(turns),
        chance=(lambda node: odds[node]) if dice else None,
        play=lambda node, move: move,
        score=lambda node: scores[node],
        **parts,
    )


def merit(game, state, value):
    seat = game.players.index(game.turn(state)) if game.turn else 0
    return value[seat] if len(game.players) > 2 else -value if seat else value


def expected(game, state, depth=math.inf, line=()):
    """Expectiminimax or max-n. Of equally good moves, a player takes the first."""
    many = len(game.players) > 2
    if game.chance is None and state in line:
        return (0,) * len(game.players) if many else 0
    if game.chance and (outcomes := game.chance(state)):
        pairs = [(p, expected(game, game.play(state, move), depth)) for move, p in outcomes]
        if many:
            return tuple(_total(p * value[seat] for p, value in pairs) for seat in range(len(game.players)))
        return _total(p * value for p, value in pairs)
    if depth <= 0 or not game.moves(state):
        return game.score(state)
    values = [expected(game, game.play(state, move), depth - 1, (*line, state)) for move in game.moves(state)]
    return max(values, key=lambda value: merit(game, state, value))


def _total(numbers):
    """From left to right. Since Python 3.12, `sum` rounds otherwise, which could break a tie another way."""
    total = 0
    for number in numbers:
        total += number
    return total


def in_place(game):
    """The same game on a list of the positions so far, which `play` changes."""

    def on_last(function):
        return function and (lambda line, *others: function(line[-1], *others))

    play = game.play
    names = ("moves", "turn", "score", "chance", "noisy", "bounds")
    return game.replace(
        **{name: on_last(getattr(game, name)) for name in names},
        start=[game.start],
        key=lambda line: line[-1],
        play=lambda line, move: line.append(play(line[-1], move)),
        undo=lambda line, move: line.pop(),
    )
