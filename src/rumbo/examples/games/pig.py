"""Pig: roll a die as often as you dare, and hold to bank the sum; a 1 loses it. The first to the goal wins."""

from rumbo import Game, ProblemError

# The points that each has banked, whose turn it is, the points of this turn, and whether the die is in the air.
State = tuple[tuple[int, ...], int, int, bool]


def build(target: int = 30, players: int = 2) -> Game:
    if target < 1 or players < 2:
        raise ProblemError("Pig needs a target of 1 or more, and at least two players")

    def chance(state: State) -> list[tuple[int, float]]:
        return [(face, 1 / 6) for face in range(1, 7)] if state[3] else []

    def moves(state: State) -> list[str]:
        return ["roll", "hold"] if state[2] else ["roll"]

    def play(state: State, move: str | int) -> State:
        banked, player, points, _ = state
        if move == "roll":
            return banked, player, points, True
        if isinstance(move, int) and move > 1:
            return banked, player, points + move, False
        if move == "hold":
            banked = tuple(own + points if at == player else own for at, own in enumerate(banked))
        return banked, (player + 1) % players, 0, False

    def is_over(state: State) -> bool:
        banked, player, points, _ = state
        return banked[player] + points >= target

    def shares(state: State) -> list[float]:
        """The winner has 1. Before the end, each has a share that grows with their points."""
        banked, player, points, _ = state
        if is_over(state):
            return [float(at == player) for at in range(players)]
        sizes = [target / 2 + own + (points if at == player else 0) for at, own in enumerate(banked)]
        return [size / sum(sizes) for size in sizes]

    def show(state: State) -> str:
        return (
            f"banked {' : '.join(map(str, state[0]))} of {target}; player {state[1]} has {state[2]} at stake"
        )

    return Game(
        start=((0,) * players, 0, 0, False),
        players=players,
        chance=chance,
        moves=moves,
        play=play,
        turn=lambda state: state[1],
        is_over=is_over,
        # Of two players, the score is the first one's lead: 1 for a win, and -1 for a loss.
        score=shares if players > 2 else lambda state: 2 * shares(state)[0] - 1,
        show=show,
    )


game = build()
