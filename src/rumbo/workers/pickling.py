"""Turns problems and states into bytes for other processes, lambdas and closures included."""

import io
import linecache
import marshal
import pickle
from types import CodeType
from typing import Any

import cloudpickle

from rumbo.core.errors import ProblemError


def pack(value: Any, with_source: bool = False) -> bytes:
    """The value as cloudpickle's bytes.

    `with_source` adds the source of the functions that travel by value, which compiling and tracebacks need.
    """
    file = io.BytesIO()
    try:
        (_SourcePickler if with_source else cloudpickle.Pickler)(file).dump(value)
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise ProblemError(
            f"the problem and its states must pickle to reach another process, but: {error}. "
            "Keep open files and locks out of them, or use workers= alone"
        ) from error
    return file.getvalue()


class _SourcePickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType) and (lines := linecache.getlines(value.co_filename)):
            return _with_source, (marshal.dumps(value, 2), lines)  # later formats vary from call to call
        return super().reducer_override(value)


def _with_source(dumped: bytes, lines: list[str]) -> CodeType:
    code: CodeType = marshal.loads(dumped)
    linecache.cache[code.co_filename] = 0, None, lines, code.co_filename
    return code
