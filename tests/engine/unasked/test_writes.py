"""Functions that write to captured objects leave them as an interpreted search does."""

from collections import Counter, defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest

import rumbo
from rumbo import CompileError, Problem, ProblemError, Search, search
from rumbo.lowering.writes import world
from rumbo.paths.strategy_names import STRATEGIES

SIZE = 14
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))
CALLS = 0


class Maze:
    """Each subclass writes in one way. All that it writes is in `vars(self)`, or comes from `written`."""

    def __init__(self, size=SIZE):
        self.size, self.count = size, 0

    def around(self, cell):
        cells = [(cell[0] + down, cell[1] + right) for down, right in STEPS]
        return [(r, c) for r, c in cells if 0 <= r < self.size and 0 <= c < self.size and (r * 3 + c * 5) % 7]

    def moves(self, cell):
        return self.around(cell)

    def estimate(self, cell):
        return (2 * self.size - 3 - cell[0] - cell[1]) // 2

    def is_goal(self, cell):
        return cell == (self.size - 1, self.size - 2)

    def problem(self):
        return Problem(start=(0, 1), successors=self.moves, heuristic=self.estimate, is_goal=self.is_goal)

    def written(self):
        return repr(sorted(vars(self).items()))


class Counting(Maze):
    tests = 0

    def __init__(self, size=SIZE):
        super().__init__(size)
        self.stats, self.deepest, self.seconds = {"estimates": 0}, 0, 0.0

    def moves(self, cell):
        self.count += 1
        self.seconds += 0.1
        if cell[0] > self.deepest:
            self.deepest = cell[0]
        yield from self.around(cell)

    def estimate(self, cell):
        self.stats["estimates"] += 1
        return super().estimate(cell)

    def is_goal(self, cell):
        self.tests += 1
        return super().is_goal(cell)


class Remembering(Maze):
    def __init__(self, size=SIZE):
        super().__init__(size)
        self.near, self.far, self.hits = {}, {}, 0

    def moves(self, cell):
        if cell not in self.near:
            self.near[cell] = self.around(cell)
        return self.near[cell]

    def estimate(self, cell):
        try:
            found = self.far[f"{cell[0]},{cell[1]}"]
            self.hits += 1
        except KeyError:
            found = self.far[f"{cell[0]},{cell[1]}"] = super().estimate(cell)
        return found


class Lazy(Maze):
    def __init__(self, size=SIZE):
        super().__init__(size)
        self._table = None

    @property
    def table(self):
        if self._table is None:
            self._table = [[Maze.estimate(self, (r, c)) for c in range(self.size)] for r in range(self.size)]
        return self._table

    def estimate(self, cell):
        return self.table[cell[0]][cell[1]]

    def is_goal(self, cell):
        if not hasattr(self, "goal"):
            self.goal = self.size - 1, self.size - 2
        return cell == self.goal


class Scratch(Maze):
    def __init__(self, size=SIZE):
        super().__init__(size)
        self.found, self.marks = [], [[0] * size for _ in range(size)]

    def moves(self, cell):
        self.found = []
        for each in self.around(cell):
            self.found.append(each)
            self.marks[each[0]][each[1]] = cell[0]
        return list(self.found)

    def estimate(self, cell):
        self.total = 0
        for part in cell:
            self.total += part
        return (2 * self.size - 3 - self.total) // 2


@dataclass
class Notes:
    calls: int = 0
    rows: Counter = field(default_factory=Counter)


class Logging(Maze):
    def __init__(self, size=SIZE):
        super().__init__(size)
        self.log, self.seen, self.recent, self.by_row = [], set(), deque(), defaultdict(list)
        self.notes, self.last = Notes(), SimpleNamespace(cell=None)

    def moves(self, cell):
        self.log.append(cell)
        self.seen.add(cell[0])
        self.by_row[cell[0]].append(cell[1])
        self.recent.append(cell)
        if len(self.recent) > 3:
            self.recent.popleft()
        self.notes.calls += 1
        self.notes.rows[cell[0]] += 1
        self.last.cell = cell
        return self.around(cell)


class Outer(Maze):
    made = 0

    def problem(self):
        global CALLS
        CALLS = Outer.made = count = 0

        def moves(cell, memo={}):  # noqa: B006
            nonlocal count
            global CALLS
            count, CALLS = count + 1, CALLS + 2
            Outer.made += 3
            return memo.setdefault(cell, tuple(self.around(cell)))

        self.written = lambda: repr((count, CALLS, Outer.made, moves.__defaults__))
        return Problem(start=(0, 1), successors=moves, heuristic=self.estimate, is_goal=self.is_goal)


