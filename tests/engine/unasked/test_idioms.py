"""What course work often does: states that are compared by their text or their hash, error messages, and logging."""

import enum
import hashlib
import logging
import sys
from collections import namedtuple
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pytest

from rumbo import CompileError, Problem, search
from tests.lowering.agreement import check


class Way(enum.Enum):
    UP = 1
    LEFT = "l"


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


@dataclass
class Crate:
    size: int
    labels: list
    secret: int = field(default=0, repr=False)


Pair = namedtuple("Pair", "left right")


class Written:
    def __init__(self, n):
        self.n = n

    def __repr__(self):
        return f"<{self.n}>"


class Spoken(Written):
    def __str__(self):
        return "number " + repr(self)


@pytest.mark.parametrize(
    "make",
    [
        lambda n: Written(n),
        lambda n: Spoken(n),
        lambda n: [Spoken(n), Written(-n)],
        lambda n: Crate(n, ["a", Pair(n, None)], n),
        lambda n: {"a": n, n: (Way.UP, Level.HIGH)},
        lambda n: [Way.UP, Way.LEFT][n % 2],
        lambda n: [Level.LOW, Level.HIGH][n % 2],
    ],
)
def test_the_text_of_objects(make):
    check(lambda n: (str(make(n)) + repr(make(n)) + f"{make(n)} {make(n)!r}").split(), 0, 7, -12)


def walk(make, **parts):
    def steps(state):
        return [make(state.n - 1), make(state.n - 3)]

    return Problem(start=make(9), goal=make(-20), successors=steps, **parts)


def assert_same_search(problem):
    ours, theirs = (search(problem, compile=compile, max_expansions=99) for compile in (True, False))
    assert (ours.cost, ours.stats.generated) == (theirs.cost, theirs.stats.generated)


@pytest.mark.parametrize(
    "same",
    [
        lambda self, other: str(self) == str(other),
        lambda self, other: self.__dict__ == other.__dict__,
        lambda self, other: hash(self) == hash(other),  # Python gives -1 the hash of -2.
        lambda self, other: self.__hash__() == other.__hash__(),
    ],
)
def test_states_that_are_compared_by_text_or_hash(same):
    class Place(Written):
        __eq__ = same

        def __hash__(self):
            return hash((self.n, "here"))

    assert_same_search(walk(Place))


def test_a_captured_set_whose_items_are_hashed_by_a_library():
    class Place(Written):
        def __eq__(self, other):
            return self.n == other.n

        def __hash__(self):
            return hashlib.md5(str(self.n).encode()).digest()[0]

    dear = {Place(n) for n in range(-99, 99, 3)}
    assert_same_search(walk(Place, cost=lambda _, place: 9 if place in dear else 1))


def test_a_library_that_gives_numpys_bool():
    assert_same_search(walk(Counted, cost=lambda _, place: 1 if np.isposinf(place.n) else 2))


@dataclass(frozen=True)
class Counted:
    n: int

    @cached_property
    def digits(self):
        found = []
        for digit in str(abs(self.n)):
            found.append(int(digit))
        return found


def test_a_cached_list_compiles_unless_it_is_changed():
    assert_same_search(walk(Counted, cost=lambda _, place: sum(place.digits)))
    with pytest.raises(CompileError, match="cached"):
        search(walk(Counted, cost=lambda _, place: place.digits.pop()), compile=True)


class Late:
    note = "none"

    def __init__(self, n):
        self.n = n

    def copy(self, n):
        twin = Late.__new__(Late)
        twin.note = self.note + "!"
        twin.n = n
        return twin


def noted(n):
    made = Late(n)
    made.note = "made"
    made.extra = [n]
    return made


def noted_too_late(n):
    made = Late(n)
    both = [made, made]
    made.extra = n
    return hasattr(both[0], "extra")


def test_attributes_that_are_added_to_a_new_object():
    check(lambda n: (noted(n).note, noted(n).extra, noted(n).copy(3).note, Late(n).copy(n + 1).n), 1, 2)
    with pytest.raises(CompileError, match="extra"):
        check(noted_too_late, 1)


class Column:
    def __init__(self, rows):
        self.rows = rows

    def __getitem__(self, index):
        if isinstance(index, slice):
            return [row[0] for row in self.rows[index]], index.stop
        return self.rows[index][0]


def test_a_slice_reaches_the_objects_own_method():
    rows = [[1], [2], [3]]
    check(lambda n: (Column(rows)[:n], Column(rows)[n::-1], Column(rows)[n]), 0, 2, 5)


def stairs(broken):
    def climb(n, way):
        if n == broken:
            print("no way on from", n)
            return None
        if way == "one":
            return n + 1
        elif way == "two":
            return n + 2
        elif way == "away":
            sys.exit(1)
        else:
            print("no such way")

    ways = ["one", "two"]
    return Problem(start=0, goal=300, successors=lambda n: [m for way in ways if (m := climb(n, way))])


@pytest.mark.parametrize("broken", [-1, 0, 5, 200, 298])
def test_a_complaint_is_printed_as_often_as_in_python(broken, switch_at, capsys):
    expected = search(stairs(broken), compile=False)
    printed = capsys.readouterr().out
    switch_at(20)
    result = search(stairs(broken))
    assert (result.path, capsys.readouterr().out) == (expected.path, printed)
    assert result.stats.compiled == (printed == "")


def test_logging_compiles_while_it_is_switched_off(caplog, switch_at):
    logger = logging.getLogger("stairs")

    def climb(n):
        logger.debug("at %s", n)
        return [n + 1]

    problem = Problem(start=0, goal=50, successors=climb)
    for level, lines in (logging.INFO, 0), (logging.DEBUG, 50):
        switch_at(10)
        with caplog.at_level(level, "stairs"):
            assert search(problem).stats.compiled == (lines == 0)
        assert len(caplog.records) == lines
