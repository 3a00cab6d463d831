"""The types of compiled values. A value is `width` 64-bit words, and `join` gives the kind that holds two."""

import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations
from typing import Any

from rumbo.lowering.model.sites import Rounds, Site

KEYS: Any = type({}.keys())
VALUES: Any = type({}.values())
ITEMS: Any = type({}.items())
SPANS = (tuple, str, bytes)  # an address and a length; every other container is the address of a header
LISTS = (list, deque, bytearray)
SETS = (set, frozenset)
DICTS = (dict, defaultdict, Counter, OrderedDict)
VIEWS = (KEYS, VALUES, ITEMS)
MAX_NESTING = 12
WIDE_BITS = 190
NARROWER = (
    "keep it smaller. For a large bitboard, use a frozenset of cell numbers "
    "(`cells | {n}`, `n in cells`), or a tuple with an integer for each row"
)


class Unrepresentable(Exception):
    """A value has no compiled form. The message completes the sentence "cannot compile ..."."""


class Kind:
    """`cls` is the Python class of the values. Kinds with the same `identity` are the same."""

    cls: Any
    width: int
    identity: Any

    @property
    def classes(self) -> tuple[Any, ...]:
        """Every class that a value may really have. Where there are several, its words do not say which."""
        return (self.cls,)

    def __eq__(self, other: object) -> bool:
        return self is other or (type(self) is type(other) and self.identity == other.identity)

    def __hash__(self) -> int:
        return hash(self.identity)

    def __repr__(self) -> str:
        return "None" if self.cls is type(None) else str(self.cls.__name__)


class Scalar(Kind):
    def __init__(self, name: str, cls: Any, width: int = 1):
        self.identity, self.cls, self.width = name, cls, width


class Real(Scalar):
    """A bool, an integer or a float in one word, Python's or NumPy's. Get one from `real_of`.

    With several classes, only what means the same for all of them is compiled. NumPy's integers would wrap
    round outside `low..high`.
    """

    def __init__(self, classes: frozenset[Any]):
        self._classes = tuple(sorted(classes, key=lambda cls: (cls.__module__, cls.__name__)))
        self.low, self.high = -(2**63), 2**63 - 1
        names = {cls.__name__ for cls in classes}
        self.is_truth, self.is_single = names == {"bool"}, names == {"float32"}
        self.is_float = names <= {"float", "float32", "float64"}
        for cls in classes:
            if cls.__module__ == "numpy" and issubclass(cls, sys.modules["numpy"].integer):
                bounds = sys.modules["numpy"].iinfo(cls)
                self.low, self.high = max(self.low, int(bounds.min)), min(self.high, int(bounds.max))
        shared = float if self.is_float else bool if self.is_truth else int
        name = " or ".join(f"{cls.__module__}.{cls.__name__}" for cls in self._classes)
        super().__init__(name, self._classes[0] if len(classes) == 1 else shared)

    @property
    def classes(self) -> tuple[Any, ...]:
        return self._classes


_real = cache(Real)


def real_of(*classes: Any) -> Real:
    return _real(frozenset(classes))


class Static(Kind):
    """One particular object, such as None or a function."""

    def __init__(self, value: Any):
        self.value, self.identity, self.cls, self.width = value, id(value), type(value), 0


class Member(Kind):
    """One of the captured objects of a class, such as an enum, by its number."""

    def __init__(self, cls: type):
        self.identity, self.cls, self.width = cls, cls, 1


class Record(Kind):
    """Fields side by side: a tuple of fixed length, a NamedTuple, a dataclass, a range.

    A NamedTuple that has met a plain tuple of its length stands for both, which `or_tuple` records.
    """

    def __init__(
        self, cls: type, fields: Iterable[Kind], names: tuple[str, ...] = (), or_tuple: bool = False
    ):
        self.cls, self.fields, self.names, self.or_tuple = cls, tuple(fields), names, or_tuple
        self.identity = cls, self.fields, names, or_tuple
        self.width = sum(field.width for field in self.fields)
        self.nesting: int = 1 + max(map(_nesting, self.fields), default=0)
        if self.nesting > MAX_NESTING:
            raise Unrepresentable("values that nest ever deeper, as a linked list does; use a flat tuple")

    @property
    def classes(self) -> tuple[Any, ...]:
        return (self.cls, tuple) if self.or_tuple else (self.cls,)