class Room:
    def __init__(self, number):
        self.number, self.visits, self.doors = number, 0, []


class Rooms(Maze):
    def problem(self):
        rooms = [Room(number) for number in range(self.size**2)]
        for room in rooms:
            room.doors += [rooms[(room.number * factor + 1) % len(rooms)] for factor in (1, 3)]

        def moves(room):
            room.visits += 1
            return room.doors

        self.written = lambda: repr([room.visits for room in rooms])
        return Problem(start=rooms[0], successors=moves, is_goal=lambda room: room.number == 100)


class InArrays(Maze):
    def __init__(self, size=SIZE):
        super().__init__(size)
        self.visits, self.parts = np.zeros((size, size), int), np.zeros(2)

    def moves(self, cell):
        self.visits[cell] += 1
        self.visits[0][0] += 2
        return self.around(cell)

    def estimate(self, cell):
        self.parts.fill(0)
        self.parts[0], self.parts[1] = cell
        return int(2 * self.size - 3 - self.parts.sum()) // 2

    def written(self):
        return self.visits.tolist(), self.parts.tolist()


KINDS = [InArrays, Counting, Remembering, Lazy, Scratch, Logging, Outer, Rooms]


def outcome(maze, strategy=None, **options):
    result = search(maze.problem(), strategy, **options)
    return result, (result.status, result.cost, result.stats.expanded, result.stats.generated, maze.written())


@pytest.mark.parametrize("kind", KINDS)
def test_each_way_of_writing_compiles(kind):
    result, found = outcome(kind(), compile=True)
    assert result.stats.compiled
    assert found == outcome(kind(), compile=False)[1]


@pytest.mark.parametrize("kind", KINDS)
def test_going_over_in_the_middle_loses_and_doubles_nothing(kind, switch_at):
    expected = outcome(kind(), compile=False)[1]
    switch_at(20)
    result, found = outcome(kind())
    assert result.stats.compiled, result.stats.why_interpreted
    assert found == expected


@pytest.mark.parametrize("strategy", sorted(STRATEGIES))
def test_every_strategy_makes_the_same_calls(strategy, switch_at):
    def run(**options):
        try:
            return outcome(Counting(7), strategy, max_expansions=300, **options)[1]
        except ProblemError as error:
            return str(error)

    expected = run(compile=False)
    switch_at(5)
    assert run() == expected


def many_answers(maze, **options):
    def first(results):
        return [(each.cost, maze.written()) for each in islice(results, 4)]

    problem = maze.problem()
    return [
        first(rumbo.solutions(problem, "astar", **options)),
        first(rumbo.solutions(problem, **options)),
        (len(rumbo.distances(problem, **options)), maze.written()),
        (rumbo.best_paths(problem, **options).cost, maze.written()),
    ]


def test_searches_with_many_answers(switch_at):
    expected = many_answers(Counting(7), compile=False)
    assert many_answers(Counting(7), compile=True) == expected
    switch_at(5)
    assert many_answers(Counting(7)) == expected


@pytest.mark.parametrize("compile", [None, True])
@pytest.mark.parametrize("kind", [Counting, Remembering, Logging])
@pytest.mark.parametrize("meddles", [False, True])
def test_the_objects_are_up_to_date_at_each_pause(kind, meddles, compile, switch_at):
    def run(**options):
        maze = kind()
        paused, seen = Search(maze.problem(), **options), []
        while (result := paused.run(max_expansions=30)).status == "limit":
            seen.append(maze.written())
            if meddles:
                maze.count = maze.hits = 0
                getattr(maze, "far", {}).clear()
        return result.cost, seen, maze.written()

    expected = run(compile=False)
    switch_at(10)
    assert run(compile=compile) == expected


def test_progress_sees_the_count_so_far():
    maze, seen = Counting(), []
    search(maze.problem(), compile=True, progress=lambda stats: seen.append(maze.count - stats.expanded))
    assert set(seen) == {0}


@pytest.mark.parametrize("compile", [None, True])
@pytest.mark.parametrize("pauses", [False, True])
def test_an_exception_leaves_what_python_had_written_by_then(compile, pauses, switch_at):
    class Budget(Remembering):
        def moves(self, cell):
            self.count += 1
            if self.count > 70:
                raise TimeoutError(self.count)
            return super().moves(cell)

    def run(**options):
        maze = Budget()
        paused = Search(maze.problem(), **options)
        if pauses:
            paused.run(max_expansions=60)
        with pytest.raises(TimeoutError, match="71"):
            paused.run()
        return maze.written()

    expected = run(compile=False)
    switch_at(20)
    assert run(compile=compile) == expected


