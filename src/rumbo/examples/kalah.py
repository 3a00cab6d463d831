"""Kalah: sow a pit's seeds, and move again if the last falls in your store. The score is South's lead."""

from rumbo import Game, ProblemError

# South's pits and store, then North's, in the order of sowing; and whose turn it is, 0 for South.
State = tuple[tuple[int, ...], int]


def build(pits: int = 4, seeds: int = 3) -> Game:
    if pits < 1 or seeds < 1:
        raise ProblemError("Kalah needs at least one pit and one seed")
    half = pits + 1

    def moves(state: State) -> list[int]:
        """Each player's pits count from 1, towards the store."""
        board, player = state
        return [pit for pit in range(pits, 0, -1) if board[player * half + pit - 1]]

    def play(state: State, pit: int) -> State:
        board, player = list(state[0]), state[1]
        first = player * half
        store, other_store = first + pits, half - first + pits
        at = first + pit - 1
        hand, board[at] = board[at], 0
        while hand:
            at = (at + 1) % (2 * half)
            if at != other_store:
                board[at] += 1
                hand -= 1
        opposite = 2 * pits - at
        if first <= at < store and board[at] == 1 and board[opposite]:
            board[store] += 1 + board[opposite]
            board[at] = board[opposite] = 0
        return tuple(board), player if at == store else 1 - player

    def is_over(state: State) -> bool:
        board = state[0]
        return not any(board[:pits]) or not any(board[half : half + pits])

    def score(state: State) -> int:
        """At the end, each keeps the seeds on their own side."""
        board = state[0]
        if is_over(state):
            return sum(board[:half]) - sum(board[half:])
        return board[pits] - board[half + pits]

    def bounds(state: State) -> tuple[int, int]:
        """A seed in a store stays there."""
        board = state[0]
        total = 2 * pits * seeds
        return 2 * board[pits] - total, total - 2 * board[half + pits]

    def show(state: State) -> str:
        board = state[0]

        def row(numbers: "tuple[int, ...] | range", form: str) -> str:
            return "".join(form.format(number) for number in numbers)

        return "\n".join(
            [
                f"North {row(range(pits, 0, -1), '{:3} ')}",
                f"      {row(board[half:-1][::-1], '({:2})')}",
                f" [{board[-1]:2}] {'    ' * pits} [{board[pits]:2}]",
                f"      {row(board[:pits], '({:2})')}",
                f"South {row(range(1, half), '{:3} ')}",
            ]
        )

    return Game(
        start=(((seeds,) * pits + (0,)) * 2, 0),
        moves=moves,
        play=play,
        turn=lambda state: "North" if state[1] else "South",
        players=("South", "North"),
        score=score,
        is_over=is_over,
        bounds=bounds,
        repeats=False,
        show=show,
    )


game = build()
