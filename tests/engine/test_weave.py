"""A woven method, interpreted or compiled, does what Python does with the method itself."""

from itertools import product

import pytest

from rumbo.core.errors import CompileError
from rumbo.engine.engine import INTERPRETED, compiled_engine
from rumbo.engine.parts import Fixed, Part, inline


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

    def chains(self, n):
        if 2 < n <= self.counter.next() != self.counter.next() - 2:
            n += 10
        return n

    def copies(self, n):
        m = n + 1
        for each in (n, m):
            m += 10
            self.log.append(each)
        m, n = self.pair = n, m
        for row, _ in self.cells(stop=n):
            n += row + 1
        return m + self.pair[0]

    def constants(self, n):
        argument = 100  # The routine has a name like this for each of its arguments.
        for last in (1, 2, 3):
            if last == n:
                break
        for step in (1, 2):
            if step == 1 or n & 1:
                seen = step
        return argument * n + last * 10 + seen

    def interpreted_only(self, n):
        assert n != 3, n
        items = same = [n]
        items += [1]
        lists = [[], []]
        lists[self.counter.count % 2].append(self.counter.next())
        return same, lists, self.odd(n), (items.pop(), 0)[1]

    def odd(self, n):
        if n & 1:
            return n

    def asserts(self, n):
        assert n

    def sets_a_property(self, n):
        self.counter.double = n

    def catches_its_failure(self, n):
        try:
            self.fails(n)
        except KeyError:
            return 1

    def reuses_a_name(self, n):
        for counter in self.counters:
            counter.next()
        for counter in self.counters:
            counter.next()

    def guarded(self):
        try:
            yield 1
        except ZeroDivisionError:
            yield 2

    def loops_over_a_try(self, n):
        for each in self.guarded():
            self.log.append(each // n)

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
    except AssertionError:  # pytest rewords the plain method's message.
        return AssertionError


IN_BOTH = ["jumps", "order", "values", "chains", "copies", "constants", "fails"]


@pytest.mark.parametrize(
    ("name", "compiled"), [*product(IN_BOTH, [False, True]), ("interpreted_only", False)]
)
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


@pytest.mark.parametrize(
    ("name", "compiled", "words"),
    [
        ("asserts", True, "only an `assert` of a constant"),
        ("sets_a_property", False, "self.counter.double is no field"),
        ("reuses_a_name", False, "counter holds a part"),
        ("catches_its_failure", False, "no `try` can catch it"),
        ("loops_over_a_try", False, "a `try` around a `yield`"),
    ],
)
def test_what_would_change_its_meaning_is_refused(name, compiled, words):
    engine = compiled_engine() if compiled else INTERPRETED
    with pytest.raises(CompileError, match=words):
        engine.weave(getattr(Sample(engine), name))
