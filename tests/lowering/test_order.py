"""The order of a set decides at most the order of the moves. Any other use of it is exact or refused."""

import collections
import functools
import heapq
import itertools
import math
import operator

import pytest

from rumbo import CompileError
from rumbo.lowering import Entry, Packed, Program, Rows
from tests.lowering.agreement import check, define, lower

# CPython goes through these in an order that is neither that of insertion nor that of size.
SAMPLES = (9, 2, 16, 33, 7), (40, 8, 1, 24), (5,), ()
NAMES = {
    **vars(itertools),
    **{module.__name__: module for module in (functools, heapq, math, operator)},
    "Counter": collections.Counter,
    "defaultdict": collections.defaultdict,
    "deque": collections.deque,
    "CAPTURED": {9, 2, 16, 33, 7},
    "NEAR": [{9, 2, 16}, {40, 8, 1, 24}],
}


def function(body):
    """`s` is a set that the function made. The last line of the body is the result, unless it returns."""
    *lines, last = body.strip().split("\n")
    lines.append(
        last if last.lstrip().startswith(("return", "yield")) or last[0] == " " else f"return {last}"
    )
    return define("def f(t):\n s = set(t)\n" + "".join(f" {line}\n" for line in lines), **NAMES)


def cases(text):
    return [case.replace(" ;; ", "\n") for case in text.strip().split("\n")]


FREE_OF_ORDER = cases("""
len(s), sum(s), sum(x * x for x in s if x > 2), math.prod(s), any(x > 30 for x in s), all(x > 1 for x in s)
sorted(s), sorted(s, reverse=True), sorted(-x for x in s), sorted(s, key=lambda x: (x % 2, x))
min(s, default=0), max(s, default=0), max((x / 2 for x in s), default=0), min(s, key=lambda x: -x, default=0)
min((x % 2 for x in s), key=lambda x: -x, default=0), max(0, 1, *s), heapq.nsmallest(2, s)
{x % 4 for x in s}, frozenset(x for x in s if x + 7 not in s), set(list(s)), set(tuple(s) + (1,))
sum(x / 4 for x in s), math.fsum(x / 10 for x in s), sum(math.inf if x == 9 else x for x in s)
{1.0, 5.0} & {len(s), 1}, {1.0, 5.0}.intersection(t), s.intersection(t[1:], {2, 9, 8}), s.difference(t[:1], [2])
len(list(s)), 9 in list(s), [x % 2 for x in s].count(1), sorted([*s, 3]), sorted(list(s) * 2)
functools.reduce(operator.or_, s, 0), functools.reduce(max, s, 0)
next((x for x in s if x == 16), None), next((x % 1 for x in s), None), next(iter({len(s)})), {len(s)}.pop()
[x] = {len(s)} ;; x, list({len(s)})[0], tuple({len(s)})
d = {x: x * x for x in s} ;; d.get(9), len(d), sum(d.values()), sorted(d.items()), d == dict.fromkeys(s, 1)
sorted(Counter(x % 3 for x in s).items()), max(Counter(x % 3 for x in s).values(), default=0)
list(CAPTURED), next(iter(CAPTURED)), [x + len(s) for x in CAPTURED], tuple(NEAR[len(s) % 2])
{frozenset(pair) for pair in combinations(s, 2)}, sum(max(pair) for pair in combinations(s, 2))
sorted(permutations(s, 2)), sorted(product(s, s)), sorted(combinations(s, 1)), len(list(combinations(s, len(s) // 2)))
n = 0 ;; for x in s: ;;  n += x ;;  n -= 1 ;; n
ok = True ;; for x in s: ;;  ok = ok and x > 2 ;; ok
d = defaultdict(int) ;; for x in s: ;;  d[x % 2] += x ;; sorted(d.items())
d = defaultdict(list) ;; for x in s: ;;  d[x % 2].append(x) ;; sorted(d[1]), len(d)
n = m = 1 ;; for x in s: ;;  y = x + 1 ;;  n = n * y ;;  m = y ^ m ;; n, m
best = math.inf ;; for x in s: ;;  best = min(best, x % 7) ;; best
best = None ;; for x in s: ;;  y = x % 7 ;;  if best is None or y > best: ;;   best = y ;; best
found = False ;; for x in s: ;;  if x > 20: ;;   found = True ;;   break ;; found
found = False ;; for x in s: ;;  if x > 20: ;;   found = True ;; found
for x in s: ;;  if x > 35: ;;   return -1 ;; return len(s)
for x in s: ;;  if x > 35: ;;   break ;; else: ;;  return 0 ;; return 1
y = 0 ;; for x in s: ;;  y = x ;; for x in t: ;;  y = x ;; return len(s)
out = [] ;; for x in s: ;;  out.append(x) ;;  out += [1] ;; out.sort() ;; out, out[:1], tuple(out)
out = list(s) ;; out.sort(key=lambda x: -x) ;; out.append(1) ;; out
out = set() ;; for x in s: ;;  out |= {x % 5} ;;  out.add(x) ;; out
out = set(s) ;; for x in s: ;;  out.discard(x + 7) ;;  out -= {x - 1} ;; out
out = frozenset() ;; for x in s: ;;  out = out | {x % 5} ;; out
row = [0] * 41 ;; for x in s: ;;  row[x] = x + 1 ;; row
rows = [[0] * 7 for _ in range(6)] ;; for x in s: ;;  rows[x // 7][x % 7] = 1 ;; rows
row = [0] * 3 ;; for x in s: ;;  row[x % 3] += x ;; row
d = {} ;; for x in s: ;;  d[x % 3] = d.get(x % 3, 0) + x ;; sorted(d.items())
n = 0 ;; for x in s: ;;  row = list(t) ;;  row.append(x) ;;  row[0] += row.pop() ;;  n += row[0] ;; n
n = 0 ;; for x in s: ;;  for y in s: ;;   k = 0 ;;   for z in t: ;;    k = 2 * k + (x < z < y) ;;   n += k ;; n
def g(left): ;;  return min((x + 2 * g(left - {x}) for x in left), default=0) ;; g(frozenset(s))
seen, edge = set(s), s ;; while edge: ;;  edge = {x // 2 for x in edge} - seen ;;  seen |= edge ;; seen
try: ;;  n = sum(1 // (x - 9) for x in s) ;; except ZeroDivisionError: ;;  n = -1 ;; n
""")

