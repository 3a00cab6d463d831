"""Tilt a board so that its marbles roll, on a bitboard of six rows of eight."""

from rumbo import Problem

FULL = (1 << 48) - 1
LEFT_EDGE = 0x0101_0101_0101
SHIFTS = {
    "north": lambda bits: bits >> 8,
    "south": lambda bits: bits << 8 & FULL,
    "west": lambda bits: (bits & ~LEFT_EDGE) >> 1,
    "east": lambda bits: (bits << 1) & ~LEFT_EDGE & FULL,
}
OPPOSITE = dict(north="south", south="north", west="east", east="west")


def build(large):
    walls = 0x0400_1080_0208

    def tilts(marbles):
        for way, shift in SHIFTS.items():
            rolling = marbles & SHIFTS[OPPOSITE[way]](FULL & ~(walls | marbles))
            yield marbles ^ rolling | shift(rolling), 1, way

    start, home = (0x8100_0018_0041, 0x001C_0014_0400) if large else (0x8000_0000_0001, 0x0000_0C00_0000)
    return Problem(start=start, is_goal=lambda marbles: bin(marbles & ~home).count("1") == 0, edges=tilts)
