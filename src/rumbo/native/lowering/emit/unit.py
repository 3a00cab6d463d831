"""All that one round of lowering produces: routines, the data that they read, and the faults they report."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from rumbo.core.errors import CompileError
from rumbo.native.lowering.model.captured import Captured
from rumbo.native.lowering.model.kinds import Container, Kind
from rumbo.native.lowering.model.sites import Site
from rumbo.native.lowering.model.values import Known

# The first words of a workspace, which every routine has as `w`. The slots of the data follow.
FAULT, TOP, END, FRESH, DEPTH, NAMES, ARENA, RESULT, ROWS, BASE, KEEPS, ERA, FAULTED, SAVED = range(14)
FIRST_SLOT = 16
OUT_OF_MEMORY, MISFIT, TOO_WIDE = 1, 2, 3

_CALLED = re.compile(r"\b(\w+)\(")


class Fault(NamedTuple):
    """Why compiled code stopped. `replay` is false if Python would not come back from the same call.

    `widens` names the operators that overflowed, and that would not if they gave wide integers.
    """

    message: str
    file: str | None = None
    line: int | None = None
    replay: bool = True
    widens: str | None = None

    def error(self) -> CompileError:
        return CompileError(self.message, self.file, self.line)


class Unit:
    def __init__(self, site: Site, captured: Captured):
        self.site, self.captured = site, captured
        self.orders_sets = False  # whether anything goes through a set in an order that is not Python's
        self.routines: dict[str, str] = {}
        self.outlined: dict[Any, Any] = {}
        self.indexers: dict[Container, str] = {}
        self.refusals: list[Fault] = []
        self.data: list[tuple[int, Any, Kind]] = []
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
            self.data.append((self.reserve((known, kind), kind.width), known.value, kind))
        return self._slots[known, kind]

    def define(self, text: str, name: str | None = None) -> str:
        """Add a routine, given all after its name. Routines with the same text are one."""
        name = name or self._names.setdefault(text, f"routine{len(self._names)}")
        self.routines[name] = f"def {name}{text}"
        return name

    def source(self, exports: Iterable[str]) -> str:
        """The exported routines and all that they call."""
        available = _runtime() | self.routines
        used = list(exports)
        for name in used:
            called = dict.fromkeys(_CALLED.findall(available[name]))
            used += [other for other in called if other in available and other not in used]
        return "\n\n".join(available[name] for name in used) + "\n"


@cache
def _runtime() -> dict[str, str]:
    """The routines in the `runtime` folder, with the constants that they import written out."""
    from rumbo.native.lowering.model import kinds, memory
    from rumbo.native.lowering.packing import layout

    constants = {"kinds": vars(kinds), "memory": vars(memory), "layout": vars(layout), "unit": globals()}
    routines = {}
    for path in sorted(Path(__file__).parent.with_name("runtime").glob("*.py")):
        text = re.sub(
            r"\b(kinds|memory|layout|unit)\.([A-Z_]+)\b",
            lambda found: str(constants[found[1]][found[2]]),
            path.read_text(encoding="utf-8"),
        )
        for routine in text.split("\n\n\ndef ")[1:]:
            routines[routine.partition("(")[0]] = "def " + routine.rstrip()
    return routines
