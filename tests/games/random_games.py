"""Seeded random games, and the plain recursive algorithms to hold Rumbo's to."""

import math
import random

from rumbo import Game


def random_game(seed, size=14, cycles=False, noisy=False, scores=(-2, -1, 0, 1, 2), **parts):
    """A graph of numbered positions, with transpositions, ties and extra turns."""
    rng = random.Random(seed)
    moves = []
    for node in range(size):
        others = range(size) if cycles and rng.random() < 0.5 else range(node + 1, min(size, node + 7))
        count = 0 if node and rng.random() < 0.2 else rng.randint(1, 3)
        moves.append(tuple(rng.sample(others, min(count, len(others)))))
    turns = [rng.randrange(2) for _ in range(size)]
    values = [rng.choice(scores) for _ in range(size)]
    loud = [tuple(move for move in moves[node] if rng.random() < 0.4) for node in range(size)]
    return Game(
        start=0,
        moves=lambda node: moves[node],
        play=lambda node, move: move,
        turn=lambda node: turns[node],
        score=lambda node: values[node],
        noisy=(lambda node: loud[node]) if noisy else None,
        **parts,
    )


def is_min(game, state):
    return game.turn(state) == game.players[1]


def worth(game, state, depth=math.inf, line=(), ply=0):
    """Minimax over (value, tempo) for player 0, who likes a win sooner and a loss later."""
    if ply and state in line:
        return 0, 0
    score = game.score(state)
    own = score, ((score > 0) - (score < 0)) * (1000 - ply)
    moves, options = game.legal_moves(state), []
    if moves and depth <= 0:
        moves, options = game.noisy(state) if game.noisy else [], [own]
    options += [worth(game, game.play(state, move), depth - 1, (*line, state), ply + 1) for move in moves]
    return (min if is_min(game, state) else max)(options, default=own)


def worths(game, depth=math.inf, history=()):
    line = (*history, game.start)
    return {
        m: worth(game, game.play(game.start, m), depth - 1, line, 1) for m in game.legal_moves(game.start)
    }


def random_tree(rng, depth, scores):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(scores)
    return [random_tree(rng, depth - 1, scores) for _ in range(rng.randint(1, 3))]


def alpha_beta(game, state, scored, alpha=-math.inf, beta=math.inf):
    if not game.moves(state):
        scored.append(state)
        return game.score(state)
    for move in game.moves(state):
        value = alpha_beta(game, game.play(state, move), scored, alpha, beta)
        alpha, beta = (alpha, min(beta, value)) if is_min(game, state) else (max(alpha, value), beta)
        if alpha >= beta:
            break
    return beta if is_min(game, state) else alpha


def scout(game, state, scored):
    """Pearl's EVAL."""
    children = [game.play(state, move) for move in game.moves(state)]
    if not children:
        scored.append(state)
        return game.score(state)
    value = scout(game, children[0], scored)
    for child in children[1:]:
        if not is_min(game, state):
            better = holds(game, child, scored, lambda score, value=value: score > value)
        else:
            better = not holds(game, child, scored, lambda score, value=value: score >= value)
        if better:
            value = scout(game, child, scored)
    return value


def holds(game, state, scored, test):
    """Pearl's TEST."""
    if not game.moves(state):
        scored.append(state)
        return test(game.score(state))
    tests = (holds(game, game.play(state, move), scored, test) for move in game.moves(state))
    return all(tests) if is_min(game, state) else any(tests)


def weigh_early(monkeypatch, few, sparse):
    """Make a small search decide, as a large one does, whether its game has few transpositions."""
    monkeypatch.setattr("rumbo.games.loops.pvs._FIRST_UPKEEP", 4)
    monkeypatch.setattr("rumbo.games.loops.pvs._FIRST_WEIGHING", 4)
    monkeypatch.setattr("rumbo.games.loops.pvs._FEW", few)
    monkeypatch.setattr("rumbo.games.loops.glances._SPARSE", sparse)
    monkeypatch.setattr("rumbo.games.loops.glances._WELL_ORDERED", 0.8)
    monkeypatch.setattr("rumbo.games.loops.glances.LEAST_HORIZON", 3)
