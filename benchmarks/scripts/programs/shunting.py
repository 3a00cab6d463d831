"""Sort the wagons of a train with three sidings. A*, on a tuple of strings."""

import random

SIDING_LENGTH = 4


def shunt(tracks):
    for source, wagons in enumerate(tracks):
        for count in range(1, min(len(wagons), 3) + 1):
            for target in range(len(tracks)):
                if target == source or (source != 0 and target != 0):
                    continue
                if target != 0 and len(tracks[target]) + count > SIDING_LENGTH:
                    continue
                after = list(tracks)
                after[source] = wagons[:-count]
                after[target] += wagons[-count:]
                yield tuple(after), 2 + count


def searches(size=81):
    length, seed = divmod(size, 10)
    train = "ABCDEFGHIJ"[:length]
    mixed = "".join(random.Random(seed).sample(train, length))

    def wagons_to_move(tracks):
        placed = 0
        while placed < len(tracks[0]) and tracks[0][placed] == train[placed]:
            placed += 1
        return 2 * (len(tracks[0]) - placed) + sum(len(siding) for siding in tracks[1:])

    yield dict(
        start=(mixed, "", "", ""),
        is_goal=lambda tracks: tracks[0] == train,
        edges=shunt,
        heuristic=wagons_to_move,
    )
