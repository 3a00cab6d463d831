"""A memo with long keys: a tour's heuristic keeps the spanning tree of each tuple of towns that are left."""

import random


class Tour:
    def __init__(self, count):
        dice = random.Random(count)
        towns = [(dice.randrange(1000), dice.randrange(1000)) for _ in range(count)]
        self.apart = [[abs(x - u) + abs(y - v) for u, v in towns] for x, y in towns]
        self.trees, self.hits = {}, 0

    def edges(self, state):
        here, left = state
        if not left:
            return [((0, ()), self.apart[here][0])]
        return [((town, left[:at] + left[at + 1 :]), self.apart[here][town]) for at, town in enumerate(left)]

    def tree(self, towns):
        if towns in self.trees:
            self.hits += 1
            return self.trees[towns]
        nearest, total = {town: self.apart[0][town] for town in towns}, 0
        while nearest:
            town = min(nearest, key=nearest.get)
            total += nearest.pop(town)
            for other in nearest:
                nearest[other] = min(nearest[other], self.apart[town][other])
        self.trees[towns] = total
        return total


def build(large):
    count = 19 if large else 7
    tour = Tour(count)
    arguments = {
        "start": (0, tuple(range(1, count))),
        "is_goal": lambda state: state == (0, ()),
        "edges": tour.edges,
        "heuristic": lambda state: tour.tree(state[1]),
    }
    return arguments, lambda: (len(tour.trees), tour.hits)