DECIDED_BY_ORDER = cases("""
next(iter(s))
list(s)[0]
s.pop()
tuple(s)
[*s][-1]
list(s) == sorted(s)
a, *rest = s ;; a
min(s, key=lambda x: x > 0)
max(s, key=lambda x: x % 2)
sorted(s, key=lambda x: x % 2)
max(math.nan if x == 2 else x for x in s)
max({frozenset({x}) for x in s})
sum(x / 10 for x in s)
"".join(str(x) for x in s)
"".join([str(x) for x in s])
next(x for x in s if x > 2)
dict(enumerate(s))[0]
dict(zip(s, t))[9]
dict(zip(t, s))[9]
sorted(islice(s, 2))
sorted(accumulate(s))
sorted(pairwise(s))
sorted(takewhile(lambda x: x < 10, s))
sorted(combinations(s, 2))
sum(a for a, b in combinations(s, 2))
functools.reduce(lambda a, b: 2 * a + b, s)
list({x: 1 for x in s})[0]
{x % 2: x for x in s}[1]
dict.fromkeys(s).popitem()
Counter(s).most_common(1)
list({x: 1 for x in s}.copy().values())[0]
deque(s).popleft()
([1] + list(s))[1]
bytes(s)[0]
[x for x in {9, 2, 16, 33, 7}][0] + len(s)
it = iter(s) ;; next(it), next(it)
for x in s: ;;  return x
for x in s: ;;  pass ;; x
for x in s: ;;  if x > 2: ;;   break ;; x
for x in s: ;;  if x == 9: ;;   return 1 ;;  if x == 16: ;;   return 2 ;; return 0
n = 0 ;; for x in s: ;;  n = 2 * n + x ;; n
n = 0 ;; for x in s: ;;  n += x ;;  n *= 2 ;; n
n = 0 ;; for x in s: ;;  n += n + x ;; n
n = 0.0 ;; for x in s: ;;  n += x / 10 ;; n
n = 0 ;; for x in s: ;;  n += 1 ;;  if x == 16: ;;   break ;; n
n = 0 ;; for x in s: ;;  if n < 20: ;;   n += x ;; n
n = 0 ;; for x in s: ;;  if x % 2: ;;   n = 1 ;;  else: ;;   n = 2 ;; n
best, at = 9, 0 ;; for x in s: ;;  if x % 2 < best: ;;   best, at = x % 2, x ;; at
n = 0 ;; for x in s: ;;  n = n or x ;; n
d = defaultdict(list) ;; for x in s: ;;  d[x % 2].append(x) ;; d[1][0]
d, n = defaultdict(int), 0 ;; for x in s: ;;  n += d[0] ;;  d[0] += x * x ;; n
text = "" ;; for x in s: ;;  text += str(x) ;; text
out = () ;; for x in s: ;;  out += (x,) ;; out
out = [] ;; for x in s: ;;  out.append(x) ;; out[0]
out = [] ;; for x in s: ;;  out.append(len(out) * x) ;; sorted(out)
out = [1] ;; out.sort() ;; alias = out ;; alias.extend(s) ;; out[1]
out = list(s) ;; if len(s) > 9: ;;  out.sort() ;; out[0]
out = set() ;; for x in s: ;;  if x + 7 not in out: ;;   out.add(x) ;; out
out = set() ;; for x in s: ;;  out.add(x) ;;  out.discard(x + 7) ;; out
out = set() ;; for x in s: ;;  out.add(x) ;;  if x == 16: ;;   break ;; out
row = [0, 0] ;; for x in s: ;;  row[x % 2] = x ;; row
row = [1, 2] ;; for x in s: ;;  row[x % 2] += row[1 - x % 2] ;; row
rows = [[1], [2]] ;; for x in s: ;;  rows[x % 2][0] = rows[1 - x % 2][0] ;; rows
out = [] ;; for x in s: ;;  (out if x > 2 else []).append(x) ;; out[0]
out = [] ;; def note(x): ;;  for _ in t: ;;   out.append(x) ;; for x in s: ;;  note(x) ;; out[0]
n = 0 ;; def note(x): ;;  nonlocal n ;;  n = x ;; for x in s: ;;  note(x) ;; n
def g(x, out): ;;  out.append(x) ;;  if x > 9: ;;   g(x // 2, out) ;; out = [] ;; for x in s: ;;  g(x, out) ;; out[0]
it = iter(t) ;; sorted((x, next(it)) for x in s)
""")


