"""Arrays in compiled code have NumPy's shapes, classes, views and errors, and can be states."""

import copy
import functools

import numpy as np
import pytest

from rumbo import Game, Problem, best_move, distances, freeze, search
from tests.lowering.agreement import define
from tests.lowering.exactness import refusals

NAMES = {
    "np": np,
    "copy": copy,
    "functools": functools,
    "freeze": freeze,
    "GRID": np.arange(12).reshape(3, 4) * 5 % 7,
    "TURNED": (np.arange(12, dtype=np.int16).reshape(4, 3) % 5).T,
    "TENTHS": np.arange(12).reshape(3, 4) / 10,
    "CUBE": np.arange(24, dtype=np.uint8).reshape(2, 3, 4),
    "MAZE": np.array([list("#..#"), list(".#.."), list("..#.")]),
    "EVERY_OTHER": slice(None, None, 2),
}
BOARD = np.array([[1, 0, 2, 3], [4, 4, -1, 0], [7, 2, 2, 9]], np.int32)
SAMPLES = [(BOARD, 0, 1), (BOARD.T.copy().T, 1, -1), (BOARD[::-1] * 2, 2, 0), (BOARD + 1, 3, 2)]

# Each line is the body of a function of the array `s` and the integers `a` and `b`.
EXACT = r"""
return s[a], s[:, b], s[a:, :b], s[::-1, ::2], s[..., a], s[None, a], s[a, EVERY_OTHER], CUBE[1, a:, ::-b or 1]
return s[s > a], s[[0, a]], s[[0, 1], [a, b]], s[:, [b, a]], s[np.where(s == 2)], s[s[:, 0] > a], s[[]]
return CUBE[[0, 1], :, [a, b]], CUBE[:, [0, 1], [a, b]], CUBE[0, :, [a, b]], CUBE[:, GRID > a], s[GRID % 3, a]
return s.T, np.transpose(CUBE, (b % 2, 2, 1 - b % 2)), CUBE.swapaxes(a, b), s.shape, s.size, s.ndim, list(s.flat)
return np.roll(s, a), np.roll(s, b, axis=a % 2), np.roll(s[1], -a), np.roll(s, (a, b), (0, 1)), np.roll(MAZE, a, 1)
return np.rot90(s, a), np.rot90(CUBE, b, (2, 1)), np.flip(s), np.flip(s, b % 2), np.fliplr(s), np.flipud(TURNED[a:])
return s.reshape(2, -1), s.T.reshape((a + 1, -1)), s.ravel(), s.T.flatten(), np.diag(s), np.trace(np.fliplr(s))
return s + GRID, s * TENTHS[a], s[:, :1] - s[0], -s, 2 - s, s // (a + 1), s > TURNED, abs(s - 5), s + [1, 2, 3, a]
return (s == a) | (GRID != b), ~(s < a), np.where(s > a, s, 0.5), np.maximum(s, GRID), np.isin(s, [a, 4]), a in s
return s.sum(), s.sum(axis=b % 2), s.max(0), np.argmin(s), s.argmax(axis=1), s.mean(), (s > a).any(1), s.prod(0)
return (TENTHS * a).sum(), TENTHS[:, a:].sum(0), (s / 2).sum(), np.count_nonzero(s == a), s.cumsum(b % 2), np.diff(s)
return np.argwhere(s == 2), np.nonzero(s > a), np.flatnonzero(s == a), np.unravel_index(s.argmax() + a, s.shape)
return np.array_equal(s, GRID), np.array_equal(s[:a], s[:b]), np.all(s == s), np.any([x > 9 for x in range(a)])
return s.tobytes(), s.T.tobytes(), (s > a).tobytes(), (s / 2).tobytes(), MAZE[a:].tobytes(), s.tolist(), freeze(s)
return np.zeros((a, 2)), np.ones(a, int), np.full((2, b), a), np.zeros_like(s), np.eye(a), np.arange(a, 7)
return np.array([[a, b], [1, 2]], dtype=np.int8), np.array([s[0], s[a]]), np.array((a, 0.5)), np.asarray(s, s.dtype)
return s.astype(float), (s * 0.7).astype(np.int8), s.astype(bool), np.full_like(s, a + 0.5), np.clip(s, a, 5)
return np.concatenate((s, GRID[a:])), np.concatenate([s, s], axis=1), np.hstack((s[0], [a])), np.vstack([s[1], s])
return np.append(s, a), np.delete(s, a, 1), np.delete(s[0], [a, b]), np.stack([s, s]), np.pad(s, a), s.take([a, 7])
return np.sort(s), np.sort(s, axis=0), np.unique(s), np.argsort(s[a], kind="stable"), s @ GRID.T, s @ s[a], s[0] @ s.T
return MAZE == "#", np.argwhere(MAZE[a:] == "."), ["".join(row) for row in np.rot90(MAZE, a)], np.array(list("ab"))
return str(s), f"{s[a]} {-10 * s.T}", bytes(s), np.frombuffer(s.tobytes(), np.int16), np.ascontiguousarray(s.T)
return np.insert(s[0], a, [b, 8]), np.repeat(s, a), np.unique(s, return_counts=True), np.bincount(s[0], minlength=3)
return list(np.ndenumerate(s[a:])), list(np.ndindex(2, a)), s.item(a), s.item(1, b), bool(s[:1, a] > 1)
t = s.copy() \n t[a, b], t[0, 0] = t[0, 0], t[a, b] \n t[1] = 2.9 \n t[:, 3] = [7, 8, a] \n return t, s
t = s.copy() \n t[0], t[a] = t[a], t[0] \n t[1:] = t[:-1] \n t[:, ::-1] = t \n t[[0, 2]] = t[[2, 0]] \n return t
t = np.copy(s) \n t[t == 2] = a \n t[[0, 0], [1, 1]] = [a, b] \n t[GRID > 4] += 1 \n t.T[a] = -1 \n return t
t = s.copy() \n row = t[1] \n row += a \n t *= 2 \n t.ravel()[a] = 5 \n t.reshape(6, 2)[b].fill(0) \n return t, row
t = s + 1 \n t[:2, :2] = np.rot90(t[:2, :2], a) \n t[2] = np.roll(t[2], b) \n t.sort() \n return t
t = s.flatten() \n t[a], t[b] = t[b], t[a] \n u = t.reshape(s.shape) \n t[11] = 0 \n return u
t = copy.deepcopy([s, GRID]) \n t[0][a, b] = 5 \n u = copy.copy(s) \n u[0] = a \n return t[0], u, s
t = MAZE.copy() \n t[a, b] = "@" \n t[t == "."] = "o" \n return t, np.where(t == "@", ".", t)
x, y = np.where(s == 9) \n t = s.copy() \n t[x, y], t[x - 1, y] = t[x - 1, y], t[x, y] \n return t
x, y = np.argwhere(s == s.max())[0] \n t = s > 0 \n t[x, y] = a \n return t, s[tuple(np.argwhere(s)[a])]
t = s.copy() \n t += 0.5 \n return t
t = s.copy() \n t[a] = [1, 2] \n return t
out = [] \n for k in {a, b}: \n  t = s.copy() \n  t[0, k] = 5 \n  out.append(int(t.sum())) \n return sorted(out)
"""
REFUSED = {
    "s[0, 0] = a": "change a `.copy()`",
    "GRID[0, 0] = a": "change a `.copy()`",
    "s.T[1:][0] += a": "change a `.copy()`",
    r"t = s + 1 \n t.ravel()[a] = 0": "may have shared",
    r"t = s + 1 \n u = t.ravel() \n t[0] = a \n return u": "may have shared",
    r"t = s.astype(np.int8) \n t[0] = s[0] * 100": "would wrap",
    r"t = s[:, :3].copy() \n t[1, ::-1] = t[::-1, 2]": "reads the array that it changes",
    "return (s / 10).sum()": "NumPy's own",
    "return np.argsort(s[1])": "stable",
    "return np.array([x for x in range(a)])": "depends on its items",
    r"t = s.copy() \n for k in {a, b + 5}: \n  t[0, 0] = k \n return t": "order of a set",
    r"t = s.copy() \n g = [(x for x in t.flat)] \n t[0] = a \n return list(g[0])": "change a `.copy()`",
    "return copy.deepcopy([s, s])": "twice",
}


