"""What cannot be compiled is refused with its line, the construct, and a remedy; and nothing is run."""

import dataclasses
import fractions
import hashlib
import linecache
import random

import numpy as np
import pytest

from rumbo import CompileError
from rumbo.lowering import Entry, Packed, Program
from tests.lowering.agreement import check, define, lower


class Tally:
    calls = 0


def names():
    return {
        "LOG": [],
        "SEEN": {},
        "TALLY": Tally(),
        "ROWS": [[1], [2]],
        "ARRAY": np.zeros(3),
        "COUNT": 0,
        "np": np,
    } | {module.__name__: module for module in (fractions, hashlib, random)}


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("print(x)", "a call of `print`; remove it"),
        ("open('log')", "a call of `open`"),
        ("x = random.randint(0, 1)", "same answer each time"),
        ("x = hashlib.md5(b'a')", "a state that holds a library's HASH"),
        ("x = fractions.Fraction(1, x)", "Fraction"),
        ("np.save('x', ARRAY)", "`save`"),
        ("LOG.append(x)", "a change to a captured list here"),
        ("SEEN[x] = 1", "only in a search for paths"),
        ("ARRAY[x] = 1", "a change to a captured array"),
        ("TALLY.calls += 1", "an assignment to `.calls` here"),
        ("global COUNT; COUNT += 1", "an assignment to `COUNT` here"),
        ("with LOG: pass", "`with LOG:`"),
        ("x += 2**200", "more than 190 bits"),
        ("x = hash(frozenset([x]))", "`hash`"),
        ("x = x + 'a'", "`+` between int and str"),
        ("x = len(f'{x:.2f}')", "formatted text"),
    ],
)
def test_a_refusal_names_the_line(statement, words):
    given = names()
    function = define(f"def f(x):\n    if x > 5:\n        {statement}\n    return x\n", **given)
    with pytest.raises(CompileError) as caught:
        lower(function, samples=[1])
    assert (caught.value.file, caught.value.line) == (function.__code__.co_filename, 3)
    assert words in caught.value.message
    assert not given["LOG"] and not given["SEEN"] and not given["TALLY"].calls


@pytest.mark.parametrize(
    ("body", "sample", "words"),
    [
        ("ROWS[x].append(1)", 0, "cannot write back"),
        ("x[0] = 1", [0], "copy it first"),
        ("x[:][0].append(1)", [[0]], "each list inside it"),
        ("return x * x", 2**100, "outgrew 190 bits"),
        ("return 1 << x", 190, "outgrew 190 bits"),
        ("return next(iter(range(x)))", 2**70, "more than 64 bits"),
        ("return x.lower()", "É", "ASCII only"),
        ("return x | 1 << x + 200", 0, "use a frozenset of cell numbers"),
        ("return np.array([x, (x, x)][1:]).sum()", 0, "both numbers and rows"),
    ],
)
def test_what_shows_only_when_it_runs(body, sample, words):
    function = define(f"def f(x):\n    {body}\n", **names())
    with pytest.raises(CompileError, match=words) as caught:
        check(function, sample)
    assert caught.value.line == 2


def test_numpy_integers_do_not_wrap():
    with pytest.raises(CompileError, match="uint8 would wrap"), np.errstate(over="ignore"):
        check(define("def f(x): return A[x] * 2", A=np.array([200], np.uint8)), 0)


def test_a_linked_list_for_a_state():
    state = Packed([None])
    with pytest.raises(CompileError, match="nest ever deeper"):
        Program({"grow": Entry(lambda rest: (1, rest), (state,), state)})


def test_a_function_without_source():
    with pytest.raises(CompileError, match="source cannot be found"):
        lower(eval("lambda x: x"), samples=[1])


def test_a_file_that_was_edited_after_it_was_loaded():
    function = define("def f(x):\n    return x + 1\n")
    name = function.__code__.co_filename
    linecache.cache[name] = 0, None, ["def f(x):\n", "    return x - 1\n"], name
    with pytest.raises(CompileError, match="has changed since it was loaded"):
        lower(function, samples=[1])


def test_lambdas_that_share_a_line():
    for function in define(
        "f = [lambda x: x + 1, lambda x: (lambda: x * 3)(), (lambda: lambda x: -x)(), lambda x: 7]"
    ):
        check(function, 5)


class Anonymous:
    def __init__(self, n):
        self.n = n


class Roughly(Anonymous):
    def __eq__(self, other):
        return abs(self.n - other.n) < 2


@dataclasses.dataclass(frozen=True)
class Noted:
    n: int
    note: int = dataclasses.field(compare=False)


@pytest.mark.parametrize(("cls", "words"), [(Anonymous, "no two of which are equal"), (Roughly, "give key=")])
def test_states_whose_identity_cannot_be_packed(cls, words):
    with pytest.raises(CompileError, match=words):
        Program({"key": Entry(lambda n: cls(n), (int,), Packed(is_key=True))})


def test_a_key_leaves_out_what_is_not_compared():
    keys = Program({"key": Entry(lambda n, note: Noted(n, note), (int, int), Packed(is_key=True))}).load()
    keys.call("key", 2, 0)
    assert keys.call("key", 1, 5) == keys.call("key", 1, 6) != keys.call("key", 2, 5)
