"""Games: ordinary Python beside easyAI, and Connect Four beside bitbully."""

import math
import time
from functools import partial

from benchmarks.harness import Job, Timing, command, timed
from benchmarks.inputs import called, data_file

# Connect Four as anyone would write it: a tuple of cells, column by column; the mover; the last cell filled.
WINDOWS = [
    tuple((column + step * across) * 6 + row + step * up for step in range(4))
    for column in range(7)
    for row in range(6)
    for across, up in ((1, 0), (0, 1), (1, 1), (1, -1))
    if column + 3 * across < 7 and 0 <= row + 3 * up < 6
]
THROUGH = [[window for window in WINDOWS if cell in window] for cell in range(42)]
WEIGHTS = [len(windows) for windows in THROUGH]


def drop(state, column):
    cells, mover = list(state[0]), state[1]
    cell = column * 6
    while cells[cell]:
        cell += 1
    cells[cell] = mover
    won = any(cells[a] == cells[b] == cells[c] == cells[d] for a, b, c, d in THROUGH[cell])
    return tuple(cells), -mover, won


def four_score(state):
    cells, mover, won = state
    return -1000 if won else mover * sum(weight * cell for weight, cell in zip(WEIGHTS, cells))  # noqa: B905


def four():
    return {
        "start": ((0,) * 42, 1, False),
        "moves": lambda state: [column for column in range(7) if not state[0][column * 6 + 5]],
        "play": drop,
        "mover_score": four_score,
        "is_over": lambda state: state[2] or all(state[0]),
    }


def tictactoe():
    from rumbo.examples import tictactoe as rules

    return {
        "start": (".",) * 9,
        "moves": rules.moves,
        "play": rules.play,
        "mover_score": lambda board: -abs(rules.score(board)),
        "is_over": lambda board: rules.score(board) != 0 or "." not in board,
    }


def nim():
    from rumbo.examples import nim as rules

    parts = {name: getattr(rules, name) for name in ("moves", "play", "mover_score")}
    return {"start": (3, 5, 7, 9), "is_over": lambda heaps: not any(heaps), **parts}


def noise():
    """No transpositions, scores that predict nothing, and functions that cost next to nothing."""
    return {
        "start": 1,
        "moves": lambda number: [1, 2, 3, 4, 5, 6],
        "play": lambda number, move: (number * 48271 + move * 1000003) % 2147483647,
        "mover_score": lambda number: number * number % 2147483647 % 201 - 100,
        "is_over": lambda number: False,
    }


REPEATS = {9: 8, 24: 8}  # by depth: the short jobs count their best time


def with_rumbo(rules, depth, compile):
    from rumbo import Game, best_move

    game = Game(**rules())
    best_move(game, max_depth=min(depth, 8), compile=compile)  # weaving and compiling are counted apart
    return timed(lambda: best_move(game, max_depth=depth, compile=compile).value, REPEATS.get(depth, 1))


def with_easyai(rules, depth, table):
    """The same functions, with moves unmade rather than copied, which is easyAI's fast way."""
    from easyAI import Negamax, TranspositionTable

    rules = rules()
    moves, play, score, is_over = (rules[name] for name in ("moves", "play", "mover_score", "is_over"))

    class Position:
        def __init__(self):
            self.states = [rules["start"]]

        def possible_moves(self):
            return moves(self.states[-1])

        def make_move(self, move):
            self.states.append(play(self.states[-1], move))

        def unmake_move(self, move):
            self.states.pop()

        def switch_player(self):
            pass

        def is_over(self):
            return is_over(self.states[-1])

        def scoring(self):
            return score(self.states[-1])

        def ttentry(self):
            return self.states[-1]

    def search():
        engine = Negamax(depth, tt=TranspositionTable() if table else None)
        engine(Position())
        return math.trunc(engine.alpha)  # it adds a little to favour quick wins

    return timed(search, REPEATS.get(depth, 1))


def positions(name, count):
    lines = data_file(f"connect4/Test_{name}").read_text().splitlines()
    return [line.split()[0] for line in lines[-count:]]


def solve_with_rumbo(name, count, **options):
    from rumbo import best_move
    from rumbo.spaces import connect_four

    games = positions(name, count)
    for _ in range(
        30
    ):  # Compiling is counted apart, and so is that of the solver that is kept for many calls.
        best_move(connect_four("4455"), compile=True, workers=options.get("workers"))
    return timed(
        lambda: [best_move(connect_four(moves), **options).value * (-1) ** len(moves) for moves in games]
    )


def solve_with_bitbully(name, count, method):
    """It keeps its table from one position to the next, and finds only the value."""
    from bitbully.bitbully_core import BitBullyCore, BoardCore

    games, solver, values = positions(name, count), BitBullyCore(), []
    began = time.perf_counter()
    for moves in games:
        board = BoardCore()
        board.setBoard([int(column) - 1 for column in moves])
        values.append(solver.mtdf(board, 0) if method == "mtdf" else solver.nullWindow(board))
    return Timing(time.perf_counter() - began, values)


def jobs():
    for rules, depth in ((four, 10), (tictactoe, 9), (nim, 24), (noise, 11)):
        entries = {
            "rumbo, compiled": partial(with_rumbo, rules, depth, True),
            "rumbo, interpreted": partial(with_rumbo, rules, depth, False),
            "easyAI, with its table": partial(with_easyai, rules, depth, True),
        }
        if rules is not nim:  # which it cannot finish without one
            entries["easyAI"] = partial(with_easyai, rules, depth, False)
        yield Job(f"python {rules.__name__}, depth {depth}", entries)
    sets = {"L3_R1": 500, "L2_R1": 500, "L2_R2": 500, "L1_R1": 500, "L1_R2": 100, "L1_R3": 8}
    for name, count in sets.items():
        peers = {
            f"bitbully, {how}": partial(solve_with_bitbully, name, count, how)
            for how in ("mtdf", "nullWindow")
        }
        yield Job(
            called(f"connect_four {name}") + f", last {count}",
            {"rumbo": partial(solve_with_rumbo, name, count), **peers},
        )
    for name, count, every in (("L1_R3", 8, False), ("L1_R2", 40, False), ("L1_R2", 40, True)):
        solve = partial(solve_with_rumbo, name, count, every_move=every)
        entries = {"two threads": partial(solve, workers=2), "one": solve}
        yield Job(f"workers, {called(name)}, {'every move' if every else 'best move'}", entries)
    solve = partial(command, "python", "-m", "rumbo", "solve")
    yield Job("command: tictactoe", {"rumbo": partial(solve, "tictactoe")})
    yield Job("command: connect-four", {"rumbo": partial(solve, "connect-four", "--start", "44532211")})
