"""A woven routine as machine code, called with the parts' variables in one block of words."""

import ctypes
import struct
from array import array
from collections.abc import Callable, Hashable
from functools import partial
from time import perf_counter
from typing import Any

from rumbo.core.errors import CompileError
from rumbo.engine.bits import signed
from rumbo.engine.code import indent, low_level_lines
from rumbo.engine.native import memory
from rumbo.engine.native.loader import Library, load
from rumbo.engine.parts import BUILDING, Part
from rumbo.engine.weave.interpreted import define, failures
from rumbo.engine.weave.shape import survey
from rumbo.engine.weave.statements import weave_method

_kernels: dict[Hashable, Callable[..., Any]] = {}
_Routine = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)  # a call releases the GIL


def weave(method: Any) -> Callable[..., Any]:
    """The method, compiled. Annotate as `float` the arguments and result that are not integers."""
    parts, shape = survey(method.__self__, typed=True)
    key = method.__func__, shape
    if key not in _kernels:
        with BUILDING:
            _kernels[key] = _kernels.get(key) or _build(method, parts)
    return partial(_kernels[key], parts)


def resident(method: Any) -> Callable[..., int]:
    """As `weave`, for a method of integers. The variables stay in the block, where Python cannot see them."""
    woven: Any = weave(method)
    (parts,) = woven.args
    words = array("q", woven.func.snapshot(parts, *range(method.__code__.co_argcount - 1)))
    block = (ctypes.c_char * (8 * len(words))).from_buffer(words)
    return partial(woven.func.rerun, (words, block, parts))


class _Block:
    """The layout of the words, with the source that moves them in and out on each side."""

    def __init__(self) -> None:
        self.formats = ""
        self.sent: list[str] = []
        self.received: list[str] = []
        self.loads: list[str] = []
        self.stores: list[str] = []

    def add(self, local: str, place: str, value: Any, returns: bool) -> None:
        """Carry `place`, in Python, to `local`, in the routine, and back if it `returns`."""
        several = type(value) is tuple
        loads, results = [], []
        for at, item in enumerate(value if several else [value]):
            word, kind = len(self.formats), "f8" if isinstance(item, float) else "i8"
            suffix = f"[{at}]" if several else ""
            self.formats += "d" if kind == "f8" else "q"
            # Interpreted code may have set the top bit of a word that compiled code sees as negative.
            wide = several and kind == "i8"
            self.sent.append(f"signed({place}{suffix})" if wide else f"{place}{suffix}")
            loads.append(f"load_{kind}(block, {word})")
            results.append(f"words[{word}]")
            if returns:  # `| 0` refuses a float, which the store would cut short in silence
                self.stores.append(f"store_{kind}(block, {word}, {local}{suffix}{' | 0' * (kind == 'i8')})")
        comma = "," * several
        self.loads.append(f"{local}: Field = ({', '.join(loads)}{comma})")
        if returns:
            self.received.append(f"{place} = {', '.join(results)}{comma}")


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


def _build(method: Any, parts: list[Part]) -> Callable[..., Any]:
    woven = weave_method(method, parts, compiled=True)
    code, hints = method.__code__, method.__annotations__
    block = _Block()
    block.add("allocator", "allocator", 0, returns=False)
    block.add("result", "result", 0.0 if hints.get("return") in (float, "float") else 0, returns=True)
    for at, name in enumerate(code.co_varnames[1 : code.co_argcount]):
        block.add(
            f"argument_{at}", f"argument_{at}", 0.0 if hints.get(name) in (float, "float") else 0, False
        )
    for local, (number, name) in woven.fields.items():
        value = getattr(parts[number], name)
        if not all(isinstance(item, int | float) for item in (value if type(value) is tuple else [value])):
            raise CompileError(
                f"{type(parts[number]).__name__}.{name} is no number, column or part: {value!r}"
            )
        block.add(local, f"parts[{number}].{name}", value, returns=local in woven.assigned)
    body = [*block.loads, "raised = 0", *woven.body, *block.stores, "return raised"]
    source = "\n".join(["def routine(block: int) -> int:", *low_level_lines(body)])
    layout = struct.Struct(block.formats)
    namespace: dict[str, Any] = {
        "pack": layout.pack,
        "unpack": layout.unpack,
        "signed": signed,
        "allocator": memory.ALLOCATOR,
        "source": source,
    }
    _provide_routine(namespace, load([memory.ROUTINES, source], ["routine"]))
    caller = [
        "result = 0",
        f"block = pack({', '.join(block.sent)})",  # new bytes, seen by no one else, so safe to write to
        "try:",
        "    raised = routine(block)",
        "finally:",
        *indent(["words = unpack(block)", *block.received]),
        *failures(woven),
        "return result",
    ]
    arguments = [f"words[{at + 2}] = argument_{at}" for at in range(code.co_argcount - 1)]
    rerun = ["words, block, parts = parts", *arguments, "raised = routine(block)", *failures(woven)]
    kernel: Any = define(method, caller, namespace)
    kernel.snapshot = define(method, [*caller[:2], "return block"], namespace)
    kernel.rerun = define(method, [*rerun, "return words[1]"], namespace)
    return kernel
