"""Classes at the edges of Python's object model, and captured objects of them, for `test_classes.py`."""

import abc
import collections
import dataclasses
import enum
import functools
import types
import typing
from dataclasses import InitVar, dataclass, field


class Cell:
    weight = 5

    def __init__(self, n):
        self.n = n

    def done(self):
        return False


class Sometimes(Cell):
    def __init__(self, n):
        self.n = n
        if n % 2:
            self.weight = 0


class Forgetful(Cell):
    def __init__(self, n):
        if n % 2:
            self.n = n


class Lenient(Cell):
    def __getattr__(self, name):
        return 7


class Nosy(Cell):
    def __getattribute__(self, name):
        return (lambda: True) if name == "done" else object.__getattribute__(self, name)


class Doubling(Cell):
    def __setattr__(self, name, value):
        object.__setattr__(self, name, 2 * value)


class Clamped(Cell):
    @property
    def n(self):
        return self._n

    @n.setter
    def n(self, value):
        self._n = min(value, 1)


class ReadOnly(Cell):
    n = property(lambda self: 9)


class Tripling:
    def __get__(self, owner, cls):
        return self if owner is None else 3 * owner.n


class Described(Cell):
    triple = Tripling()


class Slotted:
    __slots__ = ("__hidden", "n", "unset")

    def __init__(self, n):
        self.n, self.__hidden = n, n + 1

    def hidden(self):
        return self.__hidden


class Overfull(Slotted):
    __slots__ = ()

    def __init__(self, n):
        self.other = n


class Cached(Cell):
    @functools.cached_property
    def twice(self):
        return 2 * self.n

    @functools.cached_property
    def listed(self):
        return [self.n]


def changed_after_caching(n):
    made = Cached(n)
    before = made.twice
    made.n = 100
    return before, made.twice


class Pickled(Cell):
    def __getstate__(self):
        return {"n": 7}


class Contrary(Cell):
    def __eq__(self, other):
        return self.n == other.n

    def __ne__(self, other):
        return self.n > other.n

    def __lt__(self, other):
        return self.n - other.n


class Sized(Cell):
    def __len__(self):
        return self.n - 1


class Truthy(Cell):
    def __bool__(self):
        return self.n


class Left(Cell):
    def __add__(self, other):
        return 1 if isinstance(other, Left) else NotImplemented

    def __sub__(self, other):
        return NotImplemented

    def __rsub__(self, other):
        return 4

    def __iadd__(self, other):
        return NotImplemented

    def __eq__(self, other):
        return False


class Right(Left):
    def __radd__(self, other):
        return 2

    def __eq__(self, other):
        return True


def added_in_place(one, other):
    one += other
    return one


@functools.total_ordering
class Ranked(Cell):
    def __eq__(self, other):
        return self.n == other.n

    def __lt__(self, other):
        return self.n // 2 < other.n // 2


@functools.total_ordering
class Capped(Cell):
    def __eq__(self, other):
        return self.n == other.n

    def __ge__(self, other):
        return self.n // 2 >= other.n // 2


class Everything(type):
    def __instancecheck__(cls, value):
        return True

    def __call__(cls, n):
        return 7


class Anything(Cell, metaclass=Everything):
    pass


class Shape(abc.ABC):
    def __init__(self, n):
        self.n = n

    @abc.abstractmethod
    def area(self): ...


class Square(Shape):
    def area(self):
        return self.n**2


@typing.runtime_checkable
class Numbered(typing.Protocol):
    n: int


@dataclass
class Town:
    n: int
    toll = 5


@dataclass(frozen=True, order=True)
class Spot:
    n: int
    m: int = 1

    @functools.cached_property
    def far(self):
        return self.n + self.m


@dataclass(frozen=True, eq=False)
class Labelled(Spot):
    label: int = 0


@dataclass(frozen=True, slots=True)
class Scaled:
    n: int
    scale: InitVar[int] = 2
    size: int = field(init=False)

    def __post_init__(self, scale):
        object.__setattr__(self, "size", self.n * scale)


@dataclass(frozen=True)
class Thawing:
    n: int

    def __post_init__(self):
        self.n = 9


@dataclass
class Derived:
    n: int
    tags: list = field(default_factory=list)

    def __post_init__(self):
        self.double = 2 * self.n


class Harbour(Town):
    def __init__(self, n, berths):
        super().__init__(n + 1)
        self.berths = berths


class Unasked(Town):
    def __post_init__(self):
        self.n = 9


class Point(typing.NamedTuple):
    x: int
    y: int = 0


class Loose(Point):
    def __eq__(self, other):
        return self.x == other[0]

    __hash__ = None


class Backwards(Point):
    def __iter__(self):
        return iter((self.y, self.x))


class Hiding(Point):
    x = property(lambda self: 7)


class Hand(list):
    def count(self, value):
        return 99


class Pile(list):
    def top(self):
        return self[-1]


class Zeros(dict):
    def __missing__(self, key):
        return 0


class Shout(str):
    def __eq__(self, other):
        return True

    __hash__ = str.__hash__


class Name(str):
    pass


class Metres(int):
    def __add__(self, other):
        return 0


class Colour(enum.Enum):
    NONE, RED, GREEN, BLUE = range(4)


class Level(enum.IntEnum):
    LOW, MIDDLE, HIGH, TOP = range(4)


class Letter(enum.StrEnum):
    A, B = "a", "b"


class Half(float, enum.Enum):
    NONE, ONE = 0.0, 0.5


class Way(Point, enum.Enum):
    UP, DOWN = (0, 1), (0, -1)


class Door(enum.Flag):
    A, B = 1, 2


class Key(enum.Flag):
    A, B = 1, 2


class Bits(enum.IntFlag):
    A, B = 1, 2


class Forgiving(enum.Enum):
    ONLY = 0

    @classmethod
    def _missing_(cls, value):
        return cls.ONLY


class Coded(int, enum.Enum):
    def __new__(cls, code, label):
        member = int.__new__(cls, code)
        member._value_ = label
        return member

    A, B = (0, 10), (1, 20)


def attempted(action, error=Exception):
    try:
        return action()
    except error:
        return -1


def _with(value, **attributes):
    vars(value).update(attributes)
    return value


TOWNS = [Town(0), _with(Town(1), toll=0), Town(2), _with(Town(3), extra=1)]
CELLS = [Cell(0), _with(Cell(1), weight=0), Cell(2), Cell(3)]
PATCHED = [Cell(0), _with(Cell(1), done=lambda: True), Cell(2), Cell(3)]
SPACES = [types.SimpleNamespace(n=n, **({"odd": n} if n % 2 else {})) for n in range(4)]
STALE = [_with(Cached(n), twice=1) for n in range(4)]
STALE_SPOTS = [_with(Spot(n), far=0) for n in range(4)]
SLOTTED = [Slotted(n) for n in range(4)]
LENIENT, NOSY, DESCRIBED = ([cls(n) for n in range(4)] for cls in (Lenient, Nosy, Described))
HANDS, PILES = ([cls([n]) for n in range(4)] for cls in (Hand, Pile))
ZEROS = Zeros({1: 5})
SHOUTS, NAMES = ([cls(letter) for letter in "abcd"] for cls in (Shout, Name))
METRES = [Metres(n) for n in range(4)]
DEFAULTS = [collections.defaultdict(int), collections.defaultdict(lambda: 1)]
ORDERED = [collections.OrderedDict(a=1, b=2), collections.OrderedDict(b=2, a=1)]
WRAPPED = collections.UserList([1])
WAYS, HALVES, CODES, LETTERS = list(Way), list(Half), list(Coded), list(Letter)
replace = dataclasses.replace
