"""Checks a lowered function against Python itself."""

import copy
import dataclasses
import itertools
import linecache

from rumbo.core.errors import CompileError
from rumbo.lowering import Entry, Packed, Program

_files = itertools.count()


def define(source, **namespace):
    """Run source as a notebook does, and give its `f`."""
    name = f"<cell {next(_files)}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), namespace)
    return namespace["f"]


def lower(*functions, samples):
    """A program with an entry for each function, named by its number."""
    given = Packed(samples)
    return Program({str(at): Entry(f, (given,), Packed()) for at, f in enumerate(functions)})


def shown(value):
    """What must be the same: classes count, but not the order of a set, the sign of 0.0, or True for 1."""
    if isinstance(value, set | frozenset):
        return type(value), sorted(map(repr, map(shown, value)))
    if isinstance(value, dict):
        return type(value), [shown(pair) for pair in value.items()]
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return type(value), shown(vars(value))
    if hasattr(value, "dtype"):
        return shown(value.item())
    if hasattr(value, "__iter__") and not isinstance(value, str | type):
        return "tuple" if isinstance(value, tuple) else type(value), [shown(item) for item in value]
    return repr(value + 0) if type(value) in (bool, float, complex) else repr(value)


def outcome(action, *arguments):
    try:
        return shown(action(*arguments))
    except CompileError:
        raise
    except Exception as error:
        return type(error), str(error).replace("bool", "int")


def assert_agrees(compiled, name, function, sample):
    """A fault counts as agreement only if Python raises too: `recover` sees to that."""
    assert outcome(compiled.call, name, sample) == outcome(function, copy.deepcopy(sample)), sample


def check(function, *samples):
    compiled = lower(function, samples=samples).load()
    for sample in samples:
        assert_agrees(compiled, "0", function, sample)