@pytest.mark.parametrize("compile", [None, True])
def test_beginning_again_for_wider_states_doubles_nothing(compile, switch_at):
    def run(**options):
        log = []

        def doubled(n):
            log.append(n % 1000)
            return [n + 1] if n < 300 else [n * 1000]

        paused = Search(Problem(start=0, is_goal=lambda n: n > 10**30, successors=doubled), **options)
        paused.run(max_expansions=100)
        result = paused.run()
        return result.stats.compiled, result.cost, log

    expected = run(compile=False)
    switch_at(20)
    assert run(compile=compile) == (True, *expected[1:])


def test_a_full_arena_is_written_back_and_emptied(monkeypatch):
    monkeypatch.setattr(world, "_LEAST_GARBAGE", 0)
    monkeypatch.setattr(world, "_GARBAGE_AN_ITEM", 0)
    assert outcome(Remembering(), compile=True)[1] == outcome(Remembering(), compile=False)[1]


def test_the_users_containers_stay_the_same_objects():
    maze = Scratch()
    rows, marks = list(maze.marks), maze.marks
    search(maze.problem(), compile=True)
    assert maze.marks is marks
    assert all(new is old for new, old in zip(marks, rows, strict=True))
    assert any(map(any, rows))


def test_a_counter_in_a_loop_over_a_set():
    def run(**options):
        maze = Maze()

        def estimate(cell):
            total = 0
            for part in {cell[0], cell[1], 1}:
                maze.count += 1
                total += part
            return total // 100

        search(
            Problem(start=(0, 1), successors=maze.moves, heuristic=estimate, is_goal=maze.is_goal), **options
        )
        return maze.count

    assert run(compile=True) == run(compile=False)


class NumbersItsMoves(Maze):
    def edges(self, cell):
        self.count += 1
        return [(each, 1, self.count) for each in self.around(cell)]

    def problem(self):
        return Problem(start=(0, 1), edges=self.edges, is_goal=self.is_goal)


class NumbersThemInAList(NumbersItsMoves):
    def edges(self, cell):
        self.log.append(cell)
        return [(each, 1, len(self.log)) for each in self.around(cell)]

    def problem(self):
        self.log = []
        return super().problem()


class Tires(Maze):
    def estimate(self, cell):
        self.count += 1
        return super().estimate(cell) if self.count < 40 else 0


class SkipsWhatItHasSeen(Maze):
    def problem(self):
        self.seen = set()
        return super().problem()

    def moves(self, cell):
        new = [each for each in self.around(cell) if each not in self.seen]
        self.seen.update(new)
        return new


class SharesAList(Maze):
    def problem(self):
        self.log = []
        return super().problem()

    def moves(self, cell):
        for each in self.around(cell):
            self.log.append(1)
            yield each

    def estimate(self, cell):
        self.log.append(2)
        return 0


class CountsInACache(Maze):
    def problem(self):
        @cache
        def estimate(cell):
            self.count += 1
            return 0

        return Problem(
            start=(0, 1),
            successors=self.moves,
            heuristic=lambda cell: estimate(cell[0]),
            is_goal=self.is_goal,
        )


@pytest.mark.parametrize(
    "kind", [NumbersItsMoves, NumbersThemInAList, Tires, SkipsWhatItHasSeen, SharesAList, CountsInACache]
)
def test_what_depends_on_the_calls_before_is_exact_or_refused(kind, switch_at):
    def run(**options):
        result, found = outcome(kind(), **options)
        return found, result.path, result.actions

    expected = run(compile=False)
    with suppress(CompileError):
        assert run(compile=True) == expected
    switch_at(20)
    assert run() == expected


def test_a_depth_first_search_never_draws_the_later_moves(switch_at):
    class CountsEachMove(Maze):
        def moves(self, cell):
            for each in self.around(cell):
                self.count += 1
                yield each

    for strategy in ("bfs", "idastar"):
        expected = outcome(CountsEachMove(7), strategy, compile=False)[1]
        switch_at(10)
        result, found = outcome(CountsEachMove(7), strategy)
        assert found == expected
        assert result.stats.compiled == (strategy == "bfs")


def test_searches_on_other_threads_lose_no_count():
    maze = Counting()
    with ThreadPoolExecutor(1) as pool, pytest.raises(CompileError, match="one thread"):
        pool.submit(search, maze.problem(), compile=True).result()
    assert maze.count == 0
