"""Corners where Python raises, or gives a surprising value. Compiled code does the same, or stops at that line."""

import collections
import contextlib
import copy
import enum
import functools
import math
import typing
import warnings

import numpy as np
import pytest

from rumbo import CompileError, Problem, freeze, search
from tests.lowering.agreement import define, lower, outcome
from tests.lowering.exactness import refusals

Point = collections.namedtuple("Point", "x y")


class Strict(Exception):
    def __init__(self, first, second):
        super().__init__(first)


NAMES = {
    **vars(typing),
    "deque": collections.deque,
    "deepcopy": copy.deepcopy,
    "lru_cache": functools.lru_cache,
    "math": math,
    "np": np,
    "Level": enum.IntEnum("Level", "LOW HIGH"),
    "Point": Point,
    "Strict": Strict,
    "POINTS": {Point(1, 2), Point(3, 4)},
    "APART": [[0, 0], [0, 0]],
    "FLOATS": np.array([0.0, 1e308, 1e-308, 2.0, -1.0]),
}
COUNTED = "c = [] ;; @{} ;; def g(k): ;;  c.append(k) ;;  return k ;; g(n), g(0), g(1), g(n), len(c)"
CATCH = "try: ;;  raise {} ;; except {}: ;;  pass ;; n"

# These compile, and give Python's value or exception.
EXACT = f"""
s = [3, n, 2] ;; t = [n] ;; s.sort(key=lambda v: -v * len(t)) ;; s
s = [3, n, 2] ;; sorted(s, key=lambda v: -v * len(s))
{COUNTED.format("lru_cache(maxsize=0)")}
{COUNTED.format("lru_cache(maxsize=None)")}
d = {{1: n}} ;; i = enumerate(d) ;; d[2] = 5 ;; list(i)
{COUNTED.format("lru_cache")}
{COUNTED.format("lru_cache")}, g(Level(1)), len(c), g(1.0), len(c)
s = deepcopy(APART) ;; s[0][0] = n ;; s
((n, 2) in POINTS), sum(p.x for p in POINTS)
s = deque([1, n]) ;; for v in s: ;;  s.append(v) ;;  s.pop() ;; len(s)
s = deque([1, n]) ;; for v in s: ;;  s.reverse() ;; len(s)
d = {{1: n}} ;; i = iter(d) ;; d[1] = 5 ;; list(i)
d = {{1: n}} ;; i = iter(d) ;; d[2] = 5 ;; list(i)
d = {{1: n}} ;; i = (k for k in d) ;; d[2] = 5 ;; list(i)
s = {{1, n}} ;; i = iter(s) ;; s.add(9) ;; sum(i)
any(6 // v for v in {{3, n}})
all(APART[v] == 1 for v in {{1, n, 0}})
for v in {{n + 1, 9, 1}}: ;;  if 9 // v == 1: ;;   return 1 ;; 2
sorted([1, n], reverse=1.5)
dict(a=n, **{{"a": 2}})["a"]
d = {{"a": n}} ;; d["b"] = 1 ;; dict(a=n, **d)["a"]
d = {{n: n}} ;; len(dict(**d))
def g(k: Optional[list[int]], j: Callable[[int], int] = None) -> int | None: ;;  return k ;; g(n)
def g(k: Undefined): ;;  return k ;; g(n)
def g(k) -> int[3]: ;;  return k ;; g(n)
def g(k: 1 // n): ;;  return k ;; g(n)
{CATCH.format("KeyError(n) from None", "KeyError")}
_ = str(n).title(), str(n).center(9, "*") ;; n
"""
# These may be refused.
REFUSED = f"""
s = [3, n, 2] ;; s.sort(key=lambda v: -v * len(s)) ;; s
s = [3, n, 2] ;; s.sort(key=lambda v: s.count(v) - v) ;; s
(Point(n, 1) if n else (1, 2)).x
(Point(n, 1) if n else (1, 2))._replace(x=1)
a, b = {{"a": n}}, {{"b": 1}} ;; a["c"] = b["d"] = 0 ;; len(dict(**a, **b))
{COUNTED.format("lru_cache(maxsize=1)")}
_ = str(n).title(1) ;; n
_ = str(n).center(1.5) ;; n
_ = str(n).center(9, "ab") ;; n
{CATCH.format("Strict(n)", "Strict")}
{CATCH.format("KeyError(key=n)", "KeyError")}
{CATCH.format("UnicodeDecodeError(n)", "ValueError")}
{CATCH.format("KeyError from n", "KeyError")}
"""


