"""Values that hold the same list twice, as `[[0] * 3] * 3` does.

Captured data and packed states forget that, and only `deepcopy` could tell, since its copy shares its rows in the
same way. So whatever is deep-copied must hold each list once: in captured data, in a state, and in the copy itself.
"""

from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds
from rumbo.lowering.model.kinds import Container, Kind
from rumbo.lowering.model.values import Runtime, Value, integer
from rumbo.lowering.prelude import tables

_DEEP_COPIED = "is a part of something that is deep-copied"  # The note is the file and line of the copy.


def is_deep_copied(b: Builder, kind: Kind) -> bool:
    if isinstance(kind, kinds.Array):  # It has no cell to be marked.
        return b.captured.guesses.deep_copies
    return isinstance(kind, Container) and kind.cls in kinds.CHANGEABLE and _DEEP_COPIED in kind.cell.marks


def begin_deep_copy(b: Builder, whole: Kind) -> None:
    b.captured.note_deep_copy()
    for part in list(kinds.parts(whole))[1:]:
        if isinstance(part, Container) and part.cls in kinds.CHANGEABLE:
            if kinds.HELD_TWICE in part.cell.marks:
                b.refuse("`deepcopy` of a value that holds the same list or object twice; make each apart")
            part.cell.mark(_DEEP_COPIED, (b.context.file, b.context.line))


def note_packed(b: Builder, seen: Value, container: Runtime) -> None:
    file, line = b.context.file, b.context.line
    if isinstance(container.kind, Container):
        file, line = container.kind.cell.marks[_DEEP_COPIED]
    with b.within(b.context._replace(file=file, line=line)):
        calls.call_ours(b, tables.note_copied, seen, integer(container.word))
