"""The modules, classes, functions and data that generated functions may use."""

# ruff: noqa: F401
import bisect
import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
from collections import Counter, defaultdict, deque
from typing import NamedTuple

import numpy as np


class Colour(enum.Enum):
    RED, GREEN, BLUE = 1, 2, 4

    def following(self):
        return Colour.RED if self is Colour.BLUE else Colour(self.value * 2)


class Level(enum.IntEnum):
    LOW, MIDDLE, HIGH = 0, 1, 2


class Point(NamedTuple):
    x: int
    y: int = 7

    def moved(self, step):
        return Point(self.x + step, self.y - step)


@dataclasses.dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: str = "s"
    note: int = dataclasses.field(default=0, compare=False)

    def __add__(self, other):
        return Card(self.rank + other.rank, other.suit)

    def __rmul__(self, times):
        return Card(self.rank * times, self.suit)

    def __bool__(self):
        return self.rank != 0

    @property
    def worth(self):
        return self.rank + len(self.suit)


@dataclasses.dataclass
class Account:
    balance: int
    history: list = dataclasses.field(default_factory=list)

    def __post_init__(self):
        self.history.append(self.balance)

    def pay(self, amount):
        self.balance -= amount
        self.history.append(amount)
        return self.balance


class Shape:
    sides = 0

    def __init__(self, size):
        self.size = size

    def area(self):
        return self.size + self.sides

    def grow(self, by=1):
        self.size += by
        return self.area()

    @classmethod
    def unit(cls):
        return cls(1)

    @staticmethod
    def twice(number):
        return 2 * number


class Square(Shape):
    sides = 4

    def area(self):
        return super().area() * 3


class Tile(Square):
    def __init__(self, size, sides=5):
        super().__init__(size - 1)
        self.sides = sides

    def __len__(self):
        return self.size % 3


def digits(number, base=3):
    """A generator with a loop, and with a yield after it."""
    number = abs(number) % 100
    while number:
        number, digit = divmod(number, base)
        yield digit
    yield -1


def countdown(number):
    if number > 0:
        yield number
        yield from countdown(number - 1)


def total(items):
    return items[0] + total(items[1:]) if items else 0


@functools.cache
def fibonacci(number):
    return number if number < 2 else fibonacci(number - 1) + fibonacci(number - 2)


def is_even(number):
    return number <= 0 or is_odd(number - 1)


def is_odd(number):
    return number > 0 and is_even(number - 1)


def weigh(first, second=2, /, *rest, scale=3, extra=0):
    return first * scale - second + sum(rest) + extra


def push(items, item):
    items.append(item)
    return len(items)


def positive(number):
    if number <= 0:
        raise ValueError(number)
    return number


def adder(step):
    return lambda number: number + step


LIMIT, RATE, TITLE = 5, 0.25, "b,a c"
PRIMES = [2, 3, 5, 7, 11]
GRID = ["#.a", "B..", "..#"]
EDGES = {0: [1, 2], 1: [], 2: [0, 5, -3]}
PRICES = {"a": 1, "ab": -2, "": 0, "b": 2.5}
CELLS = frozenset({(0, 1), (1, 1), (5, -3)})
SHAPES = [Shape(2), Square(3), Tile(4)]
COLOURS = list(Colour)
EDGE_INTEGERS = (2**31, -(2**31), 2**53 + 1, 2**62, 2**63 - 1, -(2**63), 2**32 - 1)
EDGE_FLOATS = (
    -0.0,
    math.inf,
    -math.inf,
    math.nan,
    5e-324,
    1.7e308,
    2.0**53,
    -(2.0**63),
    0.1,
    2.5,
    1e-7,
    1e16,
)

ARRAYS = {"bool": np.array([[1, 0, 1], [0, 0, 0], [1, 1, 0]], bool)}
for _name in ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"):
    _range = np.iinfo(_name)
    ARRAYS[_name] = np.array([[1, 2, 3], [7, 0, 100], [_range.max, 5, _range.min]], _name)
for _name in ("float16", "float32", "float64"):
    ARRAYS[_name] = np.array([[0.1, 2, -3.5], [7, 0, 0.7], [np.finfo(_name).max, np.inf, np.nan]], _name)

NAMES = {**globals(), **{name.upper(): array for name, array in ARRAYS.items()}}
