"""NumPy's products and norms, whose last bits depend on the library that works them out."""

import math
import random
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from rumbo.lowering import primitives as low
from rumbo.lowering.arrays import primitives as arrays
from rumbo.lowering.arrays.making import as_array
from rumbo.lowering.arrays.reductions import EXACT
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.model.values import Bundle, Known, Value
from rumbo.lowering.registry import Primitive, replaces

MAX_DOT, DOT_TRIALS = 8, 24


@Primitive
def dot_method(b: Builder, product: Known) -> Value:
    return Bundle([b.captured.literal(part) for part in _dot_method(product.value)])


@cache
def _dot_method(product: Any) -> tuple[int, bool]:
    """Up to which length NumPy adds products one after another, and whether it leaves them unrounded.

    That depends on the BLAS library and on the processor, so it is found by trial.
    """
    draw, fuses = random.Random(0), bool(np.dot([1.0, 1 + 2.0**-30], [-1.0, 1 + 2.0**-30]) != 2.0**-29)
    trials = np.array([draw.uniform(-1, 1) for _ in range(DOT_TRIALS * 2 * MAX_DOT)]).reshape(-1, MAX_DOT, 2)
    totals = [0.0] * DOT_TRIALS
    for length in range(1, MAX_DOT + 1):
        for at, pairs in enumerate(trials[:, :length]):
            x, y = pairs[-1].tolist()
            totals[at] = (
                float(Fraction(x) * Fraction(y) + Fraction(totals[at])) if fuses else x * y + totals[at]
            )
            # Columns, rows and reversed rows are multiplied by different code.
            layouts = pairs.T, pairs.T.copy(), pairs[::-1].T.copy()[:, ::-1]
            if not all(totals[at] == product(left, right) for left, right in layouts):
                return length - 1, fuses
    return MAX_DOT, fuses


@replaces(np.dot, np.ndarray.dot)
def _dot(first: Any, second: Any) -> Any:
    return _product(as_array(first), as_array(second), np.dot)


@replaces(np.matmul, np.ndarray.__matmul__)
def _matmul(first: Any, second: Any) -> Any:
    return _product(as_array(first), as_array(second), np.matmul)


def _product(left: Any, right: Any, theirs: Any) -> Any:
    if left.ndim > 2 or right.ndim > 2:
        low.refuse("a product of arrays of more than two dimensions; loop over their matrices")
    if left.shape[-1] != len(right):
        raise ValueError
    if left.ndim == 1 and right.ndim == 1:
        return _of_rows(left, right, theirs)
    # Matrices are multiplied by other code than rows, so nothing is known of how it rounds.
    if left.ndim == 1:
        return arrays.of_each_lane(lambda column: _of_rows(left, column, None), right)
    if right.ndim == 1:
        return arrays.of_each_lane(lambda row: _of_rows(row, right, None), left.T)
    shape = len(left), right.shape[1]
    made = arrays.empty(shape, arrays.common_dtype((left, right)))
    return arrays.fill(made, (_of_rows(left[row], right[:, at], None) for row, at in arrays.places(shape)))


def _of_rows(left: Any, right: Any, theirs: Any) -> Any:
    total = arrays.example(left) * arrays.example(right)
    if type(total) is np.float32:
        low.refuse("a product or a norm of rows of float32; make the array one of float64")
    if not low.is_integer(total):
        return np.float64(_dot_of_floats(left, right, theirs))
    for x, y in zip(left, right, strict=True):
        total = total + x * y
    return total


def _dot_of_floats(left: Any, right: Any, theirs: Any) -> Any:
    longest, fuses = (0, False) if theirs is None else dot_method(theirs)
    total, size, are_whole = 0.0, 0.0, True
    for x, y in zip(map(float, left), map(float, right), strict=True):
        total = low.raw_float("fused({}, {}, {})", x, y, total) if fuses else x * y + total
        if len(left) > longest:
            size, are_whole = size + abs(x * y), are_whole and x.is_integer() and y.is_integer()
    if not (are_whole and size < EXACT):  # otherwise nothing is rounded, in any order
        low.fail("the last bit of NumPy's product or norm is its own here; use `(a * b).sum()`")
    return total


@replaces(np.linalg.norm)
def _norm(items: Any, ord: Any = 2) -> Any:
    row = as_array(items)
    if row.ndim != 1:
        low.refuse("a norm of anything but a row; flatten it")
    if low.is_integer(arrays.example(row)):
        row = np.float64(row)
    if ord not in (1, 2, math.inf):
        low.fail("a norm is compiled for ord=1, 2 and inf")
    return np.sqrt(_dot(row, row)) if ord == 2 else abs(row).sum() if ord == 1 else np.max(abs(row))