def function(case):
    *body, result = case.split(" ;; ")
    return define("\n    ".join(["def f(n):", *body, f"return {result}\n"]), **NAMES)


def assert_never_wrong(f, samples):
    for error in refusals(f, samples):
        assert error.file == f.__code__.co_filename and error.line


@pytest.mark.parametrize("case", EXACT.strip().splitlines())
def test_exact(case):
    # Which item of a set Python comes to first is its own affair, so there compiled code may stop.
    stops = refusals(function(case), [0, 1, 2, 8])
    assert all("but Python does not" in error.message and "for v in {" in case for error in stops)


@pytest.mark.parametrize("case", REFUSED.strip().splitlines())
def test_refused(case):
    assert_never_wrong(function(case), [0, 1, 2, 8])


def test_a_state_that_comes_to_hold_a_row_twice_is_not_deep_copied():
    def f(rows):
        made = copy.deepcopy(rows)
        made[0][0] += 1
        return [[made[0], made[0]] if made[1][0] else made]

    problem = {"successors": f, "is_goal": lambda rows: rows[0][0] + rows[1][0] > 9, "key": freeze}
    assert search(Problem(start=[[0], [0]], **problem), compile=True).cost == 10
    with pytest.raises(CompileError, match="twice") as caught:
        search(Problem(start=[[0], [1]], **problem), compile=True)
    assert caught.value.line == f.__code__.co_firstlineno + 1


@pytest.mark.parametrize(
    "case", ["FLOATS[3] / FLOATS[n]", "FLOATS[n] * FLOATS[n]", "np.sqrt(FLOATS[n])", "(FLOATS * n).sum()"]
)
@pytest.mark.parametrize("setting", ["seterr", "warnings"])
def test_numpy_that_is_set_to_raise(case, setting):
    f = function(f"float({case})")
    lower(f, samples=range(5))  # A lowering from before the setting must not serve.
    with np.errstate(all="raise") if setting == "seterr" else warnings.catch_warnings(action="error"):
        compiled, answers = lower(f, samples=range(5)).load(), 0
        for n in range(5):
            with contextlib.suppress(CompileError):
                assert outcome(compiled.call, "0", n) == outcome(f, n)
                answers += 1
    assert answers


def test_the_sign_of_zero_in_a_state():
    def f(x):
        return float(np.float64(x) ** NAMES["FLOATS"][4]), math.copysign(1, x), math.atan2(x, -1)

    assert not refusals(f, [0.0, -0.0])
    assert_never_wrong(lambda x: float((x * NAMES["FLOATS"][3]) ** -1.0), [0.0, -0.0])


@pytest.mark.parametrize("where", ["in the start", "in captured data"])
def test_rows_that_were_shared_before_the_search(where):
    def problem(rows):
        def moves(state):
            made = copy.deepcopy(state if where == "in the start" else rows)
            made[0][0] = state[0][0] + 1
            return [made]

        start = rows if where == "in the start" else [[0], [0]]
        return Problem(start=start, successors=moves, is_goal=lambda s: s[0][0] + s[1][0] > 9, key=freeze)

    # The first lowering must not serve for the second problem.
    assert search(problem([[0], [0]]), compile=True).cost == 10
    with pytest.raises(CompileError, match="twice") as caught:
        search(problem([[0]] * 2), compile=True)
    assert caught.value.file == __file__


def test_a_plain_tuple_as_the_goal_of_named_tuples():
    problem = Problem(start=Point(0, 0), goal=(3, 6), successors=lambda p: [Point(p.x + 1, p.y + 2)])
    assert search(problem, compile=True).cost == 3
