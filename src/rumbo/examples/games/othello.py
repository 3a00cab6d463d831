"""Othello: close a line of the other's discs between two of yours, and they turn. The score is Black's lead."""

from rumbo import Game, ProblemError

# The cells, row by row, with 1 for Black, -1 for White and 0 for none; and the colour to move.
State = tuple[tuple[int, ...], int]
PASS = "pass"
strategy = "mcts"


def build(size: int = 8) -> Game:
    if size not in (4, 6, 8, 10):
        raise ProblemError("the board's size is 4, 6, 8 or 10")
    names = [f"{letter}{row + 1}" for row in range(size) for letter in "abcdefghij"[:size]]
    cells = {name: cell for cell, name in enumerate(names)}

    def ray(cell: int, down: int, across: int) -> list[int]:
        places = [(cell // size + down * far, cell % size + across * far) for far in range(1, size)]
        return [row * size + column for row, column in places if 0 <= row < size and 0 <= column < size]

    steps = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]
    rays = [[line for step in steps if len(line := ray(cell, *step)) > 1] for cell in range(size * size)]

    def closed(board: tuple[int, ...], line: list[int], colour: int) -> int:
        """How many discs along the line would turn."""
        for count, cell in enumerate(line):
            if board[cell] != -colour:
                return count if board[cell] else 0
        return 0

    def places(board: tuple[int, ...], colour: int) -> list[str]:
        empty = (cell for cell, disc in enumerate(board) if not disc)
        return [names[cell] for cell in empty if any(closed(board, line, colour) for line in rays[cell])]

    def moves(state: State) -> list[str]:
        board, colour = state
        return places(board, colour) or ([PASS] if places(board, -colour) else [])

    def play(state: State, move: str) -> State:
        board, colour = state
        if move == PASS:
            return board, -colour
        after = list(board)
        after[cells[move]] = colour
        for line in rays[cells[move]]:
            for at in range(closed(board, line, colour)):
                after[line[at]] = colour
        return tuple(after), -colour

    def show(state: State) -> str:
        marks = [".XO"[disc] for disc in state[0]]
        rows = [f"{row + 1:2} {' '.join(marks[row * size : (row + 1) * size])}" for row in range(size)]
        return "\n".join([f"   {' '.join('abcdefghij'[:size])}", *rows, "Black is X, and White is O."])

    board, middle = [0] * size**2, size // 2 * (size + 1)
    board[middle] = board[middle - size - 1] = -1
    board[middle - 1] = board[middle - size] = 1
    return Game(
        start=(tuple(board), 1),
        moves=moves,
        play=play,
        turn=lambda state: "Black" if state[1] > 0 else "White",
        players=("Black", "White"),
        score=lambda state: sum(state[0]),
        repeats=False,
        show=show,
    )


game = build()