def function_of(body):
    lines = "\n    ".join(body.split(r" \n "))
    return define(f"def f(x):\n    s, a, b = x\n    {lines}\n", **NAMES)


@pytest.mark.parametrize("body", EXACT.strip().splitlines())
def test_arrays_do_what_numpy_does(body):
    assert [error.message for error in refusals(function_of(body), SAMPLES)] == []


@pytest.mark.parametrize("body", REFUSED)
def test_what_numpy_might_do_otherwise_is_refused(body):
    error, *_ = refusals(function_of(body), SAMPLES)
    assert REFUSED[body] in error.message


GOAL = np.arange(6).reshape(2, 3)
STEPS = np.array([[-1, 0], [1, 0], [0, -1], [0, 1]])


def slides(board):
    row, column = np.argwhere(board == 0)[0]
    for name, (r, c) in zip("udlr", STEPS + np.array([row, column]), strict=True):
        if 0 <= r < 2 and 0 <= c < 3:
            child = board.copy()
            child[row, column], child[r, c] = child[r, c], 0
            yield child, 1, name


def outline(result):
    return result.cost, result.actions, freeze(result.path), result.stats.expanded


@pytest.mark.parametrize("key", [lambda board: board.tobytes(), freeze, lambda board: tuple(board.flat)])
def test_an_array_as_a_state(key):
    problem = Problem(
        start=np.array([[3, 4, 5], [0, 1, 2]]),
        goal=GOAL,
        edges=slides,
        key=key,
        heuristic=lambda board: np.sum((board != GOAL) & (board != 0)),
    )
    ours, theirs = (search(problem, compile=compile) for compile in (True, False))
    assert ours.stats.compiled and ours.cost == 21 and outline(ours) == outline(theirs)


