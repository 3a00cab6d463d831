"""A hashable stand-in for a state made of lists, sets and dicts."""

from collections.abc import Hashable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

_ATOMS = frozenset({int, str, float, bool, type(None), bytes, frozenset})
_SEQUENCES = list, tuple


def freeze(state: Any) -> Any:
    """A `key` for states of nested lists, tuples, sets, dicts, dataclasses and NumPy arrays.

    >>> freeze([[1, 2], {3}])
    ((1, 2), frozenset({3}))
    """
    if isinstance(state, _SEQUENCES):
        if _ATOMS.issuperset(map(type, state)):
            return tuple(state)
        return tuple([item if type(item) in _ATOMS else freeze(item) for item in state])
    if isinstance(state, set):
        return frozenset(state)
    if isinstance(state, Mapping):  # tagged, to differ from a set of pairs
        return dict, frozenset([(name, freeze(value)) for name, value in state.items()])
    if isinstance(state, Hashable):
        return state
    if is_dataclass(state):
        return type(state), *(freeze(getattr(state, field.name)) for field in fields(state) if field.compare)
    if hasattr(state, "tolist"):
        return freeze(state.tolist())
    return freeze(list(state)) if hasattr(state, "__iter__") else state
