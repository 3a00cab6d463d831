"""Random road maps whose roads do not cross, with estimates that never overestimate."""

from math import isqrt
from string import ascii_uppercase

from rumbo.exercises.dice import Dice
from rumbo.exercises.paths.road_map import RoadMap

_CELL, _JITTER = 10, 1
Cell = tuple[int, int]


def random_map(dice: Dice, size: int, inconsistent: bool) -> RoadMap:
    """The states stand on a loose grid, with S on the left and G on the right."""
    rows = max(2, isqrt(size + size // 8) - (size >= 12 and size < 20))
    columns = -(-size // rows)
    cells = sorted(dice.shuffled((x, y) for x in range(columns) for y in range(rows))[:size])
    others = dice.shuffled([letter for letter in ascii_uppercase if letter not in "SG"][: size - 2])
    start = dice.choice([cell for cell in cells if cell[0] == cells[0][0]])
    goal = dice.choice([cell for cell in cells if cell[0] == cells[-1][0]])
    names = {cell: "S" if cell == start else "G" if cell == goal else others.pop() for cell in cells}
    roads: dict[str, dict[str, int]] = {name: {} for name in sorted(names.values())}
    for one, other in _joined(dice, cells):
        roads[names[one]][names[other]] = roads[names[other]][names[one]] = dice.between(1, 9)
    positions = {
        name: (_CELL * x + dice.between(-_JITTER, _JITTER), _CELL * y + dice.between(-_JITTER, _JITTER))
        for (x, y), name in names.items()
    }
    return RoadMap(
        {name: sorted(heads.items()) for name, heads in roads.items()},
        "S",
        ["G"],
        dict(_estimates(dice, roads, inconsistent)),
        dict(sorted(positions.items())),
    )


def _joined(dice: Dice, cells: list[Cell]) -> list[tuple[Cell, Cell]]:
    """Pairs of neighbours: enough to join up all that can be joined, and some more that make cycles."""
    pairs = []
    for x in range(cells[-1][0] + 1):
        for y in range(max(y for _, y in cells) + 1):
            diagonal = dice.choice([((x, y), (x + 1, y + 1)), ((x, y + 1), (x + 1, y))])
            pairs += [((x, y), (x + 1, y)), ((x, y), (x, y + 1)), diagonal]
    islands = {cell: cell for cell in cells}
    spare, chosen = dice.between(max(2, len(cells) // 5), len(cells) // 2 + 1), []
    for one, other in dice.shuffled(pair for pair in pairs if pair[0] in islands and pair[1] in islands):
        if islands[one] != islands[other]:
            islands = {cell: islands[one] if at == islands[other] else at for cell, at in islands.items()}
        elif spare:
            spare -= 1
        else:
            continue
        chosen.append((one, other))
    return chosen


def _estimates(dice: Dice, roads: dict[str, dict[str, int]], inconsistent: bool) -> dict[str, int]:
    """A share of each true distance. An inconsistent heuristic is nearly exact at some states, and poor at others."""
    distances = _relaxed(roads, {name: 0 if name == "G" else 9 * len(roads) for name in roads})
    estimates = {}
    for name, distance in distances.items():
        low, high = dice.choice([(10, 35), (90, 100)]) if inconsistent else (45, 100)
        estimates[name] = -(-distance * dice.between(low, high) // 100)
    return estimates if inconsistent else _relaxed(roads, estimates)


def _relaxed(roads: dict[str, dict[str, int]], values: dict[str, int]) -> dict[str, int]:
    """Lower the values until none is more than the cost of a road above its neighbour's."""
    while True:
        lower = {
            name: min([values[name], *(cost + values[head] for head, cost in heads.items())])
            for name, heads in roads.items()
        }
        if lower == values:
            return values
        values = lower
