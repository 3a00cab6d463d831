"""Decides whether a lowering serves for other functions of the same code, or after their data have changed.

A value that the lowering looked at is pinned, and must be equal to what it was. Any other need only be of the kind
that the code was written for.
"""

from collections.abc import Sequence
from contextlib import suppress
from types import BuiltinFunctionType, CodeType, FunctionType, MethodDescriptorType, ModuleType
from typing import Any

from rumbo.engine.parts import BUILDING
from rumbo.lowering.emit.unit import Unit
from rumbo.lowering.model import kinds
from rumbo.lowering.model.captured import Captured, is_buffer
from rumbo.lowering.model.readings import Differs
from rumbo.lowering.model.values import Known
from rumbo.lowering.registry import Primitive
from rumbo.lowering.snapshots import ATOMS, Contents, Snapshot, TooLarge

# What is read from these is a step of its own, and classes are watched apart. The last two never change.
_WITHOUT_CONTENTS = (
    FunctionType,
    BuiltinFunctionType,
    CodeType,
    ModuleType,
    type,
    MethodDescriptorType,
    Primitive,
)


class Datum:
    """A value that was found to be of the right kind. The same `Datum` is given again while it is unchanged."""

    def __init__(self, value: Any, watched: bool, size: int = 0):
        self.value, self.size = value, size
        self._contents: Contents | None = None
        if watched and not is_buffer(value):
            with suppress(TooLarge):
                self._contents = Contents(value)

    def is_still(self, value: Any) -> bool:
        return value is self.value and self._contents is not None and self._contents.is_unchanged()


class Premises:
    """Make it straight after the lowering. It raises TooLarge if a pinned value is too large to be watched."""

    def __init__(self, unit: Unit):
        self._captured = captured = unit.captured
        self._pinned: list[Contents] = []
        self._kinds: dict[Known, list[kinds.Kind]] = {}
        self.data: dict[Known, Datum] = {}
        """The values that are not pinned, as they were last seen."""
        classes = captured.classes()
        for _, known, value in captured.readings.steps.values():
            if known is None:
                continue
            classes += [value, type(value)] if isinstance(value, type) else [type(value)]
            if known.is_pinned:
                if type(value) not in ATOMS and not isinstance(value, _WITHOUT_CONTENTS):
                    self._pinned.append(Contents(value))
            elif type(value) is not FunctionType:
                self._kinds[known] = captured.kinds_given_to(value)
        for _, known, kind in unit.data:
            if known in self._kinds:
                self._kinds[known].append(kind)
        self._kinds = {known: list(dict.fromkeys(found)) for known, found in self._kinds.items() if found}
        self._mixed = {known for known in self._kinds if captured.mixes_numbers(known.held)}
        self.data = {known: Datum(known.held, watched=True) for known in self._kinds}
        self._pinned.append(Contents.of_classes(classes))
        self._stored_functions = captured.stored_functions()

    def check(self, functions: Sequence[Any]) -> None:
        """Raise Differs unless the lowering serves for these. If it does, `data` is brought up to date."""
        readings, changed = self._captured.readings, []
        if not all(contents.is_unchanged() for contents in self._pinned):
            raise Differs
        for known, first, value in readings.again(functions):
            if known.is_pinned:
                if value is not first and not _are_equal(first, value):
                    raise Differs(known)
            elif known in self.data and not self.data[known].is_still(value):
                changed.append(known)
        if any(readings.counterpart(each) is not each for each in self._stored_functions):
            raise Differs
        self.data = self.data | {known: self._checked(known) for known in changed}

    def _checked(self, known: Known) -> Datum:
        value = known.held
        size = self._captured.require_within([value], self._kinds[known], known in self._mixed)
        # Data that are made anew for each search are not worth watching.
        return Datum(value, watched=value is self.data[known].value or type(value) in ATOMS, size=size)


def _is_same_atom(first: Any, value: Any) -> bool:
    """Their text tells 0.0 from -0.0, and two empty ranges apart, as `==` would not."""
    if type(value) in (float, complex, range):
        return repr(first) == repr(value)
    return type(value) in ATOMS and bool(first == value)


def _are_equal(first: Any, value: Any) -> bool:
    if type(value) in ATOMS:
        return _is_same_atom(first, value)
    if type(value) is FunctionType:
        return True  # The readings have paired the two.
    try:
        return Snapshot(first).content == Snapshot(value).content
    except TooLarge:
        return False


class Watch:
    """Tells whether anything that these functions read has changed since this was made."""

    def __init__(self, captured: Captured, functions: Sequence[Any]):
        self._readings, self._functions = captured.readings, functions
        self._before = self._read()
        values = [value for value in self._before if not isinstance(value, _WITHOUT_CONTENTS)]
        classes = [value if isinstance(value, type) else type(value) for value in self._before]
        self._contents = Contents(values, bounded=False), Contents.of_classes(classes + captured.classes())

    def _read(self) -> list[Any]:
        with BUILDING:
            return [value for _, _, value in self._readings.again(self._functions)]

    def sees_change(self) -> bool:
        """What was read must be unchanged, and be read again; or its like, if each reading makes a new object."""
        try:
            if not all(contents.is_unchanged() for contents in self._contents):
                return True
            now = self._read()
            if all(new is old or _is_same_atom(old, new) for old, new in zip(self._before, now, strict=True)):
                return False
            return not all(
                new is old
                or (new is not newer and Snapshot(new, False).content == Snapshot(old, False).content)
                for old, new, newer in zip(self._before, now, self._read(), strict=True)
            )
        except (Differs, TooLarge):
            return True
