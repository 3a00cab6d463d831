"""A woven method, interpreted or compiled, does what Python does with the method itself."""

import pytest

from rumbo.core.engine import INTERPRETED, compiled_engine
from rumbo.core.errors import CompileError
from rumbo.core.parts import Fixed, Part, inline


@inline
def clamp(number, low=0, high=9):
    if number < low:
        return low
    if number > high:
        return high
    return number


class Counter(Part):
    def __init__(self):
        self.count = 0

    def next(self):
        self.count += 1
        return self.count

    @property
    def double(self):
        return 2 * self.count


class Stepper(Counter):
    def next(self):
        super().next()
        return super().next()


class Sample(Part):
    def __init__(self, engine):
        self.counter = Counter()
        self.counters = (Counter(), Stepper())
        self.log = engine.column("i8")
        self.rows = engine.column(2)
        self.pair = (1, 2)
        self.side = Fixed(3)
        self.never = False
        self.share = 0.5

    def cells(self, stop):
        for row in range(self.side):
            if row == stop:
                return
            for column in range(self.side):
                if row == column:
                    continue
                yield row, column
        yield 7, 7

    def nested(self, stop):
        yield -1, -1
        yield from self.cells(stop)

    def find(self, wanted):
        for row, column in self.cells(9):
            for extra in range(2):
                if row * 3 + column + extra == wanted:
                    return row, column
        return -1, -1

    def partly(self, n):
        if n > 2:
            if n > 5:
                return 1
            self.log.append(50)
        self.log.append(60)
        return 0

    def jumps(self, n):
        for row, column in self.nested(n):
            if column == n:
                continue
            if row + column == n + 1:
                break
            for _ in range(3):
                if self.partly(n + row):
                    break
            else:
                self.log.append(99)
            self.log.append(row * 10 + column)
        else:
            self.log.append(-5)
        row, column = self.find(n)
        return row * 10 + column

    def order(self, n):
        self.log.append(self.counter.count + self.counter.next() * 10 + self.counter.double)
        self.counter.count += self.counter.next()
        if n > 2 and self.counter.next() > 3 or clamp(n - 4, high=2) == 1:  # noqa: RUF021
            self.log.append(self.counter.next() if n & 1 else -self.counter.next())
        while self.counter.next() < 3 * n:
            self.log[-1] += clamp(self.counter.next())
        for counter in self.counters:
            self.log.append(counter.next())
        for row, _ in self.cells(n):
            n += row
        if self.never:
            print("dropped before it could fail to compile")
        return n

    def values(self, n):
        self.pair = self.pair[1], n
        self.rows.append(self.pair)
        self.rows.append((n, n + 1))
        self.rows[0], self.rows[-1] = self.rows[-1], self.rows[0]
        self.share /= 2
        for at in range(100 * n):
            self.log.append(at)
        del self.log[n + 200 :]
        return self.rows.pop()[1] + len(self.log)

    def fails(self, n):
        for row, _ in self.cells(9):
            self.counter.next()
            if row == n:
                raise self.failure()
        return 0

    def failure(self):
        return KeyError(self.counter.count)

    def flips(self, n):
        self.never = True

    def state(self):
        counts = [counter.count for counter in (self.counter, *self.counters)]
        return counts, list(self.log), list(self.rows), self.pair, self.share


def outcome(call, n):
    try:
        return call(n)
    except KeyError as error:
        return error.args


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("name", ["jumps", "order", "values", "fails"])
def test_woven_method_does_what_python_does(name, compiled):
    engine = compiled_engine() if compiled else INTERPRETED
    plain, sample = Sample(INTERPRETED), Sample(engine)
    woven = engine.weave(getattr(sample, name))
    for n in range(9):
        assert outcome(woven, n) == outcome(getattr(plain, name), n)
        assert sample.state() == plain.state()


def test_assigning_a_constant_is_refused_with_its_line():
    with pytest.raises(CompileError, match=r"test_weave.py, line \d+: self.never is a constant"):
        INTERPRETED.weave(Sample(INTERPRETED).flips)