FLOODS = [
    """
seen, todo = set(s), set(s)
while todo:
 x = todo.pop()
 for y in (x // 2, x - 5):
  if y > 0 and y not in seen:
   seen.add(y)
   todo.add(y)
seen""",
    """
seen, todo = set(), set(s)
while todo:
 x = todo.pop()
 seen.add(x)
 for y in (x // 2, x - 5):
  if y > 0 and y not in seen:
   todo.add(y)
seen""",
    """
seen, todo, total = set(), deque((x, 1) for x in s), 0
while todo:
 r, c = todo.popleft()
 if (r, c) in seen or r < 0:
  continue
 seen.add((r, c))
 total += r
 for y in {(r // 2, c), (r - 5, 1 - c)}:
  if y not in seen:
   todo.append(y)
seen, total""",
    """
seen, todo, size = {50}, [50], 0
while todo:
 x = todo.pop()
 size += 1
 for step in s:
  y = x - step
  if y < 0:
   continue
  if y in seen:
   continue
  seen.add(y)
  todo.append(y)
size""",
    """
depths, edge, depth = dict.fromkeys(s, 0), s, 0
while edge:
 depth, new = depth + 1, set()
 for x in edge:
  for y in (x // 2, x // 3):
   if y not in depths:
    depths[y] = depth
    new.add(y)
 edge = new
sorted(depths.items())""",
]

FLOOD = """
seen, todo, n = set(), set(s), 0
while todo:
 x = todo.pop()
 {}
 y = x // 4
 if y not in seen:
  seen.add(y)
  todo.add(y)
  {}
n"""
FLOODS_DECIDED_BY_ORDER = [
    FLOOD.format(*statements)
    for statements in [
        ("n += x", "pass"),
        ("pass", "n += x"),
        ("pass", "n = y"),
        ("pass", "n += len(seen)"),
        ("pass", "n += y; break"),
        ("seen.add(x)", "n += y"),
        ("todo.discard(x + 7)", "n += y"),
        ("n = max(n, len(todo))", "pass"),
    ]
]


@pytest.mark.parametrize("body", FREE_OF_ORDER + FLOODS)
def test_what_no_order_can_change_is_compiled(body):
    check(function(body), *SAMPLES)


@pytest.mark.parametrize("body", DECIDED_BY_ORDER + FLOODS_DECIDED_BY_ORDER)
def test_what_an_order_could_change_is_refused_at_the_users_line(body):
    with pytest.raises(CompileError, match="order of a set") as caught:
        lower(function(body), samples=SAMPLES).load().call("0", SAMPLES[0])
    assert caught.value.file.startswith("<cell") and 1 <= caught.value.line <= body.count("\n") + 3


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("for x in s: ;;  yield x + 1", 3),
        ("moves = [x + 1 for x in s] ;; moves + [0]", 3),
        ("d = {x: 1 for x in s} ;; yield from d", 3),
        ("n = len(s) ;; tuple(sum(pair) for pair in combinations(s, 2))", 4),
        ("def g(left): ;;  for x in left: ;;   yield x ;;   yield from g(left - {x}) ;; g(s)", 4),
        ("sorted(s)", None),
        ("moves = list(s) ;; moves.sort() ;; moves", None),
        ("[len(s), sum(s), any(x > 3 for x in s), min(s, default=0), len(s - {2} | {3})]", None),
        ("[x + len(s) for x in NEAR[len(s) % 2]]", None),
    ],
)
def test_moves_may_come_in_any_order_and_the_program_says_where(body, line):
    f = function(body.replace(" ;; ", "\n"))
    program = Program({"moves": Entry(f, (Packed(SAMPLES),), Rows(int))}).load()
    assert program.orders_sets == (line is not None)
    assert program._unit.set_order_site == (line and (f.__code__.co_filename, line))
    arrange = sorted if line else list
    for sample in SAMPLES:
        assert arrange(program.call("moves", sample)) == arrange(f(sample))