class Container(Kind):
    """Any number of items in memory. A dict's items are pairs, and `factory` is a defaultdict's."""

    def __init__(self, cls: Any, cell: "Cell", factory: Any = None):
        self.cls, self.cell, self.factory = cls, cell, factory
        self.identity = cls, cell, factory
        self.width = 2 if cls in SPANS else 1


class Array(Kind):
    """A view of a buffer, as `arrays/views.py` describes it. `code` names the cell, as in `load_u1`.

    Of one that is not plain, only the items can be read: it holds empty strings, or has its bytes swapped.
    """

    def __init__(self, cls: type, code: str, item: Kind, dimensions: int, is_plain: bool = True):
        self.cls, self.code, self.item, self.dimensions, self.is_plain = cls, code, item, dimensions, is_plain
        self.identity = cls, code, item, dimensions, is_plain
        self.item_bytes = int(code[1])
        self.width = 2 + 2 * dimensions

    def with_dimensions(self, dimensions: int) -> "Array":
        return Array(self.cls, self.code, self.item, dimensions, self.is_plain)


class Union(Kind):
    """The number of a member, then that member's words, padded with zeros."""

    def __init__(self, members: Iterable[Kind]):
        self.members = self.identity = tuple(members)
        self.cls = object
        self.width = 1 + max(member.width for member in self.members)

    def __repr__(self) -> str:
        return " or ".join(map(repr, self.members))


class Box(list[Any]):
    """Holds an attribute that is assigned to, so that all copies of the record see the change."""


CHANGEABLE = (*LISTS, set, *DICTS, Box)
HELD_TWICE = "has a container that one captured object or state holds in two places"  # a mark of a cell
LASTING = "has containers that outlive a call, and may be changed"  # a mark of a cell


class LeftOut:
    """Stands in an attribute that links an object to another of its class, such as its parent, and is not read."""


class Unbound:
    """Stands in a variable that has not been assigned yet."""


NEVER = Scalar("never", object, 0)  # no value has been seen to get here
BOOL, INT, FLOAT = real_of(bool), real_of(int), real_of(float)
WIDE = Scalar("wide", int, 3)  # lowest word first
COMPLEX = Scalar("complex", complex, 2)
CHAR = Scalar("char", str)  # a code point
NAME = Scalar("name", str)  # a code point, or minus the number of a string that exists before the search
UNSPELT = Scalar("unspelt", str, 0)  # formatted text that nothing reads, such as the name of an action
NONE, UNBOUND, LEFT_OUT = Static(None), Static(Unbound), Static(LeftOut)


class Cell:
    """The kind of a container's items. Containers that may meet in one variable share a cell."""

    def __init__(self, site: Site, item: Kind = NEVER):
        self._site, self._item = site, item
        self._merged: Cell | None = None
        self._read_in = -1
        self._marks: dict[Any, Any] = {}
        self._asked_in = -1

    @property
    def root(self) -> "Cell":
        return self if self._merged is None else self._merged.root

    @property
    def item(self) -> Kind:
        root = self.root
        root._read_in = root._site.rounds.number
        return root._item

    def widen(self, kind: Kind) -> None:
        wider = join(self.root._item, kind, self.root._site["item"])
        root = self.root
        if wider != root._item:
            root._item = wider
            root._site.rounds.stale |= root._read_in == root._site.rounds.number

    @property
    def marks(self) -> dict[Any, Any]:
        """What is known to happen to these containers, such as being filled in the order of a set."""
        root = self.root
        root._asked_in = root._site.rounds.number
        return root._marks

    def mark(self, name: Any, note: Any) -> None:
        root = self.root
        if name not in root._marks:
            root._marks[name] = note
            root._site.rounds.stale |= root._asked_in == root._site.rounds.number

    def merge(self, other: "Cell") -> None:
        mine, theirs = self.root, other.root
        if mine is not theirs:
            theirs._merged = mine
            mine.widen(theirs._item)
            rounds = theirs._site.rounds
            if theirs._read_in == rounds.number:
                rounds.stale |= self.item != theirs._item
            for name, note in theirs._marks.items():
                self.mark(name, note)
            if theirs._asked_in == rounds.number:
                rounds.stale |= self.marks.keys() != theirs._marks.keys()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cell) and self.root is other.root

    def __hash__(self) -> int:
        return 0  # merging must not change it


