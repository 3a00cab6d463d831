"""Objects mean in compiled code what they mean in Python, or they are refused at the user's line."""

import copy
import dataclasses
import math

import pytest

from rumbo import CompileError, Problem, search
from tests.lowering import sample_classes
from tests.lowering.agreement import define
from tests.lowering.exactness import refusals

EXACT = """
    TOWNS[n].toll, TOWNS[n] == Town(1), Town(n).toll, hasattr(TOWNS[n], "extra"), getattr(SPACES[n], "odd", -1)
    CELLS[n].weight, Cell(n).weight, Sometimes(n).weight, PATCHED[n].done(), hasattr(Cell(n), "mro")
    CELLS[n].weight, hasattr(CELLS[n], "n"), getattr(CELLS[n], "absent", 3), STALE[n].twice
    LENIENT[1].absent + n, HANDS[0].count(n), PILES[1].top()
    Clamped(n).n, Cached(n).twice, Spot(n).far, Square(n).area(), isinstance(Square(n), Shape)
    Slotted(n).hidden(), SLOTTED[n].hidden(), hasattr(SLOTTED[n], "unset"), attempted(lambda: Shape(n).n, TypeError)
    Contrary(n) != Contrary(1), Contrary(n) < Contrary(1), [Contrary(n)] != [Contrary(1)]
    Loose(n, 1) == (n, 2), Loose(n, 1) != (n, 2), (n, 2) == Loose(n, 1), Loose(n, 1) != Loose(n, 2)
    attempted(lambda: len(Sized(n))), attempted(lambda: bool(Sized(n))), attempted(lambda: not Truthy(n))
    Left(n) + Right(n), Right(n) + Left(n), Left(n) + Left(n), 1 + Right(n), Left(n) - Right(n)
    Left(n) == Right(n), Left(n) != Right(n), Left(n) in [Right(n)], added_in_place(Left(n), Left(n))
    Ranked(n) > Ranked(2), Ranked(n) <= Ranked(2), Ranked(n) >= Ranked(3), Ranked(n) != Ranked(2)
    Capped(n) > Capped(2), Capped(n) <= Capped(2), Capped(n) < Capped(3), max(Capped(2), Capped(n)).n
    Labelled(1, 1, n) == Labelled(1, 1, 0), Labelled(1, 1, n) < Labelled(1, 1, 9), Labelled(n) == Spot(n)
    len({Labelled(1, 1, k) for k in range(4 * n)}), replace(Labelled(n), label=2).label
    Scaled(n).size, Scaled(n, 5).size, Derived(n).double, Derived(n) == Derived(1), Derived(n).tags
    Harbour(n, 2).n, Harbour(n, 2) == Harbour(n, 3), Unasked(n).n, Point(n)._replace(y=2), Point(*[n] * 2).y
    isinstance(Point(n), tuple), type(Point(n)) is Point, Point(n) == (1, 0), {(1, 0): 5}.get(Point(n))
    PILES[n][0], len(PILES[n]), isinstance(PILES[n], list), NAMES[n] == "b", ORDERED[n % 2] == ORDERED[0]
    Colour(n) in Colour, Colour(True).name, Colour["RED"].value + n
    bool(Colour(n)), bool(Level(n)), Colour(n) == 1, Level(n) == 1, Level(n) + 1, attempted(lambda: Colour(2 * n).name)
    LETTERS[n % 2] == "a", LETTERS[n % 2] + "c", HALVES[n % 2] == 0.5, not HALVES[n % 2], HALVES[n % 2] * 2
    Cached(n).listed, "%s" % HALVES[n % 2] == "Half.A", f"{HALVES[n % 2]}".lower(), f"{LETTERS[n % 2]}".lower()
    WAYS[n % 2].y, WAYS[n % 2][1], WAYS[n % 2] == (0, 1), [*WAYS[n % 2]], len(WAYS[n % 2])
    (Door(n) | Door.A).value, Door.A in Door(n), (1 | Bits(n)) is Bits(3), (Bits(n) & 2).value, Bits(n) + 1
    {2**62: 1, **{k: k for k in range(30)}}.get(2.0**62 + n), (0.0 * n) ** -math.inf
    attempted(lambda: (1.7e308 + n) ** 1.7e308)
"""
REFUSED = {
    "Forgetful(n).n": "not always set",
    "getattr(Lenient(n), 'absent', 1)": "its own `__getattr__`",
    "NOSY[n].done()": "its own `__getattribute__`",
    "Doubling(n).n": "`__setattr__`",
    "ReadOnly(n).n": "has no place",
    "Overfull(n).other": "has no place",
    "Thawing(n).n": "an assignment to `.n`",
    "Described(n).triple": "which is a Tripling",
    "DESCRIBED[n].triple": "which is a Tripling",
    "PATCHED[n].done()": "in place of the method",
    "changed_after_caching(n)": "the cached `twice`",
    "Cached(n).listed.pop()": "the cached `listed`",
    "STALE_SPOTS[n].far": "not what it would be now",
    "Left(n) - Left(n)": "`-` between Left and Left",
    "NOSY[1].done()": "its own `__getattribute__`",
    "ZEROS[3]": "its own `__missing__`",
    "Anything(n)": "metaclass has its own",
    "isinstance(n, Anything)": "a test of its own",
    "isinstance(1, Anything)": "a test of its own",
    "isinstance(Cell(n), Numbered)": "a test of its own",
    "isinstance(Point(n) if n else (1, 2), Point)": "keep to one class",
    "attempted(lambda: (Point(n) if n else (1, 2)).x)": "now a plain tuple",
    "type(n if n > 1 else n > 0)": "keep to one class",
    "type(iter([n]))": "of an iterator",
    "[*Backwards(n, 5)]": "its own `__iter__`",
    "HANDS[n].count(0)": "its own `count`",
    "isinstance(PILES[n], Pile)": "keep to one class",
    "hasattr(PILES[n], 'top')": "keep to one class",
    "ZEROS[n]": "its own `__missing__`",
    "SHOUTS[n] == 'z'": "its own `__eq__`",
    "type(NAMES[n]) is str": "keep to one class",
    "METRES[n] + 1": "a Metres",
    "DEFAULTS[n % 2].default_factory": "different defaults",
    "WRAPPED == [n]": "its own `__eq__`",
    "Door(n) | Key.A": "a bitwise operator between",
    "attempted(lambda: Bits(4 + n).value)": "no member with this value",
    "attempted(lambda: Forgiving(n).value)": "no member with this value",
    "CODES[n % 2] + 1": "extends int in a way of its own",
    "copy.copy(Pickled(n)).n": "its own `__getstate__`",
    "Hiding(n).x": "its own `x`",
    "divmod(Cell(n), 2)": "`divmod` of anything",
    "'%s' % HALVES[n % 2].value == '0.5'": "formatted text",
}


