"""A graph's numbers lie in `array`s, which pickle, need no NumPy, and serve both engines without a copy."""

from array import array
from typing import Any

from rumbo.engine.engine import INTERPRETED, Engine, fastest_engine
from rumbo.engine.parts import Column, Table
from rumbo.engine.policy import worth_compiling

# This is an `array`, or a list for costs that no array can hold: fractions, decimals and huge integers.
Numbers = Any

TYPECODES = {"i4": "i", "i8": "q", "f8": "d"}
_SECONDS_AN_ITEM = 1e-6  # of an interpreted pass


def zeros(typecode: str, size: int) -> Numbers:
    return array(typecode, [0]) * size


def zeros_like(numbers: Numbers, size: int) -> Numbers:
    return zeros(numbers.typecode, size) if isinstance(numbers, array) else [0] * size


def table(engine: Engine, numbers: Numbers) -> Table:
    return engine.table(numbers) if engine.compiled else numbers


def kept(column: Column, kind: str) -> Numbers:
    """A copy of a compiled column."""
    numbers = array(TYPECODES[kind])
    numbers.frombytes(column.view().cast("B"))
    return numbers[:]  # `frombytes` leaves spare room


def engine_for(costs: Numbers) -> Engine:
    """The engine that would finish one pass over these costs sooner."""
    is_long = isinstance(costs, array) and worth_compiling(len(costs) * _SECONDS_AN_ITEM)
    return fastest_engine() if is_long else INTERPRETED


def fastest(engine: Engine, method: Any) -> Any:
    """The method as machine code in the compiled engine, and otherwise as it is, since the job is then small."""
    return engine.weave(method) if engine.compiled else method
