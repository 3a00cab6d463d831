"""Each engine's containers against Python's own, on seeded random work."""

import random
from array import array

import pytest

from rumbo.engine.engine import INTERPRETED, compiled_engine
from rumbo.engine.parts import Operation, Part

engines = pytest.mark.parametrize("compiled", [False, True])


class Work(Part):
    def __init__(self, compiled, numbers):
        self.engine = compiled_engine() if compiled else INTERPRETED
        self.numbers = self.engine.table(array("q", numbers))
        self.out = self.engine.column("i8")

    def run(self, method):
        self.engine.weave(method)()
        return list(self.out)

    def queue_work(self):
        for at in range(len(self.numbers)):
            number = self.numbers[at]
            if number >= 0:
                self.queue.push(number // 50 / 4, number % 50, at)
            elif len(self.queue):
                self.out.append(self.queue.pop())

    def index_work(self):
        for number in self.numbers:
            key = (number >> 8, number & 255)
            if number % 2000 == 1:
                self.index.tidy()
            while number % 500 == 0 and self.index.crowded():
                self.index.tidy()
            fresh = len(self.keys)
            position = self.index.claim(key, fresh)
            self.out.append(position)
            if position == fresh and number % 7 == 0:
                self.index.release(key)
            elif position == fresh or number % 5 == 0:
                self.index.move(key, fresh)
                self.keys.append(key)

    def line_work(self):
        depth = 0
        for number in self.numbers:
            if number < 0:
                if depth:
                    depth -= 1
                    self.line.pop()
            elif number in self.line:
                self.out.append(number)
            else:
                depth += 1
                self.line.push(number)


def numbers(count, highest, negative=0.0):
    rng = random.Random(highest)
    return [-1 if rng.random() < negative else rng.randrange(highest) for _ in range(count)]


@engines
@pytest.mark.parametrize("kind", ["heap", "piles"])
@pytest.mark.parametrize("highest", [3, 200, 5000])
def test_queue_gives_lowest_value_then_lowest_tie_then_newest(compiled, kind, highest):
    given = numbers(4000, highest, negative=0.4)
    waiting, expected = set(), []
    for at, number in enumerate(given):
        if number >= 0:
            waiting.add((number, -at))
        elif waiting:
            waiting.remove(first := min(waiting))
            expected.append(-first[1])
    work = Work(compiled, given)
    work.queue = getattr(work.engine, kind)("f8", "i8")
    assert work.run(work.queue_work) == expected


@pytest.mark.parametrize(
    ("compiled", "share", "mixing"),
    [
        (False, 0, None),
        (True, 1 << 20, None),
        (True, 100, None),
        (True, 1 << 20, "{0}[1] - 128 << 56 | {0}[0] << 40"),
    ],
    ids=["interpreted", "compiled", "a share at a time", "with long runs of full slots"],
)
def test_index_finds_the_latest_position_while_it_grows(compiled, share, mixing):
    given = numbers(60_000, 40_000)
    positions, size, expected = {}, 0, []
    for number in given:
        expected.append(positions.get(number, size))
        if (number % 5 == 0) if number in positions else (number % 7 != 0):
            positions[number] = size
            size += 1
    work = Work(compiled, given)
    work.keys = work.engine.column(2)
    work.index = work.engine.index(work.keys)
    work.index.share = share
    if mixing:
        work.index.hash = Operation(mixing)
    assert work.run(work.index_work) == expected


@engines
def test_line_knows_what_it_holds(compiled):
    given = numbers(20_000, 9000, negative=0.3)
    stack, expected = {}, []
    for number in given:
        if number in stack:
            expected.append(number)
        elif number >= 0:
            stack[number] = None
        elif stack:
            stack.popitem()
    work = Work(compiled, given)
    work.line = work.engine.key_stack("i8")
    assert work.run(work.line_work) == expected
