"""Connect Four on the standard board, seven wide and six high."""

from rumbo.spaces.connect4.game import ConnectFour, Position, connect_four

__all__ = ["ConnectFour", "Position", "connect_four"]
