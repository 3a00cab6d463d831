"""From low-level source to machine code that can be called, through the cache on disk.

Code is made twice. Quick code takes a third of the time to make, and runs nearly as fast. Once it has been used a
little, another process optimises it, and the optimised code takes its place, even in the middle of a search.
"""

import ctypes
import hashlib
import math
import os
import sys
from collections.abc import Sequence
from functools import cache
from typing import Any

from rumbo.core import debug
from rumbo.core.cache import is_stored, recall, remember
from rumbo.core.errors import CompileError
from rumbo.engine import policy
from rumbo.engine.native import background
from rumbo.engine.parts import BUILDING

_SECONDS_A_LINE, _SECONDS_A_LINE_OPTIMISED = 0.00012, 0.0005  # of low-level source
_SECONDS_TO_START = 0.005  # another process; and so the time between two looks at it
_SHARE_GAINED = 0.25  # of its time, when quick code is optimised
_SECONDS_TO_WAIT = 0.1  # for another process, beyond what compiling here would take
_WITNESS = "code/writable"  # If this is in the cache, another process can hand code over through it.

_libraries: dict[str, "Library"] = {}


def load(sources: Sequence[str], exports: Sequence[str]) -> "Library":
    """The exported routines, compiled. Raises `policy.NotYet` if a search that did not ask cannot wait for that."""
    digest = _digest(sources, exports)
    with BUILDING:
        if digest not in _libraries:
            _libraries[digest] = Library(digest, sources, exports)
        return _libraries[digest]


def order(sources: Sequence[str], exports: Sequence[str]) -> bool:
    """Give the source to the process that is standing by, if there is one. `load` then waits for its code."""
    with BUILDING:
        job = list(sources), list(exports), False
        return background.is_standing_by() and background.start((_digest(sources, exports), False), job)


def compile_into_cache(sources: Sequence[str], exports: Sequence[str], optimised: bool) -> None:
    """What another process does for this one. It loads nothing."""
    from rumbo.engine.native.llvm.compiler import compile_source

    name = _name(_digest(sources, exports), optimised)
    if not is_stored(name):
        code = compile_source(sources, exports, optimised)
        if is_stored(_WITNESS):  # A cache that was cleared or deleted meanwhile stays so.
            remember(name, code)


def prepare_to_compile() -> None:
    """Code will probably be compiled soon. If LLVM has yet to be loaded, another core can do both meanwhile."""
    if "llvmlite.binding" not in sys.modules and not debug.ONLY_OPTIMISED and _can_compile_elsewhere():
        background.stand_by()


def _can_compile_elsewhere() -> bool:
    from rumbo.core.system.cores import cores

    if not is_stored(_WITNESS):
        remember(_WITNESS, b"")
    return cores() > 1 and is_stored(_WITNESS)


@cache
def load_linker() -> Any:
    """This loads LLVM. It raises CompileError if this machine, or this installation, cannot run machine code."""
    try:
        from rumbo.engine.native import linker

        linker.check_machine()
    except (ImportError, OSError, RuntimeError) as error:
        raise CompileError(f"machine code cannot be made here ({error}); use compile=False") from error
    return linker


class Library:
    """Each routine is called through a word of memory, its slot, so that it can be replaced at any time."""

    def __init__(self, digest: str, sources: Sequence[str], exports: Sequence[str]):
        self._digest = digest
        self._sources, self._exports = sources, exports
        self._lines = sources[-1].count("\n")  # The earlier sources are shared, and little of them is used.
        self._words: Any = (ctypes.c_int64 * len(exports))()
        self.slots = {export: ctypes.addressof(self._words) + 8 * at for at, export in enumerate(exports)}
        self.optimised = False
        self._used, self._next_look = 0.0, math.inf if debug.ONLY_QUICK else _SECONDS_TO_START
        order(sources, exports)
        if "llvmlite.binding" not in sys.modules:
            policy.require_time(policy.SECONDS_TO_LOAD)
        load_linker()
        if not self._recall(optimised=True) and (debug.ONLY_OPTIMISED or not self._recall(optimised=False)):
            self._make_quickly()

    def _make_quickly(self) -> None:
        price = self._lines * _SECONDS_A_LINE
        if not policy.may_compile(price):
            self._compile_elsewhere(optimised=False)
            raise policy.NotYet(price)
        background.wait_for((self._digest, False), _SECONDS_TO_WAIT + price)
        if debug.ONLY_OPTIMISED or not self._recall(optimised=False):
            self._compile(debug.ONLY_OPTIMISED)

    def __getitem__(self, export: str) -> int:
        """The address that the routine has now."""
        return ctypes.c_int64.from_address(self.slots[export]).value

    def note_use(self, seconds: float) -> None:
        """The quick code has run for so much longer. This is where optimised code is ordered, and put in."""
        self._used += seconds
        if self._used >= self._next_look and BUILDING.acquire(blocking=False):
            try:
                self._next_look = self._used + _SECONDS_TO_START
                self._improve()
            except (OSError, RuntimeError, MemoryError):  # The quick code gives the same answers.
                self._next_look = math.inf
            finally:
                BUILDING.release()

    def _improve(self) -> None:
        if background.is_compiling((self._digest, True)) or self._recall(optimised=True):
            return
        paid_for_at = self._lines * _SECONDS_A_LINE_OPTIMISED / _SHARE_GAINED
        if self._used >= paid_for_at:
            self._compile(optimised=True)
        elif background.has_room() and not self._compile_elsewhere(optimised=True):
            self._next_look = paid_for_at

    def _compile_elsewhere(self, optimised: bool) -> bool:
        job = list(self._sources), list(self._exports), optimised
        return _can_compile_elsewhere() and background.start((self._digest, optimised), job)

    def _recall(self, optimised: bool) -> bool:
        stored = recall(_name(self._digest, optimised))
        if stored is not None:
            self._install(bytes(stored), optimised)
        return stored is not None

    def _compile(self, optimised: bool) -> None:
        from rumbo.engine.native.llvm.compiler import compile_source

        code = compile_source(self._sources, self._exports, optimised)
        self._install(code, optimised)
        remember(_name(self._digest, optimised), code)

    def _install(self, code: bytes, optimised: bool) -> None:
        self._words[:] = load_linker().link(code, [f"rumbo_{export}" for export in self._exports])
        self.optimised = optimised
        if optimised:
            self._next_look = math.inf


def _digest(sources: Sequence[str], exports: Sequence[str]) -> str:
    return hashlib.blake2b("\0".join([*sources, *exports]).encode(), digest_size=16).hexdigest()


def _name(digest: str, optimised: bool) -> str:
    return f"code/{digest}-{_toolchain()}-{'optimised' if optimised else 'quick'}"


@cache
def _toolchain() -> str:
    """All that object code depends on beside its source."""
    digest = hashlib.blake2b(repr(load_linker().target()).encode(), digest_size=8)
    folder = os.path.join(os.path.dirname(__file__), "llvm")
    for name in sorted(os.listdir(folder)):
        if name.endswith(".py"):
            with open(os.path.join(folder, name), "rb") as file:
                digest.update(file.read())
    return digest.hexdigest()
