"""A board in one or three words."""

from typing import Any

from rumbo.core.types import State
from rumbo.engine.bits import select, trailing_zeros
from rumbo.engine.parts import Kind, Part
from rumbo.spaces.tiles.board import Board

_LOW_BITS = 0x1111111111111111
_PER_WORD = 12


class Narrow(Part):
    """Up to 16 cells, of four bits each."""

    kind: Kind = "i8"

    def __init__(self, cells: int):
        self.cells = cells

    def pack(self, board: Board) -> Any:
        return sum(tile << 4 * cell for cell, tile in enumerate(board))

    def unpack(self, state: State) -> Board:
        return tuple([self.tile(state, cell) for cell in range(self.cells)])

    def tile(self, state: State, cell: int) -> int:
        return state >> 4 * cell & 15

    def blank(self, state: State) -> int:
        filled = state | state >> 1
        return trailing_zeros(~(filled | filled >> 2) & _LOW_BITS) >> 2

    def slide(self, state: State, tile: int, cell: int, blank: int) -> Any:
        return state ^ tile << 4 * cell ^ tile << 4 * blank


class Wide(Narrow):
    """Up to 25 cells, of five bits each, twelve to a word. The blank's cell comes after the last."""

    kind = 3

    def pack(self, board: Board) -> Any:
        cells = [*board, *[0] * (25 - len(board)), board.index(0)]
        chunks = (cells[at : at + _PER_WORD] for at in range(0, 26, _PER_WORD))
        return tuple(sum(tile << 5 * at for at, tile in enumerate(chunk)) for chunk in chunks)

    def tile(self, state: State, cell: int) -> int:
        word = select(cell < _PER_WORD, state[0], select(cell < 2 * _PER_WORD, state[1], state[2]))
        return word >> cell % _PER_WORD * 5 & 31

    def blank(self, state: State) -> int:
        return state[2] >> 5

    def slide(self, state: State, tile: int, cell: int, blank: int) -> Any:
        gone, come = tile << cell % _PER_WORD * 5, tile << blank % _PER_WORD * 5
        left, entered = cell // _PER_WORD, blank // _PER_WORD
        return (
            state[0] ^ select(left == 0, gone, 0) ^ select(entered == 0, come, 0),
            state[1] ^ select(left == 1, gone, 0) ^ select(entered == 1, come, 0),
            (state[2] & 31 ^ select(left == 2, gone, 0) ^ select(entered == 2, come, 0)) | cell << 5,
        )


def packing_for(cells: int) -> Narrow:
    return Narrow(cells) if cells <= 16 else Wide(cells)
