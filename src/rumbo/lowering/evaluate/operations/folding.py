"""Operations on values that are all known are done now, by Python."""

import math
import operator
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import containers, hooks
from rumbo.lowering.model.values import Known, Value

_CHANGEABLE = (list, set, dict, deque, bytearray, Iterator)
# These look at no operand, or their callers have asked `hooks` already.
_HARMLESS = (getattr, hasattr, isinstance, slice, operator.itemgetter, operator.attrgetter)
# These do not look at what their first operand holds, and call only such special methods of it.
_SHALLOW = (len, bool, tuple, operator.getitem, dict.get)
_OF_CONTAINERS = {"__len__", "__bool__", "__iter__", "__getitem__", "__missing__", "__class_getitem__"}
_ATOMS = (int, float, bool, complex, str, bytes, range, type(None))
_MAKE_TEXT = (str, repr, format, operator.mod, str.format, str.format_map, str.__mod__)


def fold(b: Builder, operation: Callable[..., Any], /, *operands: Value, **keywords: Value) -> Any:
    """The result, unless it is an object that each call would make anew and might change."""
    if any(callable(getattr(value, "value", None)) for value in keywords.values()):
        return None
    result = fold_part(b, operation, *operands, **keywords)
    if result is not None and type(result.held) is float and b.captured.ask(result, math.isnan):
        # Each call makes a new NaN, which a container does not take for the one that it holds.
        return convert.in_words(b, result)
    return None if result is None or _is_changeable(result.held) else result


def fold_part(b: Builder, operation: Callable[..., Any], /, *operands: Any, **keywords: Any) -> Known | None:
    """For an operation that gives a part of its operand."""
    given = (*operands, *keywords.values())
    if not all(isinstance(value, Known) and not isinstance(value.held, Iterator) for value in given):
        return None
    if any(getattr(type(value.held), "lives_in_frame", False) for value in given):
        return None  # Python cannot call a function that is defined inside lowered code.

    if _runs_users_code(b, operation, given) or _reads_what_changes(b, operation, given):
        return None

    now = b.captured.readings.counterpart

    def compute() -> Any:
        # A literal may be a function of the first lowering, which no reading has brought up to date.
        values = [now(each.held) if each.literal else each.held for each in operands]
        return operation(*values, **{name: each.held for name, each in keywords.items()})

    try:
        is_literal = all(value.literal for value in given)
        is_fixed = is_literal and all(_never_changes(value.held) for value in given)
        return b.captured.derive((operation, *given, *keywords), compute, is_literal, is_fixed)
    except Exception as error:
        b.throw(type(error))


def _reads_what_changes(b: Builder, operation: Any, given: Sequence[Known]) -> bool:
    guesses = b.captured.guesses
    if not guesses.written or operation in _HARMLESS:
        return False
    return any(
        # A dataclass may be compared or shown by an attribute that changes.
        guesses.written.reaches(each.held, guesses.by_value)
        or guesses.written.shares_memory(each.held)
        or any(owner is each.held for owner, _ in guesses.written.variables.values())
        for each in given
        if type(each.held) not in _ATOMS and operation is not containers.as_tuple
    )


def _never_changes(value: Any) -> bool:
    """What is worked out from such values need not be worked out again for each later search."""
    return type(value) in _ATOMS or (
        type(value) is ModuleType and value.__name__.startswith("rumbo.lowering")
    )


def _is_changeable(value: Any) -> bool:
    return isinstance(value, _CHANGEABLE)


def _runs_users_code(b: Builder, operation: Any, given: Sequence[Known]) -> bool:
    """A defaultdict counts too, since reading it may add a key."""
    if operation in _HARMLESS or operation is containers.as_tuple:
        return False
    if operation in _SHALLOW and given:
        whole, *given = given
        names = hooks.special_methods(type(whole.held))
        if issubclass(type(whole.held), type):
            names |= hooks.special_methods(whole.value) & {"__class_getitem__"}
        if names & _OF_CONTAINERS or issubclass(type(whole.held), defaultdict):
            return True
    question = _has_hooks_for_text if operation in _MAKE_TEXT else _has_hooks
    return any(b.captured.ask(each, question) for each in given if type(each.held) not in _ATOMS)


def _has_hooks(value: Any) -> bool:
    return hooks.any_within([value], lambda names: names - hooks.TEXT)


def _has_hooks_for_text(value: Any) -> bool:
    return hooks.any_within([value])