TEXT = Container(str, Cell(Site(Rounds()), CHAR))
_STRINGS = (CHAR, NAME, TEXT, UNSPELT)  # each can stand for those before it
# Numbers of the classes in one of these groups so seldom behave differently that they share a word.
_ALIKE = ({"bool", "int", "int64"}, {"float", "float64"})


def cell_at(site: Site) -> Cell:
    home = site["cell"]
    if home.note is None:
        home.note = Cell(home)
    cell: Cell = home.note
    return cell


def members(kind: Kind) -> tuple[Kind, ...]:
    return kind.members if isinstance(kind, Union) else () if kind is NEVER else (kind,)


def join(a: Kind, b: Kind, site: Site) -> Kind:
    if a == b or b is NEVER:
        return a
    found = list(members(a))
    for new in members(b):
        at = next((at for at, old in enumerate(found) if blends(old, new)), None)
        if at is None:
            found.append(new)
        else:
            found[at] = _blend(found[at], new, site)
    return found[0] if len(found) == 1 else Union(found)


def join_all(kinds: Iterable[Kind], site: Site) -> Kind:
    joined: Kind = NEVER
    for kind in kinds:
        joined = join(joined, kind, site)
    return joined


def blends(a: Kind, b: Kind) -> bool:
    """Whether one kind that is not a union can hold both."""
    if a == b or a.cls is b.cls is str or a.cls is b.cls is tuple:
        return True
    if isinstance(a, Real) and isinstance(b, Real):
        return any(group >= {cls.__name__ for cls in a.classes + b.classes} for group in _ALIKE)
    if WIDE in (a, b):
        return INT in (a, b)
    if isinstance(a, Record) and isinstance(b, Record):
        if a.cls is b.cls:
            return a.names == b.names
        named = a.cls if b.cls is tuple else b.cls if a.cls is tuple else None
        return len(a.fields) == len(b.fields) and _acts_as_tuple(named)
    if isinstance(a, Container) and isinstance(b, Container):
        return a.cls is b.cls and a.factory is b.factory
    return False


def _blend(a: Kind, b: Kind, site: Site) -> Kind:
    if a == b:
        return a
    if WIDE in (a, b):
        return WIDE
    if isinstance(a, Real):
        return real_of(*a.classes, *b.classes)
    if a.cls is str:
        return max(a, b, key=_STRINGS.index)
    if isinstance(a, Record) and isinstance(b, Record) and len(a.fields) == len(b.fields):
        named = b if a.cls is tuple else a
        pairs = enumerate(zip(a.fields, b.fields, strict=True))
        or_tuple = a.or_tuple or b.or_tuple or a.cls is not b.cls
        return Record(named.cls, [join(x, y, site[at]) for at, (x, y) in pairs], named.names, or_tuple)
    whole = (
        a if isinstance(a, Container) else b if isinstance(b, Container) else Container(tuple, cell_at(site))
    )
    for part in (a, b):
        if isinstance(part, Container):
            whole.cell.merge(part.cell)
        elif isinstance(part, Record):
            for field in part.fields:
                whole.cell.widen(field)
    return whole


