"""A woven routine as machine code, called with the parts' variables in one block of words."""

import ctypes
import struct
from array import array
from collections.abc import Callable, Hashable
from functools import cached_property, partial
from time import perf_counter
from typing import Any

from rumbo.core.totals import Totals
from rumbo.engine.bits import signed
from rumbo.engine.code import indent
from rumbo.engine.native import memory
from rumbo.engine.native.loader import Library, load
from rumbo.engine.native.stored_weaves import stored_or_woven
from rumbo.engine.parts import BUILDING, Part
from rumbo.engine.policy import SECONDS_TO_LOAD, require_time
from rumbo.engine.weave.defining import define
from rumbo.engine.weave.shape import survey

_kernels: dict[Hashable, "_Kernel"] = {}
# It takes the block, as bytes or by reference. Declaring that would add 0.1 µs to each call, which releases the GIL.
_Routine = ctypes.CFUNCTYPE(ctypes.c_int64)


def weave(method: Any) -> Callable[..., Any]:
    """The method, compiled. Annotate as `float` the arguments and result that are not integers."""
    kernel, parts = _kernel_of(method)
    return partial(kernel.call, parts)


def resident(method: Any) -> Callable[..., int]:
    """As `weave`, for a method of integers. The variables stay in the block, where Python cannot see them."""
    kernel, parts = _kernel_of(method)
    words = array("q", kernel.snapshot(parts, *range(method.__code__.co_argcount - 1)))
    block = (ctypes.c_char * (8 * len(words))).from_buffer(words)
    return partial(kernel.rerun, (words, ctypes.byref(block), parts))


def _kernel_of(method: Any) -> tuple["_Kernel", list[Part]]:
    parts, shape = survey(method.__self__, typed=True)
    key = method.__func__, shape
    if (kernel := _kernels.get(key)) is None:
        with BUILDING:
            kernel = _kernels[key] = _kernels.get(key) or _Kernel(method, parts, shape)
    return kernel, parts


def _provide_routine(namespace: dict[str, Any], library: Library) -> None:
    """While the code is quick, each call is timed, so that the library knows when optimising is worth it."""
    routine = _Routine.from_address(library.slots["routine"])  # It reads the slot at each call.

    def timed(block: Any) -> Any:
        began = perf_counter()
        raised = routine(block)
        library.note_use(perf_counter() - began)
        if library.optimised:
            namespace["routine"] = routine
        return raised

    namespace["routine"] = routine if library.optimised else timed


class _Kernel:
    def __init__(self, method: Any, parts: list[Part], shape: Hashable):
        self.method = method.__func__

        def weave_anew() -> Any:
            from rumbo.engine.native.wrapping import wrap

            require_time(2 * SECONDS_TO_LOAD)
            return wrap(method, parts)

        self.source, formats, sent, received, self.raising = stored_or_woven(method, parts, shape, weave_anew)
        layout = struct.Struct(formats)
        self.namespace: dict[str, Any] = {
            "pack": layout.pack,
            "unpack": layout.unpack,
            "signed": signed,
            "Totals": Totals,
            "allocator": memory.ALLOCATOR,
        }
        _provide_routine(self.namespace, load([memory.ROUTINES, self.source], ["routine"]))
        # These are new bytes, which no one else has seen, so it is safe to write to them.
        self.packing = ["result = 0", f"block = pack({', '.join(sent)})"]
        calling = [
            "try:",
            "    raised = routine(block)",
            "finally:",
            *indent(["words = unpack(block)", *received]),
        ]
        self.call = define(method, [*self.packing, *calling, *self.raising, "return result"], self.namespace)

    @cached_property
    def snapshot(self) -> Callable[..., bytes]:
        return define(self.method, [*self.packing, "return block"], self.namespace)

    @cached_property
    def rerun(self) -> Callable[..., int]:
        arguments = [f"words[{at + 2}] = argument_{at}" for at in range(self.method.__code__.co_argcount - 1)]
        calling = ["words, block, parts = parts", *arguments, "raised = routine(block)"]
        return define(self.method, [*calling, *self.raising, "return words[1]"], self.namespace)
