import random


def maze(size, seed, openness=0.1):
    """Rows of '#' and '.', all connected, with a wall round them. `size` is odd."""
    rng = random.Random(seed)
    cells = [["#"] * size for _ in range(size)]
    cells[1][1], stack = ".", [(1, 1)]
    while stack:
        r, c = stack[-1]
        ways = [(r + dr, c + dc) for dr, dc in ((0, 2), (2, 0), (0, -2), (-2, 0))]
        ways = [(y, x) for y, x in ways if 0 < y < size and 0 < x < size and cells[y][x] == "#"]
        if not ways:
            stack.pop()
            continue
        y, x = rng.choice(ways)
        cells[y][x] = cells[(r + y) // 2][(c + x) // 2] = "."
        stack.append((y, x))
    for _ in range(int(openness * size * size)):
        cells[rng.randrange(1, size - 1)][rng.randrange(1, size - 1)] = "."
    return cells
