"""Iterators are as lazy as Python's, containers compare as Python's do, and stars may stand for any number."""

import collections
import functools
import itertools
import math

import pytest

from rumbo import CompileError
from tests.lowering.agreement import check, define, lower
from tests.lowering.test_order import cases

SAMPLES = (1, 2, 1, 3), (4, 4), (0,), ()
ROW = [1]
NAMES = {
    **vars(itertools),
    "math": math,
    "partial": functools.partial,
    "deque": collections.deque,
    "Pair": collections.namedtuple("Pair", "a b", defaults=[7]),
    "ROWS": [b"..", b".#", b"##", b"#.#.##", b""],
    "LONG": [b"." * 300 + b"##", b"#." * 200],
    "FLOATS": [1.0, math.nan, 3.0, math.nan, 0.0],
    "TWICE": [ROW, ROW, [2]],
}


def function(body):
    *lines, last = body.split("\n")
    return define("def f(t):\n" + "".join(f" {line}\n" for line in (*lines, f"return {last}")), **NAMES)


EXACT = cases("""
seen = set() ;; fresh = (v for v in t if v not in seen) ;; n = 0 ;; for v in fresh: ;;  seen.add(v) ;;  n += 1 ;; n
k = 1 ;; g = (x * k for x in t) ;; k = 2 ;; list(g)
g = (x * 2 for x in t) ;; next(g, None), list(g), list(g)
a = b = iter(t) ;; next(a, None), list(b)
pair = iter(t), 1 ;; next(pair[0], None), list(pair[0])
list(zip(*(iter(t),) * 2)), list(zip(*[iter(t)] * 2))
draw = partial(next, iter(t), None) ;; draw(), draw()
draw = lambda g=iter(t): next(g, None) ;; draw(), draw()
row = list(t) ;; g = iter(row) ;; first = next(g, None) ;; rest = list(g) ;; row.append(1) ;; first, rest, list(g)
n = 0 ;; for k in range(3): ;;  g = (x + k for x in t) ;;  n += next(g, 0) + next(g, 0) ;; n
row = list(t) ;; g = reversed(row) ;; row.append(9) ;; list(g)
row = list(t) ;; for x in row: ;;  if x > 1: ;;   row.append(x - 1) ;; row
row = list(t) ;; for x in row: ;;  row.remove(x) ;; row
row = list(t) ;; for x, y in zip(t, row): ;;  row[-1] += x + y ;; row
log = [] ;; list(zip(range(2), (log.append(x) or x for x in t))), log
log = [] ;; any(log.append(x) or x == 2 for x in t), log
log = [] ;; list(islice((log.append(x) or x for x in t), 2, 1)), log
log = [] ;; list(islice(cycle(log.append(x) or x for x in t), 2)), log
log = [] ;; list(takewhile(lambda x: x < 2, map(lambda x: log.append(x) or x, t))), log
g = iter(t) ;; list(islice(g, 1)), 2 in g, list(g)
g = iter(t) ;; list(zip(g, range(1))), list(g)
[(k, list(g)) for k, g in groupby(t)], [(k, next(g), list(g)) for k, g in groupby(t, lambda x: x > 1)]
list(zip_longest(t, (x for x in t if x > 1))), list(zip(t, reversed(t), map(abs, t)))
q = deque(t) ;; q.extendleft(len(q) for _ in range(3)) ;; q.rotate(2) ;; q
q = deque(t) ;; for x in q: ;;  q.rotate(1) ;; q
d = dict.fromkeys(t, 0) ;; keys = d.keys() ;; d[9] = 1 ;; list(keys), list(reversed(d)), list(reversed(d.items()))
d = dict.fromkeys(t, 0) ;; for k in d: ;;  d[k] += k ;; d.pop(1, None) ;; d[1] = 5 ;; d
try: ;;  n = list(next(iter(t[5:])) for _ in t) ;; except StopIteration: ;;  n = [-1] ;; n
def g(p): ;;  yield (*p,) ;;  for x in t[len(p):2]: ;;   p += [x] ;;   yield from g(p) ;;   p.pop() ;; [*g([])]
next(t)
list(reversed(set(t)))
list(islice(t, 0, 3, 0))
bytes(len(t) - 3)
row = ROWS[len(t)] ;; b"##" in row, b"" in row, 35 in row, row.count(b"#"), row.count(b""), row.count(46)
row = ROWS[len(t) - 1] ;; row.find(b"#."), row.rfind(b"#"), row.find(b"", 3), row.count(b"#", 1, -1)
ROWS[len(t) - 1].replace(b"#", b"ab"), ROWS[len(t)].replace(b"", b"-", 2)
row = bytearray(ROWS[len(t) - 1]) ;; row += b"." ;; row.startswith(b"#."), row.endswith((b"#.", b"x")), row.index(b".")
b"##" in LONG[len(t) % 2], bytes(t) in LONG[0], bytes(t) in bytes(t + t)
300 in bytes(t)
g = ([x] + [x] for x in t) ;; row = next(g, []) ;; row.append(1) ;; row, list(g)
"#" in bytes(t)
x = FLOATS[len(t)] ;; x in (1.0, 3.0), FLOATS.count(3.0 * len(t)), (x, 1) == (3.0, 1), x == x
a = list(t) ;; b = a ;; b.append(1) ;; a is b, a is a[:], a is TWICE[0], TWICE[len(t) % 2] is TWICE[2], a
rows = [[0]] * 2 ;; rows[0].append(len(t)) ;; rows, rows[0] is rows[1]
n = len(t) ;; n is len(t), (n + 1000) is (n + 1001), t is (9,) + t
def g(a, b=5, c=6): ;;  return a, b, c ;; g(*t[:3]), g(0, *t[:2]), g(*t[:2], c=1)
def g(a, b=5, *rest): ;;  return a, b, rest ;; g(1, 2, 3, *t), g(*t, 8), g(*t)
frozenset.union(frozenset({9}), *(frozenset({x}) for x in t)), set(t).intersection(*[{1, 2}] * len(t))
list(range(*t[:3])), Pair(*t[:2]), list(zip(t, *[t] * len(t))), list(chain(t, *[t] * len(t)))
max(0, 1, *t), min(*t)
""")

