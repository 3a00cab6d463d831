"""Sokoban, with frozensets of cells and an enum of directions."""

from enum import Enum

from rumbo import Problem

SMALL = ["#######", "#     #", "# $$. #", "# @ . #", "#######"]
LARGE = ["#########", "#   #   #", "# $ $ . #", "#  $@#. #", "# $  .  #", "#   # . #", "#########"]


class Direction(Enum):
    UP = (-1, 0)
    DOWN = (1, 0)
    LEFT = (0, -1)
    RIGHT = (0, 1)

    def step(self, cell):
        return cell[0] + self.value[0], cell[1] + self.value[1]


def build(large):
    def find(mark):
        level = LARGE if large else SMALL
        return frozenset((r, c) for r, line in enumerate(level) for c, ch in enumerate(line) if ch == mark)

    walls, targets, [player] = find("#"), find("."), find("@")

    def edges(state):
        me, boxes = state
        for direction in Direction:
            ahead = direction.step(me)
            if ahead in walls:
                continue
            if ahead not in boxes:
                yield (ahead, boxes), 1, direction.name.lower()
            elif (beyond := direction.step(ahead)) not in walls and beyond not in boxes:
                yield (ahead, boxes - {ahead} | {beyond}), 1, direction.name

    return Problem(start=(player, find("$")), is_goal=lambda state: state[1] <= targets, edges=edges)
