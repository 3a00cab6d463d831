"""Calls: of the user's functions, of what stands in for Python's own, and of classes."""

import ast
import enum
import functools
import inspect
import math
import operator
import os
import sys
from collections.abc import Callable, Hashable, Iterator
from importlib import import_module
from itertools import compress
from types import (
    BuiltinFunctionType,
    FunctionType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

from rumbo.lowering.emit import convert, routines
from rumbo.lowering.emit.builder import Builder, Label
from rumbo.lowering.evaluate.operations import (
    attributes,
    containers,
    effects,
    folding,
    iteration,
    objects,
    subscripts,
)
from rumbo.lowering.evaluate.syntax import frames, memo, messages, recursion, stars, statements
from rumbo.lowering.evaluate.syntax.frames import Closure
from rumbo.lowering.evaluate.syntax.source import Definition, definition_of, is_borrowed, is_ours
from rumbo.lowering.evaluate.syntax.stars import Starred
from rumbo.lowering.model import kinds
from rumbo.lowering.model.values import NOTHING, Bundle, Known, Method, Runtime, Value
from rumbo.lowering.registry import REPLACEMENTS, Primitive
from rumbo.lowering.writes import history

MAX_INLINED = 40
_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_CACHED = type(functools.cache(len))
_PURE = {
    abs, all, any, bin, bool, chr, complex, divmod, float, frozenset, hex, int, len, max, min, ord, pow, range,
    round, sum, tuple, str, repr, format, dict.get, list.index, list.count, operator.itemgetter,
    operator.attrgetter,
}  # fmt: skip
_PURE_IN_NUMPY = ("max", "min", "sum", "item", "any", "all", "sqrt", "abs", "absolute", "mean")
_LIBRARIES = ("numpy", "scipy", "pandas", "networkx", "chess", "shapely", "sympy", "sortedcontainers")


def call(b: Builder, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
    if isinstance(function, Method):
        return call(b, function.function, function.receiver, *arguments, **keywords)
    if isinstance(function, Known):
        return _call_known(b, function, arguments, keywords)
    return convert.apply(b, lambda one: _call_object(b, one, arguments, keywords), function)


def call_ours(b: Builder, function: Any, /, *arguments: Value, **keywords: Value) -> Value:
    known = b.captured.derive(function, lambda: function, literal=True, fixed=True)
    return _call_known(b, known, arguments, keywords)


def _call_object(b: Builder, function: Value, arguments: Any, keywords: dict[str, Value]) -> Value:
    if isinstance(function, Known) and not attributes.own_method(type(function.held), "__call__"):
        return _call_known(b, function, arguments, keywords)
    if not attributes.own_method(convert.class_of(function), "__call__"):
        b.refuse(f"a call of {convert.describe(function)}, which is not a function")
    return call(b, attributes.get_attribute(b, function, "__call__"), *arguments, **keywords)


def _call_known(b: Builder, known: Known, arguments: Any, keywords: dict[str, Value]) -> Value:
    def part(name: str) -> Known:
        return b.captured.derive((known, name), lambda: getattr(known.held, name))

    if isinstance(known.held, MethodType) and not is_foreign(known.held.__func__):
        return call(b, part("__func__"), part("__self__"), *arguments, **keywords)
    if isinstance(known.held, functools.partial):
        names = b.captured.ask(part("keywords"), tuple)
        given = {name: subscripts.get_item(b, part("keywords"), Known(name)) for name in names}
        return call(b, part("func"), *convert.fields(b, part("args")) or (), *arguments, **given | keywords)
    function = known.value
    if isinstance(function, Closure) and function.memo in b.variables and not keywords:
        plain = Primitive(lambda _, *given: call_defined(b, function, given, {}))
        return memo.call_remembered(
            b, b.variables[function.memo], Known(plain), arguments, False, function.most_results
        )
    if isinstance(function, Closure):
        return call_defined(b, function, arguments, keywords)
    if b.captured.guesses.reaches and (answer := python().call_generic(b, function, arguments, keywords)):
        return answer
    if isinstance(function, Primitive):
        return _call_primitive(b, function, arguments, keywords)
    if _is_pure(function) and (folded := folding.fold(b, function, *arguments, **keywords)):
        return folded
    if (
        isinstance(function, Hashable)
        and not attributes.own_method(type(function), "__hash__")
        and function in REPLACEMENTS
    ):
        return call_ours(b, REPLACEMENTS[function], *arguments, **keywords)
    if isinstance(function, FunctionType) and function in b.captured.guesses.in_python:
        return python().call_whole(b, function, arguments, keywords)
    if isinstance(function, FunctionType) and not is_foreign(function):
        return call_defined(b, function, arguments, keywords)
    if isinstance(function, _CACHED) and not keywords:
        return memo.call_cached(b, part("__wrapped__"), arguments)
    if isinstance(function, _CACHED):
        with history.remembered(b):
            return call(b, part("__wrapped__"), *arguments, **keywords)
    if isinstance(function, BuiltinFunctionType | MethodWrapperType) and _has_receiver(function):
        method = b.captured.derive(
            (known, "method"), lambda: getattr(type(function.__self__), function.__name__)
        )
        return call(b, method, part("__self__"), *arguments, **keywords)
    if isinstance(function, operator.itemgetter | operator.attrgetter):
        return _call_getter(b, known, *arguments)
    if isinstance(function, type) and objects.can_construct(function) and not _is_made_by_library(function):
        return stars.spell_out(
            b, function, arguments, keywords, lambda *given: objects.construct(b, function, given, keywords)
        )
    if isinstance(function, WrapperDescriptorType) and function.__name__ == "__contains__":
        return call_ours(b, operator.contains, *arguments)
    if attributes.own_method(type(function), "__call__"):
        return _call_object(b, known, arguments, keywords)
    if messages.is_silent(b, function, arguments):
        return NOTHING
    from rumbo.lowering.callbacks import libraries

    if libraries.is_pure(function) and (result := python().call_library(b, function, arguments, keywords)):
        return result
    name = getattr(function, "__qualname__", None) or type(function).__name__
    b.refuse(f"a call of `{name}`; {libraries.advice_for(function)}")


def python() -> ModuleType:
    """The module that lowers calls back into Python. Most problems never need to import it."""
    return import_module("rumbo.lowering.callbacks.sites")


def is_foreign_class(cls: type) -> bool:
    top = cls.__module__.partition(".")[0]
    return top in sys.stdlib_module_names or top in _LIBRARIES


def _is_made_by_library(cls: type) -> bool:
    return (
        is_foreign_class(cls)
        and cls.__module__ not in ("builtins", "types")
        and not issubclass(cls, enum.Enum | tuple)
    )


def _has_receiver(function: Any) -> bool:
    return not isinstance(function.__self__, ModuleType | type | None)


def is_foreign(function: Any) -> bool:
    """Whether it belongs to the standard library or NumPy, or was generated, as a dataclass's methods are."""
    if not isinstance(function, FunctionType):
        return True
    if is_borrowed(function):
        return False
    file, module = function.__code__.co_filename, function.__globals__.get("__name__", "")
    in_library = file.startswith((_STANDARD_LIBRARY, "<frozen")) and "-packages" not in file
    generated = function.__code__.co_qualname.startswith("__create_fn__") or module.startswith("namedtuple_")
    return in_library or generated or module.partition(".")[0] in _LIBRARIES


def _is_pure(function: Any) -> bool:
    if isinstance(function, FunctionType) and not is_foreign(function):
        return False
    if attributes.own_method(type(function), "__call__"):
        return False
    owner, name = getattr(function, "__objclass__", None), getattr(function, "__name__", "")
    if (
        owner in (str, bytes, tuple, frozenset, int, float, range)
        or getattr(function, "__self__", None) is math
    ):
        return True
    if getattr(owner or function, "__module__", None) == "numpy":
        return name in _PURE_IN_NUMPY
    return any(function is each for each in _PURE)


def _call_getter(b: Builder, known: Known, whole: Value) -> Value:
    keys = (
        convert.fields(b, b.captured.derive((known, "keys"), lambda: known.value.__reduce__()[1], True)) or []
    )
    if isinstance(known.value, operator.itemgetter):
        found = [subscripts.get_item(b, whole, key) for key in keys]
    else:
        found = [attributes.get_attribute(b, whole, key.value) for key in keys]  # type: ignore[attr-defined]
    return found[0] if len(found) == 1 else Bundle(found)


def _call_primitive(b: Builder, primitive: Primitive, arguments: Any, keywords: dict[str, Value]) -> Value:
    code = primitive.write.__code__
    if arguments and isinstance(arguments[-1], Starred) and not hasattr(primitive, "takes_stars"):
        if code.co_flags & inspect.CO_VARARGS:
            b.refuse("a star before a sequence whose length varies, in this call; write the arguments out")
        return stars.spell_out(
            b, functools.partial(primitive.write, b), arguments, keywords,
            lambda *given: _call_primitive(b, primitive, given, keywords),
        )  # fmt: skip
    if keywords or (len(arguments) != code.co_argcount - 1 and not b.context.frame.is_ours):
        try:
            inspect.signature(primitive.write).bind(b, *arguments, **keywords)
        except TypeError as error:
            b.refuse(f"this call of `{code.co_name.strip('_')}`: {error}")
    return primitive.write(b, *arguments, **keywords) or NOTHING


def call_defined(
    b: Builder, function: FunctionType | Closure, arguments: Any, keywords: dict[str, Value]
) -> Value:
    definition = function.definition if isinstance(function, Closure) else definition_of(function)
    ours = function.frame.is_ours if isinstance(function, Closure) else is_ours(function)
    if isinstance(function, FunctionType) and not ours:  # Its code can be replaced in place.
        b.captured.derive((function, "its code"), lambda: function.__code__, literal=True)
    if arguments and isinstance(arguments[-1], Starred):
        shape = definition.node.args
        names = [each.arg for each in shape.posonlyargs + shape.args]
        if not shape.vararg or len(arguments) != len(names) + 1:
            return stars.fit(
                b, shape, arguments, keywords, lambda *given: call_defined(b, function, given, keywords)
            )
    values = _parameters(b, function, definition, arguments, keywords)
    if ours and (way := getattr(function, "way", None)) and effects.watches(b):
        whole = arguments[0]
        # Which turn meets an error depends on the order, and a `try` would notice.
        with effects.updating(b, whole, effects.way_of(b, whole) or (None if b.handler(KeyError) else way)):
            return inline(b, function, definition, values)
    if not ours and recursion.recurses(b, function, values):
        return recursion.call_recursive(b, function, definition, values)
    if len(b.context.callers) > MAX_INLINED:
        b.refuse("calls that nest without end; write the recursion as a loop")
    worthwhile = (
        getattr(function, "shared", False) if ours else definition.is_large and not b.context.handlers
    )
    if not worthwhile or definition.must_inline or isinstance(function, Closure) or effects.watches(b):
        return inline(b, function, definition, values)
    if not all(map(convert.is_storable, values.values())):
        return inline(b, function, definition, values)
    given = [convert.in_words(b, value) if _is_plain_literal(value) else value for value in values.values()]
    of_state = tuple(
        isinstance(value, Runtime) and b.of_state.issuperset(value.words) and _holds_changeable(value)
        for value in given
    )

    def body(inner: Builder, *parameters: Value) -> Value:
        for parameter in compress(parameters, of_state):
            inner.of_state.update(getattr(parameter, "words", ()))
        return inline(inner, function, definition, dict(zip(values, parameters, strict=True)))

    read_only = b.unit.read_only if b.captured.guesses.written else None
    return routines.outline(b, (function, of_state, read_only, b.unit.hides_hashes), given, body)


def _holds_changeable(value: Runtime) -> bool:
    return any(part.cls in kinds.CHANGEABLE for part in kinds.parts(value.kind))


def _is_plain_literal(value: Value) -> bool:
    return isinstance(value, Known) and value.literal and type(value.value) in (int, float, str, tuple)


def inline(
    b: Builder, function: FunctionType | Closure, definition: Definition, values: dict[str, Value]
) -> Value:
    parent, origin = (
        (function.frame, function.frame.function) if isinstance(function, Closure) else (None, function)
    )
    callers = (*b.context.callers, function)

    def enter(consume: Callable[[Value], None] | None) -> Value:
        def write(label: Label) -> None:
            frame.exit, frame.consume = label, consume
            for name, value in values.items():
                frames.bind(b, name, value, is_parameter=True)
            statements.execute(b, definition.body)

        with b.within(b.context, b.site.next(definition)):
            frame = frames.open_frame(b, origin, definition, definition.locals, parent)
            context = b.context._replace(frame=frame, callers=callers)
            if frame.shows_lines:
                context = context._replace(file=origin.__code__.co_filename, line=definition.node.lineno)
            with b.within(context):
                result = b.block(write)
        if all(map(_is_data, _parts(result))):
            frames.close_frame(b, frame)
        return result

    if not definition.is_generator:
        return enter(None)
    stream = iteration.generator(b, enter, is_ours(origin))
    # Ours stand for the likes of `map`, which begin on their arguments at once.
    return iteration.begun_on(b, values.values(), stream) if is_ours(origin) else stream


def _parts(value: Value) -> Iterator[Value]:
    yield value
    for field in value.fields if isinstance(value, Bundle) else ():
        yield from _parts(field)


def _is_data(value: Value) -> bool:
    return isinstance(value, Runtime | Bundle) or (
        isinstance(value, Known) and not isinstance(value.held, Closure)
    )


def _parameters(
    b: Builder,
    function: FunctionType | Closure,
    definition: Definition,
    arguments: Any,
    keywords: dict[str, Value],
) -> dict[str, Value]:
    shape: ast.arguments = definition.node.args
    names = [each.arg for each in shape.posonlyargs + shape.args]
    if arguments and isinstance(arguments[-1], Starred):
        rest = arguments[-1].values
    else:
        rest = containers.bundle(b, arguments[len(names) :])
    values = dict(zip(names, arguments, strict=False))
    others = {}
    for name, value in keywords.items():
        if name not in [each.arg for each in shape.args + shape.kwonlyargs]:
            others[name] = value
        elif name in values:
            b.refuse(f"a call of `{definition.name}` that gives its argument `{name}` twice")
        else:
            values[name] = value
    if (others and not shape.kwarg) or (len(arguments) > len(names) and not shape.vararg):
        b.refuse(f"a call of `{definition.name}` with arguments that it does not take")
    for name in (*names, *(each.arg for each in shape.kwonlyargs)):
        values[name] = values.pop(name, None) or _default(b, function, definition, names, name)
    if shape.vararg:
        values[shape.vararg.arg] = rest
    if shape.kwarg:
        values[shape.kwarg.arg] = Bundle(list(others.values()), objects.Keywords, tuple(others))
    return values


def _default(
    b: Builder, function: FunctionType | Closure, definition: Definition, names: list[str], name: str
) -> Value:
    if isinstance(function, Closure):
        if isinstance(default := function.defaults.get(name), Known):
            return default
        if (variable := function.default_variable(name)) in b.variables:
            return b.variables[variable]
    else:
        readings = b.captured.readings

        def defaults() -> dict[str, Any]:
            now = readings.counterpart(function)
            given = dict(zip(reversed(names), reversed(now.__defaults__ or ()), strict=False))
            return given | (now.__kwdefaults__ or {})

        if name in defaults():
            return b.captured.derive((function, name), lambda: defaults()[name], is_ours(function))
    b.refuse(f"a call of `{definition.name}` without its argument `{name}`")
