"""2048: slide the tiles, and equal ones merge; then a 2 or a 4 appears. The score is the sum of the tiles."""

from rumbo import Game, ProblemError

# The tiles, row by row, with 0 for none; and how many new ones are still to appear before the next slide.
State = tuple[tuple[int, ...], int]
ROWS = [[4 * row + column for column in range(4)] for row in range(4)]
COLUMNS = [[4 * row + column for row in range(4)] for column in range(4)]
# For each slide, the cells of each line, beginning at the wall that the tiles go to.
LINES = {
    "left": ROWS,
    "right": [row[::-1] for row in ROWS],
    "up": COLUMNS,
    "down": [column[::-1] for column in COLUMNS],
}
strategy = "mcts"


def slid(board: tuple[int, ...], way: str) -> tuple[int, ...]:
    after = [0] * 16
    for line in LINES[way]:
        filled, last = 0, 0
        for cell in line:
            if board[cell] and board[cell] == last:
                after[line[filled - 1]], last = 2 * last, 0
            elif board[cell]:
                after[line[filled]] = last = board[cell]
                filled += 1
    return tuple(after)


def chance(state: State) -> list[tuple[tuple[int, int], float]]:
    board, due = state
    empty = [cell for cell in range(16) if due and not board[cell]]
    return [((cell, tile), odds / len(empty)) for cell in empty for tile, odds in ((2, 0.9), (4, 0.1))]


def moves(state: State) -> list[str]:
    return [way for way in LINES if slid(state[0], way) != state[0]]


def play(state: State, move: str | tuple[int, int]) -> State:
    board, due = state
    if isinstance(move, str):
        return slid(board, move), 1
    after = list(board)
    after[move[0]] = move[1]
    return tuple(after), due - 1


def score(state: State) -> int:
    """A lost board has no empty cell, so the term for them only makes the estimate prefer room."""
    return sum(state[0]) + 16 * state[0].count(0)


def show(state: State) -> str:
    return "\n".join("".join(f"{state[0][cell] or '.':>6}" for cell in row) for row in ROWS)


def build(start: str = "2 0 0 0 / 0 0 0 0 / 0 0 2 0 / 0 0 0 0") -> Game:
    tiles = start.replace("/", " ").replace(",", " ").replace(".", "0").split()
    if len(tiles) != 16 or not all(tile.isdecimal() and int(tile).bit_count() <= 1 for tile in tiles):
        raise ProblemError("a board is 16 tiles, row by row, each 0 or a power of two")
    board = tuple(map(int, tiles))
    return Game(
        start=(board, 0 if any(board) else 2),
        players=1,
        chance=chance,
        moves=moves,
        play=play,
        score=score,
        repeats=False,
        show=show,
    )


game = build()
