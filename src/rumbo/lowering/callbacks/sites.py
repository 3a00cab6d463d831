"""Lowers one call back into Python.

Nothing says what kind of value a library gives. So the call is first tried on made-up arguments. If a real result
is of another kind, compiled code stops, that result becomes one more example, and the functions are lowered again.
"""

import copy
import math
import operator
import timeit
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from types import FunctionType, MethodDescriptorType
from typing import Any, NamedTuple

from rumbo.lowering.callbacks import crossing, emitting, foreign, libraries
from rumbo.lowering.callbacks.examples import Examples, examples_at
from rumbo.lowering.callbacks.reach import Reach, Unsafe
from rumbo.lowering.callbacks.serving import Callback
from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import containers, effects, order, subscripts
from rumbo.lowering.evaluate.syntax import stars
from rumbo.lowering.model import kinds
from rumbo.lowering.model.captured import StartOver
from rumbo.lowering.model.kinds import Container, Kind, Record, Unrepresentable
from rumbo.lowering.model.values import Bundle, Known, Method, Runtime, Stream, Value
from rumbo.lowering.registry import Primitive
from rumbo.lowering.writes import history, places
from rumbo.lowering.writes.saving import Saved

# Given a library's object, these ask it to do the work.
_GENERIC = (
    abs, bool, bytes, complex, dict, divmod, float, format, frozenset, hasattr, int, isinstance, len, list, max, min,
    pow, repr, round, set, sorted, str, sum, tuple, copy.copy, copy.deepcopy,
)  # fmt: skip
_CHANGES_SHARED = "a change to a library's {} that the function did not make itself; copy it first"
_GIVE_THEIR_OWN = (
    "copy",
    "deepcopy",
    "zeros",
    "ones",
    "empty",
    "full",
    "array",
    "iter",
    "list",
    "sorted",
    "new",
)
_IN_PLACE = {
    getattr(operator, name) for name in dir(operator) if libraries.changes_its_object(name) and "__" in name
}


class _Call(NamedTuple):
    function: Callable[..., Any]
    name: str
    gives_own: bool
    """Whether nothing else holds its result."""
    is_users: bool = False


def is_handle(value: Value) -> bool:
    return any(map(foreign.is_handle, kinds.members(value.kind) if isinstance(value, Runtime) else [value]))


def as_handle(b: Builder, value: Value) -> Value:
    """A captured object of a library, such as a NetworkX graph, for the operators that it has."""
    if not isinstance(value, Known) or convert.class_of(value).__module__.partition(".")[0] in _MODELLED:
        return value
    if not libraries.is_library_object(value.held) or (
        callable(value.held) and not hasattr(value.held, "__iter__")
    ):
        return value
    _vet(b, [value.value])
    return Runtime(foreign.kind_for(value.held, is_own=False), [emitting.constant(b, value.held)])


_MODELLED = ("builtins", "collections", "numpy", "array", "enum", "types", "typing", "functools", "operator")


def call_library(
    b: Builder, function: Any, arguments: Sequence[Value], keywords: dict[str, Value]
) -> Value | None:
    """The result, or None if the function may not be called back."""
    name = getattr(function, "__name__", type(function).__name__)
    if not libraries.is_pure(function) or any(map(libraries.changes_an_argument, keywords)):
        return None
    if libraries.changes_what_it_is_given(name):
        return None
    if len(arguments) > getattr(function, "nin", math.inf):  # The next argument of a ufunc is for its result.
        return None
    module = libraries.module_of(function)
    is_method = hasattr(function, "__objclass__") or "." in getattr(function, "__qualname__", "")
    if is_method and libraries.changes_its_object(name):
        return None
    if module in ("itertools", "_heapq", "_bisect") or function in (next, iter, map, filter, zip, hash, type):
        return None
    is_maker = (
        isinstance(function, type) or name in _GIVE_THEIR_OWN or module.startswith(("_hash", "_md5", "_sha"))
    )
    _vet(b, [getattr(function, "__self__", None)])
    return _call(b, _Call(function, name, is_maker), arguments, keywords)


def call_hash(b: Builder, value: Value) -> Value:
    """The caller has seen to it that the hash does not rest on the address of an object."""
    return _call(b, _Call(hash, "hash", gives_own=True), [value], {})


def call_generic(
    b: Builder, function: Any, arguments: Sequence[Value], keywords: dict[str, Value]
) -> Value | None:
    """For a function that is otherwise compiled, if it is given a library's object."""
    if not any(map(is_handle, arguments)):
        return None
    if function is isinstance and b.context.frame is not None and b.context.frame.is_ours:
        return None
    if function is type:
        b.refuse("`type` of a library's object; use `isinstance`")
    is_generic = any(function is each for each in _GENERIC) or libraries.module_of(function).startswith(
        ("math", "numpy")
    )
    if not is_generic or not all(map(convert.is_storable, (*arguments, *keywords.values()))):
        return None
    return call_library(b, function, arguments, keywords)


