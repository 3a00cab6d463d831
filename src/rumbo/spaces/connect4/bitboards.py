"""Sets of cells as bits: seven to a column, from the bottom up, of which the top one is always clear."""

from rumbo.engine.parts import inline

COLUMNS, ROWS, CELLS = 7, 6, 42
BOTTOM = sum(1 << 7 * column for column in range(COLUMNS))
BOARD = BOTTOM * 0b111111
ODD_ROWS, EVEN_ROWS = BOTTOM * 0b010101, BOTTOM * 0b101010  # counting from 1
CENTRE = 0b111111 << 21
_LIDS = BOTTOM << ROWS
_SIDEWAYS = (6, 7, 8)  # the shifts along a row and the two diagonals


@inline
def playable(stones: int) -> int:
    return stones + BOTTOM & BOARD


@inline
def completions(own: int) -> int:
    """The cells, empty or not, that would make four with these."""
    cells = own << 1 & own << 2 & own << 3
    for step in _SIDEWAYS:
        cells |= own << step & own << 2 * step & (own << 3 * step | own >> step)
        cells |= own >> step & own >> 2 * step & (own >> 3 * step | own << step)
    return cells & BOARD


@inline
def has_four(own: int) -> bool:
    pairs = own & own >> 1
    fours = pairs & pairs >> 2
    for step in _SIDEWAYS:
        pairs = own & own >> step
        fours |= pairs & pairs >> 2 * step
    return fours != 0


@inline
def above(cells: int) -> int:
    """The cells that lie above any of these, in the same column."""
    cells |= _LIDS
    return ~(cells ^ cells - BOTTOM) & BOARD


@inline
def columns_of(cells: int) -> int:
    lids = cells + BOARD & _LIDS
    return lids - (lids >> ROWS)


@inline
def mirrored(cells: int) -> int:
    """The mirror image of the cells, from left to right. It includes the spare bit on top of each column."""
    image = cells & 127 << 21
    for column in (0, 1, 2):
        image |= (
            cells & 127 << 7 * column
        ) << 42 - 14 * column | cells >> 42 - 14 * column & 127 << 7 * column
    return image
