"""NumPy's numbers mean in compiled code what they mean to NumPy, or they are refused at the user's line."""

import itertools
import math
import random

import numpy as np
import pytest

from tests.lowering.agreement import define
from tests.lowering.exactness import refusals

NUMBERS = {
    "LONGS": np.array([0, 1, -3, 2**62]),
    "DOUBLES": np.array([-0.0, 2.675, math.inf, math.nan]),
    "SINGLES": np.array([0, 0.1, -2.5, 2**24], np.float32),
    "BYTES": np.array([0, 1, 200, 255], np.uint8),
    "MASK": np.array([True, False, True, True]),
    "INTS": [0, -1, 300, 2**53 + 1],
    "FLOATS": [0.0, 0.1, -2.5, 2.0**62],
    "EITHER": [0, np.int64(0), -2, np.int64(5)],
    "EITHER_FLOAT": [0.0, np.float64(0.0), 2.675, np.float64(2.675)],
    "EITHER_BOOL": [True, np.True_, False, np.False_],
}
NAMES = NUMBERS | {
    "np": np,
    "math": math,
    "GRID": np.array([[0, 1, 2, 0], [3, 0, 0, 1], [2, 2, 0, 5], [0, 0, 0, 0]]),
    "TENTHS": np.array([0.1, 0.2, 0.3, 0.7]),
    "BOARD": np.array(["x", "", "o", "x"]),
    "MASKED": np.ma.array([1, 2, 3, 4], mask=[0, 1, 0, 0]),
    "MATRIX": np.arange(16).reshape(4, 4).view(np.matrix),
}
PAIRS = list(itertools.product(range(4), repeat=2))
OPERATORS = ["+", "-", "*", "/", "//", "%", "&", "|", ">>", "==", "!=", "<", ">="]
EXACT = """
    (GRID[a, b] > 0) + (GRID[b, a] > 0), ~(GRID[a, b] == 0), (GRID[a, b] > 0) * MASK[a], ~BYTES[a], 1 + MASK[a]
    MASK[a] is True, isinstance(LONGS[a], int), isinstance(DOUBLES[a], float), type(LONGS[a] > 0) is np.bool_
    ~(0 < GRID[a, b] < 3), f"{MASK[a]} {LONGS[a]}" == "True 0"
    GRID[a][GRID[b] > 0].sum(), list(TENTHS[~MASK | (GRID[a] == 0)]), (~MASK).sum(), list(GRID[GRID[a] > 1, b])
    list(np.where(MASK, GRID[a], 0.5)), list(np.where(GRID[a], 1, BYTES)), [~(k > 0) for k, _ in enumerate(x, BYTES[a])]
    SINGLES[a] == 0.1, SINGLES[a] * 3.3, (SINGLES[:2] + (0.1, 0.2))[a % 2], SINGLES.sum() + a, LONGS[a] == 2.0**62
    1 / DOUBLES[a], GRID[a, b] / GRID[b, a], np.sqrt(GRID[a, b] - 1), (DOUBLES[a] - 3) ** 0.5, DOUBLES[a] ** -1
    np.floor(DOUBLES[a]), np.ceil(-DOUBLES[a]), np.sign(DOUBLES[a]), np.minimum(1, DOUBLES[a]), np.maximum(a, 0.5)
    round(DOUBLES[a], 2), round(TENTHS[a] * 2.5, 1), math.isnan(DOUBLES[a]) + math.isnan(DOUBLES[b])
    sum(TENTHS[k] for k in range(a)), sum([0.1, 0.2, 0.3][:a]), sum(TENTHS[:a], 0.1), sum(GRID[a] > 0)
    BOARD[a] == "", len(BOARD[a]), bool(BOARD[a]), "".join(BOARD), BOARD[a] in "xo", BOARD[a] == BOARD[b]
    MASK[a].item() + MASK[b].item(), MASK.tolist()[a] + True, GRID[a] @ GRID[b], np.linalg.norm(TENTHS[:2] * a)
    EITHER[a] + 1, abs(EITHER[a]), EITHER[a] > 0, EITHER_FLOAT[a] / 2, {0: 1, 5: 2}.get(EITHER[a]), not EITHER_BOOL[a]
"""
REFUSED = {
    "LONGS[a] << 62": "int64 would wrap",
    "LONGS[a] * 4": "int64 would wrap",
    "BYTES[a] + 100": "uint8 would wrap",
    "GRID[a, b] // GRID[b, a]": "divided by zero",
    "1 / EITHER[a]": "divided by zero",
    "~EITHER_BOOL[a]": "sometimes Python's and sometimes NumPy's",
    "EITHER_BOOL[a] + EITHER_BOOL[b]": "sometimes Python's and sometimes NumPy's",
    "SINGLES[a] * EITHER_FLOAT[b]": "sometimes Python's and sometimes NumPy's",
    "isinstance(EITHER[a], int)": "keep to one class",
    "type(BOARD[a]) is str": "keep to one class",
    "round(EITHER_FLOAT[a], 2)": "round this number differently",
    "(5, 6)[MASK[a]]": "NumPy's bool where an integer is needed",
    "LONGS[a > 0]": "takes it for a mask",
    "LONGS[a] == (0, 1)": "gives an array",
    "{0.1: 1}.get(SINGLES[a])": "a float32 among other numbers",
    "np.sqrt(BYTES[a])": "float16",
    "np.array([a if b else 0.5])[0]": "depends on its items",
    "MASKED[a] > 1": "a MaskedArray",
    "MATRIX[a][0]": "a matrix",
}


def function_of(expression):
    # The call of copysign makes the result keep the sign of a zero.
    source = f"def f(x):\n    a, b = x\n    math.copysign(1, a + 0.5)\n    return {expression}\n"
    return define(source, **NAMES)


@pytest.mark.parametrize("expression", [line.strip() for line in EXACT.strip().splitlines()])
def test_numbers_and_rows_do_what_numpy_does(expression):
    assert refusals(function_of(expression), PAIRS) == []


@pytest.mark.parametrize("expression", REFUSED)
def test_what_is_not_modelled_is_refused(expression):
    error, *_ = refusals(function_of(expression), PAIRS)
    assert REFUSED[expression] in error.message
    assert error.line == 4


def test_an_operator_on_any_two_classes_is_right_or_refused():
    cases = random.Random(0).sample(list(itertools.product(NUMBERS, OPERATORS, NUMBERS)), 30)
    refused = [len(refusals(function_of(f"{x}[a] {sign} {y}[b]"), PAIRS)) for x, sign, y in cases]
    assert refused.count(0) > len(cases) / 2