def test_distances_give_arrays_back():
    problem = Problem(start=GOAL, edges=slides, key=lambda board: board.tobytes())
    ours, theirs = (distances(problem, compile=compile) for compile in (True, False))
    assert [(freeze(board), board.dtype, cost) for board, cost in ours.items()] == [
        (freeze(board), board.dtype, cost) for board, cost in theirs.items()
    ]


class Lights:
    def __init__(self, lit):
        self.lit = lit

    def __eq__(self, other):
        return np.array_equal(self.lit, other.lit)

    def __hash__(self):
        return hash(self.lit.tobytes())

    def presses(self):
        for row, column in np.ndindex(3, 3):
            after = copy.deepcopy(self)
            after.lit[row, :] ^= True
            after.lit[:, column] ^= True
            after.lit[row, column] ^= True
            yield after


def test_an_array_inside_a_state():
    problem = Problem(start=Lights(np.eye(3, dtype=bool)), is_goal=lambda _: False, successors=Lights.presses)
    ours, theirs = (search(problem, compile=compile) for compile in (True, False))
    assert ours.stats.compiled and ours.stats.expanded == theirs.stats.expanded == 32


def test_a_large_array_whose_bytes_are_the_goal():
    def moves(field):
        return [np.roll(field, 1, axis) for axis in (0, 1)]

    start = np.zeros((40, 40), np.float32)
    start[0, 0] = 0.5
    problem = Problem(
        start=start, goal=np.roll(start, (3, 2), (0, 1)), successors=moves, key=np.ndarray.tobytes
    )
    assert search(problem, compile=True).cost == 5


def test_a_game_on_an_array():
    def score(board):
        lines = np.concatenate([board.sum(0), board.sum(1), [np.trace(board), np.trace(np.fliplr(board))]])
        return int((lines == 3).any()) - int((lines == -3).any())

    def play(board, move):
        after = board.copy()
        after[move] = 1 if board.sum() == 0 else -1
        return after

    game = Game(
        start=np.array([[1, -1, 0], [0, 0, 0], [0, 0, 0]]),
        moves=lambda board: [] if score(board) else [(int(r), int(c)) for r, c in np.argwhere(board == 0)],
        play=play,
        turn=lambda board: int(board.sum()),
        score=score,
        key=lambda board: board.tobytes(),
    )
    ours, theirs = (best_move(game, compile=compile) for compile in (True, False))
    assert ours.stats.compiled and (ours.move, ours.value) == (theirs.move, 1)
