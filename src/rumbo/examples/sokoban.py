"""Sokoban: push every box ($) onto a goal (.). The player is @; * and + are a box and the player on a goal."""

from collections.abc import Iterator

from rumbo import Problem, ProblemError

Cell = tuple[int, int]
State = tuple[Cell, frozenset[Cell]]  # the player, and the boxes
WAYS = {"u": (-1, 0), "d": (1, 0), "l": (0, -1), "r": (0, 1)}


def build(start: str = "#######/#  .  #/# $#$ #/#.  @ #/#######") -> Problem:
    """The level's rows are parted by / or by new lines."""
    rows = start.replace("/", "\n").strip("\r\n").splitlines()
    level = {(y, x): sign for y, row in enumerate(rows) for x, sign in enumerate(row)}
    floor = {cell for cell, sign in level.items() if sign != "#"}
    goals = frozenset(cell for cell, sign in level.items() if sign in ".*+")
    boxes = frozenset(cell for cell, sign in level.items() if sign in "$*")
    players = [cell for cell, sign in level.items() if sign in "@+"]
    if len(players) != 1 or len(boxes) != len(goals):
        raise ProblemError("a level has one player, and as many boxes as goals")

    # The pushes that a lone box needs, found by pulling it from the goals. Elsewhere a box is stuck.
    pushes = dict.fromkeys(goals, 0)
    for y, x in (pulled := list(goals)):
        for dy, dx in WAYS.values():
            if (y + dy, x + dx) in floor - pushes.keys() and (y + 2 * dy, x + 2 * dx) in floor:
                pushes[y + dy, x + dx] = pushes[y, x] + 1
                pulled.append((y + dy, x + dx))

    def moves(state: State) -> Iterator[tuple[State, int, str]]:
        (y, x), boxes = state
        for way, (dy, dx) in WAYS.items():
            step, beyond = (y + dy, x + dx), (y + 2 * dy, x + 2 * dx)
            if step in floor and step not in boxes:
                yield (step, boxes), 1, way
            elif step in boxes and beyond in pushes and beyond not in boxes:
                yield (step, boxes - {step} | {beyond}), 1, way.upper()

    def draw(state: State) -> str:
        def sign(cell: Cell) -> str:
            signs = (
                "@+" if cell == state[0] else "$*" if cell in state[1] else " ." if cell in floor else "##"
            )
            return signs[cell in goals]

        return "\n".join("".join(sign((y, x)) for x in range(len(row))) for y, row in enumerate(rows))

    return Problem(
        start=(players[0], boxes),
        edges=moves,
        is_goal=lambda state: state[1] == goals,
        heuristic=lambda state: sum(pushes.get(box, float("inf")) for box in state[1]),
        show=draw,
    )


problem = build()
