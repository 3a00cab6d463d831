"""Tic-tac-toe: three in a row. The cells are numbered 1 to 9, row by row."""

from rumbo import Game, ProblemError

Board = tuple[str, ...]
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


def turn(board: Board) -> str:
    return "X" if board.count(".") % 2 else "O"


def moves(board: Board) -> list[int]:
    return [cell + 1 for cell in range(9) if board[cell] == "."]


def play(board: Board, move: int) -> Board:
    cells = list(board)
    cells[move - 1] = turn(board)
    return tuple(cells)


def score(board: Board) -> int:
    for a, b, c in LINES:
        if board[a] == board[b] == board[c] != ".":
            return 1 if board[a] == "X" else -1
    return 0


def show(board: Board) -> str:
    cells = [str(cell + 1) if mark == "." else mark for cell, mark in enumerate(board)]
    return "\n───┼───┼───\n".join(" " + " │ ".join(cells[row : row + 3]) for row in (0, 3, 6))


def build(start: str = ".........") -> Game:
    board = tuple(mark for mark in start.upper() if mark not in " /,")
    if len(board) != 9 or set(board) - set("XO.") or board.count("X") - board.count("O") not in (0, 1):
        raise ProblemError("a board is nine of X, O and '.', as in X../.O./..., and X begins")
    return Game(
        start=board,
        moves=moves,
        play=play,
        turn=turn,
        players=("X", "O"),
        score=score,
        is_over=lambda board: score(board) != 0,
        repeats=False,
        show=show,
    )


game = build()
