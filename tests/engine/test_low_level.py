"""Low-level source means what the same text means in Python, wherever both are defined."""

import ctypes
import itertools
import math

import pytest

from rumbo import CompileError
from rumbo.engine.native.loader import load

INTEGERS = [0, 1, -1, 2, -2, 7, -7, 8, -8, 63, 1000, -1001, 2**40 + 3, -(2**40)]
FLOATS = [0.0, -0.0, 0.1, -0.1, 1.0, -3.0, 2.5, 7.25, 1e18, -1e-9, math.inf]
ON_INTEGERS = """a // b; a % b; a // 8; a % 8; a // 7; a % 7; a // -2; a % -3; -a + ~b; (a < b) + (a == b)
    ; a and b; a or b; not a; a if a > b else b - 1; -8 < a <= b; min(a, b); max(a, b, 2); abs(a); ~(a < b)
    ; (a, b) < (b, 7); (a, 1) >= (b, 1); (a, b) != (b, a); (a, b, 5)[a % 3]; (a > 0) & (b > 0) | (a == -8)"""
ON_FLOATS = """a // b; a % b; a / b; a * b - a; min(a, b); max(a, b); abs(-a); a or b; 1 if a < b else 0.5
    ; math.copysign(a, b); math.isfinite(a - b); math.isinf(a); math.isnan(a - b); math.atan2(a, b)"""


@pytest.mark.parametrize(
    ("kind", "cell", "values", "listed"),
    [("int", ctypes.c_int64, INTEGERS, ON_INTEGERS), ("float", ctypes.c_double, FLOATS, ON_FLOATS)],
    ids=["int", "float"],
)
def test_expressions(kind, cell, values, listed):
    expressions = {f"f{at}": text.strip() for at, text in enumerate(listed.split(";"))}
    source = "".join(
        f"def {name}(a: {kind}, b: {kind}) -> {kind}:\n return {text}\n" for name, text in expressions.items()
    )
    library = load([source], list(expressions))
    for name in expressions:
        compiled = ctypes.CFUNCTYPE(cell, cell, cell)(library[name])
        for a, b in itertools.product(values, repeat=2):
            try:
                expected = eval(expressions[name], {"math": math, "a": a, "b": b})
            except ZeroDivisionError:
                continue
            assert repr(compiled(a, b)) == repr(type(a)(expected)), (expressions[name], a, b)


STATEMENTS = """
def pair(n: int) -> tuple[int, float]:
    return n + 1, n / 2

def f(n: int) -> float:
    total = 0
    for i in range(n, -3, -2):
        if i == 4:
            continue
        whole, half = pair(i)
        total += whole * half
        if total > 300:
            break
    else:
        total -= 1000
    for i in range(0, n, n % 3 - 1 or 2):
        if i == 0:
            first = n
        total += first
    return total
"""


def test_statements_and_a_variable_that_becomes_a_float():
    names = {}
    exec(STATEMENTS, names)
    compiled = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64)(load([STATEMENTS], ["f"])["f"])
    assert [compiled(n) for n in range(-9, 20)] == [names["f"](n) for n in range(-9, 20)]


@pytest.mark.parametrize("text", ["n / 2", "(n, n)", "n ** 2", "[n][0]", "unknown(n)"])
def test_what_has_no_meaning_is_refused(text):
    with pytest.raises(CompileError, match="cannot compile `return"):
        load([f"def f(n: int) -> int:\n return {text}"], ["f"])
