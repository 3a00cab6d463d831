"""Each expression is lowered as a function of `x`, and must do what Python does for each sample."""

import bisect
import collections
import functools
import heapq
import itertools
import math
import operator
import types

import numpy as np
import pytest

from tests.lowering.agreement import assert_agrees, check, define, lower

NAMES = {
    **{module.__name__: module for module in (bisect, collections, functools, heapq, itertools, math, operator)},
    "np": np,
    "PROXY": types.MappingProxyType({7: "a"}),
    "ORDERED": collections.OrderedDict({2: 1, 0: 5}),
    "SUBCLASS": type("Grid", (dict,), {})({7: 1}),
    "SPACES": [types.SimpleNamespace(n=n) for n in range(3)],
    "GRID": ["#.a", "B..", "..#"],
    "ROWS": [[1, 2, 3], [4, 5], []],
    "BIG": {n * 7 % 50: f"name {n}" for n in range(40)},
    "CELLS": {(r, c) for r in range(-3, 9) for c in range(5) if (r + c) % 3},
    "GRAPH": collections.defaultdict(list, {1: [2, 3], 2: [-7]}),
    "ARRAY": np.arange(12).reshape(3, 4)[:, ::-1],
    "BYTES": np.array([[3, 200], [0, 9]], np.uint8),
    "SINGLES": np.array([0.1, 0.7], np.float32),
    "POINTS": np.random.default_rng(0).normal(size=(3, 29)),
    "WALLS": np.array([True, False, True]),
    "LETTERS": np.array([list("ab"), list("cd")]),
    "TABLE": bytes(range(256)) * 2,
}  # fmt: skip
PAIRS = [(7, 2), (-7, 2), (7, -2), (-7, -3), (0, 5), (3, 0), (1, 1), (2, 1), (-1, 70)]
REALS = [(2.5, 0.5), (-3.5, 2.0), (0.0, -1.5), (1e3, 0.0), (0.125, 3.0), (2.675, -0.1)]
ROWS = [(3, 1, 2), (), (5,), (2, 2, -1, 7, 0, 2), tuple(n * 17 % 41 for n in range(40))]
WORDS = ["ab cd", "", "a", "Hello", " 12 ", "aaa", "-45", "x,y,,z"]
SETS = [frozenset(each) for each in ({1, 2, 3}, (), {2}, range(0, 90, 3))]
MIXED = [(None, 1), (2, None), (1.5, 2), ("a", "b"), (True, 1), ((1, 2), (1, 2.0))]

