"""Random functions must give Python's answer, raise Python's exception, or report an integer that is too large."""

import random
import re

import pytest
from hypothesis import given, settings, strategies as st

from rumbo.core.errors import CompileError
from tests.lowering.agreement import assert_agrees, define, emulated, lower

EXPRESSIONS = {
    "int": [
        "{int} + {int}", "{int} - {int}", "{int} * {int}", "{int} // {int}", "{int} % {int}", "{int} >> {small}",
        "{int} << {small}", "{int} & {int}", "{int} ^ {int}", "-{int}", "~{int}", "abs({int})", "min({int}, {int})",
        "len({row})", "{row}[{small}]", "sum({row})", "max({row}, default={int})", "{row}.count({int})",
        "{int} if {bool} else {int}", "{maybe} or {int}", "{bool} + {bool}", "len({set})", "{word}.find({word})",
        "items[{small}]", "int({real})", "round({real})", "sum(v * {int} for v in {row} if {bool})",
    ],
    "real": ["{int} / 4", "{real} * {real}", "{real} - {int}", "{real} // 1.5", "{real} % -2", "max({real}, {int})"],
    "bool": [
        "{int} < {int}", "{int} <= {int} < {int}", "{bool} and {bool}", "{bool} or {bool}", "not {row}",
        "{int} in {row}", "{int} in {set}", "{row} < {row}", "{row} == {row}", "{maybe} is None", "{set} <= {set}",
        "{maybe} == {int}", "{word} < {word}", "{word} in {word}", "{real} >= {int}", "any(v > {int} for v in {row})",
    ],
    "row": [
        "({int}, {int})", "({int},)", "{row} + {row}", "{row}[{small}:]", "{row}[:{small}]", "{row}[::-1]",
        "tuple(sorted({set}))", "tuple(items)", "{row} if {bool} else {row}", "tuple(range({small}))",
        "tuple(v + {int} for v in {row})",
    ],
    "set": ["frozenset({row})", "{set} | {set}", "{set} & {set}", "{set} - {{{int}}}", "{set} ^ {set}"],
    "word": ["{word} + {word}", "{word}[{small}]", "{word}[{small}:]", "str({int})", "{word} if {bool} else {word}"],
    "maybe": ["{int} if {bool} else None", "next((v for v in {row} if v > {int}), None)", "table.get({int})"],
    "small": ["{int} % 3", "{int} % 3 - 1"],
}  # fmt: skip
ATOMS = {
    "int": ["a", "b", "0", "1", "3", "-7"], "real": ["r", "0.5", "-2.0"], "bool": ["a > b", "True"],
    "row": ["t", "()", "(1, 2, 3)"], "set": ["s", "frozenset({1, 3})"], "word": ["w", "'a'", "'ab'", "''"],
    "maybe": ["m", "None"], "small": ["0", "1", "-1", "2"],
}  # fmt: skip
SIMPLE = [
    "a = {int}", "b += {int}", "a, b = b, {int}", "t = {row}", "s = {set}", "w = {word}", "m = {maybe}", "r = {real}",
    "items.append({int})", "items[{small}] = {int}", "table[{int}] = {int}", "b = items.pop()",
    "if {bool}: return {int}",
]  # fmt: skip
COMPOUND = [
    ["if {bool}:"], ["if {bool}:", "else:"], ["for a in {row}[:4]:"], ["for b in range({small} + 1):", "else:"],
    ["try:", "except (IndexError, ZeroDivisionError):"], ["for a, b in zip({row}[:3], {row}):"],
]  # fmt: skip
SAMPLES = [(0, 1, ()), (5, -3, (4, 0, -2)), (-9, 2, (7, 7, 1, 12, 3)), (2**31, 6, (1,))]
WIDE = [*SAMPLES[:2], (2**64, -(2**63) - 1, (2**64, 0, -(2**70))), (-(3**50), 2**63, (2**63, 1))]
LIMITS = r"outgrew 190 bits|above 2\*\*53|more than 64 bits cannot be used"


def filled(rng, template, depth):
    class Parts(dict):
        def __missing__(self, kind):
            choices = EXPRESSIONS[kind] if depth and rng.random() < 0.6 else None
            return f"({filled(rng, rng.choice(choices), depth - 1) if choices else rng.choice(ATOMS[kind])})"

    return template.format_map(Parts())


def statements(rng, depth, in_loop=False):
    for _ in range(rng.randint(1, 3)):
        if depth and rng.random() < 0.5:
            for head in rng.choice(COMPOUND):
                yield filled(rng, head, 1)
                yield from (
                    "    " + line for line in statements(rng, depth - 1, in_loop or head.startswith("for"))
                )
        else:
            yield filled(rng, rng.choice(SIMPLE + ["if {bool}: break", "if {bool}: continue"] * in_loop), 2)


def random_function(rng):
    first = ["a, b, t = x", "s, w, m, r, items, table = frozenset(t), 'abc', None, 1.5, [2, b], {1: a}"]
    lines = [*first, *statements(rng, 2), "return a, b, t, s, w, m, r, items, table"]
    return "def f(x):\n" + "".join(f"    {line}\n" for line in lines)


def check_all(sources, samples=SAMPLES):
    functions = list(map(define, sources))
    compiled = lower(*functions, samples=samples).load()
    for at, function in enumerate(functions):
        for sample in samples:
            try:
                assert_agrees(compiled, str(at), function, sample)
            except CompileError as error:
                assert re.search(LIMITS, str(error)), sources[at]
            except AssertionError as error:
                raise AssertionError(sources[at]) from error


@settings(max_examples=100)
@given(st.integers(0, 2**32))
def test_random_functions_as_lowered_source(seed):
    with emulated():
        check_all([random_function(random.Random(seed))])


@settings(max_examples=40)
@given(st.integers(0, 2**32))
def test_random_functions_of_wide_integers(seed):
    with emulated():
        check_all([random_function(random.Random(seed))], WIDE)


@pytest.mark.parametrize("seed", range(2))
def test_random_functions_as_machine_code(seed):
    rng = random.Random(seed)
    check_all([random_function(rng) for _ in range(3)])
