"""Whole functions, each of which must do what Python does for each sample."""

import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import operator
from collections import Counter, defaultdict, deque
from typing import NamedTuple

import pytest

from tests.lowering.agreement import check

CASES = []
NUMBERS = (0, 1, 2, 5, -3, 12)
ROWS = ((3, 1, 2), (), (5,), (2, 2, -1, 7, 0, 2), tuple(n * 17 % 41 for n in range(30)))


def given(*samples):
    return lambda function: CASES.append(pytest.param(function, samples, id=function.__name__)) or function


@given(*NUMBERS)
def loops_with_else(n):
    found = []
    for a in range(n):
        for b in range(a):
            if b == 1:
                continue
            if a * b > 20:
                break
            found.append(a * b)
        else:
            found.append(-1)
            continue
        break
    while n > 0:
        n -= 4
        if n == 1:
            break
    else:
        n = None
    return found, n


@given(*NUMBERS)
def variable_that_may_be_unbound(n):
    for at in range(n):
        if at and previous > 2:  # noqa: F821
            last = at
        previous = at  # noqa: F841
    return last


@given(*NUMBERS)
def variable_that_changes_kind(n):
    best, path = float("inf"), ()
    for at in range(n):
        best, path = min(best, at - 3), (*path, at)
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return best, path, a


@given(*ROWS)
def unpacking(row):
    first, *middle, last = row
    (a, b), [c] = (first, last), middle[:1]
    return a, b, c, middle


@given(*ROWS)
def changing_lists(row):
    items = list(row)
    alias = items
    items += [None]
    alias.insert(1, 9)
    items.insert(-50, 8)
    items.extend(items)
    items[1:3] = [4]
    items[::2] = items[::2][::-1]
    del items[0], items[-2:]
    items.reverse()
    items.remove(4)
    return items.pop(), items.pop(0), alias, alias is items


@given(*ROWS)
def rows_that_are_shared(row):
    grid = [list(row)] * 2
    shallow, deep = grid[:], [line[:] for line in grid]
    grid[0][0] += 1
    return grid, shallow, deep