def named_like(kind: Kind, model: Kind) -> Kind:
    """For a value that is only compared: its plain tuples count as the NamedTuples that the model has there."""
    if not (isinstance(kind, Record) and isinstance(model, Record) and blends(kind, model)):
        return kind
    if len(kind.fields) != len(model.fields):
        return kind
    return Record(model.cls, map(named_like, kind.fields, model.fields), model.names, model.or_tuple)


@cache
def _acts_as_tuple(cls: Any) -> bool:
    if cls is None or not issubclass(cls, tuple):
        return False
    operators = "add radd mul rmul eq ne lt le gt ge hash bool getitem iter len contains"
    specials = [f"__{name}__" for name in operators.split()]
    return all(getattr(cls, name, None) is getattr(tuple, name, None) for name in specials)


def _nesting(kind: Kind) -> int:
    return max((member.nesting for member in members(kind) if isinstance(member, Record)), default=0)


def is_integer(kind: Kind) -> bool:
    return kind is WIDE or (isinstance(kind, Real) and not kind.is_float)


def is_real(kind: Kind) -> bool:
    return kind is WIDE or isinstance(kind, Real)


def is_truth(kind: Kind | None) -> bool:
    return isinstance(kind, Real) and kind.is_truth


def has_numpy(kind: Kind) -> bool:
    """Whether a value may be one of NumPy's numbers."""
    return isinstance(kind, Real) and any(cls.__module__ == "numpy" for cls in kind.classes)


def is_number(kind: Kind) -> bool:
    return is_real(kind) or kind is COMPLEX


def is_exact(kind: Kind) -> bool:
    """Whether two values of this kind are equal just when their words are."""
    if isinstance(kind, Record):
        return (kind.cls is tuple or _acts_as_tuple(kind.cls)) and all(map(is_exact, kind.fields))
    if isinstance(kind, Union):
        return all(map(is_exact, kind.members)) and not is_ambiguous(kind)
    if isinstance(kind, Member):
        return kind.cls.__eq__ in (object.__eq__, int.__eq__, str.__eq__)
    return is_integer(kind) or kind is CHAR or kind is NAME or isinstance(kind, Static)


def is_ambiguous(kind: Union) -> bool:
    return any(may_equal(a, b) for a, b in combinations(kind.members, 2))


def may_equal(a: Kind, b: Kind) -> bool:
    """Whether values of two members of a union can be equal, as 1 and 1.0 are."""
    if a is b or all(is_number(kind) or issubclass(kind.cls, int | float) for kind in (a, b)):
        return True
    if NONE not in (a, b) and (decides_equality(a) or decides_equality(b) or a.cls is b.cls is not tuple):
        return not (isinstance(a, Static) and isinstance(b, Static))
    if isinstance(a, Record) and isinstance(b, Record) and len(a.fields) != len(b.fields):
        return False
    return any(issubclass(a.cls, base) and issubclass(b.cls, base) for base in (tuple, str, SETS))


def decides_equality(kind: Kind) -> bool:
    """Whether the user wrote its `__eq__`, which may then take an object of any class."""
    code = getattr(kind.cls.__eq__, "__code__", None)
    is_object = isinstance(kind, Record | Member)
    return is_object and code is not None and not code.co_qualname.startswith("__create_fn__")


def holds_itself(kind: Kind) -> bool:
    """Whether some container in it may hold a container of its own kind, and so nest to any depth."""
    cells = [part.cell for part in parts(kind) if isinstance(part, Container)]
    return any(
        isinstance(part, Container) and part.cell == cell for cell in cells for part in parts(cell.item)
    )


def parts(kind: Kind, entered: list[Cell] | None = None) -> Iterator[Kind]:
    """The kind, and every kind within it. Each cell is entered once, since it may hold containers of itself."""
    yield kind
    entered = [] if entered is None else entered
    inside = kind.fields if isinstance(kind, Record) else kind.members if isinstance(kind, Union) else ()
    if isinstance(kind, Container) and kind.cell not in entered:
        entered.append(kind.cell)
        inside = (kind.cell.item,)
    for part in inside:
        yield from parts(part, entered)