def call_operator(b: Builder, function: Known, arguments: Sequence[Value]) -> Value:
    whole = convert.class_of(arguments[0])
    name = function.value.__name__
    if function.value in _IN_PLACE and not whole.is_own and hasattr(whole.real, f"__{name}__"):
        b.refuse(_CHANGES_SHARED.format(whole.__name__))
    is_part = function.value in (operator.getitem, next)
    return _call(b, _Call(function.value, function.value.__name__, not is_part), arguments, {})


def get_attribute(b: Builder, whole: Value, name: str) -> Value:
    cls = convert.class_of(whole)
    if not callable(getattr(cls.real, name, None)):
        return _call(b, _Call(operator.attrgetter(name), name, gives_own=False), [whole], {})
    if not libraries.is_pure_method(name) or libraries.changes_what_it_is_given(name):
        b.refuse(
            f"a call of `{cls.__name__}.{name}`, which does more than work out a result; move it out of the search"
        )
    if libraries.changes_its_object(name) and not cls.is_own:
        b.refuse(_CHANGES_SHARED.format(cls.__name__))

    # A method in C is called as it is, which spares a frame of Python's.
    found = getattr(cls.real, name)
    function = found if isinstance(found, MethodDescriptorType) else partial(_call_method, name)

    def write(b: Builder, /, *arguments: Value, **keywords: Value) -> Value:
        if any(map(libraries.changes_an_argument, keywords)):
            b.refuse(f"a call of `{name}` that changes an argument; use its result")
        return _call(b, _Call(function, name, name in _GIVE_THEIR_OWN), arguments, keywords)

    return Method(Known(Primitive(write)), whole)


