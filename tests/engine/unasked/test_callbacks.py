"""Compiled code calls back into Python for a library's call, or for a whole function, and gets Python's answers."""

import hashlib
import math
import operator
import random
import re
import statistics
import struct
import sys
import unicodedata
import zlib
from contextlib import suppress
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks import impure_programs
from rumbo import CompileError, Game, Problem, Search, best_move, search
from rumbo.engine import policy

GOAL = 60
DOORS = re.compile("[b-f]")


def onward(n):
    return [m for m in (n + 1, n + 3, 2 * n) if n < m <= GOAL]


def outcome(problem, strategy=None, **options):
    result = search(problem, strategy, **options)
    return result, (result.status, result.cost, result.path, result.actions, result.stats.generated)


def require_same(problem):
    result, found = outcome(problem, compile=True)
    assert result.stats.compiled
    assert found == outcome(problem, compile=False)[1]


@pytest.fixture
def whatever_it_costs(monkeypatch):
    return lambda: monkeypatch.setattr(policy, "_SECONDS_TO_TRY_ANYWAY", 0)


def vault_doors(state):
    row, column, path = state
    digest = hashlib.md5(f"rumbo4{path}".encode()).hexdigest()
    for letter, name, (down, right) in zip(digest, "UDLR", ((-1, 0), (1, 0), (0, -1), (0, 1)), strict=False):
        if letter > "7" and 0 <= row + down < 4 and 0 <= column + right < 4 and len(path) < 14:
            yield row + down, column + right, path + name


def test_a_hash_in_the_moves():
    require_same(Problem(start=(0, 0, ""), successors=vault_doors, is_goal=lambda state: state[:2] == (3, 3)))


def test_a_librarys_objects_are_let_go():
    def successors(n):
        return [len(hashlib.md5(bytes([n])).hexdigest()) - 32]

    paused = Search(Problem(start=0, goal=1, successors=successors), "bfs", prune="none", compile=True)
    paused.run(max_expansions=1)
    before = sys.getallocatedblocks()
    paused.run(max_expansions=100_000)
    assert sys.getallocatedblocks() - before < 100_000  # Each step makes two.


def by_digest(n):
    digest = hashlib.sha1()
    digest.update(bytes([n]))
    return digest.digest()[0] % 5


def by_wide_text(n):
    return len(unicodedata.normalize("NFD", "é" * (n % 3) + "e")) + int(math.erf(n / 7) * 3)


def by_pattern(n):
    found = DOORS.search(f"a{n}" if n % 4 else "abc")
    return found.start() + len(found.group()) if found else 1


def by_fraction(n):
    part = Fraction(n, 3) + 1
    return part.numerator if part > 5 else int(2 * part)


def by_catching(n):
    try:
        return int(statistics.median([1, n, 4][: n % 3]))
    except statistics.StatisticsError:
        return 7


def by_each_match(n):
    return sum(match.end() for match in re.finditer("1", str(n * n)))


@pytest.mark.parametrize(
    "toll",
    [
        by_digest,
        by_wide_text,
        by_pattern,
        by_fraction,
        by_catching,
        by_each_match,
        lambda n: zlib.crc32(bytes([n])) % 9,
    ],
)
def test_calls_of_the_standard_library(toll):
    require_same(Problem(start=1, goal=GOAL, edges=lambda n: [(m, toll(m)) for m in onward(n)]))


def test_a_k_d_tree():
    tree = pytest.importorskip("scipy.spatial").KDTree([(3.0, 4.0), (30.0, 1.0), (50.0, 9.0)])

    def edges(n):
        for m in onward(n):
            distance, index = tree.query((m, m % 7))
            yield m, float(distance) + int(index) + len(tree.query_ball_point([m, 0], 20))

    require_same(Problem(start=1, goal=GOAL, edges=edges))


def test_a_networkx_graph():
    graph = pytest.importorskip("networkx").Graph()
    graph.add_weighted_edges_from((n, m, m % 4) for n in range(1, GOAL) for m in onward(n))
    require_same(
        Problem(start=1, goal=GOAL, edges=lambda n: [(m, graph[n][m]["weight"]) for m in graph.neighbors(n)])
    )


def test_a_chess_board():
    chess = pytest.importorskip("chess")

    def moves(position):
        board = chess.Board(position)
        for move in board.legal_moves:
            board.push(move)
            yield board.fen(), 1, move.uci()
            board.pop()

    start = "k7/8/1K6/8/8/8/8/7R w - - 0 1"
    require_same(
        Problem(start=start, edges=moves, is_goal=lambda position: chess.Board(position).is_checkmate())
    )


class Estimator:
    """The class statement is what cannot be compiled."""

    def __init__(self):
        self.calls, self.known = 0, {}

    def __call__(self, n):
        return self.estimate(n)

    def estimate(self, n):
        class Left:
            steps = (GOAL - n) // 30

        self.calls += 1
        return self.known.setdefault(n, Left.steps if n < 40 else 0.5 * (n < GOAL))


