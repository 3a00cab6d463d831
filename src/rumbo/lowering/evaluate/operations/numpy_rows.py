"""The primitives in which `prelude/arrays.py` is written. Like it, this is loaded only if NumPy is."""

import random
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import containers, iteration, numpy_numbers
from rumbo.lowering.model import kinds
from rumbo.lowering.model.values import Bundle, Known, Runtime, Value
from rumbo.lowering.registry import Primitive

MAX_DOT, DOT_TRIALS = 8, 24


@Primitive
def as_array(b: Builder, numbers: Value) -> Value:
    """A list as an array, in the same memory if its items are of one kind."""
    address, length, cell = containers.span(b, numbers)
    listed = kinds.members(cell.item)
    if not all(map(kinds.is_real, listed)):
        b.refuse("this use of NumPy, which is compiled for rows of numbers only; loop over the items")
    if not listed:
        return Runtime(kinds.Array(np.ndarray, "f8", kinds.real_of(np.float64), 1), [address, length])
    item = kinds.real_of(np.result_type(*(cls(0) for kind in listed for cls in _in_array(kind))).type)
    if len(listed) > 1 or cell.item is kinds.WIDE:
        address = _converted(b, numbers, item)
    elif len(_in_array(cell.item)) > 1:
        b.refuse(f"an array of items that are {cell.item.identity}; convert them with int()")
    return Runtime(kinds.Array(np.ndarray, "f8" if item.is_float else "i8", item, 1), [address, length])


def _in_array(kind: kinds.Kind) -> set[Any]:
    return {np.dtype(cls).type for cls in kind.classes}


def _converted(b: Builder, numbers: Value, kind: kinds.Real) -> str:
    """The class of an array depends on which items it really has, so one of them must be of the widest."""
    made, [found] = containers.new(b, list), b.do("0", 1)

    def add(number: Value) -> None:
        if _in_array(convert.kind_of(b, number)) == {kind.cls}:
            b.do(f"{found} = 1")
        containers.push(b, made, numpy_numbers.cast(b, number, kind))

    iteration.iterate(b, numbers, lambda number: convert.apply(b, add, number))  # type: ignore[arg-type]
    address, length, _ = containers.span(b, made)
    reason = "the class of this array depends on its items; convert them all with float() or int()"
    b.require(f"({found} == 1) | ({length} == 0)", None, reason)
    return address


@Primitive
def example(b: Builder, row: Runtime) -> Value:
    """A zero of the kind of the row's items, to ask questions of."""
    assert isinstance(row.kind, kinds.Array)
    return Runtime(row.kind.item, ["0"])


@Primitive
def is_instance(b: Builder, number: Value, cls: Known) -> Value:
    """Unlike `isinstance` in the prelude, this tells NumPy's classes apart."""
    return b.captured.literal(issubclass(convert.class_of(number), cls.value))


@Primitive
def signs_of_zero_matter(b: Builder) -> Value:
    return b.captured.literal(b.captured.guesses.signed_zeros)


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
