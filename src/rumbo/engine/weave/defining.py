"""Turns the lines of a woven routine, or of the code that calls a compiled one, into a Python function."""

import ast
import linecache
from collections.abc import Callable
from typing import Any

from rumbo.engine.code import indent


def define(
    method: Any, body: list[str], namespace: dict[str, Any], improve: Callable[[Any], None] | None = None
) -> Callable[..., Any]:
    """A function of the parts and the method's arguments, whose source shows in tracebacks and profiles.

    `improve` may change the function's syntax tree before it is compiled.
    """
    arguments = "".join(f", argument_{at}" for at in range(method.__code__.co_argcount - 1))
    lines = [f"{line}\n" for line in (f"def {method.__name__}(parts{arguments}):", *indent(body))]
    file = f"<woven {method.__qualname__} {len(linecache.cache)}>"
    linecache.cache[file] = (0, None, lines, file)
    source: Any = "".join(lines)
    if improve is not None:
        source = ast.parse(source, file)
        improve(source.body[0])
    exec(compile(source, file, "exec"), namespace)
    return namespace[method.__name__]
