"""All that one round of lowering produces: routines, the data that they read, and the faults they report."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from rumbo.core.errors import CompileError
from rumbo.lowering.model.captured import Captured
from rumbo.lowering.model.kinds import Container, Kind, parts
from rumbo.lowering.model.sites import Site
from rumbo.lowering.model.values import Known, Value

# The first words of a workspace, which every routine has as `w`. The slots of the data follow.
FAULT, TOP, END, COMMITTED, SIZE = range(5)  # The intrinsics know these by number.
FRESH, DEPTH, NAMES, ARENA, RESULT, ROWS, BASE, KEEPS, ERA, FAULTED, SAVED = range(5, 16)
NOW, LAST_TIME, STAMPS, NOTED = range(16, 20)  # for the missing keys of captured defaultdicts
LASTS = 20  # whether what the arena keeps is a world, which must never be dropped
# For calls back into Python: its table, the list that keeps its objects alive, and whether that is of this call.
PYTHON, HANDLES, HAS_HANDLES, SPARE = range(21, 25)
FIRST_SLOT = 25
LEARNS = "learns"  # what a fault widens, if Python has given a result of a new kind
OUT_OF_MEMORY, MISFIT, TOO_WIDE = 1, 2, 3


class Fault(NamedTuple):
    """Why compiled code stopped. `replay` is false if Python would not come back from the same call.

    `widens` names the operators that overflowed, and that would not if they gave wide integers.
    """

    message: str
    file: str | None = None
    line: int | None = None
    replay: bool = True
    widens: str | None = None
    raises: bool = False  # whether Python is expected to raise here, and so to run no further

    def error(self) -> CompileError:
        return CompileError(self.message, self.file, self.line)


class Place(NamedTuple):
    """Captured data that change. `held` is a container of the user's or, for a box, the variables in it."""

    slot: int
    kind: Kind
    held: Any
    is_box: bool
    file: str | None
    line: int | None


class Unit:
    def __init__(self, site: Site, captured: Captured):
        self.site, self.captured = site, captured
        # The file and line of a set whose order, which is not Python's, decides that of some entry's rows.
        self.set_order_site: tuple[str | None, int | None] | None = None
        self.routines: dict[str, str] = {}
        self.outlined: dict[Any, Any] = {}
        self.indexers: dict[Container, str] = {}
        self.refusals: list[Fault] = []
        self.has_gaps = False  # whether some rare case was refused, and is only a fault if it turns up
        self.data: list[tuple[int, Known, Kind]] = []
        self.missed: dict[
            Known, tuple[int, Container]
        ] = {}  # where each defaultdict's missing keys are noted
        self.defaults: dict[Value, Known] = {}  # the defaultdict that each copy or empty default stands for
        self.places: dict[Any, Place] = {}
        self.place_numbers: dict[Any, int] = {}  # for the masks of `writes/history.py`
        self.first_changes: dict[
            int, tuple[str, str | None, int | None]
        ] = {}  # by bit: a name, a file and a line
        self.callbacks: dict[
            Site, tuple[int, Any]
        ] = {}  # the number of each call back into Python, and its details
        self.constants: dict[
            int, tuple[int, Any]
        ] = {}  # the same for the library's objects that those are given
        self.reaches: dict[Any, Any] = {}  # what those calls can touch
        self.attributes_read: set[tuple[int, str]] = set()  # as constants; by the id of an object or a class
        self.callers: dict[Fault, tuple[Any, ...]] = {}  # the functions that each refusal lies in
        self.read_only: str | None = (
            None  # the special method being lowered, if it may change nothing captured
        )
        self.hides_hashes = False  # whether the `__hash__` being lowered is called by a table
        # These are for `surveying.py`.
        self.is_survey = False
        self.lost: set[Any] = set()
        self.passed_over = self.statements_surveyed = 0
        self.size = FIRST_SLOT
        self.faults = {
            Fault(""): 0,
            Fault(
                "one call needed more scratch memory than compiled code has; make fewer copies", replay=False
            ): OUT_OF_MEMORY,
            Fault("a state outgrew its packing"): MISFIT,
            Fault("the items of a set in a state need more than 64 bits each; number them"): TOO_WIDE,
        }
        self._slots: dict[Any, int] = {}
        self._names: dict[str, str] = {}

    @property
    def remembers(self) -> bool:
        """Whether the functions keep results from call to call, in a dict of their own or in a cache."""
        is_cached = any(isinstance(key, tuple) and key[0] == "memo" for key in self._slots)
        return is_cached or any(
            issubclass(part.cls, dict) for place in self.places.values() for part in parts(place.kind)
        )

    @property
    def orders_sets(self) -> bool:
        return self.set_order_site is not None

    def fault(self, fault: Fault) -> int:
        return self.faults.setdefault(fault, len(self.faults))

    def reserve(self, key: Any, words: int) -> int:
        """The first of some slots in the workspace."""
        if key not in self._slots:
            self._slots[key] = self.size
            self.size += words
        return self._slots[key]

    def slot_of(self, known: Known, kind: Kind) -> int:
        if (known, kind) not in self._slots:
            self.data.append((self.reserve((known, kind), kind.width), known, kind))
        return self._slots[known, kind]

    def define(self, text: str, name: str | None = None) -> str:
        """Add a routine, given all after its name. Routines with the same text are one."""
        name = name or self._names.setdefault(text, f"routine{len(self._names)}")
        self.routines[name] = f"def {name}{text}"
        return name

    def source(self) -> str:
        return "\n\n".join(self.routines.values()) + "\n"


@cache
def runtime_source() -> str:
    """The routines of the `runtime` folder, with the constants that they import."""
    from rumbo.lowering.callbacks import api
    from rumbo.lowering.model import kinds, memory
    from rumbo.lowering.packing import layout

    modules = {
        "api": vars(api),
        "kinds": vars(kinds),
        "memory": vars(memory),
        "layout": vars(layout),
        "unit": globals(),
    }
    constants = [
        f"{module}.{name} = {value}"
        for module, names in modules.items()
        for name, value in names.items()
        if name.isupper() and type(value) is int and value.bit_length() < 64
    ]
    files = sorted(Path(__file__).parent.with_name("runtime").glob("*.py"))
    return "\n".join([*constants, *(file.read_text(encoding="utf-8") for file in files)])
