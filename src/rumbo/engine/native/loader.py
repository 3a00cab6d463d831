"""From low-level source to machine code that can be called, through the cache on disk.

Code is made twice. Quick code takes a third of the time to make, and runs nearly as fast. Once it has been used a
little, another process optimises it, and the optimised code takes its place, even in the middle of a search.
"""

import ctypes
import hashlib
import math
import os
import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

from rumbo.core import debug
from rumbo.core.cache import is_stored, recall, remember
from rumbo.engine import policy
from rumbo.engine.native import linker

_SECONDS_A_LINE, _SECONDS_A_LINE_OPTIMISED = 0.00012, 0.0005  # of low-level source
_SECONDS_TO_START = 0.005  # another process; and so the time between two looks at it
_SHARE_GAINED = 0.25  # of its time, when quick code is optimised
_WITNESS = "code/writable"

_lock = threading.RLock()
_libraries: dict[str, "Library"] = {}


def load(sources: Sequence[str], exports: Sequence[str]) -> "Library":
    """The exported routines, compiled. Raises `policy.NotYet` if a search that did not ask cannot wait for that."""
    name = hashlib.blake2b(repr((_toolchain(), *sources, *exports)).encode(), digest_size=16).hexdigest()
    with _lock:
        if name not in _libraries:
            _libraries[name] = Library(f"code/{name}", sources, exports)
        return _libraries[name]


class Library:
    """Each routine is called through a word of memory, its slot, so that it can be replaced at any time."""

    def __init__(self, name: str, sources: Sequence[str], exports: Sequence[str]):
        self._names = {False: f"{name}-quick", True: name}
        self._sources, self._exports = sources, exports
        self._lines = sources[-1].count("\n")  # The earlier sources are shared, and little of them is used.
        self._words: Any = (ctypes.c_int64 * len(exports))()
        self.slots = {export: ctypes.addressof(self._words) + 8 * at for at, export in enumerate(exports)}
        self.optimised = False
        self._used, self._next_look = 0.0, math.inf if debug.ONLY_QUICK else _SECONDS_TO_START
        if self._recall(optimised=True) or (not debug.ONLY_OPTIMISED and self._recall(optimised=False)):
            return
        price = self._lines * _SECONDS_A_LINE
        if not policy.may_compile(price):
            self._compile_elsewhere(optimised=False)
            raise policy.NotYet(price)
        self._compile(debug.ONLY_OPTIMISED)

    def __getitem__(self, export: str) -> int:
        """The address that the routine has now."""
        return ctypes.c_int64.from_address(self.slots[export]).value

    def note_use(self, seconds: float) -> None:
        """The quick code has run for so much longer. This is where optimised code is ordered, and put in."""
        self._used += seconds
        if self._used >= self._next_look and _lock.acquire(blocking=False):
            try:
                self._next_look = self._used + _SECONDS_TO_START
                self._improve()
            except (OSError, RuntimeError, MemoryError):  # The quick code gives the same answers.
                self._next_look = math.inf
            finally:
                _lock.release()

    def _improve(self) -> None:
        from rumbo.core.system.cores import cores
        from rumbo.engine.native import background

        if background.is_compiling(self._names[True]) or self._recall(optimised=True):
            return
        paid_for_at = self._lines * _SECONDS_A_LINE_OPTIMISED / _SHARE_GAINED
        if self._used >= paid_for_at:
            self._compile(optimised=True)
        elif cores() == 1 or (background.has_room() and not self._compile_elsewhere(optimised=True)):
            self._next_look = paid_for_at

    def _compile_elsewhere(self, optimised: bool) -> bool:
        from rumbo.engine.native import background

        if not is_stored(_WITNESS):
            remember(_WITNESS, b"")
        name = self._names[optimised]
        return background.has_room() and background.start(
            name, _WITNESS, self._sources, self._exports, optimised
        )

    def _recall(self, optimised: bool) -> bool:
        stored = recall(self._names[optimised])
        if stored is not None:
            self._install(bytes(stored), optimised)
        return stored is not None

    def _compile(self, optimised: bool) -> None:
        from rumbo.engine.native.llvm.compiler import compile_source

        code = compile_source(self._sources, self._exports, optimised)
        self._install(code, optimised)
        remember(self._names[optimised], code)

    def _install(self, code: bytes, optimised: bool) -> None:
        self._words[:] = linker.link(code, [f"rumbo_{export}" for export in self._exports])
        self.optimised = optimised
        if optimised:
            self._next_look = math.inf


@cache
def _toolchain() -> str:
    """All that object code depends on beside its source."""
    digest = hashlib.blake2b(repr(linker.target()).encode())
    folder = os.path.join(os.path.dirname(__file__), "llvm")
    for name in sorted(os.listdir(folder)):
        if name.endswith(".py"):
            with open(os.path.join(folder, name), "rb") as file:
                digest.update(file.read())
    return digest.hexdigest()


if hasattr(os, "register_at_fork"):  # A child must not inherit the lock from a thread that it does not have.
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)
