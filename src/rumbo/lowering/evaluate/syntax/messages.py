"""Messages that are almost never written: the report of an error, and a line for a log that is switched off."""

import ast
import sys
from collections.abc import Sequence
from typing import Any

from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.model.values import Known, Value

_EXITS = ("exit", "quit", "sys.exit")
_LEVELS = {"debug": 10, "info": 20, "warning": 30, "error": 40}


def stop_at_complaint(b: Builder, body: Sequence[ast.stmt], is_else: bool) -> None:
    """A branch that prints and gives up is not expected to be taken. If it is, the search goes back to Python.

    In an `else`, a message alone counts too, since it says that no case has applied.
    """
    rest = list(body)
    while rest and _callee(rest[0]) == "print":
        del rest[0]
    has_printed = len(rest) < len(body)
    if has_printed and (_gives_up(rest[0]) if rest else is_else):
        advice = "a call of `print`; remove it, or print from `progress=`"
    elif rest and _callee(rest[0]) in _EXITS:
        advice = "leaving the program; raise an exception"
    else:
        return
    if _is_hidden(b, "print" if has_printed else _callee(rest[0]) or ""):
        return
    b.unit.has_gaps = True
    with b.within(b.context._replace(line=body[0].lineno)):
        b.throw(None, f"cannot compile {advice}")


def _callee(node: ast.stmt) -> str | None:
    is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    return ast.unparse(node.value.func) if is_call else None  # type: ignore[attr-defined]


def _is_hidden(b: Builder, name: str) -> bool:
    """Whether the user has a function of their own under this name of Python's."""
    frame = b.context.frame
    return frame.owner(name) is not None or name in frame.function.__globals__


def _gives_up(node: ast.stmt) -> bool:
    if isinstance(node, ast.Return):
        return node.value is None or ast.unparse(node.value) in ("None", "False", "0", "-1", "[]")
    return isinstance(node, ast.Raise) or _callee(node) in _EXITS


def is_silent(b: Builder, function: Any, arguments: Sequence[Value]) -> bool:
    """Whether this is a call such as `logger.debug(...)`, at a level that the logger does not let through."""
    logging: Any = sys.modules.get("logging")
    name = getattr(function, "__name__", "")
    if logging is None or name not in _LEVELS:
        return False
    if function is getattr(logging, name):
        logger = logging.root
    elif function is getattr(logging.Logger, name) and arguments and isinstance(arguments[0], Known):
        logger = arguments[0].value
    else:
        return False

    def does_nothing() -> bool:
        # The module's own functions first give the root logger a handler, if it has none.
        is_set_up = function is not getattr(logging, name) or bool(logger.handlers)
        is_plain = type(logger) in (logging.Logger, logging.RootLogger)
        return is_set_up and is_plain and not logger.isEnabledFor(_LEVELS[name])

    return bool(b.captured.derive((function, logger, "is silent"), does_nothing).value)
