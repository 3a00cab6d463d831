"""Connect Four, after the columns given as --start. A win is worth 22 minus the winner's stones."""

from rumbo import Game
from rumbo.spaces import connect_four


def build(start: str = "") -> Game:
    return connect_four(start)


game = build()
