"""Negative costs: swap a book for a piano as cheaply as can be, where some swaps pay you."""

from rumbo import Problem

SWAPS = {
    "book": {"record": 5, "poster": 0},
    "record": {"poster": -7, "guitar": 15},
    "poster": {"guitar": 30, "drums": 12},
    "guitar": {"piano": 20},
    "drums": {"piano": 10, "guitar": -4},
}

problem = Problem(start="book", goal="piano", edges=SWAPS, negative=True)
