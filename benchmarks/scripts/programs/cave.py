"""The least risky way across a cave. Dijkstra, on a dictionary of cells."""

import random


def searches(size=440):
    rng = random.Random(2)
    lines = ["".join(rng.choices("123456789", k=size)) for _ in range(size)]
    risk = {(x, y): int(digit) for y, line in enumerate(lines) for x, digit in enumerate(line)}
    way_out = max(risk)

    def neighbours(position):
        x, y = position
        for step in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]:
            if step in risk:
                yield step, risk[step]

    yield dict(start=(0, 0), is_goal=lambda position: position == way_out, edges=neighbours)