REFUSED = cases("""
seen = set() ;; g = (v for v in t if v not in seen) ;; seen.add(next(g)) ;; list(g)
k = 1 ;; g = (x * k for x in t) ;; first = next(g) ;; k = 2 ;; first, list(g)
row = list(t) ;; g = iter(row) ;; next(g) ;; row.append(5) ;; list(g)
log = [] ;; g = (log.append(x) or x for x in t) ;; next(g), next(g), len(log)
[list(g) for g in [(x + k for x in t) for k in range(2)]]
a = iter(t) ;; b = (x for x in a) ;; next(b), next(a), next(b)
n = 0 ;; g = ((n := x) for x in t) ;; next(g), next(g), n
d = dict.fromkeys(t, 0) ;; for k, v in zip(t, d.values()): ;;  d[3] = 7 ;; v
try: ;;  g = (1 // (x - 3) for x in t) ;;  n = next(g) + next(g) ;; except ZeroDivisionError: ;;  n = 9 ;; n
d = dict.fromkeys(t[:2], 0) ;; for k in d: ;;  if k == 1: ;;   d[7] = d.pop(2) ;; list(d)
def g(): ;;  yield 1 ;;  return 2 ;; def h(): ;;  yield (yield from g()) ;; list(h())
def f(): ;;  r = [] ;;  for x in t: ;;   r.append(x) ;;   yield r ;; g = f() ;; len(next(g)), len(next(g))
def f(): ;;  r = [] ;;  yield r ;;  yield [len(r)] ;; g = f() ;; next(g).append(1) ;; next(g)
groups = [g for _, g in groupby(t)] ;; [list(g) for g in groups]
FLOATS[len(t) - 1] in (math.nan,)
FLOATS.index(FLOATS[len(t) - 1])
[FLOATS[len(t) - 1]] == [math.nan]
(FLOATS[len(t) - 1], 1) == (math.nan, 1)
FLOATS[len(t) - 1] in {math.nan: 1}
float("nan") in (float("nan"),)
sorted(FLOATS[: len(t)])
TWICE[len(t) - 4] is TWICE[len(t) - 3]
n = len(t) + 1000 ;; n is n + 0
t is t[:]
""")


@pytest.mark.parametrize("body", EXACT)
def test_agrees_with_python(body):
    check(function(body), *SAMPLES)


@pytest.mark.parametrize("body", REFUSED)
def test_what_cannot_be_exact_is_refused_at_the_users_line(body):
    f = function(body)
    f(SAMPLES[0])  # Python has an answer.
    with pytest.raises(CompileError, match=r"cannot compile|but Python does not") as caught:
        lower(f, samples=SAMPLES).load().call("0", SAMPLES[0])
    assert caught.value.file == f.__code__.co_filename and caught.value.line > 1
