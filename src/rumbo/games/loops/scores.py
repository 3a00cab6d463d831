"""What the default search compares: a worth, which is a score and how soon it comes."""

from typing import Any

from rumbo.engine.parts import Kind, Part, inline

FAR = 1 << 28  # more plies than any line has


@inline
def later(score: Any, tempo: int, plies: int) -> Any:
    """The worth on a `TimedScale` of the same end, so many plies later."""
    return score, tempo - plies if score > 0 else tempo + plies if score < 0 else tempo


class Scale(Part):
    """A worth is the score itself: an integer that already favours quick wins."""

    kind: Kind = "i8"

    def __init__(self, top: Any):
        self.lowest, self.highest = -top, top  # beyond any worth

    def of(self, score: Any, ply: int) -> Any:
        """The worth of a leaf."""
        return score

    def ceiling(self, score: Any, ply: int) -> Any:
        """The most that a position is worth, if its outcome is at most `score`."""
        return score

    def score(self, worth: Any) -> Any:
        return worth

    def negated(self, worth: Any) -> Any:
        return -worth

    def step(self, worth: Any, by: int) -> Any:
        """The next worth above, for 1, or below, for -1."""
        return worth + by


class TimedScale(Scale):
    """A worth is (score, tempo), where the tempo is higher for a quicker win or a slower loss.

    The tempo is an integer, so there are null windows whatever the type of the scores.
    """

    kind = 2

    def __init__(self, top: Any):
        self.lowest, self.highest = (-top, -2 * FAR), (top, 2 * FAR)

    def of(self, score: Any, ply: int) -> Any:
        return score, FAR - ply if score > 0 else ply - FAR if score < 0 else 0

    def ceiling(self, score: Any, ply: int) -> Any:
        return score, FAR - ply if score > 0 else 0

    def score(self, worth: Any) -> Any:
        return worth[0]

    def negated(self, worth: Any) -> Any:
        return -worth[0], -worth[1]

    def step(self, worth: Any, by: int) -> Any:
        return worth[0], worth[1] + by
