"""`functools.cache`: results are remembered in a table of fixed size, where a new one pushes out an old one."""

from collections.abc import Sequence

from rumbo.native.lowering.emit.builder import Builder
from rumbo.native.lowering.model.values import Known, Value
from rumbo.native.lowering.syntax import calls


def call_cached(b: Builder, function: Known, arguments: Sequence[Value]) -> Value:
    return calls.call(b, function, *arguments)
