"""One whole function that cannot be compiled: a heuristic that formats a float. The moves are the larger part."""

JUMPS = [(x, y) for x in range(-3, 4) for y in range(-3, 4) if abs(x) + abs(y) in (3, 5)]


def build(large):
    far = 330 if large else 15

    def edges(square):
        for right, down in JUMPS:
            x, y = square[0] + right, square[1] + down
            if 0 <= x <= far and 0 <= y <= far and (x * x + 3 * x * y + y) % 7:
                yield (x, y), 9

    def estimate(square):
        return int(float(f"{(2 * far - square[0] - square[1]) * 0.7:.1f}"))

    arguments = {
        "start": (0, 1),
        "is_goal": lambda square: sum(square) == 2 * far - 1,
        "edges": edges,
        "heuristic": estimate,
    }
    return arguments, lambda: None
