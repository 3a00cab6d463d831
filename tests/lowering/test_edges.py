"""Corners of Python's meaning that compiled code once missed. Most were found by the generated programs."""

import functools

import pytest

from rumbo import CompileError
from tests.generated.functions import SAMPLES
from tests.generated.world import NAMES
from tests.lowering.agreement import check, define, lower


@functools.cache
def halved(number):
    for _ in range(1):
        number //= 2
    return number


EXACT = {
    "a pattern binds nothing until all of it fits": """
        match t:
            case (a, 0 | 1 as b):
                pass
            case (_, *rest, 3) if rest[0] > a:
                return rest
        match Point(a, b), b:
            case (Point(a, r), 1) | (Point(y=a, x=r), 2):
                return a, r
        return a, b, r
    """,
    "a local function as the key of constants": "return min(1, 2, key=lambda v: -v), max((1, 2), key=lambda v: a)",
    "the arguments of a caught exception are evaluated": """
        log = []
        try:
            assert a < 5, log.append(1)
            raise ValueError(log.append(6 // a))
        except (AssertionError, ValueError):
            return log
        except ZeroDivisionError:
            return None
    """,
    "a caught exception may be named in a raise": """
        try:
            return 6 // a
        except ZeroDivisionError as error:
            raise KeyError(str(error)) from error
    """,
    "a variable cannot be deleted twice": """
        if a:
            del b
        del b
        return 1
    """,
    "an unassigned outer variable is a NameError": """
        def read():
            return late
        if a:
            late = 3
        try:
            return read()
        except UnboundLocalError:
            return 1
        except NameError:
            return 2
    """,
    "a cache tells 1 from 1.0": "return halved(a), halved(float(a)), halved(a if b > 1 else a * 1.0)",
    "so does a local cache, which leaves the function itself alone": """
        calls = []
        def half(number):
            calls.append(number)
            return number // 2
        cached = functools.cache(half)
        return half(a), half(a), cached(a), cached(a), cached(float(a)), calls
    """,
    "a recursive function sees its outer variables change": """
        known, unknown = 1, a
        def descend(depth):
            return known + 10 * unknown if depth <= 0 else descend(depth - 1)
        first = descend(a % 3)
        known, unknown = 2, 3
        return first, descend(b % 3)
    """,
    "a recursive function keeps its defaults": """
        def descend(depth, start=a * b, log=[]):
            log.append(start)
            return descend(depth - 1) if depth > 0 else log
        return descend(2, 7), descend(0)
    """,
    "defaults are evaluated from the left": """
        log = []
        return (lambda p=push(log, a), q=push(log, b): (p, q))(), log
    """,
    "a list in a chain of comparisons stays a list": "return a in [1, 5] == [1, 5]",
    "a set is not searched for a list": "return [a] in {1, 2}",
    "two stars take no pairs": "return {**[(a, 1)]}",
    "a pattern of int may have keywords": """
        match a:
            case int(1, real=2):
                return 1
            case int(5, real=whole):
                return whole
    """,
    "math.pow has errors of its own": """
        try:
            return math.pow(r, -1), math.pow(r, 0.5)
        except ValueError:
            return None
    """,
    "an infinite side beside NaN": "return math.hypot(math.inf * r, math.nan), math.hypot(math.nan, r * math.inf)",
    "a negative tolerance": "return math.isclose(r, 1, rel_tol=b)",
    "a complex power overflows": "return complex(1e200 * a, r) ** 2",
    "a complex length overflows": "return abs(complex(1.7e308, 1.7e308 * (a % 2)))",
    "a slice of a range is a range": """
        part = range(a, 9, 2)[b::-1]
        return isinstance(part, range), list(part), list(range(a)[1:]), part.start, part.stop, part.step
    """,
    "a format that does not suit": "return [f'{a or None:.2f}', 1][1]",
    "a template that does not suit": "return ['%d' % w if a else '{} {}'.format(a), 1][1]",
    "a sort whose key fails leaves the list alone": """
        items = list(t)
        try:
            items.sort(key=lambda v: 6 // v, reverse=True)
        except ZeroDivisionError:
            pass
        return items
    """,
    "a default beside several arguments": "return min(a, b, default=1)",
    "a sum of strings": "return sum([w, w], '')",
    "a replacement that is never used": "return w.replace('z', a)",
    "a deep copy of rows that are apart": """
        grid = [[a], [b]]
        twin = copy.deepcopy((grid, Account(a)))
        twin[0][0].append(1)
        return grid, twin
    """,
    "a set cannot hold a set": "return len({a if b > 1 else set(t)})",
    "a key cannot hold a list": "return len({(a, [b] if a else 1): 1})",
    "only a set is searched for a set": "return set(t) in {frozenset(t)}, a and {frozenset(t): 1}.get(set(t))",
    "a search may start at None": "return w.find('a', None), w.rfind('a', None, 2), w.count('a', a or None, 9)",
    "a prefix may start at None": "return w.startswith('a', None), w.startswith('', a), w.startswith('b', b)",
    "an empty separator": "return w.partition(w[1:2]), w.rpartition(w[2:3])",
    "a filling of several letters": "return w.ljust(5, w[1:3]), w.rjust(5, w[:1])",
    "a list as a prefix": "return w.startswith(['a']) if a else w.removesuffix(('a', 'b'))",
    "a list of letters to strip": "return w.strip(['a'])",
    "int skips fewer blanks than strip": "return int('\\x1c1'[a % 2 :])",
    "a slice with a step is assigned whole or not at all": """
        items = list(t)
        try:
            items[::b] = [8, 9]
        except ValueError:
            pass
        return items
    """,
    "the bounds of bisect": "return bisect.bisect(t, a, b % 3 - 1), bisect.bisect_left(t, a, 0, -1)",
    "a heap is a list": "return heapq.heappop(deque(t))",
    "a defaultdict on the right of a bar": "return ({a: [1]} | defaultdict(list, {b: [2]}))[0]",
}
REFUSED = {
    "a use of `LIMIT`, which names a caught exception": """
        try:
            return 6 // a
        except ZeroDivisionError as LIMIT:
            return LIMIT == 5
    """,
    "tuple where an integer is needed": "return deque().rotate(t)",
    "float64 where an integer is needed": "return w[9 : FLOAT64[0, a % 3] : 1]",
    "`int` with a base": "return int(a, 10)",
    "str where a real number is needed": "return math.trunc(w)",
    "without its argument `first`": "return (lambda first, /, **named: first)(first=a)",
    "gives its argument `by` twice": "return (lambda by, **named: by)(a, by=b)",
    "arguments that it does not take": "return deque(t).pop(0)",
    "float where an integer is needed": "return t[:0] * r",
    "`|` between a dict and something else": "return {a: 1} | [(1, 2)]",
}