@pytest.mark.parametrize("strategy", ["astar", "idastar"])
def test_a_whole_function_that_writes_is_called_as_often_as_ever(strategy, switch_at, whatever_it_costs):
    def run(**options):
        estimator = Estimator()
        result, found = outcome(
            Problem(start=1, goal=GOAL, successors=onward, heuristic=estimator), strategy, **options
        )
        return result.stats.compiled, found, estimator.calls, list(estimator.known.items())

    expected = True, *run(compile=False)[1:]
    assert run(compile=True) == expected
    switch_at(5)
    whatever_it_costs()
    assert run() == expected


def test_a_games_score_that_cannot_be_compiled():
    def score(state):
        return int(float(f"{state[0] * 1.7:.1f}")) % 7 - 3

    game = Game(
        start=(0, 0),
        moves=lambda state: [1, 2, 4] if state[1] < 5 else [],
        play=lambda state, move: (3 * state[0] + move, state[1] + 1),
        mover_score=score,
    )
    compiled, interpreted = best_move(game, compile=True), best_move(game, compile=False)
    assert compiled.stats.compiled
    assert (compiled.value, compiled.move) == (interpreted.value, interpreted.move)


def test_data_that_python_changes_and_compiled_code_reads(switch_at, whatever_it_costs):
    def run(**options):
        closed = [False] * 200

        def estimate(n):
            closed[n + 3] = f"{n:.2f}".endswith("5.00")
            return 0

        problem = Problem(
            start=1,
            goal=GOAL,
            successors=lambda n: [m for m in onward(n) if not closed[m]],
            heuristic=estimate,
        )
        return outcome(problem, **options)[1], closed

    expected = run(compile=False)
    switch_at(5)
    whatever_it_costs()
    assert run() == expected


def test_an_exception_in_a_library_is_the_users():
    problem = Problem(start=1, goal=GOAL, edges=lambda n: [(n + 1, int(Fraction(9, 9 - n)))])
    with pytest.raises(ZeroDivisionError, match="Fraction"):
        search(problem, compile=True)


def test_a_function_that_changes_its_argument_is_not_given_a_copy():
    def estimate(state):
        state[1] = int(f"{state[0]:.0f}")
        return 0

    problem = Problem(
        start=[1, 0],
        successors=lambda s: [[s[0] + 1, s[1]]],
        key=tuple,
        heuristic=estimate,
        is_goal=lambda s: s[1] > 5,
    )
    with pytest.raises(CompileError, match=r"changes its argument|passed in"):
        search(problem, compile=True, max_expansions=50)


@pytest.mark.parametrize(
    "change",
    [
        lambda data, n: np.add.at(data.array, [n % 5], 1),
        lambda data, n: np.add(data.array, 1, out=data.array),
        lambda data, n: operator.iadd(data.log, [n]),
        lambda data, n: struct.pack_into("B", data.bytes, n, data.bytes[n] + 1),
        lambda data, n: re.sub("1", lambda _: data.log.append(1) or "", str(n)),
    ],
)
def test_a_library_that_changes_captured_data_is_exact_or_refused(change):
    def run(compile):
        data = SimpleNamespace(array=np.zeros(5, int), log=[], bytes=bytearray(1000))

        def estimate(n):
            change(data, n)
            return 0

        search(Problem(start=1, goal=GOAL, successors=onward, heuristic=estimate), compile=compile)
        return data.array.tolist(), data.log, data.bytes

    with suppress(CompileError):
        assert run(True) == run(False)


def test_chance_is_never_called_back(switch_at, whatever_it_costs):
    def run(**options):
        dice = random.Random(1)
        problem = Problem(start=1, goal=GOAL, successors=onward, heuristic=lambda n: dice.random())
        return outcome(problem, **options)[1], dice.random()

    expected = run(compile=False)
    switch_at(5)
    whatever_it_costs()
    assert run() == expected


def test_a_search_that_is_mostly_in_a_library_stays_interpreted(switch_at, monkeypatch):
    switch_at(20)
    monkeypatch.setattr(policy, "_SHARE_IN_PYTHON", 0)
    result = search(Problem(start=1, goal=GOAL, edges=lambda n: [(m, by_digest(m)) for m in onward(n)]))
    assert not result.stats.compiled
    assert "would not pay" in result.stats.why_interpreted


@pytest.mark.parametrize("name", impure_programs.NAMES)
def test_the_benchmarks_compile_and_write_what_python_does(name):
    def run(compile):
        try:
            arguments, written = impure_programs.build(name)
        except ModuleNotFoundError as missing:
            pytest.skip(str(missing))
        return outcome(Problem(**arguments), compile=compile)[1], written()

    assert run(True) == run(False)
