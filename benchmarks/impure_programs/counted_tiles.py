"""Counters: a sliding puzzle as course work has it, with a class that counts what it expands and estimates."""


class Puzzle:
    def __init__(self, side):
        self.side, self.expanded, self.estimates = side, 0, 0

    def edges(self, tiles):
        self.expanded += 1
        blank, found = tiles.index(0), []
        row, column = divmod(blank, self.side)
        for down, right in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            if 0 <= row + down < self.side and 0 <= column + right < self.side:
                moved, other = list(tiles), blank + down * self.side + right
                moved[blank], moved[other] = moved[other], 0
                found.append((tuple(moved), 1))
        return found

    def manhattan(self, tiles):
        self.estimates += 1
        side = self.side
        return sum(
            abs(at // side - tile // side) + abs(at % side - tile % side)
            for at, tile in enumerate(tiles)
            if tile
        )


def build(large):
    start = (2, 3, 11, 14, 1, 0, 7, 6, 8, 4, 9, 10, 5, 13, 15, 12) if large else (1, 4, 2, 3, 7, 5, 6, 8, 0)
    puzzle, goal = Puzzle(4 if large else 3), tuple(sorted(start))
    arguments = {
        "start": start,
        "is_goal": lambda tiles: tiles == goal,
        "edges": puzzle.edges,
        "heuristic": puzzle.manhattan,
    }
    return arguments, lambda: (puzzle.expanded, puzzle.estimates)
