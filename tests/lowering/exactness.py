"""Compares lowered code with Python down to the class of each number and the sign of each zero."""

import warnings

from rumbo import CompileError
from tests.lowering.agreement import lower


def _exactly(value):
    if isinstance(value, tuple | list):
        return [_exactly(item) for item in value]
    if getattr(value, "ndim", 0):
        return value.dtype, value.shape, _exactly(value.tolist())
    if hasattr(value, "dtype"):
        value = value.item()
    return repr(int(value) if isinstance(value, bool) else value)


def _outcome(action, *arguments):
    try:
        return _exactly(action(*arguments))
    except CompileError:
        raise
    except Exception as error:
        return type(error)


def refusals(function, samples):
    """The errors that compiled code gave instead of answers. Every answer that it gives must be Python's."""
    found = []
    with warnings.catch_warnings(action="ignore"):
        try:
            compiled = lower(function, samples=samples).load()
        except CompileError as error:
            return [error]
        for sample in samples:
            try:
                ours, theirs = _outcome(compiled.call, "0", sample), _outcome(function, sample)
            except CompileError as error:
                found.append(error)
            else:
                assert ours == theirs, f"at {sample!r}, compiled code gives {ours} and Python {theirs}"
    return found
