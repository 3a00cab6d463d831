"""A program that stands in for one that another process is still compiling, so that the loop can be compiled meanwhile.

The loop depends on the number of words in a state, which only the compiled program can find out. Most states fit
in one, so that is the guess. A wrong guess costs a loop that is never run.
"""

import ctypes
from copy import copy
from typing import Any

from rumbo.core.errors import CompileError
from rumbo.lowering.program import Program
from rumbo.lowering.workspace import Workspace
from rumbo.paths.space.lowered.program import Lowered

_MOST_ITEMS = 24  # in a start that probably packs into one word
_ROUTINE = ctypes.CFUNCTYPE(ctypes.c_int64)(lambda: 0)
_SLOT = ctypes.cast(_ROUTINE, ctypes.c_void_p)


def seems_small(state: Any) -> bool:
    """This looks only into built-in containers, and so runs none of the user's code."""
    items = [state]
    for item in items:
        if type(item) in (tuple, list, set, frozenset, dict, str, bytes) and len(item) > _MOST_ITEMS:
            return False
        if type(item) in (tuple, list, set, frozenset) or (type(item) is str and len(item) > 1):
            items += item
        if len(items) > _MOST_ITEMS + 4:
            return False
    return True


class StandIn:
    """It has what a space asks of a program while it is being built, and every routine of it gives 0."""

    writes = may_write = calls_python = False

    def __init__(self, program: Program):
        self.workspace = Workspace([0] * program.slot_count, small=True)
        self.addresses = dict.fromkeys(program.entries, ctypes.addressof(_SLOT))
        self.set_order_site, self.defaultdicts = program.set_order_site, program.defaultdicts

    def encode_all(self) -> None:
        pass

    def fits(self, role: Any, value: Any) -> tuple[int, ...]:
        return (0,) * role.words

    def decodes_exactly(self, role: Any) -> bool:
        return True

    @property
    def wide(self) -> tuple[str, ...]:
        raise CompileError("a stand-in cannot be lowered again with a function of the node")

    def fork(self) -> "StandIn":
        return self

    def take_seconds_lowering(self) -> float:
        return 0


def standing_in(lowered: Lowered) -> Any:
    twin: Any = copy(lowered)
    twin.program = StandIn(lowered.program)
    twin.many_ties = not (lowered.cost.is_float or lowered.estimate.is_float)
    return twin
