"""Whether code that was lowered for one kind is right for values of another."""

from rumbo.lowering.model.kinds import (
    CHAR,
    INT,
    NAME,
    NEVER,
    TEXT,
    UNSPELT,
    WIDE,
    Container,
    Kind,
    Real,
    Record,
    Union,
)

_NARROW_TO_WIDE = (CHAR, NAME, TEXT, UNSPELT)


def is_within(kind: Kind, wider: Kind) -> bool:
    """Whether `wider` holds every value of a kind that was found in data. Unlike `join`, it widens no cell."""
    if kind is NEVER or kind == wider:
        return True
    if isinstance(kind, Union):
        return all(is_within(member, wider) for member in kind.members)
    if isinstance(wider, Union):
        return any(is_within(kind, member) for member in wider.members)
    if isinstance(kind, Real):
        return (isinstance(wider, Real) and set(kind.classes) <= set(wider.classes)) or (
            kind is INT and wider is WIDE
        )
    if kind.cls is not wider.cls:
        return False
    if kind.cls is str:
        return _NARROW_TO_WIDE.index(kind) <= _NARROW_TO_WIDE.index(wider)
    if isinstance(kind, Record) and isinstance(wider, Record):
        is_alike = kind.names == wider.names and len(kind.fields) == len(wider.fields)
        return is_alike and kind.or_tuple <= wider.or_tuple and all(map(is_within, kind.fields, wider.fields))
    if isinstance(kind, Record) and isinstance(wider, Container):
        return all(is_within(field, wider.cell.item) for field in kind.fields)
    if isinstance(kind, Container) and isinstance(wider, Container):
        is_alike = kind.factory is wider.factory and kind.cell.marks.keys() <= wider.cell.marks.keys()
        return is_alike and is_within(kind.cell.item, wider.cell.item)
    return False
