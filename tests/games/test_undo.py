"""A game whose `play` changes the state has the answers of one that copies, and leaves the state as it was."""

import signal

import pytest

from rumbo import CompileError, Game, ProblemError, best_move
from tests.games.dice_games import dice_game, in_place
from tests.games.random_games import random_game


def summary(result):
    return result.value, result.line, result.exact, result.values, result.stats.visited


@pytest.mark.parametrize("strategy", [None, "minimax", "alphabeta", "scout", "sss", "mcts:40"])
def test_the_answers_and_counts_are_those_of_copying(strategy):
    for seed in range(30):
        games = [random_game(seed, 12, cycles=seed % 2, noisy=seed % 3 == 0)]
        if strategy in (None, "minimax", "mcts:40"):
            games.append(dice_game(seed, 1 + seed % 4, 10, cycles=seed % 5 == 0 and seed % 4 < 2))
        for game in games:
            changing, options = (
                in_place(game),
                {"max_depth": (None, 3)[seed % 2], "every_move": seed % 4 == 0},
            )
            result = best_move(changing, strategy, history=[[5]], trace=True, **options)
            plain = best_move(game, strategy, history=[5], trace=True, **options)
            assert summary(result) == summary(plain)
            assert [visit.state[-1] for visit in result.trace] == [visit.state for visit in plain.trace]
            assert changing.start == [0]


class Board:
    """Tic-tac-toe, in the manner of python-chess."""

    def __init__(self):
        self.cells, self.turn, self.stack = [0] * 9, 1, []

    def push(self, cell):
        self.cells[cell] = self.turn
        self.turn = -self.turn
        self.stack.append(cell)

    def pop(self):
        self.cells[self.stack.pop()] = 0
        self.turn = -self.turn

    def winner(self):
        cells = self.cells
        for a, b, c in (
            (0, 1, 2),
            (3, 4, 5),
            (6, 7, 8),
            (0, 3, 6),
            (1, 4, 7),
            (2, 5, 8),
            (0, 4, 8),
            (2, 4, 6),
        ):
            if cells[a] == cells[b] == cells[c] != 0:
                return cells[a]
        return 0


def noughts(**changes):
    return Game(
        start=Board(),
        moves=lambda board: [cell for cell in range(9) if not board.cells[cell]],
        play=Board.push,
        undo=Board.pop,
        turn=lambda board: board.turn,
        players=(1, -1),
        score=Board.winner,
        is_over=Board.winner,
        key=lambda board: tuple(board.cells),
    ).replace(**changes)


@pytest.mark.parametrize("strategy", [None, "mcts:3000"])
def test_an_object_compiles_and_is_shared_among_workers(strategy):
    game = noughts()
    game.start.push(0)
    plain, fast = (best_move(game, strategy, compile=way) for way in (False, True))
    assert summary(plain) == summary(fast) and plain.move == 4 and fast.stats.compiled
    assert best_move(game, strategy, workers=2, compile=False).move == 4
    assert game.start.stack == [0]


@pytest.mark.parametrize("strategy", [None, "sss", "mcts"])
@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_the_state_is_put_back_whatever_stops_the_search(strategy, error):
    for name, function in (("play", Board.push), ("score", Board.winner)):
        calls = iter(range(10**9))

        def failing(*arguments, function=function, calls=calls):
            if next(calls) == 77:
                raise error
            return function(*arguments)

        game = noughts(**{name: failing})
        with pytest.raises(error):
            best_move(game, strategy, compile=False)
        assert vars(game.start) == vars(Board())


@pytest.mark.parametrize("strategy", [None, "mcts"])
@pytest.mark.parametrize("by_signal", [False, True])
def test_the_state_is_put_back_if_play_is_stopped_after_it_has_changed_it(strategy, by_signal):
    calls = iter(range(10**9))

    def push(board, cell):
        board.push(cell)
        if next(calls) == 9:
            if not by_signal:
                raise KeyboardInterrupt
            signal.raise_signal(signal.SIGINT)

    game = noughts(play=push)
    with pytest.raises(KeyboardInterrupt):
        best_move(game, strategy, compile=False)
    assert vars(game.start) == vars(Board())


def test_the_state_is_as_given_while_progress_is_reported_and_after_a_limit():
    game, seen = noughts(), []
    result = best_move(
        game, "minimax", max_seconds=0.05, compile=False, progress=lambda _: seen.append(game.start.stack[:])
    )
    assert result.reason == "max_seconds" and not any(seen) and vars(game.start) == vars(Board())


def test_mistakes_are_named():
    with pytest.raises(ProblemError, match="needs key="):
        noughts(key=None)
    with pytest.raises(ProblemError, match="undo did not take the moves back"):
        best_move(noughts(undo=lambda board, move: None), max_depth=2)
    with pytest.raises(ProblemError, match="must change the state in place"):
        best_move(noughts(play=lambda board, move: Board()))


def test_python_chess_serves_as_it_is():
    chess = pytest.importorskip("chess")
    board = chess.Board(fen := "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")  # Morphy's mate in two
    game = Game(
        start=board,
        moves=lambda board: board.legal_moves,
        play=chess.Board.push,
        undo=chess.Board.pop,
        key=chess.Board.epd,
        mover_score=lambda board: -int(board.is_checkmate()),
    )
    result = best_move(game, max_depth=3)
    assert (result.move.uci(), result.value, board.fen(), board.move_stack) == ("a1a6", 1, fen, [])
    with pytest.raises(CompileError, match="legal_moves"):
        best_move(game, max_depth=3, compile=True)