CASES = {
    "integers": (PAIRS, "a, b = x", """
        a + b, a - b, a * b, -a, ~a, +a, abs(a), a & b, a | b, a ^ b
        a // b
        a % b, divmod(a, b)
        a / b
        a // 4, a % 4, a // 3, a % 3, a // -3, a % -3
        a >> b
        a << b % 8, a << 3, a >> 70
        a ** abs(b), a ** 2, pow(a, 5, 7)
        (a or 1) ** -2
        a < b <= 2, a == b != 1, not a, a and b, a or b, a if b else None
        (a > 0) + (b > 0), -(a > b), (a > 0) & (b > 0), (a > 0) << 2, (a > 0) * 2.5
        min(a, b), max(a, b, 1), min(a, 1.5), max(a, math.inf), min((a, b), key=abs)
        a.bit_length(), a.bit_count(), bin(a), bin(b).count("1")
        bin(a * 2**60), bin(2**63 - 1 - abs(a)), bin(a > 0), bin(a << 70)
        math.gcd(a, b), math.lcm(a, b), math.isqrt(b * b + 1), math.comb(9, abs(a)), math.factorial(abs(a))
        round(a * 25, -1), round(a), int(a), float(a), bool(a), complex(a, b)
        list(range(a, b)), len(range(a, b)), 1 in range(a, b), list(reversed(range(a)))
        list(range(a, -9, b)), range(a, 20, 3)[b % 2]
        str(a) + f"/{b:03d}/{a:4}/{abs(a):05b}", "%d-%s" % (a, b), "{}{k}".format(a, k=b)
        chr(65 + a), int(str(a)[::-1].rstrip("-")), sum(map(int, str(abs(a * 111))))
        complex(a, b) * 1j + a, abs(complex(a, b)), complex(a, b).conjugate().imag, 1j ** a, complex(a, b) == 7 + 2j
        complex(a, 1) / complex(b, a)
        (10, 20, 30)[a], "xyz"[b]
        (1, "two", None)[b]
        GRID[b][a % 3], GRID[b][a % 3] in "#.", len(GRID[0]), ROWS[b % 3][-1]
        BIG.get(a), BIG.get(a * 7, "none"), a in BIG, (a, b) in CELLS, list(GRAPH[a % 2 + 1])
        BIG[a]
        {1: "one", 7: "seven"}[a]
        ARRAY[b, a % 4], ARRAY[b][-1], len(ARRAY), ARRAY.shape, sum(ARRAY[b]), ARRAY.max()
        int(BYTES[a % 2, b]) * 2, BYTES[0, b] + 1, BYTES[a % 2][b] > 5, bool(WALLS[b]), LETTERS[b, 0] == "c"
        SINGLES[b] * 3, float(SINGLES[b]) * 3, TABLE[a] + 300
        [a] * b + [b], (a,) * 3, "ab" * b, [[0] * 2 for _ in range(b % 3)]
        list(itertools.product(range(b % 3), "ab")), list(itertools.product((0, 1), repeat=b % 4))
        list(itertools.islice(itertools.count(a, b), 3)), next(n for n in itertools.count(a) if n % 5 == 0)
        (lambda k, scale=b: k * scale + a)(3), functools.partial(max, a)(b), functools.partial(round, ndigits=1)(a / 3)
        np.hypot(a, b), np.abs(a), np.minimum(a, b), np.sign(a), np.floor(a / 2), np.clip(a, -1, 1)
        dict({"a": a}, b=b, **{str(a): 0}), list(zip(*[iter(range(abs(a)))] * 2)), hasattr(a, "real")
        str([a, (b,), ("x", None), ()]), repr(GRID[b % 3]), f"{(a, b > 0)}", (7, 2).__eq__(x), operator.contains(x, 1)
        BYTES[0, b].item() + 100, ARRAY.item(b, 0), ARRAY[b].sum(), ARRAY[b].max(), ARRAY[b].tolist()
        PROXY.get(a), a in PROXY, ORDERED[b], list(ORDERED.items()), SUBCLASS.get(a), SPACES[b].n
        {a: 1, b: 2}.popitem()
        getattr(x, "absent", a), getattr(a, "real", None), x[slice(b)], x[slice(a, b)], x.__contains__(7)
        [f(a) for f in [*(lambda v: v + 1, lambda v: -v)]], {1: lambda v: v * 2}.get(b, abs)(a)
        [f(a, b) for f in (operator.add, min, lambda p, q: p * q)]
    """),
    "floats": (REALS, "a, b = x", """
        a + b, a - b, a * b, -a, abs(a), a < b, a == 0, 3 < a, a.is_integer()
        a / b, a // b, a % b
        abs(a) ** b, a ** 2, abs(a) ** 0.5
        int(a), round(a), math.floor(a), math.ceil(b), round(a, 2), round(b * 1.05, 1)
        math.sqrt(a)
        math.log(a), math.log(a, 2), math.log2(a)
        math.exp(a)
        math.hypot(a, b), math.dist((a, b), (1, 2)), math.atan2(a, b), math.sin(a), math.radians(a)
        sum([a, b, 1]), sum(v for v in (a, b) if v > 100), math.isclose(a, b), math.isinf(a), float("inf") > a
        2**62 + 1 > a * 2**62, {a: 1, 2: 2}.get(b), a in {0, 2.5}
    """),
    "sequences": (ROWS, "s = list(x)", """
        x[0], x[-1], s[1]
        x[1:], x[:-1], x[-2:9], x[3:1], s[:2], x[::-1], s[::2], x[-1:0:-2], x[:]
        x + (1,), (None, *x, "end"), s + s, x * 2, [*s, *x]
        len(x), 2 in x, 9 not in s, x.count(2), bool(x), x == (3, 1, 2), s == x, x < (3, 2), s >= [2, 2]
        x.index(2), s.index(2, 2)
        sum(x), any(x), all(x), max(x, default=None), math.prod(x[:5])
        min(x), max(x, key=lambda v: v % 3), min(enumerate(x), key=operator.itemgetter(1))
        sorted(x), sorted(x, reverse=True), sorted(x, key=lambda v: v % 3, reverse=True)
        list(enumerate(x, 1)), list(zip(x, s[1:], "abcd")), list(reversed(s)), list(map(abs, x))
        list(filter(None, x))
        list(zip(x, (1, 2, 3), strict=True))
        list(zip(*[x, s, x])), list(zip(*[(v, -v) for v in x])), max(0, *x, 1)
        [(p, q) for p in x[:4] if p for q in range(p % 3)], {v % 3 for v in x}, {v: at for at, v in enumerate(x)}
        next(iter(x)), next((v for v in x if v > 4), None)
        list(itertools.combinations(x[:5], 2)), list(itertools.combinations(x[:6], len(x) % 4))
        list(itertools.permutations(x[:3])), list(itertools.permutations(x[:4], 2))
        list(itertools.combinations_with_replacement(x[:3], 2))
        list(itertools.combinations_with_replacement(x[:3], len(x) % 3))
        list(itertools.chain(x, [0])), list(itertools.accumulate(x)), list(itertools.pairwise(x))
        [(k, len(list(g))) for k, g in itertools.groupby(x)], list(itertools.takewhile(bool, x))
        list(itertools.zip_longest(x, "ab"))
        functools.reduce(operator.xor, x, 0), functools.reduce(lambda p, q: p - q, x)
        collections.Counter(x), collections.Counter(x).most_common(2)
        collections.Counter(x) - collections.Counter(x[:2])
        bisect.bisect_left(sorted(x), 2), bisect.bisect(sorted(x), 2), heapq.nsmallest(2, x)
        dict(zip(x, s[1:])), dict.fromkeys(x, 0), list(dict(enumerate(x)).values())
        len({v: 0 for v in x}.keys() & {1, 2})
        sorted(x, key=functools.cmp_to_key(lambda p, q: q % 3 - p % 3))
        heapq.heappushpop(h := sorted(x), 2), h, heapq.heapreplace(h, 9), h
        (d := collections.deque(x)).extendleft(s), d, (t := {}).update(k=x), t
        (c := collections.Counter(x)) <= collections.Counter(s * 2), c > collections.Counter(x[:1]), c == dict(c)
        collections.Counter(x) | collections.Counter([2] * 4)
        -collections.Counter(a=len(x) - 2), +collections.Counter(x)
        collections.Counter({len(x): 0}) == collections.Counter(), collections.Counter(x).total()
        dict(enumerate(x)) < {}
        bytes(x), bytearray(x)[1:], collections.deque(x)
        {x, x[:1], ()}, {frozenset(x): 1}.get(frozenset(s[::-1])), {x[at:] for at in range(len(x))}
    """),
    "arrays": ([(0, 1), (2, 0), (1, 1), (-1, 2), (3, 0)], "a, b = x", """
        list(ARRAY[a] - ARRAY[b]), list(2 * ARRAY[a] + 1), list(9 - ARRAY[a]), list(-ARRAY[a] // 2), list(ARRAY[a] / 2)
        tuple(np.array(x) + (1, 0)), tuple(np.add(x, (1, 0.5))), np.abs(np.array(x) - 2).sum(), np.array([a, 0.5])[0]
        list(ARRAY[:, a]), list(ARRAY[a, b:]), list(ARRAY[a][::-1]), list(ARRAY[a, [b, 0]]), ARRAY[a].size
        (ARRAY[a] > 4).sum(), (ARRAY[a] == ARRAY[b]).all(), np.any(4 < ARRAY[a]), np.count_nonzero(ARRAY[a] % 3)
        np.min(POINTS[a]), POINTS[a].argmax(), np.argmin(ARRAY[a]), list(np.where(ARRAY[a] % 3 != 0)[0])
        POINTS[a].sum(), np.sum(POINTS[a, : 7 + b]), POINTS[a].mean(), np.sum(x), ARRAY[a].mean()
        np.sqrt(((POINTS[a] - POINTS[b]) ** 2).sum()), np.linalg.norm(ARRAY[a] - ARRAY[b]), ARRAY[a] @ ARRAY[b]
        np.linalg.norm(POINTS[a], 1), np.array_equal(ARRAY[a], ARRAY[b]), list(np.clip(ARRAY[a], 2, 5))
        round(np.linalg.norm(POINTS[a, :2] - POINTS[b, :2]), 9), math.fsum(POINTS[a]), math.fsum([1e100, a, -1e100])
        math.fsum([1.0, 2.0**-53, a * 2.0**-110]), math.fsum(x[:b])
    """),
    "strings": (WORDS, "", """
        x[0], x[-1], ord(x[0])
        x[1:], x[::-1], x + "!", "<" + x * 2, len(x), x == "a", x < "b", "a" in x, "aa" in x, x in "xaaay"
        x.upper(), x.lower(), x.swapcase(), x.isdigit(), x.isalpha(), x.islower(), x.isupper(), x.isspace(), x.isalnum()
        x.find("a"), x.rfind("a"), x.find("", 9), x.find("a", 1), x.find("a", -2, -1), x.count("aa"), x.count("")
        x.index("l"), x.rindex("l")
        x.replace("a", "bb"), x.replace("", "-"), x.replace("a", "", 2), x.strip(), x.lstrip("a"), x.rstrip("z,")
        x.split(), x.split(","), x.split(",", 1), x.partition(" "), "-".join(x), "".join(sorted(x))
        x.startswith("a"), x.endswith(("z", "o")), x.removeprefix("a"), x.zfill(5), x.ljust(4, "."), x.rjust(3)
        int(x)
        x.rsplit(), x.rsplit(",", 1), x.rsplit("aa"), x.rpartition(","), (x + "\\n" + x).splitlines()
        x.count("a", 1), x.count("a", -2, -1), x.rfind("a", 1), x.rfind("a", -9, 2), x.rfind("", 3)
        x.count("a"), x.count(","), x.count("a", None, 2), x.count("a", 9), [x.count(c, 1) for c in x], "a".count("a")
        "".join(list(x)), "".join(tuple(x)), x[:1].join(list(x)), "".join([*x, "ab"]), "".join([*x][1:] + ["!"])
        "".join(row := list(x)), row.append("!"), row.reverse(), "".join(row)
        "".join([*x, 1])
        list(x), set(x), x in BIG.values(), x in {"a", "Hello", "b"}, {"a": 1, "aaa": 2}.get(x[:3])
        x.translate({97: "A", 108: None}), max(x, "b"), [c for c in x if c not in "aeiou"]
    """),
    "sets": (SETS, "", """
        x | {4}, x & {1, 2, 60}, x - {2}, x ^ {2, 5}, {2, 9} - x, {3} | x
        x <= {1, 2, 3}, x < {1, 2, 3}, x >= {2}, x > frozenset(), x == {2}, x != set(), 3 in x, len(x), bool(x)
        x.union([7], (8,)), x.intersection(range(3)), x.difference([1], [2]), x.symmetric_difference([1, 1, 9])
        x.issubset(range(4)), x.issuperset([2]), x.isdisjoint({1}), sorted(x), sum(x), set().union(*[x, {0}])
        frozenset((v, v % 2 == 0) for v in x), frozenset(str(v) for v in x), frozenset({x, x - {1}})
    """),
    "unions": (MIXED, "a, b = x", """
        a == b, a != b, a is None, b is not None, not a, a or b, a and b, [a, b].count(1)
        a + b
        a < b
        isinstance(a, str), isinstance(b, (int, float)), {a: 1, b: 2}[b], len({a, b})
        len(a)
    """),
}  # fmt: skip


def functions(group):
    _, first, lines = CASES[group]
    for line in lines.strip().splitlines():
        yield line.strip(), define(f"def f(x):\n    {first}\n    return {line.strip()}\n", **NAMES)


@pytest.mark.parametrize(
    ("function", "samples"),
    [
        pytest.param(function, CASES[group][0], id=line[:60])
        for group in CASES
        for line, function in functions(group)
    ],
)
def test_lowered_source_does_what_python_does(function, samples):
    check(function, *samples)


@pytest.mark.parametrize("group", ["integers", "floats"])
def test_machine_arithmetic_does_what_python_does(group):
    samples, listed = CASES[group][0], [function for _, function in functions(group)][:16]
    compiled = lower(*listed, samples=samples).load()
    for at, function in enumerate(listed):
        for sample in samples:
            assert_agrees(compiled, str(at), function, sample)