def function_of(body):
    indented = body if "\n" in body else f"\n        {body}"
    return define(f"def f(x):\n        a, b, r, t, w = x{indented}\n", **NAMES, halved=halved)


@pytest.mark.parametrize("name", EXACT)
def test_compiled_code_does_what_python_does(name):
    check(function_of(EXACT[name]), *SAMPLES)


@pytest.mark.parametrize("words", REFUSED)
def test_what_is_not_modelled_is_refused(words):
    with pytest.raises(CompileError) as caught:
        lower(function_of(REFUSED[words]), samples=SAMPLES)
    assert words in caught.value.message


def test_a_deep_copy_of_shared_rows_stops_the_search():
    function = function_of("return copy.deepcopy([[a]] * (b % 3))")
    program = lower(function, samples=SAMPLES).load()
    assert program.call("0", (5, 1, 0.0, (), "")) == [[5]]
    with pytest.raises(CompileError, match="holds the same list or object twice"):
        program.call("0", (5, 2, 0.0, (), ""))


def test_a_kind_that_holds_itself_in_several_ways_is_refused_and_not_unfolded():
    function = function_of("""
        items, table = [a], {a: 1}
        if b > 100:
            items.append(items)
            items.append((items, table))
            table[b] = items
        return items
    """)
    with pytest.raises(CompileError, match="nest ever deeper"):
        lower(function, samples=SAMPLES)
