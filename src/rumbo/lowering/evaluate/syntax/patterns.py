"""The `match` statement."""

import ast
from collections.abc import Sequence
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder, Label
from rumbo.lowering.evaluate.operations import attributes, comparison, containers, subscripts
from rumbo.lowering.evaluate.syntax import calls, conditions, expressions, frames, statements
from rumbo.lowering.model.values import Known, Value, Word

_MATCH_THEMSELVES = (bool, int, float, str, bytes, tuple, list, dict, set, frozenset)


def match(b: Builder, subject: Value, cases: list[ast.match_case]) -> None:
    def attempt(case: ast.match_case, failed: Label, done: Label) -> None:
        _fit(b, case.pattern, subject, failed)
        # Python binds no name until the whole pattern fits, and keeps the names if the guard then fails.
        for name in _captured_names(case.pattern):
            captured = b.variables.pop(_pending(b, name), None)
            if captured is None:
                b.refuse(f"`{name}`, which holds different local functions or generators in this pattern")
            frames.bind(b, name, captured)
        if case.guard:
            conditions.choose(b, case.guard, None, lambda: b.jump(failed))
        statements.execute(b, case.body)
        b.jump(done)

    def write(done: Label) -> None:
        for case in cases:
            b.block(lambda failed, case=case: attempt(case, failed, done))  # type: ignore[misc]

    b.block(write)


def _captured_names(pattern: ast.pattern) -> list[str]:
    names = (node.name for node in ast.walk(pattern) if isinstance(node, ast.MatchAs | ast.MatchStar))
    return [name for name in dict.fromkeys(names) if name]


def _pending(b: Builder, name: str) -> tuple[frames.Frame, str]:
    """The variable that holds what a pattern has captured until the rest of it is known to fit."""
    return b.context.frame, f"<captured {name}>"


def _fit(b: Builder, pattern: ast.pattern, value: Value, failed: Label) -> None:
    """Capture the parts that the pattern names, or jump to `failed`."""
    if isinstance(pattern, ast.MatchValue):
        _demand(b, comparison.equal(b, value, expressions.evaluate(b, pattern.value)), failed)
    elif isinstance(pattern, ast.MatchSingleton):
        _demand(b, comparison.compare(b, ast.Is, value, b.captured.literal(pattern.value)), failed)
    elif isinstance(pattern, ast.MatchAs | ast.MatchStar):
        if inner := getattr(pattern, "pattern", None):
            _fit(b, inner, value, failed)
        if pattern.name:
            b.variables[_pending(b, pattern.name)] = value
    elif isinstance(pattern, ast.MatchOr):
        b.block(lambda fitted: _fit_any(b, pattern.patterns, value, fitted, failed))
    elif isinstance(pattern, ast.MatchSequence):
        convert.apply(b, lambda one: _fit_sequence(b, pattern.patterns, one, failed), value)
    elif isinstance(pattern, ast.MatchClass):
        convert.apply(b, lambda one: _fit_class(b, pattern, one, failed), value)
    else:
        b.refuse("a mapping pattern; test the keys with `in`")


def _demand(b: Builder, condition: Word, failed: Label) -> None:
    b.branch(condition, None, lambda: b.jump(failed))


def _fit_any(b: Builder, patterns: list[ast.pattern], value: Value, fitted: Label, failed: Label) -> None:
    def attempt(pattern: ast.pattern, missed: Label) -> None:
        _fit(b, pattern, value, missed)
        b.jump(fitted)

    for pattern in patterns:
        b.block(lambda missed, pattern=pattern: attempt(pattern, missed))  # type: ignore[misc]
    b.jump(failed)


def _fit_sequence(b: Builder, patterns: list[ast.pattern], value: Value, failed: Label) -> None:
    cls = convert.class_of(value)
    if not issubclass(cls, Sequence) or issubclass(cls, str | bytes | bytearray):
        b.jump(failed)
    star = next((at for at, each in enumerate(patterns) if isinstance(each, ast.MatchStar)), None)
    test, wanted = (ast.Eq, len(patterns)) if star is None else (ast.GtE, len(patterns) - 1)
    _demand(b, comparison.compare(b, test, containers.length(b, value), b.captured.literal(wanted)), failed)
    for pattern, item in zip(patterns, subscripts.unpack(b, value, len(patterns), star), strict=True):
        _fit(b, pattern, item, failed)


def _fit_class(b: Builder, pattern: ast.MatchClass, value: Value, failed: Label) -> None:
    cls: Any = expressions.evaluate(b, pattern.cls)
    _demand(b, comparison.truth(b, calls.call(b, Known(isinstance), value, cls)), failed)
    positional = [None] if cls.value in _MATCH_THEMSELVES else getattr(cls.value, "__match_args__", ())
    names = [*positional[: len(pattern.patterns)], *pattern.kwd_attrs]
    if len(names) < len(pattern.patterns) + len(pattern.kwd_patterns):
        b.throw(TypeError)
    for name, inner in zip(names, pattern.patterns + pattern.kwd_patterns, strict=True):
        _fit(b, inner, attributes.get_attribute(b, value, name) if name else value, failed)
