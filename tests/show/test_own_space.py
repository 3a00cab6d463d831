"""A space that is defined outside Rumbo says how it is drawn, and `show` needs to know nothing else of it."""

from rumbo import Problem, search
from rumbo.show import picture
from rumbo.spaces import Grid


class Knight(Problem):
    drawn_without_trace = True

    def __init__(self):
        self.grid = Grid(walls=[[0] * 5] * 5)
        super().__init__(start=(0, 0), goal=(4, 4), successors=self.leaps)

    def leaps(self, cell):
        cells = [(row, column) for row in range(5) for column in range(5)]
        return [other for other in cells if abs((other[0] - cell[0]) * (other[1] - cell[1])) == 2]

    def name_of(self, state):
        return "abcde"[state[1]] + str(5 - state[0])

    def pictures(self):
        return ["map", "steps"]


def test_a_space_chooses_its_pictures_and_names_its_states():
    result = search(Knight())
    assert "S is a5." in picture(result).svg()  # only a map has this caption
    assert "<img" in result._repr_html_()
    assert "e1" in format(result, "table")