@given(*ROWS)
def list_that_grows_while_it_is_read(row):
    queue = list(row)
    for item in queue:
        if item > 3:
            queue.append(item // 3)
    return queue


@given(*ROWS)
def dicts(row):
    groups, counts, plain = defaultdict(list), Counter(), {}
    for item in row:
        groups[item % 3].append(item)
        counts[item % 4] += 1
        plain.setdefault(item, []).append(1)
        if item % 5 == 0:
            plain.pop(item - 17, None)
    del plain[2]
    return dict(groups), counts, plain | {0: []}, {**plain, 7: [0]}


@given(*ROWS)
def dict_that_changes_while_it_is_read(row):
    table = dict.fromkeys(row)
    for key in table:
        table[key + 100] = None
    return table


@given(*ROWS)
def changing_sets(row):
    seen, frozen = set(), frozenset(row)
    same, before = seen, frozen
    for item in row:
        seen.add(item)
        seen.discard(item - 1)
    seen |= {50}
    seen -= {3}
    seen ^= {1, 51}
    frozen |= {99}
    seen.remove(2)
    return same, frozen, before


@given(*ROWS)
def queues(row):
    heap, line = [(item % 4, -item) for item in row], deque(row)
    heapq.heapify(heap)
    heapq.heappush(heap, (1, 0))
    line.rotate(2)
    line.appendleft(heapq.heappop(heap)[1])
    return heap, line.popleft(), line


@given(*ROWS)
def catching_errors(row):
    def ratio(at):
        return row[at] // row[at + 1]

    total = 0
    for at in range(5):
        try:
            total += 1
            total += ratio(at) + {1: 5, 0: 0, 2: 1}[at] + row.index(2)
        except (IndexError, KeyError):
            total += 100
        except ZeroDivisionError:
            break
        else:
            total *= 2
    return total


@given(*NUMBERS)
def raising(n):
    assert n != 2, f"not {n}"
    if n < 0:
        raise LookupError(n)
    return n


@given(*NUMBERS)
def generators(n):
    def evens():
        at = 0
        while True:
            yield at
            at += 2

    def below(limit):
        for item in evens():
            if item > limit:
                return
            yield item
            yield from (item, -item)

    once = (item for item in below(n))
    first = next(once, None)
    return first, list(once), list(once), any(10 // (3 - item) for item in evens())


@given(*NUMBERS)
def closures(n):
    count = 0

    def bump(by=1, *more, scale=2):
        nonlocal count
        count += (by + sum(more)) * scale
        return count

    def adder(k):
        return lambda v: v + k + n

    late = lambda: n  # noqa: E731
    n += 1
    return bump(), bump(n, 1, 2, scale=3), adder(5)(1), late(), [y for x in range(3) if (y := x * n)], y


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@functools.cache
def ways(n, parts=(1, 2)):
    return int(n == 0) if n <= 0 else sum(ways(n - part) for part in parts)


@functools.lru_cache(maxsize=None)  # noqa: UP033
def neighbours(cell, names):
    return [(cell + step, name) for step, name in zip((-1, 1), names, strict=True)]


def subsets(items):
    if not items:
        yield ()
        return
    for rest in subsets(items[1:]):
        yield rest
        yield (items[0], *rest)


@given(*NUMBERS)
def recursion(n):
    seen = set()

    def visit(at):
        seen.add(at)
        for other in (at // 2, at - 3):
            if other > -n and other not in seen:
                visit(other)

    visit(n)
    return fibonacci(n), list(subsets(tuple(range(n % 4)))), seen


@given(*NUMBERS)
def cached_helpers(n):
    return ways(n * 6), [neighbours(n % 3, ("left", str(k))) for k in (1, n, 1)]


class Point(NamedTuple):
    x: int
    y: int = 0

    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)

    @property
    def size(self):
        return abs(self.x) + abs(self.y)

    @classmethod
    def diagonal(cls, k):
        return cls(k, k)


@dataclasses.dataclass(frozen=True, order=True)
class Crate:
    weight: int
    tags: tuple = ()
    note: str = dataclasses.field(default="", compare=False)
    LIMIT = 4

    def __post_init__(self):
        assert self.weight < 12

    def heavy(self):
        return self.weight > self.LIMIT


@given(*NUMBERS)
def records(n):
    point, crate = Point(n) + Point.diagonal(2), Crate(n, note="a")
    x, y = point._replace(y=n)
    others = {crate, dataclasses.replace(crate, note="b"), Crate(1, (n,))}
    return point, point.size, x * y, Point._make([1, n]), crate.heavy(), len(others), max(others).weight


@functools.total_ordering
@dataclasses.dataclass(frozen=True)
class Backwards:
    n: int

    def __lt__(self, other):
        return self.n > other.n


@given(*NUMBERS)
def derived_order(n):
    one, two = Backwards(**{"n": n}), Backwards(2)
    return one < two, one <= two, one > two, one >= two, dataclasses.astuple(one)


class Colour(enum.Enum):
    RED, GREEN, BLUE = "r", "g", "b"

    def following(self):
        return list(Colour)[(list(Colour).index(self) + 1) % 3]


class Level(enum.IntEnum):
    LOW, HIGH = 1, 5


class Door(enum.Flag):
    FRONT, BACK = 1, 2


@given(*NUMBERS)
def enums(n):
    colour, doors = Colour("rgb"[n % 3]), Door(n % 4) | Door.BACK
    costs = {Colour.RED: 1, Colour.GREEN: 2}
    level = Level.HIGH if n > 1 else Level.LOW
    known = colour.name, colour is Colour.RED, colour.following(), costs.get(colour), Colour[colour.name]
    return known, level + 1, level > 2, level == n, Door.FRONT in doors, bool(doors & Door.FRONT), Level(n)


@given(("go", 1, 2), ("stop",), Point(1, 2), 5, "go", None, ("go", 0, "far", 4))
def matching(command):
    match command:
        case Point(x=1, y=y):
            return y
        case ("go", a, b) if a < b:
            return a + b
        case ("go", 0 | 1 as a, *rest):
            return a, rest
        case int(n) | [n]:
            return n
        case None:
            return "nothing"
    return "other"


class Town:
    tax = 2

    def __init__(self, size):
        self.__size, self.roads = size, []

    def toll(self):
        return self.__size * self.tax


TOWNS = [Town(size) for size in (3, 5, 8)]
for _town, _other in zip(TOWNS, TOWNS[1:] + TOWNS[:1], strict=True):
    _town.roads += [_other, _town]


@given(*NUMBERS)
def captured_objects(n):
    town = TOWNS[n % 3].roads[0]
    return town.toll(), [other.toll() for other in town.roads if other is not town], town == TOWNS[0]


class Board:
    def __init__(self, cells, turn=0):
        self.cells, self.turn = cells, turn

    def __getitem__(self, at):
        return self.cells[at]

    def __len__(self):
        return len(self.cells)

    def __iter__(self):
        yield from self.cells

    def __eq__(self, other):
        return isinstance(other, Board) and self.cells == other.cells

    def __hash__(self):
        return hash(tuple(self.cells))

    def play(self, at):
        after = copy.deepcopy(self)
        after.cells[at] = self.turn
        after.turn = 1 - self.turn
        return after


@given(*ROWS)
def plain_classes(row):
    board = Board(list(row))
    after = board.play(0).play(-1)
    return (
        list(board),
        list(after),
        after[0],
        after.turn,
        len({board, after, Board(list(row), 1)}),
        7 in after,
    )


@given(*ROWS)
def recursion_that_assigns_outer_variables(row):
    calls, best = 0, None

    def visit(at, total):
        nonlocal calls, best
        calls += 1
        if at < min(len(row), 4):
            return visit(at + 1, total) + visit(at + 1, total - row[at])
        best = total if best is None else min(best, total)
        return calls

    return visit(0, 0), visit(2, 1), calls, best


@given(*ROWS)
def counters_changed_in_place(row):
    counts = same = Counter(row)
    counts += Counter(row[:2])
    counts -= Counter([2, 2, 5])
    counts |= Counter([9])
    return counts, same, counts & Counter(row)


class Polite:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return self.n == other.n if isinstance(other, Polite) else NotImplemented

    def __add__(self, other):
        return self.n + other if isinstance(other, int) else NotImplemented

    def __radd__(self, other):
        return -self.n


class Politer(Polite):
    pass


@given(*NUMBERS)
def operators_that_decline(n):
    one = Polite(n)
    return one == Polite(1), one == "wall", one != n, one in (None, 3), one + 1, one + Politer(4)


@given(*NUMBERS)
def finally_on_every_way_out(n):
    log = []

    def attempt(k):
        for step in range(4):
            try:
                try:
                    if step == k:
                        continue
                    if step == k - 2:
                        break
                    if step == k - 9:
                        return len(log)
                    log.append(12 // (k - step - 1))
                finally:
                    log.append(-step)
            except ZeroDivisionError:
                log.append(100)
            else:
                log.append(200)
            finally:
                log.append(300)
        return -1

    return attempt(n), log


@given(*ROWS)
def finally_puts_back_what_a_generator_changed(row):
    def swapped(items):
        for at in range(1, len(items)):
            items[0], items[at] = items[at], items[0]
            try:
                yield tuple(items)
            finally:
                items[0], items[at] = items[at], items[0]

    listed = list(row)
    return list(swapped(listed)), listed, 1 // len(row)


@given(*ROWS)
def stars_before_any_number_of_arguments(row):
    rows = [row[at:] for at in range(min(len(row), 4))]

    def total(*numbers, times=1):
        return sum(numbers) * times

    return (
        list(itertools.zip_longest(*rows, fillvalue=-1)),
        list(itertools.zip_longest(row, row[1:], row[2:])),
        list(map(total, row, *rows)),
        functools.partial(total, *row, times=2)(1),
        operator.itemgetter(0, *row)(list(range(50))),
    )


@given(*NUMBERS, 2**70 + 5, True)
def counting_bits_in_text(n):
    return bin(n).count("1"), bin(-n).count("1"), bin(n).count("0"), bin(n)


@pytest.mark.parametrize(("function", "samples"), CASES)
def test_lowered_source_does_what_python_does(function, samples):
    check(function, *samples)