def _call_method(name: str, whole: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return getattr(whole, name)(*arguments, **keywords)


def call_whole(
    b: Builder, function: FunctionType, arguments: Sequence[Value], keywords: dict[str, Value]
) -> Value:
    """Call a function of the user's that cannot be compiled."""
    is_generator = bool(function.__code__.co_flags & 0x20)
    called = partial(_listed, function) if is_generator else function
    return _call(b, _Call(called, function.__qualname__, False, is_users=True), arguments, keywords, function)


def _listed(function: Any, /, *arguments: Any, **keywords: Any) -> list[Any]:
    return list(function(*arguments, **keywords))


def _vet(b: Builder, values: list[Any]) -> bool:
    """Refuse values through which Python could do what cannot be undone. Tells whether it may change them."""
    key = "reach", *map(id, values)
    if key not in b.captured.guesses.reaches:
        reach = Reach()
        try:
            reach.add(values)
        except Unsafe as error:
            b.refuse(f"a call into Python that uses {error}; move that out of the search")
        # The entries must be written again, to let go of the handles of the call before.
        b.site.rounds.stale |= not b.captured.guesses.reaches
        b.captured.guesses.reaches[key] = values, reach
    reach = b.captured.guesses.reaches[key][1]
    b.unit.reaches[key] = reach
    return bool(reach.may_write)


def _argument(b: Builder, value: Value, call: _Call) -> Value:
    if isinstance(value, subscripts.Slice):
        return call_library(b, slice, [value.start, value.stop, value.step], {}) or value
    if isinstance(value, stars.Starred):
        b.refuse(
            f"a star before a sequence whose length varies, in a call of `{call.name}`; pass the sequence"
        )
    if isinstance(value, Bundle) and any(isinstance(field, subscripts.Slice) for field in value.fields):
        value = Bundle([_argument(b, field, call) for field in value.fields])
    if isinstance(value, Known) and not hasattr(type(value.held), "lives_in_frame"):
        return value
    if isinstance(value, Stream):
        b.refuse(f"a generator as an argument of `{call.name}`, which runs in Python; make a list of it")
    value = convert.in_words(b, value)
    for part in kinds.parts(value.kind):
        convert.require_spelt(b, Runtime(part, []))
        if part == kinds.LEFT_OUT:
            b.refuse(f"a state that holds its parent, as an argument of `{call.name}`, which runs in Python")
        if len(part.classes) > 1 or b.captured.classes_compiled_as(part.cls):
            b.refuse(
                f"an argument of `{call.name}`, which runs in Python, that is of several classes; keep to one"
            )
        if part.cls in (kinds.Iterator, *kinds.VIEWS) or hasattr(part.cls, "lives_in_frame"):
            b.refuse(
                f"a {part} as an argument of `{call.name}`, which runs in Python; pass a list or a tuple"
            )
        if isinstance(part, Container):
            if part.cls in kinds.SETS or (
                order.SHUFFLED in part.cell.marks and order.SORTED not in part.cell.marks
            ):
                b.refuse(
                    f"a set as an argument of `{call.name}`, which would see another order; pass sorted() of it"
                )
            containers.note_reading(b, value if part is value.kind else Known(None))
    if isinstance(value.kind, Container):
        order.require_ordered(b, value)
    return value


def _reached(b: Builder, given: Sequence[Value]) -> list[Any]:
    """The captured objects, and the classes of the user's, that Python is handed."""
    found = [value.value for value in given if isinstance(value, Known)]
    for part in (part for value in given if isinstance(value, Runtime) for part in kinds.parts(value.kind)):
        if isinstance(part, kinds.Member):
            found += b.captured.all_members(part.cls)
        elif isinstance(part, kinds.Static):
            found.append(part.value)
        elif isinstance(part, Record) and foreign.is_users_class(part.cls) and not foreign.is_handle(part):
            found.append(part.cls)
    return found


def _call(
    b: Builder, call: _Call, arguments: Sequence[Value], keywords: dict[str, Value], users: Any = None
) -> Value:
    given = [_argument(b, value, call) for value in (*arguments, *keywords.values())]
    if _vet(b, [users, *_reached(b, given)]):
        _note_writing(b, call, is_generator=call.function is not users and call.is_users)
    parameters = list(map(emitting.parameter, given))
    examples = examples_at(
        users.__code__ if users else (b.context.file, b.context.line, call.name, *map(_name, given))
    )
    if not examples.is_tried and not call.is_users:
        _try_unnoticed(b, call, parameters, tuple(keywords), examples)
    site = b.site.next("callback")
    cell = kinds.cell_at(site)
    for example in examples.results:
        cell.widen(crossing.kind_of_result(b.captured, example, site["results"], call.gives_own))
    result = cell.item
    _check_result(b, call, result)
    caught = tuple(classes for classes, _ in b.context.handlers)
    callback = Callback(
        call.function,
        parameters,
        tuple(keywords),
        result,
        caught,
        examples,
        call.name,
        b.context.file,
        b.context.line,
    )
    number = b.unit.callbacks.setdefault(site, (len(b.unit.callbacks), callback))[0]
    b.unit.callbacks[site] = number, callback
    b.unit.has_gaps = True
    return emitting.call(b, number, given, callback)


def _name(value: Value) -> str:
    return repr(value.kind) if isinstance(value, Runtime) else convert.describe(value)


def _note_writing(b: Builder, call: _Call, is_generator: bool) -> None:
    places.require_allowed(b, f"a call of `{call.name}`, which runs in Python and may change captured data,")
    if is_generator or effects.watches(b):
        b.refuse(f"`{call.name}`, which may change captured data, as a generator or in a loop over a set")
    if not b.captured.guesses.python_writes:
        b.captured.guesses.python_writes = True
        raise StartOver
    history.note_change(b, "Python", f"the data of `{call.name}`")


def _check_result(b: Builder, call: _Call, result: Kind) -> None:
    for part in kinds.parts(result):
        if isinstance(part, Container) and part.cls in kinds.CHANGEABLE:
            if effects.CHANGED in part.cell.marks and not (call.gives_own and part is result):
                b.refuse(
                    f"a change to the {part} that `{call.name}` gives, which Python may hold too; copy it first"
                )
            if part.cls is set and effects.CHANGED in part.cell.marks:
                part.cell.mark(order.MADE, True)
            effects.make(b, part.cell)


def _try_unnoticed(
    b: Builder, call: _Call, parameters: list[Any], names: tuple[str, ...], examples: Examples
) -> None:
    """A function that is seen to change the captured data that it is given is refused, whatever its name."""
    given = [each.held for each in parameters if isinstance(each, Known)]
    (reach := Reach()).add(given)
    saved = Saved(reach.variables if reach.may_write else (), reach.containers, (), reach.arrays)
    _try(b, call, parameters, names, examples)
    if not saved.is_current():
        saved.restore()
        # A library's object may fill a cache of its own, and a function of the user's is known to write.
        if not (reach.may_write or reach.owners):
            examples.is_tried = False
            b.refuse(
                f"a call of `{call.name}`, which changes the captured data that it is given; give it a copy"
            )


def _try(b: Builder, call: _Call, parameters: list[Any], names: tuple[str, ...], examples: Examples) -> None:
    """Find a first example of the result, and how long the call takes. Lists of a few lengths are tried."""
    examples.is_tried = True
    for length in (2, 3, 1):
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            given = [
                each.held if isinstance(each, Known) else _example(b, each, length) for each in parameters
            ]
            count = len(given) - len(names)
            attempt = partial(call.function, *given[:count], **dict(zip(names, given[count:], strict=True)))
            examples.add(attempt())
            if call.function is not next:
                examples.seconds = min(timeit.repeat(attempt, repeat=3, number=1))
            return


def _example(b: Builder, kind: Kind, length: int) -> Any:
    kind = next((each for each in kinds.members(kind) if each != kinds.NONE), kind)
    if foreign.is_handle(kind):
        return kind.cls.example
    if isinstance(kind, kinds.Static):
        return kind.value
    if kind.cls is str:
        return "1"
    if isinstance(kind, Record) and issubclass(kind.cls, tuple):
        return tuple.__new__(kind.cls, [_example(b, field, length) for field in kind.fields])
    if isinstance(kind, Container) and kind.cls in (tuple, list, bytes, bytearray):
        return kind.cls([_example(b, kind.cell.item, length)] * length)
    if kinds.is_number(kind):
        return kind.cls(1)
    raise Unrepresentable("no example")
