"""A lowering serves again while all that it rests on is unchanged, and never otherwise."""

import sys
import types
from contextlib import suppress
from functools import partial

import pytest

from rumbo import CompileError, Problem, search
from rumbo.lowering.program import Program
from rumbo.lowering.reuse import lowering_of
from rumbo.lowering.roles import Entry, Packed

SCRIPT = """
import collections, dataclasses, functools, typing
import numpy as np
import settings

STEP, FLAG, ZERO = 3, True, 0.0
ROWS, NAMES, WALLS = [[1, 2], [3, 4]], {"a": 1}, {1, 2}
ALIAS, ARRAY, QUEUE = ROWS, np.arange(4), collections.deque([1, 2])
ORDERED, BYTES = collections.OrderedDict(a=1, b=2), bytearray(4)

class Board:
    SIZE = 4
    def __init__(self):
        self.cells = [0, 1]
    @property
    def step(self):
        return HIDDEN
    def twice(self, n):
        return 2 * n

class Slotted:
    __slots__ = ("a",)

class Point(typing.NamedTuple):
    x: int
    def moved(self):
        return self.x + 1

HIDDEN, BOARD, SLOTTED = 5, Board(), Slotted()
SLOTTED.a = 1

def helper(n, by=1):
    return n + by

@functools.cache
def remembered(n):
    return n + STEP

def adder(by):
    def change(new):
        nonlocal by
        by = new
    return lambda n: n + by, change

add, change = adder(1)
PARTIAL = functools.partial(helper, by=2)

def f(n):
    from settings import LIMIT
    if n > 99:
        return LATER
    total = n // STEP + ROWS[n % 2][0] + NAMES["a"] + (n in WALLS) + int(ARRAY[n % 4]) + QUEUE[n % 2] + BYTES[n % 4]
    total += BOARD.cells[n % 2] + BOARD.step + BOARD.twice(n) + Board.SIZE + SLOTTED.a + Point(n).moved() + LIMIT
    total += helper(n) + remembered(n) + add(n) + PARTIAL(n) + settings.WIDTH + abs(n) + sum(ROWS[0]) + len(NAMES)
    for value in ORDERED.values():
        total = 2 * total + value
    return total + (ALIAS is ROWS) + ZERO if FLAG else 0.0
"""
CHANGES = """
    STEP = 4 | STEP = 3.0 | FLAG = False | FLAG = 1 | ZERO = -0.0 | LATER = 1.0 | HIDDEN = 6 | abs = lambda n: 0
    ROWS[0][0] = 9 | ROWS.append([5]) | old = ROWS; ROWS = [[1, 2], [3, 4]]; ALIAS = ROWS; old.clear()
    ALIAS = [[1, 2], [3, 4]] | NAMES["b"] = NAMES.pop("a") | WALLS.add(3) | QUEUE.rotate() | BYTES[0] = 1
    ORDERED.move_to_end("a") | ARRAY[0] = 7 | ARRAY.resize(5, refcheck=False) | SLOTTED.a = 2 | BOARD.cells[0] = 1
    BOARD.twice = helper | Board.SIZE = 5 | Board.twice = Point.moved | Point.moved = lambda self: 0
    helper = remembered | helper.__defaults__ = (2,) | helper.__code__ = Board.twice.__code__ | change(2)
    PARTIAL.keywords["by"] = 3 | settings.WIDTH = 8 | settings.LIMIT = 8
"""


@pytest.fixture
def script(tmp_path, monkeypatch):
    settings = types.ModuleType("settings")
    settings.WIDTH = settings.LIMIT = 7
    monkeypatch.setitem(sys.modules, "settings", settings)
    (tmp_path / "script.py").write_text(SCRIPT)
    names = {"__name__": "script"}
    exec(compile(SCRIPT, tmp_path / "script.py", "exec"), names)
    return names


def lowering(function, *samples):
    return lowering_of({"f": Entry(function, (Packed(samples or [0]),), float)}).lowering


def test_it_serves_again_after_python_has_run_the_functions(script):
    first = lowering(script["f"])
    script["f"](1), script.update(unrelated=1)
    assert lowering(script["f"], 5) is first


def outcomes(call):
    def outcome(n):
        try:
            return repr(float(call(n)))
        except Exception as error:
            return type(error)

    return [outcome(n) for n in (0, 1, 2, 3, 7, 100)]


@pytest.mark.parametrize("change", [each for line in CHANGES.strip().split("\n") for each in line.split("|")])
def test_no_change_goes_unseen(script, change):
    def program():
        return Program({"f": Entry(script["f"], (Packed([0, 100]),), float)})

    before = program().load()
    watch, first = before.watch(), before._lowering
    assert not watch.sees_change()
    del before  # It holds the array, which could then not be resized.
    exec(change.strip(), script)
    assert watch.sees_change()
    with suppress(CompileError):  # only a new lowering can raise it
        after = program()
        if after._lowering is first:  # A new lowering is tested elsewhere, and would take long to compile.
            assert outcomes(partial(after.load().call, "f")) == outcomes(script["f"])


def test_samples_of_a_wider_kind_are_lowered_anew():
    def size(state):
        return len(state)

    samples = [(1, 2), (1, 2.0), (1, 2, 3), ((1,), 2), ((1, 2),), "a", "ab", (1, None), frozenset({1})]
    assert len({id(each) for each in [lowering(size, sample) for sample in samples]}) == len(samples)
    assert lowering(size, frozenset()) is lowering(size, frozenset({5, 6}))


def test_large_data_is_kept_only_once_it_comes_again_and_is_copied_only_when_it_changes():
    table = [[n] for n in range(60_000)]

    def look_up(n):
        return table[n][0]

    def program():
        return Program({"f": Entry(look_up, (int,), int)}).load()

    first, second, third = program(), program(), program()
    assert first._lowering is not second._lowering is third._lowering
    assert second._image.slots == third._image.slots
    table[777][0] = -1
    assert (program().call("f", 777), third.call("f", 777)) == (-1, 777)


def test_searches_from_other_starts_and_on_changed_data():
    steps = [1, 7]

    def moves(n):
        return [n + step for step in steps]

    for start, goal, longer in [(0, 20, 7), (3, 50, 7), (10**12, 10**12 + 30, 7), (0, 20, 5), (-9, 20, 5)]:
        steps[1] = longer
        result = search(Problem(start=start, goal=goal, successors=moves), compile=True)
        assert result.cost == sum(divmod(goal - start, longer))


def test_a_union_of_types_is_no_change():
    def size(n):
        return sum(map(sum, ((n, 1), (2, n)))) + isinstance(n, int | float)

    assert lowering(size) is lowering(size)
