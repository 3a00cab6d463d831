"""The shortest round that passes every checkpoint of a building. Breadth-first, on a room and a bit mask."""

import random

CHECKPOINTS = 14


def searches(size=200):
    rng = random.Random(7)
    corridors = [[] for _ in range(size)]
    doors = [(room, rng.randrange(room)) for room in range(1, size)]
    doors += [rng.sample(range(size), 2) for _ in range(size // 2)]
    for a, b in doors:
        corridors[a].append(b)
        corridors[b].append(a)
    bit = {room: 1 << i for i, room in enumerate(rng.sample(range(1, size), min(CHECKPOINTS, size // 4)))}
    everything = sum(bit.values())

    def step(state):
        room, seen = state
        return [(other, seen | bit.get(other, 0)) for other in corridors[room]]

    yield dict(start=(0, 0), is_goal=lambda state: state == (0, everything), successors=step)
