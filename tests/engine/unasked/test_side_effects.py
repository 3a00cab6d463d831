"""Trying machine code runs none of the user's code an extra time, skips none, and changes none of their objects."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import pytest

from rumbo import Problem, search

CASES = []
GOAL = 120


def case(build):
    """`build(count)` gives a problem, whose code calls `count()` wherever it has a side effect."""
    CASES.append(build)
    return build


def onward(n):
    return [m for m in (n + 1, n + 3) if m <= GOAL]


def priced(cost):
    return Problem(start=0, goal=GOAL, successors=onward, cost=lambda n, m: cost(m))


@case
def a_property(count):
    class Settings:
        @property
        def toll(self):
            return count()

    settings = Settings()
    return priced(lambda n: settings.toll)


@case
def a_property_that_is_asked_for(count):
    class Settings:
        toll = property(lambda self: count())

    settings = Settings()
    return priced(lambda n: 1 + hasattr(settings, "toll"))


@case
def cached_properties_that_are_never_read(count):
    class Town:
        @functools.cached_property
        def toll(self):
            return count()

    home, towns = Town(), [Town() for _ in range(9)]
    return priced(lambda n: home.toll if n < 0 else towns[n % 2].toll)


@case
def a_cached_property_of_the_states(count):
    @dataclass(frozen=True)
    class Place:
        n: int

        @functools.cached_property
        def left(self):
            return count() * (GOAL - self.n) // 3

    return Problem(
        start=Place(0),
        goal=Place(GOAL),
        successors=lambda place: [Place(n) for n in onward(place.n)],
        heuristic=lambda place: place.left,
    )


@case
def a_descriptor(count):
    class Counted:
        def __get__(self, owner, cls):
            return count()

    class Settings:
        toll = Counted()

    settings = Settings()
    return priced(lambda n: settings.toll if n % 2 else Settings.toll)


USES = {
    "getattr": lambda x: x.toll,
    "len": len,
    "bool": lambda x: 1 if x else 2,
    "getitem": lambda x: x[3],
    "contains": lambda x: 1 + (3 in x),
    "eq": lambda x: 1 + ((x, 1) == (5, 1)),
    "add": lambda x: x + 1,
    "neg": lambda x: -x,
    "int": int,
    "hash": lambda x: 1 + (x in frozenset([0])),
    "iter": sum,
    "repr": lambda x: len([f"{x!r}"]),
    "str": lambda x: len([str(x)]),
    "call": lambda x: x(),
}
for name, use in USES.items():

    def special_method(count, name=name, use=use):
        def method(self, *others):
            number = count()
            return {"bool": True, "iter": iter([1]), "repr": "", "str": ""}.get(name, number)

        thing = type("Thing", (), {f"__{name}__": method})()
        return priced(lambda n: use(thing))

    special_method.__name__ = f"__{name}__"
    case(special_method)


@case
def a_subclass_of_dict(count):
    class Tolls(dict):
        def __missing__(self, key):
            return count()

        def items(self):
            count()
            return super().items()

    tolls = Tolls()
    return priced(lambda n: tolls["any"])


@case
def an_iterator(count):
    ones = (count() for _ in itertools.count())
    return priced(lambda n: next(ones))


@case
def an_iterator_that_is_searched(count):
    ones = [iter(count, None)]
    return priced(lambda n: 1 + (1 in ones[0]))


@case
def the_factory_of_a_defaultdict(count):
    tolls = defaultdict(count)
    return priced(lambda n: tolls[n] + tolls[-1])


@case
def the_factory_of_a_field(count):
    @dataclass
    class Ticket:
        price: int = field(default_factory=count)

    return priced(lambda n: Ticket().price)


@case
def a_cached_function(count):
    toll = functools.cache(lambda n: count())
    return priced(lambda n: toll(n % 50) + toll(-1))


@case
def a_class_that_counts_its_objects(count):
    class Ticket:
        def __init__(self):
            self.price = count()

    return priced(lambda n: Ticket().price)


@case
def a_mapping_as_a_function(count):
    class Moves(Mapping):
        def __getitem__(self, n):
            return onward(count() * n)

        def __iter__(self):
            return iter(range(count()))

        def __len__(self):
            return count()

    return Problem(start=0, goal=GOAL, successors=Moves())


@case
def a_dict_with_its_own_get_as_a_function(count):
    class Moves(dict):
        def get(self, n, default):
            return onward(count() * n)

    return Problem(start=0, goal=GOAL, successors=Moves({n: onward(n) for n in range(GOAL)}))


@case
def a_dict_whose_hooks_are_never_needed(count):
    class Settings(dict):
        def __getattr__(self, name):
            return count()

        def __len__(self):
            return count()

        def items(self):
            return [(count(), 1)]

        @property
        def toll(self):
            return 1

    settings = Settings()
    return priced(lambda n: settings.toll)


for name in ("hash", "eq"):

    def states(count, name=name):
        on_hash, on_eq = (count, int) if name == "hash" else (int, count)

        class Place:
            def __init__(self, n):
                self.n = n

            def __eq__(self, other):
                return self.n + 0 * on_eq() == other.n + 0 * on_eq()

            def __hash__(self):
                on_hash()
                return self.n

        return Problem(start=Place(0), goal=Place(GOAL), successors=lambda at: map(Place, onward(at.n)))

    states.__name__ = f"states with their own __{name}__"
    case(states)


@pytest.mark.parametrize("steps", [0, 20])
@pytest.mark.parametrize("build", CASES, ids=lambda build: build.__name__)
def test_the_users_code_runs_as_often_as_ever(build, steps, switch_at):
    def run(**options):
        calls = []
        result = search(build(lambda: calls.append(1) or 1), **options)
        return result.cost, len(calls)

    expected = run(compile=False)
    switch_at(steps)
    assert run() == expected


@pytest.mark.parametrize("first", [0, 50], ids=["from the start", "after the switch"])
@pytest.mark.parametrize("part", ["successors", "heuristic", "key", "is_goal"])
@pytest.mark.parametrize("how", ["a row", "a rare case"])
def test_a_side_effect_that_only_running_code_can_see(how, part, first, switch_at):
    plain = {
        "successors": onward,
        "heuristic": lambda n: 0,
        "key": lambda n: n,
        "is_goal": lambda n: n == GOAL,
    }
    function = plain[part]

    def run(**options):
        rows, calls = [[0], [0]], []
        actions = [abs, calls.append]

        def in_a_row(n):
            if n >= first:
                rows[n % 2][0] += 1
            return function(n)

        def in_a_rare_case(n):
            (abs if n < first else actions[1])(n)
            return function(n)

        noisy = in_a_row if how == "a row" else in_a_rare_case
        return search(Problem(start=0, **{**plain, part: noisy}), **options).cost, rows, calls

    expected = run(compile=False)
    switch_at(20)
    assert run() == expected


def test_getters_without_side_effects_still_compile(switch_at):
    class Settings:
        def __init__(self):
            self.data = {"far": 3}

        def __getattr__(self, name):
            return self.data[name]

        @property
        def near(self):
            return self.far - 2

        @functools.cached_property
        def tolls(self):
            return [1 + n % 3 for n in range(9)]

    settings = Settings()
    problem = Problem(
        start=0,
        goal=GOAL,
        successors=lambda n: [n + settings.near, n + settings.far],
        cost=lambda n, m: settings.tolls[m % 9],
    )
    switch_at(20)
    result = search(problem)
    assert result.stats.compiled and result.path == search(problem, compile=False).path