def function_of(expression):
    return define(f"def f(n):\n    return {expression}\n", **vars(sample_classes), copy=copy, math=math)


@pytest.mark.parametrize("expression", [line.strip() for line in EXACT.strip().splitlines()])
def test_objects_do_what_they_do_in_python(expression):
    assert refusals(function_of(expression), range(4)) == []


@pytest.mark.parametrize("expression", REFUSED)
def test_what_is_not_modelled_is_refused(expression):
    error, *_ = refusals(function_of(expression), range(4))
    assert REFUSED[expression] in error.message
    assert error.line and (error.file.startswith("<cell") or error.file == sample_classes.__file__)


class Place:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return isinstance(other, Place) and self.n == other.n

    def __hash__(self):
        return hash(self.n)


class Visited(Place):
    def __init__(self, n):
        self.n, self.before = n, n - 1


class Strict(Place):
    __hash__ = Place.__hash__

    def __eq__(self, other):
        return type(other) is type(self) and self.n == other.n


class Stricter(Strict):
    pass


@dataclasses.dataclass(unsafe_hash=True)
class Noted:
    n: int


def noted(n):
    made = Noted(n)
    object.__setattr__(made, "note", 1)
    return made


@pytest.mark.parametrize(("start", "make"), [(Place(0), Visited), (Strict(0), Stricter), (noted(0), Noted)])
def test_states_are_one_just_when_eq_says_so(start, make):
    first = type(start)
    problem = Problem(
        start=start, goal=first(9), successors=lambda s: [make((s.n + 1) % 10), first(s.n * 2 % 8)]
    )
    plain, compiled = (search(problem, compile=compile) for compile in (False, True))
    assert (compiled.status, compiled.cost) == (plain.status, plain.cost)
    assert compiled.stats.expanded == plain.stats.expanded


def test_states_with_different_ideas_of_equality_are_refused():
    problem = Problem(start=Place(0), goal=Place(2), successors=lambda s: [Strict(s.n + 1)] * (s.n < 3))
    with pytest.raises(CompileError, match="may make equal"):
        search(problem, compile=True)


def test_a_state_keeps_the_sign_of_zero_and_is_still_one_state():
    problem = Problem(
        start=(0, 0.0),
        successors=lambda s: [(s[0] + 1, -0.0), (s[0] + 1, 0.0)] if s[0] < 5 else [],
        is_goal=lambda s: s[0] == 5 and math.atan2(s[1], -1.0) < 0,
    )
    plain, compiled = (search(problem, compile=compile) for compile in (False, True))
    assert (compiled.cost, compiled.stats.expanded) == (plain.cost, plain.stats.expanded) == (5, 5)
