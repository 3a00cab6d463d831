"""Scratch fields: cars in a jam are drawn on one grid, which every call wipes and uses again."""

SIDE = 7
# Each car has its line, its length, and whether it lies across.
CARS = [(3, 2, True), (0, 2, True), (1, 3, True), (5, 2, True), (6, 3, True), (2, 2, False), (4, 3, False)]
CARS += [(5, 2, False), (6, 3, False), (0, 2, False), (3, 2, False)]


class Jam:
    def __init__(self, cars):
        self.cars, self.grid, self.moves = cars, [[False] * SIDE for _ in range(SIDE)], []

    def draw(self, places):
        for row in self.grid:
            for column in range(SIDE):
                row[column] = False
        for (line, length, is_across), place in zip(self.cars, places, strict=False):
            for at in range(place, place + length):
                self.grid[line if is_across else at][at if is_across else line] = True

    def successors(self, places):
        self.draw(places)
        self.moves.clear()
        for number, (line, length, is_across) in enumerate(self.cars):
            for step, at in ((-1, places[number] - 1), (1, places[number] + length)):
                if 0 <= at < SIDE and not (self.grid[line][at] if is_across else self.grid[at][line]):
                    self.moves.append((*places[:number], places[number] + step, *places[number + 1 :]))
        return list(self.moves)


def build(large):
    start = (0, 0, 0, 0, 0, 2, 2, 2, 1, 4) if large else (0, 0, 0, 0, 0, 2, 2)
    jam = Jam(CARS[: len(start)])
    arguments = {
        "start": start,
        "is_goal": lambda places: places[0] == SIDE - 2 and places[1] == 5,
        "successors": jam.successors,
    }
    return arguments, lambda: jam.grid
