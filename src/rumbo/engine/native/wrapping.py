"""Wraps a woven routine so that the parts' variables travel to it, and back, in one block of words."""

from typing import Any

from rumbo.core.errors import CompileError
from rumbo.core.totals import Totals
from rumbo.engine.code import low_level_lines
from rumbo.engine.native.memory import MOST_IN_REGISTERS, NO_MEMORY
from rumbo.engine.parts import Part
from rumbo.engine.weave.statements import weave_method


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
        if type(value) is Totals:
            return self._add_vector(local, place, len(value), returns)
        several = type(value) is tuple
        if several and len(value) > MOST_IN_REGISTERS and all(type(item) is int for item in value):
            return self._add_long(local, place, len(value), returns)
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
                check = " | 0" if kind == "i8" else ""
                self.stores.append(f"store_{kind}(block, {word}, {local}{suffix}{check})")
        comma = "," if several else ""
        self.loads.append(f"{local}: Field = ({', '.join(loads)}{comma})")
        if returns:
            self.received.append(f"{place} = {', '.join(results)}{comma}")

    def _add_vector(self, local: str, place: str, width: int, returns: bool) -> None:
        first = len(self.formats)
        self.formats += "d" * width
        self.sent.append(f"*{place}")
        self.loads.append(f"{local}: Field = load_vector(block + {8 * first}, {width})")
        if returns:
            self.stores.append(f"store_vector(block + {8 * first}, {local}, {width})")
            self.received.append(f"{place} = Totals(words[{first}:{first + width}])")

    def _add_long(self, local: str, place: str, length: int, returns: bool) -> None:
        first = len(self.formats)
        self.formats += "q" * length
        self.sent.append(f"*map(signed, {place})")
        self.loads.append(f"{local}: Field = load_long(block + {8 * first}, {length})")
        if returns:
            self.stores.append(f"store_long(block + {8 * first}, {local}, {length})")
            self.received.append(f"{place} = words[{first}:{first + length}]")


def wrap(method: Any, parts: list[Part]) -> tuple[str, str, list[str], list[str], list[str]]:
    """The low-level source, the format of the block, and the Python that fills it, reads it and raises errors."""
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
        if not all(
            isinstance(item, int | float) for item in (value if type(value) in (tuple, Totals) else [value])
        ):
            raise CompileError(
                f"{type(parts[number]).__name__}.{name} is no number, column or part: {value!r}"
            )
        block.add(local, f"parts[{number}].{name}", value, returns=local in woven.assigned)
    body = [*block.loads, "raised = 0", *woven.body, *block.stores, "return raised"]
    source = "\n".join(["def routine(block: int) -> int:", *low_level_lines(body)])
    raising = [f"if raised == {NO_MEMORY}: raise MemoryError", *woven.raising()]
    return source, block.formats, block.sent, block.received, raising
